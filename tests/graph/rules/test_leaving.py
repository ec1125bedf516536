"""Roles end with the job."""

import pytest

from graph.claims import Claim
from tests.graph.rules.saying import (
    ANN,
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
    HOLDS,
    IDA_LEADS,
    JO_LEADS,
    MEMBER,
    OAK,
    Belief,
    say,
)

HIRED = say(1, FEED, HOLDS, ELM), say(2, ANN, HOLDS, IDA_LEADS)
LEFT = say(12, DOC, ENDS, ELM, end=10)


@pytest.mark.parametrize(
    ("predicate", "end"),
    [("reports_to", 10), ("member_of", 10), ("leads", 10), ("owns", 10), ("based_in", None)],
)
def test_what_ends_with_the_job(predicate, end):
    claim = Claim("ida", predicate, "thing")
    assert Belief(HIRED[0], say(2, ANN, HOLDS, claim), LEFT).held(claim) == [(None, end)]


@pytest.mark.parametrize(
    ("then", "end"),
    [
        ([say(10, ANN, CHANGES, OAK)], 10),
        ([say(5, ANN, HOLDS, OAK, 10)], 10),
        ([LEFT, say(15, ANN, HOLDS, OAK)], 10),
        ([LEFT, say(15, ANN, HOLDS, ELM)], 10),
        ([LEFT, say(15, ANN, ENDS, ELM, end=20)], 20),
        ([LEFT, say(15, ANN, CORRECTS, ELM)], None),
        ([say(10, ANN, CHANGES, OAK), say(15, ANN, DENIES, OAK)], None),
        ([say(10, ANN, CORRECTS, OAK)], None),
        ([say(10, BOT, ENDS, ELM)], None),
        ([say(5, FEED2, HOLDS, OAK), LEFT], None),
        ([say(5, ANN, ENDS, ELM, end=10), say(6, ANN, HOLDS, ELM, 10)], None),
    ],
    ids=[
        "replaced",
        "lined up",
        "ended, then another",
        "rehired after a gap",
        "postponed",
        "undone",
        "replacement denied",
        "employer corrected",
        "untrusted",
        "another job runs past",
        "touching terms",
    ],
)
def test_when_a_role_ends(then, end):
    assert Belief(*HIRED, *then).held(IDA_LEADS) == [(None, end)]


@pytest.mark.parametrize(
    ("when", "start", "end"), [(11, None, None), (5, 10, None), (15, 5, 10), (9, None, 10)]
)
def test_only_roles_begun_before_it_end(when, start, end):
    belief = Belief(HIRED[0], LEFT, say(when, ANN, HOLDS, MEMBER, start))
    assert belief.held(MEMBER) == [(start, end)]


def test_late_news_of_an_old_job_ends_no_role():
    belief = Belief(
        say(20, ANN, HOLDS, ELM), say(21, ANN, HOLDS, MEMBER, 1), say(22, BOB, HOLDS, OAK, 0, 5)
    )
    assert belief.held(MEMBER) == [(1, None)]


def test_the_period_names_the_ending_of_the_job():
    [period] = Belief(*HIRED, LEFT).periods(IDA_LEADS)
    assert (period.closed_by, period.closing_rule) == (LEFT.id, "LEAVE")


@pytest.mark.parametrize(
    ("who", "stance", "held"),
    [
        (FEED, HOLDS, [(None, 10)]),
        (DOC, HOLDS, [(None, 10)]),
        (BOB, HOLDS, [(None, 10), (15, None)]),
        (BOB, CORRECTS, [(None, None)]),
    ],
)
def test_a_role_stated_again_afterwards_meets_the_revive_rule(who, stance, held):
    assert Belief(*HIRED, LEFT, say(15, who, stance, IDA_LEADS)).held(IDA_LEADS) == held


def test_the_next_holder_does_not_contest_a_leaver():
    belief = Belief(*HIRED, LEFT, say(15, BOB, HOLDS, JO_LEADS))
    assert (belief.held(JO_LEADS), belief.replacement(IDA_LEADS)) == ([(10, None)], JO_LEADS)


def test_a_leaver_does_not_resume_after_a_cover():
    belief = Belief(*HIRED, say(3, ANN, HOLDS, JO_LEADS, 5, 20), LEFT)
    assert belief.held(IDA_LEADS) == [(None, 5)]
