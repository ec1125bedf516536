"""`erstwhile export` and `erstwhile restore`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import click
from erstwhile_client.errors import error_for
from erstwhile_client.protocol import json_of

from api.cli.client import Client
from api.cli.options import everyone_options, say, say_json, workspace_option, writes
from graph.errors import BadInput


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@everyone_options
@workspace_option
def export(file: Path | None, everyone: bool, data_dir: Path | None, workspace: str | None) -> None:
    """Write a workspace and all its history as JSON Lines, to FILE or to stdout."""
    chunks = _directly(workspace, data_dir) if everyone or data_dir else _served(workspace)
    if file is None or str(file) == "-":
        sys.stdout.buffer.writelines(chunks)
        return
    # An earlier backup under that name stays until this one is whole.
    partial = file.with_name(f"{file.name}.partial")
    try:
        with partial.open("wb") as out:
            out.writelines(chunks)
        partial.replace(file)
    except OSError as error:
        raise BadInput(f"It cannot be written: {error.strerror}.", argument=str(file)) from None
    finally:
        partial.unlink(missing_ok=True)


def _served(workspace: str | None) -> Iterator[bytes]:
    for number, line in enumerate(Client(workspace).lines("GET", "/export")):
        if number == 0 and json.loads(line).get("scopes_left_out"):
            say("Other users' personal memories are left out. --everyone takes them too.", err=True)
        if line.startswith(b'{"errors"'):
            raise error_for(json.loads(line)["errors"][0])
        yield line


def _directly(workspace: str | None, data_dir: Path | None) -> Iterator[bytes]:
    from api.cli.startup import as_operator
    from memory.admin.archive import export_scopes

    with as_operator(data_dir) as operator:
        yield from export_scopes(operator.view(workspace).snapshot)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@writes
def restore(file: Path, workspace: str | None, as_json: bool) -> None:
    """Load an export into a new or empty workspace: by default, one of the exported name."""
    with file.open("rb") as content:
        answer = json_of(
            Client(workspace).request("POST", "/restore", content=content, timeout=None)
        )
    if as_json:
        say_json(answer)
    else:
        say(f"Restored the workspace {answer['workspace']}.")
