"""A Graphiti graph: its `episodes`, `nodes` and `edges`, each as the library's models dump it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from extraction.documents import Entry, StatedClaim
from extraction.files import conversation
from extraction.files.file import File, tidy, trim
from graph.claims import SourceKind, Stance
from graph.clocks import TICK

Json = dict[str, Any]

_SPEAKER = re.compile(r"(?P<name>[^:()\n]{0,60}?) ?(?:\((?P<role>\w+)\))?: (?P<text>.+)", re.DOTALL)
# One word before a colon is more often a field, as in "Fee: $5", than a speaker.
_NEXT_TURN = re.compile(
    r"\n(?=(?:[^:()\n]{0,60}\(\w+\)|(?i:user|assistant|ai)|[A-Z]\w+(?: [A-Z][\w'’-]+){1,2}): )"
)
_MACHINES = (*conversation.AGENTS, "system", "tool")


def is_graph(item: Json) -> bool:
    parts = [*_listed(item, "episodes"), *_listed(item, "edges")]
    own = (isinstance(each, dict) and {"uuid", "group_id"} <= each.keys() for each in parts)
    return bool(parts) and all(own)


def _listed(graph: Json, name: str) -> list[Any]:
    found = graph.get(name)
    return found if isinstance(found, list) else []


def read(file: File, graph: Json) -> Iterator[Entry]:
    nodes = _listed(graph, "nodes")
    names = {node["uuid"]: tidy(node["name"]).strip() for node in nodes}
    described = sum(bool(node.get("summary") or node.get("attributes")) for node in nodes)
    file.notices.left_out(
        "entities' summaries and attributes, which have no dates", count=described
    )
    for episode in _listed(graph, "episodes"):
        yield from _episode(file, episode)
    for edge in _listed(graph, "edges"):
        yield from _edge(file, edge, names)


def _episode(file: File, episode: Json) -> Iterator[Entry]:
    """What Graphiti was given, and so no model's work."""
    options, form = file.options, episode.get("source")
    if not (text := trim(tidy(episode.get("content") or ""))):
        file.notices.left_out("episodes whose text Graphiti did not keep")
        return
    whole = Entry(
        text=text,
        kind=options.kind or (SourceKind.SYNC if form == "json" else SourceKind.DOCUMENT),
        author=options.author or tidy(episode.get("source_description") or "") or "Graphiti",
        system=options.system or "graphiti",
        stated_at=_time(episode.get("valid_at") or episode["created_at"]),
        external_id=episode["uuid"],
        thread=episode["group_id"] if form == "message" else episode["uuid"],
    )
    yield from _turns(file, whole) if form == "message" else [whole]


def _turns(file: File, whole: Entry) -> Iterator[Entry]:
    """Each is "Name: words" or, from Graphiti's server, "Name(role): words"."""
    assert isinstance(whole.stated_at, datetime)
    for number, said in enumerate(_NEXT_TURN.split(whole.text)):
        turn = replace(
            whole,
            text=said,
            stated_at=whole.stated_at + number * TICK,
            external_id=f"{whole.external_id}/{number}",
        )
        if spoken := _SPEAKER.fullmatch(said):
            name, role = spoken["name"].strip(), spoken["role"] or ""
            machine = name.lower() in _MACHINES or role.lower() in _MACHINES
            kind = SourceKind.AGENT if machine else file.options.kind or SourceKind.PERSON
            turn = replace(turn, text=spoken["text"], kind=kind, author=name or role or turn.author)
        yield turn


def _edge(file: File, edge: Json, names: dict[str, str]) -> Iterator[Entry]:
    """Said when Graphiti made it, and ended when Graphiti expired it, so a replay has both."""
    created = _time(edge["created_at"])
    said = Entry(
        text=trim(tidy(edge["fact"])),
        kind=file.options.kind or SourceKind.AGENT,
        author="Graphiti",
        system=file.options.system or "graphiti",
        stated_at=created,
        external_id=edge["uuid"],
    )
    ends = edge.get("invalid_at") or edge.get("expired_at")
    subject, other = (names.get(edge[f"{end}_node_uuid"]) for end in ("source", "target"))
    if not (subject and other):
        why = "edges that have ended" if ends else "the dates of edges"
        file.notices.left_out(f"{why}, where the file lacks their nodes", [said.text])
        yield from [] if ends else [said]
        return
    claim = StatedClaim(subject=subject, predicate=edge["name"], object=other)
    starts = _time(edge["valid_at"]) if edge.get("valid_at") else None
    yield replace(said, claim=replace(claim, valid_from=starts))
    if ends:
        yield replace(
            said,
            text="",
            claim=replace(claim, stance=Stance.ENDS, valid_to=_time(ends)),
            stated_at=max(_time(edge.get("expired_at") or edge["created_at"]), created + TICK),
            external_id=f"{edge['uuid']}/end",
        )


def _time(written: str) -> datetime:
    """Graphiti takes a time with no offset for UTC."""
    moment = datetime.fromisoformat(written)
    return moment.replace(tzinfo=moment.tzinfo or UTC)
