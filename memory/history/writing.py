"""Stores a free-text memory, and updates, ends or retracts any memory by its id."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from extraction.candidates import Candidate
from extraction.documents import Entry
from extraction.models.embedding import embed
from graph.claims import MemoryType, Stance
from graph.clocks import Moment, known, last_day_held, start_of
from graph.errors import BadInput, Conflict
from graph.policy import NOTE
from graph.records import Version
from memory.history.edits import Edit, Written, check, in_scope_of, memory_by_id, perform
from memory.history.new_claim import claim_in, stated_claim
from memory.history.notes import AFFIRMING, Note, new_subject, own_facts, read_note
from memory.limits import LONGEST_FIELD, check_text
from memory.session import Session
from memory.writing.sources import check_period


def remember(
    session: Session,
    entry: Entry,
    *,
    type: MemoryType = MemoryType.FACT,
    about: Sequence[str] = (),
    valid_from: Moment | None = None,
    valid_to: Moment | None = None,
    recorded_at: Moment | None = None,
    once: bool = False,
) -> Written:
    """With `once`, a lone sentence is stored as its facts or as a note, and not as both."""
    view = session.view()
    check_period(valid_from, valid_to, view.zone, "validTo")
    start, end = (start_of(m, view.zone) if m else None for m in (valid_from, valid_to))
    note = read_note(session, check(session, entry, recorded_at), type, about)
    note, as_facts = note.said_once() if once else (note, False)

    def work(edit: Edit) -> Written:
        if as_facts:
            return _only_facts(edit, note, start, end)
        subject = new_subject(edit.source)
        edit.put(replace(note.candidate(subject), valid_from=start, valid_to=end))
        note.put_facts(edit, start, end)
        receipt = edit.finish()
        memory = edit.note(subject)
        return Written(memory.id if memory else None, bool(memory and not memory.revised), receipt)

    return perform(session, entry, (NOTE, type, start, end, *about), recorded_at, work)


def _only_facts(edit: Edit, note: Note, start: datetime | None, end: datetime | None) -> Written:
    note.put_facts(edit, start, end)
    receipt = edit.finish()
    applied = not (receipt.held or receipt.overruled or receipt.proposed)
    memory = edit.holder(note.facts[0].claim)
    return Written(memory.id if memory else None, applied, receipt)


def update(
    session: Session,
    memory_id: str,
    entry: Entry,
    *,
    value: str | None = None,
    type: MemoryType | None = None,
    valid_from: Moment | None = None,
    expected: int | None = None,
    recorded_at: Moment | None = None,
) -> Written:
    """To `value`, to the entry's claim, or else to its text. With `valid_from`, from then on."""
    view = session.view()
    seen = memory_by_id(view, memory_id)
    entry, start = in_scope_of(seen, entry), start_of(valid_from, view.zone) if valid_from else None
    note: Note | None = None
    if value is not None or entry.claim:
        entry, new = stated_claim(view, seen, entry, value)
        check(session, entry, recorded_at)
        embed([new.content])
    elif entry.text.strip():
        note = read_note(session, check(session, entry, recorded_at), type or seen.type)
        note = note.still_about(view, seen)
    else:
        raise BadInput("Give the new text, value or claim.", argument="text")

    def work(edit: Edit) -> Written:
        old = edit.target(memory_id, expected)
        if (old.subject, old.predicate) != (seen.subject, seen.predicate):
            raise Conflict("The memory was changed meanwhile. Read it again.", argument="id")
        candidate = _from_text(edit, old, note, start) if note else new
        put_in_place(edit, [old], replace(candidate, type=type or old.type), start)
        receipt = edit.finish()
        holder, left = edit.holder(candidate.claim), edit.now(old)
        if holder and (holder.claim_key == old.claim_key or _gone(left, start)):
            return Written(holder.id, True, receipt)
        return Written(memory_id, False, receipt)

    purpose = ("update", memory_id, expected or seen.period, type, start)
    return perform(session, entry, purpose, recorded_at, work)


def _gone(memory: Version, by: datetime | None) -> bool:
    return memory.revised or (by is not None and memory.valid_to <= by)


def _from_text(edit: Edit, old: Version, note: Note, start: datetime | None) -> Candidate:
    """The claim that the text puts in a claim's place. Failing that, the text as a note."""
    if found := claim_in(edit.view, old, note.facts) or _whole_claim(old, note):
        note.put_facts(edit, but=found)
        return found
    facts, changes = own_facts(edit.view, old), start is not None and start > old.valid_from
    begins, ends = start or known(old.valid_from), known(old.valid_to)
    note.put_facts(edit, begins, ends if _runs_past(old, start) else None, () if changes else facts)
    if changes:
        restated = {edit.view.terms.claim(fact.claim) for fact in note.facts}
        _end_all(edit, [fact for fact in facts if fact.claim not in restated], start)
    # Facts follow a note when it is changed again, as they would not follow a statement.
    stays = old.is_note or (old.is_statement and not note.facts)
    return note.candidate(old.subject if stays else new_subject(edit.source))


