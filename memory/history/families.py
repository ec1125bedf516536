"""Whole chains: every memory that is linked to another by replacements."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from graph.records import Version
from memory.history import chains
from memory.view import View


@dataclass(frozen=True)
class Family:
    members: tuple[Version, ...]
    """Each comes after all that it replaced."""
    replaced: frozenset[str]
    """Ids of the members that have a replacement."""


def family_of(view: View, memory: Version) -> Family:
    def fetch(memories: list[Version]) -> dict[Version, Family]:
        return _families(view, _gather(view, memories))

    found = view.load("Family", memory, fetch)
    return found or Family((memory,), frozenset())


def _gather(view: View, frontier: Collection[Version]) -> list[Version]:
    """Whole slots, and the slots that a named successor ties to them, one ring at a time."""
    members: list[Version] = []
    done: set[str] = set()
    while slots := {version.slot for version in frontier} - done:
        done |= slots
        ring = _by(view, "slot", slots)
        members += ring
        frontier = [
            *_by(view, "claim_key", {version.successor for version in ring if version.successor}),
            *_by(view, "successor", {version.claim_key for version in ring}),
        ]
    return members


def _by(view: View, field: str, keys: set[str]) -> list[Version]:
    chains.expect_by(view, field, keys)
    return [version for key in keys for version in chains.versions_by(view, field, key)]


def _families(view: View, members: list[Version]) -> dict[Version, Family]:
    by_id = {member.id: member for member in sorted(members, key=lambda m: (m.stated_at, m.id))}
    before: dict[str, list[str]] = defaultdict(list)
    linked: dict[str, set[str]] = defaultdict(set)
    for member in by_id.values():
        following = by_id.get(member.replaced_by or "") or chains.replaced_by(view, member)
        if following and following.id in by_id:
            before[following.id].append(member.id)
        for other in by_id.keys() & {following and following.id, member.former_of}:
            linked[member.id].add(other)
            linked[other].add(member.id)
    replaced = frozenset(id_ for ids in before.values() for id_ in ids)
    families: dict[Version, Family] = {}
    for member in by_id.values():
        if member not in families:
            ids = sorted(_reach(member.id, linked), key=lambda id_: (by_id[id_].stated_at, id_))
            family = Family(tuple(by_id[id_] for id_ in _in_order(ids, before)), replaced)
            families |= dict.fromkeys(family.members, family)
    return families


def _reach(start: str, linked: dict[str, set[str]]) -> set[str]:
    reached, waiting = {start}, [start]
    while waiting:
        new = linked[waiting.pop()] - reached
        reached |= new
        waiting += new
    return reached


def _in_order(ids: Iterable[str], before: dict[str, list[str]]) -> list[str]:
    """As given, but each after what it replaced. Chains can be too long to recurse on."""
    ordered: list[str] = []
    seen: set[str] = set()
    stack = [(id_, False) for id_ in reversed(list(ids))]
    while stack:
        id_, ready = stack.pop()
        if ready:
            ordered.append(id_)
        elif id_ not in seen:
            seen.add(id_)
            stack += [(id_, True), *((earlier, False) for earlier in reversed(before[id_]))]
    return ordered
