"""The worked cases, with belief as of a moment taken from the writes recorded by then."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from graph.claims import Assertion, Claim, SourceKind, Stance, digest
from graph.clocks import end_of, parse_moment, start_of
from graph.policy import Policy
from graph.rules import judge, resolve

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()
]
TODAY = datetime(2026, 12, 1, tzinfo=UTC)


def start(text):
    return text and start_of(parse_moment(text), UTC)


def end(text):
    return text and end_of(parse_moment(text), UTC)


def assertion(written):
    source = written["source"]
    stated = source["statedAt"]
    return Assertion(
        id=digest(json.dumps(written)),
        claim=Claim(**written["claim"]),
        stance=Stance(written["stance"]),
        kind=SourceKind(source["kind"]),
        author=source["author"],
        system=source["system"],
        stated_at=start(stated),
        stated_day_end=None if "T" in stated else end(stated),
        valid_from=start(written.get("validFrom")),
        valid_to=start(written.get("validTo")),
    )


def observe(writes, check):
    as_of = end(check.get("asOf")) or TODAY
    at = end(check.get("validAt")) or as_of
    known = [
        assertion(write["assertion"]) for write in writes if start(write["recordedAt"]) <= as_of
    ]
    by_key = {period.key: period for period in resolve(known, Policy()).periods}
    own = [period for period in by_key.values() if period.claim == Claim(**check["claim"])]
    verdict, period = judge(own, at)

    last = period
    while last and last.replaced_by:
        last = by_key[last.replaced_by]
    begun = [each for each in own if not each.revised and each.valid.start <= at]
    live = any(at in each.valid for each in begun)
    return check | {
        "verdict": verdict,
        "independentSources": period and len({a.origin for a in known if a.id in period.support}),
        "replacement": None if last is period else last.claim.object or last.claim.value,
        "edge": "LIVE" if live else "ENDED" if begun else "ABSENT",
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_worked_case(case):
    for check in case["checks"]:
        seen = observe(case["writes"], check)
        assert {key: seen[key] for key in check} == check
