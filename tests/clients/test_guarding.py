"""The manual's examples, with the frameworks' real packages and a model that follows a script."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from erstwhile_client import Blocked, Erstwhile, Guard, Unavailable

from tests.harness import closed_port

ORDERS = [{"system": system, "sku": "K-204"} for system in ("Atlas", "Nova")]
DISPUTED = {"customer": "Tidewater Foods", "discount": "12%"}


@pytest.fixture(params=["up", "down"])
def is_up(request, example, monkeypatch):
    monkeypatch.setattr("erstwhile_client.protocol.FIRST_WAIT_SECONDS", 0)
    with closed_port() as address:
        if request.param == "down":
            monkeypatch.setenv("ERSTWHILE_URL", address)
        yield request.param == "up"


@pytest.fixture
def warehouse():
    def place_order(system: str, sku: str) -> str:
        """Places an order with the warehouse."""
        place_order.used.append(system)
        return "Placed."

    place_order.used = []
    return place_order


def assert_guarded(warehouse, is_up, first_answer):
    assert warehouse.used == (["Nova"] if is_up else [])
    assert ("Nova" if is_up else "could not be checked") in first_answer


def test_the_decorator(example, is_up):
    exec(example("A function"), names := {})
    with pytest.raises(Blocked) as blocked:
        names["place_order"]("Atlas", "K-204")
    if is_up:
        assert "Nova" in blocked.value.replacement
        assert names["place_order"]("Nova", sku="K-204") == "Ordered K-204 through Nova."
    else:
        assert isinstance(blocked.value.__cause__, Unavailable) and not blocked.value.replacement


def test_defaults_methods_and_async_functions_are_checked(demo):
    client = Erstwhile(demo.url, workspace=demo.name)

    class Buyer:
        @Guard(client, ignore=["db"])
        async def order_from_warehouse(self, db, system="Atlas", **more):
            return system

    order = Buyer().order_from_warehouse
    assert asyncio.run(order(object(), "Nova")) == "Nova"
    for given, says in (({}, "Nova"), ({"system": "Nova", "note": object()}, "of type object")):
        with pytest.raises(Blocked, match=says):
            asyncio.run(order(object(), **given))


def test_the_guards_options(demo):
    client, asked = Erstwhile(demo.url, workspace=demo.name), []
    lenient = Guard(client, approve=lambda check: asked.append(check["verdict"]) or True)
    lenient.check("apply_discount", DISPUTED)
    Guard(client, skip=["warehouse_order"]).check("warehouse_order", ORDERS[0])
    Guard(client, as_of="2026-03-01").check("warehouse_order", ORDERS[0])
    template = {"go": "Use {system} for warehouse operations."}
    for guard, *call in [
        (lenient, "warehouse_order", ORDERS[0]),
        (Guard(client), "apply_discount", DISPUTED),
        (Guard(client, strict=True), "warehouse_order", ORDERS[1]),
        (Guard(client, templates=template), "go", {"system": "Zephyr"}),
    ]:
        with pytest.raises(Blocked):
            guard.check(*call)
    assert asked == ["CONFLICTED"]


def scripted_chat_model():
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    class Scripted(GenericFakeChatModel):
        def bind_tools(self, *_, **__):
            return self

    calls = [{"name": "place_order", "args": order, "id": order["system"]} for order in ORDERS]
    return Scripted(messages=iter([*(AIMessage("", tool_calls=[c]) for c in calls), "Done."]))


def test_langchain(example, is_up, warehouse):
    from langchain.agents import create_agent

    names = {"create_agent": create_agent, "model": scripted_chat_model(), "tools": [warehouse]}
    exec(example("LangChain"), names)
    messages = names["agent"].invoke({"messages": ["Order K-204."]})["messages"]
    assert messages[2].status == "error"
    assert_guarded(warehouse, is_up, messages[2].content)


def test_langgraph(example, is_up, warehouse):
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import tools_condition

    graph, model = StateGraph(MessagesState), scripted_chat_model()
    graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    exec(example("LangGraph"), {"graph": graph, "tools": [warehouse]})
    graph.add_edge(START, "model").add_edge("tools", "model")
    graph.add_conditional_edges("model", tools_condition)
    messages = asyncio.run(graph.compile().ainvoke({"messages": ["Order K-204."]}))["messages"]
    assert_guarded(warehouse, is_up, messages[2].content)


def test_the_openai_agents_sdk(example, is_up, warehouse):
    from agents import Agent, RunConfig, Runner, function_tool
    from agents.testing import ScriptedModel, assistant_message, function_call

    calls = [[function_call("place_order", order, call_id=order["system"])] for order in ORDERS]
    model, tool = ScriptedModel([*calls, [assistant_message("Done.")]]), function_tool(warehouse)
    exec(example("OpenAI Agents SDK"), names := {"Agent": Agent, "model": model, "tools": [tool]})
    asyncio.run(Runner.run(names["agent"], "Order.", run_config=RunConfig(tracing_disabled=True)))
    assert_guarded(warehouse, is_up, model.calls[1].input[-1]["output"])
    assert not tool.tool_input_guardrails


def event(tool, arguments, name="PreToolUse"):
    common = {"session_id": "s1", "transcript_path": "t.jsonl", "cwd": ".", "tool_use_id": "u1"}
    own = {"hook_event_name": name, "tool_name": tool, "tool_input": arguments}
    return json.dumps(common | own | {"permission_mode": "default"})


def test_the_hook_as_claude_code_runs_it(example, is_up):
    [[hook]] = [
        entry["hooks"] for entry in json.loads(example("Claude Code"))["hooks"]["PreToolUse"]
    ]
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    given = event("mcp__warehouse__place_order", ORDERS[0])
    done = subprocess.run(
        hook["command"],
        shell=True,
        input=given,
        text=True,
        capture_output=True,
        env=os.environ | path,
    )
    if not is_up:
        assert (done.returncode, done.stdout) == (2, "") and "does not answer" in done.stderr
        return
    [(name, output)] = json.loads(done.stdout).items()
    assert (done.returncode, name) == (0, "hookSpecificOutput")
    assert "Nova" in output.pop("permissionDecisionReason")
    assert output == {"hookEventName": "PreToolUse", "permissionDecision": "deny"}


def test_the_hooks_other_answers(cli, demo):
    def answer(given, *flags):
        done = cli("hook", "-w", demo.name, *flags, input=given)
        decided = done.stdout and json.loads(done.stdout)["hookSpecificOutput"]
        return decided["permissionDecision"] if decided else done.exit_code

    assert answer(event("warehouse_order", ORDERS[1])) == 0
    assert answer(event("warehouse_order", ORDERS[0], "PostToolUse")) == 0
    assert answer(event("mcp__erstwhile__remember", {"text": "Atlas ran the warehouse."})) == 0
    assert answer(event("apply_discount", DISPUTED)) == "ask"
    assert answer(event("warehouse_order", ORDERS[1]), "--strict") == "ask"
    template = "go=Use {system} for warehouse operations."
    assert answer(event("go", ORDERS[0]), "--template", template) == "deny"
    assert [answer(given) for given in ("", "[]", '{"tool_name": "Bash"}')] == [2, 2, 2]
    assert answer(event("go", {}), "--template", "go") == 2
