"""The MCP reference memory server's file, or the answer of its `read_graph`. It has no dates."""

from collections.abc import Iterator
from typing import Any

from extraction.documents import Entry, StatedClaim
from extraction.files.file import File, tidy
from extraction.files.subjectless import about, plain_name
from graph.claims import SourceKind

Json = dict[str, Any]

_ENTITY, _RELATION = {"name", "entityType", "observations"}, {"from", "to", "relationType"}


def is_graph(item: Json) -> bool:
    return all(
        isinstance(part, dict) and (part.keys() >= _ENTITY or part.keys() >= _RELATION)
        for part in _parts(item)
    )


def _parts(item: Json) -> list[Any]:
    entities, relations = item.get("entities"), item.get("relations")
    whole = isinstance(entities, list) and isinstance(relations, list)
    return [*(entities or ()), *(relations or ())] if whole else [item]


def read(file: File, item: Json) -> Iterator[Entry]:
    for part in _parts(item):
        if part.keys() >= _RELATION:
            subject, other = plain_name(part["from"]), plain_name(part["to"])
            claim = StatedClaim(subject=subject, predicate=part["relationType"], object=other)
            yield _entry(file, "", claim, subject, claim.predicate, other)
            continue
        name = plain_name(part["name"])
        if kind := tidy(part["entityType"]).strip():
            yield _entry(file, "", StatedClaim(subject=name, predicate="type", value=kind), name)
        for note in filter(str.strip, part["observations"]):
            yield _entry(file, about(file, name, note), None, name, note)


def _entry(file: File, text: str, claim: StatedClaim | None, *key: str) -> Entry:
    options = file.options
    return Entry(
        text=text,
        claim=claim,
        kind=options.kind or SourceKind.AGENT,
        author=options.author or "MCP memory",
        system=options.system or "mcp-memory",
        stated_at=options.stated_at,
        external_id=file.record_id(*key),
    )
