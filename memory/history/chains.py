"""Follows memories to what replaced them, and back to what they replaced."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from graph.claims import Claim
from graph.clocks import FOREVER
from graph.records import Lapse, Version
from memory.view import View


def versions_of(view: View, claim: Claim) -> list[Version]:
    """Every period of a claim, revised ones too, in the order they were stated."""
    keys = [spelling.key for spelling in view.terms.spellings(claim)]
    return counting([version for key in keys for version in versions_by(view, "claim_key", key)])


def slot_of(view: View, claim: Claim) -> list[Version]:
    """The memories of every claim that competes with this one, and its own."""
    slots = dict.fromkeys(map(view.terms.policy.slot, view.terms.spellings(claim)))
    return [version for slot in slots for version in versions_by(view, "slot", slot)]


def versions_by(view: View, field: str, key: str) -> list[Version]:
    """By one indexed field, fetched along with the keys expected for it."""

    def fetch(keys: list[str]) -> dict[str, list[Version]]:
        found = defaultdict(list)
        for version in view.snapshot.find(Version, field, keys):
            found[getattr(version, field)].append(version)
        return found

    return view.load(field.capitalize(), key, fetch) or []


def expect_by(view: View, field: str, keys: Iterable[str | None]) -> None:
    view.expect(field.capitalize(), filter(None, keys))


def expect_claims(view: View, claims: Iterable[Claim]) -> None:
    """Lets one query serve `versions_of` for all of these, and one `slot_of`."""
    spellings = [spelling for claim in claims for spelling in view.terms.spellings(claim)]
    expect_by(view, "claim_key", (spelling.key for spelling in spellings))
    expect_by(view, "slot", map(view.terms.policy.slot, spellings))


def expect_links(view: View, memories: Iterable[Version]) -> None:
    """Lets one query serve `replaced_by` or `predecessors` for all of these."""
    for memory in memories:
        view.expect("Version", filter(None, [memory.replaced_by]))
        expect_by(view, "claim_key", [memory.successor])
        expect_by(view, "successor", [memory.claim_key])
        expect_by(view, "replaced_by", [memory.id])
        expect_by(view, "slot", [memory.slot])


def counting(versions: list[Version]) -> list[Version]:
    """What an edit withdrew counts only when nothing else is known of the claim."""
    versions = sorted(versions, key=_as_stated)
    live = [version for version in versions if version.lapse is None]
    # What was never trusted and has been rejected or edited away was not believed, so is not stale.
    return live or [v for v in versions if v.lapse == Lapse.EDITED and v.trusted]


def replaced_by(view: View, memory: Version) -> Version | None:
    """What directly took its place: by the rules, by being named, or by an edit of its source."""
    if memory.replaced_by:
        return view.memory(memory.replaced_by)
    if memory.successor:
        return _named(memory, versions_by(view, "claim_key", memory.successor))
    if memory.lapse == Lapse.EDITED:
        slot = versions_by(view, "slot", memory.slot)
        heirs = [v for v in slot if v.created_at == memory.revised_at and v.scope == memory.scope]
        return min(heirs, key=_as_stated, default=None)
    return None


def _named(memory: Version, periods: list[Version]) -> Version | None:
    """Of the periods of the claim named as its successor, the first that outlasted it."""
    named = counting([version for version in periods if version.scope == memory.scope])
    end = memory.stated_at if memory.revised else memory.valid_to
    closed = memory.revised_at or memory.created_at
    later = [v for v in named if v.valid_to > end and (v.revised_at or FOREVER) > closed]
    return later[0] if later else next(reversed(named), None)


def predecessors(view: View, memory: Version) -> list[Version]:
    """The memories that this one directly replaced, in the order they were stated."""
    named = versions_by(view, "successor", memory.claim_key)
    found = versions_by(view, "replaced_by", memory.id)
    others = [v for v in named if not v.replaced_by]
    if not found:
        slot = versions_by(view, "slot", memory.slot)
        others += [v for v in slot if v.lapse and v.revised_at == memory.created_at]
    found = found + [v for v in dict.fromkeys(others) if replaced_by(view, v) == memory]
    return sorted(found, key=_as_stated)


def _as_stated(version: Version) -> tuple[datetime, str]:
    return version.stated_at, version.id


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
    return max(others, key=_as_stated, default=None)
