"""News that the rules cannot read still stops a statement, until a person says it again."""

import pytest

from tests.harness import claim, source

LEADS = "Mara Lind leads the Kiln team."


@pytest.mark.parametrize(
    ("known", "news"),
    [
        (LEADS, "Mara is stepping down. Her successor is Jon Reed."),
        (LEADS, "The Kiln team has a new captain in Jon Reed."),
        (LEADS, "No, that's Jon Reed now.\n\n> Does Mara still lead the Kiln team?"),
        (LEADS, "Yes, agreed.\n\n> Can Jon Reed take over the Kiln team?"),
        ("Mara likes tea.", "Mara no longer likes tea."),
        ("The Elm discount is 10%.", "The Elm discount has been scrapped."),
        (LEADS, "Mara has hung up her apron after 30 years."),
        ("BIO 110 meets in Darwin 204.", "bio 110 has moved to Hooke 015"),
        ("The crop in Long Acre is wheat.", "long acre's gone into beans instead"),
        ("Elm Foods uses Tallyo for payroll.", "The cutover from Tallyo to Wagely is complete."),
        ("Our CRM is Atlas.", "Goodbye Atlas, it was fun."),
        ("The Elm retainer is £4,000.", "The Elm retainer has been halved."),
    ],
)
def test_a_change_in_other_words_stops_the_old_fact(space, known, news):
    space.say(known, "2026-01-05")
    space.say(news, "2026-02-05")
    assert space.verdict(known, "2026-01-31") == "CURRENT"
    assert space.verdict(known) in ("STALE", "UNSUPPORTED")


def test_a_person_overrules_the_judge_and_a_feed_does_not(space):
    shelf = claim("Tamsin Kit", "storage_location", value="Locker A")
    space.state(shelf, "2026-01-01", source("SYNC", "Stock feed"))
    space.say("ran out of room so Tamsin Kit lives in Locker C now", "2026-02-01")
    assert (space.verdict(shelf, "2026-01-15"), space.verdict(shelf)) == ("CURRENT", "STALE")
    space.state(shelf, "2026-03-01", source("SYNC", "Other feed"))
    assert space.verdict(shelf) == "STALE"
    space.state(shelf, "2026-04-01")
    assert space.verdict(shelf) == "CURRENT"
