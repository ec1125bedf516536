"""An entity's name, kind and aliases follow from the assertions that mention it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from graph.claims import EntityKind, name_key
from graph.records import Change, Entity, Evidence, Name, NameRole, Naming
from graph.terms import Terms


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
