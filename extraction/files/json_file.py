"""JSON and JSON Lines: messages, claims, or the export of a chat product or a memory."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from extraction.documents import Entry
from extraction.files import (
    chatgpt,
    claude,
    discord,
    graphiti,
    mcp_memory,
    mem0,
    records,
    slack,
    trackers,
)
from extraction.files.fields import NEEDED, has_own_columns, match_fields, plain_name
from extraction.files.file import File, tidy, unfenced
from extraction.files.grid import Line, Sheet, Table, distinct_names

Json = dict[str, Any]

_LISTS = ("messages", "chatmessages", "claims", "assertions", "facts", "records", "items", "data")
# How to know each of these objects, and its reader.
_EXPORTS: list[tuple[Callable[[Json], bool], Callable[[File, Json], Iterator[Entry]]]] = [
    (discord.is_channel, discord.read),
    (mem0.is_export, mem0.read),
    (graphiti.is_graph, graphiti.read),
    (mcp_memory.is_graph, mcp_memory.read),
]
_SPACE = re.compile(r"\s*")


def read(file: File) -> Iterator[Entry]:
    items = list(_items(file))
    objects = [item for _, item in items if isinstance(item, dict)]
    if objects and all(map(chatgpt.is_conversation, objects)):
        yield from chatgpt.read(file, objects)
    elif objects and all(map(claude.is_conversation, objects)):
        yield from claude.read(file, objects)
    elif reader := next((r for fits, r in _EXPORTS if objects and all(map(fits, objects))), None):
        yield from (entry for export in objects for entry in reader(file, export))
    elif objects and all(map(slack.is_message, objects)):
        yield from slack.read_day(file, objects)
    elif len(objects) == len(items) > 1 and (sheet := _own_table(objects)):
        yield from trackers.read(file, [sheet])
    else:
        found = [record for place, item in items for record in _records(file, place, item, {})]
        yield from records.read(file, found)


def _own_table(objects: list[dict[str, Any]]) -> Table | None:
    """Flat objects that are neither messages nor claims are the rows of a tracker."""
    names = list(dict.fromkeys(key for item in objects for key in item))
    values = [value for item in objects for value in item.values()]
    flat = not any(
        isinstance(v, dict) or (type(v) is list and dict in map(type, v)) for v in values
    )
    if not flat or not names[1:] or "predicate" in names or not has_own_columns(names):
        return None
    if any(plain_name(name) in _LISTS for name in names):
        return None
    rows = [Line(n, [_text(item.get(name)) for name in names]) for n, item in enumerate(objects, 1)]
    return Table(Sheet("", rows), [], distinct_names(names), rows)


def _items(file: File) -> Iterator[tuple[str, Any]]:
    """The file's values with their places: one document, or one a line."""
    text = unfenced(file.text)
    decoder = json.JSONDecoder(strict=False)
    position, line, counted = _skip_space(text, 0), 1, 0
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, end = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise file.unreadable(
                f"Line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). JSON "
                "allows no comments, and no comma after the last item."
            ) from None
        if isinstance(value, list):
            yield from ((f"Item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"Line {line}", value
        position = _skip_space(text, end)


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _records(
    file: File, place: str, item: Any, inherited: dict[str, str]
) -> Iterator[records.Record]:
    if isinstance(item, str):
        item = {"text": item}
    if not isinstance(item, dict):
        raise file.unreadable(f"{place} is not an object. {NEEDED}")
    lists = [
        key for key, value in item.items() if plain_name(key) in _LISTS and type(value) is list
    ]
    if not lists:
        yield _record(file, place, _flat(item), inherited)
        return
    # An object that holds a list of messages is their conversation.
    thread = next(
        (_text(item[key]) for key in ("thread", "id", "uuid", "title") if key in item), ""
    )
    for key in lists:
        for number, inner in enumerate(item[key], 1):
            yield from _records(
                file, f"{place}, {key} {number}", inner, {"thread": thread or place}
            )


def _record(
    file: File, place: str, item: dict[str, Any], inherited: dict[str, str]
) -> records.Record:
    keys = tuple(item)
    try:
        fields = match_fields(keys)
    except ValueError as error:
        raise file.unreadable(f"{place}: the keys {error}") from None
    if not fields:
        raise file.unreadable(
            f"{place} is neither a message nor a claim. {NEEDED} It has {', '.join(keys):.120}."
        )
    for key in (key for index, key in enumerate(keys) if index not in fields.values()):
        file.notices.left_out("values under names that are not known", [key], bool(item[key]))
    cells = {field: _text(item[keys[index]]) for field, index in fields.items()}
    names = {field: keys[index] for field, index in fields.items()}
    return records.Record(f"{place}, key", inherited | cells, names)


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    """Takes the API's shape too, where `source` and `claim` are objects of their own."""
    flat = {}
    for key, value in item.items():
        if isinstance(value, dict) and plain_name(key) in (
            "source",
            "claim",
            "metadata",
            "message",
        ):
            flat.update(value)
        elif isinstance(value, dict) and "email" in value:
            flat.update({key: value, "author_email": value["email"]})
        else:
            flat[key] = value
    return flat


def _text(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case list():
            return "\n".join(filter(None, map(_text, value)))
        case dict():
            return _text(next((value[key] for key in ("name", "text", "id") if key in value), None))
    return tidy(str(value)).strip()
