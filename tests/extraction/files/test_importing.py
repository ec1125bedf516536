import json

import httpx
import pytest

from graph.claims import SourceKind
from graph.errors import Forbidden, Unavailable
from memory.access import Caller, Role
from memory.writing import ingest, uploads
from memory.writing.importing import import_files
from memory.writing.uploads import ImportOptions, Upload
from tests.extraction.files.samples import mail, slack_export
from tests.extraction.files.test_archives import write
from tests.harness import Space, assert_clean, claim, everything_stored

GLOBEX, BOREALIS = claim("Mara", "works_at", "Globex"), claim("Mara", "works_at", "Borealis")
HEADER = "subject,predicate,object,stated_at,valid_to\n"
ARCHIVE = {
    "b.eml": mail("Mara works at Borealis.", Date="1 Jun 2025 09:00 +0000", Message_ID="<2@a>"),
    "a.eml": mail("Mara works at Globex.", Date="1 Jan 2025 09:00 +0000"),
}


@pytest.fixture(autouse=True)
def belief_still_follows_from_the_evidence(space):
    yield
    assert_clean(space)


def sources(space):
    fields = "text kind author statedAt recordedAt externalId thread url visibility"
    return space.call(f"{{ sources {{ nodes {{ {fields} }} }} }}")["sources"]["nodes"]


def rows(count):
    return HEADER + "".join(f"P{n},works_at,Globex,2025-01-{n + 1:02},\n" for n in range(count))


def test_a_folder_is_imported_past_its_bad_files_and_only_once(cli, space, database, tmp_path):
    write(tmp_path / "slack", slack_export())
    write(tmp_path, {"n.md": "Mara works at Globex.", "bad.pdf": "no", "t.csv": rows(2)})
    result = cli("import", tmp_path)
    assert result.exit_code == 1
    assert "Read 7 sources: 7 new, 0 edited, 0 already there." in result.stdout
    assert f"Not read: {tmp_path}/bad.pdf: It is damaged" in result.stderr
    assert space.verdict(GLOBEX) == space.verdict(claim("P1", "works_at", "Globex")) == "CURRENT"
    stored = {source["text"]: source for source in sources(space)}
    assert stored["Between us"]["visibility"] == "PERSONAL"
    assert stored["Yes"] | {"recordedAt": None} == {
        "text": "Yes",
        "kind": "PERSON",
        "author": "Jon Ek",
        "statedAt": "2026-03-02T09:00:03.000100Z",
        "recordedAt": None,
        "externalId": "C1/1772442003.000100",
        "thread": "C1/1772442001.000100",
        "url": "https://slack.com/archives/C1/p1772442003000100",
        "visibility": "SHARED",
    }
    space.say("Something else.")
    before = everything_stored(database, space.name)
    again = json.loads(cli("import", tmp_path, "--json").stdout)
    assert (again["files"], again["imported"], again["duplicates"]) == (5, 0, 7)
    assert everything_stored(database, space.name) == before


@pytest.mark.parametrize(
    ("name", "form"),
    [("n.txt", "Mara works at {}."), ("t.csv", HEADER + "Mara,works_at,{},2025-01-01,")],
)
def test_an_edit_supersedes_and_so_does_undoing_it(upload, space, name, form):
    first = upload({name: form.format("Globex")})
    assert upload({name: form.format("Borealis")})["edited"] == 1
    assert (space.verdict(GLOBEX), space.verdict(BOREALIS)) == ("STALE", "CURRENT")
    assert space.verdict(GLOBEX, as_of=first["recordedAt"]) == "CURRENT"
    assert upload({name: form.format("Globex")})["edited"] == 1
    assert (space.verdict(GLOBEX), space.verdict(BOREALIS)) == ("CURRENT", "STALE")
    assert len(sources(space)) == 1


def test_filling_in_an_end_date_is_an_edit(upload, space):
    upload({"t.csv": HEADER + "Mara,works_at,Globex,,"})
    assert upload({"t.csv": HEADER + "Mara,works_at,Globex,,2025-06-01"})["edited"] == 1
    assert space.verdict(GLOBEX) == "STALE"


def test_namesakes_in_two_folders_are_not_editions(cli, space, tmp_path):
    write(tmp_path, {"a/n.txt": "Mara works at Globex.", "b/n.txt": "Jon leads Atlas."})
    assert [cli("import", tmp_path / folder).exit_code for folder in "ab"] == [0, 0]
    assert len(sources(space)) == 2


def test_a_shortened_document_loses_its_last_parts(upload, space, monkeypatch):
    monkeypatch.setattr("extraction.text.sections.LONGEST_SECTION", 24)
    upload({"n.md": "Jon leads Atlas.\n\nKim leads Nova.\n\nMara works at Globex."})
    assert (len(sources(space)), space.verdict(GLOBEX)) == (3, "CURRENT")
    upload({"n.md": "Jon leads Atlas."})
    assert (len(sources(space)), space.verdict(GLOBEX)) == (1, "STALE")


def test_replay_records_messages_at_their_own_times_across_files(cli, space, tmp_path):
    write(tmp_path, ARCHIVE | {"undated.txt": "Jon leads Atlas."})
    assert cli("import", "--replay", tmp_path).exit_code == 0
    undated, *dated = sources(space)
    assert [s["recordedAt"] for s in dated] == ["2025-06-01T09:00:00Z", "2025-01-01T09:00:00Z"]
    assert undated["recordedAt"] > "2026"
    verdicts = [space.verdict(GLOBEX, as_of) for as_of in ("2024-12-31", "2025-03-01", None)]
    assert verdicts == ["UNSUPPORTED", "CURRENT", "STALE"]
    assert "3 already there" in cli("import", "--replay", tmp_path).stdout


