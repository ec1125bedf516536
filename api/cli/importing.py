"""`erstwhile import` and `erstwhile preview`."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import click
import httpx
from erstwhile_client import ErstwhileError
from erstwhile_client.protocol import json_of
from rich.console import Console
from rich.progress import Progress

from api.cli.client import Client
from api.cli.form import Form
from api.cli.inbox import claim_line
from api.cli.options import F, counted, say, say_json, writes
from extraction.files import MAX_UNPACKED_BYTES, Unit, walk
from extraction.files.notices import MOST_EXAMPLES, Notices
from graph.claims import SourceKind
from graph.errors import BadInput, LimitExceeded, Unavailable

Json = dict[str, Any]

FILES_IN_REQUEST = 500
BYTES_IN_REQUEST = 32_000_000
_COUNTS = {
    "added": "added",
    "confirmed": "confirmed",
    "ended": "ended",
    "revised": "revised",
    "contested": "contested",
    "held": "in the inbox",
}
_OPTIONS = [
    click.argument("paths", nargs=-1, required=True, type=click.Path(allow_dash=True)),
    click.option(
        "--kind",
        type=click.Choice([str(kind) for kind in SourceKind], case_sensitive=False),
        help="The kind of source, in place of the format's own.",
    ),
    click.option("--author", help="Who wrote what the file gives no author for."),
    click.option("--system", help="Where it comes from, in place of the format's own name."),
    click.option("--stated-at", metavar="MOMENT", help="When what has no date was said."),
    click.option(
        "--day-first/--month-first", default=None, help="How to read a date such as 03/04/2026."
    ),
    click.option(
        "--personal/--shared",
        default=None,
        help="Keep it all for yourself; or share channels whose readers the file does not name.",
    ),
    click.option(
        "--keep-both", is_flag=True, help="Store a file beside an earlier one of the same name."
    ),
]


def _file_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return writes(command)


@dataclass
class _Report:
    """The answers to several requests, added up."""

    totals: Json = field(
        default_factory=lambda: {"files": 0, "total": 0, "problems": [], "notices": []}
    )

    def add(self, answer: Json) -> None:
        for name, value in answer.items():
            if isinstance(value, int | list) and name != "errors":
                self.totals[name] = self.totals[name] + value if name in self.totals else value
            elif value and name != "errors":
                self.totals[name] = value

    def refuse(self, name: str, error: BadInput) -> None:
        message = str(error).removeprefix(f"{name}: ")
        self.add({"files": 1, "problems": [{"file": name, "code": error.code, "message": message}]})

    def leave_out(self, name: str, why: str) -> None:
        notices = Notices(name)
        notices.left_out(why)
        self.add({"files": 1, "notices": [asdict(notice) for notice in notices.all()]})

    def finish(self, as_json: bool, show: Callable[[Json], None]) -> None:
        if as_json:
            say_json(self.totals)
        elif self.totals["total"]:
            show(self.totals)
        if not as_json:
            show_notices(self.totals["notices"])
        for problem in () if as_json else self.totals["problems"]:
            say(f"Not read: {problem['file']}: {problem['message']}", err=True)
        raise SystemExit(1 if self.totals["problems"] else 0)


@click.command("import")
@_file_options
@click.option("--replay", is_flag=True, help="Record each message at its own time.")
def import_(
    paths: Sequence[str], workspace: str | None, as_json: bool, replay: bool, **options: Any
) -> None:
    """Import files, folders and archives; or, with -, text from standard input.

    Importing twice adds nothing, so run it again to resume. --replay needs an empty workspace,
    which can then be read as of the archive's own dates. Exits 1 if something could not be read.
    """
    client, report, units = Client(workspace), _Report(), _units(paths)
    parameters = _parameters(client, options, replay=replay)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task, sent = bar.add_task("Importing", total=len(units)), 0
        for count, body in _requests(units, report, whole=replay):
            answer: Json = {}
            for answer in _stream(client, parameters, body):
                bar.update(task, completed=sent + count * answer["done"] / (answer["total"] or 1))
            report.add(answer)
            sent += count
    report.finish(as_json, _show_import)


@click.command()
@_file_options
@click.option("--first", default=50, show_default=True, help="How many sources to show.")
def preview(
    paths: Sequence[str], workspace: str | None, as_json: bool, first: int, **options: Any
) -> None:
    """Show what importing would take from files. Writes nothing."""
    client, report = Client(workspace), _Report()
    for _, body in _requests(_units(paths), report, whole=False):
        left = first - len(report.totals.get("sources", ()))
        parameters = _parameters(client, options, preview=True, first=left)
        report.add(_answer(client.request("POST", "/import", params=parameters, **body)))
    report.finish(as_json, _show_preview)


def _units(paths: Sequence[str]) -> list[Unit]:
    if "-" in paths:
        if len(paths) > 1:
            raise BadInput("Give - by itself, or only paths.")
        return [Unit("", sys.stdin.buffer.read)]
    units = {unit.name: unit for path in paths for unit in walk(Path(path))}
    if not units:
        raise BadInput(f"There are no files in {', '.join(paths)}.")
    return list(units.values())


def _parameters(client: Client, options: Json, **more: object) -> Json:
    given = {
        "kind": options["kind"],
        "author": options["author"],
        "system": options["system"],
        "statedAt": options["stated_at"],
        "dayFirst": options["day_first"],
        "visibility": {True: "PERSONAL", False: "SHARED"}.get(options["personal"]),
        "keepBoth": options["keep_both"] or None,
    } | more
    return dict(client.http.params) | {k: v for k, v in given.items() if v is not None}


def _requests(units: list[Unit], report: _Report, *, whole: bool) -> Iterator[tuple[int, Json]]:
    """Each request's number of files and its body. A replay must see all the files at once."""
    if not units[0].name:
        yield 1, {"content": units[0].load()}
        return
    form = Form()
    for unit in units:
        if unit.left_out:
            report.leave_out(unit.name, unit.left_out)
            continue
        try:
            form.add(unit.name, unit.load())
        except BadInput as error:
            report.refuse(unit.name, error)
        if form.size > MAX_UNPACKED_BYTES:
            raise LimitExceeded(
                f"A replay is over the upload size limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
                "Replay it in parts, the oldest first."
            )
        if not whole and (form.files == FILES_IN_REQUEST or form.size > BYTES_IN_REQUEST):
            yield form.files, form.finished()
            form = Form()
    if form.files:
        yield form.files, form.finished()


