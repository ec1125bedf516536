"""Clauses that give an amount, a date, a time or a code."""

from dataclasses import replace

from extraction.candidates import ValueType
from extraction.claims.happenings import (
    is_bygone,
    is_former,
    is_share,
    is_transaction,
    only_happened,
)
from extraction.claims.links import OVER, stance_of
from extraction.claims.literals import best_match, give_value
from extraction.claims.matching import Said, is_count
from extraction.claims.wording import as_written, is_condition, phrase_words, topic_of
from extraction.clauses.timing import dated_value, is_timing, word_before
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import ideas
from extraction.text.clauses import Clause, Form
from extraction.text.layout import quoted_words
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Unit
from extraction.values import comparable, find_values
from extraction.values.amounts import Amount
from extraction.vocabulary.lexicon import concept, listed, word_list
from graph.claims import Stance

_STEPS = word_list("steps")
_STEPPING = word_list("stepping")
_ROUTINE = listed("cues", "routine") | listed("cues", "reporting")
_SCHEDULING = ideas(listed("topics", "lists", "scheduling"))


def read_amounts(state: ReadingState, clause: Clause) -> None:
    found = [unit for unit in clause.units if unit.value and not unit.used]
    if not found:
        return
    body = phrases(clause.body)
    old = [unit for unit in found if _is_old(clause, unit, found)]
    old += [unit for unit in clause.rejected if unit.value]
    steps = [unit for unit in found if is_step(clause, unit, body)]
    given = _values_among(state, clause, [u for u in found if u not in old and u not in steps])
    for unit in (*old, *given):
        unit.used = True
    for unit in given:
        others = [other for other in given if other is not unit]
        _read_one(state, clause, unit, old, [*old, *steps, *others])


def _is_old(clause: Clause, unit: Unit, found: list[Unit]) -> bool:
    before = word_before(clause, unit)
    if before == "instead of":
        return True
    rivals = [
        u
        for u in found
        if u is not unit and u.value and unit.value and comparable(u.value, unit.value)
    ]
    if before == "from":
        changed = "change_verbs" in clause.cues or "change" in clause.cues
        return changed and any(word_before(clause, u) == "to" or not u.is_date for u in rivals)
    after = next((u.word for u in clause.sentence if u.start >= unit.end), "")
    if (
        after == "to"
        and before != "between"
        and clause.stance != Stance.HOLDS
        and any(word_before(clause, u) == "to" for u in rivals)
    ):
        return True
    return before in ("previously", "formerly", "old", "originally") and bool(rivals)


def is_step(clause: Clause, unit: Unit, body: list[Phrase]) -> bool:
    """Whether it is by how much something changed: "up by £5", "two more seats"."""
    if unit.is_date or unit not in clause.body:
        return False
    before = word_before(clause, unit)
    after = next((u.word for u in clause.body if u.start > unit.start), "")
    changed = "change_verbs" in clause.cues
    verb = clause.acts[-1].verb.lemma if clause.acts else ""
    direct = bool(body) and unit in body[0].units and not body[0].preps
    if after == "to" and clause.stance != Stance.HOLDS:
        return False
    if after in _STEPS or before in _STEPS or (before in ("up", "down") and not direct):
        return True
    taken = direct and (verb in _STEPPING or (after == "off" and verb in ("take", "knock", "cut")))
    later = any(
        word_before(clause, u) == "to" and u.value for u in clause.body if u.start > unit.start
    )
    return (
        taken
        or (before == "by" and clause.says("up", "down"))
        or (changed and (before == "by" or (direct and later)))
    )


def _values_among(state: ReadingState, clause: Clause, units: list[Unit]) -> list[Unit]:
    """Amounts are values. Dates and codes are only when the clause gives nothing else."""
    units = [unit for unit in units if not _is_label(clause, unit)]
    amounts = [u for u in units if u.value and u.value.type not in (ValueType.DATE, ValueType.NAME)]
    if amounts[1:]:
        amounts = [unit for unit in amounts if not unit.word.startswith(("a ", "an "))] or amounts
        amounts = [unit for unit in amounts if not is_condition(clause, unit)] or amounts
    only_times = all(unit.value and unit.value.type == ValueType.TIME for unit in amounts)
    if amounts and not only_times:
        return amounts
    heads = {id(phrase.head) for phrase in phrases(clause.body) + clause.subjects[:1]}
    rest = [unit for unit in units if unit not in amounts and id(unit) in heads]
    in_body = [unit for unit in rest if unit in clause.body]
    rest = in_body or ([] if amounts else rest)
    codes = [unit for unit in rest if not unit.is_date]
    dates = [u for u in rest if u.is_date and _is_dated_value(state, clause, u)]
    if amounts:
        return amounts + [unit for unit in dates if word_before(clause, unit) == "to"]
    if codes:
        return codes[-1:]
    moved = [unit for unit in dates if word_before(clause, unit) == "to"]
    return moved[:1] or dates[:1]


