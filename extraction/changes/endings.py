"""Departures, cancellations and returns. The judge finds those that are told in rarer words."""

from collections.abc import Sequence

from extraction.candidates import Mention
from extraction.claims.frames import Frame
from extraction.claims.links import link, restate, stance_of
from extraction.claims.relations import frame_stance
from extraction.claims.slots import is_valued
from extraction.claims.wording import nouns_of
from extraction.context import KnownFact
from extraction.entities.reading_state import ReadingState
from extraction.entities.references import things_in
from extraction.entities.topics import ideas, name_ideas, topic_in
from extraction.text.clauses import Clause
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class
from extraction.vocabulary.lexicon import NEWCOMERS, Phrasebook, event_words, word_list
from graph.claims import EntityKind, Stance
from graph.policy import ROLES

_TIES = event_words("ties")
_LAST_DAY = Phrasebook((entry, True) for entry in event_words("last_day"))


def valued_by(state: ReadingState, thing: Mention) -> list[KnownFact]:
    return [fact for fact in state.facts if state.counts(fact) and is_valued(fact, thing)]


def concerning(facts: list[KnownFact], qualifiers: Sequence[Phrase]) -> list[KnownFact]:
    """Those that "as auditor" or "on the Elm account" picks out."""
    units = [unit for phrase in qualifiers for unit in phrase.units]
    named = (name_ideas(t.name) for u in units if u.cls == Class.NAME for t in u.things)
    words = frozenset(ideas(nouns_of(units))).union(*named)
    if not words:
        return facts

    def overlap(fact: KnownFact) -> int:
        topic = topic_in(fact.gist, fact.predicate, fact.subject.name)
        theirs = (
            name_ideas(fact.object.name)
            if fact.object
            else topic.own_ideas.keys() | topic.named_ideas
        )
        return len(words & theirs)

    most = max(map(overlap, facts), default=0)
    return [fact for fact in facts if most and overlap(fact) == most]


def qualifiers_of(frame: Frame, *besides: Phrase | None) -> list[Phrase]:
    wanted = ("as", "for", "on", "at", "in", "of")
    return [phrase for phrase in frame.rest if phrase.prep in wanted and phrase not in besides]


def _tied(
    state: ReadingState, phrase: Phrase | None, rest: Sequence[Phrase]
) -> tuple[Mention, ...]:
    """The other party, in "Elm", "the Elm contract" or "our contract with Elm"."""
    if not phrase or not all(noun.lemma in _TIES or noun.word == "old" for noun in phrase.nouns):
        return ()
    owner = [phrase.possessor] if phrase.possessor and phrase.nouns else []
    named = (
        phrase.names
        + [n for p in rest[:1] if p.prep == "with" and phrase.nouns for n in p.names]
        + owner
    )
    return next((u.things for u in named if u.things and not state.is_home(u.things[0])), ())


def _end_ties(frame: Frame, thing: Mention, qualifiers: Sequence[Phrase] = ()) -> bool:
    state = frame.state
    stance = frame_stance(frame, Stance.ENDS)
    valued = valued_by(state, thing)
    facts = concerning(valued, qualifiers) or valued
    if len(facts) == len(valued):
        facts += state.live("uses", object=thing) + state.live("customer_of", subject=thing)
        facts += [f for f in state.live("customer_of", object=thing) if state.is_home(f.subject)]
    for fact in facts if stance else ():
        restate(state, frame.clause, fact, stance or Stance.ENDS)
    return bool(facts)


def read_severance(frame: Frame) -> bool:
    state = frame.state
    if frame.after("to") and frame.words[0] != "lose":
        return False
    if any(u.value and u.value.key.startswith("weekly") for u in frame.clause.body):
        return False  # What is "closed on Fridays" has not closed down.
    things = _tied(state, frame.object, frame.rest[1:])
    ended = [
        _end_ties(frame, thing, qualifiers_of(frame))
        for thing in things
        if not state.is_surely_person(thing)
    ]
    return any(ended)


