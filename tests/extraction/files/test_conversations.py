import json
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from extraction.files import FileOptions, read_pasted
from graph.claims import SourceKind
from graph.errors import UnreadableFile
from tests.extraction.files.samples import ids, read, said, slack_export, zipped

SAID = [("Dana Holt", "The fee is $5k."), ("Jon Ek", "No, it is $6k.")]


def paste(text, **options):
    return list(read_pasted(text, FileOptions(**options)))


def both(form):
    return "\n".join(
        form.format(who=who, text=text, minute=5 + number)
        for number, (who, text) in enumerate(SAID)
    )


@pytest.mark.parametrize(
    "form",
    [
        "[13/03/2026, 14:0{minute}:00] {who}: {text}",
        "\u200e[3/13/26, 2:0{minute}:00\u202fPM] ~\u202f{who}: {text}",
        "13/03/2026, 14:0{minute} - {who}: {text}",
        "13.03.26, 14:0{minute} - {who}: {text}",
        "[14:0{minute}, 13/03/2026] {who}: {text}",
        "[2026-03-13 14:0{minute}] {who}: {text}",
        "2026-03-13T13:0{minute}:00Z {who}: {text}",
        "{who} (13 March 2026 14:0{minute}): {text}",
        "**{who}** [2026-03-13 14:0{minute}]: {text}",
        "Friday, March 13th\n{who}  2:0{minute} PM\n{text}",
        "{who}\n  Yesterday at 2:0{minute} PM\n{text} (edited)\n:+1:\n",
        "{who} — 13/03/2026 14:0{minute}\n{text}",
        "{who} [Mar 13th at 2:0{minute} PM]\n{text}\n2 replies",
    ],
)
def test_each_message_keeps_its_author_and_time(form):
    entries = paste(both(form), zone=ZoneInfo("Europe/Berlin"), today=date(2026, 3, 14))
    assert said(entries) == SAID
    assert [entry.stated_at for entry in entries] == [
        datetime(2026, 3, 13, 13, minute, tzinfo=UTC) for minute in (5, 6)
    ]
    assert {(entry.kind, entry.thread) for entry in entries} == {("PERSON", entries[0].thread)}


@pytest.mark.parametrize(
    "form", ["{who}: {text}", "**{who}:** {text}\n", "[14:0{minute}] {who}: {text}"]
)
def test_messages_with_no_day_have_no_time(form):
    entries = paste(both(form))
    assert said(entries) == SAID
    assert [entry.stated_at for entry in entries] == [None, None]


def test_messages_of_one_moment_keep_their_order():
    first, second = paste(both("{who}: {text}"), stated_at=date(2026, 3, 13))
    assert datetime(2026, 3, 13, tzinfo=UTC) == first.stated_at < second.stated_at


def test_slack_leaves_the_name_out_when_a_speaker_goes_on():
    text = "Dana Holt\n  9:01 AM\nWho has it?\nAtlas\n9:02\nAnyone?\nJon Ek\n  9:03 AM\nI do"
    assert said(paste(text)) == [
        ("Dana Holt", "Who has it?\nAtlas"),
        ("Dana Holt", "Anyone?"),
        ("Jon Ek", "I do"),
    ]


def test_whatsapp_notices_are_no_ones_words():
    text = (
        "13/03/2026, 14:00 - Messages and calls are end-to-end encrypted.\n"
        "13/03/2026, 14:05 - +44 7700 900123: Two lines\nNote: here\n"
        "13/03/2026, 14:06 - Jon added Dana\n"
        "13/03/2026, 14:07 - Jon: <Media omitted>\n"
    )
    assert said(read("chat.txt", text)) == [("+44 7700 900123", "Two lines\nNote: here")]


def test_fields_inside_a_message_stay_in_it():
    entries = paste("dana: here are the terms\nBudget: $5k\nSeats: 40\njon: ok\nAssistant: Noted.")
    assert said(entries)[:2] == [
        ("dana", "here are the terms\nBudget: $5k\nSeats: 40"),
        ("jon", "ok"),
    ]
    assert entries[2].kind == SourceKind.AGENT


@pytest.mark.parametrize(
    "text",
    [
        "Owner: Dana Holt\nBudget: $5k\nStatus: on track for June",
        "Colour: red\nSize: large",
        "# Atlas\n\nDecision: we use Postgres.\nRisk: the vendor is slow.",
        "# Vote 4\n\n**Opened:** 5 June by Dana\n\n**Proposal**: We move the yard to Tarnby.",
        "Scheme: we move the yard.\nCatch: it is far.\n\n| Who | Vote |\n|--|--|\n| Jon | No |",
        "Renewal date: 5 June\nAccount manager: Dana",
        "Agenda\nStandup 9:30\nLunch 12:00\nThe fee is $5k.",
        "Opening hours\n9:00\n17:00",
        "Atlas: the launch is in June.",
        "Elm Foods Ltd: The fee is $5k.",
        "Project Atlas: The launch is in June.",
        "Mara told me this: the fee is $5k.",
        "Dana Holt: Sales Lead\nJon Ek: Engineer",
    ],
)
def test_fields_and_prose_are_not_a_conversation(text):
    assert said(paste(text, author="Me")) == [("Me", text)]
    [entry] = read("notes.txt", text)
    assert (entry.kind, entry.text) == (SourceKind.DOCUMENT, text)


