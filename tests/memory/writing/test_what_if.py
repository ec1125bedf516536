import pytest

from tests.harness import Refused, Space, claim, everything_stored, source

JOB, NEXT_JOB = (claim("Mara Lind", "works_at", firm) for firm in ("Acme", "Borealis"))
LEAD = claim("Mara Lind", "leads", "Ops")
QUERY = """query ($add: [AssertionInput!], $say: [MessageInput!], $withhold: [ID!], $c: ClaimInput,
    $t: Moment) {
  whatIf(assertions: $add, messages: $say, withhold: $withhold, asOf: $t) {
    branch {
      verify(claim: $c) { verdict replacement { content sources { author } } }
      entity(name: "Mara Lind") { relationships { nodes { object { name } } } }
      recall(query: "Where does Mara Lind work?", first: 1) { text }
    }
    differences { before { content } after { content } verdictBefore verdictAfter }
  }
}"""


@pytest.fixture(scope="module")
def team(url):
    space = Space.new(url)
    space.state(JOB, "2026-01-01")
    space.state(LEAD, "2026-01-02")
    space.move = space.state(NEXT_JOB, "2026-03-01", stance="CHANGES")["sources"][0]["id"]
    return space


def changes(answer):
    return sorted(
        ((d["before"] or d["after"])["content"], d["verdictBefore"], d["verdictAfter"])
        for d in answer["differences"]
    )


def neighbours(answer):
    nodes = answer["branch"]["entity"]["relationships"]["nodes"]
    return sorted(node["object"]["name"] for node in nodes)


def test_an_added_assertion_is_read_in_the_branch_and_nothing_is_written(team, database):
    before = everything_stored(database, team.name)
    move = {"claim": claim("Mara Lind", "works_at", "Corus"), "source": source(author="Omar")}
    answer = team.call(QUERY, add=[move | {"stance": "CHANGES"}], c=NEXT_JOB)["whatIf"]
    assert answer["branch"]["verify"] == {
        "verdict": "STALE",
        "replacement": {"content": "Mara Lind works at Corus.", "sources": [{"author": "Omar"}]},
    }
    assert neighbours(answer) == ["Corus"]
    assert answer["branch"]["recall"] == [{"text": "Mara Lind works at Corus."}]
    assert changes(answer) == [
        ("Mara Lind works at Borealis.", "CURRENT", "STALE"),
        ("Mara Lind works at Corus.", "UNSUPPORTED", "CURRENT"),
    ]
    assert everything_stored(database, team.name) == before


def test_a_withheld_source_was_never_said(team):
    answer = team.call(QUERY, withhold=[team.move], c=NEXT_JOB)["whatIf"]
    assert answer["branch"]["verify"]["verdict"] == "UNSUPPORTED"
    assert neighbours(answer) == ["Acme", "Ops"]
    assert answer["branch"]["recall"] == [{"text": "Mara Lind works at Acme."}]
    assert changes(answer) == [
        ("Mara Lind leads Ops.", "STALE", "CURRENT"),
        ("Mara Lind works at Acme.", "STALE", "CURRENT"),
        ("Mara Lind works at Borealis.", "CURRENT", "UNSUPPORTED"),
    ]


def test_a_past_branch_knows_nothing_learned_later(team):
    message = {"text": "Mara Lind has left Acme.", "source": source()}
    answer = team.call(QUERY, say=[message], c=LEAD, t="2026-02-28")["whatIf"]
    assert answer["branch"]["verify"] == {"verdict": "STALE", "replacement": None}
    assert neighbours(answer) == []


def test_an_unknown_source_is_named(team):
    with pytest.raises(Refused) as refusal:
        team.call(QUERY, withhold=["nothing"], c=JOB)
    assert (refusal.value.code, refusal.value.argument) == ("NOT_FOUND", "withhold")
