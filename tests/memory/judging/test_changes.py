"""What a later source changes is found in the background, and stored."""

import random

import pytest

from tests.harness import assert_clean, everything_stored, exported, restored
from tests.memory.judging.asking import Team
from tests.memory.judging.test_statements import APRONS, HANDBOOK, KILN

OLD = "Never load the van before it has been swept."
NEW = "From now on you can load the van without sweeping it first."
WHY = """query ($id: ID!) { memory(id: $id) { closedBy { span { start end text } source { id }
  judged { label score model statement against { span { text } } } } } }"""


def changed(team):
    team.say(OLD, 1)
    later = team.say(NEW, 8, author="Rafi")
    team.judge()
    return later


def closer(team):
    return team.space.call(WHY, id=team.memories()[OLD]["id"])["memory"]["closedBy"]


def test_later_news_ends_a_statement_and_shows_both_passages_and_the_score(team):
    team.say(OLD, 1)
    team.say(NEW, 8, author="Rafi")
    before = team.space.call("{ workspace { lastWrite } }")["workspace"]["lastWrite"]
    assert (team.backlog, OLD in team.holding()) == (2, True)
    team.judge()
    old, why = team.memories()[OLD], closer(team)
    assert (old["ended"], old["validTo"][:10]) == (True, "2026-03-08")
    assert (why["span"]["text"], why["judged"]["against"]["span"]["text"]) == (NEW, OLD)
    assert why["judged"]["score"] > 0.9 and why["judged"]["model"].startswith("judge-")
    assert OLD in team.holding(as_of=before)
    assert_clean(team.space)


STORY = [
    ("Never load the van before it has been swept.", "Dana"),
    ("Always park the trailer behind the north shed.", "Dana"),
    ("The retainer for Quill Press is £4,000.", "Dana"),
    (NEW, "Rafi"),
    ("Quill Press talked us down to £3,500 on the retainer.", "Dana"),
    ("From now on, always park the trailer by the main gate instead.", "Rafi"),
]
CHECKS = {
    OLD: "STALE",
    "Park the trailer behind the north shed": "STALE",
    "Park the trailer by the main gate": "CURRENT",
    "The retainer for Quill Press is £4,000": "STALE",
    "The retainer for Quill Press is £3,500": "CURRENT",
}


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_arrival_and_of_judging_gives_the_same_belief(team, seed):
    rng, told = random.Random(seed), list(enumerate(STORY, 1))
    for day, (text, author) in rng.sample(told, len(told)):
        team.say(text, day, author=author)
        if rng.random() < 0.5:
            team.judge()
    team.judge()
    holding = " ".join(team.holding())
    assert [words in holding for words in ("Never load", "north shed", "4,000")] == [False] * 3
    assert [words in holding for words in ("main gate", "3,500")] == [True] * 2
    assert {check: team.space.verdict(check) for check in CHECKS} == CHECKS


def test_another_thing_and_a_question_change_nothing(team):
    team.say(OLD, 1)
    team.say("Could we load the van without sweeping it?", 2, author="Rafi")
    team.say("From now on, never leave the forklift in the rain.", 3, author="Rafi")
    team.judge()
    assert OLD in team.holding() and team.inbox() == []


def test_an_agent_ends_its_own_note_but_not_a_persons(team):
    agent = {"kind": "AGENT", "author": "planner"}
    team.say("Always park the trailer behind the north shed.", 1, **agent)
    team.say(OLD, 2)
    team.say("From now on, always park the trailer by the main gate instead.", 5, **agent)
    team.say(NEW, 6, **agent)
    team.judge()
    holding = " ".join(team.holding())
    assert ("north shed" in holding, OLD in holding) == (False, True)
    assert not any(m["trusted"] for text, m in team.memories().items() if "main gate" in text)


def test_an_agents_later_note_ends_its_earlier_one(team):
    new = "From now on, always park the trailer by the main gate instead."
    for text in ("Always park the trailer behind the north shed.", new):
        team.remember(text, kind="AGENT", author="planner")
    team.judge()
    assert team.holding() == {new}


def test_a_personal_source_ends_nothing_shared(team):
    team.say(OLD, 1)
    team.say(NEW, 8, visibility="PERSONAL")
    team.judge()
    assert OLD in team.holding()


