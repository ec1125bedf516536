import json
import os
import subprocess
import sys
from datetime import UTC, datetime

import mcp
import pytest

from memory.recall import uses
from tests.api.agents.doors import ROOT, ToolFailed, environment, mcp_tools
from tests.harness import Space, assert_clean, claim, closed_port, everything_stored, source

READS = {"recall", "current", "explore", "verify", "timeline", "versions", "evidence"}
READS |= {"verify_call"}
WRITES = {"remember", "update"}
NOOR = "Noor Haddad works at Acme."


@pytest.fixture(scope="module")
def tools(story):
    with mcp_tools(story) as connected:
        yield connected


def texts(found):
    return [each["text"] for each in found]


def moments_in(data):
    if isinstance(data, list):
        return [moment for item in data for moment in moments_in(item)]
    if not isinstance(data, dict):
        return []
    own = [(n, v) for n, v in data.items() if n.endswith(("_at", "_from", "_to", "_write"))]
    return own + moments_in(list(data.values()))


def every_read(memory_id, entity, statement):
    return {
        "recall": {"query": statement},
        "current": {"entity": entity},
        "explore": {"entity": entity, "include_ended": True},
        "verify": {"statement": statement},
        "verify_call": {"tool": "send", "arguments": {"text": statement}},
        "timeline": {"entity": entity},
        "versions": {"id": memory_id},
        "evidence": {"id": memory_id},
    }


def test_the_tools_say_what_they_are(tools):
    listed = tools.listed()
    assert listed.keys() == READS | WRITES | {"list_workspaces"}
    assert {name for name, tool in listed.items() if not tool.annotations.read_only_hint} == WRITES
    assert all(tool.description and tool.output_schema for tool in listed.values())
    for name in READS:
        assert {"workspace", "as_of", "valid_at"} <= listed[name].input_schema["properties"].keys()
    for verdict in ("CURRENT", "STALE", "CONFLICTED", "UNSUPPORTED"):
        assert verdict in listed["verify"].description and verdict in tools.client.instructions


@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_there_are_no_writes_unless_the_operator_allows_them(story, url, tools, transport):
    with mcp_tools(Space(url, story.name), transport) as unwritable:
        assert unwritable.listed() == {n: t for n, t in tools.listed().items() if n not in WRITES}
        for name, says in (("remember", "--mcp-writes"), ("forget", "Unknown tool: 'forget'")):
            with pytest.raises(mcp.MCPError, match=says) as refused:
                unwritable(name, text=NOOR)
            assert refused.value.code == -32602


def test_every_tool_gives_iso_moments(space, tools):
    job = claim("Noor Haddad", "works_at", "Acme")
    space.state(job, "2026-01-05T09:00:00Z", validFrom="2025-06-01", validTo="2099-01-01")
    [memory] = tools("recall", workspace=space.name)["memories"]
    space.state(job, "2026-02-05T09:00:00Z", stance="DENIES")
    calls = every_read(memory["id"], "Noor Haddad", NOOR)
    seen = set()
    for name, given in calls.items():
        then = {} if name in ("timeline", "versions") else {"as_of": "2026-01-31"}
        moments = moments_in(tools(name, **given, **then, workspace=space.name))
        assert ("valid_from", "2025-06-01T00:00:00Z") in moments, name
        assert all(datetime.fromisoformat(text).tzinfo for _, text in moments)
        seen |= {field for field, _ in moments}
    assert seen >= {"valid_from", "valid_to", "recorded_at", "superseded_at", "revised_at"}
    [listed] = [w for w in tools("list_workspaces")["workspaces"] if w["name"] == space.name]
    assert listed["first_write"] == "2026-01-05T09:00:00Z"


def test_recall_takes_a_window_and_an_order(tools):
    window = {"since": "2026-06-09", "until": "2026-06-11"}
    oldest = texts(tools("recall", order="oldest", **window)["memories"])
    assert ["12%" in text for text in oldest] == [True, False] and "8%" in oldest[1]
    assert texts(tools("recall", order="newest", **window)["memories"]) == oldest[::-1]


