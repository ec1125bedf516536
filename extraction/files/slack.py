"""A Slack export: users.json, the lists of conversations, and a folder of days for each."""

import html
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from extraction.documents import Entry
from extraction.files.file import File, person, tidy, trim
from graph.claims import SourceKind
from graph.errors import UnreadableFile

Json = dict[str, Any]

# Whether each list's conversations are private, and so kept for the importing user alone.
_LISTS = {"channels.json": False, "groups.json": True, "dms.json": True, "mpims.json": True}
_DAY = re.compile(r"([^/]+)/\d{4}-\d\d-\d\d\.json")
_SPOKEN = (None, "bot_message", "me_message", "thread_broadcast", "file_share")
_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


@dataclass(frozen=True, slots=True)
class Channel:
    id: str
    linkable: bool = False
    private: bool = False


def is_export(names: set[str]) -> bool:
    return "users.json" in names and not names.isdisjoint(_LISTS)


def is_needed(name: str) -> bool:
    return name == "users.json" or name in _LISTS or bool(_DAY.fullmatch(name))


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

    users = {user["id"]: user for user in listed("users.json")}
    channels = {
        item.get("name") or item["id"]: Channel(
            item["id"], True, private or bool(item.get("is_private"))
        )
        for name, private in _LISTS.items()
        if name in names
        for item in listed(name)
    }
    entries: list[Entry] = []
    for day in filter(None, map(_DAY.fullmatch, sorted(names))):
        channel = channels.get(day[1]) or Channel(f"{file.name}/{day[1]}")
        try:
            entries += _entries(file, channel, listed(day[0]), users)
        except UnreadableFile as error:
            file.skip(error)
    yield from sorted(entries, key=lambda entry: str(entry.stated_at))


def read_day(file: File, messages: list[Json]) -> Iterator[Entry]:
    """One day's file on its own. Names come from the profiles inside it."""
    users = {
        item["user"]: {"profile": item["user_profile"]}
        for item in messages
        if "user_profile" in item
    }
    return _entries(file, Channel(str(file.path.parent / file.path.stem)), messages, users)


def _entries(
    file: File, channel: Channel, messages: list[Json], users: dict[str, Json]
) -> Iterator[Entry]:
    for message in messages:
        text = _text(message, users)
        if message.get("subtype") not in _SPOKEN or not text or "ts" not in message:
            continue
        stamp, root = str(message["ts"]), message.get("thread_ts")
        user = users.get(message.get("user", ""), {})
        bot = user.get("is_bot") if user else "bot_id" in message
        link = f"https://slack.com/archives/{channel.id}/p{stamp.replace('.', '')}"
        yield Entry(
            text=text,
            kind=SourceKind.AGENT if bot else file.options.kind or SourceKind.PERSON,
            author=_author(message, user),
            system=file.options.system or "slack",
            stated_at=datetime.fromtimestamp(float(stamp), UTC),
            external_id=f"{channel.id}/{stamp}",
            url=link if channel.linkable else None,
            thread=f"{channel.id}/{root}" if root else channel.id,
            personal=channel.private,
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


def _text(message: Json, users: dict[str, Json]) -> str:
    def spelled(match: re.Match[str]) -> str:
        target, label = match[1], match[2]
        if target.startswith("@"):
            return _name(users.get(target[1:], {})) or label or target
        if target.startswith("#"):
            return f"#{label or target[1:]}"
        if target.startswith("!"):
            return label or f"@{target[1:]}"
        return label or target.removeprefix("mailto:")

    text = message.get("text") or ""
    for attached in message.get("attachments") or ():
        # With no words beside it, a card is the bot's message; otherwise it is someone else's.
        mark = "> " if message.get("text") or "bot_id" not in message else ""
        card = attached.get("text") or attached.get("fallback") or ""
        text += "".join(f"\n{mark}{line}" for line in card.splitlines())
    return trim(tidy(html.unescape(_MARKUP.sub(spelled, text))))
