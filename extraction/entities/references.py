"""What pronouns, ambiguous names and plain nouns refer to."""

import re
from dataclasses import replace

from extraction.candidates import Mention
from extraction.entities.linking import GROUP_WORDS, core, marked_kind
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import is_empty, is_general
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class, Unit
from extraction.vocabulary.lexicon import KIND_WORDS, listed, stem, word_list
from graph.claims import EntityKind

DEPARTMENTS = listed("grammar", "lists", "departments")
_ADDRESSEE = re.compile(
    r"\s*(?:(?i:subject):.*\n\s*)?(?:(?i:hi|hello|hey|dear|morning) )?([A-Z][\w'-]+)[,!:]?\s*\n"
)
_SELF = ("i", "me", "my", "mine", "myself")
_US = ("we", "us", "our", "ours", "ourselves")
_YOU = ("you", "your", "yours")
_HE_OR_SHE = ("he", "him", "his", "she", "her", "hers")
_IT_OR_THEY = ("it", "its", "they", "them", "their", "theirs", "there")
_TRANSPARENT = GROUP_WORDS | word_list("transparent")
_BODIES = word_list("bodies")
_HELD = ("leads", "owns", "member_of")


def resolve_pronouns(state: ReadingState, clause: Clause) -> None:
    _spell_out(state, clause)
    units = [*clause.lead, *clause.units, *clause.rejected]
    for i, unit in enumerate(units):
        if unit.rivals:
            _narrow(state, clause, unit)
        if (unit.cls in (Class.PRON, Class.POSS) and not unit.things) and (
            meant := _antecedent(state, clause, unit, units[:i])
        ):
            unit.things = (_of_gender(state, unit, meant),)


def _of_gender(state: ReadingState, pronoun: Unit, meant: Mention) -> Mention:
    """ "She chose Bo, he starts today": whoever was "she" is not "he"."""
    if pronoun.word not in _HE_OR_SHE:
        return meant
    gender = "he" if pronoun.word in _HE_OR_SHE[:3] else "she"
    fitting = (p for p in (meant, *state.people) if state.genders.get(p.id, gender) == gender)
    person = next(fitting, meant)
    state.genders.setdefault(person.id, gender)
    return person


def _spell_out(state: ReadingState, clause: Clause) -> None:
    """Puts "the audit" in place of "it", where a plain noun was the last thing spoken of."""
    if not state.noun:
        return
    wanted = ("they", "them") if state.noun[-1].tag == "NNS" else ("it",)
    for units in (clause.subject, clause.body):
        for i, unit in enumerate(units):
            if unit.word in wanted:
                units[i : i + 1] = [
                    replace(u, start=unit.start, end=unit.end, used=False) for u in state.noun
                ]
                clause.__dict__.pop("acts", None)
                clause.__dict__.pop("subjects", None)
                return


def _antecedent(
    state: ReadingState, clause: Clause, unit: Unit, before: list[Unit]
) -> Mention | None:
    named = [thing for u in before if u.cls == Class.NAME for thing in u.things]
    if unit.word in _SELF:
        speaker = clause.sentence[0]
        colon = [u.text for u in clause.sentence[1:2]] == [":"]
        labelled = speaker.things and colon and unit is not speaker
        return (
            speaker.things[0] if labelled and state.is_person(speaker.things[0]) else state.author
        )
    if unit.word in _US:
        return state.home
    if unit.word in _YOU:
        return _addressee(state, clause)
    if unit.word in _HE_OR_SHE:
        return _he_or_she(state, clause, unit, named)
    if unit.word in _IT_OR_THEY and unit.tag != "EX":
        others = [thing for thing in named if not state.is_person(thing)]
        if others and (unit.cls == Class.POSS or unit in clause.subject):
            return others[-1]
        if unit.word == "their" and named:
            return named[-1]
        meant = state.thing if unit.word == "it" else state.focus or state.thing
        if unit.word == "it":
            handed = (
                unit in clause.body or clause.says("mine") or any(u.things for u in clause.body)
            )
            return meant or (state.asked_about if handed else None)
        return meant or _recent(state, False)
    return None


