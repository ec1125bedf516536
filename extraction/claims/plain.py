"""Factual clauses with no figure and no known relationship: "refunds need a receipt"."""

import re
from dataclasses import replace

from extraction.candidates import Value
from extraction.claims.links import OVER, link, memory_type, stance_of
from extraction.claims.literals import best_match, give_value
from extraction.claims.matching import Match, Said, matches
from extraction.claims.slots import NO, YES
from extraction.claims.wording import as_written, nouns_of, topic_of
from extraction.clauses.small_talk import is_chatty, is_small_talk
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import Topic, weight
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class, Unit
from extraction.values.finder import text_key
from extraction.vocabulary.lexicon import BARRING, event_words
from graph.claims import MemoryType, SourceKind, Stance

_PREFERS = event_words("prefers")
_UNCHANGING = (
    "affect",
    "stay",
    "keep",
    "change",
    "touch",
    "stand",
    "remain",
    "continue",
    "say",
    "see",
)
_MANNER = ("by", "via", "in", "on", "at", "through", "to", "from", "with")
_MOST_WORDS = 9


def read_plain(state: ReadingState, clause: Clause) -> bool:
    if not clause.acts or not _is_factual(state, clause):
        return False
    return _between_names(state, clause) or _described(state, clause) or _yes_or_no(state, clause)


def _is_factual(state: ReadingState, clause: Clause) -> bool:
    """Whether it states a lasting fact, and is no feeling, greeting or passing remark."""
    if not clause.subjects or clause.form in (Form.COMMAND, Form.APPOSITION):
        return False
    subject, verb = clause.subjects[0], clause.acts[-1].verb
    if any(other.parent is clause and other.form != Form.APPOSITION for other in state.clauses):
        return False
    likes = verb.lemma in _PREFERS and verb.tag in ("VBZ", "VBP", "VB")
    if subject.units[0].cls == Class.PRON and not (
        subject.named and subject.units[0].word not in ("it", "you")
    ):
        return False
    if subject.units[0].word in ("this", "that", "your") or (
        subject.units[0].word in ("i", "my") and not likes
    ):
        return False
    chat = state.message.kind == SourceKind.PERSON
    if (
        chat
        and (
            "opinion" in clause.cues or "courtesy" in clause.cues or clause.sentence[-1].text == "!"
        )
        and clause.stance == Stance.HOLDS
        and not clause.says("must")
    ):
        return False
    if verb.lemma in _UNCHANGING or (
        clause.cues & {"correction", "announcement"} and not state.topic
    ):
        return False
    passing = verb.tag == "VBG" or clause.body[0].tag == "VBD" or clause.body[0].word == "will"
    named = any(unit.cls == Class.NAME and not unit.things[1:] for unit in clause.subject)
    return not passing or clause.stance != Stance.HOLDS or (named and verb.tag != "VBG") or not chat


def _is_idle(state: ReadingState, clause: Clause) -> bool:
    """Small talk founds no attribute, but what somebody likes is worth keeping."""
    likes = clause.acts[0].verb.lemma in _PREFERS and bool(clause.subjects[0].named)
    if likes and clause.body[0].tag != "VBD" and not clause.says("it", "that", "how", "your"):
        return False
    named = any(unit.cls == Class.NAME for unit in clause.subject)
    return is_small_talk(state, clause) or (is_chatty(state) and not named)


def _is_anecdote(state: ReadingState, clause: Clause) -> bool:
    """What a person says has happened is kept as a passage. As a yes or no it means nothing."""
    verbs = [unit for unit in clause.body if unit.cls == Class.VERB]
    perfect = verbs[0].lemma == "have" and bool(verbs[1:])
    active = verbs[0].word == "'s" and not clause.acts[0].passive and bool(verbs[1:])
    happened = perfect or active or verbs[0].tag in ("VBD", "VBN", "VBG")
    decided = memory_type(clause) == MemoryType.DECISION
    return happened and not decided and state.message.kind == SourceKind.PERSON


