"""The pipeline from text to candidates, with the real models and no database."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from extraction import reader
from extraction.candidates import Message
from extraction.context import Context
from graph.claims import SourceKind, Stance
from graph.policy import Cardinality, Policy, Predicate
from tests.extraction.language.talk import Talk, links, slot


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("Mara works at Acme.", ("Mara", "works_at", "Acme")),
        ("Mara mentors Jon.", ("Mara", "mentors", "Jon")),
        ("The Ops team is led by Mara Lind.", ("Mara Lind", "leads", "Ops team")),
        ("Mara Lind's manager is Jon Reed.", ("Mara Lind", "reports_to", "Jon Reed")),
        ("i look after the Elm Foods account", ("Ada Voss", "owns", "Elm Foods")),
        ("project: Atlas\nowner: Jon Reed", ("Jon Reed", "owns", "Atlas")),
        (
            "| Name | Manager |\n|---|---|\n| Mara Lind | Jon Reed |",
            ("Mara Lind", "reports_to", "Jon Reed"),
        ),
    ],
)
def test_a_relationship_is_read(text, link):
    assert link in links(Talk().say(text))


@pytest.mark.parametrize(
    "text",
    [
        "Does Mara work at Acme?",
        "Mara might join Acme.",
        "I heard Mara works at Acme.",
        "If we win the bid, Mara will lead the Ops team.",
        "Thanks!\n\nOn Monday, Jon wrote:\n> Mara works at Acme.",
    ],
)
def test_what_asserts_nothing_gives_no_claim(text):
    assert not Talk().say(text)


def test_a_change_in_other_words_lands_in_the_same_slot():
    talk = Talk()
    [old] = talk.say("The Elm Foods renewal is worth $48,000.")
    [other] = talk.say("The Elm Foods deposit is $5,000.")
    [new] = talk.say("elm foods renewal is now $56k")
    assert slot(new) == slot(old) != slot(other)
    assert new.stance == Stance.CHANGES


def test_a_move_ends_the_old_relationship_and_names_the_new():
    moved = Talk("Jon is assigned to Atlas.").say("Jon moved from Atlas to Nova.")
    [ended] = [candidate for candidate in moved if candidate.stance == Stance.ENDS]
    assert links([ended]) == {("Jon", "member_of", "Atlas")}
    assert links([ended.successor]) == {("Jon", "member_of", "Nova")}


def test_a_relative_date_counts_from_the_day_it_was_said():
    stated = datetime(2026, 1, 1, 9, tzinfo=UTC)
    text = "Jon left Acme yesterday"
    message = Message(text=text, kind=SourceKind.PERSON, author="Ada Voss", stated_at=stated)
    [left] = reader.read(message, Context()).candidates
    assert (left.stance, left.valid_to) == (Stance.ENDS, datetime(2026, 1, 1, tzinfo=UTC))


def test_one_acronym_is_one_entity():
    talk = Talk()
    notes = ("KPX is based in Oslo.", "KPX uses Atlas.", "The KPX fee is $5k.", "kpx uses Nova")
    assert len({talk.say(note)[0].subject.id for note in notes}) == 1


def test_namesakes_stay_apart_and_the_bare_name_is_doubted():
    talk = Talk()
    [first] = talk.say("Sam Lee (sam@a.example) works at Acme.")
    [second] = talk.say("Sam Lee <sam@b.example> works at Borealis.")
    [bare] = talk.say("Sam Lee leads the Ops team.")
    assert first.subject.id != second.subject.id
    assert bare.doubt


def test_a_workspace_adds_its_own_wording():
    policy = Policy(predicates=(Predicate("insures", Cardinality.MANY, ("underwrites",)),))
    found = Talk(policy=policy).say("Acme underwrites Borealis.")
    assert links(found) == {("Acme", "insures", "Borealis")}


@pytest.mark.parametrize(
    ("statement", "passes"),
    [
        ("Quote Elm Foods $48k for the renewal.", True),
        ("Elm Foods' renewal comes to 48,000 dollars.", True),
        ("The Elm Foods renewal is worth $84,000.", False),
        ("The Elm Foods renewal is worth €48,000.", False),
        ("The Elm Foods renewal is not worth $48,000.", False),
        ("The Oak Mills renewal is worth $48,000.", False),
        ("The Elm Foods deposit is $48,000.", False),
        ("The Elm Foods renewal is worth $48,000 and includes free training.", False),
    ],
)
def test_a_statement_makes_the_known_claim_only_if_it_says_the_same(statement, passes):
    talk = Talk()
    [known] = talk.say("The Elm Foods renewal is worth $48,000.")
    reading = talk.check(statement)
    said = {(c.claim, c.stance, c.doubt) for c in reading.candidates}
    assert (said == {(known.claim, Stance.HOLDS, None)} and not reading.unread) == passes


def test_swapped_roles_make_another_claim():
    talk = Talk()
    [known] = talk.say("Mara Lind reports to Jon Reed.")
    assert talk.check("Jon Reed manages Mara Lind.").candidates[0].claim == known.claim
    assert talk.check("Mara Lind manages Jon Reed.").candidates[0].claim != known.claim


def test_threads_read_alike():
    text = "Mara Lind leads the Ops team. The Ops team budget is $40k."
    with ThreadPoolExecutor(4) as pool:
        readings = list(pool.map(lambda _: Talk().say(text), range(8)))
    assert len(readings[0]) == 2
    assert len(set(readings)) == 1


def test_a_key_that_ends_in_of_says_what_the_record_is():
    said = Talk().say("account: Elm Foods\ncustomer_of: Oak Supplies\npayment_terms: net 60")
    assert links(said) == {("Elm Foods", "customer_of", "Oak Supplies")}


def test_the_return_after_a_cover_does_not_undo_it():
    said = Talk("Mara Lind leads the Ops team.").say(
        "Jon Reed leads the Ops team from 1 May to 31 August, then it goes back to Mara Lind."
    )
    assert links(said) == {("Jon Reed", "leads", "Ops team")}


def test_speech_with_no_full_stop_is_read_in_pieces():
    reading = Talk().check("and then we went over the plan for the kiln " * 60)
    assert max(span.end - span.start for span in reading.sentences) < 700