def test_current_leaves_out_what_is_over(tools):
    def leader(**given):
        found = texts(tools("current", **given)["memories"])
        return [text.split()[0] for text in found if "leads" in text]

    for asked in ({"entity": "Dispatch team"}, {"topic": "who leads Dispatch"}):
        assert leader(**asked) == ["Wren"]
        assert leader(**asked, valid_at="2026-02-01") == ["Joss"]
        assert leader(**asked, as_of="2026-04-03") == []
    assert "More holds" in tools("current", entity="Larkspur Logistics", limit=1)["notice"]


def test_current_pages_through_all_that_holds(space, tools):
    many = [{"claim": claim("Acme", "uses", f"Tool {n}"), "source": source()} for n in range(103)]
    space.assert_claims(many)
    asked = {"entity": "Acme", "limit": 100, "workspace": space.name}
    first = tools("current", **asked)
    rest = tools("current", **asked, after=first["next"])
    assert rest.keys() == {"memories"}
    assert len({*texts(first["memories"] + rest["memories"])}) == 100 + len(rest["memories"]) == 103


@pytest.mark.parametrize("text", [NOOR, "The Acme fee is $5k.", "Try the blue logo first."])
def test_one_sentence_is_remembered_once(space, tools, text):
    here = {"workspace": space.name}
    noted = tools("remember", text=text, type="DECISION", about=["Launch"], **here)
    assert (noted["applied"], noted["added"]) == (True, [])
    assert tools("remember", text=text, type="DECISION", about=["Launch"], **here) == noted
    assert tools("recall", query=text, **here)["memories"] == [noted["memory"]]
    assert tools("current", entity="Launch", **here)["memories"] == [noted["memory"]]
    stored = space.call("{ inbox { nodes { id } } memories { nodes { type } } }")
    assert len(stored["inbox"]["nodes"]) == 1
    assert stored["memories"]["nodes"] == [{"type": "DECISION"}]


def test_a_sentence_against_a_better_source_is_held_and_not_kept_as_a_note(space, tools):
    space.say("The Acme fee is $5k.")
    noted = tools("remember", text="The Acme fee is $9k.", workspace=space.name)
    assert not noted["applied"] and len(noted["not_applied"]) == 1
    assert "9k" not in str(tools("current", entity="Acme", workspace=space.name))


def test_explore_gives_the_shape_at_a_moment(tools):
    def used(**given):
        found = tools("explore", entity="Larkspur Logistics", predicates=["uses"], **given)
        return {edge["object"]: "ENDED" in edge["tag"] for edge in found["relationships"]}

    assert (used(), used(as_of="2026-03-01")) == ({"Nova": False}, {"Atlas": False})
    assert used(include_ended=True) == {"Nova": False, "Atlas": True}


def test_the_timeline_pages_and_names_replacements(tools):
    asked = {"since": "2026-01-20", "until": "2026-02-28"}
    old, new = tools("timeline", **asked)["entries"]
    assert "200 ms" in old["text"] and old["replaced_by"] == new["text"]
    assert (old["standing"], old["revised_at"]) == ("REVISED", "2026-02-24T15:45:00Z")
    first = tools("timeline", **asked, limit=1)
    assert tools("timeline", **asked, limit=1, after=first["next"]) == {"entries": [new]}


def test_versions_and_evidence_tell_how_a_memory_came_about(tools):
    latency = tools("verify", statement="The tracking API latency is 100 ms.")["memory"]
    versions = tools("versions", id=latency["id"])["versions"]
    assert [(v["number"], v["text"][-7:-4]) for v in versions] == [
        (1, "200"),
        (2, "150"),
        (3, "100"),
    ]

    job = tools("verify", statement="Joss Pemberton leads the Dispatch team.")["memory"]
    rulings = tools("evidence", id=job["id"])["rulings"]
    said = {ruling["bearing"]: ruling["said"] for ruling in rulings}
    assert said["SUPPORTS"]["author"] == "Ines Calloway"
    assert said["CLOSES"]["words"] == "Joss Pemberton has left Larkspur Logistics."


