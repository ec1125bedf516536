"""docs/agents.md, run as it is written."""

import json
import re
import shlex

import httpx
import pytest
from click.testing import CliRunner

from api.chat.request import Extension
from api.cli import main
from api.cli.client import Client
from tests.agents.doors import ATLAS, NOVA, ROOT, environment, mcp_tools
from tests.harness import Space, closed_port

PAGE = (ROOT / "docs/agents.md").read_text()


def examples(language, space):
    page = PAGE.replace("http://127.0.0.1:8765", space.url)
    page = re.sub(r'(workspace(?:=| |": "))demo', rf"\g<1>{space.name}", page)
    return re.findall(rf"```{language}\n(.*?)```", page, re.S)


def gate(space):
    code, names = examples("python", space)[0], {}
    assert len(code.splitlines()) <= 10
    exec(code, names)
    return names["guarded"]


def test_the_gate_calls_the_tool_only_on_what_is_current(story):
    calls, guarded = [], gate(story)
    for statement, says in ((ATLAS, "Nova"), ("The Tidewater Foods discount is 8%.", "REVIEW")):
        with pytest.raises(PermissionError, match=says):
            guarded(statement, lambda: calls.append("refused"))
    with closed_port() as address, pytest.raises(httpx.ConnectError):
        gate(Space(address, story.name))(NOVA, lambda: calls.append("down"))
    with pytest.raises(TypeError):
        gate(Space(story.url, "nowhere"))(NOVA, lambda: calls.append("error"))
    guarded(NOVA, lambda: calls.append("allowed"))
    assert calls == ["allowed"]


def test_the_chat_example(story, model, capsys):
    model.say("The Tidewater Foods renewal is in July.")
    exec(examples("python", story)[1], {})
    assert capsys.readouterr().out == "The Tidewater Foods renewal is in July. CURRENT\n"


def test_the_run_examples(story, url, monkeypatch):
    plain = Space(url, story.name)
    [line] = [block for block in examples("sh", plain) if block.startswith("erstwhile run")]
    result = CliRunner().invoke(main, shlex.split(line)[1:], env=environment(plain))
    assert result.exit_code == 0 and NOVA in result.output

    monkeypatch.setenv("ERSTWHILE_URL", url)
    *_, last = Client(story.name).subscribe(examples("graphql", plain)[0])
    assert last["protectedRun"]["text"] == NOVA


def test_each_clients_address_reaches_the_workspace(story):
    cursor, opencode = map(json.loads, examples("json", story))
    addresses = {
        shlex.split(examples("sh", story)[0])[-1],
        cursor["mcpServers"]["erstwhile"]["url"],
        opencode["mcp"]["servers"]["erstwhile"]["url"],
    }
    call = {"method": "tools/call", "params": {"name": "verify", "arguments": {"statement": NOVA}}}
    for address in addresses:
        answer = httpx.post(address, json={"jsonrpc": "2.0", "id": 1, **call}).json()
        assert answer["result"]["structuredContent"]["verdict"] == "CURRENT"


def test_every_tool_argument_and_chat_option_is_listed(story):
    rows = [re.findall(r"`(\w+)`", row) for row in PAGE.splitlines() if row.startswith("| `")]
    with mcp_tools(story) as tools:
        for name, tool in tools.listed().items():
            own = tool.input_schema.get("properties", {}).keys() - {
                "workspace",
                "as_of",
                "valid_at",
            }
            assert {name, *own} in map(set, rows), name
    assert Extension.model_fields.keys() <= {name for row in rows for name in row}
