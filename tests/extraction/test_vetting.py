"""What may found a fact or an entity, with the real models and no database."""

from datetime import UTC, datetime

import pytest

from extraction import reader
from extraction.candidates import Message
from extraction.checking.vetting import vetted
from extraction.context import Context
from extraction.models.judge.running import judge
from graph.claims import SourceKind
from tests.extraction.language.talk import Talk, links


def kept(text, kind=SourceKind.PERSON, context=None):
    at, context = datetime(2026, 3, 11, tzinfo=UTC), context or Context()
    message = Message(text=text, kind=kind, author="Ada Voss", stated_at=at)
    return vetted(reader.read(message, context), message, context, judge).candidates


def in_a_page(text):
    return kept(f"# Handbook\n\n{text}", SourceKind.DOCUMENT)


@pytest.mark.parametrize(
    "text",
    [
        "We have sent the Elm guarantee to Oak Mills for signing.",
        "Attached is a draft of the Supply Agreement with Elm Foods.",
        "We need 12 runners and 2 drivers.",
        "My flight gets in around 6:45 pm.",
        "You can call me on x30938 with any questions.",
        "The amount is 9,014.",
        "and the disk image is 48MB",
        "I'm running a Nightly Rebuild and would like its output",
        "My view:\nOnly add fixes.\n\n- Martin",
        "while you're at it, the oldflag prints a loud warning, it's been replaced by newflag",
        "(Elm Foods uses Tarnpay but the other gives the same result)",
        "url is https://elm.example/plans",
        "running Oakboot with the small image",
        "The classes start this week.",
        "Jon Reed is a fan of jazz.",
        "Jon Reed is heading to Tarnby for the day.",
        "I like to manage my own investments.",
        "That would not be a release, IIUC.",
        "When I worked at Tarnby, they locked the doors but not the windows.",
        "We'll have to go to the NCP with the permit to do the parking",
        "The other blocker is for 7.0",
        "It takes 3 lists as arguments.",
        "`cache` is a `Store::Shared`",
        "The biggest job (and the last of the big ones) is OAK#98",
        "Agenda is at: https://elm.example/agenda",
    ],
)
def test_a_passing_remark_founds_nothing(text):
    assert kept(text) == ()


@pytest.mark.parametrize(
    "text",
    [
        "The Elm Foods renewal is due in July.",
        "A season ticket costs £180.",
        "The ferry has a capacity of 420.",
        "The current budget is £9,000.",
        "The customer rating is 4.6.",
        "The Elm Foods webhook URL is https://elm.example/in.",
        "The dial-in number is (888) 555-0142.",
    ],
)
def test_a_plain_attribute_is_kept_in_its_own_words(text):
    assert [claim.content for claim in kept(text)] == [text]


@pytest.mark.parametrize("sum_", ["EUR €600", "AUD A$600", "CHF CHF600"])
def test_a_currency_said_twice_is_one_sum(sum_):
    (claim,) = kept(f"The Elm Foods retainer is {sum_}.")
    assert claim.value.key == f"amount:600 {sum_[:3]}"


def test_a_contracted_has_is_written_out_as_has():
    claims = kept("The Elm Foods deadline's been moved to 12 June.")
    assert [c.content for c in claims] == ["The Elm Foods deadline has been moved to 12 June."]


def test_loose_words_change_what_is_known_and_found_nothing():
    news = "We've agreed £3,500 with Elm Foods."
    known = Talk("The Elm Foods retainer is £4,000 a month.").context
    assert [claim.predicate for claim in kept(news, context=known)] == [known.facts[0].predicate]
    assert kept("I ended up agreeing £3,500 over lunch.") == ()


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("Tarnwick uses Jira for tickets.", ("Tarnwick", "uses", "Jira")),
        ("Ask Owen Baird (Head of Design).", ("Owen Baird", "leads", "Design")),
        ("The Kiln team is led by Owen Baird.", ("Owen Baird", "leads", "Kiln team")),
        ("Min Chen works at Fjord Clay.", ("Min Chen", "works_at", "Fjord Clay")),
        ("Owen Baird reports to Sarah Lind.", ("Owen Baird", "reports_to", "Sarah Lind")),
    ],
)
def test_a_document_keeps_a_relationship_that_it_spells_out(text, link):
    assert link in links(in_a_page(text))


@pytest.mark.parametrize(
    "text",
    [
        "Ask Owen Baird (Chief of Staff) for a slot.",
        "The Tarnwick Cloud Account is managed by the Kiln team.",
        "Hiring Managers work with their Recruiter.",
        "Robin starts at Tarnwick on 20 January.",
        "## Goals\n\n- Tarnwick: $50k",
        "- Tarnwick: $100",
        "| Item | Cost |\n|---|---|\n| Other Activities | $75 |",
    ],
)
def test_a_document_founds_nothing_on_titles_labels_goals_or_examples(text):
    assert in_a_page(text) == ()
