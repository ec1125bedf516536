"""The last component: offers each asserted clause to the readers, the most specific first."""

from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from extraction.candidates import Candidate, Mention, Reading, Value, ValueType
from extraction.language.amounts import read_amounts
from extraction.language.answers import answered
from extraction.language.clauses import Clause, Form
from extraction.language.elimination import place_strays
from extraction.language.endings import read_farewell, read_last_day, welcome
from extraction.language.events import follow_through, read_frame
from extraction.language.frames import read_verbs
from extraction.language.headings import note_heading
from extraction.language.links import link, stance_of
from extraction.language.phrases import phrases
from extraction.language.plain import read_plain
from extraction.language.purposes import read_named_value
from extraction.language.references import remember, resolve_pronouns, things_in
from extraction.language.relations import holding_predicate
from extraction.language.remarks import Backdrop, remarks_in
from extraction.language.roles import read_roles
from extraction.language.scene import Scene
from extraction.language.statements import (
    is_action,
    note_unread,
    read_known_values,
    read_presupposed,
)
from extraction.language.suspicions import note_suspicions
from extraction.language.timing import word_before
from extraction.language.units import Class, extent
from extraction.values.finder import text_key
from graph.claims import EntityKind, SourceKind, Stance, entity_id

_BUYING = frozenset({"buy", "source", "order", "get", "purchase"})
_SUPPLYING = frozenset({"supply", "provide", "deliver", "handle"})


@Language.component("claims")
def find_claims(doc: Doc) -> Doc:
    scene = Scene.of(doc)
    for clause in scene.clauses:
        resolve_pronouns(scene, clause)
        note_heading(scene, clause)
        # A hedged statement cannot pass, but what it leans on may be known to be stale.
        if clause.asserted or (
            scene.checking
            and clause.opener not in ("if", "unless")
            and clause.sentence[-1].text != "?"
        ):
            _read(scene, clause)
        remember(scene, clause)
    if scene.checking:
        for clause in scene.clauses:
            if clause.asserted:
                read_presupposed(scene, clause)
        note_unread(scene)
    else:
        welcome(scene)
        _keep_nicknames(scene)
        _drop_returns(scene)
        _note_missed(scene)
        _read_answer(scene)
        _look_again(scene)
    return doc


def _read_answer(scene: Scene) -> None:
    """A mere yes changes what is known, but founds nothing: most questions are passing ones."""
    clauses = answered(scene)
    scene.clauses += clauses
    before = list(scene.candidates)
    for clause in clauses:
        resolve_pronouns(scene, clause)
        if not clause.tentative:
            _read(scene, clause)
    backdrop = Backdrop(scene)
    for claim in [c for c in scene.candidates if clauses and c not in before]:
        if not backdrop.is_placed(claim) and not (claim.object and claim.stance == Stance.CHANGES):
            scene.withdraw(claim)


def _look_again(scene: Scene) -> None:
    """Weighs what the readers left over against what is known."""
    heeded = scene.message.kind in (SourceKind.PERSON, SourceKind.DOCUMENT) and scene.context.facts
    rivalled = [(remark, place_strays(remark)) for remark in remarks_in(scene)] if heeded else []
    follow_through(scene)
    for remark, facts in rivalled:
        note_suspicions(remark, facts)


def _read(scene: Scene, clause: Clause) -> None:
    if scene.checking and is_action(clause):
        clause.form = Form.COMMAND
    if (
        read_last_day(scene, clause)
        or read_farewell(scene, clause)
        or _read_possession(scene, clause)
    ):
        return
    read_roles(scene, clause)
    read_verbs(scene, clause, read_frame)
    read_amounts(scene, clause)
    if scene.checking:
        read_known_values(scene, clause)
    echoes = clause.opener == "as" and not any(
        u.cls in (Class.NOUN, Class.NAME) for u in clause.units
    )
    if scene.checking and echoes and not any(unit.value for unit in clause.units):
        # "…, as they prefer" adds nothing to what it follows.
        clause.read = True
    regraded = clause.says("upgraded", "downgraded") and clause.read
    if not scene.checking and (regraded or _names_beside_figure(clause)):
        read_named_value(scene, clause)
    if clause.read or (scene.checking and clause.form == Form.COMMAND):
        return
    if not read_named_value(scene, clause):
        read_plain(scene, clause)


