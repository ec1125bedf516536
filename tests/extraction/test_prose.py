from datetime import UTC, datetime

from extraction.candidates import Mention, Message
from extraction.context import Context
from extraction.reader import read
from graph.claims import EntityKind, SourceKind, Stance


def links(text, *known):
    stated_at = datetime(2026, 3, 11, tzinfo=UTC)
    message = Message(text=text, kind=SourceKind.DOCUMENT, author="wiki", stated_at=stated_at)
    candidates = read(message, Context(entities=known)).candidates
    return {(c.subject.name, c.predicate, c.object.name): c for c in candidates if c.object}


def test_a_past_job_ends_and_a_present_one_holds():
    found = links("Before joining Pellam Group, Owen Baird was a senior engineer at Dray Motors.")
    assert {claim: candidate.stance for claim, candidate in found.items()} == {
        ("Owen Baird", "works_at", "Pellam Group"): Stance.HOLDS,
        ("Owen Baird", "works_at", "Dray Motors"): Stance.ENDS,
    }


def test_a_stated_term_gives_the_dates():
    found = links(
        "Owen Baird is a Danish banker who served as CEO of Kvist Rail from 2001 to 2006."
    )
    led = found["Owen Baird", "leads", "Kvist Rail"]
    assert (led.valid_from.year, led.valid_to.year) == (2001, 2007)


def test_two_posts_at_once_are_not_rival_jobs():
    found = links("Owen Baird is a professor at Durham University and the CEO of Kvist Rail.")
    assert [predicate for _, predicate, _ in found].count("works_at") == 1
    assert {place for _, _, place in found} == {"Durham University", "Kvist Rail"}


def test_a_subsidiary_is_not_taken_for_the_parent_it_is_named_after():
    found = links("Tarn Optics GmbH is the wholly owned German subsidiary of Tarn Optics, Inc.")
    assert list(found) == [("Tarn Optics GmbH", "part_of", "Tarn Optics, Inc.")]


def test_a_surname_is_the_known_person():
    known = Mention("Owen Baird", EntityKind.PERSON, known_id="person-1")
    found = links("Baird spent eight years as a senior consultant at Dray Motors in Oslo.", known)
    assert found["Owen Baird", "works_at", "Dray Motors"].subject.id == "person-1"
