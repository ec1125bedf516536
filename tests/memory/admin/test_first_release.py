"""What the first release, b77c70b, exported and stored still reads as it did there.

That release ran `Workout` once. first-release/ holds its export, its answers, and the nodes and
relationships in its database, with vectors rounded. They are never made again.
"""

import gzip
import json
from datetime import datetime
from pathlib import Path

import pytest

from graph.store.migrations import MIGRATIONS
from tests.harness import Space, assert_clean, exported, restored
from tests.memory.admin.answers import beliefs

NAME = "test-first-release"
DELETE = "mutation ($n: String!) { deleteWorkspace(name: $n, confirm: $n) { name } }"
LOAD = """UNWIND $nodes AS node CREATE (n:$(node[0])) SET n = node[1]
    WITH collect(n) AS made UNWIND $relationships AS link
    WITH link, made[link[0]] AS a, made[link[3]] AS b
    CREATE (a)-[r:$(link[1])]->(b) SET r = link[2]"""


def fixture(name):
    return gzip.decompress((Path(__file__).parent / "first-release" / f"{name}.gz").read_bytes())


def identities(export):
    rows = map(json.loads, export.splitlines()[1:-1])
    return sorted(
        (row["scope"], row["id"], row["recorded_at"], row["superseded_at"]) for row in rows
    )


def _with_instants(value):
    return datetime.fromisoformat(value["instant"]) if value.keys() == {"instant"} else value


@pytest.fixture
def stored(url, database):
    """As a start on that release's data folder leaves it: loaded, and then migrated."""
    space = Space(url, NAME)
    space.post(DELETE, n=NAME)
    database.run(LOAD, **json.loads(fixture("graph.json"), object_hook=_with_instants))
    for number in sorted(MIGRATIONS)[1:]:
        for statement in MIGRATIONS[number]:
            database.run(statement)
    yield space
    space.call(DELETE, n=NAME)


@pytest.fixture
def from_export(url):
    return restored(url, fixture("export.jsonl"))


@pytest.mark.parametrize("kept", ["stored", "from_export"])
def test_it_answers_as_it_did_and_takes_an_edit(request, kept):
    space, answers = request.getfixturevalue(kept), json.loads(fixture("answers.json"))
    assert identities(exported(space)) == identities(fixture("export.jsonl"))
    assert beliefs(space, answers) == answers
    [hit] = space.call('{ recall(query: "Which Dutch city?", first: 1) { text } }')["recall"]
    assert "Rotterdam" in hit["text"]

    edit = space.say("Cy Dunn works at Fir.", externalId="page-7")
    editions = space.call("{ sources(first: 500) { nodes { externalId text } } }")["sources"]
    assert [s["text"] for s in editions["nodes"] if s["externalId"] == "page-7"] == [
        "Cy Dunn works at Fir."
    ]
    assert len(edit["added"]) == 1
    assert_clean(space)
