"""The first hit answers the question: in the source's own words, and by its last word."""

import pytest

from extraction.models import reranking
from graph.errors import Unavailable
from tests.memory.recall.asking import chatter, recall, signals, texts

QUOTE = "The glazier's quote for the shopfront is £6,200."
HAGGLED = "rang them back about it, and they have come down to 5,400"
ASKED = "How much is the glazier's quote?"


def talk(space, *messages, **origin):
    """A day apart, in a thread."""
    for day, text in enumerate(messages, 1):
        chatter(space, text, at=f"2026-03-{day:02}", thread="works", **origin)


def test_a_passage_is_whole_and_names_what_no_longer_holds(space):
    told = "The Acme fee is $5k. Does anyone know who ordered all the umbrellas?"
    talk(space, told)
    (hit,) = recall(space, "Who ordered the umbrellas?", 1)
    assert hit["text"] == told and "OUTDATED" not in hit["tag"]
    space.say("The Acme fee is now $6k.", "2026-04-01")
    (hit,) = recall(space, "Who ordered the umbrellas?", 1, "text tag outdated")
    assert hit["text"] == told and "PARTLY OUTDATED" in hit["tag"]
    assert hit["outdated"] == ["The Acme fee is $5k."]
    block = space.call('{ context(query: "Who ordered the umbrellas?") { text } }')["context"]
    assert 'No longer holds: "The Acme fee is $5k."' in block["text"]
    assert "$6k" in texts(space, "What is the Acme fee?", 1)[0]


def test_a_later_message_that_goes_against_the_best_hit_comes_first(space):
    talk(space, QUOTE, HAGGLED, "Lunch is at 12 today.")
    first, second = recall(space, ASKED, 2)
    assert "5,400" in first["text"] and "£6,200" in second["text"]
    assert second["score"] < first["score"] == pytest.approx(sum(signals(first).values()))
    assert "£6,200" in texts(space, ASKED, 1, asOf="2026-03-01")[0]
    assert "£6,200" in texts(space, ASKED, 1, filter={"created": {"to": "2026-03-01"}})[0]


@pytest.mark.parametrize(
    ("later", "origin"),
    [
        ("Could we get them down to 5,400?", {}),
        ("The plumber wants 5,400 for the boiler.", {}),
        ("The plumber's quote is now £5,400.", {}),
        (HAGGLED, {"kind": "AGENT"}),
    ],
    ids=["a question", "another matter", "another quote", "an agent"],
)
def test_not_every_later_message_does(space, later, origin):
    talk(space, QUOTE)
    chatter(space, later, at="2026-03-02", thread="works", **origin)
    assert "£6,200" in texts(space, ASKED, 1)[0]


def test_of_one_sentence_with_two_answers_the_later_comes_first(space):
    said = "The {} ferry sails under the flag of {}.".format
    talk(
        space,
        said("morning", "Malta"),
        said("morning", "Togo"),
        said("night", "Togo"),
        kind="DOCUMENT",
    )
    first = texts(space, "Which flag does the morning ferry sail under?", 1)[0]
    assert "morning" in first and "Togo" in first


def test_a_claim_that_lost_the_answer_shows_its_sentence_while_all_of_that_holds(space):
    text = "Ines works at Halcyon, in the annexe behind the brewery."
    claim = {"subject": "Ines", "predicate": "works_at", "object": "Halcyon"}
    space.state(claim, "2026-03-01", text=text)
    asked = "Which annexe does Ines work in?"
    (hit,) = recall(space, asked, 1)
    assert hit["text"] == text and hit["memory"]
    space.state(claim, "2026-04-01", stance="ENDS")
    assert texts(space, asked, 1) == ["Ines works at Halcyon."]


def test_a_stray_word_in_common_is_no_match(space):
    talk(space, QUOTE)
    stray = recall(space, "Which poet did the vicar quote at the wedding?", fields="weak")
    assert stray == [{"weak": True}]
    assert recall(space, ASKED, fields="weak") == [{"weak": False}]


def test_recall_does_without_a_reranker_that_cannot_load(space, monkeypatch):
    def missing():
        raise Unavailable("The reranker could not be loaded.")

    talk(space, QUOTE)
    (reranked,) = recall(space, ASKED)
    monkeypatch.setattr(reranking, "reranker", missing)
    (plain,) = recall(space, ASKED)
    assert "£6,200" in plain["text"] and signals(plain)["ANSWER"] < signals(reranked)["ANSWER"]
    checks = space.call("{ system { status { checks { name state } } } }")["system"]["status"]
    assert {"name": "reranker", "state": "FAILING"} in checks["checks"]


def test_a_sentence_that_says_i_is_not_shown_in_place_of_the_name(space):
    claim = {"subject": "Ines", "predicate": "works_at", "object": "Halcyon"}
    space.state(claim, text="I work at Halcyon, in the annexe behind the brewery.")
    assert texts(space, "Who works in the Halcyon annexe?", 1) == ["Ines works at Halcyon."]
