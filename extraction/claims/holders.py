"""What it means to hold a role: a relationship, a job title, or an attribute's value."""

from collections.abc import Sequence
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
from extraction.entities.linking import GROUP_WORDS
from extraction.entities.reading_state import US, ReadingState
from extraction.entities.references import things_in
from extraction.entities.topics import Topic, is_empty
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class, Unit
from extraction.values.finder import text_key
from extraction.vocabulary.lexicon import TITLES, Phrasebook, entries, event_words, table, word_list
from graph.claims import EntityKind, Stance
from graph.policy import Predicate

_SERVICES, _PEOPLE, APPOINTS = map(event_words, ("services", "people", "appoints"))
_PASSING = word_list("passing")
_COUNTERPARTS = word_list("counterparts")
_NOT_YET = word_list("not_yet")
_Pair = tuple[Mention, Mention]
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
    for start, end, wording in _nouns(state.context.policy.predicates).within(nouns):
        find = _inverse_pairs if wording.inverse else _pairs
        if end < len(nouns) or not (pairs := find(role, wording.meaning, nouns[:start])):
            continue
        for subject, thing in pairs:
            predicate = wording.meaning
            if predicate in ("leads", "owns") and nouns[-1].lemma == "manager":
                predicate = holding_predicate(state, thing, predicate == "leads")
            link(state, role.clause, (subject, predicate, thing), role.stance)
        _employer(role, besides=pairs[0][1])
        return True
    if not nouns or role.holders[1:]:
        return False
    # "New analyst Ada starts today" is one analyst of several.
    newcomer = role.aside and role.phrase.units[0].word == "new" and not role.scopes
    return _title(role) if role.phrase.indefinite or newcomer else _attribute(role)


def _inverse_pairs(role: Role, predicate: str, modifiers: list[Unit]) -> list[_Pair]:
    """ "Ada's manager is Bo", "Elm's head office is York"."""
    state = role.state
    owners = [thing for _, thing in role.scopes if state.is_person(thing)]
    vague = role.nouns[-1].lemma in ("office", "site", "location") and not role.nouns[1:]
    if not owners and predicate in ("based_in", "part_of") and not vague:
        owners = [thing for _, thing in role.scopes]
    if not role.scopes and role.clause.form == Form.PAIR and state.person:
        owners = [state.person]
    known = any(holder.id in state.linker.known for holder in role.holders)
    misfit = (predicate == "reports_to") != any(map(state.is_person, role.holders))
    if modifiers or (known and misfit):
        return []
    return [(owner, holder) for owner in owners[:1] for holder in role.holders]


def _pairs(role: Role, predicate: str, modifiers: list[Unit]) -> list[_Pair]:
    state = role.state
    others = [(prep, thing) for prep, thing in role.scopes if not state.is_surely_person(thing)]
    if predicate == "reports_to":
        scopes = [thing for _, thing in role.scopes if state.is_person(thing) and not modifiers][:1]
    elif predicate in ("works_at", "customer_of", "part_of", "uses"):
        job = predicate == "works_at"
        qualified = any(job or m.word in _NOT_YET for m in modifiers)
        if qualified or (job and not any(map(state.is_person, role.holders))):
            return []
        ours = (job or predicate == "customer_of") and not role.scopes and not role.further
        scopes = [state.home] if ours else [thing for _, thing in others][:1]
    else:
        scopes = list(_held(role, predicate, modifiers, others))
    return [(holder, scope) for holder in role.holders for scope in scopes]


def _held(
    role: Role, predicate: str, modifiers: list[Unit], named: list[tuple[str, Mention]]
) -> Sequence[Mention]:
    """What a lead, an owner or a member is one of."""
    state = role.state
    if role.phrase.indefinite and predicate != "member_of":
        return []
    firms = [t for prep, t in named if prep == "at" and state.kind(t) in _FIRMS]
    elsewhere = not all(map(state.is_home, firms))
    if elsewhere and (named[1:] or role.further[1:] or predicate == "owns" or modifiers):
        return []
    if modifiers:
        words = [u for u in role.phrase.own if u.start <= modifiers[-1].start]
        group = [n for n in role.nouns[len(modifiers) : -1] if n.lemma in GROUP_WORDS]
        loosely = bool(group) or predicate == "owns"
        return things_in(state, Phrase((), words + group), loosely=loosely)
    if role.phrase.names:
        return [thing for prep, thing in named if not prep]
    for phrase in role.further:
        things = things_in(state, phrase, loosely=phrase.prep != "at")
        if things and not (state.is_person(things[0]) and things[0].id in state.linker.known):
            return things
    if role.scopes or role.further or role.phrase.possessor:
        return [thing for _, thing in named if not state.is_home(thing)][:1]
    return _implied(role, predicate)


