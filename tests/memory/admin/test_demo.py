import json
import uuid

import pytest

from memory.access import Caller
from tests.harness import Refused, Space, assert_clean, claim

ATLAS = "Proceed with Atlas for warehouse operations."


@pytest.mark.parametrize(
    ("statement", "as_of", "verdict", "replacement"),
    [
        (ATLAS, None, "STALE", "Nova"),
        (ATLAS, "2026-05-11", "CURRENT", None),
        ("Proceed with Nova for warehouse operations.", None, "CURRENT", None),
        ("The Tidewater Foods renewal is in July.", None, "STALE", "September"),
        ("The Tidewater Foods renewal is in August.", "2026-04-01", "CURRENT", None),
        ("Joss Pemberton works at Larkspur Logistics.", "2026-04-30", "STALE", None),
        ("Joss Pemberton works at Larkspur Logistics.", None, "CURRENT", None),
        ("Joss Pemberton leads the Dispatch team.", None, "STALE", "Wren"),
        ("The tracking API latency is 200 ms.", None, "STALE", "100 ms"),
        ("The Tidewater Foods discount is 12%.", None, "CONFLICTED", None),
        ("The Tidewater Foods credit limit is €5,000.", None, "CURRENT", None),
        ("The Tidewater Foods credit limit is €50,000.", None, "UNSUPPORTED", None),
    ],
)
def test_the_story_reads_as_told(demo, statement, as_of, verdict, replacement):
    answer = demo.verify(statement, as_of)
    assert answer["verdict"] == verdict
    assert (answer["replacement"] is None) == (replacement is None)
    assert not replacement or replacement in answer["replacement"]["content"]


def test_the_verify_command_gives_the_sources_words_and_an_exit_code(cli, demo):
    stale = cli("verify", ATLAS, "-w", demo.name)
    assert stale.exit_code == 1
    assert '"Atlas has been replaced by Nova for warehouse operations."' in stale.stdout
    current = cli("verify", ATLAS, "-w", demo.name, "--as-of", "2026-05-11", "--json")
    assert (current.exit_code, json.loads(current.stdout)["action"]) == (0, "ALLOW")
    assert cli("verify", "The Tidewater Foods discount is 8%.", "-w", demo.name).exit_code == 3
    assert cli("verify", "Pigs own the moon.", "-w", demo.name).exit_code == 4
    assert cli("verify", ATLAS, "--as-of", "July").exit_code == 2


def test_reset_touches_only_a_workspace_marked_as_the_demo(url, service, space, cli):
    job = claim("Mara Lind", "works_at", "Acme")
    marked = Space(url, f"demo-{uuid.uuid4().hex[:12]}")
    service.create_workspace(Caller(), marked.name, demo=True)
    for each in (space, marked):
        each.state(job)
    with pytest.raises(Refused, match="not marked as the demo"):
        space.call("mutation { resetDemo { name } }")
    assert cli("demo", "reset", "-w", marked.name).exit_code == 0
    assert (space.verdict(job), marked.verdict(job)) == ("CURRENT", "UNSUPPORTED")
    assert marked.verdict(ATLAS) == "STALE"
    assert_clean(marked)
