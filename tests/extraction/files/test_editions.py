"""What a later file does to an earlier one, and how that is told."""

import httpx
import pytest

from tests.extraction.files.test_exports import calendar
from tests.extraction.files.test_importing import GLOBEX, sources
from tests.harness import assert_clean, claim


def told(answer, code):
    return [(n["count"], n["examples"]) for n in answer["notices"] if n["code"] == code]


def test_next_weeks_tracker_changes_its_cells_in_any_order(upload, space):
    rows = "Task,Status,Owner\nAudit,Open,Mara Lind\nMove,Open,Jon Ek\nCall,Open,"
    upload({"t.csv": f"As of 2 March 2026\n{rows}"})
    later = "As of 2 March 2026\nTask,Status,Owner\nMove,Open,\nAudit,Done,Mara Lind"
    answer = upload({"t.csv": later.replace("2 March", "9 March")})
    assert (answer["edited"], answer["duplicates"]) == (2, 2)
    assert told(answer, "KEPT") == [(1, ["The status of Call is Open."])]
    [(_, going)] = told(answer, "WITHDRAWN")
    assert {"The status of Audit is Open.", "Jon Ek owns Move."} < set(going)
    expected = {
        "STALE": [claim("Audit", "status", value="Open"), claim("Jon Ek", "owns", "Move")],
        "CURRENT": [claim("Audit", "status", value="Done"), claim("Call", "status", value="Open")],
    }
    for verdict, claims in expected.items():
        assert [space.verdict(each) for each in claims] == [verdict, verdict]
    assert_clean(space)


def test_a_cancellation_in_another_file_withdraws_the_date(upload, space):
    event = "UID:1\nSUMMARY:Review\nDTSTART:20260601"
    upload({"invite.ics": calendar(event)})
    answer = upload({"cancel.ics": calendar(event, method="CANCEL")})
    assert told(answer, "WITHDRAWN") == [(1, ["The date of Review is 2026-06-01."])]
    assert [source["text"] for source in sources(space)] == ["The status of Review is cancelled."]


def test_the_preview_says_what_a_namesake_would_withdraw_and_both_can_be_kept(upload, space):
    upload({"notes.md": "Mara works at Globex. Hello."})
    other = {"notes.md": "Hello. Jon leads Atlas."}
    shown = upload(other, preview=True)
    assert told(shown, "WITHDRAWN") == [(1, ["Mara works at Globex."])]
    assert "keepBoth" in shown["notices"][-1]["message"]
    kept = upload(other, keepBoth=True)
    assert (kept["edited"], kept["notices"][0]["file"]) == (0, "notes (2).md")
    assert upload(other, keepBoth=True)["duplicates"] == 1
    assert space.verdict(GLOBEX) == "CURRENT"


def send(space, **body):
    return httpx.post(f"{space.url}/import", headers=space.headers, timeout=120, **body).json()


def test_namesakes_in_one_upload_are_both_stored_once(space):
    files = [("file", ("notes.md", text)) for text in ("One.", "Two.")]
    assert send(space, files=files)["imported"] == 2
    assert send(space, files=files[::-1])["duplicates"] == 2
    assert {source["text"] for source in sources(space)} == {"One.", "Two."}


def test_a_date_in_the_text_replaces_the_time_of_import(upload, space):
    assert told(upload({"n.md": "Mara works at Globex."}), "UNDATED") == [(1, [])]
    answer = upload({"n.md": "Date: 2017-06-30\n\nHello."})
    assert (answer["edited"], told(answer, "UNDATED")) == (1, [])
    assert [source["statedAt"][:10] for source in sources(space)] == ["2017-06-30"]
    older = upload({"n.md": "Date: 2016-01-01\n\nHello."}, preview=True)
    assert (older["edited"], told(older, "KEPT")) == (0, [(1, [])])


PART = b'--b\r\nContent-Disposition: form-data; name="file"%s\r\n\r\nHello.'


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (PART % b'; filename="a.txt"', "cut off"),
        (PART % b"" + b"\r\n--b--\r\n", "not a named file"),
        (b"--b\r\n\x00 no header\r\n", "not valid multipart"),
    ],
)
def test_a_bad_form_is_refused(url, body, cause):
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    answer = httpx.post(f"{url}/import?preview=true", content=body, headers=headers).json()
    assert cause in answer["errors"][0]["message"]
