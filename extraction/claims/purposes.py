"""Attributes whose value is a name: "payroll runs on Elm", "Ada approves refunds"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from extraction.candidates import Candidate, Mention
from extraction.claims.links import OVER, link, stance_of, with_article
from extraction.claims.literals import best_match, give_value, name_value
from extraction.claims.matching import Said
from extraction.claims.plainness import is_plain_link
from extraction.claims.wording import as_written, in_context, phrase_words, topic_of
from extraction.clauses.timing import looks_back
from extraction.entities.reading_state import US, ReadingState
from extraction.entities.topics import Topic
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class, Unit
from extraction.vocabulary.lexicon import KIND_WORDS, event_words, word_list
from graph.claims import EntityKind, Stance

_DUTIES = frozenset(entry.split()[0] for entry in event_words("duties"))
CARRYING = event_words("carrying")
_LABEL = re.compile(r"\d| [A-Z]$")
_MEANS = word_list("means")
_NOT_USED = (EntityKind.PERSON, EntityKind.PLACE, EntityKind.TEAM, EntityKind.PROJECT)


def former_values(clause: Clause) -> list[Unit]:
    found = [
        p
        for p in phrases(clause.body)
        if p.prep == "instead of" or (p.prep == "from" and clause.says("to"))
    ]
    return [name for phrase in found + phrases(clause.rejected) for name in phrase.names]


def said_of(
    state: ReadingState, clause: Clause, topic: Topic, thing: Mention, stance: Stance
) -> Said:
    old = tuple(name_value(state, name.things[0]) for name in former_values(clause))
    news = stance != Stance.HOLDS or bool(old)
    return Said(topic=topic, value=name_value(state, thing), thing=thing, old=old, news=news)


def read_purpose(
    state: ReadingState,
    clause: Clause,
    thing: Mention,
    rest: Sequence[Phrase],
    stance: Stance,
    user: Mention,
) -> None:
    """What something is used for is an attribute too, so that its replacement can be named."""
    purposes = [phrase for phrase in rest if phrase.prep in ("for", "as") and phrase.own]
    units = [unit for phrase in purposes for unit in phrase.units]
    if not (naming := tuple(phrase_words(units))):
        return
    spoken = any(u.cls == Class.NAME and user.id in (t.id for t in u.things) for u in clause.units)
    user = state.linker.current(user)
    names = [user.name] * spoken + [t.name for u in units if u.cls == Class.NAME for t in u.things]
    topic = in_context(state, clause, Topic(names=tuple(names), naming=naming))
    topic = replace(topic, hint="" if spoken or user.id == US.id else user.name)
    said = said_of(state, clause, topic, thing, stance)
    if (match := best_match(state, said)) or stance not in OVER:
        words = [unit.text for unit in units if unit.cls in (Class.NOUN, Class.ADJ, Class.NAME)]
        written = f"{with_article(user)} uses {said.value.text} for {' '.join(words)}"
        plain = len(words) < 4 and is_plain_link(state, clause, "uses")
        give_value(state, clause, said, stance, written, match, plain=plain)


def read_named_value(state: ReadingState, clause: Clause) -> bool:
    if not clause.acts or (clause.form == Form.COMMAND and clause.stance == Stance.HOLDS):
        return False
    old = former_values(clause)
    value = _doer(state, clause) or _named_last(state, clause, old)
    stance = stance_of(state, clause, act=clause.acts[-1])
    if not value or not stance or value.things[1:]:
        return False
    topic = topic_of(state, clause, [value], old)
    if clause.stance == Stance.HOLDS and _is_anecdote(clause, old):
        return False
    thing = value.things[0]
    said = said_of(state, clause, topic, thing, stance)
    match = best_match(state, said)
    bygone = clause.body[0].tag == "VBD" and not said.news and not clause.acts[0].passive
    worded = value.cls == Class.NAME and (topic.narrow_ideas or topic.nouns)
    if not match and (bygone or not worded or stance in OVER):
        return False
    left_out = [phrase for phrase in phrases(clause.body) if set(phrase.units) & set(old)]
    plain = stance not in OVER and clause.subject and value.word != "i"
    written = as_written(state, clause, left_out) if plain else None
    claim = give_value(state, clause, said, stance, written, match)
    if stance not in OVER and (claim.plain or match):
        _note_use(state, clause, value, claim)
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
    thing, user = value.things[0], claim.subject
    phrase = next((p for p in phrases(clause.body) if value in p.units), None)
    if phrase and (phrase.prep in ("at", "") or phrase.nouns):
        return
    # A firm may sound like a person, but nothing runs "on" a person.
    means = phrase and phrase.prep not in ("by", "to", "with") and not state.is_surely_person(thing)
    firm = state.kind(thing) not in _NOT_USED or (means and state.is_person(thing))
    if firm and not (
        state.is_home(thing) or state.is_surely_person(user) or _LABEL.search(thing.name)
    ):
        named = any(user.id == t.id for u in clause.units if u.cls == Class.NAME for t in u.things)
        user = user if named or state.home.id == US.id else state.home
        link(state, clause, (user, "uses", thing), claim.stance)