def _between_names(state: ReadingState, clause: Clause) -> bool:
    """ "Mara mentors Jon": a relationship that the vocabulary does not list."""
    act = clause.acts[-1]
    rest = [phrase for phrase in phrases(act.rest) if not phrase.is_date]
    subjects = clause.subjects[0].named if clause.subjects else ()
    if (
        not subjects
        or len(rest) != 1
        or not rest[0].named
        or act.verb.lemma in ("be", "have", "do")
    ):
        return False
    if (clause.body[0].tag == "VBD" and not act.passive) or rest[0].units[0].cls == Class.PRON:
        return False
    stance = stance_of(state, clause, act=act)
    by = act.passive and rest[0].prep == "by"
    verb = act.verb.word if act.passive and not by else _third_person(act.verb.lemma)
    predicate = "_".join(re.findall("[a-z]+", " ".join((verb, *(() if by else rest[0].preps)))))
    for subject in subjects if stance and predicate else ():
        for thing in rest[0].named:
            pair = (thing, subject) if by else (subject, thing)
            link(state, clause, (pair[0], predicate, pair[1]), stance or Stance.HOLDS)
    return True


def _third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search("(s|sh|ch|x|o)$", verb) else "s")


def text_value(phrase: Phrase) -> Value:
    words = " ".join(unit.text for unit in phrase.own)
    manner = phrase.prep in ("by", "via")
    return Value(f"{phrase.prep} {words}" if manner else words, text_key(words))


def _complement(clause: Clause) -> tuple[Phrase | None, list[Unit]]:
    """The phrase that could be a value, and the units that it is preferred to."""
    act = clause.acts[-1]
    rest = [phrase for phrase in phrases(act.rest) if not phrase.is_date]
    prefers = clause.acts[0].verb.lemma in ("prefer", "favour", "favor")
    rivals = [
        p
        for p in rest[1:]
        if p.prep == "instead of" or (prefers and p.prep in ("to", "over", "than"))
    ]
    rivals += [p for p in rest if p.prep == "from" and any(q.prep == "to" for q in rest)]
    rest = [phrase for phrase in rest if phrase not in rivals]
    skipped = [unit for phrase in rivals for unit in phrase.units] + clause.rejected
    if not rest or rest[-1].names or not nouns_of(rest[-1].own):
        return None, skipped
    if act.verb.lemma in ("be", "become") and not rest[0].preps:
        subject = clause.subjects[0] if clause.subjects else None
        noun = rest[0].head is not None and rest[0].head.cls == Class.NOUN
        fits = (
            subject
            and subject.nouns
            and not rest[1:]
            and (noun or not subject.head or subject.head.tag != "NNS")
        )
        return (rest[0] if fits and nouns_of(rest[0].own) else None), skipped
    manner = rest[-1].prep in _MANNER and (
        rest[1:]
        or (clause.subjects and clause.subjects[0].nouns)
        or skipped
        or "change_verbs" in clause.cues
    )
    return (rest[-1] if manner or (prefers and not rest[1:]) else None), skipped


def _described(state: ReadingState, clause: Clause) -> bool:
    """ "The dress code is smart casual", "Elm takes invoices by email"."""
    phrase, skipped = _complement(clause)
    stance = stance_of(state, clause, act=clause.acts[-1])
    barred = any(unit.lemma in BARRING for unit in clause.body)
    if not phrase or not stance or barred or len(phrase.own) > 4:
        return False
    topic = topic_of(state, clause, phrase.own, skipped)
    old = tuple(text_value(p) for p in phrases(skipped) if p.own)
    news = (stance != Stance.HOLDS or bool(old)) and "addition" not in clause.cues
    said = Said(topic=topic, value=text_value(phrase), old=old, news=news)
    match = best_match(state, said)
    if match and not _is_close(match, topic, news):
        match = None
    if not match and (stance in OVER or not topic.own_ideas or _is_idle(state, clause)):
        return False
    single = clause.acts[-1].verb.lemma in ("be", "become", "prefer") or phrase.prep in (
        "by",
        "via",
    )
    if not (single or news or (match and match.slot.with_value(said.value))):
        match = None
    left_out = [p for p in phrases(clause.body) if set(p.units) & set(skipped)]
    written = as_written(state, clause, left_out) if stance not in OVER else None
    give_value(state, clause, said, stance, written, match, aligned=True)
    return True


