"""Entities as they were known at a moment, and the memories about them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from extraction.candidates import Mention
from graph.claims import EntityKind, entity_id, name_key
from graph.records import SHARED, Entity, Name, NameRole, Position, Version, position
from graph.store import search
from graph.store.filters import UNREVISED, Filter
from memory.limits import LONGEST_NAME, check_text
from memory.view import View


@dataclass(frozen=True, slots=True, kw_only=True)
class KnownEntity:
    id: str
    name: str
    kind: EntityKind
    aliases: tuple[str, ...]
    identifiers: tuple[str, ...]
    personal: bool
    created_at: datetime
    changed_at: datetime

    @property
    def mention(self) -> Mention:
        return Mention(self.name, self.kind, self.id, self.aliases, self.identifiers)


def entity(view: View, id_: str) -> KnownEntity | None:
    # Names are fetched as of today and then cut short, so that history entries share one query.
    today, survivor, at = view.present.view, view.terms.survivor(id_), view.snapshot.at
    names = today.load("Entity", survivor, lambda ids: _names(today, ids)) or []
    history = [name for name in names if name.recorded_at <= at]
    return _as_known(survivor, history, at) if history else None


def entities(view: View, ids: Iterable[str]) -> dict[str, KnownEntity]:
    """By each id as it was given."""
    ids = list(dict.fromkeys(ids))
    view.expect("Entity", map(view.terms.survivor, reversed(ids)))
    return {id_: found for id_ in ids if (found := entity(view, id_))}


def entity_name(view: View, id_: str) -> str:
    found = entity(view, id_)
    return found.name if found else ""


def entities_named(view: View, names: Iterable[str]) -> dict[str, list[KnownEntity]]:
    """For each name, who bears it; failing that, who has it as an alias or identifier."""
    keys = {name: name_key(name) for name in names}
    rows: dict[str, list[Name]] = defaultdict(list)
    for row in sorted(view.snapshot.find(Name, "key", keys.values()), key=position):
        rows[row.key].append(row)
    known = entities(view, (row.id for found in rows.values() for row in found))
    named = {}
    for name, key in keys.items():
        best = [row for row in rows[key] if row.role == NameRole.NAME] or rows[key]
        named[name] = list(dict.fromkeys(known[row.id] for row in best)) or _merged(view, name)
    return named


def _merged(view: View, name: str) -> list[KnownEntity]:
    """A merged entity answers to either name, even on a date when it was known by one only."""
    group = view.terms.group(entity_id(name))
    found = entity(view, group[0]) if len(group) > 1 else None
    return [found] if found else []


def entity_named(view: View, name: str) -> KnownEntity | None:
    """Of namesakes, the one known first."""
    return next(iter(entities_named(view, [name])[name]), None)


def entities_like(view: View, text: str, limit: int) -> list[KnownEntity]:
    """Those that bear the name first, then those with a name that could be its completion."""
    names = sorted(search.names_starting(view.snapshot, text, 5 * limit), key=lambda n: len(n.key))
    like = entities(view, (name.id for name in names)).values()
    return list(dict.fromkeys([*entities_named(view, [text])[text], *like]))[:limit]


def newest(view: View, limit: int, before: Position | None) -> list[tuple[Entity, KnownEntity]]:
    """Each entity once, by the first of its nodes: a merge or a second scope gives it several."""
    listed: list[tuple[Entity, KnownEntity]] = []
    while len(listed) < limit and (
        nodes := view.snapshot.latest(Entity, limit, before=before)[:limit]
    ):
        known = entities(view, (node.id for node in nodes))
        firsts = {known[n.id].id: n for n in nodes if n.recorded_at == known[n.id].created_at}
        listed += [(node, known[node.id]) for node in firsts.values()]
        before = position(nodes[-1])
    return listed[:limit]


def _names(view: View, survivors: list[str]) -> dict[str, list[Name]]:
    ids = [id_ for survivor in survivors for id_ in view.terms.group(survivor)]
    rows: dict[str, list[Name]] = defaultdict(list)
    for row in view.snapshot.find(Name, "id", ids, past=True):
        rows[view.terms.survivor(row.id)].append(row)
    return rows


def _as_known(id_: str, history: list[Name], at: datetime) -> KnownEntity:
    live = sorted(
        (name for name in history if name.believed_at(at)),
        key=lambda name: (name.scope != SHARED, name.id != id_, name.recorded_at, name.key),
    )
    main = next(name for name in live if name.role == NameRole.NAME)
    others = {name.key: name for name in live if name.key != main.key}.values()
    closings = [name.superseded_at for name in history if name.superseded_at <= at]
    return KnownEntity(
        id=id_,
        name=main.text,
        kind=main.kind,
        aliases=tuple(name.text for name in others if name.role != NameRole.IDENTIFIER),
        identifiers=tuple(name.text for name in others if name.role == NameRole.IDENTIFIER),
        personal=main.scope != SHARED,
        created_at=min(name.recorded_at for name in history),
        changed_at=max([name.recorded_at for name in history] + closings),
    )


def entity_called(view: View, text: str) -> KnownEntity | None:
    """By id, name, alias or identifier."""
    check_text(text, "entity", LONGEST_NAME)
    return entity(view, text) or entity_named(view, text)


def holding(view: View, *, include_ended: bool = False) -> Filter:
    """Memories that are believed and have begun."""
    begun = UNREVISED.where("valid_from", "<=", view.valid_at)
    return begun if include_ended else begun.where("valid_to", ">", view.valid_at)


def page_about(
    view: View,
    id_: str,
    predicate: str | None,
    include_ended: bool,
    edges: bool,
    limit: int,
    before: Position | None,
) -> list[Version]:
    """One entity's edges, or all that mentions it. Those listed beside it share the query."""
    only = holding(view, include_ended=include_ended).where("predicate", "=", predicate)
    only = only.having("object") if edges else only

    def fetch(ids: list[str]) -> dict[str, list[Version]]:
        return memories_about(view, ids, limit, only, before=before, mentions=not edges)

    return view.load("Listed entity", id_, fetch, (limit, only, before)) or []


def memories_about(
    view: View,
    ids: Iterable[str],
    limit: int,
    only: Filter,
    *,
    before: Position | None = None,
    mentions: bool = False,
) -> dict[str, list[Version]]:
    """For each entity, its newest memories as subject or object; with `mentions`, in any part."""
    survivor = view.terms.survivor
    found: dict[str, set[Version]] = {survivor(id_): set() for id_ in ids}
    keys = [id_ for entity_ in found for id_ in view.terms.group(entity_)]
    versions = [
        version
        for end in ("subject", "object")
        for version in view.snapshot.latest(
            Version, limit, field=end, keys=keys, only=only, before=before
        )
    ]
    if mentions and keys:
        versions += view.snapshot.mentioning(keys, limit, only, before)
    for version in versions:
        for id_ in version.entities if mentions else version.parties:
            found.get(survivor(id_), set()).add(version)
    return {id_: sorted(own, key=position, reverse=True)[:limit] for id_, own in found.items()}
