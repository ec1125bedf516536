"""`erstwhile run`."""

import json

import click

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import reads, say
from api.cli.verify import EXIT_CODES
from graph.errors import Unavailable


@click.command()
@click.argument("task")
@click.option("--no-model", is_flag=True, help="Verify the task itself, with no language model.")
@click.option("--max-corrections", default=2, help="How often a stale draft is corrected; 0 to 5.")
@reads
def run(
    task: str,
    no_model: bool,
    max_corrections: int,
    workspace: str | None,
    as_json: bool,
    as_of: str | None,
    valid_at: str | None,
) -> None:
    """Draft a task, block what is stale in it, and correct that. Nothing is carried out.

    Exits 0 if the last wording may be acted on. Otherwise as `verify` does: 1 for STALE, 3 for
    CONFLICTED and 4 for UNSUPPORTED; 2 on an error. With --json, each step is one line.
    """
    asked = ops.protected_run(
        task=task,
        use_model=not no_model,
        max_corrections=max_corrections,
        as_of=as_of,
        valid_at=valid_at,
    )
    for step in Client(workspace).subscribe(asked):
        if as_json:
            click.echo(json.dumps(step))
        else:
            say(f"{step['stage']:<8} {step['summary']}")
            if step["text"]:
                say(f"{'':<8} > {step['text']}")
        if step["outcome"]:
            refusal = EXIT_CODES[step["verification"]["verdict"]] or EXIT_CODES["UNSUPPORTED"]
            raise SystemExit(0 if step["text"] else refusal)
    raise Unavailable("The service ended the run before it had finished.")
