"""A Claude export: the last branch of each conversation."""

from collections.abc import Iterator
from typing import Any

from extraction.documents import Entry
from extraction.files.file import File, tidy, trim
from extraction.files.moments import Calendar
from graph.claims import SourceKind

Json = dict[str, Any]


def is_conversation(item: Json) -> bool:
    return "uuid" in item and isinstance(item.get("chat_messages"), list)


def read(file: File, conversations: list[Json]) -> Iterator[Entry]:
    for conversation in conversations:
        messages = conversation["chat_messages"]
        turns = [(message, text) for message in _branch(messages) if (text := _text(message))]
        unread = len(messages) - len(turns)
        file.notices.left_out("tool calls, reasoning and abandoned branches", count=unread)
        for message, text in turns:
            attached = [*(message.get("attachments") or ()), *(message.get("files") or ())]
            file.notices.left_out("attached files", count=len(attached))
            yield _entry(file, conversation, message, text)


def _entry(file: File, conversation: Json, message: Json, text: str) -> Entry:
    options, thread = file.options, conversation["uuid"]
    by_user = message["sender"] == "human"
    written = message.get("created_at") or conversation.get("created_at")
    return Entry(
        text=text,
        kind=(options.kind or SourceKind.PERSON) if by_user else SourceKind.AGENT,
        author=(options.author or "Claude user") if by_user else "Claude",
        system=options.system or "claude",
        stated_at=Calendar(options.zone, None).read(written) if written else options.stated_at,
        external_id=file.unique(f"{thread}/{message.get('uuid', '')}"),
        url=f"https://claude.ai/chat/{thread}",
        thread=thread,
    )


def _branch(messages: list[Json]) -> list[Json]:
    """Older exports name no parents, and hold one branch."""
    if not messages or "parent_message_uuid" not in messages[-1]:
        return messages
    unvisited = {message["uuid"]: message for message in messages}
    path, key = [], messages[-1]["uuid"]
    while message := unvisited.pop(key, None):
        path.append(message)
        key = message.get("parent_message_uuid")
    return path[::-1]


def _text(message: Json) -> str:
    """`text` runs the reasoning and the answer together, so the blocks go first."""
    blocks = message.get("content") or [{"type": "text", "text": message.get("text")}]
    said = (block.get("text") or "" for block in blocks if block.get("type") == "text")
    return trim(tidy("\n\n".join(said)))