def test_replay_needs_an_empty_workspace(upload, space):
    space.say("Hello.")
    assert "empty workspace" in upload(ARCHIVE, 409, replay=True)["errors"][0]["message"]
    assert len(sources(space)) == 1


@pytest.mark.parametrize("flags", [(), ("--replay",)])
def test_an_interrupted_import_resumes(cli, space, tmp_path, monkeypatch, flags):
    write(tmp_path, {"t.csv": rows(5)})
    monkeypatch.setattr(uploads, "BATCH_ENTRIES", 2)
    prepare, calls = ingest.prepare, []

    def failing_once(*args, **options):
        calls.append(None)
        if len(calls) == 2:
            raise Unavailable("Neo4j does not answer.")
        return prepare(*args, **options)

    monkeypatch.setattr(ingest, "prepare", failing_once)
    failed = cli("import", *flags, tmp_path)
    assert (failed.exit_code, len(sources(space))) == (2, 2)
    assert "What was imported so far is kept" in failed.stderr
    assert "3 new, 0 edited, 2 already there" in cli("import", *flags, tmp_path).stdout
    assert len({s["recordedAt"] for s in sources(space)}) == (5 if flags else 3)


def test_progress_comes_after_each_batch(space, monkeypatch):
    monkeypatch.setattr(uploads, "BATCH_ENTRIES", 2)
    headers = space.headers | {"Accept": "application/x-ndjson"}
    response = httpx.post(f"{space.url}/import?name=t.csv", content=rows(3), headers=headers)
    steps = [json.loads(line) for line in response.iter_lines()]
    assert [(step["done"], step["total"]) for step in steps] == [(0, 3), (2, 3), (3, 3)]


def test_preview_shows_what_would_be_taken_and_writes_nothing(
    cli, upload, space, database, tmp_path
):
    write(tmp_path, {"n.txt": "Mara works at Globex."})
    cli("import", tmp_path)
    rule = "Always lock the yard before you leave."
    write(tmp_path, {"n.txt": f"Mara works at Borealis. {rule}"})
    before = everything_stored(database, space.name)
    shown = cli("preview", tmp_path / "n.txt").stdout
    assert f"+ {rule}" in shown and f"? {rule[:-1]}" not in shown
    assert "+ Mara | works_at | Borealis" in shown
    assert "0 new, 1 edited, 0 already there. Nothing was written." in shown
    answer = upload({"t.csv": rows(3)}, preview=True, first=1)
    [source] = answer["sources"]
    assert (answer["total"], source["status"]) == (3, "NEW")
    assert source["candidates"][0]["claim"] == claim("P0", "works_at", "Globex")
    assert everything_stored(database, space.name) == before


def test_a_pasted_conversation_keeps_its_speakers_and_order(cli, upload, space):
    text = "Dana: Mara works at Globex.\nJon: Is that so?\nDana: Mara works at Borealis."
    assert cli("import", "-", input=text).exit_code == 0
    assert (space.verdict(GLOBEX), space.verdict(BOREALIS)) == ("STALE", "CURRENT")
    assert {source["author"] for source in sources(space)} == {"Dana", "Jon"}
    assert upload(f"{text}\nJon: Thanks.")["imported"] == 1


def test_ambiguous_dates_need_a_chosen_order(upload, space):
    files = {"t.csv": HEADER + "Mara,works_at,Globex,03/04/2025,"}
    assert "03/04/2025 is ambiguous" in upload(files, 422)["problems"][0]["message"]
    upload(files, dayFirst=False)
    chosen = Space(space.url, f"{space.name}-uk")
    chosen.call(
        "mutation ($n: String!) {createWorkspace(name: $n, dayFirst: true) {name}}", n=chosen.name
    )
    upload(files, into=chosen)
    assert [sources(s)[0]["statedAt"][:10] for s in (space, chosen)] == ["2025-03-04", "2025-04-03"]


def test_a_record_that_cannot_be_taken_is_named_and_the_rest_go_on(upload):
    answer = upload({"t.csv": rows(1) + "Kim,works_at,Globex,2999-01-01,"})
    [problem] = answer["problems"]
    assert (answer["imported"], problem["file"]) == (1, "t.csv")
    assert problem["message"].startswith("record 2.source.statedAt")


@pytest.mark.parametrize(
    "given", [{"previw": "true"}, {"kind": "boss"}, {"statedAt": "today"}, {"author": " "}]
)
def test_a_bad_parameter_is_named_and_writes_nothing(upload, space, given):
    [error] = upload("Mara works at Globex.", 400, **given)["errors"]
    assert [error["extensions"]["argument"]] == list(given)
    assert sources(space) == []


def test_a_file_cannot_lift_its_importer_above_their_key(service, space):
    def run(caller, **how):
        files = [Upload("a.eml", ARCHIVE["a.eml"].encode)]
        return list(
            import_files(service.session(caller, space.name), files, ImportOptions(), **how)
        )

    [problem] = run(Caller(highest_kind=SourceKind.SYNC))[-1].problems
    assert problem.code == "FORBIDDEN"
    with pytest.raises(Forbidden, match="write role"):
        run(Caller(role=Role.READ))
    with pytest.raises(Forbidden, match="admin role"):
        run(Caller(role=Role.REVIEW), replay=True)
    assert sources(space) == []


def test_two_users_files_of_one_name_are_not_editions(service, space):
    for user, text in (("dana", "Mara works at Globex."), ("jon", "Jon leads Atlas.")):
        session = service.session(Caller(user=user), space.name)
        list(import_files(session, [Upload("notes.txt", text.encode)], ImportOptions()))
    assert len(sources(space)) == 2
