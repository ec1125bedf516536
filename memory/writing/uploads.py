"""Uploaded files as checked entries, in the order they were stated, and what each would be."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from extraction.documents import Entry
from extraction.files import FileOptions, read_file, read_pasted
from extraction.files.file import decode
from graph.claims import SourceKind
from graph.clocks import FOREVER, Moment, day_of, start_of
from graph.errors import BadInput, ErstwhileError, Forbidden
from graph.records import Source
from memory.access import Caller
from memory.limits import LONGEST_NAME, check_text
from memory.view import View
from memory.writing import sources

PASTED = "pasted text"
PROBLEMS_IN_A_FILE = 20
LONGEST_PATH = 400
BATCH_ENTRIES = 250
BATCH_CHARACTERS = 60_000


@dataclass(frozen=True, slots=True)
class Upload:
    name: str | None
    """None for pasted text."""
    load: Callable[[], bytes]


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportOptions:
    kind: SourceKind | None = None
    author: str | None = None
    system: str | None = None
    stated_at: Moment | None = None
    day_first: bool | None = None
    personal: bool = False


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Item:
    file: str
    entry: Entry
    source: Source
    """As it would be stored now."""


class Status(StrEnum):
    NEW = "NEW"
    EDIT = "EDIT"
    DUPLICATE = "DUPLICATE"


@dataclass
class Contents:
    files: int = 0
    items: list[Item] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_uploads(view: View, uploads: Iterable[Upload], options: ImportOptions) -> Contents:
    """A file or record that cannot be taken becomes a problem, and the rest go on."""
    check_text(options.author, "author", LONGEST_NAME)
    check_text(options.system, "system", LONGEST_NAME)
    contents = Contents()
    for upload in uploads:
        name, errors = upload.name or PASTED, list[ErstwhileError]()
        try:
            entries = list(_entries(view, upload, options, errors.append))
        except BadInput as error:
            entries = []
            errors.append(error)
        for number, entry in enumerate(entries, 1):
            try:
                contents.items.append(_item(view, name, number, entry, options.personal))
            except (BadInput, Forbidden) as error:
                errors.append(error)
        contents.files += 1
        contents.problems += _problems(name, errors)
    contents.items = _in_order(view, contents.items)
    return contents


def batches(items: Sequence[Item]) -> Iterator[list[Item]]:
    """Small enough to hold the lock briefly. Editions of one record go in turn."""
    batch: list[Item] = []
    records, characters = set[str | None](), 0
    for item in items:
        characters += len(item.entry.text)
        full = len(batch) == BATCH_ENTRIES or characters > BATCH_CHARACTERS
        if batch and (full or item.source.record in records):
            yield batch
            batch, records, characters = [], set(), len(item.entry.text)
        batch.append(item)
        records.add(item.source.record)
    if batch:
        yield batch


def statuses(view: View, items: Sequence[Item]) -> list[Status]:
    drafts = [item.source for item in items]
    editions: dict[tuple[str, str | None], list[Source]] = defaultdict(list)
    for old in view.snapshot.find(Source, "record", (s.record for s in drafts if s.record)):
        editions[old.scope, old.record].append(old)
    dated = (source.id for source in drafts if source.id == source.fingerprint)
    known = {source.id for source in view.snapshot.find(Source, "id", dated, past=True)}

    def status(new: Source) -> Status:
        earlier = editions[new.scope, new.record]
        if new.id in known or any(old.fingerprint == new.fingerprint for old in earlier):
            return Status.DUPLICATE
        return Status.EDIT if any(sources.is_edit(old, new) for old in earlier) else Status.NEW

    return list(map(status, drafts))


def _entries(
    view: View, upload: Upload, options: ImportOptions, skip: Callable[[BadInput], None]
) -> Iterator[Entry]:
    workspace = view.workspace
    chosen = workspace.day_first if workspace.day_first_given else None
    given = FileOptions(
        zone=view.zone,
        day_first=chosen if options.day_first is None else options.day_first,
        today=day_of(view.present.now, view.zone),
        kind=options.kind,
        author=options.author,
        system=options.system,
        stated_at=options.stated_at,
    )
    if upload.name is None:
        return read_pasted(
            decode(upload.load()), replace(given, author=options.author or view.caller.user)
        )
    check_text(upload.name, "The file's name", LONGEST_PATH)
    return read_file(_identity(upload.name, view.caller), upload.load(), given, skip)


def _identity(name: str, caller: Caller) -> str:
    """A browser gives no full path, and two people's notes.txt are not editions of one file."""
    absolute = name.startswith("/") or name[1:3] in (":/", ":\\")
    return name if absolute or caller.user == Caller().user else f"{caller.user}/{name}"


def _item(view: View, name: str, number: int, entry: Entry, personal: bool) -> Item:
    entry = replace(entry, personal=True) if personal else entry
    view.caller.require_kind(entry.kind)
    sources.check_entry(entry, f"record {number}", view.zone, view.present.now)
    return Item(name, entry, sources.new_source(entry, view.caller, view.zone, view.present.now))


def _problems(name: str, errors: list[ErstwhileError]) -> list[Problem]:
    problems = []
    for error in errors:
        # A part of an archive or a mailbox is named by its own path.
        place = error.argument if error.argument and name in error.argument else name
        problems.append(Problem(place, error.code, str(error).removeprefix(f"{place}: ")))
    problems = list(dict.fromkeys(problems))
    if (more := len(problems) - PROBLEMS_IN_A_FILE) > 0:
        last = Problem(name, problems[-1].code, f"And {more:,} more that cannot be read.")
        return [*problems[:PROBLEMS_IN_A_FILE], last]
    return problems


def _in_order(view: View, items: list[Item]) -> list[Item]:
    """The undated last. Of undated editions of one record only the last counts, or importing
    them twice would make each supersede the other again."""

    def key(item: Item) -> object:
        source = item.source
        dated = source.id == source.fingerprint
        return source.id if dated else (source.scope, source.record)

    return sorted(
        {key(item): item for item in items}.values(),
        key=lambda i: start_of(i.entry.stated_at, view.zone) if i.entry.stated_at else FOREVER,
    )