def _is_label(clause: Clause, unit: Unit) -> bool:
    """ "Three-phase power" is a kind of power. It does not count phases."""
    amount = Amount.of(unit.value.key) if unit.value else None
    spelled = unit.text[0].isalpha() and "-" in unit.text
    return bool(amount and spelled and is_count(amount) and is_condition(clause, unit))


def _is_dated_value(state: ReadingState, clause: Clause, unit: Unit) -> bool:
    placed = any(phrase.prep == "to" and phrase.names for phrase in phrases(clause.body))
    if clause.read or clause.form == Form.APPOSITION:
        return False
    if unit.value and unit.value.key.startswith("weekly"):
        return True
    if placed and clause.stance != Stance.HOLDS:
        return False
    words = ideas(u.lemma for u in (*clause.lead, *clause.units) if not u.value)
    scheduled = not words.keys().isdisjoint(_SCHEDULING)
    before = word_before(clause, unit)
    if is_timing(clause, unit):
        return before in ("until", "through") or (
            scheduled
            and unit.word not in ("today", "yesterday")
            and before not in ("from", "effective")
        )
    routine = bool(clause.acts) and clause.acts[-1].verb.lemma in _ROUTINE
    errand = clause.says("i", "he", "she") and routine
    if errand and before != "to" and concept(clause.acts[-1].verb.lemma) not in _SCHEDULING:
        return False
    if scheduled or before == "to":
        return True
    if clause.form == Form.FRAGMENT:
        return clause.stance != Stance.HOLDS
    # "I saw her on Monday" is a diary entry, and "the audit is on Monday" a fact.
    return bool(clause.subjects) and clause.subject[0].word not in ("i", "you", "he", "she")


def _read_one(
    state: ReadingState, clause: Clause, unit: Unit, old: list[Unit], skipped: list[Unit]
) -> None:
    value = dated_value(state, clause, unit)
    stance = stance_of(state, clause)
    assert value
    if stance is None:
        return
    verb = clause.acts[-1].verb.lemma if clause.acts else ""
    moved = word_before(clause, unit) == "to" and verb in ("take", "bring", "put", "get")
    if moved and stance == Stance.HOLDS:
        stance = Stance.CHANGES
    topic = topic_of(state, clause, [unit], skipped)
    asked = _asked(state) if clause.body[:1] == [unit] and not topic.narrow_ideas else ()
    topic = replace(topic, naming=asked or topic.naming)
    said = _said(
        state, clause, unit, Said(topic=topic, value=value, news=stance != Stance.HOLDS), old
    )
    olds, news = said.old, said.news
    if news and not olds and is_transaction(clause, unit):
        return  # "They have now paid £900" changes no rate.
    match = best_match(state, said)
    if match and not olds and (is_share(clause, unit, match) or only_happened(clause, unit, match)):
        match = None
    worded = topic.own_ideas or (topic.names and value.type != ValueType.NUMBER)
    ordered = clause.form == Form.COMMAND and not news
    if not match and (stance in OVER or not worded or ordered or is_former(clause)):
        return
    if olds and stance == Stance.HOLDS:
        stance = Stance.CHANGES
    if match and is_bygone(state, clause, unit):
        stance = Stance.ENDS
    if stance == Stance.ENDS and match and not match.slot.with_value(value):
        return
    alone = (
        clause.subject and stance not in OVER and not any(u.value for u in skipped if u not in old)
    )
    left_out = [phrase for phrase in phrases(clause.body) if any(u in old for u in phrase.units)]
    written = as_written(state, clause, left_out) if alone and topic.own_ideas else None
    give_value(state, clause, said, stance, written, match, plain=bool(asked) or None)


def _said(state: ReadingState, clause: Clause, unit: Unit, said: Said, old: list[Unit]) -> Said:
    """With the signs of news: the value that it replaces, a date, or a figure that it answers."""
    olds = tuple(u.value for u in old if u.value and comparable(u.value, said.value))
    dates = (u for u in clause.lead + clause.units if u.is_date and u is not unit)
    news = said.news or bool(olds) or any(is_timing(clause, date) for date in dates)
    quoted = find_values(quoted_words(state.message.text), state.day) if news else ()
    return replace(said, old=olds, news=news, quoted=tuple(found.value for found in quoted))


def _asked(state: ReadingState) -> tuple[str, ...]:
    """What a bare figure is of, if the message before asked for one."""
    units = state.questions() if len(state.clauses) < 4 else []
    if not any(unit.word in ("what", "how") for unit in units[:3]):
        return ()
    return next((tuple(words) for p in phrases(units) if (words := phrase_words(p.units))), ())