def _whole_claim(old: Version, note: Note) -> Candidate | None:
    """A statement is kept word for word only for want of a claim that says it all."""
    _, as_facts = note.said_once()
    lone = note.facts[0] if old.is_statement and as_facts and len(note.facts) == 1 else None
    return lone if lone and lone.stance in AFFIRMING else None


def _runs_past(memory: Version, moment: datetime | None) -> bool:
    return moment is None or moment < memory.valid_to


def put_in_place(
    edit: Edit, olds: Sequence[Version], new: Candidate, start: datetime | None = None
) -> None:
    """States `new` as a correction of these memories or, from a later start, as a change."""
    terms, first = edit.view.terms, min(olds, key=lambda old: old.valid)
    claim, last = terms.claim(new.claim), max(olds, key=lambda old: old.valid_to)
    others = [old for old in olds if old.claim_key != claim.key]
    start = start or new.valid_from
    end = new.valid_to or (known(last.valid_to) if _runs_past(last, start) else None)
    changes = bool(others) and start is not None and start > first.valid_from
    # A bare correction claims the present, and finds its rivals only in its own slot.
    bare = not (start or end) and first.valid_from <= edit.source.stated_at
    unreached = [
        old for old in others if old.slot != terms.policy.slot(claim) or not (bare or changes)
    ]
    if unreached or not bare:
        start = start or known(first.valid_from)
    stance = Stance.CHANGES if changes else Stance.CORRECTS
    updates = first.id if len(olds) == 1 else None
    edit.put(replace(new, stance=stance, valid_from=start, valid_to=end), updates=updates)
    for old in unreached:
        if changes and start:
            until = min(start, old.valid_to)
            edit.restate(old, Stance.ENDS, valid_from=None, valid_to=until, successor=claim.key)
        else:
            edit.restate(old, Stance.DENIES, successor=claim.key)


def end(
    session: Session,
    memory_id: str,
    entry: Entry,
    *,
    valid_to: Moment | None = None,
    expected: int | None = None,
    recorded_at: Moment | None = None,
) -> Written:
    """The entry's text is the reason, and may be blank."""
    seen, entry = _closing(session, memory_id, entry, "It has ended.", recorded_at)
    until = start_of(valid_to, session.workspace.zone) if valid_to else None

    def work(edit: Edit) -> Written:
        old = edit.target(memory_id, expected)
        _check_ending(edit, old, until)
        edit.restate(old, Stance.ENDS, valid_from=None, valid_to=until)
        _end_all(edit, own_facts(edit.view, old), until)
        receipt, left = edit.finish(), edit.now(old)
        ended = left.valid_to == until if until else left.valid_to <= edit.write.stamp
        return Written(memory_id, ended or left.revised or left.valid_to < old.valid_to, receipt)

    purpose = ("end", memory_id, expected or seen.period, until)
    return perform(session, entry, purpose, recorded_at, work)


def _check_ending(edit: Edit, memory: Version, until: datetime | None) -> None:
    if until and until <= memory.valid_from:
        raise BadInput(
            f"It must be after the memory's start, {memory.valid_from.isoformat()}. If it never "
            "held, retract it.",
            argument="validTo",
        )
    if not (until or edit.again) and memory.valid_to <= edit.source.stated_at:
        day = last_day_held(memory.valid_to, edit.view.zone)
        raise Conflict(
            f"The memory has ended already: it last held on {day}. To move that, give validTo.",
            argument="id",
        )


def _end_all(edit: Edit, facts: Sequence[Version], until: datetime | None) -> None:
    for fact in facts:
        if (until or edit.source.stated_at) < fact.valid_to:
            edit.restate(fact, Stance.ENDS, valid_from=None, valid_to=until)


def retract(
    session: Session,
    memory_id: str,
    entry: Entry,
    *,
    expected: int | None = None,
    recorded_at: Moment | None = None,
) -> Written:
    """The entry's text is the reason, and may be blank."""
    seen, entry = _closing(session, memory_id, entry, "It is retracted.", recorded_at)

    def work(edit: Edit) -> Written:
        old = edit.target(memory_id, expected)
        edit.restate(old, Stance.DENIES)
        receipt = edit.finish()
        return Written(memory_id, edit.now(old).revised, receipt)

    purpose = ("retract", memory_id, expected or seen.period)
    return perform(session, entry, purpose, recorded_at, work)


def _closing(
    session: Session, memory_id: str, entry: Entry, plain: str, recorded_at: Moment | None
) -> tuple[Version, Entry]:
    check_text(entry.text, "reason", LONGEST_FIELD, blank=True)
    seen = memory_by_id(session.view(), memory_id)
    entry = replace(in_scope_of(seen, entry), text=entry.text.strip() or plain)
    check(session, entry, recorded_at)
    return seen, entry
