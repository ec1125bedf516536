"""Reading a store again withdraws its junk, and leaves the past and people's decisions alone."""

import pytest

from memory.reading import new_sources
from tests.harness import assert_clean
from tests.memory.judging.test_statements import HANDBOOK, KILN

REREAD = """mutation ($after: String, $apply: Boolean!) {
  reread(after: $after, apply: $apply) { withdrawn added next } }"""
PROSE = """## Firing

Firing happens overnight, which is why the shelves fill up by Thursday. The glaze room tends to get
crowded in the two hours before the Raku class. Tove Aas works at Fjord Clay.
"""


def reread(space, *, apply):
    after, withdrawn, added = None, [], []
    while True:
        page = space.call(REREAD, after=after, apply=apply)["reread"]
        withdrawn, added, after = withdrawn + page["withdrawn"], added + page["added"], page["next"]
        if not after:
            return withdrawn, added


@pytest.fixture
def junk(team, monkeypatch):
    """Stored as the first release would: every parse, and no statement."""
    with monkeypatch.context() as patch:
        patch.setattr(new_sources, "vetted", lambda reading, *_: reading)
        patch.setattr(new_sources, "statements_of", lambda *_: ())
        team.file(f"{HANDBOOK}\n{PROSE}", 1)
    return team.holding() - {"Tove Aas works at Fjord Clay."}


def test_a_preview_changes_nothing_and_the_run_does_what_it_showed(team, junk):
    before = team.holding()
    stamp = team.space.call("{ workspace { lastWrite } }")["workspace"]["lastWrite"]
    withdrawn, added = reread(team.space, apply=False)
    assert junk and set(withdrawn) == junk and KILN in added
    assert team.holding() == before
    assert reread(team.space, apply=True) == (withdrawn, added)
    assert team.holding() == {*added, "Tove Aas works at Fjord Clay."}
    assert team.holding(as_of=stamp) == before
    assert reread(team.space, apply=True) == ([], [])
    assert_clean(team.space)


def test_what_a_person_retracted_does_not_return_as_a_statement(team, junk):
    (wrong, *_) = sorted(text for text in junk if "crowded" in text or "glaze room" in text)
    document = """mutation ($id: ID!) {
      retractMemory(id: $id, source: {kind: PERSON, author: "Tove", system: "app"}) { applied } }"""
    team.space.call(document, id=team.memories()[wrong]["id"])
    reread(team.space, apply=True)
    assert not any(
        text.startswith("The glaze room tends to get crowded in") for text in team.holding()
    )
    assert KILN in team.holding()


def test_the_commands_preview_ask_and_count(team, junk, cli):
    before = team.holding()
    refused = cli("reread", input="n\n")
    assert refused.exit_code and f"Withdraws {len(junk)}:" in refused.stdout
    assert team.holding() == before
    assert f"withdrew {len(junk)}," in cli("reread", "--yes").stdout
    assert cli("backlog").stdout == f"{team.backlog} statements to judge.\n"
