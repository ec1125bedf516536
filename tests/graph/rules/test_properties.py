"""What must hold of any history, tried on ones made to collide."""

from dataclasses import replace
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from graph.clocks import BEGINNING
from graph.policy import Policy
from graph.rules import Rule, repeats, resolve
from tests.graph.rules.saying import (
    ANN,
    ASH,
    BOB,
    BOT,
    BOT2,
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
    IDA_LEADS,
    JO_LEADS,
    KIT_LEADS,
    LOW,
    MEMBER,
    MID,
    OAK,
    say,
)

POLICY = Policy()
EVERYONE = [ANN, BOB, DOC, FEED, FEED2, BOT, BOT2]
CLAIMS = [
    [ELM, OAK, ASH],
    [LOW, MID, HIGH],
    [IDA_LEADS, JO_LEADS, KIT_LEADS],
    [ELM, OAK, IDA_LEADS, JO_LEADS, MEMBER],
]
STANCES = [HOLDS] * 4 + [CHANGES, CORRECTS, ENDS, ENDS, DENIES]
LAST_DAY = 12

quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)
randoms = st.randoms(use_true_random=True)


def remark(rng, claims, speakers=EVERYONE, when=None):
    start = rng.randrange(LAST_DAY + 4) if rng.random() < 0.35 else None
    end = (start or 0) + rng.randrange(1, 9) if rng.random() < 0.3 else None
    day_only = rng.random() < 0.15
    if when is None:
        when = rng.randrange(LAST_DAY) + (0 if day_only else rng.choice([0, 0, 0.5]))
    what = rng.choice(speakers), rng.choice(STANCES), rng.choice(claims)
    return say(when, *what, start, end, day_only=day_only)


def history(rng):
    claims, speakers = rng.choice(CLAIMS), rng.sample(EVERYONE, rng.randint(2, 5))
    return [remark(rng, claims, speakers) for _ in range(rng.randint(1, 16))], claims


def believed(assertions):
    return [period for period in resolve(assertions, POLICY).periods if not period.revised]


@quick
@given(randoms)
def test_the_order_of_arrival_does_not_matter(rng):
    said, _ = history(rng)
    assert resolve(rng.sample(said, len(said)), POLICY) == resolve(said, POLICY)


@quick
@given(randoms)
def test_unrelated_slots_do_not_meet(rng):
    jobs = [remark(rng, [ELM, OAK]) for _ in range(8)]
    prices = [remark(rng, [LOW, MID]) for _ in range(8)]
    apart = resolve(jobs, POLICY).periods + resolve(prices, POLICY).periods
    assert set(resolve(jobs + prices, POLICY).periods) == set(apart)


@quick
@given(randoms)
def test_repeats_can_be_left_out(rng):
    said, claims = history(rng)
    for number, old in enumerate(rng.choices(said, k=8)):
        other = remark(rng, claims)
        when = {"stated_at": other.stated_at, "stated_day_end": other.stated_day_end}
        said.append(replace(old, id=f"again{number}", **when))
    void = repeats(said, POLICY)
    awake = [assertion for assertion in said if assertion.id not in void]
    full, lean = resolve(said, POLICY), resolve(awake, POLICY)
    assert lean.periods == full.periods
    assert lean.rulings == {key: r for key, r in full.rulings.items() if r.rule is not Rule.REPEAT}
    assert not repeats(awake, POLICY)

    last = remark(rng, claims, when=LAST_DAY + 1)
    new = replace(rng.choice(said), id="new", stated_at=last.stated_at, stated_day_end=None)
    assert ("new" in repeats([*said, new], POLICY)) == ("new" in repeats([*awake, new], POLICY))


@quick
@given(randoms)
def test_periods_are_well_formed(rng):
    said, _ = history(rng)
    resolution = resolve(said, POLICY)
    periods, rulings = resolution.periods, resolution.rulings
    assert set(rulings) == {assertion.id for assertion in said}
    assert len({period.key for period in periods}) == len(periods)
    for period in periods:
        assert not period.valid.empty
        assert period.key.startswith(period.support[0])
        assert len(set(period.support)) == len(period.support)
        rules = {rulings[key].rule for key in period.support}
        assert not rules & {Rule.HOLD, Rule.OVERRULE, Rule.REPEAT}
        assert bool(period.rivals) == bool(period.contested)
        assert period.closed_by or not period.revised


@quick
@given(randoms)
def test_periods_of_one_slot_overlap_only_in_a_contest(rng):
    for one, other in combinations(believed(history(rng)[0]), 2):
        clash = POLICY.slot(one.claim) == POLICY.slot(other.claim) and one.valid.overlaps(
            other.valid
        )
        assert clash == (one.key in other.rivals) == (other.key in one.rivals)
        if clash:
            assert one.claim != other.claim
            assert one.trusted == other.trusted
            moment = max(one.valid.start, other.valid.start, BEGINNING)
            assert moment in one.contested
            assert moment in other.contested


@quick
@given(randoms)
def test_every_chain_of_replacements_ends(rng):
    by_key = {period.key: period for period in resolve(history(rng)[0], POLICY).periods}
    for period in by_key.values():
        seen = {period.key}
        while period.replaced_by:
            period = by_key[period.replaced_by]
            assert period.key not in seen
            seen.add(period.key)


def established(assertions):
    periods = resolve(assertions, POLICY).periods
    return {(p.key, p.valid, p.revised, p.contested) for p in periods if p.trusted}


@quick
@given(randoms)
def test_an_untrusted_source_never_changes_what_trusted_ones_established(rng):
    said, claims = history(rng)
    later = [remark(rng, claims, [BOT, BOT2], LAST_DAY + 1 + step) for step in range(4)]
    assert established(said + later) == established(said)


@quick
@given(randoms)
def test_an_untrusted_source_never_closes_a_trusted_period(rng):
    said, _ = history(rng)
    untrusted = {assertion.id for assertion in said if POLICY.rank(assertion) < 2}
    for period in resolve(said, POLICY).periods:
        assert not (period.trusted and period.closed_by in untrusted)
