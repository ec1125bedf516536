"""The command line. Commands call the running service, except those that need the database."""

import os
from importlib import import_module

import click
import erstwhile_client
from dotenv import dotenv_values

from api import __version__
from graph.errors import ErstwhileError

# Each is imported only when it is called, since some of them load spaCy or the driver.
COMMANDS = {
    "alerts": "api.cli.alerts:alerts",
    "backlog": "api.cli.judging:backlog",
    "changes": "api.cli.history:changes",
    "check": "api.cli.check:check",
    "connect": "api.cli.connect:connect",
    "connectors": "api.cli.connectors:connectors",
    "contradictions": "api.cli.evidence:contradictions",
    "cypher": "api.cli.cypher:cypher",
    "demo": "api.cli.demo:demo",
    "diff": "api.cli.history:diff",
    "end": "api.cli.memories:end",
    "erase": "api.cli.erase:erase",
    "evidence": "api.cli.evidence:evidence",
    "explore": "api.cli.history:explore",
    "export": "api.cli.archives:export",
    "hook": "api.cli.hook:hook",
    "import": "api.cli.importing:import_",
    "inbox": "api.cli.inbox:inbox",
    "keys": "api.cli.keys:keys",
    "mcp": "api.cli.mcp:mcp",
    "preview": "api.cli.importing:preview",
    "recall": "api.cli.recall:recall",
    "remember": "api.cli.memories:remember",
    "reread": "api.cli.judging:reread",
    "restore": "api.cli.archives:restore",
    "retract": "api.cli.memories:retract",
    "run": "api.cli.run:run",
    "serve": "api.cli.serve:serve",
    "settle": "api.cli.evidence:settle",
    "timeline": "api.cli.history:timeline",
    "update": "api.cli.memories:update",
    "verify": "api.cli.verify:verify",
    "versions": "api.cli.history:versions",
    "workspaces": "api.cli.workspaces:workspaces",
}


class Failure(click.ClickException):
    # 1, 3 and 4 are verdicts.
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(module), name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (ErstwhileError, erstwhile_client.ErstwhileError) as error:
            raise Failure(str(error)) from None


@click.group(cls=Commands)
@click.version_option(__version__)
def main() -> None:
    """A memory for teams and their agents that can be read as it stood on any date."""
    # The file may be another program's too, so only our own settings are taken from it.
    for name, value in dotenv_values(".env", encoding="utf-8-sig", interpolate=False).items():
        if value and name.startswith(("ERSTWHILE_", "NEO4J_")):
            os.environ.setdefault(name, value)
