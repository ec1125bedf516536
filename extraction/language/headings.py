"""What a message's title and headings say of the lines under them, and of who "we" are."""

from itertools import pairwise

from extraction.candidates import Mention
from extraction.language.clauses import Clause, Form
from extraction.language.directory import core
from extraction.language.phrases import Phrase, phrases
from extraction.language.scene import US, Scene
from extraction.language.units import Class, Unit
from graph.claims import EntityKind, SourceKind

_FIRMS = (EntityKind.ORGANISATION, EntityKind.THING)


def note_heading(scene: Scene, clause: Clause) -> None:
    if scene.checking:
        return
    _note_home(scene, clause)
    place = scene.clauses.index(clause)
    if clause.section and clause.section is not scene.clauses[place - 1].section:
        _enter_section(scene, clause)
    if clause.sentence is scene.clauses[0].sentence and scene.message.kind == SourceKind.DOCUMENT:
        _note_title(scene, clause)


def _named(scene: Scene, units: list[Unit]) -> list[tuple[Phrase, Mention]]:
    named = [
        (p, t) for p in phrases(units) for u in p.names if u.cls == Class.NAME for t in u.things
    ]
    return [(phrase, thing) for phrase, thing in named if not scene.is_surely_person(thing)]


def _note_home(scene: Scene, clause: Clause) -> None:
    """ "We at Elm", "here at Elm"."""
    for before, phrase in pairwise(phrases(clause.lead + clause.units)):
        here = any(
            u.word == "here" and 0 < phrase.units[0].start - u.end < 9 for u in clause.sentence
        )
        if phrase.prep == "at" and phrase.named and (here or before.units[-1].word in ("we", "us")):
            scene.named_home = phrase.named[0]
            scene.directory.settle(scene.named_home, EntityKind.ORGANISATION)
            for unit in (u for u in clause.units if u.word in ("we", "us", "our")):
                unit.things = (scene.named_home,)


def _enter_section(scene: Scene, clause: Clause) -> None:
    named = _named(scene, clause.section)
    people = [t for u in clause.section for t in u.things if scene.is_surely_person(t)]
    title = " ".join(unit.text for unit in clause.section if unit.cls != Class.FILLER)
    thing = (
        named[-1][1] if named else next(iter(people or scene.directory.named(title or "?")), None)
    )
    titled = scene.message.text.lstrip().startswith("# ") and clause.section[0].start < 5
    if not thing and title and titled and any(c.form == Form.PAIR for c in scene.clauses):
        # The fields under a document's title are of whatever it names.
        thing = scene.directory.add(title, EntityKind.THING)
    scene.heading = scene.focus = scene.thing = thing or scene.named_home
    scene.person = people[0] if people else scene.person
    scene.topic = None


def _note_title(scene: Scene, clause: Clause) -> None:
    """A document's title says whose it is: "Travel policy at Elm Ltd"."""
    units = clause.body if clause.form == Form.FRAGMENT else clause.lead
    named = _named(scene, units or (clause.subject if clause.form == Form.PAIR else []))
    if not named or scene.named_home:
        return
    scene.parties = tuple(thing for _, thing in named)
    if clause.form == Form.FRAGMENT and not any(u.value and not u.is_date for u in units):
        scene.heading = scene.focus = named[-1][1]
    sections = {id(other.section) for other in scene.clauses if other.section}
    for phrase, thing in named:
        open_question = scene.is_home(thing) or scene.home.id == US.id
        owner = phrase.prep == "at" or (bool(core(thing.name)[1:]) and len(sections) < 2)
        if scene.kind(thing) in _FIRMS and open_question and owner:
            scene.named_home = thing
            return