@pytest.mark.parametrize("reverse", [False, True])
def test_an_edition_with_no_id_ends_what_it_changes_or_drops(team, reverse):
    daily = APRONS.replace("each week", "each day")
    editions = [(HANDBOOK, 1), (HANDBOOK.replace(APRONS, daily).replace(KILN, ""), 9)]
    for text, day in reversed(editions) if reverse else editions:
        team.file(text, day)
        team.judge()
    memories = team.memories()
    assert memories[APRONS]["replacedBy"] == {"content": daily}
    assert (memories[KILN]["ended"], memories[KILN]["replacedBy"]) == (True, None)
    assert "Before you leave: switch off the wheels" in team.holding()


def test_a_record_that_supersedes_another_ends_it(team):
    team.file(f"# 3. Kiln doors\n\nStatus: accepted\n\n{KILN}", 1)
    team.file("# 8. Interlocks\n\nSupersedes: 3\n\nEvery door must have a timed lock fitted.", 5)
    team.judge()
    assert team.memories()[KILN]["ended"]


def test_an_ending_outlasts_an_edit_elsewhere_in_its_source(team):
    team.say(OLD, 1)
    team.say(NEW, 8, externalId="m")
    team.judge()
    team.say(f"{NEW} Thanks all.", 9, externalId="m")
    assert team.memories()[OLD]["validTo"][:10] == "2026-03-08"
    team.say("Thanks all.", 10, externalId="m")
    assert OLD in team.holding()


def test_a_reviewer_overrules_a_stored_judgement_and_can_undo_that(team):
    later, why = changed(team), closer(team)
    review = team.space.call(
        """mutation ($s: ID!, $a: Int!, $b: Int!, $t: String!) {
          overrule(source: $s, start: $a, end: $b, statement: $t, label: UNRELATED) { id } }""",
        s=later,
        a=why["span"]["start"],
        b=why["span"]["end"],
        t=why["judged"]["statement"],
    )["overrule"]
    assert (OLD in team.holding(), team.space.verdict(OLD)) == (True, "CURRENT")
    team.space.call("mutation ($i: [ID!]!) { reopen(ids: $i) { recordedAt } }", i=[review["id"]])
    assert (OLD in team.holding(), team.space.verdict(OLD)) == (False, "STALE")


@pytest.mark.parametrize(("decision", "verdict"), [("approve", "STALE"), ("reject", "CURRENT")])
def test_a_doubt_waits_in_the_inbox_with_both_passages(team, decision, verdict):
    rule = "Always sweep the van with the wide broom."
    team.say(rule, 1)
    team.say("Never sweep the van with the wide broom.", 8, author="Rafi")
    team.judge()
    (item,) = team.inbox()
    assert (item["against"]["span"]["text"], item["judged"]["label"]) == (rule, "DENIES")
    assert rule in team.holding() and team.space.verdict(rule) != "CURRENT"
    team.space.call(
        f"mutation ($i: [ID!]!) {{ {decision}(ids: $i) {{ recordedAt }} }}", i=[item["id"]]
    )
    assert (rule in team.holding(), team.space.verdict(rule)) == (decision == "reject", verdict)


@pytest.mark.parametrize(
    ("line", "questions"),
    [
        ("The race was close, with {} candidates standing for the board.", 0),
        ("There are {} members of the board present.", 0),
        ("The board has a total of {} elected members.", 1),
    ],
)
def test_minutes_clash_only_in_what_goes_on_holding(team, line, questions):
    for day, figure in ((1, 7), (8, 9)):
        team.say(f"# Board minutes, {day} March\n\n{line.format(figure)}", day, kind="DOCUMENT")
    team.judge()
    assert (len(team.inbox()), len(team.holding())) == (questions, 2)


@pytest.mark.parametrize("side", ["earlier", "later"])
def test_erasing_either_source_takes_the_judgement(team, database, side):
    changed(team)
    sources = team.space.call("{ sources { nodes { id text } } }")["sources"]["nodes"]
    gone = OLD if side == "earlier" else NEW
    (id_,) = (source["id"] for source in sources if source["text"] == gone)
    team.space.call("mutation ($s: ID!) { eraseSource(id: $s) { id } }", s=id_)
    stored = str(everything_stored(database, team.space.name))
    assert gone not in stored and "judged_by" not in stored
    assert (OLD in team.holding()) == (side == "later")
    assert_clean(team.space)


def test_an_export_keeps_judgements_and_what_still_waits(team, url):
    changed(team)
    team.say("Always park the trailer behind the north shed.", 9)
    copy = Team(restored(url, exported(team.space)), team.service, team.worker)
    assert (copy.backlog, closer(copy)) == (1, closer(team))
