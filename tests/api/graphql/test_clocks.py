"""asOf and validAt, on every field."""

from pathlib import Path

import graphql
import pytest

from api.graphql.schema import schema
from tests.harness import Refused, Space, claim, source

JOB = claim("Mara Lind", "works_at", "Acme")
LATENCY = "{ memories { nodes { %s } } }"


@pytest.fixture(scope="module")
def falling(url):
    """A latency that goes 200, 150, 100 ms."""
    space = Space.new(url)
    for month, value in ((1, "200 ms"), (2, "150 ms"), (3, "100 ms")):
        space.state(claim("Search", "latency", value=value), f"2026-0{month}-10T09:00:00Z")
    return space


def test_one_query_compares_two_dates(falling):
    fields = """first: content(asOf: "2026-01-31") second: content(asOf: "2026-02-28")
        now: content before: content(asOf: "2026-01-01")"""
    assert falling.call(LATENCY % fields)["memories"]["nodes"] == [
        {
            "first": "The latency of Search is 200 ms.",
            "second": "The latency of Search is 150 ms.",
            "now": "The latency of Search is 100 ms.",
            "before": None,
        }
    ]


def test_a_nested_object_without_an_id_finds_itself(falling):
    nodes = falling.call(LATENCY % 'claim { value then: value(asOf: "2026-01-31") }')
    assert nodes["memories"]["nodes"] == [{"claim": {"value": "100 ms", "then": "200 ms"}}]


def test_a_verdict_is_asked_again_at_another_moment(falling):
    answer = falling.call(
        """query ($c: ClaimInput) { verify(claim: $c) {
          now: verdict then: verdict(asOf: "2026-01-31") before: verdict(asOf: "2026-01-01")
        } }""",
        c=claim("Search", "latency", value="0.2 s"),
    )
    assert answer["verify"] == {"now": "STALE", "then": "CURRENT", "before": "UNSUPPORTED"}


def test_a_past_read_shows_the_revised_mark_and_nothing_else_learned_later(falling):
    found = falling.call(
        """{ memories(asOf: "2026-01-31") {
          nodes { revised supersededAt tag replacedBy { id } closedBy { id } }
        } }"""
    )
    assert found["memories"]["nodes"] == [
        {
            "revised": False,
            "supersededAt": "2026-02-10T09:00:00Z",
            "tag": "[2026-01-10 · shared · chat · 1 source · revised 2026-02-10]",
            "replacedBy": None,
            "closedBy": None,
        }
    ]


def test_a_later_ending_or_confirmation_is_not_seen_and_is_no_revision(space):
    space.state(JOB, "2026-01-10")
    space.state(JOB, "2026-02-10", source(author="Omar"))
    receipt = space.state(JOB, "2026-07-02", stance="ENDS", validTo="2026-07-01")
    assert (len(receipt["ended"]), receipt["revised"]) == (1, [])
    fields = "validTo supersededAt independentSources"
    found = space.call(
        f"""{{ then: memories(asOf: "2026-01-31") {{ nodes {{ {fields} }} }}
        now: memories {{ nodes {{ tag supersededAt }} }} }}"""
    )
    assert found["then"]["nodes"] == [
        {"validTo": None, "supersededAt": None, "independentSources": 1}
    ]
    assert found["now"]["nodes"][0]["supersededAt"] is None
    assert found["now"]["nodes"][0]["tag"].endswith("ENDED 2026-06-30]")


def test_overriding_as_of_resets_a_defaulted_valid_at_but_not_a_given_one(space):
    space.state(JOB, "2026-01-10", validFrom="2026-01-01", validTo="2026-03-01")
    nodes = 'nodes { ended(asOf: "2026-02-01") }'
    found = space.call(
        f"""{{ defaulted: memories(asOf: "2026-06-01") {{ {nodes} }}
        given: memories(validAt: "2026-06-01") {{ {nodes} }} }}"""
    )
    assert found["defaulted"]["nodes"] == [{"ended": False}]
    assert found["given"]["nodes"] == [{"ended": True}]


def test_an_offset_counts(space):
    space.state(JOB, "2026-03-01T23:00:00-07:00")
    assert space.verdict(JOB, "2026-03-02T06:00:00Z") == "CURRENT"
    assert space.verdict(JOB, "2026-03-02T05:59:59Z") == "UNSUPPORTED"


def test_a_date_includes_its_last_moment_in_the_workspaces_zone(url):
    space = Space.new(url, "America/Los_Angeles")
    space.state(JOB, "2026-04-01T06:59:00Z")
    assert space.verdict(JOB, "2026-03-31") == "CURRENT"
    assert space.verdict(JOB, "2026-03-30") == "UNSUPPORTED"


@pytest.mark.parametrize("moment", ["2026-03-01T09:00", "July", "31/07/2026", "2026-02-30", "", 5])
def test_a_bad_moment_is_refused_with_both_forms(space, moment):
    with pytest.raises(Refused, match="YYYY-MM-DD, or RFC 3339") as refusal:
        space.verify(JOB, moment)
    assert (refusal.value.code, refusal.value.argument) == ("BAD_MOMENT", "asOf")


def test_a_bad_moment_deep_in_an_input_is_named(space):
    with pytest.raises(Refused) as refusal:
        space.state(JOB, by=source(statedAt="2026-03-01T09:00"))
    assert refusal.value.argument == "assertions[0].source.statedAt"


def test_as_of_after_today_points_to_valid_at(space):
    with pytest.raises(Refused, match="validAt"):
        space.verify(JOB, "2999-01-01")


def test_a_read_before_the_first_write_says_so(falling):
    answer = falling.post('{ memories(asOf: "2025-01-01") { nodes { id } } }')
    assert answer["data"]["memories"]["nodes"] == []
    assert "before this workspace's first write" in answer["extensions"]["notices"][0]
    assert "extensions" not in falling.post('{ memories(asOf: "2026-02-01") { nodes { id } } }')


@pytest.mark.parametrize(
    ("recorded", "cause"),
    [("2026-01-09", "later than the workspace's last"), ("2999-01-01", "future")],
)
def test_history_is_imported_forwards_only(space, recorded, cause):
    space.state(JOB, "2026-01-10")
    with pytest.raises(Refused, match=cause):
        space.state(JOB, recorded, source(author="Omar"))


def test_a_statement_from_the_future_is_refused(space):
    with pytest.raises(Refused, match="five minutes"):
        space.state(JOB, "2026-01-10T09:00:00Z", source(statedAt="2026-01-10T09:06:00Z"))


def test_the_exported_schema_is_current():
    exported = Path(__file__).parents[3] / "schema.graphql"
    assert exported.read_text() == schema.as_str(), "python -m api.graphql > schema.graphql"


def test_every_field_is_documented():
    types = graphql.build_schema(schema.as_str()).type_map
    undocumented = [
        f"{name}.{field_name}"
        for name, kind in types.items()
        for field_name, field in getattr(kind, "fields", {}).items()
        if not name.startswith("__") and not field.description
    ]
    assert undocumented == []


def test_every_field_that_query_reaches_takes_both_moments():
    query = graphql.build_schema(schema.as_str()).query_type
    reached, lacking = [query], []
    for kind in reached:
        for name, field in kind.fields.items():
            if name == "system":
                continue
            paging = kind.name.endswith(("Connection", "Edge", "PageInfo"))
            if not paging and not {"asOf", "validAt"} <= field.args.keys():
                lacking.append(f"{kind.name}.{name}")
            target = graphql.get_named_type(field.type)
            if graphql.is_object_type(target) and target not in reached:
                reached.append(target)
    assert len(reached) > 20
    assert lacking == []
