"""How each clause is meant: asserted or not, negated or not."""

from itertools import groupby, pairwise

from spacy.language import Language
from spacy.tokens import Doc

from extraction.clauses.stances import cues_in, judge_stances
from extraction.clauses.timing import start_under
from extraction.entities.reading_state import ReadingState
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import phrases
from extraction.text.questions import mark_questions
from extraction.text.units import Class, Unit
from extraction.vocabulary.lexicon import AUDIENCE, CUES, NEWCOMERS, listed, word_list
from graph.claims import SourceKind

_CONDITIONS = ("if", "unless", "whether", "once", "when")
_ANYONE = word_list("whoever")
_NOBODY = ("nobody", "none", "neither", "nothing")
_AMONG_US = ("i", "we", "you", "everyone", "all")
_VOUCHING = listed("cues", "vouching")
_FULFILLING = listed("cues", "fulfilling") | listed("cues", "begins")
_BIDS, _TALK = listed("cues", "bids"), listed("cues", "talk")
_CONTINUING = ("and", "so", ",", "or", "with", "then")


@Language.component("mood")
def judge_mood(doc: Doc) -> Doc:
    state = ReadingState.of(doc)
    sentences = [list(group) for _, group in groupby(state.clauses, lambda c: id(c.sentence))]
    for i, clauses in enumerate(sentences):
        for clause in clauses:
            clause.cues = _cues(clause)
            clause.negated = _is_negated(clause)
            clause.asserted = not _is_hedged(clause, state)
        mark_questions(clauses)
        _conditions(clauses)
        _scope(clauses, state)
        _disclaimers(clauses, sentences[i - 1] if i else [], doc.user_data["text"])
    judge_stances(state)
    _under_headings(state, doc.user_data["text"])
    return doc


def _cues(clause: Clause) -> frozenset[str]:
    own = clause.body if clause.sibling else clause.units
    # Neither "for the new staff" nor "may claim up to £5" is a change.
    asides = [
        u for p in phrases(clause.lead + own) if p.prep in ("for", "with", "of") for u in p.units
    ]
    verbs = [unit for unit in own if unit.cls == Class.VERB]
    rising = (
        any(
            a.word == "up" and b.lemma in ("be", "go")
            for b, a in pairwise(u for u in own if u.cls != Class.ADV)
        )
        and verbs[0].tag != "MD"
    )
    plain = [u for u in asides if u.word in ("new", "final", "latest")]
    plain += [a for a, b in pairwise(own) if a.word == "new" and _is_newcomer(b)]
    plain += [b for a, b in pairwise(own) if b.word == "new" and a.value and not a.is_date]
    plain += [] if rising else [unit for unit in own if unit.word == "up"]
    cues = cues_in([*clause.lead, *own])
    return (
        cues
        if "change" in cues_in([u for u in (*clause.lead, *own) if u not in plain])
        else cues - {"change"}
    )


def _is_newcomer(unit: Unit) -> bool:
    """ "New customers" and "the new starter" are people of a kind, and replace nobody."""
    return unit.lemma in NEWCOMERS or (unit.tag == "NNS" and unit.lemma in AUDIENCE)


def _is_negated(clause: Clause) -> bool:
    if clause.says("no longer") or any(unit.word in _NOBODY for unit in clause.subject):
        return True
    if any(unit.cls == Class.NEG for unit in clause.lead[-2:] + clause.subject):
        return not clause.sibling
    if clause.subject[:1] and clause.subject[0].word == "no" and clause.subject[1:]:
        return True
    for unit, after in zip(clause.body, [*clause.body[1:], None], strict=True):
        comparing = after is not None and after.word in ("more", "later", "less", "only", "just")
        if (unit.cls == Class.NEG or unit.word == "no") and not comparing:
            return not (after and after.lemma == "exceed")
        if unit.cls in (Class.NAME, Class.VALUE, Class.NOUN, Class.MARK):
            break
    return False