def test_dates_that_could_be_either_way_need_an_order():
    text = both("[03/04/2026, 14:0{minute}] {who}: {text}")
    assert paste(text, day_first=False)[0].stated_at.month == 3
    with pytest.raises(UnreadableFile, match="03/04/2026 is ambiguous"):
        paste(text)


@pytest.mark.parametrize(
    ("who", "text"),
    [("Dana Holt", "The fee is $5k."), ("Hana Sato", "Correction: the fee is $6k.")],
)
def test_one_sentence_under_a_full_name_is_that_persons(who, text):
    assert said(paste(f"{who}: {text}", author="Me")) == [(who, text)]


def test_a_longer_paste_repeats_the_ids_and_another_shares_none():
    text = both("{who}: {text}")
    assert ids(paste(f"{text}\nDana Holt: Fine."))[:2] == ids(paste(text))
    assert not set(ids(paste(text.replace("5k", "7k")))) & set(ids(paste(text)))


def test_an_edit_in_a_file_keeps_the_ids():
    text = both("{who}: {text}")
    assert ids(read("a.txt", text.replace("5k", "7k"))) == ids(read("a.txt", text))
    assert not set(ids(read("b.txt", text))) & set(ids(read("a.txt", text)))


def test_transcript_cues_join_into_turns():
    text = (
        "WEBVTT\n\nNOTE not speech\n\n00:01.000 --> 00:02.000\n<v Dana Holt>The fee\nis</v>\n\n"
        "x\n00:02.000 --> 00:03.000\n<v.loud Dana Holt><i>$5k.</i>\n\n"
        "01:00:04.500 --> 01:00:05.000\nJon Ek: No, it is $6k.\n"
    )
    entries = read("call.vtt", text, stated_at=datetime(2026, 3, 2, 9, tzinfo=UTC))
    assert said(entries) == SAID
    assert entries[1].stated_at == datetime(2026, 3, 2, 10, 0, 4, 500_000, tzinfo=UTC)


def test_slack_export():
    first, bot, reply, private = read("export.zip", zipped(slack_export()))
    assert said([first, reply]) == [
        ("Dana Holt <dana@a.example>", "Jon Ek leads R&D, see this"),
        ("Jon Ek", "Yes"),
    ]
    assert first.url == "https://slack.com/archives/C1/p1772442001000100"
    assert first.stated_at == datetime(2026, 3, 2, 9, 0, 1, 100, tzinfo=UTC)
    assert reply.thread == first.external_id == "C1/1772442001.000100"
    assert bot.kind == SourceKind.AGENT
    assert (first.personal, private.personal) == (False, True)


def test_chatgpt_export_follows_the_branch_last_seen():
    def node(parent, role, text, **more):
        content = {"content_type": "text", "parts": [text]}
        message = {"author": {"role": role}, "content": content, "create_time": 1772442000}
        return {"parent": parent, "message": message | more}

    mapping = {
        "root": {"parent": None, "message": None},
        "rules": node("root", "system", "Be brief."),
        "ask": node("rules", "user", "I lead Atlas."),
        "dropped": node("ask", "assistant", "A first try."),
        "call": node("ask", "assistant", "search()", recipient="web"),
        "answer": node("call", "assistant", "Noted.\ue200cite\ue202turn0\ue201"),
    }
    export = json.dumps([{"id": "c", "mapping": mapping, "current_node": "answer"}])
    files = {"conversations.json": export, "chat.html": "<p>again</p>", "user.json": "{}"}
    entries = read("export.zip", zipped(files), author="Dana", kind=SourceKind.PERSON)
    assert said(entries) == [("Dana", "I lead Atlas."), ("ChatGPT", "Noted.")]
    assert [entry.kind for entry in entries] == [SourceKind.PERSON, SourceKind.AGENT]
    assert entries[0].url == "https://chatgpt.com/c/c"


def test_a_date_that_someone_says_is_not_a_divider():
    text = "Dana  9:01 AM\nIt is due on\n5 June 2026\nJon  9:02 AM\nToday\n"
    assert said(paste(text)) == [("Dana", "It is due on\n5 June 2026"), ("Jon", "Today")]


def test_one_pasted_line_in_the_first_person_has_its_speaker():
    assert said(paste("Dana: I lead Atlas.")) == [("Dana", "I lead Atlas.")]
