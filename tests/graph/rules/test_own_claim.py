"""An assertion meets its own claim: order, repeat, confirm, end, deny and revive."""

import pytest

from graph.policy import Policy, RankRule
from graph.rules import repeats
from tests.graph.rules.saying import (
    ANN,
    ASH,
    BOB,
    BOT,
    CHANGES,
    CORRECTS,
    DENIES,
    DOC,
    ELM,
    ENDS,
    FEED,
    FEED2,
    HIGH,
    HOLDS,
    LOW,
    MEMBER,
    MID,
    OAK,
    Belief,
    say,
)

OPEN = [(None, None)]


def test_news_dated_by_its_day_follows_that_day_and_acts_from_its_start():
    belief = Belief(say(5.5, ANN, HOLDS, ELM), say(5, BOB, ENDS, ELM, day_only=True))
    assert belief.held(ELM) == [(None, 5)]


def test_an_ending_dated_by_its_day_follows_a_start_within_that_day():
    belief = Belief(
        say(1, ANN, HOLDS, ELM), say(5.5, ANN, CHANGES, OAK), say(5, ANN, ENDS, OAK, day_only=True)
    )
    assert (belief.held(ELM), belief.held(OAK)) == ([(None, 5.5)], [(5.5, 5.5)])


def test_in_a_tie_the_higher_rank_speaks_last():
    belief = Belief(say(1, ANN, HOLDS, LOW), say(1, FEED, CORRECTS, MID))
    assert (belief.verdict(LOW), belief.verdict(MID)) == ("CURRENT", "STALE")


def test_a_fingerprint_never_picks_the_winner():
    belief = Belief(say(1, ANN, CHANGES, LOW), say(1, ANN, CHANGES, MID))
    assert belief.verdict(LOW) == belief.verdict(MID) == "CONFLICTED"


@pytest.mark.parametrize(
    ("said", "is_repeat"),
    [
        ([say(1, DOC, HOLDS, LOW), say(3, DOC, HOLDS, LOW)], True),
        ([say(1, ANN, HOLDS, LOW), say(3, ANN, HOLDS, LOW)], False),
        ([say(1, FEED, HOLDS, LOW), say(3, FEED2, HOLDS, LOW)], False),
        ([say(1, FEED, HOLDS, LOW), say(3, FEED, HOLDS, LOW, 0)], False),
        ([say(1, FEED, HOLDS, LOW), say(2, FEED, ENDS, LOW), say(3, FEED, HOLDS, LOW)], False),
        ([say(1, FEED, HOLDS, LOW), say(2, FEED, HOLDS, MID), say(3, FEED, HOLDS, LOW)], False),
        (
            [say(1, FEED, HOLDS, LOW, 0), say(2, FEED, HOLDS, MID), say(3, FEED, HOLDS, LOW, 0)],
            True,
        ),
        ([say(1, FEED, HOLDS, LOW), say(2, FEED, ENDS, MID), say(3, FEED, HOLDS, LOW)], True),
        ([say(1, FEED, HOLDS, LOW), say(2, FEED, HOLDS, ELM), say(3, FEED, HOLDS, LOW)], True),
    ],
)
def test_what_counts_as_a_repeat(said, is_repeat):
    assert repeats(said, Policy()) == ({said[-1].id} if is_repeat else set())


@pytest.mark.parametrize(
    ("who", "stance", "held"),
    [
        (ANN, HOLDS, [(2, 50)]),
        (DOC, HOLDS, [(2, 50)]),
        (FEED, CHANGES, [(2, 50)]),
        (FEED, HOLDS, [(1, None)]),
        (BOT, CORRECTS, [(1, None)]),
    ],
)
def test_only_a_source_that_could_replace_a_claim_sets_its_dates(who, stance, held):
    assert Belief(say(5, DOC, HOLDS, ELM, 1), say(9, who, stance, ELM, 2, 50)).held(ELM) == held


@pytest.mark.parametrize("stance", [HOLDS, CHANGES, ENDS])
@pytest.mark.parametrize(("who", "end"), [(BOB, 40), (DOC, 40), (FEED, 20), (BOT, 20)])
def test_postponing_an_ending_needs_what_revival_needs(who, end, stance):
    ended = say(1, FEED, HOLDS, ELM), say(2, DOC, ENDS, ELM, end=20)
    assert Belief(*ended, say(3, who, stance, ELM, end=40)).held(ELM) == [(None, end)]


def test_any_trusted_source_brings_an_ending_forward():
    ended = say(1, ANN, HOLDS, ELM), say(2, ANN, ENDS, ELM, end=20)
    assert Belief(*ended, say(3, FEED, ENDS, ELM, end=10)).held(ELM) == [(None, 10)]


