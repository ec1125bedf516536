"""A claim meets its rivals: hold, line up, replace, contest and cover."""

import pytest

from graph.claims import Claim
from graph.policy import NOTE, Cardinality, Policy, Predicate, RankRule
from tests.graph.rules.saying import (
    ANN,
    ASH,
    BOB,
    BOT,
    BOT2,
    CAT,
    CHANGES,
    CORRECTS,
    DENIES,
    DOC,
    ELM,
    ENDS,
    FEED,
    HIGH,
    HOLDS,
    IDA_LEADS,
    JO_LEADS,
    KIT_LEADS,
    LOW,
    MID,
    OAK,
    Belief,
    say,
)

OPEN = [(None, None)]


@pytest.mark.parametrize(
    "said",
    [
        say(5, BOT, HOLDS, OAK),
        say(5, BOT, CORRECTS, OAK),
        say(5, BOT, HOLDS, OAK, 20),
        say(5, BOT, HOLDS, ELM, end=20),
        say(5, BOT, ENDS, ELM),
        say(5, BOT, DENIES, ELM),
    ],
)
def test_an_untrusted_source_waits_until_a_trusted_one_says_the_same(said):
    first = say(1, FEED, HOLDS, ELM)
    belief = Belief(first, said)
    assert belief.rules[1] == "HOLD"
    assert belief.resolution.periods == Belief(first).resolution.periods
    assert Belief(first, said, say(9, ANN, said.stance, said.claim)).rules[1] == "CONFIRM"


def test_a_held_claim_stops_waiting_when_it_is_denied():
    belief = Belief(say(1, ANN, HOLDS, LOW), say(2, BOT, HOLDS, MID), say(3, ANN, DENIES, MID))
    assert (belief.rules[1], belief.verdict(LOW)) == ("OVERRULE", "CURRENT")


def test_an_untrusted_past_that_touches_nothing_is_not_held():
    belief = Belief(say(20, ANN, HOLDS, ELM, 10), say(21, BOT, HOLDS, OAK, 1))
    assert (belief.held(OAK), belief.verdict(OAK, 5)) == ([(1, 10)], "UNSUPPORTED")


def test_an_untrusted_plan_does_not_cut_short_what_a_person_says_later():
    belief = Belief(say(1, BOT, HOLDS, MID, 20), say(5, ANN, HOLDS, LOW))
    assert (belief.held(LOW), belief.rules[0]) == (OPEN, "HOLD")


def test_a_person_does_not_vouch_for_an_end_that_only_an_agent_gave():
    assert Belief(say(1, BOT, HOLDS, ELM, end=20), say(5, ANN, HOLDS, ELM)).held(ELM) == OPEN


def test_a_reopened_claim_is_not_cut_short_by_an_untrusted_plan():
    said = say(1, BOT, HOLDS, ELM), say(2, BOT, HOLDS, OAK, 20), say(3, FEED, ENDS, ELM)
    assert Belief(*said, say(4, FEED, CORRECTS, ELM)).held(ELM) == OPEN


def test_an_agent_cannot_settle_a_contest_by_agreeing():
    belief = Belief(say(1, ANN, HOLDS, LOW), say(2, FEED, HOLDS, MID), say(3, BOT, CORRECTS, LOW))
    assert belief.verdict(LOW) == "CONFLICTED"


@pytest.mark.parametrize(
    ("first", "second", "elm", "oak"),
    [
        ((1, None), (5, None), (1, 5), (5, None)),
        ((5, None), (1, None), (5, None), (1, 5)),
        ((1, 7), (5, None), (1, 5), (5, None)),
        ((1, 3), (5, None), (1, 3), (5, None)),
        ((None, None), (15, None), (None, 15), (15, None)),
        ((30, None), (None, None), (30, None), (None, 30)),
        ((None, None), (1, 5), (5, None), (1, 5)),
        ((1, 5), (None, None), (1, 5), (5, None)),
        ((None, None), (None, 5), (5, None), (None, 5)),
        ((1, None), (1, 5), (5, None), (1, 5)),
        ((None, None), (12, 15), (None, 12), (12, 15)),
    ],
    ids=[
        "later start",
        "earlier start",
        "overlapping",
        "disjoint",
        "begun since",
        "not yet begun",
        "finished before",
        "after a finished one",
        "finished, start unknown",
        "same start, one finished",
        "finished since: a job does not resume",
    ],
)
def test_lining_up(first, second, elm, oak):
    belief = Belief(say(10, ANN, HOLDS, ELM, *first), say(20, BOB, HOLDS, OAK, *second))
    assert (belief.held(ELM), belief.held(OAK)) == ([elm], [oak])


def test_a_job_confirmed_after_a_finished_one_is_not_displaced_by_it():
    present = say(1, ANN, HOLDS, ELM), say(20, ANN, HOLDS, ELM)
    assert Belief(*present, say(30, BOB, HOLDS, OAK, 5, 10)).held(ELM) == [(None, 5), (10, None)]