def _answer(response: httpx.Response) -> Json:
    """Files that cannot be read are part of the report, not a failure of the request."""
    answer: Json = response.json() if response.status_code == 422 else {}
    return answer if "problems" in answer else json_of(response)


def _stream(client: Client, parameters: Json, body: Json) -> Iterator[Json]:
    lines = "application/x-ndjson"
    try:
        with client.http.stream(
            "POST",
            "/import",
            params=parameters,
            headers={"Accept": lines, **body.get("headers", {})},
            timeout=httpx.Timeout(None, connect=5),
            content=body["content"],
        ) as response:
            if not response.headers.get("content-type", "").startswith(lines):
                response.read()
                yield _answer(response)
                return
            for answer in map(json.loads, response.iter_lines()):
                for error in answer.get("errors", ()):
                    raise ErstwhileError(f"{error['message']} What was imported so far is kept.")
                yield answer
    except httpx.TransportError as error:
        raise Unavailable(
            f"Erstwhile does not answer at {client.url} ({type(error).__name__}). Start it with "
            "`erstwhile serve` and run this again: an import goes on where it stopped."
        ) from None


def _sources(totals: Json) -> str:
    return (
        f"{counted(totals['total'], 'source')}: {totals['imported'] - totals['edited']:,} new, "
        f"{totals['edited']:,} edited, {totals['duplicates']:,} already there."
    )


def _show_import(totals: Json) -> None:
    say(f"Read {_sources(totals)}")
    if counts := [f"{totals[name]:,} {words}" for name, words in _COUNTS.items() if totals[name]]:
        say(f"Memories: {', '.join(counts)}.")
    if totals["notUnderstood"]:
        say(f"{counted(totals['notUnderstood'], 'sentence')} gave no claim, but can be recalled.")
    if totals["pending"]:
        say(f"{counted(totals['pending'], 'source')} pending; see `erstwhile inbox pending`.")


def show_notices(notices: list[Json]) -> None:
    """Each kind once, however many files it applies to."""
    kinds: dict[str, list[Json]] = defaultdict(list)
    for notice in notices:
        kinds[notice["message"]].append(notice)
    for message, equals in kinds.items():
        more = f" and {counted(len(equals) - 1, 'more file')}" if equals[1:] else ""
        say(f"{message} ({sum(n['count'] for n in equals):,}, in {equals[0]['file']}{more})")
        examples = dict.fromkeys(example for notice in equals for example in notice["examples"])
        for example in list(examples)[:MOST_EXAMPLES]:
            say(f"  {example}")


def _show_preview(totals: Json) -> None:
    show_sources(totals["sources"])
    if more := totals["total"] - len(totals["sources"]):
        say(f"And {more:,} more; see --first.")
    say(f"{_sources(totals)} Nothing was written.")


def show_sources(sources: list[Json]) -> None:
    file = None
    for source in sources:
        if source["file"] != file:
            say(file := source["file"])
        marks = [source["kind"], source["statedAt"] or "no date"]
        marks += [
            source[key] for key in ("status", "visibility") if source[key] not in ("NEW", "SHARED")
        ]
        say(f"  {source['author']} ({', '.join(marks)}): {_clipped(source['text'])}")
        for candidate in source["candidates"]:
            doubt = f" To review: {candidate['doubt']}" if candidate["doubt"] else ""
            say(f"    + {claim_line(candidate)}{doubt}")
        for statement in source["statements"]:
            say(f"    + {_clipped(statement['content'])}")
        for span in source["unread"]:
            if not any(_lies_in(span, each["span"]) for each in source["statements"]):
                say(f"    ? {_clipped(span['text'])}")


def _lies_in(part: Json, whole: Json) -> bool:
    return bool(whole["start"] <= part["start"] < whole["end"])


def _clipped(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= 100 else f"{words[:97]}..."
