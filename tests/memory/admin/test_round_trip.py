"""Whatever was done to a workspace, its restored export is the same workspace.

The stored graphs are compared whole, and the answers at a few stamps. With KEEPING_SEEDS set to a
number, that many histories are tried, and every field is asked at every stamp.
"""

import json
import os
import random
import re
from pathlib import Path

import pytest

from extraction.claims.assist import Assistant
from extraction.files.formats import READERS
from graph.store.tables import TABLES
from memory.recall import uses
from tests.api.service.walk import ROOTS, operation
from tests.harness import Space, assert_clean, everything_stored, exported, restored, source
from tests.memory.admin.answers import beliefs
from tests.memory.admin.files import FILES
from tests.memory.admin.workout import Workout

SEEDS = int(os.environ.get("KEEPING_SEEDS", 0))
OF_WHOLE_WORKSPACES = {"createWorkspace", "deleteWorkspace", "resetDemo", "retryAlerts"}
OF_THE_SERVICE = {"createKey", "revokeKey"}
OWN_TO_A_COPY = re.compile(r"test-[0-9a-f]{12}|\('(space|uid)', '\w+'\)")


def stored(database, space):
    return sorted(OWN_TO_A_COPY.sub("", node) for node in everything_stored(database, space.name))


def every_answer(space, stamp, ids):
    """Each field of Query, with the arguments that it needs."""
    message = {"text": "Bo Li works at Fir.", "source": source(statedAt="2026-01-06")}
    values = {"since": "2026-01-01", "query": "Elm", "text": "Elm", "entity": "Elm", "asOf": stamp}
    values |= {"statement": "Bo Li works at Elm.", "message": message}
    values |= {"tool": "pay", "arguments": '{"worker": "Bo Li", "employer": "Elm"}'}
    own = {"entity": {"name": "Elm"}, "whatIf": {"messages": [message]}, **ids}
    for name, field in ROOTS["query"].fields.items():
        if name != "system":
            given = {key: values[key] for key in field.args if key in values} | own.get(name, {})
            # A change cannot be previewed on every memory, but must then be refused alike.
            ask = space.post if given.keys() >= {"id", "source"} else space.call
            answer = ask(operation("query", name, given, deep=False), **given)
            assert "BAD_QUERY" not in str(answer)
            yield name, _by_words(answer[name]) if "query" in given else _unnamed(answer)


def _unnamed(answer):
    return OWN_TO_A_COPY.sub("", json.dumps(answer))


def _by_words(found):
    """Vectors are computed again, in other batches, which moves the scores by meaning a little."""
    lines = found["text"].splitlines() if "text" in found else [h["tag"] + h["text"] for h in found]
    return sorted(line for line in lines if "Elm" in line)


def some_ids(space):
    lists = ("memories", "sources", "contradictions")
    found = space.call("{" + " ".join(f"{name} {{ nodes {{ id }} }}" for name in lists) + "}")
    memory, source_, contradiction = (found[name]["nodes"][-1] for name in lists)
    edit = memory | {"source": source(statedAt="2026-01-06")}
    return dict.fromkeys(("memory", "evidence", "versions"), memory) | {
        "updatePreview": edit,
        "endPreview": edit,
        "retractPreview": edit,
        "source": source_,
        "contradiction": contradiction,
        "erasurePreview": {"source": source_["id"], "entity": None},
    }


@pytest.mark.parametrize("seed", range(SEEDS or 1))
def test_a_restored_export_holds_and_answers_the_same(
    url, service, database, no_model, monkeypatch, seed
):
    # Its failures leave pending sources.
    monkeypatch.setattr(service, "assistant", Assistant(no_model, "absent"))
    chance, space = random.Random(seed), Space.new(url, "America/New_York")
    workout = Workout(service, space, chance).run()
    uses.flush()
    content = exported(space)
    assert workout.driven == ROOTS["mutation"].fields.keys() - OF_WHOLE_WORKSPACES - OF_THE_SERVICE
    kinds = {json.loads(line).get("record") for line in content.splitlines()}
    assert kinds >= {table.label for table in TABLES.values()}

    copy = restored(url, content)
    assert stored(database, copy) == stored(database, space)
    some, ids = chance.sample(workout.stamps, 3), some_ids(space)
    assert beliefs(copy, some) == beliefs(space, some)
    for stamp in workout.stamps if SEEDS else workout.stamps[-1:]:
        assert dict(every_answer(copy, stamp, ids)) == dict(every_answer(space, stamp, ids))
    assert_clean(copy)


def test_there_is_a_file_for_every_reader():
    assert {READERS[Path(name).suffix] for name in FILES} == set(READERS.values())
