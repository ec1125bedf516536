"""The shapes of clause that the rules read reliably. Only these found a new fact.

Any other clause can still change what is known, since the known fact shows how to read it.
"""

import re

from extraction.candidates import Value, ValueType
from extraction.clauses.stances import cues_in
from extraction.clauses.timing import word_before
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import Topic, is_empty, is_general, weight
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import phrases
from extraction.text.units import AUXILIARIES, Class, extent
from extraction.vocabulary.lexicon import word_list
from graph.claims import SourceKind, Stance

LONGEST_CLAUSE, LONGEST_SENTENCE = 16, 40
"""In units."""
_RULING = ("must", "may", "shall")
_CODE = re.compile(r"`|::|\w\(|\w#\d|\+\+|->|\b[a-z]+_[a-z]")
_BARE_NUMBER = re.compile(r"[\d.]*\.\d+")
_DURATION = re.compile(r"(?:\ds|sec|min|hour|day|week|month|year)\w*$")
_PRICES = (ValueType.MONEY, ValueType.PERCENTAGE)
_OF_THE_MESSAGE, _POINTING, _STATING, _SCHEDULED, _MEANS = map(
    word_list, ("of_the_message", "pointing", "stating", "scheduled", "by_means")
)


def is_plain_link(state: ReadingState, clause: Clause, predicate: str) -> bool:
    if predicate not in state.context.policy.vocabulary:
        return not clause.opener and clause.body[-1] in clause.sentence[-2:]
    if clause.opener == "that" and not clause.parent:
        return False
    # "Running Elm on a laptop" is a subject line, and tells nothing of its author.
    if not clause.subjects and not clause.parent and clause.units[0].tag == "VBG":
        return False
    # "I'm running a script" is no leadership.
    if predicate == "leads" and clause.says("running") and clause.says("a", "an"):
        return False
    if predicate == "uses" and clause.stance == Stance.HOLDS and not _is_lasting(clause):
        return False
    formal = state.message.kind == SourceKind.DOCUMENT
    asked = clause.says("need", "let") or (predicate == "uses" and clause.says("please"))
    return (formal or _is_short(clause)) and not asked


def is_plain_value(state: ReadingState, clause: Clause, topic: Topic, value: Value) -> bool:
    """ "The fee is £5", "Elm pays £5", "payroll runs on Oak", and the fields of a record."""
    if not _is_short(clause) or topic.names[2:] or clause.says(*_OF_THE_MESSAGE):
        return False
    if clause.opener.isalpha() and clause.opener not in ("and", "but", "so") and not clause.parent:
        return False
    if _is_vague(clause, topic, value) or _is_shop_talk(state, clause, value):
        return False
    if clause.form in (Form.PAIR, Form.FRAGMENT):
        recorded = state.message.kind != SourceKind.PERSON and clause.form == Form.PAIR
        telling = topic.names or any(weight(idea) == 1 for idea in topic.key_ideas)
        listing = clause.sibling and (clause.sibling.form != Form.FULL or clause.sibling.says("is"))
        keyed = len(clause.body) < (7 if listing else 4)
        if clause.form == Form.PAIR:
            keyed = clause.body[1].value == value or value.type == ValueType.MONEY
        return recorded or bool(keyed and telling and topic.naming and value.type in _PRICES)
    # The tagger may take a word of the subject for a verb: "panel count is 40".
    single = len(clause.acts) == 1 or [act.verb.tag for act in clause.acts[1:]] == ["VBZ"]
    if clause.form != Form.FULL or not clause.subjects or not single:
        return False
    subject, priced = clause.subjects[0], value.type in _PRICES
    if state.message.kind == SourceKind.PERSON and not _is_kept_track_of(clause, topic, value):
        return False
    if _is_new_figure(clause, value):
        return bool(topic.own_ideas)
    if not _POINTING.isdisjoint(unit.word for unit in clause.subject) and not topic.tags:
        return False
    recalled = clause.body[0].tag == "VBD" and bool(topic.tags) and not subject.named
    if not (_is_lasting(clause) or recalled) or not (subject.nouns or subject.named):
        return False
    if not priced and (subject.indefinite or subject.units[0].word in ("i", "my")):
        return False
    if value.type in (ValueType.NAME, ValueType.PLACE):
        return _names_holder(clause, value)
    return bool(topic.own_ideas) and _gives_figure(clause, value)


def _is_new_figure(clause: Clause, value: Value) -> bool:
    """ "Talked us down to £5" may arrive before the fact that it changes, and must wait for it."""
    units = [unit for unit in clause.body if unit.value == value]
    moved = any(word_before(clause, unit) == "to" for unit in units)
    news = value.type in _PRICES or ("change_verbs" in clause.cues and _is_lasting(clause))
    return moved and news and clause.stance != Stance.HOLDS and value.type != ValueType.NAME