def test_what_is_unknown_is_said_to_be(tools):
    assert "Larkspur Logistics" in tools("explore", entity="Larks")["notice"]
    assert "at as_of" in tools("timeline", entity="Nova", as_of="2026-03-01")["notice"]
    assert "first write" in tools("recall", query="Atlas", as_of="2020-01-01")["notice"]
    assert tools("versions", id="nothing") == {"notice": "No memory has that id.", "versions": []}


def test_pinned_reads_leave_no_trace(tools, story, database):
    statement = "Joss Pemberton leads the Dispatch team."
    memory = tools("verify", statement=statement)["memory"]
    uses.flush()
    before = everything_stored(database, story.name)
    for name, given in every_read(memory["id"], "Joss Pemberton", statement).items():
        assert "Wren Adeyemi leads" not in str(tools(name, **given, as_of="2026-03-01"))
    uses.flush()
    assert everything_stored(database, story.name) == before


@pytest.mark.parametrize(
    ("name", "given", "says"),
    [
        ("recall", {"as_of": "last July"}, "as_of: .* YYYY-MM-DD"),
        ("recall", {"as_of": "2999-01-01"}, "as_of: .* use valid_at"),
        ("recall", {"asOf": "2026-03-01"}, "no argument 'asOf'. It takes query, as_of"),
        ("recall", {"limit": 0}, "limit"),
        ("recall", {"workspace": "nowhere"}, "NOT_FOUND"),
        ("verify", {"statement": " "}, "statement: It is blank"),
        ("current", {}, "an entity, a topic"),
        ("timeline", {"after": "junk"}, "after"),
        ("remember", {"text": NOOR, "kind": "PERSON"}, "no argument 'kind'"),
        ("remember", {"text": NOOR, "stated_at": "2999-01-01"}, "BAD_INPUT: stated_at"),
        ("update", {"id": "nothing", "value": "1"}, "NOT_FOUND"),
    ],
)
def test_bad_input_tells_the_model_what_to_change(tools, name, given, says):
    with pytest.raises(ToolFailed, match=says):
        tools(name, **given)


def test_a_backfill_is_stated_in_the_past_and_believed_from_today(space):
    today = datetime.now(UTC).date().isoformat()
    with mcp_tools(space, "stdio", "auto", "--agent", "Archivist") as tools:
        memory = tools("remember", text="We chose the blue logo.", stated_at="2025-03-01")["memory"]
        said = tools("evidence", id=memory["id"])["rulings"][0]["said"]
        assert (said["stated_at"], said["author"]) == ("2025-03-01T00:00:00Z", "Archivist")
        assert tools("versions", id=memory["id"])["versions"][0]["recorded_at"] >= today
        assert tools("recall", query="logo", as_of="2025-06-01")["memories"] == []
        assert memory in tools("recall", query="logo")["memories"]


def test_even_an_admins_agent_cannot_vouch_or_overrule(space, keyed_agent_url, keys):
    [limit] = space.state(claim("Acme", "credit limit", value="$5,000"))["added"]
    with mcp_tools(Space(keyed_agent_url, space.name, keys.add("ann", "ADMIN"))) as tools:
        noted = tools("remember", text=NOOR)
        assert noted["applied"] and "unreviewed" in noted["memory"]["tag"]
        assert tools("verify", statement=NOOR)["verdict"] == "UNSUPPORTED"
        raised = tools("update", id=limit["id"], value=50_000)
    assert not raised["applied"] and "$5,000" in raised["memory"]["text"]
    assert "50000" in raised["not_applied"][0].replace(",", "")
    written = space.call("{ sources(first: 2) { nodes { kind author } } }")["sources"]["nodes"]
    assert written == [{"kind": "AGENT", "author": "ann (MCP)"}] * 2
    assert_clean(space)


