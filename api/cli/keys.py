"""`erstwhile keys`. It goes straight to the database, so it works with the service up or down."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from api.cli.options import data_dir_option, json_option, say, say_json
from api.cli.startup import data_dir_of, opened_database, operators_settings, progress
from graph.claims import SourceKind
from graph.errors import BadInput
from graph.records import Key
from memory.access import Caller, Role
from memory.admin.keys import Keys


@click.group()
def keys() -> None:
    """Make, list and revoke access keys, on the machine that runs the service."""


@keys.command()
@click.option("--user", required=True, help="Whose key it is. A user's keys share their memories.")
@click.option(
    "--role", type=click.Choice(Role, case_sensitive=False), default="read", show_default=True
)
@click.option(
    "--workspace", "-w", "workspaces", multiple=True, help="Repeat for more. `default` if left out."
)
@click.option("--all-workspaces", is_flag=True, help="Every workspace, now and later.")
@click.option(
    "--highest-kind",
    type=click.Choice(SourceKind, case_sensitive=False),
    help="The highest kind it may speak as: agent unless set, or person for review and admin.",
)
@click.option("--note", help="What it is for.")
@data_dir_option
@json_option
def create(
    user: str,
    role: Role,
    workspaces: tuple[str, ...],
    all_workspaces: bool,
    highest_kind: SourceKind | None,
    note: str | None,
    data_dir: Path | None,
    as_json: bool,
) -> None:
    """Make a key and print it, once. From the first key on, every caller needs one."""
    if workspaces and all_workspaces:
        raise BadInput("Give --workspace or --all-workspaces, not both.")
    names = None if all_workspaces else workspaces or ("default",)
    with _opened(data_dir) as store:
        key, secret = store.create(user, role, names, highest_kind, note)
    if as_json:
        say_json({**_plain(key), "key": secret})
    else:
        progress(_line(key))
        progress("It is not stored, and cannot be shown again:")
        say(secret)


@keys.command("list")
@data_dir_option
@json_option
def list_keys(data_dir: Path | None, as_json: bool) -> None:
    """List the keys, revoked ones too."""
    with _opened(data_dir) as store:
        found = store.every(Caller())
    if as_json:
        say_json([_plain(key) for key in found])
    else:
        for line in [*map(_line, found)] or ["No keys. The service answers this machine only."]:
            say(line)


@keys.command()
@click.argument("key_id", metavar="ID")
@data_dir_option
@json_option
def revoke(key_id: str, data_dir: Path | None, as_json: bool) -> None:
    """Revoke a key, given its id or the key itself. It stops working within a second."""
    with _opened(data_dir) as store:
        key = store.revoke(key_id)
    say_json(_plain(key)) if as_json else say(_line(key))


@keys.command()
@data_dir_option
@click.confirmation_option(prompt="Every program on this machine will be an admin again. Go on?")
def reset(data_dir: Path | None) -> None:
    """Delete every key, so that the service answers this machine only, with no key."""
    with _opened(data_dir) as store:
        store.delete_all()
    say("There are no keys.")


@contextmanager
def _opened(data_dir: Path | None) -> Iterator[Keys]:
    settings = operators_settings(data_dir)
    progress(f"Keys of {'the Neo4j at NEO4J_URI' if settings.neo4j_uri else data_dir_of(settings)}")
    with opened_database(settings, share=True) as operator:
        yield operator.keys()


def _plain(key: Key) -> dict[str, object]:
    """Named as in GraphQL."""
    return {
        "id": key.id,
        "user": key.user,
        "role": key.role,
        "workspaces": None if key.all_workspaces else key.workspaces,
        "highestKind": key.highest_kind,
        "note": key.note,
        "createdAt": key.created_at.isoformat(),
        "revokedAt": key.revoked_at and key.revoked_at.isoformat(),
    }


def _line(key: Key) -> str:
    where = "all workspaces" if key.all_workspaces else ", ".join(key.workspaces)
    made = f"made {key.created_at:%Y-%m-%d}"
    state = f"revoked {key.revoked_at:%Y-%m-%d}" if key.revoked_at else made
    about = f"{key.role.lower()} in {where}, speaks as {key.highest_kind.lower()} at most"
    return "  ".join(filter(None, (key.id, key.user, about, state, key.note)))
