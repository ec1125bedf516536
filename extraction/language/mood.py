"""How each clause is meant: asserted or not, negated or not, as news or as a correction."""

from itertools import groupby, pairwise

from spacy.language import Language
from spacy.tokens import Doc

from extraction.language.clauses import RELATIVES, Clause, Form
from extraction.language.lexicon import CUES
from extraction.language.phrases import phrases
from extraction.language.scene import Scene
from extraction.language.timing import start_in
from extraction.language.units import AUXILIARIES, Class, Unit
from graph.claims import SourceKind, Stance

_CONDITIONS = ("if", "unless", "whether", "once", "when")
_QUESTION_WORDS = ("what", "who", "where", "when", "why", "how", "which")
_ANYONE = ("anyone", "anybody", "you", "someone", "there", "anything")
_NOBODY = ("nobody", "none", "neither", "nothing")
_VERB_CUES = frozenset({"unreal", "change_verbs", "reporting", "begins", "stops"})
_MILD = ("sorry", "apologies", "actually", "oops", "whoops")
_CONTINUING = ("and", "so", ",", "or", "with", "then")


@Language.component("mood")
def judge_mood(doc: Doc) -> Doc:
    scene = Scene.of(doc)
    sentences = [list(group) for _, group in groupby(scene.clauses, lambda c: id(c.sentence))]
    for i, clauses in enumerate(sentences):
        for clause in clauses:
            clause.cues = _cues(clause)
            clause.negated = _is_negated(clause)
            clause.asserted = not _is_hedged(clause, scene)
        _questions(clauses)
        _conditions(clauses)
        _scope(clauses, scene)
        _disclaimers(clauses, sentences[i - 1] if i else [], doc.user_data["text"])
    _stances(scene)
    return doc


def cues_in(units: list[Unit]) -> frozenset[str]:
    return frozenset(
        cue
        for start, _, cue in CUES.within(units)
        if units[start].cls not in (Class.NAME, Class.VALUE)
        and (cue not in _VERB_CUES or units[start].cls in (Class.VERB, Class.ADJ))
    )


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
    plain += [] if rising else [unit for unit in own if unit.word == "up"]
    cues = cues_in([*clause.lead, *own])
    return (
        cues
        if "change" in cues_in([u for u in (*clause.lead, *own) if u not in plain])
        else cues - {"change"}
    )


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


def _is_hedged(clause: Clause, scene: Scene) -> bool:
    if "hedge" in clause.cues:
        return True
    modals = {unit.word for unit in clause.body if unit.tag == "MD"}
    rule = (
        scene.message.kind == SourceKind.DOCUMENT
        or scene.checking
        or clause.says("set", "stored", "kept")
    )
    if modals & {"would", "could"} or ("should" in modals and not rule and not clause.says("now")):
        return "correction" not in clause.cues
    general = not any(unit.things or unit.cls == Class.PRON for unit in clause.subject)
    if "may" in modals and not (
        general and (rule or clause.says("now", "up", "not", "no", "only"))
    ):
        return True
    words = [unit.word for unit in clause.body[:4]]
    if words[:1] in (["was"], ["were"]) and {"going", "meant", "supposed", "due"} & set(words):
        return True
    ordered = scene.checking and clause.form == Form.COMMAND
    return not ordered and _is_wished(clause)


def _is_wished(clause: Clause) -> bool:
    """Whether its first verb only wants, weighs or asks for what follows."""
    verbs = {id(act.verb) for act in clause.acts[:2]}
    units = [unit for unit in clause.body if unit.cls not in (Class.ADV, Class.DET)]
    for start, _, cue in CUES.within(units):
        unit = units[start]
        if cue != "unreal" or not (id(unit) in verbs or (unit.cls == Class.ADJ and start < 3)):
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
        if not scheduled and (unit is clause.acts[0].verb or not clause.acts[0].rest):
            return True
    return False


def _is_inverted(clause: Clause) -> bool:
    first = clause.body[0]
    helper = first.cls == Class.VERB and (first.tag == "MD" or first.lemma in AUXILIARIES)
    own_subject = clause.subject and not clause.sibling and clause.opener not in RELATIVES
    asks = clause.opener in _QUESTION_WORDS and not clause.subject
    inverts = clause.body[1:] and clause.body[1].cls in (
        Class.PRON,
        Class.NAME,
        Class.DET,
        Class.NEG,
    )
    return asks or bool(helper and inverts and not own_subject and first.text)


def _questions(clauses: list[Clause]) -> None:
    sentence = clauses[0].sentence
    marked = any("?" in unit.text for unit in sentence[-3:])
    first = clauses[0]
    unmarked = (first.sentence[0].word in _QUESTION_WORDS[:3] and not first.subject) or (
        _is_inverted(first)
        and first.body[0].lemma not in ("be", "have")
        and "correction" not in first.cues
    )
    if not marked and not unmarked:
        return
    start = next((i for i, clause in enumerate(clauses) if _is_inverted(clause)), 0)
    # "The fee is £5, isn't it?" doubts the fee, but "…, can you note that?" does not.
    if len(clauses[start].body) <= 3:
        start = 0
    for clause in clauses[start:]:
        clause.asserted = False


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


def _scope(clauses: list[Clause], scene: Scene) -> None:
    """What is not asserted takes with it what it reports, and what carries on from it."""
    for before, clause in zip([None, *clauses], clauses, strict=False):
        parent = clause.parent
        if clause.form == Form.APPOSITION or clause.opener in ("who", "which"):
            continue
        if parent:
            vague = "vague_speaker" in cues_in(parent.subject) and "reporting" in parent.cues
            denied = parent.negated and not parent.says("forget")
            if vague or denied or not parent.asserted:
                clause.asserted = False
        elif before and not before.asserted and clause.opener in _CONTINUING:
            shared = clause.sibling is before or (before.parent and clause.opener == "and")
            if shared or (clause.opener == "and" and "hedge" in before.cues):
                clause.asserted = False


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
    if "disclaimer" not in cues_in([unit for unit in sentence if id(unit) not in governed]):
        return
    for clause in clauses:
        clause.asserted = False
    alone = not any(u.cls in (Class.NAME, Class.VALUE) for u in clauses[0].sentence)
    if alone and previous and "\n" not in text[previous[0].span.end : clauses[0].span.start]:
        for clause in previous:
            clause.asserted = False


def _is_announcement(clause: Clause) -> bool:
    """Whether it says that there is news without saying what."""
    return not any(unit.value and not unit.is_date for unit in clause.units) and not clause.negated


def _stances(scene: Scene) -> None:
    carried, since = Stance.HOLDS, None
    for before, clause in zip([None, *scene.clauses], scene.clauses, strict=False):
        opening = cues_in([unit for unit in clause.sentence[:3] if unit.cls == Class.FILLER])
        cues = clause.cues | opening
        # An apology is a correction only beside the figure that it mends.
        mild = "correction" not in cues_in(
            [u for u in clause.lead + clause.units if u.word not in _MILD]
        )
        corrects = "correction" in cues and (not mild or scene.previous is not None)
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
                since = start_in(scene, clause) or since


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
