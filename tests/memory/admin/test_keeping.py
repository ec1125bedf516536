"""Export, restore and check."""

import gzip
import json
from pathlib import Path

import pytest

from memory.access import Caller
from memory.admin import archive
from tests.harness import (
    Refused,
    Space,
    assert_clean,
    claim,
    everything_stored,
    exported,
    restored,
    source,
)

JOB = claim("Mara Lind", "works_at", "Acme")
EVERYTHING = """query ($t: Moment) {
  memories(asOf: $t, first: 500) {
    nodes { id content tag validFrom validTo recordedAt supersededAt sources { id text sha256 } }
  }
  entities(asOf: $t, first: 500) { nodes { id name aliases relationships { nodes { id } } } }
  inbox(asOf: $t) { nodes { id reason } }
  verify(asOf: $t, statement: "Use Atlas for warehouse operations.") { verdict replacement { id } }
  recall(asOf: $t, query: "tracking API latency", first: 1) { text tag }
}"""


def test_a_restored_workspace_answers_as_the_original_on_every_date(url, demo):
    copy = restored(url, exported(demo))
    for moment in (*(f"2026-0{month}-15" for month in range(1, 8)), None):
        assert copy.call(EVERYTHING, t=moment) == demo.call(EVERYTHING, t=moment)
    assert_clean(copy)
    copy.state(JOB)
    assert (copy.verdict(JOB), demo.verdict(JOB)) == ("CURRENT", "UNSUPPORTED")


def test_the_commands_export_and_restore_a_file(space, cli, tmp_path):
    space.say("Café “Zoë” is open.\u2028Really.", "2026-01-01", visibility="PERSONAL")
    space.state(JOB)
    file = tmp_path / "backup.jsonl"
    assert cli("export", file).exit_code == 0
    assert "is not empty" in cli("restore", file).stderr
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("restore", file, "-w", f"{space.name}-copy").exit_code == 0
    copy = Space(space.url, f"{space.name}-copy")
    sources = "{ sources { nodes { id text visibility } } }"
    assert copy.call(sources) == space.call(sources)


def test_only_the_operator_exports_other_users_memories(space, cli, keyed_url, keys, operator):
    ann = Space(keyed_url, space.name, keys.add("ann", "WRITE", [space.name], "PERSON"))
    ann.state(claim("Ann", "uses", "Quillon"), by=source(visibility="PERSONAL"))
    served = cli("export")
    assert ("Quillon" in served.stdout, "left out" in served.stderr) == (False, True)
    assert "Quillon" in cli("export", "--everyone").stdout
    assert json.loads(cli("check", "--json").stdout)["memories"] == 0
    assert json.loads(cli("check", "--json", "--everyone").stdout)["memories"] == 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [line.replace(b"Acme", b"Apex") for line in lines], "checksum"),
        (lambda lines: [lines[0], b"{oops", *lines[1:]], "Line 2 is not a JSON object"),
        (lambda lines: [b'{"erstwhile": 99}', *lines[1:]], "format 99"),
        (lambda lines: [lines[0], lines[1], *lines[1:]], "checksum"),
        (lambda lines: [lines[0], rb'{"record": "\ud83d"}'], "Line 2 is not a JSON object"),
        (lambda lines: [], "not an Erstwhile export"),
    ],
)
def test_a_damaged_export_is_refused_and_leaves_nothing(
    url, space, database, monkeypatch, damage, cause
):
    monkeypatch.setattr(archive, "BATCH", 2)
    space.state(JOB)
    copy = Space(url, f"{space.name}-copy")
    with pytest.raises(Refused, match=cause):
        restored(url, b"\n".join(damage(exported(space).splitlines())), copy.name)
    assert everything_stored(database, copy.name) == []


def test_an_export_is_whole_although_writes_go_on(url, space, service):
    feed = source("SYNC", "HR feed", statedAt="2026-01-20")
    space.state(JOB, by=feed)
    lines = archive.export(service.session(Caller(), space.name))
    first = next(lines)
    # It makes the exported assertion a repeat, and so changes how that one is filed.
    space.state(JOB, by=feed | {"statedAt": "2026-01-01"})
    copy = restored(url, first + b"".join(lines))
    assert len(copy.call("{ sources { nodes { id } } }")["sources"]["nodes"]) == 1
    copy.state(JOB, by=source(author="Omar"))
    assert copy.verify(JOB)["memory"]["independentSources"] == 2
    assert_clean(copy)


@pytest.mark.parametrize(
    ("tampering", "part"),
    [
        ("(n:Memory {workspace: $name}) SET n.valid_to = datetime('2026-02-01T00:00Z')", "MEMORY"),
        ("(n:Memory {workspace: $name}) DETACH DELETE n", "MEMORY"),
        ("(n:Assertion {workspace: $name}) DETACH DELETE n", "MEMORY"),
        ("(:Assertion {workspace: $name})-[r:SUPPORTS]->() DELETE r", "MEMORY"),
        ("(:Entity {workspace: $name})-[r:WORKS_AT]->() DELETE r", "EDGE"),
        ("(a:Entity {workspace: $name})-[:WORKS_AT]->(b) CREATE (b)-[:OWNS]->(a)", "EDGE"),
        ("(n:Source {workspace: $name}) SET n.text = n.text + '!'", "SOURCE"),
        ("(n:Assertion {workspace: $name}) SET n.span_start = 3", "ASSERTION"),
    ],
)
def test_check_reports_tampering(space, cli, database, tampering, part):
    space.state(JOB)
    assert cli("check").output == "1 source, 1 assertion, 1 memory: clean.\n"
    database.run(f"MATCH {tampering}", name=space.name)
    result = cli("check", "--json")
    assert result.exit_code == 1
    assert part in [problem["part"] for problem in json.loads(result.stdout)["problems"]]


def test_an_export_of_format_1_opens_whole(url):
    """The file is the demo as format 1 stored it. It is never made again."""
    content = gzip.decompress((Path(__file__).parent / "format-1.jsonl.gz").read_bytes())
    space = restored(url, content)
    assert_clean(space)
    assert len(space.call("{ sources { nodes { id } } }")["sources"]["nodes"]) == 22
    job = claim("Joss Pemberton", "works_at", "Larkspur Logistics")
    verdicts = [space.verdict(job, day) for day in ("2026-01-01", "2026-03-01", "2026-05-01", None)]
    assert verdicts == ["UNSUPPORTED", "CURRENT", "STALE", "CURRENT"]


def test_a_copy_of_the_demo_is_not_the_demo(service, space, url):
    marked = Space(url, service.create_workspace(Caller(), f"{space.name}-demo", demo=True).name)
    assert restored(url, exported(marked)).call("{ workspace { demo } }") == {
        "workspace": {"demo": False}
    }