def _is_vague(clause: Clause, topic: Topic, value: Value) -> bool:
    """ "The amount is 40" and "the course starts next week" mean nothing a day later."""
    words = {*topic.naming, *topic.scope, *topic.nouns}
    named = topic.names and any(unit.things for unit in (*clause.units, *clause.lead[:1]))
    relative = value.type == ValueType.DATE and not word_list("relative").isdisjoint(
        value.text.lower().split()
    )
    return relative or (not named and not topic.tags and words <= word_list("vague"))


def _is_kept_track_of(clause: Clause, topic: Topic, value: Value) -> bool:
    """Talk is full of figures. A fact has a proper name, a sum, a time or a usual measure."""
    if value.type not in (ValueType.NUMBER, ValueType.NAME) or _DURATION.search(value.text):
        return True
    units = (*clause.lead, *clause.units)
    named = any(u.things and (u.cls != Class.NAME or u.text[0].isupper()) for u in units)
    words = (*topic.naming, *topic.nouns, *topic.verbs)
    return named or any(is_general(word) and not is_empty(word) for word in words)


def _is_shop_talk(state: ReadingState, clause: Clause, value: Value) -> bool:
    """Code, an aside in the clause, or a version or a link that is only mentioned."""
    words = [unit.text for unit in clause.sentence if unit.value != value]
    own = extent(clause.units).of(state.message.text).replace(value.text, "")
    if _CODE.search(clause.span.of(state.message.text)) or any("://" in word for word in words):
        return True
    mentioned = "://" in value.text or _BARE_NUMBER.fullmatch(value.text)
    before = {word_before(clause, unit) for unit in clause.body if unit.value == value}
    return "(" in own or bool(mentioned and before.isdisjoint(("is", "now", "be")))


def _gives_figure(clause: Clause, value: Value) -> bool:
    act = clause.acts[-1]
    found = [p for p in phrases(act.rest) if p.units[-1].cls != Class.ADJ]
    given = [p for p in found if not p.is_date or value.type == ValueType.DATE]
    place = next((i for i, p in enumerate(given) if any(u.value == value for u in p.units)), None)
    if place is None or place > (act.verb.lemma != "be") + (value.type in _PRICES):
        return False
    if value.type == ValueType.DATE and not clause.subjects[0].nouns:
        return act.verb.lemma in _SCHEDULED
    if act.verb.lemma == "have":
        return given[place].prep == "of"  # "Has a capacity of 40".
    stating = act.verb.lemma in _STATING or "change_verbs" in clause.cues
    return stating or value.type in _PRICES or clause.says(*_RULING)


def _names_holder(clause: Clause, value: Value) -> bool:
    """A name is given outright, or as the means or the doer."""
    act, subject = clause.acts[-1], clause.subjects[0]
    rest = [phrase for phrase in phrases(act.rest) if not phrase.is_date]
    if subject.named and subject.units[-1].text in value.text:
        return act.verb.tag == "VBZ" and act.verb.lemma not in AUXILIARIES
    written = any(unit.cls == Class.NAME or unit.value == value for unit in act.rest)
    if not rest or not written or subject.units[0].is_date:
        return False
    if act.verb.lemma in ("be", "become"):
        alone = len(rest) == 1 or (rest[1].prep == "with" and any(u.value for u in rest[1].units))
        return alone and bool(subject.nouns or rest[0].nouns) and not rest[0].possessor
    last = rest[-1].prep
    ours = (
        bool(subject.named)
        and len(rest) == 2
        and (last == "from" or act.verb.word in ("send", "sends"))
    )
    means = last in ("through", "via") or (act.passive and last == "by")
    return act.verb.lemma in _MEANS or ours or means


def _is_short(clause: Clause) -> bool:
    """Nor is it one of the fields of a form that has lost its line breaks."""
    run_together = clause.form == Form.FULL and sum(u.text == ":" for u in clause.sentence) > 2
    return (
        not run_together
        and len(clause.units) <= LONGEST_CLAUSE
        and len(clause.sentence) <= LONGEST_SENTENCE
    )


def _is_lasting(clause: Clause) -> bool:
    """In the simple present, or news of what will be so from now on."""
    verbs = [unit for unit in clause.body if unit.cls == Class.VERB]
    first = next((verb for verb in verbs if verb.tensed), verbs[0] if verbs else None)
    if not first or (clause.stance != Stance.HOLDS and "change_verbs" in cues_in(verbs)):
        return not clause.says("will") or any(unit.is_date for unit in clause.sentence)
    verb = clause.acts[-1].verb
    perfect = first.lemma == "have" and first is not verb
    return (first.tag in ("VBZ", "VBP") or first.word in _RULING) and not (
        perfect or verb.tag == "VBG"
    )