@pytest.mark.parametrize(("stance", "start"), [(CHANGES, 5), (HOLDS, 15), (HOLDS, 30)])
def test_an_outranked_later_start_lines_up_if_it_is_news(stance, start):
    belief = Belief(say(10, ANN, HOLDS, ELM, 1), say(20, FEED, stance, OAK, start))
    assert (belief.held(ELM), belief.verdict(OAK)) == ([(1, start)], "CURRENT")


def test_an_outranked_later_start_is_replaced_if_it_came_first():
    belief = Belief(say(10, FEED, HOLDS, OAK, 5), say(20, ANN, HOLDS, ELM, 1))
    assert (belief.held(ELM), belief.held(OAK), belief.replacement(OAK)) == ([(1, None)], [], ELM)


@pytest.mark.parametrize(
    ("first", "who", "stance", "verdicts"),
    [
        (FEED, DOC, HOLDS, ("STALE", "CURRENT")),
        (ANN, ANN, HOLDS, ("STALE", "CURRENT")),
        (ANN, FEED, CHANGES, ("STALE", "CURRENT")),
        (BOT, BOT2, CHANGES, ("STALE", "UNSUPPORTED")),
        (ANN, BOB, HOLDS, ("CONFLICTED", "CONFLICTED")),
        (DOC, FEED, HOLDS, ("CONFLICTED", "CONFLICTED")),
        (BOT, BOT2, HOLDS, ("CONFLICTED", "CONFLICTED")),
    ],
)
def test_who_replaces_and_who_contests(first, who, stance, verdicts):
    belief = Belief(say(1, first, HOLDS, LOW), say(5, who, stance, MID))
    assert (belief.verdict(LOW), belief.verdict(MID)) == verdicts


def test_a_claim_has_the_rank_of_its_highest_source():
    belief = Belief(say(1, FEED, HOLDS, LOW), say(2, ANN, HOLDS, LOW), say(3, FEED, HOLDS, MID))
    assert belief.verdict(LOW) == "CONFLICTED"


@pytest.mark.parametrize(
    ("stance", "start", "old", "new"),
    [(CHANGES, None, [], 9), (CHANGES, 3, [(None, 3)], 3), (CORRECTS, 3, [], 3)],
)
def test_a_value_is_ended_from_a_date_and_otherwise_revised(stance, start, old, new):
    belief = Belief(say(5, ANN, HOLDS, LOW), say(9, BOB, stance, MID, start))
    assert (belief.held(LOW), belief.held(MID), belief.replacement(LOW)) == (
        old,
        [(new, None)],
        MID,
    )


def test_a_plan_with_the_same_start_replaces_the_first_until_it_is_denied():
    plans = say(1, ANN, HOLDS, LOW), say(2, ANN, HOLDS, MID, 20), say(3, BOB, HOLDS, HIGH, 20)
    assert [Belief(*plans).verdict(c) for c in (LOW, MID, HIGH)] == ["STALE", "STALE", "CURRENT"]
    assert Belief(*plans, say(4, BOB, DENIES, HIGH)).held(MID) == [(20, None)]


def test_a_correction_inherits_the_start_and_what_that_had_ended():
    said = say(1, ANN, HOLDS, ELM), say(9, ANN, HOLDS, OAK, 5), say(12, BOB, CORRECTS, ASH)
    belief = Belief(*said)
    assert [belief.held(c) for c in (ELM, OAK, ASH)] == [[(None, 5)], [], [(5, None)]]
    assert Belief(*said, say(15, BOB, DENIES, ASH)).held(ELM) == OPEN
    assert Belief(*said, say(15, CAT, HOLDS, ELM, 7)).held(ASH) == [(5, 7)]


def test_a_note_is_updated_in_its_own_slot():
    first, second = (Claim("memo", NOTE, value=text) for text in ("draft", "final"))
    said = say(1, ANN, HOLDS, first), say(2, BOB, CORRECTS, second), say(3, BOB, CORRECTS, first)
    belief = Belief(*said)
    assert [belief.by_key[a.id].replaced_by for a in said] == [said[1].id, said[2].id, None]
    assert belief.held(first) == OPEN


@pytest.mark.parametrize(
    "settles", [say(9, CAT, CORRECTS, OAK), say(9, FEED, CHANGES, OAK), say(9, ANN, HOLDS, OAK)]
)
def test_the_loser_of_a_contest_is_revised(settles):
    belief = Belief(say(1, ANN, HOLDS, ELM), say(5, BOB, HOLDS, OAK), settles)
    assert (belief.held(ELM), belief.held(OAK), belief.replacement(ELM)) == ([], OPEN, OAK)


def test_denying_one_side_leaves_the_other():
    belief = Belief(say(1, ANN, HOLDS, LOW), say(2, BOB, HOLDS, MID), say(3, CAT, DENIES, LOW))
    assert (belief.verdict(MID), belief.replacement(LOW)) == ("CURRENT", MID)