def test_an_undated_ending_does_not_postpone_an_earlier_one():
    belief = Belief(say(1, ANN, HOLDS, ELM), say(5, ANN, ENDS, ELM), say(9, BOB, ENDS, ELM))
    assert belief.held(ELM) == [(None, 5)]


def test_a_correction_calls_off_an_announced_ending():
    ended = say(1, ANN, HOLDS, ELM), say(2, ANN, ENDS, ELM, end=20)
    assert Belief(*ended, say(3, BOB, CORRECTS, ELM)).held(ELM) == OPEN


def test_an_ending_before_the_start_cancels_a_plan():
    belief = Belief(say(1, ANN, HOLDS, ELM), say(2, ANN, HOLDS, OAK, 20), say(3, ANN, ENDS, OAK))
    assert (belief.held(ELM), belief.held(OAK), belief.verdict(OAK)) == (OPEN, [], "STALE")


def test_an_old_ending_told_again_spares_the_new_period():
    back = say(1, ANN, HOLDS, ELM), say(5, ANN, ENDS, ELM, end=4), say(9, ANN, HOLDS, ELM)
    assert Belief(*back, say(12, FEED, ENDS, ELM, end=4)).held(ELM) == [(None, 4), (9, None)]


def test_an_ending_of_something_unknown_claims_no_time_after_it():
    belief = Belief(say(1, FEED, ENDS, ELM, 8), say(4, ANN, HOLDS, OAK))
    assert (belief.held(ELM), belief.held(OAK)) == ([(None, 1)], [(1, None)])


def test_an_undated_ending_of_something_unknown_leaves_the_record_alone():
    belief = Belief(say(1, ANN, HOLDS, OAK), say(9, BOB, ENDS, ELM))
    assert (belief.verdict(OAK, 2), belief.verdict(ELM), belief.replacement(ELM)) == (
        "CURRENT",
        "STALE",
        OAK,
    )


@pytest.mark.parametrize("stance", [ENDS, DENIES])
@pytest.mark.parametrize("known", [[], [say(1, ANN, HOLDS, MEMBER)]])
def test_a_named_successor_is_kept(stance, known):
    [period] = Belief(*known, say(2, ANN, stance, MEMBER, successor="next")).periods(MEMBER)
    assert period.successor == "next"


def test_a_denial_takes_every_period_unless_it_has_dates():
    terms = say(50, DOC, HOLDS, MEMBER, 1, 10), say(50, DOC, HOLDS, MEMBER, 20, 30)
    assert Belief(*terms, say(60, ANN, DENIES, MEMBER)).held(MEMBER) == []
    assert Belief(*terms, say(60, ANN, DENIES, MEMBER, 1, 10)).held(MEMBER) == [(20, 30)]


def test_what_a_denied_claim_had_ended_runs_on_until_the_next():
    jobs = say(1, ANN, HOLDS, ELM), say(5, ANN, CHANGES, OAK), say(9, ANN, CHANGES, ASH)
    belief = Belief(*jobs, say(12, BOB, DENIES, OAK))
    assert (belief.held(ELM), belief.replacement(ELM)) == ([(None, 9)], ASH)


def test_what_a_denied_claim_had_revised_stays_revised():
    belief = Belief(say(1, ANN, HOLDS, LOW), say(5, ANN, CHANGES, MID), say(9, ANN, DENIES, MID))
    assert belief.verdict(LOW) == belief.verdict(MID) == "STALE"


def test_a_denial_does_not_undo_an_ending_of_its_own():
    left = say(1, ANN, HOLDS, ELM), say(5, ANN, CHANGES, OAK), say(5, ANN, ENDS, ELM)
    assert Belief(*left, say(9, ANN, DENIES, OAK)).held(ELM) == [(None, 5)]


@pytest.mark.parametrize(("start", "first"), [(30, 30), (10, 10)])
def test_what_a_moved_start_had_ended_moves_with_it(start, first):
    plan = say(1, ANN, HOLDS, LOW), say(2, ANN, HOLDS, MID, 20)
    belief = Belief(*plan, say(3, ANN, CORRECTS, MID, start))
    assert (belief.held(LOW), belief.held(MID)) == ([(None, first)], [(start, None)])


def test_a_start_postponed_past_the_next_changes_their_order():
    plan = say(1, ANN, HOLDS, LOW), say(2, ANN, HOLDS, MID, 20), say(3, ANN, HOLDS, HIGH, 30)
    belief = Belief(*plan, say(4, ANN, CORRECTS, MID, 40))
    assert [belief.held(c) for c in (LOW, HIGH, MID)] == [[(None, 30)], [(30, 40)], [(40, None)]]


