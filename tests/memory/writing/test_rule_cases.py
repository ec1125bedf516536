"""The worked cases of the rule table, through the API: in order, and arriving in reverse."""

import json
from pathlib import Path

import pytest

from tests.harness import Space, assert_clean

CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[2] / "graph" / "rules" / "cases.jsonl")
    .read_text()
    .splitlines()
]


def answers(space, check):
    moments = check.get("asOf"), check.get("validAt")
    answer = space.verify(check["claim"], *moments)
    replacement = (answer["replacement"] or {}).get("claim") or {}
    found = {
        "verdict": answer["verdict"],
        "independentSources": (answer["memory"] or {}).get("independentSources"),
        "replacement": replacement.get("object") or replacement.get("value"),
        "edge": space.edge(check["claim"], *moments) if "edge" in check else None,
    }
    return check | {key: value for key, value in found.items() if key in check}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(url, case):
    forward, backward = Space.new(url), Space.new(url)
    for write in case["writes"]:
        forward.assert_claims([write["assertion"]], write["recordedAt"])
    for write in reversed(case["writes"]):
        backward.assert_claims([write["assertion"]])
    present = [check for check in case["checks"] if "asOf" not in check]
    assert [answers(forward, check) for check in case["checks"]] == case["checks"]
    assert [answers(backward, check) for check in present] == present
    assert_clean(backward)
