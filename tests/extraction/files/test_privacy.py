"""What is not plainly open to the team is personal or left out, and counted."""

import json
from email.message import EmailMessage

import pytest

from extraction.files import FileOptions, read_file, walk
from tests.extraction.files.samples import (
    mail,
    mbox,
    noticed,
    read,
    slack_export,
    slack_message,
    zipped,
)
from tests.extraction.files.test_archives import write
from tests.harness import claim


def day(text, ts="1772442001.0"):
    return json.dumps([slack_message(ts, text)])


def audiences(entries):
    return {entry.text: "personal" if entry.personal else "shared" for entry in entries}


GRID = {
    "org_users.json": json.dumps([{"id": "U1", "real_name": "Dana Holt"}]),
    "channels.json": json.dumps([{"id": "C1", "name": "all"}]),
    "dms.json": json.dumps([{"id": "D1"}]),
    "all/2026-03-02.json": day("open"),
    "D1/2026-03-02.json": day("direct"),
    "D1/attachments/offer.txt": "attached",
    "teams/eu/users.json": "[]",
    "teams/eu/channels.json": json.dumps([{"id": "C2", "name": "ops"}]),
    "teams/eu/groups.json": json.dumps([{"id": "G1", "name": "all"}]),
    "teams/eu/ops/2026-03-02.json": day("team"),
    "teams/eu/all/2026-03-02.json": day("group"),
    "teams/eu/lost/2026-03-02.json": day("unlisted"),
}


def test_a_grid_export_shares_only_its_public_channels(tmp_path):
    write(tmp_path, GRID)
    [packed] = [unit for unit in walk(tmp_path) if not unit.left_out]
    for data in (zipped(GRID), packed.load()):
        entries = read("grid.zip", data)
        assert audiences(entries) == {"open": "shared", "team": "shared"} | dict.fromkeys(
            ("direct", "group", "unlisted"), "personal"
        )
        assert {entry.author for entry in entries} == {"Dana Holt"}
    assert noticed("grid.zip", zipped(GRID)) == {
        "Left out: attached files.": 1,
        "Kept for you alone: private channels and direct messages.": 2,
        "Kept for you alone: messages in folders that channels.json does not list.": 1,
    }


def test_names_in_a_zip_without_the_utf8_flag():
    files = slack_export() | {
        "channels.json": json.dumps([{"id": "C1", "name": "büro"}]),
        "groups.json": json.dumps([{"id": "G1", "name": "löhne"}]),
        "bXXro/2026-03-02.json": day("open"),
        "lXXhne/2026-03-02.json": day("closed"),
    }
    data = zipped(files).replace(b"bXXro", "büro".encode()).replace(b"lXXhne", "löhne".encode())
    found = audiences(read("export.zip", data))
    assert (found["open"], found["closed"]) == ("shared", "personal")


def discord(kind, server="7"):
    message = {"id": "2", "content": "Hi", "timestamp": "2026-03-02T09:00:00+00:00", "author": {}}
    channel = {"id": "1", "type": kind}
    return json.dumps({"guild": {"id": server}, "channel": channel, "messages": [message]})


@pytest.mark.parametrize(
    ("content", "can_be_shared"),
    [
        (day("Hi"), True),
        (discord("GuildTextChat"), True),
        (discord("GuildPrivateThread"), False),
        (discord("DirectTextChat", "0"), False),
    ],
)
def test_a_channel_with_unnamed_readers_is_shared_only_on_request(content, can_be_shared):
    assert read("a.json", content)[0].personal
    assert read("a.json", content, shared=True)[0].personal is not can_be_shared


def test_a_lone_day_of_direct_messages_is_never_shared():
    assert read("D024BE91L/2026-03-02.json", day("Hi"), shared=True)[0].personal


@pytest.mark.parametrize(
    ("name", "headers", "why"),
    [
        ("a.eml", {"X_Gmail_Labels": "Opened,Draft"}, "drafts"),
        ("a.eml", {"X_Gmail_Labels": "=?UTF-8?Q?Wichtig,Entw=C3=BCrfe?="}, "drafts"),
        ("a.eml", {"X_Gmail_Labels": "Unread,\n Spam"}, "spam"),
        ("a.eml", {"X_Gmail_Labels": "Trash"}, "deleted"),
        ("a.eml", {"X_Unsent": "1"}, "drafts"),
        ("a.eml", {"X_Mozilla_Status": "0009"}, "deleted"),
        ("Mail/Deleted Items/a.eml", {}, "deleted"),
        ("Junk.mbox/mbox", {}, "spam"),
    ],
)
def test_mail_that_nobody_stands_by_is_left_out(name, headers, why):
    text = mail("x", **headers)
    content = mbox(text) if name.endswith("mbox") else text
    [message] = noticed(name, content)
    assert message.startswith(f"Left out: {why}")
    assert list(read_file(name, content.encode(), FileOptions())) == []


def test_other_labels_leave_mail_in():
    labels = 'Inbox,Draft contracts,"Legal,Spam,Trash"'
    assert len(read("drafts/a.mbox", mbox(mail("x", X_Gmail_Labels=labels)))) == 1


def test_private_mail_is_personal_with_its_attachments():
    message = EmailMessage()
    message["From"], message["Sensitivity"] = "dana@a.example", "Private"
    message.set_content("See this.")
    message.add_attachment("My salary", filename="pay.txt")
    assert [entry.personal for entry in read("a.eml", message.as_bytes())] == [True, True]


def test_a_draft_changes_nothing_and_the_receipt_counts_it(cli, space, tmp_path):
    later = {"Date": "3 Mar 2026 09:00 +0000", "Message_ID": "<2@a>", "X_Gmail_Labels": "Draft"}
    draft = mail("Mara works at Borealis.", **later)
    write(tmp_path, {"a.mbox": mbox(mail("Mara works at Globex."), draft), "b.eml": draft})
    for command in ("preview", "import"):
        result = cli(command, tmp_path)
        assert f"never sent. (2, in {tmp_path}/a.mbox and 1 more file)" in result.stdout
        assert result.exit_code == 0
    assert space.verdict(claim("Mara", "works_at", "Globex")) == "CURRENT"