def _is_hedged(clause: Clause, state: ReadingState) -> bool:
    if "hedge" in clause.cues and not (clause.negated and clause.says("let")):
        return True
    if clause.sentence[0].text == "[" and clause.sentence[-1].text == "]":
        # A stage direction or a caption: "[photo: a dog on a beach]".
        return True
    modals = {unit.word for unit in clause.body if unit.tag == "MD"}
    rule = state.message.kind == SourceKind.DOCUMENT or clause.says("set", "stored", "kept")
    mends = clause.says("now") or bool(clause.rejected)
    if modals & {"would", "could"} or ("should" in modals and not rule and not mends):
        return "correction" not in clause.cues
    general = not any(unit.things or unit.cls == Class.PRON for unit in clause.subject)
    if "may" in modals and not (
        general and (rule or clause.says("now", "up", "not", "no", "only"))
    ):
        return True
    words = [unit.word for unit in clause.body[:4]]
    if words[:1] in (["was"], ["were"]) and {"going", "meant", "supposed", "due"} & set(words):
        return True
    return _is_unfulfilled(clause) or _is_bid(clause) or _is_wished(clause)


def _is_unfulfilled(clause: Clause) -> bool:
    """ "Offered to lead", "need to raise": few verbs say that the change after them comes about."""
    if len(clause.acts) < 2:
        return False
    first, second = clause.acts[:2]
    if [u.word for u in first.rest[-1:]] != ["to"] or any(u.things or u.value for u in first.rest):
        return False
    personal = any(t.kind == "PERSON" for unit in clause.subject for t in unit.things)
    moves = second.verb.lemma in ("get", "bring", "put", "take") and clause.says("up", "down")
    if not (personal or moves or "change_verbs" in cues_in([second.verb])):
        return False
    if first.verb.lemma == "be" and not first.rest[1:]:
        return False
    words = {first.verb.lemma, *(unit.word for unit in first.rest)}
    return words.isdisjoint(_FULFILLING) and "reporting" not in cues_in([second.verb])


def _is_bid(clause: Clause) -> bool:
    """A motion or an offer is no fact, unless the sentence says that it was accepted."""
    units = [unit for unit in clause.units if unit.lemma != "be"]
    named = any(
        noun.cls == Class.NOUN
        and noun.lemma in _BIDS
        and to.word == "to"
        and verb.cls == Class.VERB
        for noun, to, verb in zip(units, units[1:], units[2:], strict=False)
    )
    made = any(act.verb.word in ("offered", "bid") for act in clause.acts[:1]) and not clause.says(
        "we"
    )
    return (named or made) and "accepted" not in cues_in(clause.sentence)


def _is_wished(clause: Clause) -> bool:
    """Whether its first verb only wants, weighs or asks for what follows."""
    verbs = {id(act.verb) for act in clause.acts[:2]}
    units = [unit for unit in clause.body if unit.cls not in (Class.ADV, Class.DET)]
    for start, _, cue in CUES.within(units):
        unit = units[start]
        if cue != "unreal" or not (id(unit) in verbs or (unit.cls == Class.ADJ and start < 3)):
            continue
        if unit.lemma == "believe" and clause.negated and clause.says("can"):
            continue
        # "is planned for May" and "is expected on Monday" give a schedule.
        scheduled = unit.lemma in ("plan", "expect", "test") and unit.tag == "VBN"
        if (
            unit.lemma == "apply"
            and not clause.acts[1:]
            and units[start + 1 :][:1]
            and units[start + 1].word != "for"
        ):
            continue
        if not scheduled and any(unit is act.verb or not act.rest for act in clause.acts[:1]):
            return True
    return False


