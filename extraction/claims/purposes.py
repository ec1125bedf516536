"""Attributes whose value is a name: "payroll runs on Elm", "Ada approves refunds"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from extraction.candidates import Candidate, Mention, ValueType
from extraction.claims.links import OVER, link, stance_of, with_article
from extraction.claims.literals import best_match, give_value, name_value
from extraction.claims.matching import Said
from extraction.claims.plainness import is_plain_link
from extraction.claims.wording import as_written, in_context, phrase_words, topic_of
from extraction.clauses.small_talk import is_chatty
from extraction.clauses.timing import looks_back
from extraction.entities.reading_state import US, ReadingState
from extraction.entities.topics import Topic
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class, Unit
from extraction.vocabulary.lexicon import AUDIENCE, KIND_WORDS, event_words
from graph.claims import EntityKind, Stance

_DUTIES = frozenset(entry.split()[0] for entry in event_words("duties"))
CARRYING = event_words("carrying")
_LABEL = re.compile(r"\d| [A-Z]$")
_MEANS = ("off", "on", "in", "through", "via", "with", "from", "by", "to", "onto", "into")
_NOT_USED = (EntityKind.PERSON, EntityKind.PLACE, EntityKind.TEAM, EntityKind.PROJECT)


def former_values(state: ReadingState, clause: Clause) -> list[Unit]:
    found = [
        p
        for p in phrases(clause.body)
        if p.prep == "instead of" or (p.prep == "from" and clause.says("to"))
    ]
    return [name for phrase in found + phrases(clause.rejected) for name in phrase.names]


def said_of(
    state: ReadingState, clause: Clause, topic: Topic, thing: Mention, stance: Stance
) -> Said:
    old = tuple(name_value(state, name.things[0]) for name in former_values(state, clause))
    news = stance != Stance.HOLDS or bool(old)
    return Said(topic=topic, value=name_value(state, thing), thing=thing, old=old, news=news)


def read_purpose(
    state: ReadingState,
    clause: Clause,
    thing: Mention,
    rest: Sequence[Phrase],
    stance: Stance,
    user: Mention,
) -> bool:
    """What something is used for is an attribute too, so that its replacement can be named."""
    purposes = [phrase for phrase in rest if phrase.prep in ("for", "as") and phrase.own]
    purposes = purposes or [p for p in phrases(clause.lead) if p.prep == "for" and _is_task(p)]
    later = [act for act in clause.acts if act.before and act.before.verb.lemma == "use"]
    units = [u for p in purposes for u in p.units] + [u for act in later for u in act.rest]
    if not (naming := tuple(phrase_words(units))):
        return False
    spoken = any(u.cls == Class.NAME and user.id in (t.id for t in u.things) for u in clause.units)
    user = state.linker.current(user)
    names = (user.name,) * spoken + tuple(
        t.name for u in units if u.cls == Class.NAME for t in u.things
    )
    topic = Topic(names=names, naming=naming, verbs=tuple(act.verb.lemma for act in later))
    hint = "" if spoken or user.id == US.id else user.name
    said = said_of(
        state, clause, replace(in_context(state, clause, topic), hint=hint), thing, stance
    )
    match = best_match(state, said)
    if stance in OVER and not match:
        return False
    purpose = " ".join(
        unit.text for unit in units if unit.cls in (Class.NOUN, Class.ADJ, Class.NAME)
    )
    give_value(
        state,
        clause,
        said,
        stance,
        f"{with_article(user)} uses {said.value.text} for {purpose}",
        match,
        plain=len(purpose.split()) < 4 and is_plain_link(state, clause, "uses"),
    )
    for unit in units:
        unit.used = unit.cls != Class.NAME and not unit.value
    return match is not None


def _is_task(phrase: Phrase) -> bool:
    """ "For payroll, we use Elm" gives a purpose, and "for the record" or "for new staff" none."""
    bare = phrase.units == phrase.nouns
    return bare and phrase.nouns[-1].lemma not in AUDIENCE and phrase.nouns[0].word != "new"


def read_named_value(state: ReadingState, clause: Clause) -> bool:
    if not clause.acts or (clause.form == Form.COMMAND and clause.stance == Stance.HOLDS):
        return False
    old = former_values(state, clause)
    value = _doer(state, clause) or _named_last(state, clause, old)
    stance = stance_of(state, clause, act=clause.acts[-1])
    if not value or not stance or value.things[1:]:
        return False
    topic = topic_of(state, clause, [value], old)
    if not topic.narrow_ideas and not topic.nouns and state.topic and clause.stance != Stance.HOLDS:
        # "I no longer approve refunds; Bo does that now."
        topic = state.topic
    if clause.stance == Stance.HOLDS and _is_anecdote(clause, old):
        return False
    thing = value.things[0]
    said = said_of(state, clause, topic, thing, stance)
    match = best_match(state, said)
    bygone = clause.body[0].tag == "VBD" and not said.news and not clause.acts[0].passive
    idle = value.cls != Class.NAME and (
        value.word == "me" or clause.body[0].tag not in ("VBZ", "VBP") or is_chatty(state)
    )
    if not match and (idle or bygone or not (topic.narrow_ideas or topic.nouns) or stance in OVER):
        state.topic = topic if stance in OVER else state.topic
        return False
    left_out = [phrase for phrase in phrases(clause.body) if set(phrase.units) & set(old)]
    plain = stance not in OVER and clause.subject and topic is not state.topic and value.word != "i"
    written = as_written(state, clause, left_out) if plain else None
    _note_use(state, clause, value, give_value(state, clause, said, stance, written, match))
    return True


def _is_anecdote(clause: Clause, old: list[Unit]) -> bool:
    """ "Last year it was at Elm Hall" and "I copied it from Elm to Oak" replace nothing."""
    return looks_back(clause) or (bool(old) and clause.acts[-1].verb.lemma in CARRYING)


def _doer(state: ReadingState, clause: Clause) -> Unit | None:
    """The subject, if the clause says whose duty something is."""
    act = clause.acts[-1]
    subject = clause.subjects[0] if clause.subjects else None
    if not subject or not subject.named or act.passive or state.is_home(subject.named[0]):
        return None
    rest = [phrase for phrase in phrases(act.rest) if not phrase.is_date]
    if not rest or rest[0].indefinite or act.verb.lemma in ("be", "have"):
        return None
    if act.verb.lemma not in _DUTIES:
        assert subject.head
        topic = topic_of(state, clause, [subject.head])
        match = best_match(state, said_of(state, clause, topic, subject.named[0], Stance.HOLDS))
        taken = match and match.slot.value.type == ValueType.NAME and match.shared >= 2
        if not (taken and match and match.slot.subject.id != subject.named[0].id):
            return None
    means = any(p.named and p.prep in _MEANS and not state.is_person(p.named[0]) for p in rest)
    if (means and not state.is_surely_person(subject.named[0])) or (
        rest[0].possessor and rest[0].possessor.word in ("its", "their", "my", "his", "her")
    ):
        return None
    return (
        subject.head
        if rest[0].nouns or rest[0].units[0].cls == Class.PRON or rest[0].prep == "for"
        else None
    )


def _named_last(state: ReadingState, clause: Clause, old: list[Unit]) -> Unit | None:
    found = [p for p in phrases(clause.body) if p.names and p.names[0] not in old]
    for phrase in sorted(found, key=lambda p: p.prep not in ("to", "by")):
        name = phrase.names[0]
        kind_only = all(
            any(n.lemma in words for words in KIND_WORDS.values()) or n.start < name.start
            for n in phrase.nouns
        )
        governed = phrase.prep in (*_MEANS, "at") or (
            not phrase.prep and clause.acts[-1].verb.lemma in ("be", "become", "use")
        )
        if kind_only and governed and (name.cls == Class.NAME or name.word == "me"):
            return name
    return None


def _note_use(state: ReadingState, clause: Clause, value: Unit, claim: Candidate) -> None:
    """Whatever payroll runs on, or flour comes from, is used."""
    thing = value.things[0]
    phrase = next((p for p in phrases(clause.body) if value in p.units), None)
    if not claim.plain and claim.stance == Stance.HOLDS:
        return
    if not claim.plain and not state.links("uses", subject=claim.subject):
        return
    if claim.stance in OVER or (phrase and (phrase.prep in ("at", "") or phrase.nouns)):
        return
    firm = state.kind(thing) not in _NOT_USED or (
        state.is_person(thing)
        and not state.is_surely_person(thing)
        and phrase is not None
        and phrase.prep not in ("by", "to", "with")
    )
    user = claim.subject
    if (
        firm
        and not state.is_home(thing)
        and not state.is_surely_person(user)
        and not _LABEL.search(thing.name)
    ):
        named = any(user.id == t.id for u in clause.units if u.cls == Class.NAME for t in u.things)
        link(
            state,
            clause,
            (user if named or state.home.id == US.id else state.home, "uses", thing),
            claim.stance,
        )
