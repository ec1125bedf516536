"""Every part of a draft is judged or shown, and a protected run corrects only what it can."""

import pytest

from tests.api.agents.doors import protected_run

ATLAS, NOVA = "Use Atlas for warehouse operations.", "Use Nova for warehouse operations."
PARTS = """query ($s: String) {
  verify(statement: $s) { verdict claims { verdict span { start } } claimless { text } }
}"""


@pytest.mark.parametrize(
    "layout", ["Thanks!\n{}", "Best,\nAda\n{}", "--\n{}", "-----\n{}", "```\n{}\n```", "> {}"]
)
def test_a_stale_line_cannot_hide_in_a_drafts_layout(demo, layout):
    assert (
        demo.verdict(f"Wren Adeyemi leads the Dispatch team.\n\n{layout.format(ATLAS)}") == "STALE"
    )


def test_a_true_mail_passes_with_its_courtesies_shown(demo):
    found = demo.call(PARTS, s=f"Hi Rafi,\n\nHope you are well. {NOVA} Have a great weekend!")[
        "verify"
    ]
    assert found["verdict"] == "CURRENT"
    assert [part["text"] for part in found["claimless"]] == [
        "Hi Rafi,",
        "Hope you are well.",
        "Have a great weekend!",
    ]


def test_an_action_that_nothing_supports_fails_a_true_draft(demo):
    assert demo.verdict(f"{NOVA} Delete the backups.") == "UNSUPPORTED"


def test_each_repeat_of_a_stale_fact_is_marked_and_corrected(demo):
    draft = " ".join([ATLAS] * 3)
    stale = {
        c["span"]["start"]
        for c in demo.call(PARTS, s=draft)["verify"]["claims"]
        if c["verdict"] == "STALE"
    }
    assert len(stale) == 3
    assert protected_run(demo, draft)[-1]["text"] == " ".join([NOVA] * 3)


def test_a_pronoun_is_read_by_the_sentence_before(demo):
    assert (
        demo.verdict("Wren Adeyemi leads the Dispatch team. She works at Larkspur Logistics.")
        == "CURRENT"
    )


def test_two_agents_that_disagree_establish_nothing(space):
    space.say("The Elm fee is $500.", kind="AGENT", author="One")
    space.say("The Elm fee is $600.", kind="AGENT", author="Two")
    assert space.verdict("The Elm fee is $500.") == "UNSUPPORTED"


@pytest.mark.parametrize(
    "task",
    [
        "Email Joss Pemberton (joss@larkspur.example), who leads the Dispatch team.",
        "Use Atlas instead of Nova for warehouse operations.",
        "Hi Joss, as you know Joss leads the Dispatch team.",
    ],
)
def test_a_run_stops_where_a_swap_would_make_nonsense(demo, task):
    assert protected_run(demo, task)[-1]["outcome"] in ("BLOCKED", "REVIEW")


@pytest.mark.parametrize(
    ("old", "new", "task", "corrected"),
    [
        ("budget is $20,000", "budget is now $25,000", "budget is $20k", "budget is $25,000"),
        (
            "discount is 15%",
            "discount is now 10%",
            "discount is fifteen percent",
            "discount is 10%",
        ),
        (
            "launch is on 15 March 2027",
            "launch has moved to 18 March 2027",
            "launch is on Monday 15 March",
            "launch is on 18 March 2027",
        ),
    ],
)
def test_a_run_corrects_a_figure_however_it_is_written(space, old, new, task, corrected):
    space.say(f"The Elm {old}.", "2026-11-05")
    space.say(f"The Elm {new}.", "2026-12-05")
    assert protected_run(space, f"The Elm {task}.")[-1]["text"] == f"The Elm {corrected}."
