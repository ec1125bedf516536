"""What it means to hold a role: a relationship, a job title, or an attribute's value."""

from dataclasses import dataclass
from functools import lru_cache

from extraction.candidates import Mention, Value
from extraction.claims.frames import Wording, own_wordings
from extraction.claims.links import OVER, link
from extraction.claims.literals import best_match, give_value
from extraction.claims.matching import Said
from extraction.claims.purposes import former_values, said_of
from extraction.claims.relations import holding_predicate
from extraction.claims.wording import in_context, phrase_words
from extraction.clauses.small_talk import is_chatty, is_small_talk
from extraction.entities.reading_state import US, ReadingState
from extraction.entities.references import things_in
from extraction.entities.topics import Topic, is_empty
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class, Unit
from extraction.values.finder import text_key
from extraction.vocabulary.lexicon import TITLES, Phrasebook, entries, event_words, table
from graph.claims import EntityKind, Stance
from graph.policy import Predicate

_SERVICES, _PEOPLE, APPOINTS = map(event_words, ("services", "people", "appoints"))
_PASSING = (
    "acting",
    "interim",
    "direct",
    "sole",
    "permanent",
    "paying",
    "proud",
    "full",
    "former",
    "ex",
)
_COUNTERPARTS = ("contact", "champion", "sponsor", "buyer", "signer", "signatory")
_NOT_YET = ("potential", "prospective", "possible", "future", "target", "trial", "lapsed")
_FIRMS = (EntityKind.ORGANISATION, EntityKind.THING)


@lru_cache(256)
def _nouns(predicates: tuple[Predicate, ...]) -> Phrasebook[Wording]:
    own = [
        (entry, Wording(predicate.name))
        for predicate in predicates
        for entry, is_verb in own_wordings(predicate)
        if entry and not is_verb and not predicate.literal
    ]
    built_in = [
        (entry, Wording(name, inverse=key != "roles"))
        for name, section in table("relations").items()
        for key in ("roles", "inverse_roles")
        for entry in entries(section.get(key, ""))
    ]
    return Phrasebook(own + built_in)


def is_role_noun(state: ReadingState, unit: Unit) -> bool:
    listed = any(
        not words[1:] for words, _ in _nouns(state.context.policy.predicates).starting(unit)
    )
    return listed or unit.lemma in TITLES or unit.lemma in _SERVICES or unit.lemma in _PEOPLE


@dataclass(frozen=True)
class Role:
    """Somebody or something in a role, and the phrases that say which."""

    state: ReadingState
    clause: Clause
    holders: tuple[Mention, ...]
    phrase: Phrase
    further: list[Phrase]
    stance: Stance
    aside: bool = False
    """Whether the role only stands beside the name, with no verb to tie them."""

    @property
    def nouns(self) -> list[Unit]:
        return [n for n in self.phrase.nouns if not is_empty(n.lemma) and n.word not in _PASSING]

    @property
    def scopes(self) -> list[tuple[str, Mention]]:
        """The entities that it is a role of, each with the preposition that says how."""
        owner = self.phrase.possessor
        found = [("", thing) for name in self.phrase.names for thing in name.things]
        found += [(p.prep, t) for p in self.further for u in p.units for t in u.things]
        found += [("'s", thing) for thing in (owner.things if owner else ())]
        holders = {holder.id for holder in self.holders}
        return [(prep, thing) for prep, thing in found if thing.id not in holders]


def give_role(role: Role) -> bool:
    state, nouns = role.state, role.nouns
    if not nouns:
        return _possession(role)
    wordings = _nouns(state.context.policy.predicates)
    options = [
        (start, wording) for start, end, wording in wordings.within(nouns) if end == len(nouns)
    ]
    for start, wording in options:
        if pairs := _pairs(role, wording, nouns[:start]):
            predicate = wording.meaning
            for subject, thing in pairs:
                if predicate in ("leads", "owns") and nouns[-1].lemma == "manager":
                    loose = (
                        nouns[-1].lemma not in ("owner", "lead", "leader", "head")
                        or start < len(nouns) - 1
                    )
                    predicate = (
                        holding_predicate(state, thing, predicate == "leads")
                        if loose
                        else predicate
                    )
                link(state, role.clause, (subject, predicate, thing), role.stance)
            _employer(role, besides=pairs[0][1])
            return True
    # "New analyst Ada starts today" is one analyst of several.
    one_of = role.phrase.indefinite or (
        role.phrase.units[0].word == "new"
        and not role.scopes
        and role.holders[0] in (role.clause.subjects[0].named if role.clause.subjects else ())
    )
    return not role.holders[1:] and (_title(role) if one_of else _attribute(role))


def _possession(role: Role) -> bool:
    """ "Atlas is Ada's"."""
    state, owner = role.state, role.phrase.possessor
    if not owner or not owner.things or not state.is_person(owner.things[0]):
        return False
    for thing in role.holders:
        link(
            state,
            role.clause,
            (owner.things[0], holding_predicate(state, thing), thing),
            role.stance,
        )
    return True