def read_lapse(frame: Frame) -> bool:
    state = frame.state
    if (
        frame.object
        and not all(n.lemma in _TIES for n in frame.object.nouns or frame.object.own)
        and not (frame.object.named and state.is_home(frame.object.named[0]))
    ):
        return False
    if (frame.words == ("go",) and frame.rest) or (
        frame.words == ("be", "out") and frame.rest and not frame.after("as")
    ):
        return False
    things = _tied(state, frame.subject, frame.clause.subjects[1:])
    ended = [
        _end_ties(frame, t, qualifiers_of(frame)) for t in things if not state.is_surely_person(t)
    ]
    return any(ended)


def depart(
    state: ReadingState,
    clause: Clause,
    person: Mention,
    stance: Stance | None,
    firm: Mention | None = None,
) -> bool:
    """Leaving with no employer named is leaving the known one."""
    jobs = [fact.object for fact in state.live("works_at", subject=person) if fact.object]
    roles = state.links(*ROLES, subject=person) or state.links("reports_to", object=person)
    firm = firm or next(iter(jobs), state.home if roles else None)
    if not stance:
        return True
    if firm:
        link(state, clause, (person, "works_at", firm), stance)
    valued = valued_by(state, person) if not firm else []
    for fact in valued:
        restate(state, clause, fact, stance)
    return bool(firm or valued)


def read_departure(frame: Frame) -> bool:
    state, phrase = frame.state, frame.object
    generic = phrase and phrase.head and phrase.head.lemma in word_list("employers")
    elsewhere = frame.after("for", "at", "with", "as", "from")
    if (phrase and not generic) or elsewhere or not frame.subject:
        return False
    if frame.words[0] == "finish" and not any(unit.is_date for unit in frame.clause.body):
        return False
    if frame.clause.says("early", "late") and not generic:
        return False
    people = [actor for actor in frame.actors if state.is_person(actor)]
    ended = [
        depart(state, frame.clause, person, frame_stance(frame, Stance.ENDS)) for person in people
    ]
    return any(ended)


def read_return(frame: Frame) -> bool:
    """ "Elm is back" revives the tie that had ended."""
    state, back = frame.state, frame.clause.says("back") or frame.words[0] in ("return", "rejoin")
    for actor in frame.actors if back and not (frame.object or frame.clause.negated) else ():
        ties = state.links("works_at", "customer_of", subject=actor)
        ties += state.links("uses", object=actor)
        if ties and not any(map(state.counts, ties)):
            return bool(restate(state, frame.clause, ties[0], Stance.CHANGES))
    return False


def read_last_day(state: ReadingState, clause: Clause) -> bool:
    """ "Friday is Ada's last day at Elm"."""
    if not any(_LAST_DAY.within(clause.units)):
        return False
    found = [*clause.subjects, *phrases(clause.body)]
    people = [t for u in clause.units for t in u.things if state.is_person(t)]
    people = people or ([state.author] if state.author else [])
    place = next(
        (p for p in found if p.prep in ("at", "with", "on", "in") and things_in(state, p)), None
    )
    stance = stance_of(state, clause, Stance.ENDS)
    if (
        not people
        or not stance
        or not (state.links(subject=people[0]) or place or valued_by(state, people[0]))
    ):
        return False
    thing = things_in(state, place)[0] if place else None
    if thing and state.kind(thing) in (EntityKind.TEAM, EntityKind.PROJECT):
        return bool(link(state, clause, (people[0], "member_of", thing), stance))
    return depart(state, clause, people[0], stance, thing)


def welcome(state: ReadingState) -> None:
    """After "two new starters at Elm", the people described work there."""
    for i, clause in enumerate(state.clauses):
        found = phrases(clause.lead + clause.units)
        if not clause.asserted or not any(n.lemma in NEWCOMERS for p in found for n in p.nouns):
            continue
        firms = [
            t for p in found if p.prep in ("at", "to") for t in p.named if not state.is_person(t)
        ]
        people = (t for later in state.clauses[i:] for p in later.subjects[:1] for t in p.named)
        for person in filter(state.is_person, people) if firms else ():
            if person.id not in state.linker.known and state.kind(firms[0]) != EntityKind.TEAM:
                link(state, clause, (person, "works_at", firms[0]), Stance.HOLDS)