@pytest.mark.parametrize(
    ("who", "start", "returns"),
    [
        (ANN, None, 9),
        (ANN, 0, 9),
        (DOC, None, 9),
        (FEED, None, 9),
        (FEED2, None, None),
        (FEED2, 4, None),
        (FEED2, 5, 5),
        (BOT, 7, None),
    ],
)
def test_who_revives_an_ended_claim_and_from_when(who, start, returns):
    belief = Belief(
        say(1, BOB, HOLDS, ELM), say(5, FEED, ENDS, ELM), say(9, who, HOLDS, ELM, start)
    )
    assert belief.held(ELM) == [(None, 5)] + ([(returns, None)] if returns else [])
    assert belief.rules[-1] == ("REVIVE" if returns else "OVERRULE")


def test_the_old_start_told_again_does_not_close_the_gap():
    back = say(1, ANN, HOLDS, ELM, 0), say(5, ANN, ENDS, ELM), say(9, ANN, HOLDS, ELM)
    assert Belief(*back, say(12, ANN, HOLDS, ELM, 0)).held(ELM) == [(0, 5), (9, None)]


@pytest.mark.parametrize(("stance", "held"), [(HOLDS, [(9, None)]), (CORRECTS, [(0, None)])])
def test_a_denied_claim_returns_from_now_or_if_corrected_from_its_start(stance, held):
    denied = say(1, ANN, HOLDS, ELM, 0), say(5, BOB, DENIES, ELM)
    assert Belief(*denied, say(9, ANN, stance, ELM)).held(ELM) == held


@pytest.mark.parametrize(
    ("start", "end", "held"),
    [(None, 7, (1, 7)), (None, 30, (1, 30)), (None, 3, (1, 3)), (0, None, (0, 5)), (6, 8, (6, 8))],
)
def test_a_correction_with_dates_sets_them_on_an_ended_claim(start, end, held):
    ended = say(1, ANN, HOLDS, ELM, 1), say(5, ANN, ENDS, ELM)
    assert Belief(*ended, say(9, BOB, CORRECTS, ELM, start, end)).held(ELM) == [held]


@pytest.mark.parametrize("start", [None, 5])
def test_a_correction_takes_the_gap_back_from_a_replacement(start):
    moved = say(1, ANN, HOLDS, ELM, 0), say(5, BOB, CHANGES, OAK, start)
    belief = Belief(*moved, say(9, ANN, CORRECTS, ELM))
    assert (belief.held(ELM), belief.held(OAK), belief.replacement(OAK)) == ([(0, None)], [], ELM)


def test_a_correction_of_the_present_leaves_a_finished_rival_in_the_gap():
    prices = say(1, ANN, HOLDS, LOW), say(2, ANN, HOLDS, MID, 10), say(3, ANN, HOLDS, HIGH, 20)
    belief = Belief(*prices, say(25, ANN, CORRECTS, LOW))
    assert [belief.held(c) for c in (LOW, MID, HIGH)] == [[(None, 10), (20, None)], [(10, 20)], []]


def test_a_term_that_ran_out_is_an_ending_by_its_source():
    term = say(1, DOC, HOLDS, MEMBER, 0, 10)
    assert Belief(term, say(15, FEED, HOLDS, MEMBER)).held(MEMBER) == [(0, 10)]
    assert Belief(term, say(15, DOC, HOLDS, MEMBER)).held(MEMBER) == [(0, 10), (15, None)]


@pytest.mark.parametrize("when", range(0, 60, 5))
@pytest.mark.parametrize(
    ("terms", "held"),
    [
        ([(10, 20), (30, 40)], [(10, 20), (30, 40)]),
        ([(10, 20), (20, 30), (30, None)], [(10, 20), (20, 30), (30, None)]),
        ([(10, 25), (20, 40)], [(10, 20), (20, 40)]),
        ([(10, 40), (20, 30)], [(10, 20), (20, 30), (30, 40)]),
        ([(10, 20), (10, 40)], [(10, 40)]),
    ],
    ids=["disjoint", "touching", "overlapping", "covering", "same start"],
)
def test_terms_listed_together_all_hold(terms, held, when):
    assert Belief(*(say(when, DOC, HOLDS, MEMBER, *term) for term in terms)).held(MEMBER) == held


def test_a_period_keeps_its_key_through_all_that_befalls_it():
    said = [
        say(1, BOT, HOLDS, ELM),
        say(2, ANN, HOLDS, ELM),
        say(3, ANN, CORRECTS, ELM, 0),
        say(4, ANN, ENDS, ELM),
        say(5, ANN, CORRECTS, ELM),
        say(6, ANN, DENIES, ELM),
    ]
    for count in range(1, 7):
        assert list(Belief(*said[:count]).by_key) == [said[0].id]


def test_a_workspace_can_trust_an_agent():
    policy = Policy(ranks=(RankRule(rank=2, author="planner"),))
    assert Belief(say(1, BOT, HOLDS, LOW), policy=policy).verdict(LOW) == "CURRENT"