def test_a_third_value_replaces_both_sides():
    belief = Belief(say(1, ANN, HOLDS, LOW), say(2, BOB, HOLDS, MID), say(3, CAT, CHANGES, HIGH))
    assert [belief.verdict(c) for c in (LOW, MID, HIGH)] == ["STALE", "STALE", "CURRENT"]


def test_a_contest_covers_only_the_overlap():
    belief = Belief(say(1, ANN, HOLDS, ELM), say(5, BOB, CHANGES, OAK), say(9, ANN, HOLDS, ELM))
    assert [belief.verdict(OAK, at) for at in (7, 9)] == ["CURRENT", "CONFLICTED"]
    assert [belief.verdict(ELM, at) for at in (3, 7, 9)] == ["CURRENT", "STALE", "CONFLICTED"]


def test_a_contest_is_over_once_one_side_ends():
    said = say(1, ANN, HOLDS, ELM), say(5, BOB, HOLDS, OAK), say(9, ANN, ENDS, ELM)
    assert [Belief(*said).verdict(OAK, at) for at in (7, 9)] == ["CONFLICTED", "CURRENT"]
    settled = Belief(*said, say(12, CAT, CORRECTS, ELM, end=9))
    assert (settled.held(ELM), settled.held(OAK)) == ([(None, 9)], [(9, None)])


def test_a_trusted_source_can_rule_that_all_sides_hold():
    sides = say(1, ANN, HOLDS, ELM), say(2, BOB, HOLDS, OAK), say(3, CAT, HOLDS, ASH)
    both = say(5, DOC, HOLDS, ELM, alongside=(OAK.key, ASH.key))
    belief = Belief(*sides, both, say(6, ANN, HOLDS, OAK))
    assert {belief.verdict(c) for c in (ELM, OAK, ASH)} == {"CURRENT"}
    assert Belief(*sides, both, say(7, ANN, CORRECTS, OAK)).verdict(ELM) == "STALE"
    untrusted = say(5, BOT, HOLDS, ELM, alongside=(OAK.key, ASH.key))
    assert Belief(*sides, untrusted).verdict(ELM) == "CONFLICTED"


COVERED = say(1, ANN, HOLDS, IDA_LEADS), say(2, ANN, HOLDS, JO_LEADS, 10, 20)


@pytest.mark.parametrize(
    ("then", "held"),
    [
        (say(3, ANN, HOLDS, IDA_LEADS), [(None, 10), (20, None)]),
        (say(12, ANN, ENDS, JO_LEADS, end=15), [(None, 10), (15, None)]),
        (say(12, ANN, CHANGES, JO_LEADS, end=30), [(None, 10), (30, None)]),
        (say(12, ANN, DENIES, JO_LEADS), OPEN),
        (say(12, ANN, ENDS, IDA_LEADS), [(None, 10)]),
        (say(12, ANN, CHANGES, KIT_LEADS), [(None, 10)]),
        (say(12, ANN, HOLDS, KIT_LEADS, 20, 25), [(None, 10), (25, None)]),
        (say(12, ANN, HOLDS, IDA_LEADS), [(None, 10), (12, 20), (20, None)]),
    ],
    ids=[
        "as told",
        "shortened",
        "extended",
        "denied",
        "ended",
        "replaced",
        "touching",
        "back early",
    ],
)
def test_a_cover_only_interrupts(then, held):
    assert Belief(*COVERED, then).held(IDA_LEADS) == held


def test_an_ending_told_later_does_not_make_a_cover():
    said = say(1, ANN, HOLDS, IDA_LEADS), say(2, ANN, HOLDS, JO_LEADS, 10)
    assert Belief(*said, say(20, ANN, ENDS, JO_LEADS)).held(IDA_LEADS) == [(None, 10)]


def test_a_resumption_keeps_its_key_when_an_earlier_cover_is_added():
    before = Belief(*COVERED).periods(IDA_LEADS)
    after = Belief(*COVERED, say(3, ANN, HOLDS, KIT_LEADS, 5, 7)).periods(IDA_LEADS)
    assert [period.key for period in before] == [after[0].key, after[2].key]


def test_a_workspace_decides_what_competes_and_who_wins():
    many = Policy(predicates=(Predicate("works_at", Cardinality.MANY),))
    assert Belief(say(1, ANN, HOLDS, ELM), say(2, ANN, CHANGES, OAK), policy=many).held(ELM) == OPEN
    finance = Policy(ranks=(RankRule(rank=5, system="ledger", predicate="price"),))
    said = say(1, ANN, HOLDS, LOW), say(2, FEED, HOLDS, MID, system="ledger")
    assert Belief(*said, policy=finance).verdict(MID) == "CURRENT"


def test_a_long_history_is_one_chain():
    prices = [Claim("plan", "price", value=str(number)) for number in range(2000)]
    belief = Belief(*(say(0, DOC, HOLDS, price, step) for step, price in enumerate(prices)))
    periods = sorted(belief.by_key.values(), key=lambda period: period.valid)
    assert [period.claim for period in periods] == prices
    assert [period.replaced_by for period in periods[:-1]] == [p.key for p in periods[1:]]