def _implied(role: Role, predicate: str) -> Sequence[Mention]:
    """What a bare "owner" or "lead" is of: its heading, or what is being spoken of."""
    state, titles = role.state, phrases(role.clause.section)
    headed = role.clause.form == Form.PAIR and len(titles) == 1
    if headed and (things := things_in(state, titles[0], loosely=predicate != "member_of")):
        return things
    spoken = (t for u in role.clause.sentence if u.cls == Class.NAME for t in u.things)
    held = (t for t in spoken if state.links("leads", "owns", object=t))
    thing = next(held, state.focus)
    return [thing] if thing and not state.is_home(thing) and thing not in role.holders else []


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


def _title(role: Role) -> bool:
    """ "Ada is a nurse" says what Ada is. There may be other nurses."""
    state, holder = role.state, role.holders[0]
    if role.nouns[-1].lemma in _SERVICES and not state.is_person(holder):
        link(state, role.clause, (state.home, "uses", holder), role.stance)
        return True
    # "You're a star" gives no job title.
    if role.nouns[-1].lemma not in TITLES | _PEOPLE:
        return False
    state.linker.settle(holder, EntityKind.PERSON)
    title = " ".join(noun.text for noun in role.nouns)
    topic = Topic(names=(holder.name,), naming=("job", "title"))
    said = Said(topic=topic, value=Value(title, text_key(title)), news=role.stance != Stance.HOLDS)
    give_value(
        state,
        role.clause,
        said,
        role.stance,
        None,
        best_match(state, said),
        plain=not role.clause.says("need"),
    )
    for prep, thing in role.scopes:
        kind = state.kind(thing)
        if kind in (EntityKind.TEAM, EntityKind.PROJECT) and role.stance not in OVER:
            link(state, role.clause, (holder, "member_of", thing), role.stance)
        elif prep in ("at", "with", "for") and kind in _FIRMS and role.stance not in OVER:
            link(state, role.clause, (holder, "works_at", thing), role.stance)
    return True


def _attribute(role: Role) -> bool:
    """A role that one holds at a time is an attribute, with the holder as its value."""
    state, clause, head = role.state, role.clause, role.nouns[-1]
    listed = is_role_noun(state, head)
    definite = role.phrase.units[0].cls in (Class.DET, Class.POSS) or role.phrase.possessor
    named = definite or role.further or role.phrase in clause.subjects or not clause.subject
    topic = _topic(role)
    if head.cls != Class.NOUN or not topic.naming or not (listed or named):
        return False
    said = said_of(state, clause, in_context(state, clause, topic), role.holders[0], role.stance)
    match = best_match(state, said)
    if not match and role.stance in OVER:
        return True
    words = [n.text for n in role.phrase.own if not n.things and n.word not in ("new", *_PASSING)]
    for phrase in role.further:
        full = (u.things[0].name if u.cls == Class.NAME else u.text for u in phrase.units)
        words += [phrase.prep, *full]
    beside = role.aside or clause.form == Form.APPOSITION
    owned = bool(role.phrase.possessor) and not role.phrase.names
    titled = head.lemma in TITLES | _PEOPLE | _SERVICES and len(words) < 9
    stated = clause.form != Form.COMMAND and "please" not in (u.word for u in clause.sentence)
    plain = (titled and stated and (owned or not beside)) or (False if beside else None)
    owners = role.phrase.possessor.things if role.phrase.possessor else ()
    whose = f"{owners[0].name}'s" if owners and state.is_person(owners[0]) else "the"
    written = f"{whose} {' '.join(words)} is {said.value.text}"
    claim = give_value(state, clause, said, role.stance, written, match, plain=plain)
    _imply_links(role, claim.subject)
    return True


def _topic(role: Role) -> Topic:
    state = role.state
    old = {name.things[0].id for name in former_values(role.clause)}
    ranked = sorted(role.scopes, key=lambda scope: (state.is_home(scope[1]), scope[0] != "at"))
    units = (unit for phrase in (role.phrase, *role.further) for unit in phrase.units)
    spoken = {thing.id for unit in units if unit.cls == Class.NAME for thing in unit.things}
    names = [
        t.name for _, t in ranked if t.id not in old and (t.id in spoken or not state.is_home(t))
    ]
    led = [t.name for unit in role.clause.lead for t in unit.things if not state.is_person(t)]
    return Topic(
        names=tuple(dict.fromkeys(names or led[-1:])),
        naming=tuple(phrase_words([u for u in role.phrase.units if u.word not in _PASSING])),
        scope=tuple(w for p in role.further for w in phrase_words(p.units) if w != "end"),
    )


def _imply_links(role: Role, owner: Mention) -> None:
    """A supplier is used, and the contact at a firm works there."""
    state, holder, head = role.state, role.holders[0], role.nouns[-1].lemma
    if head in TITLES or head in _PEOPLE:
        state.linker.settle(holder, EntityKind.PERSON)
    if role.stance in OVER:
        return
    if head in _SERVICES and not state.is_surely_person(holder):
        user = owner if role.scopes or state.home.id == US.id else state.home
        link(state, role.clause, (user, "uses", holder), role.stance)
    theirs = not state.is_home(owner) and state.kind(owner) in _FIRMS
    if head in _COUNTERPARTS and theirs and not state.links("works_at", subject=holder):
        link(state, role.clause, (holder, "works_at", owner), Stance.HOLDS)
    _employer(role)