def _pairs(role: Role, wording: Wording, modifiers: list[Unit]) -> list[tuple[Mention, Mention]]:
    state, predicate = role.state, wording.meaning
    personal = predicate == "reports_to" or wording.inverse
    is_person = state.is_person if personal else state.is_surely_person
    people = [thing for _, thing in role.scopes if is_person(thing)]
    others = [(prep, thing) for prep, thing in role.scopes if not is_person(thing)]
    person_holds = any(map(state.is_person, role.holders))
    if wording.inverse:
        owners = people or ([t for _, t in others] if predicate in ("based_in", "part_of") else [])
        if not role.scopes and role.clause.form == Form.PAIR:
            implied = state.person if predicate != "based_in" else state.person or state.focus
            owners = [implied] if implied else []
        if (
            predicate == "based_in"
            and not owners
            and role.nouns[-1].lemma in ("hq", "headquarters")
        ):
            owners = [state.home]
        if modifiers or (
            (predicate == "reports_to") != person_holds
            and any(h.id in state.linker.known for h in role.holders)
        ):
            return []
        if (
            predicate == "based_in"
            and not people
            and role.nouns[-1].lemma in ("office", "site", "location")
            and not role.nouns[1:]
        ):
            return []
        return [(owner, holder) for owner in owners[:1] for holder in role.holders]
    if predicate == "reports_to":
        scopes = people[:1] if not modifiers else []
    elif predicate in ("works_at", "customer_of", "part_of", "uses"):
        modifiers = [m for m in modifiers if (predicate == "works_at" or m.word in _NOT_YET)]
        if modifiers and (predicate != "works_at" or not role.phrase.indefinite):
            return []
        if predicate == "works_at" and not person_holds:
            return []
        scopes = [thing for _, thing in others][:1] or (
            [state.home]
            if predicate in ("works_at", "customer_of") and not people and not role.further
            else []
        )
    else:
        scopes = _held(role, predicate, modifiers, others)
    return [(holder, scope) for holder in role.holders for scope in scopes]


def _held(
    role: Role, predicate: str, modifiers: list[Unit], named: list[tuple[str, Mention]]
) -> list[Mention]:
    """What a lead, an owner or a member is one of."""
    state = role.state
    if role.phrase.indefinite and predicate != "member_of":
        return []
    elsewhere = any(
        p == "at" and state.kind(t) in _FIRMS and not state.is_home(t) for p, t in named
    )
    if elsewhere and (named[1:] or role.further[1:] or predicate == "owns" or modifiers):
        return []
    if modifiers:
        words = [u for u in role.phrase.own if u.start <= modifiers[-1].start]
        grouped = [
            n
            for n in role.nouns[len(modifiers) : -1]
            if n.lemma in ("team", "project", "crew", "shift")
        ]
        return list(
            things_in(
                state, Phrase((), words + grouped), loosely=bool(grouped) or predicate == "owns"
            )
        )
    if role.phrase.names:
        return [thing for prep, thing in named if not prep]
    for phrase in role.further:
        things = things_in(state, phrase, loosely=phrase.prep != "at")
        if (things and not state.is_person(things[0])) or (
            things and things[0].id not in state.linker.known
        ):
            return list(things)
    owners = [
        thing for _, thing in named if not state.is_home(thing) or role.nouns[-1].lemma == "ceo"
    ]
    owner = role.phrase.possessor
    if owner and owner.cls == Class.NOUN:
        return list(
            things_in(
                state,
                Phrase((), role.phrase.units[: role.phrase.units.index(owner) + 1]),
                loosely=True,
            )
        )
    implied = None
    if not role.scopes and not role.further:
        spoken = (t for u in role.clause.sentence if u.cls == Class.NAME for t in u.things)
        led = (
            t
            for t in spoken
            if state.links("leads", "owns", object=t) or state.kind(t) == EntityKind.TEAM
        )
        implied = next(led, state.focus)
    if not owners and role.clause.form == Form.PAIR and role.clause.section and not role.further:
        titles = phrases(role.clause.section)
        if (
            things := things_in(state, titles[0], loosely=predicate != "member_of")
            if len(titles) == 1
            else ()
        ):
            return list(things)
    return owners[:1] or (
        [implied] if implied and not state.is_home(implied) and implied not in role.holders else []
    )


def _employer(role: Role, besides: Mention | None = None) -> None:
    """Whoever has a role "at" an organisation works there."""
    state, holder = role.state, role.holders[0]
    firms = [
        t for prep, t in role.scopes if prep == "at" and state.kind(t) in _FIRMS and t != besides
    ]
    if not firms or not state.is_person(holder) or role.stance in OVER:
        return
    if (
        not state.live("works_at", subject=holder)
        or role.phrase.indefinite
        or (role.stance == Stance.CHANGES and state.links("works_at", object=firms[0]))
    ):
        link(state, role.clause, (holder, "works_at", firms[0]), role.stance)


