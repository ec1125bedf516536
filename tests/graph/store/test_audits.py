"""`erstwhile cypher`, and the cookbook in docs/graph.md."""

import json
import re
from pathlib import Path

import pytest

from tests.harness import claim, everything_stored

pytestmark = pytest.mark.usefixtures("operator")

PAGE = (Path(__file__).parents[3] / "docs" / "graph.md").read_text()
COOKBOOK = dict(re.findall(r"### (.+)\n\n```cypher\n((?s:.+?))```", PAGE))
EXPECTED = {
    "Who worked where": ("2026-03-01", "Joss Pemberton"),
    "What was believed then and has been withdrawn since": ("2026-02-01", "200 ms"),
    "What had ended": ("2026-04-15", "Joss Pemberton works at"),
    "Open contradictions": ("2026-06-30", "12%"),
    "What rests on a single origin": ("2026-06-30", "Rotterdam"),
    "What waits for a person": ("2026-06-30", "50,000"),
    "What was said again after it had ended": ("2026-04-15", "HR feed"),
    "The words behind every live edge": ("2026-01-31", "uses Atlas for warehouse operations"),
    "What changes most often": ("2026-06-30", '"revisions": 2'),
    "How late each system's news arrives": ("2026-06-30", '"most_hours_late": 0'),
}


def test_the_cookbook_has_these_audits():
    assert list(COOKBOOK) == list(EXPECTED)


@pytest.mark.parametrize("title", EXPECTED)
def test_an_audit_finds_its_answer_and_nothing_before_the_story(cli, demo, title):
    day, expected = EXPECTED[title]
    flags = ("cypher", COOKBOOK[title], "-w", demo.name, "--json", "--as-of")
    assert expected in cli(*flags, day).stdout
    assert json.loads(cli(*flags, "2025-12-31").stdout) == []


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n:Entity {workspace: $workspace}) DETACH DELETE n",
        "MATCH (n:Entity {workspace: $workspace}) SET n.name = 'x' RETURN n",
        "LOAD CSV FROM 'file:///nothing.csv' AS row RETURN row",
        "SHOW SETTINGS",
        "CALL dbms.components()",
    ],
)
def test_anything_but_reading_the_graph_is_refused(cli, space, database, query):
    space.state(claim("Mara Lind", "works_at", "Acme"))
    before = everything_stored(database, space.name)
    result = cli("cypher", query)
    assert (result.exit_code, "Audits only read" in result.stderr) == (2, True)
    assert everything_stored(database, space.name) == before


def test_rows_and_time_are_limited(cli):
    result = cli("cypher", "UNWIND range(1, 100000) AS n RETURN n", "--limit", 3, "--format", "csv")
    assert result.stdout.split() == ["n", "1", "2", "3"]
    assert "row limit of 3" in result.stderr
    endless = """UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b
        CALL (a) { RETURN 1 AS c } RETURN sum(c)"""
    assert "time limit of 0.2 s" in cli("cypher", endless, "--timeout", 0.2).stderr


def test_stored_text_stays_text_in_a_table_and_a_spreadsheet(cli):
    query = (
        "cypher",
        "RETURN $x AS x, -1 AS n, $asOf AS t",
        "--as-of",
        "2026-03-01T09:00:00+01:00",
    )
    csv = cli(*query, "-p", "x==SUM(A1)", "--format", "csv").stdout
    assert csv.splitlines() == ["x,n,t", "'=SUM(A1),-1,2026-03-01T08:00:00Z"]
    assert "[red]a b" in cli(*query, "-p", "x=[red]a\x1bb").stdout


def test_a_syntax_error_is_shown(cli):
    assert "Invalid input" in cli("cypher", "MATCH (n RETURN n").stderr
