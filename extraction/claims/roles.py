"""Role nouns: "Ada's manager is Bo", "Elm, our auditor", "as head of Ops", "owner: Ada"."""

from collections.abc import Iterator
from dataclasses import replace

from extraction.candidates import Mention
from extraction.claims.holders import APPOINTS, Role, give_role, is_role_noun
from extraction.claims.links import link, stance_of
from extraction.claims.relations import holding_predicate
from extraction.entities.reading_state import ReadingState
from extraction.entities.references import things_in
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Act, Phrase, phrases
from extraction.text.units import Class
from extraction.vocabulary.lexicon import listed, word_list
from graph.claims import EntityKind, Stance

_BRANCHES = listed("relations", "part_of", "roles")
_BECOMES = word_list("becoming")
_COPULAS = ("be", "remain", "stay", *_BECOMES)
_QUALIFYING = word_list("qualifying")


def read_roles(state: ReadingState, clause: Clause) -> None:
    for holders, found, worded, act in _roles(state, clause):
        further = []
        for phrase in found[1:]:
            if phrase.prep not in _QUALIFYING and not phrase.is_date:
                break
            further += [] if phrase.is_date or any(u.value for u in phrase.own) else [phrase]
        some = found[0].own[0].word if found[0].own and further else ""
        if some == "part" and further[0].names and _BRANCHES & {n.lemma for n in further[0].nouns}:
            continue  # "Part of the Sales division" does not make it a division of Sales.
        if some in ("one", "part"):
            found, further = [replace(further[0], preps=())], further[1:]
        if any(noun.word in word_list("former") for noun in found[0].nouns):
            worded = Stance.ENDS
        aside = act is None and clause.form != Form.FRAGMENT
        stance = worded if aside else stance_of(state, clause, worded, act)
        if aside and stance == Stance.HOLDS and any(n.word == "new" for n in found[0].nouns):
            stance = Stance.CHANGES
        was_read = clause.read
        if stance and give_role(Role(state, clause, holders, found[0], further, stance, not act)):
            clause.read = was_read if aside else True


_Found = tuple[tuple[Mention, ...], list[Phrase], Stance, Act | None]


def _roles(state: ReadingState, clause: Clause) -> Iterator[_Found]:
    for act in clause.acts:
        rest = phrases(act.rest)
        yield from _by_copula(clause, act, [p for p in rest if not p.is_date])
        yield from _by_as(state, clause, act, rest)
    found = [*clause.subjects, *phrases(clause.body)]
    for i, phrase in enumerate(found):
        # "her manager Bo", and in notes any noun: "venue Elm Hall".
        own = phrase.own
        if own[1:] and own[-1].cls == Class.NAME and own[-2].cls == Class.NOUN:
            noted = (
                clause.form == Form.FRAGMENT
                and not phrase.preps
                and bool(clause.sibling or clause.lead)
            )
            if (noted or is_role_noun(state, own[-2])) and not state.is_home(own[-1].things[0]):
                beside = [p for p in found[i + 1 : i + 2] if p.prep in ("at", "of")]
                yield own[-1].things, [Phrase((), phrase.units[:-1]), *beside], Stance.HOLDS, None


def read_lists(state: ReadingState, clause: Clause) -> None:
    """ "The Elm account is mine", and "Ops team: Ada, Bo"."""
    act = clause.acts[-1] if clause.subjects and clause.acts else None
    if not act or act.verb.lemma not in ("be", "become", "stay", "remain"):
        return
    rest = [phrase for phrase in phrases(act.rest) if not phrase.is_date]
    stance, subject = stance_of(state, clause), clause.subjects[0]
    if not rest or rest[0].preps or not stance:
        return
    last = rest[0].units[-1]
    if last.cls == Class.GENITIVE or last.word in ("mine", "yours", "his", "hers"):
        owner = rest[0].possessor if last.cls == Class.GENITIVE else last
        for holder in owner.things[:1] if owner else ():
            for thing in things_in(state, subject, loosely=True):
                link(state, clause, (holder, holding_predicate(state, thing), thing), stance)
        return
    people = [thing for phrase in rest for thing in phrase.named if not phrase.preps]
    if (people[1:] or clause.form == Form.PAIR) and any(map(state.is_person, people)):
        teams = [t for t in things_in(state, subject) if state.kind(t) == EntityKind.TEAM]
        for person in people if teams and not subject.possessor else ():
            link(state, clause, (person, "member_of", teams[0]), stance)


def _by_copula(clause: Clause, act: Act, rest: list[Phrase]) -> Iterator[_Found]:
    verb = act.verb.lemma
    if verb not in _COPULAS or not rest or not clause.subjects:
        return
    worded = Stance.CHANGES if verb in _BECOMES else Stance.HOLDS
    past = act.verb.word in ("was", "were") and not (clause.parent or clause.negated)
    if past and clause.stance == Stance.HOLDS:
        worded = Stance.ENDS
    subject, first = clause.subjects[0], rest[0]
    if subject.named:
        # "Elm has switched its supplier" does not make Elm the supplier.
        holds = act.passive or verb in ("be", "remain", "stay", "become")
        given = first.prep == "" or (verb, first.prep) == ("promote", "to")
        if holds and given and first.nouns and not first.named:
            yield subject.named, rest, worded, act
    elif subject.nouns:
        value = next((p for p in rest if p.prep == "to"), first) if verb in _BECOMES else first
        if value.named and (not value.prep or (value.prep == "to" and verb in _BECOMES)):
            after = [p for p in rest[rest.index(value) + 1 :] if p.prep in ("for", "at", "on")]
            yield value.named, [*clause.subjects, *after], worded, act


def _by_as(state: ReadingState, clause: Clause, act: Act, rest: list[Phrase]) -> Iterator[_Found]:
    i = next((i for i, phrase in enumerate(rest) if phrase.prep == "as" and phrase.nouns), None)
    if i is None or any(unit.value and not unit.is_date for unit in rest[i].units):
        return
    verb, subject = act.verb.lemma, clause.subjects[0].named if clause.subjects else ()
    named = [p for p in rest[:i] if p.named and p.prep not in ("from", "instead of", "of", "at")]
    replaced = act.passive and verb == "replace"
    chosen = verb in APPOINTS or not subject or state.is_home(subject[0]) or replaced
    people = [p for p in named if state.is_person(p.named[0])]
    holders = (people or named)[-1].named if named and chosen else subject
    if verb == "use" or not holders:
        return
    firms = [p for p in rest[:i] if p.named and p.named != holders and p not in people]
    joined = firms if verb in ("join", "start", "work") else []
    if subject and holders != subject and verb in ("sign", "land", "win", "onboard"):
        joined = [] if clause.subjects[0].units[0].cls == Class.PRON else clause.subjects[:1]
    found = [*rest[i:], *(replace(p, preps=("at",)) for p in joined)]
    yield holders, found, _worded_by(act, succeeded=bool(named)), act


def _worded_by(act: Act, succeeded: bool) -> Stance:
    """Whether the verb before "as" has someone hold a role, take it or give it up."""
    verb, words = act.verb.lemma, [unit.word for unit in act.rest]
    takes = (verb == "replace" and (succeeded or not act.passive)) or words[:1] in (["up"], ["in"])
    out = verb == "be" and ("out" in words or "done" in words)
    if out or (verb in word_list("stepping_down") and not takes):
        return Stance.ENDS
    return Stance.HOLDS if verb in word_list("staying") else Stance.CHANGES
