"""What a statement takes for granted, and which parts of it no claim accounts for."""

import itertools
from collections.abc import Iterator

from extraction.candidates import Mention
from extraction.claims.links import link, restate, stance_of
from extraction.claims.literals import best_match, give_value, name_value
from extraction.claims.matching import Said, matches
from extraction.claims.slots import is_polar, is_valued
from extraction.claims.wording import topic_of
from extraction.clauses.timing import is_timing, word_before
from extraction.context import KnownFact, Standing
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import ideas, is_empty, weight
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class, Unit, extent
from extraction.values.amounts import Amount
from extraction.vocabulary.lexicon import ACTS, AUDIENCE, stem
from graph.claims import EntityKind, Stance

_SOON = (
    "today",
    "tomorrow",
    "tonight",
    "now",
    "this",
    "next",
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
)
_TELLING = (
    "tell",
    "remind",
    "inform",
    "email",
    "message",
    "notify",
    "ask",
    "let",
    "advise",
    "assure",
    "quote",
    "offer",
    "promise",
    "text",
)
_MEMBERSHIP = {
    "customer_of": ("customer", "client"),
    "works_at": ("staff", "employee", "payroll"),
    "member_of": ("member", "rota", "roster", "list", "meeting", "channel"),
}


def is_action(clause: Clause) -> bool:
    """Whether it is something to be done: an order, or "I'll send…"."""
    if clause.form == Form.COMMAND:
        return True
    own = bool(clause.subject) and clause.subject[0].word in ("i", "we") and bool(clause.acts)
    planned = own and (clause.body[0].tag == "MD" or clause.acts[0].verb.tag == "VBG")
    return planned and clause.acts[-1].verb.lemma in ACTS


def _accounted(state: ReadingState) -> set[str]:
    mentions = (m for c in state.candidates for m in (c.subject, c.object, *c.about) if m)
    return {mention.id for mention in mentions} | state.accounted


def _open_names(state: ReadingState, clause: Clause) -> Iterator[tuple[Phrase, Unit]]:
    for phrase in (*phrases(clause.lead), *clause.subjects, *phrases(clause.body)):
        for unit in phrase.units:
            if unit.cls == Class.NAME and any(t.id not in _accounted(state) for t in unit.things):
                yield phrase, unit


def read_known_values(state: ReadingState, clause: Clause) -> None:
    """A name or a word that is some attribute's value: "store it in Elm", "send it by post"."""
    stance = stance_of(state, clause, act=clause.acts[-1] if clause.acts else None)
    if not stance:
        return
    for phrase, unit in _open_names(state, clause):
        thing = unit.things[0]
        if (
            state.is_home(thing)
            or phrase.possessor is unit
            or phrase.prep in ("for", "of")
            or not any(is_valued(f, thing) for f in state.facts)
        ):
            continue
        said = Said(
            topic=topic_of(state, clause, [unit]), value=name_value(state, thing), thing=thing
        )
        match = best_match(state, said)
        if match and (match.shared >= 0.5 or (is_action(clause) and match.named)):
            give_value(state, clause, said, stance, match=match)
            _use_nouns(clause)
    for unit in (u for u in (*clause.lead, *clause.units) if u.value and not u.used):
        assert unit.value
        if word_before(clause, unit) == "by" and "change_verbs" in clause.cues and not unit.is_date:
            continue
        said = Said(topic=topic_of(state, clause, [unit]), value=unit.value)
        match = best_match(state, said)
        if match and match.shared >= 1.5 and (match.slot.with_value(unit.value) or not clause.read):
            unit.used = True
            give_value(state, clause, said, stance, match=match)
    if clause.read:
        return
    prefers = any(act.verb.lemma == "prefer" for act in clause.acts)
    spoken = [
        u
        for p in (*clause.subjects, *phrases(clause.body))
        if not (p.prep == "instead of" or (prefers and p.prep in ("to", "over")))
        for u in p.own
    ]
    for fact in reversed(state.facts):
        if not fact.value or fact.value.type != "TEXT" or is_polar(fact.value):
            continue
        wanted = {stem(word) for word in fact.value.key.removeprefix("text:").split()}
        units = [
            unit for unit in spoken if stem(unit.word) in wanted and unit is not clause.body[0]
        ]
        if {stem(unit.word) for unit in units} != wanted:
            continue
        said = Said(topic=topic_of(state, clause, units), value=fact.value)
        match = best_match(state, said)
        if match and match.slot.with_value(fact.value) and (match.shared >= 1 or match.named):
            give_value(state, clause, said, stance, match=match)
            _use_nouns(clause)
            return


def _use_nouns(clause: Clause) -> None:
    """The slot's own test has weighed them."""
    for unit in clause.units:
        unit.used = unit.used or unit.cls in (Class.NOUN, Class.ADJ)


def read_presupposed(state: ReadingState, clause: Clause) -> None:
    """ "Ada at Elm" says where Ada works, and "use Atlas" that Atlas is in use."""
    found = [*clause.subjects, *phrases(clause.body)]
    was_read = clause.read
    for first, second in itertools.pairwise(found):
        if (
            first.named
            and second.names
            and second.prep in ("at", "from", "of", "in", "on")
            and state.is_person(first.named[0])
        ):
            _beside(state, clause, first.named[0], second)
    if not is_action(clause):
        clause.read = was_read
        return
    stance = Stance.HOLDS
    for phrase, unit in _open_names(state, clause):
        fact = _tie(state, clause, phrase, unit.things[0])
        if fact and not clause.negated:
            restate(state, clause, fact, stance)


