"""Follows memories to what replaced them, and back to what they replaced."""

from collections.abc import Iterator
from datetime import datetime

from graph.claims import Claim
from graph.records import Lapse, Version
from graph.rules import judge
from memory.view import View


def versions_of(view: View, claim: Claim) -> list[Version]:
    """Every period of a claim, revised ones too, in the order they were stated."""
    keys = [spelling.key for spelling in view.terms.spellings(claim)]
    return counting(view.snapshot.find(Version, "claim_key", keys))


def slot_of(view: View, claim: Claim) -> list[Version]:
    """The memories of every claim that competes with this one, and its own."""

    def fetch(slots: list[str]) -> dict[str, list[Version]]:
        found: dict[str, list[Version]] = {slot: [] for slot in slots}
        for version in view.snapshot.find(Version, "slot", slots):
            found[version.slot].append(version)
        return found

    slots = dict.fromkeys(map(view.terms.policy.slot, view.terms.spellings(claim)))
    return [version for slot in slots for version in view.load("Slot", slot, fetch) or ()]


def counting(versions: list[Version]) -> list[Version]:
    """What an edit withdrew counts only when nothing else is known of the claim."""
    versions = sorted(versions, key=lambda version: (version.stated_at, version.id))
    live = [version for version in versions if version.lapse is None]
    return live or [version for version in versions if version.lapse == Lapse.EDITED]


def replaced_by(view: View, memory: Version) -> Version | None:
    """What directly took its place: by the rules, or because its ending named it."""
    if memory.replaced_by:
        return view.memory(memory.replaced_by)
    found = view.snapshot.find(Version, "claim_key", filter(None, [memory.successor]))
    named = counting([version for version in found if version.scope == memory.scope])
    return judge(named, view.valid_at)[1] or named[0] if named else None


def predecessors(view: View, memory: Version) -> list[Version]:
    """The memories that this one directly replaced, in the order they were stated."""
    named = view.snapshot.find(Version, "successor", [memory.claim_key])
    found = view.snapshot.find(Version, "replaced_by", [memory.id])
    found += [v for v in named if not v.replaced_by and v.scope == memory.scope]
    return sorted(found, key=lambda version: (version.stated_at, version.id))


def successors(view: View, memory: Version, at: datetime) -> Iterator[Version]:
    """Follows the replacements until one has not ended by `at`, or they run out."""
    seen = {memory.id}
    slot: dict[str, Version] = {}
    while True:
        if memory.id not in slot:
            slot = {version.id: version for version in slot_of(view, memory.claim)}
        following = slot.get(memory.replaced_by or "") or replaced_by(view, memory)
        following = following or _holder(memory, list(slot.values()), at)
        if following is None or following.id in seen:
            return
        yield (memory := following)
        seen.add(memory.id)
        if not memory.revised and at < memory.valid_to:
            return


def along_chain(view: View, memory: Version) -> Version | None:
    """What stood in a memory's place in another view: itself, or its neighbour in the chain.

    From before it was recorded, that is the memory which it went on to replace. From after it was
    revised, it is the one that replaced it, if any did.
    """
    today, seen, was_revised = view.present.view, set(), memory.revised
    while (found := view.memory(memory.id)) is None and memory.id not in seen:
        seen.add(memory.id)
        earlier = [v for v in predecessors(today, memory) if not v.former_of]
        memory = earlier[-1] if earlier else memory
    if found and found.revised and not was_revised:
        return next((v for v in successors(view, found, view.valid_at) if not v.revised), found)
    return found


def _holder(memory: Version, slot: list[Version], at: datetime) -> Version | None:
    """Whatever fills the slot at `at`, although it did not itself push this memory out."""
    holders = [v for v in slot if v.trusted and not v.revised and at in v.valid]
    others = [v for v in holders if v.claim_key != memory.claim_key and v.scope == memory.scope]
    return max(others, key=lambda version: (version.stated_at, version.id), default=None)
