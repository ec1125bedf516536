"""The samples were written by Mem0 2.2.1, Graphiti 0.31.2 and the MCP memory server 2026.8.31.

The first two were given a scripted model. Their clocks are put back here, so that they are past.
"""

import json
from datetime import date
from pathlib import Path

import pytest

from graph.errors import UnreadableFile
from tests.extraction.files.samples import facts, noticed, read
from tests.harness import assert_clean, claim

SAMPLES = {
    path.name: path.read_text().replace("2026-12-29T", "2025-12-29T")
    for path in Path(__file__).with_name("memories").iterdir()
}
MEM0, GRAPHITI = json.loads(SAMPLES["mem0.json"]), json.loads(SAMPLES["graphiti.json"])


def job(firm):
    return claim("Ines Duarte", "works_at", firm)


def test_mem0_keeps_what_was_said_apart_from_what_was_inferred():
    entries = read("a.json", SAMPLES["mem0.json"], today=date(2026, 6, 1))
    assert {(e.kind, e.author, e.text, e.personal) for e in entries} == {
        ("PERSON", "Ines", "I lead the Beacon team.", True),
        ("AGENT", "travel", "Noted.", True),
        ("AGENT", "Mem0", "Ines prefers aisle seats", True),
        ("AGENT", "Mem0", "Ines works at Larchmont", True),
        ("AGENT", "Mem0", "The Larchmont fee is $4,200.", False),
    }
    told = noticed("a.json", SAMPLES["mem0.json"], today=date(2026, 6, 1))
    assert told["Left out: memories that have expired."] == 1
    given = read("a.json", SAMPLES["mem0.json"], kind="DOCUMENT", shared=True)
    assert {(e.kind, e.personal) for e in given if e.text != "Noted."} == {("DOCUMENT", False)}


def test_mem0_as_a_bare_list_or_with_its_graph():
    assert read("a.json", json.dumps(MEM0["results"])) == read("a.json", SAMPLES["mem0.json"])
    relations = [{"source": "ines", "relationship": "works_at", "target": "larchmont_ltd"}]
    entries = read("a.json", json.dumps(MEM0 | {"relations": relations}))
    assert facts(entries) == {("ines", "works_at", "larchmont ltd")} and entries[-1].personal


def test_a_memory_that_mem0_has_updated_is_an_edition(upload):
    upload({"a.json": SAMPLES["mem0.json"]})
    later = [
        each | {"memory": "The Larchmont fee is $4,900.", "updated_at": "2026-01-05T09:00:00Z"}
        if "$" in each["memory"]
        else each
        for each in MEM0["results"]
    ]
    receipt = upload({"b.json": json.dumps(later)})
    assert (receipt["imported"], receipt["edited"]) == (1, 1)


def test_graphitis_episodes_keep_their_speakers_and_dates():
    entries = read("a.json", json.dumps({"episodes": GRAPHITI["episodes"]}))
    assert sorted((str(e.stated_at.date()), e.kind, e.author) for e in entries) == [
        ("2025-03-03", "AGENT", "assistant"),
        ("2025-03-03", "PERSON", "Ines Duarte"),
        ("2025-09-01", "DOCUMENT", "team notes"),
        ("2025-10-06", "SYNC", "team notes"),
    ]
    served = {"source": "message", "content": "Sol(assistant): Two fees.\nFee: $5\n(user): Yes."}
    entries = read("a.json", json.dumps({"episodes": [GRAPHITI["episodes"][0] | served]}))
    assert [(e.kind, e.author, e.text) for e in entries] == [
        ("AGENT", "Sol", "Two fees.\nFee: $5"),
        ("PERSON", "user", "Yes."),
    ]


def test_graphitis_edges_keep_both_clocks(upload, space):
    edges = json.dumps(GRAPHITI | {"episodes": []})
    assert {entry.kind for entry in read("a.json", edges)} == {"AGENT"}
    upload({"a.json": edges}, kind="DOCUMENT", replay=True)
    assert [space.verdict(job(firm)) for firm in ("Larchmont", "Tidewell")] == ["STALE", "CURRENT"]
    assert space.verdict(job("Larchmont"), valid_at="2025-08-31") == "CURRENT"
    assert space.verdict(job("Larchmont"), as_of="2025-12-29T21:47:00Z") == "CURRENT"
    assert_clean(space)


def test_an_ended_edge_with_no_nodes_is_not_taken_for_true():
    alone = json.dumps({"edges": GRAPHITI["edges"]})
    assert {e.text for e in read("a.json", alone)} == {
        "Tidewell uses Quill",
        "Ines Duarte joined Tidewell",
    }
    assert sum(noticed("a.json", alone).values()) == 3


def test_the_mcp_servers_graph_in_either_form():
    entries = read("memory.json", SAMPLES["mcp-memory.jsonl"])
    assert facts(entries) == {
        ("Ines Duarte", "type", "person"),
        ("Larchmont", "type", "organization"),
        ("Ines Duarte", "works_at", "Larchmont"),
    }
    assert [entry.text for entry in entries if not entry.claim] == [
        "Ines Duarte speaks Portuguese",
        "# Ines Duarte\n\nInes leads the Beacon team",
        "Larchmont is based in Porto",
        "# Larchmont\n\nBilling day: the 5th",
    ]
    *entities, relation = map(json.loads, SAMPLES["mcp-memory.jsonl"].splitlines())
    whole = json.dumps({"entities": entities, "relations": [relation]})
    assert read("memory.json", whole) == entries


@pytest.mark.parametrize("name", SAMPLES)
def test_the_command_takes_each_once_and_trusts_no_inference(cli, space, tmp_path, name):
    # So that no episode bears the edge out.
    (tmp_path / name).write_text(SAMPLES[name].replace(r"\"Quill", r"\"Nova"))
    first, again = (json.loads(cli("import", tmp_path / name, "--json").stdout) for _ in range(2))
    assert (first["problems"], first["imported"], again["imported"]) == ([], first["total"], 0)
    inferred = {
        "mem0.json": claim("Larchmont", "fee", value="$4,200"),
        "graphiti.json": claim("Tidewell", "uses", "Quill"),
        "mcp-memory.jsonl": claim("Larchmont", "based_in", "Porto"),
    }
    assert first["added"] and space.verdict(inferred[name]) == "UNSUPPORTED"


def test_a_damaged_export_is_refused_by_name():
    with pytest.raises(UnreadableFile, match=r"a\.json: .*yesterday"):
        read("a.json", json.dumps({"edges": [GRAPHITI["edges"][0] | {"created_at": "yesterday"}]}))
