"""Figures that give no attribute its value: payments, parts, one day's events and the past."""

from extraction.candidates import ValueType
from extraction.claims.matching import Match
from extraction.clauses.timing import (
    is_fleeting,
    is_for_today,
    looks_back,
    takes_effect,
    tense_of,
    word_before,
)
from extraction.dates import Tense
from extraction.entities.reading_state import ReadingState
from extraction.text.clauses import Clause
from extraction.text.units import Unit
from extraction.values import comparable
from extraction.values.amounts import Amount
from extraction.vocabulary.lexicon import concept, listed, word_list
from graph.claims import Stance

_SCRAPPED = word_list("scrapped")
_TRANSACTIONS = word_list("transactions")
_BY_SO_MUCH = word_list("by_so_much")
_SETTLING = listed("cues", "reporting") | listed("cues", "settling")
_OF_THE_WHOLE = word_list("of_the_whole")


def is_transaction(clause: Clause, unit: Unit) -> bool:
    act = clause.acts[-1] if clause.acts else None
    paid = act is not None and not act.passive and act.verb.word in _TRANSACTIONS
    amount = Amount.of(unit.value.key) if unit.value else None
    return paid and amount is not None and not amount.per


def is_share(clause: Clause, unit: Unit, match: Match) -> bool:
    """ "£70 of the budget" and "£30 left in it" are parts of the budget, as is "£5 under"."""
    after = [u for u in clause.body if u.start > unit.start]
    rest = bool(after) and after[0].word in _OF_THE_WHOLE and not any(u.value for u in after[1:3])
    part = [u.word for u in after[:2]] in (["of", "the"], ["of", "our"])
    assert unit.value
    counted = unit.value.type != ValueType.PERCENTAGE and not unit.is_date
    return (rest or part) and counted and not match.slot.with_value(unit.value)


def only_happened(clause: Clause, unit: Unit, match: Match) -> bool:
    """ "We got an order for 400" sets no minimum order, and "sales grew 6%" no commission."""
    if not clause.acts or not unit.value or match.slot.with_value(unit.value):
        return False
    act = clause.acts[-1]
    if is_fleeting(clause) or (unit.value.type == ValueType.TIME and is_for_today(clause)):
        return True
    if act.verb.lemma in _BY_SO_MUCH and act.rest[:1] == [unit] and not act.passive:
        return act.verb.tag in ("VBD", "VBN") and concept(act.verb.lemma) not in match.slot.words
    if tense_of(clause) != Tense.PAST or clause.stance != Stance.HOLDS or takes_effect(clause):
        return False
    if act.passive:
        return act.verb.word in (*_TRANSACTIONS, "charged")
    settled = act.verb.lemma in _SETTLING or word_before(clause, unit) in ("to", "at")
    return not settled and concept(act.verb.lemma) not in match.slot.words


def is_bygone(state: ReadingState, clause: Clause, unit: Unit) -> bool:
    """ "It was £40, now it's £45" and "the old rate of £40" do not say that £40 holds."""
    if clause.says("old", "previous", "former", "original", "originally"):
        return True
    if is_former(clause):
        return True
    if looks_back(clause) and clause.stance != Stance.CORRECTS:
        return True
    if unit in clause.subject and ("parting" in clause.cues or clause.says(*_SCRAPPED)):
        return True
    later = state.clauses[state.clauses.index(clause) + 1 :]
    again = any(
        u.value and unit.value and comparable(u.value, unit.value)
        for c in later[:1]
        for u in c.body
    )
    earlier = clause.opener in ("(", ",") and bool(clause.sibling)
    return clause.body[0].word in ("was", "were") and (
        earlier or (again and (later[0].stance != Stance.HOLDS or later[0].body[0].word == "is"))
    )


def is_former(clause: Clause) -> bool:
    """ "The old price was £40" must not found a price of £40."""
    former = any(unit.word in ("old", "previous", "former", "last") for unit in clause.subject)
    over = clause.body[0].tag == "VBD" and clause.stance == Stance.HOLDS
    return former and (over or clause.body[0].word in ("was", "were"))
