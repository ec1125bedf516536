"""Turns a relationship, or the end of any fact, into a candidate."""

from collections.abc import Iterable
from dataclasses import replace

from extraction.candidates import Candidate, Mention
from extraction.claims.plainness import is_plain_link
from extraction.clauses.timing import ending, period
from extraction.context import KnownFact
from extraction.entities.linking import GROUP_WORDS
from extraction.entities.reading_state import US, ReadingState
from extraction.entities.topics import Topic
from extraction.text.clauses import Clause
from extraction.text.phrases import Act
from extraction.text.units import Class
from extraction.vocabulary.lexicon import KIND_WORDS, word_list
from graph.claims import EntityKind, MemoryType, Stance

OVER = (Stance.ENDS, Stance.DENIES)
_SENTENCES = {
    "works_at": "{} works at {}.",
    "reports_to": "{} reports to {}.",
    "based_in": "{} is based in {}.",
    "part_of": "{} is part of {}.",
    "member_of": "{} is a member of {}.",
    "customer_of": "{} is a customer of {}.",
}
_RETIRING = ("step", "stand", "retire", "resign", "withdraw")
_PERSON, _ORGANISATION = EntityKind.PERSON, EntityKind.ORGANISATION
_KINDS = {
    "works_at": (_PERSON, _ORGANISATION),
    "reports_to": (_PERSON, _PERSON),
    "based_in": (None, EntityKind.PLACE),
    "member_of": (_PERSON, EntityKind.TEAM),
    "customer_of": (_ORGANISATION, _ORGANISATION),
    "uses": (None, EntityKind.PRODUCT),
    "leads": (_PERSON, None),
    "owns": (_PERSON, None),
}


def sentence_for(subject: Mention, predicate: str, thing: Mention) -> str:
    sentence = _SENTENCES.get(predicate, f"{{}} {predicate.replace('_', ' ')} {{}}.")
    first = with_article(subject)
    return sentence.format(first[0].upper() + first[1:], with_article(thing).removesuffix("."))


def with_article(thing: Mention) -> str:
    """ "the Ops team" and "the night shift", but "Team Blue", "Ward 7" and "onboarding"."""
    words = thing.name.split()
    last = words[-1].lower()
    common = words[-1].islower() and last.isalpha() and not last.endswith(("ing", "s"))
    if not words[1:] or words[0].lower() in ("the", "our") or "'s" in thing.name:
        return thing.name
    grouped = last in KIND_WORDS["TEAM"] or last in GROUP_WORDS
    return f"the {thing.name}" if (common or grouped) and thing.kind != _PERSON else thing.name


def stance_of(
    state: ReadingState, clause: Clause, worded: Stance = Stance.HOLDS, act: Act | None = None
) -> Stance | None:
    """The stance of a clause whose verb, by itself, holds, begins (CHANGES) or ends something."""
    leading = act.before.verb if act and act.before else None
    if (
        (leading and "stops" in clause.cues and act and act.verb.tag == "VBG")
        or (leading and leading.word == "used")
        or (leading and leading.lemma in _RETIRING and act and act.verb.tag == "VBG")
        or clause.says("formerly", "previously")
    ):
        worded = Stance.ENDS
    elif leading and "begins" in clause.cues and worded == Stance.HOLDS:
        worded = Stance.CHANGES
    if clause.negated and worded != Stance.HOLDS:
        # "Ada isn't leaving" brings no news.
        return None
    if clause.negated:
        ceased = clause.says("no longer", "anymore", "longer") or clause.stance == Stance.CHANGES
        return Stance.ENDS if ceased else Stance.DENIES
    if worded == Stance.ENDS:
        return Stance.ENDS
    return clause.stance if clause.stance != Stance.HOLDS else worded


def doubt_about(state: ReadingState, clause: Clause, things: Iterable[Mention]) -> str | None:
    meant = {thing.id for thing in things}
    for unit in clause.sentence:
        if any(rival.id in meant for rival in unit.rivals):
            return f'"{unit.text}" could be any of {len(unit.rivals)} known entities.'
    return None


