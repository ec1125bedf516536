"""When a clause takes effect and when it stops, from the dates in it."""

from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain, pairwise

from extraction.candidates import Value
from extraction.dates import Cue, Precision, Tense, When, find_dates
from extraction.entities.reading_state import ReadingState
from extraction.text.clauses import Clause
from extraction.text.units import Class, Unit
from extraction.values import find_values
from extraction.vocabulary.lexicon import CUES, word_list
from graph.claims import Stance
from graph.clocks import start_of

_BEGINNING = ("from", "since", "effective", "starting", "beginning", "commencing", "after")
_FROM_NOW = ("from", "going", "moving", "effective", "with", "as of", "starting", "hence")
_ENDING = ("until", "through", "thru")
_NEAR = word_list("near_days")


@dataclass(frozen=True, slots=True)
class Period:
    start: datetime | None = None
    end: datetime | None = None


def tense_of(clause: Clause) -> Tense | None:
    verbs = [unit for unit in clause.body if unit.cls == Class.VERB]
    if not verbs:
        return None
    if verbs[0].word == "will" or (
        verbs[0].word in ("is", "are", "am", "'s") and verbs[1:] and verbs[1].tag == "VBG"
    ):
        return Tense.FUTURE
    perfect = verbs[0].lemma == "have" and verbs[1:] and verbs[1].tag == "VBN"
    return Tense.PAST if verbs[0].tag == "VBD" or perfect else None


def word_before(clause: Clause, unit: Unit) -> str:
    """The word that governs a unit, articles aside."""
    earlier = [u for u in clause.sentence if u.end <= unit.start and u.cls != Class.DET]
    if earlier[1:] and earlier[-2].word in _BEGINNING[2:6] and earlier[-1].word in ("on", "in"):
        return earlier[-2].word
    return earlier[-1].word if earlier else ""


def is_timing(clause: Clause, unit: Unit) -> bool:
    """Whether a date can only be saying when the clause applies."""
    before = word_before(clause, unit)
    return unit.word in _NEAR or unit.word.startswith("last ") or before in _BEGINNING + _ENDING


def dated_value(state: ReadingState, clause: Clause, unit: Unit) -> Value | None:
    """A date as a value. "Was in June" looks back, but "has moved to June" does not."""
    if not unit.is_date or not any(u.word in ("was", "were") for u in clause.body[:1]):
        return unit.value
    if clause.acts and clause.acts[0].verb.lemma != "be":
        return unit.value
    found = find_values(unit.text, state.day, state.context.day_first, Tense.PAST)
    return found[0].value if found else unit.value


def _when(state: ReadingState, clause: Clause, unit: Unit) -> When | None:
    before = word_before(clause, unit)
    # "has agreed a rise from June" is past, and its date is not.
    tense = None if before in _BEGINNING + _ENDING else tense_of(clause)
    found = find_dates(f"{before} {unit.text}", state.day, state.context.day_first, tense)
    return found[-1] if found else None


def _dates(state: ReadingState, clause: Clause) -> list[tuple[Unit, When]]:
    units = [*clause.lead, *clause.units]
    if not any(unit.is_date and not unit.used for unit in units) and clause.opener == "and":
        # "From June, Ada leads Ops and Bo leads Sales."
        first = next(other for other in state.clauses if other.sentence is clause.sentence)
        units = first.lead
    dated = ((unit, _when(state, clause, unit)) for unit in units if unit.is_date and not unit.used)
    return [(unit, when) for unit, when in dated if when]


def _instant(state: ReadingState, day: date) -> datetime:
    # Today's news starts when it is told, so that it follows what was said earlier today.
    told = day == state.day
    return state.message.stated_at if told else start_of(day, state.context.zone)


def start_in(state: ReadingState, clause: Clause) -> datetime | None:
    """The start that an announcement gives: "all effective from June"."""
    stated = (w for u, w in _dates(state, clause) if word_before(clause, u) in _BEGINNING)
    return next((_instant(state, when.start) for when in stated), None)


def looks_back(clause: Clause) -> bool:
    """Whether it says how things stood at some earlier time: "last year the fee was £5"."""
    if clause.body[0].word not in ("was", "were") or [a.verb.lemma for a in clause.acts] != ["be"]:
        return False
    dates = (u for u in (*clause.lead, *clause.units) if u.is_date and u.word not in _NEAR)
    figure = any((unit.value and not unit.is_date) or unit.things for unit in clause.body)
    return figure and any(word_before(clause, unit) not in _BEGINNING for unit in dates)


