"""Folds several memories into one, and suggests which might be."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from extraction.documents import Entry
from graph.claims import MemoryType, Stance
from graph.clocks import Moment, known
from graph.errors import BadInput
from graph.policy import NOTE
from graph.records import Position, Version, position
from graph.store import likeness
from graph.store.filters import UNREVISED
from memory.entities.lookup import entities
from memory.history.edits import Edit, Written, check, in_scope_of, memory_by_id, perform
from memory.history.notes import AFFIRMING, Note, new_subject, read_note
from memory.limits import check_batch
from memory.session import Session
from memory.view import View

LEAST_SIMILARITY = 0.8
MOST_EXAMINED = 200
"""How many memories one page of suggestions looks at."""
_AT_ONCE = 50
_TELLING = re.compile(r"\d+(?:[.,:]\d+)*|\b(?:not|no|never)\b|n['’]t\b", re.IGNORECASE)


def consolidate(
    session: Session,
    ids: Sequence[str],
    entry: Entry,
    *,
    into: str | None = None,
    type: MemoryType | None = None,
    recorded_at: Moment | None = None,
) -> Written:
    """Into the memory `into`, or else into a new one with the entry's text."""
    view, folded = session.view(), [id_ for id_ in dict.fromkeys(ids) if id_ != into]
    if bool(entry.text.strip()) == (into is not None):
        raise BadInput("Give exactly one of text and into.", argument="text")
    seen = _parts(view, [*folded, *filter(None, [into])])
    entry = replace(in_scope_of(seen[0], entry), text=entry.text.strip() or "These are one.")
    source = check(session, entry, recorded_at)
    note = None if into else read_note(session, source, type or seen[0].type)

    def work(edit: Edit) -> Written:
        parts = [edit.target(id_, argument="ids") for id_ in folded]
        if note:
            subject = new_subject(edit.source)
            key, gone = _into_note(edit, parts, note, subject)
        else:
            key, gone = _into_memory(edit, parts, edit.target(into or "", argument="into")), parts
        for part in gone:
            edit.restate(part, Stance.DENIES, successor=key, folds=(part.id,))
        receipt = edit.finish()
        whole = edit.note(subject) if note else memory_by_id(edit.view, into or "")
        applied = whole is not None and all(edit.now(part).revised for part in gone)
        return Written(whole.id if whole else None, applied, receipt)

    return perform(session, entry, ("consolidate", into, type, *folded), recorded_at, work)


def _parts(view: View, ids: list[str]) -> list[Version]:
    check_batch(len(ids), "ids")
    if len(ids) < 2:
        raise BadInput("Give at least two different memories.", argument="ids")
    view.expect("Version", ids)
    parts = [memory_by_id(view, id_, "ids") for id_ in ids]
    if len({part.scope for part in parts}) > 1:
        raise BadInput("Shared and personal memories cannot be folded together.", argument="ids")
    if len({part.claim_key for part in parts}) < len(parts):
        raise BadInput("Two of these are periods of one claim. Correct its dates.", argument="ids")
    return parts


def _into_note(
    edit: Edit, parts: list[Version], note: Note, subject: str
) -> tuple[str, list[Version]]:
    """The note's claim key, and what gives way. A claim that the text states again stays."""
    named = entities(edit.view, (id_ for part in parts for id_ in part.entities)).values()
    whole = note.also_about(named).candidate(subject)
    start = known(min(part.valid_from for part in parts))
    end = known(max(part.valid_to for part in parts))
    folds = tuple(part.id for part in parts)
    edit.put(replace(whole, valid_from=start, valid_to=end), folds=folds)
    note.put_facts(edit, start, end)
    restated = {edit.view.terms.claim(f.claim).key for f in note.facts if f.stance in AFFIRMING}
    return whole.claim.key, [part for part in parts if part.claim_key not in restated]


def _into_memory(edit: Edit, parts: list[Version], whole: Version) -> str:
    # `alongside` differs each time, which keeps the repeat rule from passing over this.
    keys, folds = tuple(part.claim_key for part in parts), tuple(part.id for part in parts)
    edit.restate(whole, Stance.HOLDS, folds=folds, alongside=keys)
    return whole.claim_key


@dataclass(frozen=True, slots=True)
class NearDuplicate:
    memory: Version
    other: Version
    """The likest of those that changed before it."""
    similarity: float


def near_duplicates(
    view: View, limit: int, before: Position | None = None
) -> tuple[list[NearDuplicate], Position | None]:
    """The last to change first, and where to go on if not all memories have been looked at."""
    found: list[NearDuplicate] = []
    for _ in range(MOST_EXAMINED // _AT_ONCE):
        batch = view.snapshot.latest(Version, _AT_ONCE, only=UNREVISED, before=before)[:_AT_ONCE]
        like = likeness.nearest(view.snapshot, batch, LEAST_SIMILARITY)
        for memory in batch:
            if len(found) == limit:
                return found, before or (view.snapshot.at, "~")
            pairs = (NearDuplicate(memory, *pair) for pair in like.get(memory.id, ()))
            found += [pair for pair in pairs if _says_the_same(view, memory, pair.other)][:1]
            before = position(memory)
        if len(batch) < _AT_ONCE:
            return found, None
    return found, before


def _says_the_same(view: View, memory: Version, other: Version) -> bool:
    """Vectors barely notice another name, number or negation, so those are compared as well."""
    mine, theirs = ({*map(view.terms.survivor, v.entities)} for v in (memory, other))
    claims = NOTE not in (memory.predicate, other.predicate)
    return (
        (mine == theirs if claims else mine <= theirs or theirs <= mine)
        and _telling(memory) == _telling(other)
        and (claims or not _read_from(view, memory, other))
    )


def _telling(memory: Version) -> set[str]:
    return {word if word[0].isdigit() else "not" for word in _TELLING.findall(memory.content)}


def _read_from(view: View, one: Version, other: Version) -> bool:
    view.expect("Support", [one, other])
    mine, theirs = ({link.source_id for link in view.supports(v)} for v in (one, other))
    return bool(mine & theirs)