def with_dates(state: ReadingState, clause: Clause, candidate: Candidate, event: bool) -> Candidate:
    if candidate.stance == Stance.DENIES:
        return candidate
    if candidate.stance == Stance.ENDS:
        end = ending(state, clause)
        undated = not end and clause.says("will")
        doubt = "It gives no date for the end." if undated else None
        return replace(candidate, valid_to=end, doubt=candidate.doubt or doubt)
    held = period(state, clause, event=event or candidate.stance == Stance.CHANGES)
    return replace(candidate, valid_from=held.start, valid_to=held.end)


def memory_type(clause: Clause) -> MemoryType:
    lemmas = {unit.lemma for unit in (*clause.lead, *clause.units)}
    if lemmas & word_list("preferring"):
        return MemoryType.PREFERENCE
    return MemoryType.DECISION if lemmas & word_list("deciding") else MemoryType.FACT


def link(
    state: ReadingState,
    clause: Clause,
    triple: tuple[Mention, str, Mention],
    stance: Stance,
    *,
    event: bool = False,
    successor: Candidate | None = None,
) -> Candidate:
    subject, predicate, thing = triple
    _settle_kinds(state, clause, triple)
    if predicate == "uses" and state.is_home(subject):
        subject = _user_of(state, clause, subject, thing, stance)
    subject, thing = state.linker.current(subject), state.linker.current(thing)
    home = state.named_home
    candidate = Candidate(
        subject=subject,
        predicate=predicate,
        object=thing,
        stance=stance,
        span=clause.span,
        content=sentence_for(subject, predicate, thing),
        type=memory_type(clause),
        about=(home,) if home and home.id not in (subject.id, thing.id) else (),
        successor=successor,
        gist=Topic(home=home.name if home else "").gist,
        doubt=doubt_about(state, clause, (subject, thing)),
        plain=is_plain_link(state, clause, predicate),
    )
    clause.read = True
    return state.add(with_dates(state, clause, candidate, event))


def _settle_kinds(
    state: ReadingState, clause: Clause, triple: tuple[Mention, str, Mention]
) -> None:
    subject, predicate, thing = triple
    for mention, kind in zip((subject, thing), _KINDS.get(predicate, (None, None)), strict=True):
        if kind:
            state.linker.settle(mention, kind)
    if predicate in ("owns", "leads") and state.is_person(thing):
        # Firms and projects are often named after people, but nobody owns a person.
        account = clause.says("account", "accounts")
        state.linker.settle(thing, _ORGANISATION if account else EntityKind.THING)


def _user_of(
    state: ReadingState, clause: Clause, home: Mention, thing: Mention, stance: Stance
) -> Mention:
    """What "we" use may be known of a team, or from before the organisation's name was."""
    said = any(u.cls == Class.NAME and home.id in (t.id for t in u.things) for u in clause.units)
    users = [fact.subject for fact in state.links("uses", object=thing)]
    users = [user for user in users if not said or user.id in (US.id, home.id)]
    if users and home.id not in (user.id for user in users) and (stance in OVER or not said):
        return users[0]
    return state.user if home.id == US.id and not users else home


def restate(
    state: ReadingState,
    clause: Clause,
    fact: KnownFact,
    stance: Stance,
    successor: Candidate | None = None,
) -> Candidate:
    """A candidate for the very claim that a known fact makes."""
    if fact.object:
        triple = (fact.subject, fact.predicate, fact.object)
        return link(state, clause, triple, stance, successor=successor)
    candidate = Candidate(
        subject=fact.subject,
        predicate=fact.predicate,
        value=fact.value,
        stance=stance,
        span=clause.span,
        content=fact.content,
        about=fact.about,
        successor=successor,
        gist=fact.gist,
        doubt=doubt_about(state, clause, (fact.subject, *fact.about)),
    )
    clause.read = True
    return state.add(with_dates(state, clause, candidate, event=False))