def is_fleeting(clause: Clause) -> bool:
    """Whether it says how things are for a day or so: "Ada is at Elm today"."""
    is_state = clause.body[0].lemma == "be" and not any(act.passive for act in clause.acts)
    return is_state and is_for_today(clause)


def is_for_today(clause: Clause) -> bool:
    if clause.stance != Stance.HOLDS:
        return False
    near = (u for u in (*clause.lead, *clause.units) if u.word in (*_NEAR, "tomorrow"))
    return any(word_before(clause, unit) not in (*_BEGINNING, *_ENDING) for unit in near)


def takes_effect(clause: Clause) -> bool:
    """Whether it says outright that something applies from now: "as of today", "going forward"."""
    units = [*clause.lead, *clause.units]
    lasting = any(u.word == "now" and u.text.lower().startswith(_FROM_NOW) for u in units)
    return lasting or any(
        before.word in _BEGINNING[:4] and unit.word in _NEAR for before, unit in pairwise(units)
    )


def start_under(state: ReadingState, heading: list[Unit]) -> datetime | None:
    """The start that a heading gives to the lines under it: "Coming 1 May:"."""
    for before, unit in pairwise(u for u in heading if u.word not in ("on", "in", "the")):
        if unit.is_date and before.word in (*_BEGINNING[:6], "coming", "changing"):
            found = find_dates(f"from {unit.text}", state.day, state.context.day_first)
            return _instant(state, found[-1].start) if found else None
    return None


def period(state: ReadingState, clause: Clause, *, event: bool) -> Period:
    """For something that holds. Only an event takes its start from a plain "on Monday"."""
    start = end = None
    for unit, when in _dates(state, clause):
        before = word_before(clause, unit)
        if when.ranged:
            start, end = _instant(state, when.start), start_of(when.end, state.context.zone)
        elif when.cue in (Cue.UNTIL, Cue.THROUGH) or (before == "to" and start):
            whole = when.cue != Cue.UNTIL or when.precision == Precision.DAY
            end = start_of(when.end if whole else when.start, state.context.zone)
        elif when.cue == Cue.AFTER:
            start = _instant(state, when.end)
        elif when.cue == Cue.FROM or (event and before not in ("for", "by", "of", "before", "to")):
            start = _instant(state, when.start)
    if not end and (covered := _covered(state, clause)):
        return Period(start or covered.start, covered.end)
    start = (
        start
        or clause.since
        or (_announced(state, clause) if event or clause.says("will", "then") else None)
    )
    if not start and clause.stance == Stance.CHANGES and clause.says("now"):
        start = state.message.stated_at
    return Period(start if not (start and end and end <= start) else None, end)


def _covered(state: ReadingState, clause: Clause) -> Period | None:
    """ "Ada is away in June. Bo leads meanwhile": the period is the one just given."""
    if not any(cue == "meanwhile" for _, _, cue in CUES.within(clause.sentence)):
        return None
    place = state.clauses.index(clause)
    for other in (*reversed(state.clauses[:place]), *state.clauses[place + 1 :]):
        for unit in (u for u in (*other.lead, *other.units) if u.is_date):
            when = _when(state, other, unit)
            if when and (when.ranged or when.cue in (Cue.UNTIL, Cue.THROUGH)):
                start = _instant(state, when.start) if when.ranged else None
                return Period(start, start_of(when.end, state.context.zone))
    return None


def _announced(state: ReadingState, clause: Clause) -> datetime | None:
    """For something to come that has no date, the day that the message looks ahead to."""
    if not (tense_of(clause) == Tense.FUTURE or clause.says("then")) or clause.says("now", "until"):
        return None
    now = state.message.stated_at
    taken = (c.valid_to if c.stance == "ENDS" else c.valid_from for c in reversed(state.candidates))
    later = state.clauses[state.clauses.index(clause) + 1 :]
    coming = (start_in(state, other) for other in later if other.asserted)
    return next((moment for moment in chain(taken, coming) if moment and moment > now), None)


def ending(state: ReadingState, clause: Clause) -> datetime | None:
    """For something that stops: "on Friday" leaves Friday in, and "from Friday" does not."""
    for unit, when in _dates(state, clause):
        if word_before(clause, unit) in ("for", "to"):
            continue
        if when.cue == Cue.FROM or when.cue == Cue.BEFORE:
            return _instant(state, when.start)
        end = start_of(when.end, state.context.zone)
        under_way = when.start <= state.day < when.end
        over = tense_of(clause) == Tense.PAST or when.precision == Precision.DAY
        return state.message.stated_at if (under_way and over) else end
    return clause.since or _announced(state, clause)
