"""The whole rule table: assertions in, periods and rulings out."""

from collections.abc import Iterable

from graph.claims import Assertion, Claim, Stance
from graph.policy import JOB, ROLES, Policy
from graph.rules.affirming import affirm
from graph.rules.closing import deny, end
from graph.rules.leaving import departures
from graph.rules.ledger import Ledger
from graph.rules.outcome import Resolution, Rule, Ruling
from graph.rules.periods import periods_of
from graph.rules.repetition import repeats_in
from graph.rules.statements import Statement, by_slot
from graph.rules.tenure import Closure

_RULES = {Stance.ENDS: end, Stance.DENIES: deny}


def resolve(assertions: Iterable[Assertion], policy: Policy) -> Resolution:
    """What to believe, given all the assertions of some slots, in any order.

    For the leave rule, a slot of roles needs the `works_at` assertions of everybody in it.
    """
    slots = by_slot(assertions, policy)
    jobs = [_resolve_slot(slot, {}) for slot in slots if slot[0].claim.predicate == JOB]
    left = departures(job for ledger in jobs for job in ledger.tenures)
    others = [
        _resolve_slot(slot, left if slot[0].claim.predicate in ROLES else {})
        for slot in slots
        if slot[0].claim.predicate != JOB
    ]
    ledgers = jobs + others
    return Resolution(
        tuple(period for ledger in ledgers for period in periods_of(ledger)),
        {key: ruling for ledger in ledgers for key, ruling in ledger.rulings.items()},
    )


def _resolve_slot(slot: list[Statement], left: dict[str, list[Closure]]) -> Ledger:
    ledger = Ledger()
    for repeat, earlier in repeats_in(slot):
        reason = "Its source had said exactly this already, so nothing changes."
        ledger.rulings[repeat.id] = Ruling(Rule.REPEAT, reason, earlier.id)
    heard = [statement for statement in slot if statement.id not in ledger.rulings]

    # A departure is heard in its turn, so that what is said after it finds the role ended.
    people = {statement.claim.subject for statement in heard}
    due = [(person, departure) for person in people for departure in left.get(person, ())]
    due.sort(key=lambda pair: (pair[1].by.order, pair[1].at, pair[0]), reverse=True)
    for statement in heard:
        while due and due[-1][1].by.when < statement.when:
            ledger.depart(*due.pop())
        ledger.top_rank = max(ledger.top_rank, statement.rank)
        rule = _RULES.get(statement.assertion.stance, affirm)
        ledger.rulings[statement.id] = rule(ledger, statement)
    while due:
        ledger.depart(*due.pop())
    _close_reviews(heard, ledger.rulings)
    return ledger


def _close_reviews(heard: list[Statement], rulings: dict[str, Ruling]) -> None:
    """A held assertion waits only until a trusted source says the same, or denies it."""
    answers: dict[tuple[Claim, Stance], Ruling] = {}
    for statement in reversed(heard):
        stance = Stance.HOLDS if statement.affirms else statement.assertion.stance
        if rulings[statement.id].rule is Rule.HOLD:
            rulings[statement.id] = answers.get((statement.claim, stance), rulings[statement.id])
        elif statement.trusted:
            reason = "It waited for review until a trusted source said the same."
            answers[statement.claim, stance] = Ruling(Rule.CONFIRM, reason, statement.id)
            if stance is Stance.DENIES:
                reason = "It waited for review until a trusted source denied it."
                answers[statement.claim, Stance.HOLDS] = Ruling(Rule.OVERRULE, reason, statement.id)
