"""What Slack, ChatGPT, Claude, Discord, Notion and calendars write."""

import json
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from graph.errors import UnreadableFile
from tests.extraction.files.samples import facts, ids, noticed, read, said, slack_message, zipped

NINE = datetime(2026, 3, 2, 9, tzinfo=UTC)


def slack(text, **more):
    return read("a.json", json.dumps([slack_message("1772442000.0", text, **more)]))[0].text


def test_struck_slack_text_is_left_out_but_not_an_estimate():
    assert slack("The fee is ~$5,000~ $6,000") == "The fee is $6,000"
    assert slack("It takes ~5 days or ~$600, see ~/a") == "It takes ~5 days or ~$600, see ~/a"


def test_a_slack_message_of_blocks_alone():
    def section(*elements):
        return {"type": "rich_text_section", "elements": list(elements)}

    old = {"type": "text", "text": "$5k", "style": {"strike": True}}
    new = {"type": "text", "text": "<$6k> for "}
    items = [section(old, new, {"type": "link", "url": "https://a.example", "text": "Acme"})]
    listed = {"type": "rich_text_list", "style": "bullet", "elements": items}
    blocks = [
        {"type": "header", "text": {"type": "plain_text", "text": "Terms"}},
        {"type": "section", "fields": [{"type": "mrkdwn", "text": "Seats: 40"}]},
        {"type": "rich_text", "elements": [listed]},
        {"type": "actions", "elements": [{"type": "button", "text": {"text": "Approve"}}]},
    ]
    assert slack("", blocks=blocks) == "# Terms\nSeats: 40\n- <$6k> for Acme"


def test_a_chatgpt_entity_keeps_its_name():
    text = '\ue200entity\ue202["company","Acme \\"One\\"","a firm"]\ue201 \ue203pays.\ue204'
    message = {"author": {"role": "assistant"}, "content": {"parts": [text]}}
    [entry] = read("a.json", json.dumps({"mapping": {"a": {"message": message}}}))
    assert entry.text == 'Acme "One" pays.'


def test_a_transcript_names_its_voices_as_others_do_and_is_dated_by_its_name():
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Holt, Dana>Yes</v><v Acme, Inc>No</v>\n"
    entries = read("GMT20260302-090000_Recording.vtt", cues)
    assert said(entries) == [("Dana Holt", "Yes"), ("Acme, Inc", "No")]
    assert entries[0].stated_at.date() == date(2026, 3, 2)


def test_a_claude_export_gives_the_last_branch_without_reasoning():
    def turn(uuid, parent, sender, *blocks):
        named = {"uuid": uuid, "parent_message_uuid": parent, "sender": sender}
        return named | {"text": "all of it", "content": blocks, "created_at": NINE.isoformat()}

    thinking = {"type": "thinking", "thinking": "Hm."}
    turns = [
        turn("1", "0", "human", {"type": "text", "text": "I lead Atlas."}),
        turn("2", "1", "assistant", {"type": "text", "text": "A first try."}),
        turn("3", "1", "assistant", thinking, {"type": "text", "text": "Noted."}),
    ]
    chats = json.dumps([{"uuid": "c", "chat_messages": turns}])
    export = zipped({"conversations.json": chats, "users.json": "[]", "projects.json": "[]"})
    entries = read("export.zip", export, author="Dana")
    assert said(entries) == [("Dana", "I lead Atlas."), ("Claude", "Noted.")]
    assert [(e.kind, e.stated_at) for e in entries] == [("PERSON", NINE), ("AGENT", NINE)]
    assert ids(entries) == ["c/1", "c/3"]
    assert list(noticed("export.zip", export).values()) == [2, 1]


