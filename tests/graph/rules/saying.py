"""A shorthand for histories that can be checked on paper. Times are bare day numbers."""

from datetime import UTC, datetime, timedelta

from graph.claims import Assertion, Claim, SourceKind, Stance, digest
from graph.clocks import TICK, known
from graph.policy import Policy
from graph.rules import judge, resolve

DAY_ZERO = datetime(2020, 1, 1, tzinfo=UTC)

ANN, BOB, CAT = ((SourceKind.PERSON, name) for name in ("Ann", "Bob", "Cat"))
DOC = (SourceKind.DOCUMENT, "Handbook")
FEED, FEED2 = (SourceKind.SYNC, "Payroll"), (SourceKind.SYNC, "Directory")
BOT, BOT2 = (SourceKind.AGENT, "Planner"), (SourceKind.AGENT, "Drafter")

ELM, OAK, ASH = (Claim("ida", "works_at", object=name) for name in ("elm", "oak", "ash"))
IDA_LEADS, JO_LEADS, KIT_LEADS = (Claim(name, "leads", "ops") for name in ("ida", "jo", "kit"))
LOW, MID, HIGH = (Claim("plan", "price", value=value) for value in ("10", "20", "30"))
MEMBER = Claim("ida", "member_of", object="guild")

HOLDS, CHANGES, CORRECTS, ENDS, DENIES = Stance


def day(number):
    return None if number is None else DAY_ZERO + timedelta(days=number)


def say(when, who, stance, claim, start=None, end=None, *, day_only=False, system="x", **more):
    return Assertion(
        id=digest(when, who, stance, claim, start, end, day_only, system, more),
        claim=claim,
        stance=stance,
        kind=who[0],
        author=who[1],
        system=system,
        stated_at=day(when),
        stated_day_end=day(when + 1) - TICK if day_only else None,
        valid_from=day(start),
        valid_to=day(end),
        **more,
    )


class Belief:
    def __init__(self, *assertions, policy=None):
        self.assertions = assertions
        self.resolution = resolve(assertions, policy or Policy())
        self.by_key = {period.key: period for period in self.resolution.periods}

    def periods(self, claim):
        own = [period for period in self.by_key.values() if period.claim == claim]
        return sorted(own, key=lambda period: period.valid)

    def held(self, claim):
        """The unrevised periods as pairs of days, with None for an open end."""
        valid = [period.valid for period in self.periods(claim) if not period.revised]
        return [(_number(each.start), _number(each.end)) for each in valid]

    def verdict(self, claim, at=1000):
        return judge(self.periods(claim), day(at))[0]

    def replacement(self, claim, at=1000):
        period = judge(self.periods(claim), day(at))[1]
        return period.replaced_by and self.by_key[period.replaced_by].claim

    @property
    def rules(self):
        return [self.resolution.rulings[assertion.id].rule for assertion in self.assertions]


def _number(instant):
    return known(instant) and round((instant - DAY_ZERO) / timedelta(days=1), 3)