def _beside(state: ReadingState, clause: Clause, person: Mention, phrase: Phrase) -> None:
    thing = phrase.names[0].things[0]
    done = {(c.subject.id, m.id) for c in state.candidates for m in (c.object, *c.about) if m}
    if (person.id, thing.id) in done or (thing.id, person.id) in done:
        return
    if known := state.links("works_at", "member_of", "based_in", subject=person, object=thing):
        restate(state, clause, known[0], Stance.HOLDS)
    elif held := [f for f in state.facts if f.subject.id == thing.id and is_valued(f, person)]:
        restate(state, clause, held[-1], Stance.HOLDS)
    elif phrase.prep == "at" and state.kind(thing) in (EntityKind.ORGANISATION, EntityKind.THING):
        link(state, clause, (person, "works_at", thing), Stance.HOLDS)


def _tie(state: ReadingState, clause: Clause, phrase: Phrase, thing: Mention) -> KnownFact | None:
    """The known fact that an action with this entity relies on."""
    named = [t for u in clause.units if u.cls == Class.NAME for t in u.things if t.id != thing.id]
    lemmas = {unit.lemma for unit in clause.units}
    for other in named:
        for fact in state.links(subject=thing, object=other):
            if fact.predicate in ("owns", "leads") and phrase.prep in ("to", "with", ""):
                return fact
            if fact.predicate in ("member_of", "works_at", "customer_of", "based_in"):
                return fact
            if fact.predicate == "reports_to" and not phrase.prep.startswith("to"):
                return fact
    for predicate, words in _MEMBERSHIP.items():
        if (
            not lemmas.isdisjoint(words)
            and not named
            and (known := state.links(predicate, subject=thing))
        ):
            return known[0]
    if uses := state.links("uses", object=thing):
        said = Said(
            topic=topic_of(state, clause, phrase.own), value=name_value(state, thing), thing=thing
        )
        elsewhere = any(
            m.shared >= 1.5 and not m.slot.with_value(said.value, thing)
            for m in matches(state, said)
        )
        return uses[0] if not elsewhere or uses[0].standing != Standing.HOLDS else None
    # Whatever is asked of someone who has gone rests on their still being there.
    ties = state.links("works_at", "customer_of", subject=thing) or [
        f for f in reversed(state.facts) if is_valued(f, thing)
    ]
    gone = ties and all(fact.standing in (Standing.ENDED, Standing.REVISED) for fact in ties)
    return ties[0] if gone else None


def note_unread(state: ReadingState) -> None:
    for clause in state.clauses:
        if _is_unread(state, clause):
            span = extent(
                [unit for unit in (*clause.lead, *clause.units) if unit.text] or clause.sentence
            )
            state.unread += [span] if span not in state.unread else []


def _is_unread(state: ReadingState, clause: Clause) -> bool:
    units = [*clause.lead, *clause.units]
    action = is_action(clause)
    reports = any(
        other.parent is clause and other.form != Form.APPOSITION for other in state.clauses
    )
    if not clause.asserted:
        return any(unit.cls in (Class.NAME, Class.VALUE) for unit in units) or (
            "courtesy" not in clause.cues and not action and clause.sentence[-1].text != "?"
        )
    for unit in units:
        if unit.value and not unit.used and not _is_placed(state, clause, unit, action):
            return True
    accounted = _accounted(state)
    for phrase, unit in _open_names(state, clause):
        told = (
            (action or reports)
            and not phrase.preps
            and clause.acts[0].verb.lemma in _TELLING
            and phrase.units[-1] is unit
        )
        addressed = unit in clause.lead and state.is_person(unit.things[0])
        known = (
            action
            and all(thing.id in state.directory.known for thing in unit.things)
            and _is_beside_the_point(state, unit, accounted)
        )
        if not (told or addressed or known or state.is_home(unit.things[0]) or unit.used):
            return True
    if (
        action
        or (reports and "reporting" in clause.cues)
        or ("courtesy" in clause.cues and not clause.read)
    ):
        return False
    nouns = [
        u
        for u in clause.units
        if u.cls in (Class.NOUN, Class.ADJ) and not u.used and not is_empty(u.lemma)
    ]
    telling = [
        u
        for u in nouns
        if u.lemma not in AUDIENCE and any(weight(i) == 1 for i in ideas([u.lemma]))
    ]
    if clause.read:
        return bool(telling)
    verbs = [
        act.verb for act in clause.acts if any(weight(i) == 1 for i in ideas([act.verb.lemma]))
    ]
    return bool(
        telling or verbs or (clause.acts and any(u.cls == Class.NAME for u in clause.units))
    )


def _is_beside_the_point(state: ReadingState, unit: Unit, accounted: set[str]) -> bool:
    """Whether a known name in an action could not be a wrong value for what was checked."""
    kinds = {state.kind(c.object) for c in state.candidates if c.object}
    return state.kind(unit.things[0]) not in kinds or state.is_person(unit.things[0])


def _is_placed(state: ReadingState, clause: Clause, unit: Unit, action: bool) -> bool:
    """Whether a date only says when: the guard checks stated validity by itself."""
    if not unit.is_date:
        # "An hour on the lathe costs £40" gives the rate's unit first.
        rates = (Amount.of(c.value.key) for c in state.candidates if c.value)
        words = unit.word.split()
        return words[0] in ("a", "an", "one") and any(r and words[-1] in r.per for r in rates)
    dated = any(c.span == clause.span and (c.valid_from or c.valid_to) for c in state.candidates)
    soon = unit.word.split()[0] in _SOON
    return dated or (soon and (action or is_timing(clause, unit)))
