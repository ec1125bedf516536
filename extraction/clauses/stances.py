"""Whether each clause states, brings news or corrects, and passes that on to the next."""

from extraction.clauses.timing import start_in
from extraction.entities.reading_state import ReadingState
from extraction.text.clauses import Clause
from extraction.text.units import Class, Unit
from extraction.vocabulary.lexicon import CUES
from graph.claims import Stance

_MILD = ("sorry", "apologies", "actually", "oops", "whoops")
_VERB_CUES = frozenset({"unreal", "change_verbs", "reporting", "begins", "stops"})


def cues_in(units: list[Unit]) -> frozenset[str]:
    return frozenset(
        cue
        for start, _, cue in CUES.within(units)
        if units[start].cls not in (Class.NAME, Class.VALUE)
        and (cue not in _VERB_CUES or units[start].cls in (Class.VERB, Class.ADJ))
    )


def _is_announcement(clause: Clause) -> bool:
    """Whether it says that there is news without saying what."""
    return not any(unit.value and not unit.is_date for unit in clause.units) and not clause.negated


def judge_stances(state: ReadingState) -> None:
    carried, since = Stance.HOLDS, None
    for before, clause in zip([None, *state.clauses], state.clauses, strict=False):
        opening = cues_in([unit for unit in clause.sentence[:3] if unit.cls == Class.FILLER])
        cues = clause.cues | opening
        # An apology is a correction only beside the figure that it mends.
        mild = "correction" not in cues_in(
            [u for u in clause.lead + clause.units if u.word not in _MILD]
        )
        corrects = "correction" in cues and (not mild or state.previous is not None)
        titled = "announcement" in cues_in([unit for unit in clause.lead if unit.word != "new"])
        news = bool(cues & {"change", "change_verbs"}) or titled
        if corrects or (clause.rejected and not news):
            clause.stance = Stance.CORRECTS
        elif news or ("correction" in cues and clause.says("actually")):
            clause.stance = Stance.CHANGES
        elif clause.sibling or clause.parent:
            clause.stance = (clause.sibling or clause.parent or clause).stance
        if clause.stance == Stance.HOLDS and "unchanged" not in cues:
            clause.stance = carried
        clause.since = since
        _share_news(before, clause)
        if not clause.asserted or not _is_announcement(clause):
            continue
        if corrects and not mild:
            carried = Stance.CORRECTS
        elif "announcement" in cues and not clause.says("new"):
            carried = Stance.CHANGES if carried == Stance.HOLDS else carried
            if not any(unit.cls == Class.NAME for unit in clause.body):
                since = start_in(state, clause) or since


def _share_news(before: Clause | None, clause: Clause) -> None:
    """The cause or the result of a change is news too."""
    if not before or before.sentence is not clause.sentence or not before.asserted:
        return
    if clause.opener in ("because", "as", "since") and before.stance == Stance.HOLDS:
        before.stance = Stance.CHANGES if clause.stance == Stance.CHANGES else before.stance
    happened = before.body[0].tag == "VBD" or before.body[0].lemma == "have"
    if clause.opener == "so" and clause.stance == Stance.HOLDS:
        clause.stance = (
            Stance.CHANGES if happened or before.stance != Stance.HOLDS else Stance.HOLDS
        )