def test_a_discord_channel():
    def message(number, content, **more):
        author = {"name": "dana", "nickname": "Dana Holt"}
        sent = {"id": number, "timestamp": NINE.isoformat(), "author": author}
        return sent | {"type": "Default", "content": content} | more

    card = [{"title": "Build", "fields": [{"name": "State", "value": "green"}]}]
    messages = [
        message("1", "Pinned a message.", type="ChannelPinnedMessage"),
        message("2", "<@9> pays ~~$5k~~ $6k", mentions=[{"id": "9", "name": "Jon"}], embeds=card),
        message("3", "", author={"name": "CI", "isBot": True}, embeds=card),
    ]
    export = {"guild": {"id": "7"}, "channel": {"id": "8"}, "messages": messages}
    person, bot = read("a.json", json.dumps(export))
    assert said([person, bot]) == [
        ("Dana Holt", "Jon pays $6k\n> Build\n> State: green"),
        ("CI", "Build\nState: green"),
    ]
    assert (bot.kind, bot.stated_at, bot.url) == (
        "AGENT",
        NINE,
        "https://discord.com/channels/7/8/3",
    )


def test_notion_pages_and_databases_keep_their_ids_from_export_to_export():
    page, base = "a" * 32, "b" * 32
    link = f"Plan%20{page}.md"

    def export(folder, title):
        files = {
            f"{folder}/{title} {page}.md": f"# Plan\n\nStatus: Done\nSize: 3\n\n[Tasks]({link})",
            f"{folder}/Tasks {base}.csv": "Name\nAudit",
            f"{folder}/Tasks {base}_all.csv": f"Name,Notes\nAudit,Plan ({link})",
            f"{folder}/Plan/logo.png": b"\x89PNG",
        }
        return zipped({"Export-1a-Part-1.zip": zipped(files)})

    text, cell = read("one.zip", export("Team", "Plan"))
    front = "---\nproperties:\n  Status: Done\n  Size: 3\n---"
    assert said([text]) == [("Plan.md", f"{front}\n\n# Plan\n\nTasks")]
    assert (facts([cell]), cell.personal) == ({("Audit", "notes", "Plan")}, False)
    later = read("two.zip", export("Private & Shared", "New plan"))
    assert (ids(later), [entry.personal for entry in later]) == (ids([text, cell]), [True, True])


def calendar(*events, method="PUBLISH"):
    inner = "".join(f"BEGIN:VEVENT\nDTSTAMP:20260302T090000Z\n{e}\nEND:VEVENT\n" for e in events)
    return f"BEGIN:VCALENDAR\nMETHOD:{method}\n{inner}END:VCALENDAR\n".replace("\n", "\r\n")


def test_calendar_events_are_facts_in_the_workspaces_zone():
    review = (
        "UID:1\nSUMMARY:Design re\n view\nDTSTART;TZID=America/New_York:20260601T200000\n"
        'DURATION:PT1H\nLOCATION:Room 4\\, Leeds\nORGANIZER;CN="Holt, Dana":mailto:d@a.example'
    )
    trip = "UID:2\nSUMMARY:Trip\nCLASS:PRIVATE\nDTSTART:20260701\nDTEND:20260704"
    weekly = "UID:3\nSUMMARY:Sync\nDTSTART:20260105\nRRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO"
    entries = read("a.ics", calendar(review, trip, weekly), zone=ZoneInfo("Europe/Berlin"))
    assert facts(entries) == {
        ("Design review", "date", "2026-06-02"),
        ("Design review", "start_time", "02:00"),
        ("Design review", "end_time", "03:00"),
        ("Design review", "location", "Room 4, Leeds"),
        ("Design review", "organiser", "Dana Holt"),
        ("Trip", "date", "2026-07-01"),
        ("Trip", "last_day", "2026-07-03"),
        ("Sync", "first_date", "2026-01-05"),
        ("Sync", "repetition", "every 2 weeks on Monday"),
    }
    assert {entry.claim.subject for entry in entries if entry.personal} == {"Trip"}
    assert (entries[0].author, entries[0].stated_at) == ("Dana Holt", NINE)


def test_a_broken_event_is_named():
    with pytest.raises(UnreadableFile, match="The event 'Sync': its DTSTART is not"):
        read("a.ics", calendar("UID:1\nSUMMARY:Sync\nDTSTART:soon"))
