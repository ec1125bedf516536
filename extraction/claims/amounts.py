"""Clauses that give an amount, a date, a time or a code."""

from dataclasses import replace

from extraction.candidates import Value, ValueType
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
from extraction.claims.purposes import read_named_value
from extraction.claims.wording import as_written, is_condition, nouns_of, phrase_words, topic_of
from extraction.clauses.small_talk import is_chatty
from extraction.clauses.timing import dated_value, is_timing, word_before
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import GENERIC, Topic, ideas
from extraction.text.clauses import Clause, Form
from extraction.text.layout import quoted_words
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class, Unit
from extraction.values import comparable, find_values
from extraction.values.amounts import Amount
from extraction.vocabulary.lexicon import concept, listed
from graph.claims import EntityKind, Stance

_STEPS = (
    "more",
    "extra",
    "less",
    "fewer",
    "another",
    "additional",
    "increase",
    "rise",
    "higher",
    "lower",
    "uplift",
    "earlier",
    "later",
    "sooner",
    "longer",
    "shorter",
    "cheaper",
    "cooler",
    "warmer",
)
_STEPPING = ("add", "save", "lose", "gain", "remove", "shave")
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
    # "Rehearsals are at 7pm in Elm Hall" also says where.
    timed = bool(given) and all(
        u.value and u.value.type in (ValueType.TIME, ValueType.DATE) for u in given
    )
    last = next(
        (p for p in body[-1:] if p.prep in ("in", "at") and p.names and clause.subject), None
    )
    unowned = not any(unit.things for unit in clause.subject) and clause.body[0].lemma == "be"
    source = (
        last.names[0]
        if last and timed and unowned and state.kind(last.names[0].things[0]) == EntityKind.PLACE
        else None
    )
    if source:
        read_named_value(state, clause)
    for unit in given:
        others = [other for other in given if other is not unit]
        _read_one(state, clause, unit, old, [*old, *steps, *others, *([source] if source else [])])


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
    rest = [
        u for u in units if u not in amounts and (id(u) in heads or _names_attribute(clause, u))
    ]
    in_body = [unit for unit in rest if unit in clause.body]
    rest = in_body or ([] if amounts else [u for u in rest if id(u) in heads])
    codes = [unit for unit in rest if not unit.is_date]
    dates = [u for u in rest if u.is_date and _is_dated_value(state, clause, u)]
    if amounts:
        return amounts + [
            u
            for u in dates
            if word_before(clause, u) == "to"
            or (u.value and u.value.key.startswith("weekly") and clause.body[0].lemma == "be")
        ]
    if codes:
        return codes[-1:]
    moved = [unit for unit in dates if word_before(clause, unit) == "to"]
    return moved[:1] or dates[:1]


def _is_label(clause: Clause, unit: Unit) -> bool:
    """ "Three-phase power" is a kind of power. It does not count phases."""
    amount = Amount.of(unit.value.key) if unit.value else None
    spelled = unit.text[0].isalpha() and "-" in unit.text
    return bool(amount and spelled and is_count(amount) and is_condition(clause, unit))


def _names_attribute(clause: Clause, unit: Unit) -> bool:
    """As in "a 12 May deadline"."""
    after = [u.lemma for u in clause.body if u.start > unit.start][:2]
    return unit in clause.body and not ideas(after).keys().isdisjoint(_SCHEDULING)


