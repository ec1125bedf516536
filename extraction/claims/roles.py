"""Role nouns: "Ada's manager is Bo", "Elm, our auditor", "as head of Ops", "owner: Ada"."""

from collections.abc import Iterator
from dataclasses import replace

from extraction.candidates import Mention
from extraction.claims.holders import APPOINTS, Role, give_role, is_role_noun
from extraction.claims.links import stance_of
from extraction.entities.reading_state import ReadingState
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Act, Phrase, phrases
from extraction.text.units import Class
from extraction.vocabulary.lexicon import listed
from graph.claims import Stance

_STEPS_DOWN = frozenset(
    {"step", "stand", "leave", "resign", "retire", "quit", "finish", "remove", "drop", "replace"}
)
_BRANCHES = listed("relations", "part_of", "roles")
_BECOMES = ("become", "appoint", "name", "make", "elect", "promote", "change", "switch")
_COPULAS = ("be", "remain", "stay", *_BECOMES)
_QUALIFYING = ("of", "for", "at", "on", "in", "with", "to", "over", "within")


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
        if any(
            noun.word in ("former", "ex", "old", "previous", "outgoing") for noun in found[0].nouns
        ):
            worded = Stance.ENDS
        aside = act is None and clause.form != Form.FRAGMENT
        stance = (
            (worded if worded == Stance.ENDS else Stance.HOLDS)
            if aside
            else stance_of(state, clause, worded, act)
        )
        if aside and stance == Stance.HOLDS and any(n.word == "new" for n in found[0].nouns):
            stance = Stance.CHANGES
        was_read = clause.read
        if stance and give_role(Role(state, clause, holders, found[0], further, stance, not act)):
            for unit in (unit for phrase in (found[0], *further) for unit in phrase.nouns):
                unit.used = True
            clause.read = was_read if aside else True


_Found = tuple[tuple[Mention, ...], list[Phrase], Stance, Act | None]


def _roles(state: ReadingState, clause: Clause) -> Iterator[_Found]:
    for act in clause.acts:
        rest = phrases(act.rest)
        yield from _by_copula(state, clause, act, [p for p in rest if not p.is_date])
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


def _by_copula(
    state: ReadingState, clause: Clause, act: Act, rest: list[Phrase]
) -> Iterator[_Found]:
    verb = act.verb.lemma
    if verb not in _COPULAS or not rest:
        return
    worded = Stance.CHANGES if verb in _BECOMES else Stance.HOLDS
    past = act.verb.word in ("was", "were") and not (clause.parent or clause.negated)
    if past and clause.stance == Stance.HOLDS:
        worded = Stance.ENDS
    subjects, first = clause.subjects, rest[0]
    if verb in _BECOMES[1:6] and not act.passive and first.names and not first.preps:
        # "We made Ada team lead", "promoted Ada to team lead".
        name = first.names[0]
        trailing = [unit for unit in first.units if unit.start > name.start]
        found = [Phrase((), trailing), *rest[1:]] if trailing else rest[1:]
        if found and found[0].prep in ("", "to") and found[0].nouns:
            yield name.things, found, worded, act
    elif not subjects:
        return
    elif (
        subjects[0].named
        and not first.named
        and first.prep in ("", "to" if verb == "promote" else "")
    ):
        # "Elm has switched its supplier" does not make Elm the supplier.
        if (first.nouns or first.possessor) and verb not in ("change", "switch"):
            yield subjects[0].named, rest, worded, act
    elif (
        subjects[0].named
        and first.prep in ("on", "among")
        and first.head
        and is_role_noun(state, first.head)
    ):
        if first.head.lemma in ("staff", "payroll") or first.prep == "among":
            yield subjects[0].named, rest, worded, act
    elif subjects[0].nouns and not subjects[0].named:
        value = next((p for p in rest if p.prep == "to"), first) if verb in _BECOMES else first
        if value.named and value.prep in ("", "to") and (verb in _BECOMES or not value.prep):
            after = [p for p in rest[rest.index(value) + 1 :] if p.prep in ("for", "at", "on")]
            yield value.named, [*subjects, *after], worded, act


def _by_as(state: ReadingState, clause: Clause, act: Act, rest: list[Phrase]) -> Iterator[_Found]:
    i = next(
        (i for i, phrase in enumerate(rest) if phrase.prep in ("as", "among") and phrase.nouns),
        None,
    )
    if i is None or any(unit.value and not unit.is_date for unit in rest[i].units):
        return
    verb = act.verb.lemma
    subject = clause.subjects[0].named if clause.subjects else ()
    named = [p for p in rest[:i] if p.named and p.prep not in ("from", "instead of", "of", "at")]
    chosen = (
        verb in APPOINTS
        or not subject
        or state.is_home(subject[0])
        or (act.passive and verb == "replace")
    )
    people = [p for p in named if state.is_person(p.named[0])]
    holders = (people or named)[-1].named if named and chosen else subject
    if verb == "use" or not holders or (rest[i].prep == "among" and verb != "count"):
        return
    out = verb == "be" and any(unit.word in ("out", "done") for unit in act.rest)
    succeeded = (verb == "replace" and (named or not act.passive)) or any(
        u.word in ("up", "in") for u in act.rest[:1]
    )
    if out or (verb in _STEPS_DOWN and not succeeded):
        worded = Stance.ENDS
    else:
        steady = verb in (
            "be",
            "work",
            "serve",
            "act",
            "continue",
            "stay",
            "remain",
            "count",
            "list",
            "keep",
        )
        worded = Stance.HOLDS if steady else Stance.CHANGES
    joined = [
        p
        for p in rest[:i]
        if p.named
        and p.named != holders
        and verb in ("join", "start", "work")
        and not state.is_person(p.named[0])
    ]
    if chosen and subject and holders != subject and verb in ("sign", "land", "win", "onboard"):
        joined = [] if clause.subjects[0].units[0].cls == Class.PRON else clause.subjects[:1]
    yield (
        holders,
        [rest[i], *rest[i + 1 :], *(replace(p, preps=("at",)) for p in joined)],
        worded,
        act,
    )
