"""`erstwhile hook`."""

import json
import sys
from typing import Any

import click
from erstwhile_client import Blocked, Guard

from api.cli.client import Client
from api.cli.options import say, workspace_option
from graph.errors import BadInput

EVENT = "PreToolUse"
OWN_TOOLS = "mcp__erstwhile__"
BLOCKING = 2
"""Claude Code lets the call go ahead after any other failure."""


@click.command()
@workspace_option
@click.option("--agent", metavar="NAME", help="Log each verdict under this name.")
@click.option("--strict", is_flag=True, help="Ask about what memory has nothing on, too.")
@click.option("--template", "templates", multiple=True, metavar="TOOL=SENTENCE", help="Repeatable.")
@click.option(
    "--timeout",
    default=30.0,
    show_default=True,
    type=click.FloatRange(0, min_open=True),
    help="Seconds. Keep it below the hook's own, after which the call goes ahead.",
)
def hook(workspace: str | None, timeout: float, templates: tuple[str, ...], **options: Any) -> None:
    """Check a tool call, as a PreToolUse hook of Claude Code.

    A stale call is denied, with its replacement. One in doubt is put to the user. If the call
    cannot be checked, it exits 2, which blocks it.
    """
    try:
        if call := _call_in(sys.stdin.buffer.read()):
            client = Client(workspace, timeout=timeout)
            Guard(client, templates=dict(map(_template, templates)), **options).check(*call)
        # Nothing is printed, since "allow" would also skip the user's own permission prompts.
    except Blocked as blocked:
        if blocked.check is None:
            say(str(blocked), err=True)
            raise SystemExit(BLOCKING) from None
        decision = {
            "hookEventName": EVENT,
            "permissionDecision": "ask" if blocked.check["action"] == "REVIEW" else "deny",
            "permissionDecisionReason": f"Erstwhile: {blocked}",
        }
        click.echo(json.dumps({"hookSpecificOutput": decision}))
    except Exception as error:
        say(f"Erstwhile could not check the call. {error}", err=True)
        raise SystemExit(BLOCKING) from None


def _call_in(data: bytes) -> tuple[str, dict[str, Any]] | None:
    """None for what is not to be checked."""
    try:
        event = json.loads(data)
    except ValueError:
        event = None
    match event:
        case {"hook_event_name": str(name)} if name != EVENT:
            return None
        case {"tool_name": str(tool), "tool_input": dict(arguments)}:
            return None if tool.startswith(OWN_TOOLS) else (tool, arguments)
    raise BadInput(f"Standard input is not a {EVENT} event, with tool_name and tool_input.")


def _template(given: str) -> tuple[str, str]:
    tool, _, sentence = given.partition("=")
    if not sentence:
        raise BadInput("Write it as TOOL=SENTENCE.", argument="--template")
    return tool, sentence