def _under_headings(state: ReadingState, text: str) -> None:
    """The lines under "Rejected:" assert nothing, and those under "From 1 May:" start then."""
    sections = {id(clause.section[0]) for clause in state.clauses if clause.section}
    heading: list[Unit] = []
    over: dict[int, list[Unit]] = {}
    for before, sentence in pairwise(state.sentences):
        if before[-1].text == ":" or id(before[0]) in sections:
            heading = before
        elif text[before[-1].end : sentence[0].start].count("\n") > 1:
            heading = []
        if sentence[-1].text != ":":
            over[id(sentence)] = heading
    for clause in state.clauses:
        if heading := over.get(id(clause.sentence), []):
            cues = {cue for _, _, cue in CUES.within(heading)}
            clause.shelved = bool(cues & {"shelved", "hedge", "disclaimer"})
            clause.asserted = clause.asserted and not clause.shelved
            clause.since = start_under(state, heading) or clause.since


def _conditions(clauses: list[Clause]) -> None:
    for i, clause in enumerate(clauses):
        supposed = (
            clause.body[0].word == "should"
            and not clause.subject
            and "correction" not in clause.cues
        )
        future = any(other.says("will") for other in clauses)
        timed = clause.opener in ("once", "when") or clause.says("once")
        if not (supposed or (clause.opener in _CONDITIONS and (future or not timed))):
            continue
        clause.asserted = False
        if any(unit.word in _ANYONE for unit in clause.subject):
            continue
        opens = not i or clauses[i - 1].body[-1].end < clause.units[0].start - 5
        for other in clauses[i + 1 :] if opens or not i else []:
            other.asserted = False
        if i and (clauses[i - 1].says("will", "can") or clause.opener == "if"):
            clauses[i - 1].asserted = False


def _scope(clauses: list[Clause], state: ReadingState) -> None:
    """What is not asserted takes with it what it reports, and what carries on from it."""
    for before, clause in zip([None, *clauses], clauses, strict=False):
        parent = clause.parent
        if clause.form == Form.APPOSITION or clause.opener in ("who", "which"):
            continue
        if parent:
            vague = "vague_speaker" in cues_in(parent.subject) and "reporting" in parent.cues
            vague = vague or any(u.word in _TALK for u in parent.subject[:2] + parent.body[:1])
            denied = parent.negated and not parent.says("forget", "believe")
            denied = denied or parent.says("untrue", "false", "claims", "claimed", "vote")
            if vague or denied or not (parent.asserted or _vouches(parent)):
                clause.asserted = False
        elif before and not before.asserted and clause.opener in _CONTINUING:
            shared = clause.sibling is before or (before.parent and clause.opener == "and")
            if shared or (clause.opener == "and" and "hedge" in before.cues):
                clause.asserted = False


def _vouches(clause: Clause) -> bool:
    """ "I'd like to confirm", "you may have noticed": only the telling is in doubt."""
    told = any(unit.lemma.rpartition(" ")[2] in _VOUCHING for unit in clause.body[-2:])
    wished = clause.opener in _CONDITIONS or "hedge" in clause.cues or clause.negated
    between_us = all(unit.word in _AMONG_US for unit in clause.subject)
    return told and between_us and not wished


def _disclaimers(clauses: list[Clause], previous: list[Clause], text: str) -> None:
    sentence = clauses[0].sentence
    # "The price in the proposal" is a price all the same.
    governed = {
        id(u)
        for p in phrases(sentence)
        if p.prep in ("in", "on", "to", "of") and not p.indefinite
        for u in p.nouns
        if u.lemma in ("proposal", "idea", "suggestion")
    }
    governed |= {id(a) for a, b in pairwise(sentence) if a.word == "idea" and b.cls == Class.WH}
    said = cues_in([unit for unit in sentence if id(unit) not in governed])
    upheld = "accepted" in said and not any(c.negated or not c.asserted for c in clauses)
    if "disclaimer" not in said or upheld:
        return
    for clause in clauses:
        clause.asserted = False
    alone = not any(u.cls in (Class.NAME, Class.VALUE) for u in clauses[0].sentence)
    if alone and previous and "\n" not in text[previous[0].span.end : clauses[0].span.start]:
        for clause in previous:
            clause.asserted = False
