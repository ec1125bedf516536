"""For the operator's commands, which go straight to the database and see every user's scope."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from api.cli.startup import opened_database, operators_settings
from graph.clocks import BEGINNING
from graph.store import workspaces
from graph.store.snapshot import Snapshot


@contextmanager
def whole_workspace(name: str | None, data_dir: Path | None) -> Iterator[Snapshot]:
    with opened_database(operators_settings(data_dir), share=True) as database:
        workspace = workspaces.find(database.read_latest, name or "default")
        yield Snapshot(
            database.read, workspace, workspace.scopes, workspace.last_write or BEGINNING
        )