def test_an_agent_updates_its_own_note(space, tools):
    here = {"workspace": space.name}
    id_ = tools("remember", text="Try the blue logo first.", **here)["memory"]["id"]
    changed = tools("update", id=id_, text="Try the green logo first.", expected_version=1, **here)
    assert changed["applied"] and changed["memory"]["id"] == id_
    assert len(tools("versions", id=id_, **here)["versions"]) == 2
    with pytest.raises(ToolFailed, match="CONFLICT"):
        tools("update", id=id_, text="Try the red logo first.", expected_version=1, **here)


def test_no_tool_reaches_another_user_or_workspace(space, story, keyed_agent_url, keys):
    ann, bob = (
        Space(keyed_agent_url, space.name, keys.add(name, "WRITE", [space.name]))
        for name in ("ann", "bob")
    )
    job = claim("Noor Haddad", "works_at", "Secretive Holdings")
    [memory] = ann.state(job, by=source(visibility="PERSONAL"))["added"]
    calls = every_read(memory["id"], "Noor Haddad", "Noor Haddad works at Secretive Holdings.")
    with mcp_tools(ann) as own, mcp_tools(bob) as other:
        for name, given in calls.items():
            assert "Secretive" in str(own(name, **given)), name
            assert "Secretive" not in str(other(name, **given)), name
        with pytest.raises(ToolFailed, match="NOT_FOUND"):
            other("update", id=memory["id"], text="Noor Haddad is away.")
        calls |= {"remember": {"text": NOOR}, "update": {"id": "any", "value": "1"}}
        for name, given in calls.items():
            with pytest.raises(ToolFailed, match="FORBIDDEN"):
                other(name, **given, workspace=story.name)
        assert [w["name"] for w in other("list_workspaces")["workspaces"]] == [space.name]


def test_over_stdio_a_key_is_sent_and_its_refusal_is_told(story, keyed_agent_url, keys):
    key = keys.add("ann", "READ")
    with mcp_tools(Space(keyed_agent_url, story.name, key), "stdio") as tools:
        assert tools("list_workspaces")["default"] == story.name
        with pytest.raises(ToolFailed, match="needs the write role"):
            tools("remember", text=NOOR)
    [answer], _ = relayed(Space(keyed_agent_url, story.name), LIST)
    assert "key" in answer["error"]["message"]


LIST = json.dumps({"jsonrpc": "2.0", "id": 7, "method": "tools/list"})


def relayed(space, *lines):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "api.cli", "mcp"],
        input="".join(f"{line}\n" for line in lines),
        env=os.environ | environment(space),
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=60,
    )
    return list(map(json.loads, done.stdout.splitlines())), done


def test_stdout_holds_only_answers_and_nothing_heavy_is_imported(story):
    odd = json.dumps({"jsonrpc": "2.0", "id": 8, "method": "tools/call", "params": {"name": "é\n"}})
    notice = json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"})
    answers, done = relayed(story, "not json", "", notice, LIST, odd)
    by_id = {answer["id"]: answer for answer in answers}
    assert (len(answers), done.returncode) == (3, 0)
    assert by_id[None]["error"]["code"] == -32700
    assert by_id[7]["result"]["tools"] and by_id[8]["error"]["code"] == -32602
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "httpx" in imported and not imported & {"spacy", "neo4j", "mcp", "strawberry"}


def test_a_service_that_is_down_is_named_to_the_client_and_on_stderr():
    with closed_port() as address:
        [answer], done = relayed(Space(address, "default"), LIST)
        with pytest.raises(BaseException) as failed, mcp_tools(Space(address, "default"), "stdio"):
            pass
    assert answer["id"] == 7 and done.returncode == 2
    for told in (answer["error"]["message"], done.stderr):
        assert f"does not answer at {address}" in told and "erstwhile serve" in told
    assert failed.group_contains(mcp.MCPError, match="erstwhile serve")
