"""A ChatGPT export: the branch of each conversation that the user last saw."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from extraction.documents import Entry
from extraction.files.file import File, tidy, trim
from graph.claims import SourceKind

Json = dict[str, Any]

# A name that is shown as a link: a list of its type, its words and a description.
_ENTITY = re.compile(r'\ue200\w*entity\ue202\[\s*"[^"]*",\s*("(?:[^"\\]|\\.)*")[^\ue201]*\ue201')
_SPAN_MARKS = re.compile("[\ue203-\ue206]")
_CITATION = re.compile("\ue200[^\ue201]*\ue201|【[^】]*†[^】]*】")


def is_conversation(item: Json) -> bool:
    return isinstance(item.get("mapping"), dict)


def read(file: File, conversations: list[Json]) -> Iterator[Entry]:
    for conversation in conversations:
        yield from _conversation(file, conversation)


def _conversation(file: File, conversation: Json) -> Iterator[Entry]:
    options = file.options
    own_id = conversation.get("conversation_id") or conversation.get("id")
    thread = own_id or file.record_id(conversation.get("create_time"))
    seconds = conversation.get("create_time")
    branch = _branch(conversation)
    written = sum(bool(node.get("message")) for node in conversation["mapping"].values())
    unread = written - sum(bool(_text(message)) for _, message in branch)
    file.notices.left_out("tool calls, reasoning and abandoned branches", count=unread)
    for node_id, message in branch:
        seconds = message.get("create_time") or seconds
        if not (text := _text(message)):
            continue
        by_user = message["author"]["role"] == "user"
        yield Entry(
            text=text,
            kind=(options.kind or SourceKind.PERSON) if by_user else SourceKind.AGENT,
            author=(options.author or "ChatGPT user") if by_user else "ChatGPT",
            system=options.system or "chatgpt",
            stated_at=datetime.fromtimestamp(seconds, UTC) if seconds else options.stated_at,
            external_id=f"{thread}/{node_id}",
            url=f"https://chatgpt.com/c/{own_id}" if own_id else None,
            thread=thread,
        )


def _branch(conversation: Json) -> list[tuple[str, Json]]:
    nodes = conversation["mapping"]
    node_id: str = conversation.get("current_node") or next(reversed(nodes), "")
    path: dict[str, Json | None] = {}
    while node_id in nodes and node_id not in path:
        path[node_id] = nodes[node_id].get("message")
        node_id = nodes[node_id].get("parent")
    return [(key, message) for key, message in reversed(path.items()) if message]


def _text(message: Json) -> str:
    """Empty for instructions, tool calls and the model's reasoning."""
    content = message.get("content") or {}
    shown = (
        message["author"]["role"] in ("user", "assistant")
        and message.get("recipient", "all") == "all"
        and content.get("content_type", "text") in ("text", "multimodal_text")
        and not (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
    )
    parts = (content.get("parts") or []) if shown else []
    texts = [part.get("text", "") if isinstance(part, dict) else part or "" for part in parts]
    named = _ENTITY.sub(lambda match: str(json.loads(match[1], strict=False)), "\n".join(texts))
    return trim(tidy(_SPAN_MARKS.sub("", _CITATION.sub("", named))))
