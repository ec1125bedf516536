"""The words of a Slack message, from its own markup or its blocks, as Markdown."""

import html
import re
from collections.abc import Callable
from typing import Any

from extraction.files.file import tidy, trim

Json = dict[str, Any]

_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
# A tilde with a space before it and none after means "about".
_STRUCK = re.compile(r"(?<![\w~/])~(?=[^\s~])[^~\n]*(?<=[^\s~])~(?![\w~$£€]) ?")
_BULLET = re.compile(r"(?m)^( *)[•◦▪]\ufe0e? ")
_REFERENCES = {"user": "@{user_id}", "channel": "#{channel_id}", "broadcast": "!{range}"}


def words_of(message: Json, name_of: Callable[[str], str]) -> tuple[str, int]:
    """With how many struck passages were taken out. `name_of` gives a user's name, if known."""

    def spelled(match: re.Match[str]) -> str:
        target, label = match[1], match[2]
        if target.startswith("@"):
            return name_of(target[1:]) or label or target
        if target.startswith("#"):
            return f"#{label or target[1:]}"
        if target.startswith("!"):
            return label or f"@{target[1:]}"
        return label or target.removeprefix("mailto:")

    text = own = message.get("text") or _blocks(message)
    for attached in message.get("attachments") or ():
        # With no words beside it, a card is the bot's message; otherwise it is someone else's.
        mark = "> " if own or "bot_id" not in message else ""
        card = attached.get("text") or _blocks(attached) or attached.get("fallback") or ""
        text += "".join(f"\n{mark}{line}" for line in card.splitlines())
    standing, struck = _STRUCK.subn("", _MARKUP.sub(spelled, text))
    return trim(tidy(html.unescape(_BULLET.sub(r"\1- ", standing)))), struck


def _blocks(holder: Json) -> str:
    return "\n".join(filter(None, map(_block, holder.get("blocks") or ())))


def _block(block: Json) -> str:
    """In Slack's markup, as the message's `text` would have it."""
    kind = block.get("type", "")
    if kind in ("actions", "input", "image"):
        return ""
    parts = [block.get("text"), *block.get("fields", ()), *block.get("elements", ())]
    inner = [_block(part) for part in parts if isinstance(part, dict)]
    match kind:
        case "rich_text_section":
            return "".join(inner)
        case "rich_text_quote":
            return "\n".join(f"> {line}" for line in "".join(inner).split("\n")) + "\n"
        case "rich_text_preformatted":
            return f"```\n{''.join(inner)}\n```"
        case "rich_text_list":
            return "\n".join(f"{'  ' * block.get('indent', 0)}- {item}" for item in inner)
        case "header":
            return f"# {''.join(inner)}"
    return "\n".join(filter(None, inner)) if inner else _leaf(kind, block)


def _leaf(kind: str, element: Json) -> str:
    if kind in _REFERENCES:
        return f"<{_REFERENCES[kind].format_map(element)}>"
    text = str(element.get("text") or element.get("url") or element.get("fallback") or "")
    if kind != "mrkdwn":
        text = html.escape(text, quote=False)
    style = element.get("style")
    struck = isinstance(style, dict) and style.get("strike") and text.strip()
    return f"~{text.strip().replace('~', '')}~ " if struck else text