def _is_close(match: Match, topic: Topic, news: bool) -> bool:
    """Words alone tie a text to its slot, so they must agree closely."""
    differences = sum(weight(idea) == 1 for idea in (*match.extra, *match.missing))
    return match.shared >= 1 and not match.aliens and differences <= news


def _yes_or_no(state: ReadingState, clause: Clause) -> bool:
    topic = topic_of(state, clause, [])
    words = topic.own_ideas
    subject = clause.subjects[0].named if clause.subjects else ()
    if subject and clause.subject[0].word == "i":
        topic = replace(topic, names=(subject[0].name, *topic.names[1:]))
    for unit in clause.units:
        unit.used = unit.used or bool(unit.value and (unit.text, unit.value.key) in topic.tags)
    if not words or len(words) > _MOST_WORDS:
        return False
    stopped = "stops" in clause.cues and len(clause.acts) > 1
    if stopped:
        topic = replace(topic, verbs=topic.verbs[1:])
    barred = any(unit.lemma in BARRING for unit in clause.body)
    if barred:
        topic = replace(
            topic,
            verbs=tuple(v for v in topic.verbs if v not in BARRING),
        )
    value = NO if clause.negated != (stopped or barred) else YES
    news = clause.stance != Stance.HOLDS or stopped or clause.says("no longer", "anymore")
    said = Said(topic=topic, value=value, news=news)
    pronoun = any(unit.word in ("it", "them", "that") for unit in clause.body)
    match = next(
        (m for m in matches(state, said) if _says_the_same(m, topic, news and pronoun)), None
    )
    if not match and news and value == NO:
        # "Masks are no longer required" undoes "visitors must wear masks".
        near = (m for m in matches(state, said) if not m.missing and not m.aliens and m.shared >= 2)
        match = next(near, None)
    if not match and (
        len(topic.own_ideas) + len(topic.names) < 2
        or "change_verbs" in clause.cues
        or _is_idle(state, clause)
        or (value == YES and _is_anecdote(state, clause))
    ):
        return False
    stance = (
        Stance.HOLDS
        if not news
        else (Stance.CORRECTS if clause.stance == Stance.CORRECTS else Stance.CHANGES)
    )
    candidate = give_value(
        state, clause, said, stance, as_written(state, clause), match, aligned=True
    )
    if stance == Stance.CHANGES and not candidate.valid_from:
        # What was so until now has ended. It was not wrong.
        state.amend(candidate, valid_from=state.message.stated_at)
    elif clause.body[0].tag == "VBD":
        state.amend(candidate, type=MemoryType.EVENT)
    return True


def _says_the_same(match: Match, topic: Topic, elliptic: bool) -> bool:
    first = match.slot.topic
    known = first.own_ideas.keys() - topic.own_ideas.keys() - topic.around_ideas
    unmet = [
        idea
        for idea in known
        if weight(idea) == 1 and (idea in match.missing or idea in ideas_of_verbs(first))
    ]
    extra = [idea for idea in match.extra if weight(idea) == 1]
    in_order = not (first.names[1:] and topic.names[1:]) or first.names[0] == topic.names[0]
    return (
        match.shared >= 1.5
        and not match.aliens
        and in_order
        and not extra
        and (elliptic or not unmet)
    )


def ideas_of_verbs(topic: Topic) -> set[str]:
    return (
        topic.own_ideas.keys()
        - Topic(naming=topic.naming + topic.scope + topic.nouns).own_ideas.keys()
    )