def _names_beside_figure(clause: Clause) -> bool:
    """ "We buy eggs from Elm at £2" and "Elm supplies them at £2" also say who the supplier is."""
    verbs = {act.verb.lemma for act in clause.acts}
    figures = [u for u in clause.body if u.value and u.used and not u.is_date]
    if verbs == {"be"} and any(u.lemma in ("plan", "tier") for u in clause.body):
        return any(word_before(clause, unit) == "with" for unit in figures)
    if verbs & _BUYING:
        return clause.says("from") and bool(figures)
    return bool(verbs & _SUPPLYING) and any(
        word_before(clause, u) in ("at", "for") for u in figures
    )


def _read_possession(scene: Scene, clause: Clause) -> bool:
    """ "The Elm account is mine", and "Ops team: Ada, Bo"."""
    if (
        not clause.subjects
        or not clause.acts
        or clause.acts[-1].verb.lemma not in ("be", "become", "stay", "remain")
    ):
        return False
    rest = [phrase for phrase in phrases(clause.acts[-1].rest) if not phrase.is_date]
    stance = stance_of(scene, clause)
    if not rest or rest[0].preps or not stance:
        return False
    last = rest[0].units[-1]
    owner = rest[0].possessor if last.cls == Class.GENITIVE else last
    if last.cls == Class.GENITIVE or last.word in ("mine", "yours", "his", "hers"):
        things = (
            things_in(scene, clause.subjects[0], loosely=True) if owner and owner.things else ()
        )
        for thing in things:
            assert owner
            link(scene, clause, (owner.things[0], holding_predicate(scene, thing), thing), stance)
        return bool(things)
    listed = clause.form == Form.PAIR and all(p.named and not p.preps for p in rest)
    people = tuple(t for phrase in (rest if listed else rest[:1]) for t in phrase.named)
    if (
        people
        and all(scene.kind(p) in (EntityKind.PERSON, EntityKind.THING) for p in people)
        and (people[1:] or clause.form == Form.PAIR)
    ):
        if not any(map(scene.is_person, people)) or clause.subjects[0].possessor:
            return False
        teams = [
            t for t in things_in(scene, clause.subjects[0]) if scene.kind(t) == EntityKind.TEAM
        ]
        for person in people if teams else ():
            link(scene, clause, (person, "member_of", teams[0]), stance)
        return bool(teams)
    return False


def _note_missed(scene: Scene) -> None:
    for clause in scene.clauses:
        telling = any(unit.cls in (Class.NAME, Class.VALUE) for unit in clause.body)
        if (
            clause.asserted
            and not clause.read
            and clause.form == Form.FULL
            and clause.subject
            and telling
        ):
            scene.unread.append(extent(clause.units))


def _drop_returns(scene: Scene) -> None:
    """ "Then it goes back to Ada" is what the rules do after a cover. Stated, it would undo it."""
    slot = scene.context.policy.slot
    for cover in [c for c in scene.candidates if c.valid_from and c.valid_to]:
        if cover in scene.candidates and " back " in cover.span.of(scene.message.text):
            rivals = (c for c in scene.candidates if c.span == cover.span and c is not cover)
            for rival in [c for c in rivals if slot(c.claim) == slot(cover.claim)]:
                if rival.stance == Stance.CHANGES:
                    scene.candidates.remove(rival)


def _keep_nicknames(scene: Scene) -> None:
    """A name is stored with a claim, so one that no other claim carries is a claim itself."""
    carried = {m.id for c in scene.candidates for m in (c.subject, c.object, *c.about) if m}
    for person, nickname, span in scene.nicknames:
        if person.id not in carried:
            value = Value(nickname, text_key(nickname), ValueType.NAME)
            content = f"{person.name} is known as {nickname}."
            scene.add(
                Candidate(
                    subject=person, predicate="nickname", value=value, span=span, content=content
                )
            )


def reading_of(doc: Doc) -> Reading:
    scene = Scene.of(doc)
    return Reading(
        tuple(_final(scene, candidate) for candidate in scene.candidates),
        tuple(scene.unread),
        tuple(extent(units) for units in doc.user_data["sentences"]),
    )


def _final(scene: Scene, candidate: Candidate) -> Candidate:
    """With all that the whole message has shown of each entity's name and kind."""

    def settled(mention: Mention) -> Mention:
        now = scene.directory.current(mention)
        new = now.id not in scene.directory.known and now.id == entity_id(now.name)
        return replace(now, known_id=None) if new else now

    return replace(
        candidate,
        subject=settled(candidate.subject),
        object=candidate.object and settled(candidate.object),
        about=tuple(map(settled, candidate.about)),
        successor=candidate.successor and _final(scene, candidate.successor),
    )
