"""A Slack export: its users, the lists of conversations, and a folder of days for each.

An Enterprise Grid export has these for the organisation, and again under `teams/` for each team.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from extraction.documents import Entry
from extraction.files.file import SHARE_IT, File, person, tidy
from extraction.files.slack_text import words_of
from graph.claims import SourceKind
from graph.errors import UnreadableFile

Json = dict[str, Any]

PRIVATE = "private channels and direct messages"
_UNLISTED = "messages in folders that channels.json does not list"
_ALONE = f"messages of a Slack channel that came without its export. {SHARE_IT}"
# The open list is first, so that a name that is also in a private one is private.
LISTS = ("channels.json", "groups.json", "dms.json", "mpims.json")
_USERS = ("org_users.json", "users.json")
_TEAM = r"(?P<team>(?:teams/[^/]+/)?)"
_INDEX = re.compile(rf"{_TEAM}(?P<name>{'|'.join(LISTS + _USERS)})")
_DAY = re.compile(rf"{_TEAM}(?P<folder>[^/]+)/\d{{4}}-\d\d-\d\d\.json")
_DIRECT = re.compile(r"D[A-Z0-9]{8,}|mpdm-.*")
_SPOKEN = (None, "bot_message", "me_message", "thread_broadcast", "file_share")
_CLOSING_FLAGS = ("is_private", "is_group", "is_im", "is_mpim")


@dataclass(frozen=True, slots=True)
class Channel:
    id: str
    linkable: bool = False
    closed: str | None = None
    """Why it is kept for the importing user alone."""


def is_export(names: set[str]) -> bool:
    if names.isdisjoint(LISTS):
        return "org_users.json" in names
    return not names.isdisjoint(_USERS) or any(map(_DAY.fullmatch, names))


def is_needed(name: str) -> bool:
    return bool(_INDEX.fullmatch(name) or _DAY.fullmatch(name))


def is_message(item: Json) -> bool:
    return item.get("type") == "message" and "ts" in item


def read_export(
    file: File, root: str, names: set[str], load: Callable[[str], bytes]
) -> Iterator[Entry]:
    """In the order in which it was all said, across channels."""

    def listed(name: str) -> list[Json]:
        try:
            items = json.loads(load(root + name))
        except ValueError as error:
            raise file.inner(name, b"").unreadable(f"Not valid JSON ({error}).") from None
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise file.inner(name, b"").unreadable("It is not a list of Slack records.")
        return items

    indexes = list(filter(None, map(_INDEX.fullmatch, sorted(names))))
    users = {u["id"]: u for index in indexes if index["name"] in _USERS for u in listed(index[0])}
    channels = {
        index["team"] + folder: _channel(item, name)
        for name in LISTS
        for index in indexes
        if index["name"] == name
        for item in listed(index[0])
        for folder in _folder_names(item)
    }
    found: list[Entry] = []
    for day in filter(None, map(_DAY.fullmatch, sorted(names))):
        folder = day["team"] + day["folder"]
        channel = channels.get(folder) or Channel(f"{file.name}/{folder}", closed=_UNLISTED)
        try:
            found += entries(file, channel, listed(day[0]), users.get)
        except UnreadableFile as error:
            file.skip(error)
    yield from sorted(found, key=lambda entry: str(entry.stated_at))


def read_day(file: File, messages: list[Json]) -> Iterator[Entry]:
    """One day's file on its own. Names come from the profiles inside it."""
    users = {
        item["user"]: {"profile": item["user_profile"]}
        for item in messages
        if "user_profile" in item
    }
    closed = None if file.options.shared else _ALONE
    if _DIRECT.fullmatch(file.path.parent.name):
        closed = PRIVATE
    channel = Channel(str(file.path.parent / file.path.stem), closed=closed)
    return entries(file, channel, messages, users.get)


def _channel(item: Json, listed_in: str) -> Channel:
    private = listed_in != LISTS[0] or any(map(item.get, _CLOSING_FLAGS))
    return Channel(item["id"], True, PRIVATE if private else None)


def _folder_names(item: Json) -> set[str]:
    """Slack's ZIP does not say that its names are UTF-8, so they unpack as code page 437."""
    name = item.get("name") or item["id"]
    forms = {unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)}
    return {item["id"], *forms, *(form.encode().decode("cp437") for form in forms)}


def entries(
    file: File, channel: Channel, messages: list[Json], user_of: Callable[[str], Json | None]
) -> Iterator[Entry]:
    for message in messages:
        text, struck = words_of(message, lambda user: _name(user_of(user) or {}))
        file.notices.left_out("struck or hidden text", count=struck)
        if message.get("subtype") not in _SPOKEN or not text or "ts" not in message:
            file.notices.left_out("joins and other events, and messages with no words")
            continue
        file.notices.left_out("attached files", count=len(message.get("files") or ()))
        if channel.closed:
            file.notices.personal(channel.closed)
        yield _entry(file, channel, message, text, user_of(message.get("user", "")) or {})


def _entry(file: File, channel: Channel, message: Json, text: str, user: Json) -> Entry:
    stamp, root = str(message["ts"]), message.get("thread_ts")
    bot = user.get("is_bot") if user else "bot_id" in message
    link = f"https://slack.com/archives/{channel.id}/p{stamp.replace('.', '')}"
    return Entry(
        text=text,
        kind=SourceKind.AGENT if bot else file.options.kind or SourceKind.PERSON,
        author=_author(message, user),
        system=file.options.system or "slack",
        stated_at=datetime.fromtimestamp(float(stamp), UTC),
        external_id=f"{channel.id}/{stamp}",
        url=link if channel.linkable else None,
        thread=f"{channel.id}/{root}" if root else channel.id,
        personal=channel.closed is not None,
    )


def _name(user: Json) -> str:
    profile = user.get("profile") or {}
    names = (profile.get("real_name"), user.get("real_name"), profile.get("display_name"))
    return tidy(next(filter(None, names), user.get("name", "")))


def _author(message: Json, user: Json) -> str:
    name = (
        _name(user)
        or _name({"profile": message.get("user_profile")})
        or message.get("username")
        or (message.get("bot_profile") or {}).get("name")
        or message.get("user", "unknown")
    )
    return person(name, (user.get("profile") or {}).get("email"))