def _he_or_she(
    state: ReadingState, clause: Clause, unit: Unit, named: list[Mention]
) -> Mention | None:
    people = [thing for thing in named if state.is_person(thing)]
    subject = {t.id for u in clause.subject for t in u.things}
    others = [p for p in (*reversed(people), *state.people) if p.id not in subject]
    # In "she is his manager" and "Ada reports to him" the pronoun is somebody else.
    if others and unit in clause.body and (unit.cls == Class.PRON or clause.body[0].lemma == "be"):
        return others[0]
    if people and (unit.cls == Class.POSS or unit in clause.subject):
        return people[-1]
    owner = named[-1] if named and unit.cls == Class.POSS else None
    return state.person or owner or _recent(state, True)


def _recent(state: ReadingState, person: bool) -> Mention | None:
    """Who or what the last message was about. One that stated nothing has changed the subject."""
    facts, previous = state.context.facts, state.previous
    idle = previous and all(fact.stated_at < previous.stated_at for fact in facts)
    stated = (*state.last_stated(), *reversed(facts[-5:]))
    named = [m for fact in stated for m in (fact.subject, fact.object, *fact.about) if m]
    named = state.lately_named if idle and state.lately_named else named
    fitting = (m for m in named if state.is_person(m) == person and not state.is_home(m))
    return next((m for m in fitting if not state.author or m.id != state.author.id), None)


def _addressee(state: ReadingState, clause: Clause) -> Mention | None:
    called = [
        t for u in (*clause.lead, *clause.sentence[:1]) if u.cls == Class.NAME for t in u.things
    ]
    if called and state.is_person(called[0]):
        return called[0]
    greeted = _ADDRESSEE.match(state.message.text)
    found = state.linker.find(greeted[1]) if greeted else []
    return found[0] if len(found) == 1 else None


def _narrow(state: ReadingState, clause: Clause, name: Unit) -> None:
    """Settles an ambiguous name if just one of its bearers fits the message."""
    if name.things[1:]:
        return
    sure = {t.id for c in state.clauses for u in c.sentence if not u.rivals for t in u.things}
    place = next((i for i, unit in enumerate(clause.sentence) if unit is name), 0)
    near = {unit.word for unit in clause.sentence[max(0, place - 1) : place + 3]}
    nearby = {
        t.id for u in clause.sentence if u is not name and u.cls == Class.NAME for t in u.things
    }
    author = state.author.id if state.author else None
    wanted = {author} if near & {"my", "mine"} else nearby

    def related(rival: Mention) -> bool:
        facts = (
            f
            for f in state.facts
            if rival.id in (m.id for m in (f.subject, f.object, *f.about) if m)
        )
        return any(m.id in wanted for f in facts for m in (f.subject, f.object) if m)

    tests = (lambda rival: rival.id in sure, related, lambda rival: rival.id != author)
    for test in tests:
        if len(fitting := list(filter(test, name.rivals))) == 1:
            name.things, name.rivals = (fitting[0],), ()
            return


def remember(state: ReadingState, clause: Clause) -> None:
    """Notes who and what a clause spoke of, for the pronouns that follow."""
    subject = [t for u in clause.subject if u.word not in _SELF + _US for t in u.things]
    lead = clause.lead[is_spoken_to(state, clause) :]
    named = [t for u in (*lead, *clause.body) if u.cls == Class.NAME for t in u.things]
    addressed = named if clause.form == Form.COMMAND else named[::-1]
    people = [thing for thing in (*subject, *addressed) if state.is_person(thing)]
    others = [thing for thing in (*subject, *named) if not state.is_person(thing)]
    claims = [claim for claim in state.candidates[-1:] if claim.span == clause.span]
    held = [claim.object for claim in claims if claim.object and claim.predicate in _HELD]
    state.noun = [] if held else _noun_of(state, clause, named=bool(others))
    state.person = next(iter(people), state.person)
    state.people = [*people, *state.people][:4]
    state.thing = next(iter(held + others), state.thing)
    values = {
        t.id
        for c in state.candidates[-9:]
        if c.value and c.value.type == "NAME"
        for t in c.about[:1]
    }
    topics = [t for t in others if t.id not in values]
    topics = [
        t for t in topics if t in subject or not state.focus or state.kind(t) != EntityKind.PLACE
    ]
    aside = state.focus and clause.subject and clause.read
    if topics and clause.form != Form.PAIR and (topics[0] in subject or not aside):
        state.focus = topics[0]


