"""Who is who: an entity's names and identifiers, merges, and their undoing."""

from collections.abc import Sequence
from dataclasses import replace

from graph.claims import EntityKind, name_key
from graph.errors import BadInput, Conflict, NotFound
from graph.naming import renaming
from graph.records import SHARED, Evidence, Merge, Name, NameRole, personal_scope
from graph.store import scans
from memory.access import Role
from memory.committing.pending_write import PendingWrite
from memory.committing.receipts import Receipt, receipt_for
from memory.limits import LONGEST_NAME, check_batch, check_text
from memory.session import Session
from memory.view import View


def describe(
    session: Session,
    entity: str,
    *,
    name: str | None = None,
    kind: EntityKind | None = None,
    aliases: Sequence[str] = (),
    identifiers: Sequence[str] = (),
    remove: Sequence[str] = (),
) -> None:
    """A new name keeps the old one as an alias. `remove` takes aliases and identifiers away."""
    session.caller.require(Role.REVIEW, "Changing an entity")
    given = {"name": [name], "addAliases": aliases, "addIdentifiers": identifiers, "remove": remove}
    for argument, texts in given.items():
        check_batch(len(texts), argument)
        for text in texts:
            check_text(text, argument, LONGEST_NAME)

    def change(write: PendingWrite) -> None:
        before = _names(write, write.terms.survivor(entity), "id", personal=True)
        old = next(row for row in before if row.role == NameRole.NAME)

        def row(text: str, role: NameRole) -> Name:
            text = " ".join(text.split())
            fresh = replace(old, recorded_at=write.stamp, source_id=None, kind=kind or old.kind)
            return replace(fresh, text=text, key=name_key(text), role=role)

        same = (name or old.text, kind or old.kind) == (old.text, old.kind)
        main = old if same else row(name or old.text, NameRole.NAME)
        offered = [row(text, NameRole.ALIAS) for text in (old.text, *aliases)]
        offered += [row(text, NameRole.IDENTIFIER) for text in identifiers]
        others = {n.key: n for n in (*offered, *before) if n is not old}
        dropped = {main.key, *map(name_key, remove)}
        after = [main, *(n for key, n in others.items() if key not in dropped)]
        write.change.extend(renaming(before, after, write.stamp))

    session.write(change)


def merge(session: Session, entity: str, into: str, *, approved: bool = False) -> Receipt:
    if approved:
        session.caller.require(Role.REVIEW, "Approving a merge")

    def change(write: PendingWrite) -> Receipt:
        terms = write.terms
        loser, survivor = terms.survivor(entity), terms.survivor(into)
        shared = _identifiers(write, loser, "id") & _identifiers(write, survivor, "into")
        if loser == survivor:
            raise Conflict("They are one entity already.", argument="into")
        if not shared and not approved:
            raise BadInput(
                "The two share no identifier. If they are one all the same, give approve: true.",
                argument="approve",
            )
        row = Merge(
            scope=SHARED, id=loser, recorded_at=write.stamp, into=survivor, actor=write.caller.user
        )
        write.change_terms(_slots_naming(write, terms.group(loser)), add=row)
        return receipt_for(write)

    return session.write(change)


def unmerge(session: Session, entity: str) -> Receipt:
    """Assertions keep the entity that they mentioned, so each goes back to its own."""
    session.caller.require(Role.REVIEW, "Undoing a merge")

    def change(write: PendingWrite) -> Receipt:
        live = (m for m in write.history.merges if m.id == entity and m.believed_at(write.stamp))
        if (row := next(live, None)) is None:
            raise NotFound("That entity is not merged into another. See mergedFrom.", argument="id")
        write.change_terms(_slots_naming(write, write.terms.group(entity)), close=row)
        return receipt_for(write)

    return session.write(change)


def merged_into(view: View, entity: str) -> list[tuple[Merge, str]]:
    """The merges that made this entity, each with the name that the merged one had."""
    group, now = view.terms.group(entity), view.present.snapshot.at
    merges = [m for m in view.present.history.merges if m.id in group and m.believed_at(now)]
    names = view.snapshot.find(Name, "id", (merge.id for merge in merges))
    called = {n.id: n.text for n in names if n.role == NameRole.NAME and n.scope == SHARED}
    return [(merge, called[merge.id]) for merge in merges if merge.id in called]


def _names(
    write: PendingWrite, entity: str, argument: str, *, personal: bool = False
) -> list[Name]:
    scopes = [SHARED, personal_scope(write.caller.user)] if personal else [SHARED]
    for scope in scopes:
        if names := write.snapshot.within(scope).find(Name, "id", [entity]):
            return names
    which = "entity" if personal else "shared entity"
    raise NotFound(
        f"There is no {which} {entity!r:.40}. Look its id up by name.", argument=argument
    )


def _identifiers(write: PendingWrite, entity: str, argument: str) -> set[str]:
    names = [n for id_ in write.terms.group(entity) for n in _names(write, id_, argument)]
    return {name.key for name in names if name.role == NameRole.IDENTIFIER}


def _slots_naming(write: PendingWrite, entities: list[str]) -> set[tuple[str, str]]:
    evidence = scans.naming(write.snapshot, Evidence, entities)
    return {(e.scope, e.slot) for e in evidence if e.believed_at(write.stamp)}
