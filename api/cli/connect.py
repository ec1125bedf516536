"""`erstwhile connect`. Each type's arguments are made from the fields of its class."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from api.cli.connectors import opened, operators_options, plain
from api.cli.importing import show_notices, show_sources
from api.cli.options import counted, say, say_json
from api.http.upload import source_json
from connectors import TYPES, type_named
from connectors.base import Connector
from graph.claims import SourceKind
from graph.errors import BadInput
from memory.syncing.registry import Choices, Preview

_OPTIONS = [
    click.option("--name", help="What to call it; its type if left out."),
    click.option(
        "--kind",
        type=click.Choice(SourceKind, case_sensitive=False),
        help="The kind of its sources, in place of their own. Bots stay agents.",
    ),
    click.option("--user", help="Who gets what is not open to the team. Else it is left out."),
    click.option(
        "--personal/--shared",
        default=None,
        help="Keep it all for --user; or say that a closed place is open to the whole team.",
    ),
    click.option("--review-first", is_flag=True, help="Send every claim through the inbox."),
    click.option("--keep-removed", is_flag=True, help="Keep in force what is deleted there."),
    click.option(
        "--every",
        type=click.IntRange(1, 31_536_000),
        metavar="SECONDS",
        help="The time between syncs.",
    ),
    click.option("--first", default=10, show_default=True, help="How many sources to preview."),
    click.option("--preview", "only_preview", is_flag=True, help="Preview it, and stop there."),
    click.option("--yes", "-y", is_flag=True, help="Do not ask."),
    operators_options,
]
_REPLAY = click.option("--replay", is_flag=True, help="Record its history at its own dates.")


class _Types(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(TYPES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in TYPES:
            return None
        type_ = type_named(cmd_name)
        command = click.Command(
            cmd_name,
            callback=partial(_connect, cmd_name),
            params=list(_parameters(type_)),
            help=type_.__doc__,
        )
        for option in _OPTIONS + [_REPLAY] * type_.replays:
            option(command)
        return command


@click.group(cls=_Types)
def connect() -> None:
    """Preview a folder or a system, and then keep it in sync. Run it on the service's machine."""


def _parameters(type_: type[Connector]) -> Iterator[click.Parameter]:
    for name, field in type_.model_fields.items():
        several = get_origin(field.annotation) is tuple
        if field.is_required():
            yield click.Argument([name], nargs=-1 if several else 1, required=True)
        elif field.description:
            yield click.Option([_flag(name), name], multiple=several, **_looks(field))


def _looks(field: FieldInfo) -> dict[str, Any]:
    if field.annotation is bool:
        return {"help": field.description, "is_flag": True}
    choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else None
    shown = f" [default: {field.default}]" if field.default else ""
    return {"help": f"{field.description}{shown}", "type": choices and click.Choice(choices)}


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _connect(
    type_: str,
    /,
    *,
    first: int,
    only_preview: bool,
    yes: bool,
    workspace: str | None,
    as_json: bool,
    data_dir: Path | None,
    **given: Any,
) -> None:
    connector = _connector(type_named(type_), given)
    given |= {"shared": given["personal"] is False, "personal": given["personal"] is True}
    choices = Choices(**{f.name: given[f.name] for f in fields(Choices) if f.name in given})
    with opened(workspace, data_dir) as registry:
        preview = registry.preview(type_, connector, choices, first)
        sources = [source_json(each, registry.policy) for each in preview.sources]
        if not as_json:
            _show(preview, sources)
        new = preview.registration
        question = f"Keep the workspace {registry.workspace.name} in sync with it?"
        if connected := not only_preview and (yes or click.confirm(question, err=True)):
            registry.add(new)
    if as_json:
        problems = [{"code": each.code, "message": str(each)} for each in preview.problems]
        told = {"sources": sources, "notices": _notices(preview), "problems": problems}
        say_json({"connector": plain(new), "connected": connected, "found": preview.found, **told})
    elif connected:
        say(f"Connected {new.name}. `erstwhile serve` syncs it every {new.every:,} seconds.")
    else:
        say("Nothing was written.")


def _connector(type_: type[Connector], given: dict[str, Any]) -> Connector:
    own = {name: given[name] for name in type_.model_fields if given.get(name) not in (None, ())}
    try:
        return type_(**own)
    except ValidationError as invalid:
        # Never the value, which may be a secret that was given in place of its variable.
        error = invalid.errors()[0]
        name = str(error["loc"][0]) if error["loc"] else None
        required = name and type_.model_fields[name].is_required()
        cause = f"{error['msg'].removeprefix('Value error, ')}."
        raise BadInput(
            cause, argument=name and (name.upper() if required else _flag(name))
        ) from None


def _notices(preview: Preview) -> list[dict[str, Any]]:
    return [asdict(notice) | {"file": "the sample"} for notice in preview.notices]


def _show(preview: Preview, sources: list[dict[str, Any]]) -> None:
    show_sources(sources)
    show_notices(_notices(preview))
    for problem in preview.problems:
        say(f"Not read: {problem}")
    found, shown = counted(preview.found, "item"), counted(len(sources), "source")
    say(f"{preview.registration.place}: a first look found {found}. Shown: {shown}.")