def _is_dated_value(state: ReadingState, clause: Clause, unit: Unit) -> bool:
    barred = any(u.lemma in ("ban", "allow", "permit", "prohibit", "forbid") for u in clause.body)
    if (
        clause.read
        or clause.form == Form.APPOSITION
        or (barred and word_before(clause, unit) != "until")
    ):
        return False
    if unit.value and unit.value.key.startswith("weekly"):
        return True
    if (
        any(phrase.prep == "to" and phrase.names for phrase in phrases(clause.body))
        and clause.stance != Stance.HOLDS
    ):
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
    topic = _answering(state, topic_of(state, clause, [unit], skipped), value)
    olds = tuple(u.value for u in old if u.value and comparable(u.value, value))
    dated = any(
        u.is_date and u is not unit and is_timing(clause, u) for u in clause.lead + clause.units
    )
    news = stance != Stance.HOLDS or bool(olds) or dated
    said = Said(topic=topic, value=value, old=olds, quoted=_quoted(state, news), news=news)
    if news and not olds and is_transaction(clause, unit):
        return  # "They have now paid £900" changes no rate.
    match = best_match(state, said)
    if match and not olds and is_share(clause, unit, match):
        match = None
    if match and not olds and only_happened(clause, unit, match):
        match = None
    if not match and not _is_worth_keeping(clause, said, stance):
        return
    if not match and (_is_chatter(state, clause, said) or is_former(state, clause)):
        return
    if olds and stance == Stance.HOLDS:
        stance = Stance.CHANGES
    if match and is_bygone(state, clause, unit):
        stance = Stance.ENDS
    if stance == Stance.ENDS and match and not match.slot.with_value(value):
        state.topic = topic
        return
    alone = (
        clause.subject and stance not in OVER and not any(u.value for u in skipped if u not in old)
    )
    left_out = [phrase for phrase in phrases(clause.body) if any(u in old for u in phrase.units)]
    written = as_written(state, clause, left_out) if alone and topic.own_ideas else None
    give_value(state, clause, said, stance, written, match, aligned=True)


def _is_worth_keeping(clause: Clause, said: Said, stance: Stance) -> bool:
    """Whether a value that fits no known attribute says enough to found one."""
    topic = said.topic
    if stance in OVER or not (topic.own_ideas or topic.names):
        return False
    if clause.form == Form.COMMAND:
        return said.news and bool(topic.own_ideas)
    if (
        said.value.type == ValueType.NUMBER
        and clause.form == Form.FRAGMENT
        and not said.value.text[0].isdigit()
    ):
        return bool(clause.sibling)
    if said.value.type == ValueType.NUMBER and not topic.own_ideas:
        return False
    if said.value.type == ValueType.DATE and "opinion" in clause.cues:
        return False
    if said.value.type == ValueType.DATE and clause.form == Form.FRAGMENT:
        return not topic.own_ideas.keys().isdisjoint(_SCHEDULING)
    return True


def _is_chatter(state: ReadingState, clause: Clause, said: Said) -> bool:
    """In small talk a date or a count says when or how many, of nothing that lasts."""
    loose = said.value.type != ValueType.MONEY and not any(
        u.cls == Class.NAME for u in clause.units
    )
    stated = bool(clause.subject) and clause.subject[0].word in ("the", "our", "my")
    return loose and not (stated and clause.body[0].tag == "VBZ") and is_chatty(state)


def _quoted(state: ReadingState, news: bool) -> tuple[Value, ...]:
    quoted = quoted_words(state.message.text) if news else ""
    return tuple(found.value for found in find_values(quoted, state.day)) if quoted else ()


def _answering(state: ReadingState, topic: Topic, value: Value) -> Topic:
    """A bare answer takes its topic from the question, and "it" from what went before."""
    if topic.narrow_ideas or topic.nouns:
        return topic
    last = next((c.value for c in reversed(state.candidates) if c.value), None)
    if (
        state.topic
        and last
        and comparable(last, value)
        and not topic.names
        and not topic.own_ideas.keys() - GENERIC
    ):
        return replace(state.topic, around=topic.around)
    if not state.asked or topic.own_ideas.keys() - GENERIC:
        return topic
    asked = state.asked[0]
    verbs = tuple(unit.lemma for unit in asked if unit.cls == Class.VERB)
    naming = next((words for p in phrases(asked) if (words := phrase_words(p.units))), [])
    return replace(topic, naming=tuple(naming), verbs=verbs + topic.verbs, around=nouns_of(asked))
