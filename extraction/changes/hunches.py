"""A new figure may share no word with the one that it replaces. Its meaning gives it away."""

from extraction.candidates import Value, ValueType
from extraction.changes.remarks import Remark, topic_of_fact
from extraction.changes.rival_figures import is_like, is_other_attribute, stray_figures
from extraction.claims.amounts import is_step
from extraction.claims.wording import topic_of
from extraction.clauses.timing import is_fleeting
from extraction.context import KnownFact
from extraction.models.embedding import embed
from extraction.text.phrases import phrases
from extraction.text.units import Unit
from extraction.values import agrees, comparable
from extraction.values.amounts import Amount

_ALIKE = 0.33
"""The least cosine between news and a fact. Without a sign of news it takes `_MUCH_ALIKE`."""
_MUCH_ALIKE = 0.45
_MOST_COMPARED = 20
_MOMENTS = (ValueType.DATE, ValueType.TIME)


def nearest_in_meaning(remark: Remark) -> list[KnownFact]:
    """The one fact, if any, that a figure which nothing else explains may be changing."""
    rest = remark.leftover()
    if not rest or rest.backdrop.is_explained() or any(map(is_fleeting, rest.clauses)):
        return []
    figures = [unit for unit in stray_figures(rest) if _may_be_news(rest, unit)]
    facts = [
        fact
        for fact in rest.backdrop.standing
        if fact.value and any(_could_change(rest, unit, fact) for unit in figures)
    ][:_MOST_COMPARED]
    if not facts:
        return []
    # One at a time: the quantised model's output shifts with the rest of a batch.
    said = embed([rest.clauses[0].span.of(rest.state.message.text)])[0]
    cosines = [float(embed([fact.content])[0] @ said) for fact in facts]
    least = _ALIKE if rest.is_news else _MUCH_ALIKE
    return [facts[cosines.index(max(cosines))]] if max(cosines) >= least else []


def _may_be_news(remark: Remark, unit: Unit) -> bool:
    """Not a plain statement of some other attribute, nor what merely happened."""
    clause = remark.clause_of(unit)
    ruling = clause.says("must") or [act.verb.lemma for act in clause.acts[:-1]] == ["need"]
    if remark.is_news or ruling:
        return True
    if not clause.acts:
        return False
    return _is_step(remark, unit) or (remark.is_unusual and clause.body[0].tag != "VBD")


def _is_step(remark: Remark, unit: Unit) -> bool:
    clause = remark.clause_of(unit)
    return is_step(clause, unit, phrases(clause.body))


def _could_change(remark: Remark, unit: Unit, fact: KnownFact) -> bool:
    assert unit.value and fact.value
    if remark.is_of_another(fact) or agrees(unit.value, fact.value):
        return False
    if _is_step(remark, unit):
        return _could_move(unit.value, fact.value)
    if not (comparable(unit.value, fact.value) and is_like(unit.value, fact.value)):
        return False
    said = topic_of(remark.state, remark.clause_of(unit), [unit])
    return not is_other_attribute(said, topic_of_fact(fact))


def _could_move(step: Value, known: Value) -> bool:
    """A length of time moves a date. A percentage moves any amount, as does "two more"."""
    amount = Amount.of(step.key)
    if not amount:
        return False
    if known.type in _MOMENTS:
        return amount.unit in ("", "second", "month")
    loose = amount.unit in ("%", "degree")
    return bool(Amount.of(known.key)) and (loose or comparable(step, known))
