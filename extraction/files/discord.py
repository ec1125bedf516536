"""One Discord channel, as DiscordChatExporter writes it in JSON."""

import re
from collections.abc import Iterator
from typing import Any

from extraction.documents import Entry
from extraction.files.file import SHARE_IT, File, tidy, trim
from extraction.files.moments import Calendar
from graph.claims import SourceKind

Json = dict[str, Any]

_SPOKEN = ("Default", "Reply", "ChatInputCommand", "0", "19", "20")
_STRUCK = re.compile(r"~~.+?~~ ?", re.DOTALL)
_MENTION = re.compile(r"<@!?(\d+)>")
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


def is_channel(item: Json) -> bool:
    described = all(isinstance(item.get(key), dict) for key in ("guild", "channel"))
    return described and isinstance(item.get("messages"), list)


def read(file: File, export: Json) -> Iterator[Entry]:
    server, channel = export["guild"].get("id"), export["channel"]["id"]
    return entries(file, server, channel, export["messages"], _why_closed(file, export))


def entries(
    file: File, server: str, channel: str, messages: list[Json], closed: str | None
) -> Iterator[Entry]:
    """`closed` says why they are personal, if they are."""
    options = file.options
    for message in messages:
        text, struck = _STRUCK.subn("", _text(message))
        file.notices.left_out("struck or hidden text", count=struck)
        if str(message.get("type", "Default")) not in _SPOKEN or not text.strip():
            file.notices.left_out("joins and other events, and messages with no words")
            continue
        file.notices.left_out("attached files", count=len(message.get("attachments") or ()))
        if closed:
            file.notices.personal(closed)
        bot = message["author"].get("isBot")
        place = f"{server if server != '0' else '@me'}/{channel}/{message['id']}"
        yield Entry(
            text=trim(text),
            kind=SourceKind.AGENT if bot else options.kind or SourceKind.PERSON,
            author=_name(message["author"]),
            system=options.system or "discord",
            stated_at=Calendar(options.zone, None).read(message["timestamp"]),
            external_id=f"{channel}/{message['id']}",
            url=f"https://discord.com/channels/{place}",
            thread=str(channel),
            personal=closed is not None,
        )


def _why_closed(file: File, export: Json) -> str | None:
    kind = str(export["channel"].get("type"))
    if export["guild"].get("id") == "0" or kind.startswith("Direct") or "Private" in kind:
        return "private threads and direct messages"
    if file.options.shared:
        return None
    return f"messages of a Discord channel, whose export does not say who may read it. {SHARE_IT}"


def _name(user: Json) -> str:
    return tidy(user.get("nickname") or user.get("name") or "unknown")


def _text(message: Json) -> str:
    names = {user["id"]: _name(user) for user in message.get("mentions") or ()}
    own = _MENTION.sub(lambda match: names.get(match[1], match[0]), message.get("content") or "")
    for name in names.values():
        own = own.replace(f"@{name}", name)
    # A bot's card is its message. Anyone else's is the preview of a link, in another's words.
    mark = "" if message["author"].get("isBot") else "> "
    cards = [mark + line for embed in message.get("embeds") or () for line in _card(embed)]
    return tidy(_EMOJI.sub(r"\1", "\n".join([own, *cards])))


def _card(embed: Json) -> list[str]:
    fields = [f"{field['name']}: {field['value']}" for field in embed.get("fields") or ()]
    parts = [embed.get("title"), embed.get("description"), *fields]
    return "\n".join(filter(None, parts)).splitlines()
