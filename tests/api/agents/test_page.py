"""docs/agents.md, run as it is written."""

import json
import re
import shlex

import httpx
from click.testing import CliRunner
from erstwhile_client.protocol import Operation

from api.chat.request import Extension
from api.cli import main
from api.cli.client import Client
from tests.api.agents.doors import NOVA, ROOT, environment, mcp_tools
from tests.harness import Space

PAGE = (ROOT / "docs/agents.md").read_text()


def examples(language, space):
    page = PAGE.replace("http://127.0.0.1:8765", space.url)
    page = re.sub(r'(workspace(?:=| |": "))demo', rf"\g<1>{space.name}", page)
    return re.findall(rf"```{language}\n(.*?)```", page, re.S)


def test_the_chat_examples(story, model, capsys):
    model.say("The Tidewater Foods renewal is in July.", "Wren.")
    exec("".join(examples("python", story)), {})
    assert capsys.readouterr().out == "The Tidewater Foods renewal is in July. CURRENT\nWren.\n"


def test_the_run_examples(story, url, monkeypatch):
    plain = Space(url, story.name)
    [line] = [block for block in examples("sh", plain) if block.startswith("erstwhile run")]
    result = CliRunner().invoke(main, shlex.split(line)[1:], env=environment(plain))
    assert result.exit_code == 0 and NOVA in result.output

    monkeypatch.setenv("ERSTWHILE_URL", url)
    *_, last = Client(story.name).subscribe(Operation(examples("graphql", plain)[0], {}, True))
    assert last["text"] == NOVA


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