def _noun_of(state: ReadingState, clause: Clause, named: bool) -> list[Unit]:
    """The plain noun that "it" would be. After "the fee is £5", it goes by the topic instead."""
    if (
        clause.read
        and clause.body[0].lemma == "be"
        and any(u.value or u.things for u in clause.body)
    ):
        return []
    for subject in clause.subjects[:1]:
        noun = subject.head and subject.head.cls == Class.NOUN
        if noun and _is_telling(subject) and not (named and clause.says(*_BODIES)):
            return [unit for unit in subject.units if not unit.value]
    if named or state.noun:
        return [] if named else state.noun
    spoken_of = (p for p in phrases(clause.lead + clause.body) if p.units[0].word == "the")
    return next(([u for u in p.units if not u.value] for p in spoken_of if _is_telling(p)), [])


def _is_telling(phrase: Phrase) -> bool:
    return any(not is_empty(noun.lemma) for noun in phrase.nouns) and not phrase.indefinite


def is_spoken_to(state: ReadingState, clause: Clause) -> bool:
    """Whether the sentence opens by calling on someone: "Ada, the fee has changed"."""
    first, *rest = clause.sentence
    if not (first.things and rest and rest[0].text == "," and first in clause.lead):
        return False
    return state.is_person(first.things[0]) or first.things[0].id not in state.linker.known


def things_in(state: ReadingState, phrase: Phrase, *, loosely: bool = False) -> tuple[Mention, ...]:
    """What a phrase stands for. Loosely, plain nouns may name something new: "the night shift"."""
    if phrase.named:
        return phrase.named
    if phrase.head and phrase.head.lemma in word_list("papers"):
        return ()
    own = [u for u in phrase.own if u.cls == Class.NAME or not is_empty(u.lemma)]
    names = [unit for unit in own if unit.cls == Class.NAME]
    nouns = [unit for unit in own if unit.cls in (Class.NOUN, Class.ADJ)]
    if not nouns or any(
        unit.value and unit.value.type != "NAME" and not unit.is_date for unit in own
    ):
        return names[0].things if names and not nouns else ()
    if all(noun.lemma in _TRANSPARENT for noun in nouns):
        owner = phrase.possessor
        found = names[0].things if names else _definite(state, nouns[-1].lemma, owner)
    else:
        found = _by_words(state, own, loosely)
    return found


def _definite(state: ReadingState, noun: str, owner: Unit | None) -> tuple[Mention, ...]:
    """ "The account", "her team": the one last spoken of."""
    holder = next((t for t in (owner.things if owner else ()) if not state.is_home(t)), None)
    if holder and not state.is_person(holder):
        return (holder,)

    def fits(thing: Mention) -> bool:
        return (state.kind(thing) == EntityKind.TEAM) == (noun in KIND_WORDS["TEAM"])

    spoken = [t for t in (state.focus, state.thing) if t and fits(t) and not state.is_home(t)]
    held = {
        f.object.id: f.object
        for f in state.links(*_HELD, subject=holder)
        if f.object and fits(f.object)
    }
    if spoken and not holder:
        return (spoken[0],)
    return tuple(held.values()) if len(held) == 1 or (holder and noun == "account") else ()


def _by_words(state: ReadingState, own: list[Unit], loosely: bool) -> tuple[Mention, ...]:
    written = " ".join(u.things[0].name if u.things else u.text for u in own)
    if found := state.linker.named(written):
        return (found[0],)
    words = {stem(word) for word in core(written)}
    named = [unit for unit in own if unit.things]
    held = {f.object.id: f.object for f in state.links(*_HELD) if f.object}
    held |= {m.id: m for m in state.linker.with_word(core(written)[0]) if m.kind == EntityKind.TEAM}
    alike = [m for m in held.values() if {stem(word) for word in core(m.name)} == words]
    # "The migration" is the payroll migration.
    alike = alike or [m for m in held.values() if words < {stem(word) for word in core(m.name)}]
    if len(alike) == 1:
        return (alike[0],)
    kind = marked_kind(written) or (EntityKind.TEAM if written.lower() in DEPARTMENTS else None)
    premises = named and kind in (EntityKind.PLACE, EntityKind.PROJECT) and len(own) == 2
    if premises and state.links(*_HELD, object=named[0].things[0]):
        return named[0].things
    if not (loosely or premises or kind == EntityKind.TEAM) or len(own) > 4:
        return ()
    if not named and all(is_general(u.lemma) for u in own) and not own[1:] and not kind:
        return ()
    return (state.linker.add(written, kind or EntityKind.THING),)
