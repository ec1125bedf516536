"""Settling a contradiction: a person's word, stored as evidence like any other."""

from dataclasses import replace

from extraction.candidates import Candidate
from extraction.documents import Entry, StatedClaim
from graph.claims import SourceKind, Stance
from graph.clocks import Moment, known
from graph.errors import BadInput, Conflict, NotFound
from graph.records import Version
from memory.access import Role
from memory.committing.receipts import Receipt
from memory.history.contradictions import Contradiction, contradiction
from memory.history.edits import Edit, check, in_scope_of, perform
from memory.history.new_claim import stated_claim
from memory.history.writing import put_in_place
from memory.limits import LONGEST_FIELD, check_text
from memory.session import Session
from memory.view import View

SYSTEM = "erstwhile"


def settle(
    session: Session,
    id_: str,
    *,
    winner: str | None = None,
    value: str | None = None,
    claim: StatedClaim | None = None,
    both_hold: bool = False,
    reason: str | None = None,
    author: str | None = None,
    recorded_at: Moment | None = None,
) -> Receipt:
    session.caller.require(Role.REVIEW, "Settling a contradiction")
    if [winner, value, claim, both_hold or None].count(None) != 3:
        raise BadInput("Give exactly one of winner, value, claim and bothHold.", argument="winner")
    check_text(reason, "reason", LONGEST_FIELD, blank=True)
    view, new = session.view(), None
    side = _open(view, id_).sides[0]
    who = author or session.caller.user
    entry = Entry(text=reason or "", kind=SourceKind.PERSON, author=who, system=SYSTEM, claim=claim)
    entry = in_scope_of(side, entry)
    if value is not None or claim:
        entry, new = stated_claim(view, side, entry, value)
    elif not entry.text.strip():
        entry = replace(entry, text="Both sides hold." if both_hold else "This side holds.")
    check(session, entry, recorded_at)

    def work(edit: Edit) -> Receipt:
        edit.reviewer = edit.write.caller.user
        sides = [edit.target(side.id) for side in _open(edit.view, id_).sides]
        if new:
            _for_claim(edit, sides, new)
        elif winner:
            _for_side(edit, sides, winner)
        else:
            _for_all(edit, sides)
        return edit.finish()

    return perform(session, entry, ("settle", id_, winner, both_hold), recorded_at, work)


def _open(view: View, id_: str) -> Contradiction:
    if not (found := contradiction(view, id_)):
        raise NotFound(f"There is no contradiction {id_!r:.40}.", argument="id")
    if found.settled_at:
        when = found.settled_at.isoformat()
        raise Conflict(f"It was settled already, at {when}.", argument="id")
    return found


def _for_claim(edit: Edit, sides: list[Version], new: Candidate) -> None:
    key = edit.view.terms.claim(new.claim).key
    if same := [side for side in sides if side.claim_key == key]:
        _for_side(edit, sides, same[0].id)
    else:
        put_in_place(edit, sides, new)


def _for_side(edit: Edit, sides: list[Version], winner: str) -> None:
    chosen = next((side for side in sides if side.id == winner), None)
    if not chosen:
        ids = " or ".join(side.id for side in sides)
        raise BadInput(f"It is not a side of this contradiction. Give {ids}.", argument="winner")
    _affirm(edit, chosen, Stance.CORRECTS)


def _for_all(edit: Edit, sides: list[Version]) -> None:
    for side in sides:
        others = tuple(other.claim_key for other in sides if other is not side)
        _affirm(edit, side, Stance.HOLDS, others)


def _affirm(edit: Edit, side: Version, stance: Stance, alongside: tuple[str, ...] = ()) -> None:
    """Without dates it would claim the present, and revive a side that is over."""
    now = edit.source.stated_at
    start = known(side.valid_from) if side.valid_from > now else None
    end = known(side.valid_to) if side.valid_to <= now else None
    edit.restate(side, stance, valid_from=start, valid_to=end, alongside=alongside)
