"""A reply that says yes, or "not any more", states what its question asked."""

from dataclasses import replace
from itertools import pairwise

from extraction.clauses.splitting import split_sentence
from extraction.clauses.stances import cues_in
from extraction.clauses.timing import start_in
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import is_empty
from extraction.text.clauses import Clause
from extraction.text.phrases import phrases
from extraction.text.units import AUXILIARIES, Class, Unit, extent, made_up
from extraction.vocabulary.lexicon import CUES, VERBS, listed
from graph.claims import Stance

_REFUSALS = ("no", "nope", "nah", "not", "no longer")
_WITH_ASSENT = listed("cues", "assent") | {"immediately", "go", "start", "starting", "thank"}


def answered(state: ReadingState) -> list[Clause]:
    """The question's clauses as the reply leaves them. If it says more, they are not to be read."""
    if not state.sentences:
        return []
    reply = [unit for sentence in state.sentences for unit in sentence]
    assents = any(cue == "assent" and start < 3 for start, _, cue in CUES.within(reply[:6]))
    refuses = reply[0].word in _REFUSALS or any(u.cls == Class.NEG for u in reply[:4])
    if not (assents or refuses) or any(u.value and not u.is_date for u in reply):
        return []
    if any(u.is_date and before.word == "to" for before, u in pairwise(reply)):
        return []
    if cues_in(reply) & {"hedge", "disclaimer"} or any(u.word in ("if", "?") for u in reply):
        return []
    question = _last_question(state)
    if not question:
        return []
    request = question[0].tag == "MD"
    over = any(u.word in ("anymore", "no longer") for u in reply) or any(
        u.word == "still" for u in question
    )
    if refuses and (request or not over):
        return []
    if refuses and any(unit.cls == Class.NAME for unit in reply[:8]):
        return []
    clauses = split_sentence(_as_statement(question, refuses))
    dated = (start_in(state, clause) for clause in state.clauses)
    since = next(filter(None, dated), None)
    for clause in clauses:
        clause.evidence, clause.since = extent(state.sentences[0]), since
        clause.cues, clause.negated = cues_in(clause.units), refuses
        changes = request or refuses or "change_verbs" in clause.cues
        clause.stance = Stance.CHANGES if changes else Stance.HOLDS
        clause.tentative = not refuses and not _is_bare(reply)
    return clauses


def _last_question(state: ReadingState) -> list[Unit]:
    """The one question that was asked, if yes or no can answer it."""
    units = [unit for clause in state.asked for unit in clause]
    units = list({id(u): u for u in units if u.text and u.cls != Class.FILLER}.values())
    openers = [i for i, unit in enumerate(units[:-2]) if _opens_question(unit, units[i + 1])]
    if len(openers) != 1 or any(u.cls in (Class.WH, Class.NEG) or u.word == "or" for u in units):
        return []
    return units[openers[0] :] if units[openers[0] + 1].word != "you" else []


def _opens_question(unit: Unit, after: Unit) -> bool:
    helper = unit.cls == Class.VERB and (unit.tag == "MD" or unit.lemma in AUXILIARIES)
    return helper and after.cls in (Class.PRON, Class.NAME, Class.DET, Class.POSS, Class.NOUN)


def _as_statement(question: list[Unit], ended: bool) -> list[Unit]:
    """ "Is the fee still £5" becomes "the fee is £5"."""
    helper, *rest = (replace(unit, used=False) for unit in question)
    found = phrases(rest)
    subject = found[0].units if found else rest[:1]
    for phrase in found[1:-1]:
        if phrase.prep not in ("for", "of"):
            break
        subject = phrase.units
    named = [u for u in subject[1:] if u.value or (u.word in VERBS and subject[0].things)]
    cut = rest.index(named[0]) if named else rest.index(subject[-1]) + 1
    at = rest[cut - 1].end
    verbs = [unit for unit in rest[cut:] if unit.cls == Class.VERB or unit.word in VERBS]
    middle = [made_up("no longer", Class.ADV, at)] * ended
    if helper.tag == "MD" or helper.lemma == "do":
        for verb in verbs[:1]:
            verb.cls, verb.tag = Class.VERB, "VBP"
    else:
        middle.insert(0, replace(helper, start=at, end=at))
    return [*rest[:cut], *middle, *(unit for unit in rest[cut:] if unit.word != "still")]


def _is_bare(reply: list[Unit]) -> bool:
    content = (u for u in reply if u.cls in (Class.NOUN, Class.ADJ, Class.VERB))
    spoken = {word for entry in _WITH_ASSENT for word in entry.split()}
    return all(is_empty(u.lemma) or u.word in spoken or u.lemma in spoken for u in content)
