"""An entity's name, kind and aliases follow from the assertions that mention it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime

from graph.claims import EntityKind, name_key
from graph.clocks import FOREVER
from graph.records import Change, Entity, Evidence, Name, NameRole, Naming
from graph.terms import Terms, TermsHistory


def learn_names(
    live: Iterable[Name], arrivals: Iterable[Evidence], terms: Terms, stamp: datetime
) -> Change:
    """What new assertions of one scope add to the `live` names of the entities they mention."""
    before: dict[str, list[Name]] = defaultdict(list)
    for name in live:
        before[name.id].append(name)
    after: dict[str, list[Name]] = {}
    for evidence in arrivals:
        for naming in evidence.namings:
            names = after.get(naming.id) or before[naming.id]
            # A name decides which entity a statement is about, so an agent cannot add one.
            if not names or terms.trusts(evidence):
                after[naming.id] = _learn(names, naming, evidence, stamp)
    change = Change()
    for entity, names in after.items():
        change.extend(renaming(before[entity], names, stamp))
    return change


def renaming(before: list[Name], after: list[Name], stamp: datetime) -> Change:
    """The change that takes one entity from some live names to others."""
    change = Change(
        added=[name for name in after if name not in before],
        closed=[replace(name, superseded_at=stamp) for name in before if name not in after],
    )
    main = _main(after)
    entity = Entity(scope=main.scope, id=main.id, recorded_at=stamp, name=main.text, kind=main.kind)
    if not before:
        change.added.append(entity)
    elif main != _main(before):
        change.amended.append(entity)
    return change


def _main(names: list[Name]) -> Name:
    return next(name for name in names if name.role == NameRole.NAME)


def _learn(names: list[Name], naming: Naming, evidence: Evidence, stamp: datetime) -> list[Name]:
    def row(text: str, role: NameRole, kind: EntityKind = naming.kind) -> Name:
        return Name(
            scope=evidence.scope,
            id=naming.id,
            recorded_at=stamp,
            text=text,
            key=name_key(text),
            role=role,
            kind=kind,
            source_id=evidence.source_id,
        )

    old = _main(names) if names else row(naming.name, NameRole.NAME)
    kind = naming.kind if old.kind == EntityKind.THING else old.kind
    text = naming.name if _is_fuller(naming.name, old) else old.text
    main = old if (text, kind) == (old.text, old.kind) else row(text, NameRole.NAME, kind)
    learned = {name.key: name for name in names if name is not old} | {main.key: main}
    offers = [(alias, NameRole.ALIAS) for alias in (old.text, naming.name, *naming.aliases)]
    for text, role in offers + [(i, NameRole.IDENTIFIER) for i in naming.identifiers]:
        if name_key(text) not in learned:
            learned[name_key(text)] = row(text, role)
    return list(learned.values())


def _is_fuller(name: str, old: Name) -> bool:
    """Whether it has every word of the old name and more, or gives capitals to one without."""
    key = name_key(name)
    if key == old.key:
        return old.text.islower() and name.istitle()
    return set(old.key.split()) < set(key.split())


def replay_names(
    stored: Collection[Name], evidence: Iterable[Evidence], history: TermsHistory
) -> list[Name]:
    """One entity's names over time, from the assertions that remain and from what people set."""
    entity = next(iter(stored)).id
    arrivals: dict[datetime, list[Evidence]] = defaultdict(list)
    for one in sorted(evidence, key=lambda one: (one.stated_at, one.id)):
        arrivals[one.recorded_at].append(one)
    by_hand = [name for name in stored if name.source_id is None]
    renewed = {(name.key, name.recorded_at) for name in stored}
    removed = {(name.key, name.superseded_at) for name in stored} - renewed
    rows: dict[tuple[object, ...], Name] = {}
    live: list[Name] = []
    for stamp in sorted({*arrivals, *(n.recorded_at for n in by_hand), *(s for _, s in removed)}):
        change = learn_names(live, arrivals[stamp], history.at(stamp), stamp)
        closed = {name.identity for name in change.closed}
        after = [n for n in live if n.identity not in closed] + change.new(Name)
        after = [n for n in after if n.id == entity]
        given = [name for name in by_hand if name.recorded_at == stamp] if after else []
        gone = {key for key, when in removed if when == stamp != FOREVER}
        after = _with_hand_edits(after, given, gone)
        rows |= {n.identity: replace(n, superseded_at=stamp) for n in live if n not in after}
        rows |= {n.identity: n for n in after}
        live = after
    return list(rows.values())


def _with_hand_edits(names: list[Name], given: list[Name], removed: set[str]) -> list[Name]:
    main = next((n for n in (*given, *names) if n.role == NameRole.NAME), None)
    others = {
        n.key: n for n in (*names, *given) if n.role != NameRole.NAME and n.key not in removed
    }
    kept = [main, *(n for n in others.values() if n.key != main.key)] if main else []
    return [replace(name, superseded_at=FOREVER) for name in kept]