def _is_figurative(role: Role) -> bool:
    """ "You're a star": in small talk, only a noun that is known to be a role is taken for one."""
    state, clause = role.state, role.clause
    idle = "opinion" in clause.cues or (is_small_talk(state, clause) and is_chatty(state))
    made = bool(clause.acts) and clause.acts[-1].verb.lemma == "make" and role.phrase.indefinite
    return (idle or made) and not is_role_noun(state, role.nouns[-1])


def _title(role: Role) -> bool:
    """ "Ada is a nurse" says what Ada is. There may be other nurses."""
    state, holder = role.state, role.holders[0]
    if _is_figurative(role):
        return False
    if role.nouns[-1].lemma in _SERVICES and not state.is_person(holder):
        link(state, role.clause, (state.home, "uses", holder), role.stance)
        return True
    if not (state.is_person(holder) or role.nouns[-1].lemma in TITLES):
        return False
    state.linker.settle(holder, EntityKind.PERSON)
    title = " ".join(noun.text for noun in role.nouns)
    topic = Topic(names=(holder.name,), naming=("job", "title"))
    said = Said(topic=topic, value=Value(title, text_key(title)), news=role.stance != Stance.HOLDS)
    give_value(state, role.clause, said, role.stance, plain=is_role_noun(state, role.nouns[-1]))
    for prep, thing in role.scopes:
        kind = state.kind(thing)
        if kind in (EntityKind.TEAM, EntityKind.PROJECT) and role.stance not in OVER:
            link(state, role.clause, (holder, "member_of", thing), role.stance)
        elif prep in ("at", "with", "for") and kind in _FIRMS and role.stance not in OVER:
            link(state, role.clause, (holder, "works_at", thing), role.stance)
    return True


def _attribute(role: Role) -> bool:
    """A role that one holds at a time is an attribute, with the holder as its value."""
    state, clause, holder = role.state, role.clause, role.holders[0]
    head = role.nouns[-1]
    definite = role.phrase.units[0].cls in (Class.DET, Class.POSS) or role.phrase.possessor
    if head.cls != Class.NOUN or not (
        definite
        or is_role_noun(state, head)
        or role.further
        or role.phrase in clause.subjects
        or not clause.subject
        or role.phrase.preps
    ):
        return False
    if _is_figurative(role):
        return False
    old = {name.things[0].id for name in former_values(state, clause)}
    ranked = sorted(role.scopes, key=lambda scope: (state.is_home(scope[1]), scope[0] != "at"))
    spoken = {
        t.id
        for p in (role.phrase, *role.further)
        for u in p.units
        if u.cls == Class.NAME
        for t in u.things
    }
    names = [
        t.name for _, t in ranked if t.id not in old and (t.id in spoken or not state.is_home(t))
    ]
    names = names or [t.name for u in clause.lead for t in u.things if not state.is_person(t)][-1:]
    topic = Topic(
        names=tuple(dict.fromkeys(names)),
        naming=tuple(phrase_words([u for u in role.phrase.units if u.word not in _PASSING])),
        scope=tuple(w for p in role.further for w in phrase_words(p.units) if w != "end"),
    )
    if not topic.naming:
        return False
    said = said_of(state, clause, in_context(state, clause, topic), holder, role.stance)
    match = best_match(state, said)
    if not match and role.stance in OVER:
        state.topic = said.topic
        return True
    label = " ".join(
        n.text for n in role.phrase.own if not n.things and n.word not in ("new", *_PASSING)
    )
    label += "".join(
        " ".join(
            ["", p.prep, *(u.things[0].name if u.cls == Class.NAME else u.text for u in p.units)]
        )
        for p in role.further
    )
    owned = bool(role.phrase.possessor) and not role.phrase.names
    beside = role.aside or clause.form == Form.APPOSITION
    listed = is_role_noun(state, head) and len(label.split()) < 9 and (owned or not beside)
    plain = listed or (False if beside else None)
    written = f"the {label} is {said.value.text}"
    claim = give_value(state, clause, said, role.stance, written, match, plain=plain)
    if head.lemma in TITLES or head.lemma in _PEOPLE:
        state.linker.settle(holder, EntityKind.PERSON)
    if role.stance not in OVER:
        owner = claim.subject if role.scopes or state.home.id == US.id else state.home
        if head.lemma in _SERVICES and not state.is_surely_person(holder):
            link(state, clause, (owner, "uses", holder), role.stance)
        theirs = (
            claim.subject.id != US.id
            and not state.is_home(claim.subject)
            and state.kind(claim.subject) in _FIRMS
        )
        if head.lemma in _COUNTERPARTS and theirs and not state.links("works_at", subject=holder):
            link(state, clause, (holder, "works_at", claim.subject), Stance.HOLDS)
    _employer(role)
    return True
