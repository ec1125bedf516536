"""Uploaded files as checked entries, in the order they were stated, and what each would be."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from posixpath import splitext

from extraction.documents import Entry
from extraction.files import FileOptions, read_file, read_pasted
from extraction.files.file import decode
from extraction.files.notices import Code, Notice, Notices
from graph.claims import SourceKind
from graph.clocks import Moment, day_of
from graph.errors import BadInput, ErstwhileError, Forbidden
from memory.access import Caller
from memory.limits import LONGEST_NAME, check_text
from memory.session import Session
from memory.view import View
from memory.writing import sources
from memory.writing.backlog import Backlog
from memory.writing.editions import Comparison, Item

PASTED = "pasted text"
PROBLEMS_IN_A_FILE = 20
LONGEST_PATH = 400
BATCH_ENTRIES = 250
BATCH_CHARACTERS = 60_000
_UNDATED = "No date found, so taken as stated now. Say when it was (statedAt; --stated-at)."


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
    shared: bool = False
    """Whether a conversation whose readers are not named is open to the team."""
    keep_both: bool = False
    """Whether a file takes a new name rather than replace an earlier one's records."""


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    code: str
    message: str


@dataclass
class Contents:
    files: int = 0
    items: Backlog = field(default_factory=Backlog)
    problems: list[Problem] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    """Ids of stored sources that go although no new source has their record's id and time."""


@dataclass(frozen=True, slots=True)
class _File:
    """An upload as it reads under one name."""

    name: str
    comparison: Comparison
    notices: Notices
    errors: list[ErstwhileError]


def read_uploads(session: Session, uploads: Iterable[Upload], options: ImportOptions) -> Contents:
    """A file or record that cannot be taken becomes a problem, and the rest go on."""
    check_text(options.author, "author", LONGEST_NAME)
    check_text(options.system, "system", LONGEST_NAME)
    uploads = list(uploads)
    sent = Counter(upload.name for upload in uploads)
    contents, taken = Contents(files=len(uploads)), set[str]()
    for upload in uploads:
        # Which of several namesakes is the edition of an earlier file cannot be told.
        if upload.name and (options.keep_both or sent[upload.name] > 1):
            names = (name for name in _names_for(upload.name, sent) if name not in taken)
            file = _read_beside_namesakes(session, upload, options, names)
            taken.add(file.name)
        else:
            file = _read(session, upload, options)
        _take(contents, file)
    return contents


def _take(contents: Contents, file: _File) -> None:
    items = file.comparison.items
    for item in items:
        contents.items.add(item)
    if file.name != PASTED:
        file.notices.add(Code.UNDATED, _UNDATED, count=sum(not i.entry.stated_at for i in items))
    contents.outdated += [old.id for old in file.comparison.settle(file.notices)]
    contents.notices += file.notices.all()
    contents.problems += _problems(file.name, file.errors)


def _names_for(name: str, others: Container[str | None]) -> Iterator[str]:
    """Its own, then "notes (2).md" and so on."""
    stem, suffix = splitext(name)
    numbered = (f"{stem} ({number}){suffix}" for number in count(2))
    yield name
    yield from (each for each in numbered if each not in others)


def _read_beside_namesakes(
    session: Session, upload: Upload, options: ImportOptions, names: Iterable[str]
) -> _File:
    """Under the first of the names where it replaces nothing."""
    files = (_read(session, replace(upload, name=name), options) for name in names)
    file = next(file for file in files if not file.comparison.name_is_taken)
    if file.name != upload.name:
        file.notices.add(Code.KEPT, "Stored under this name, since another file has its own.")
    return file


def _read(session: Session, upload: Upload, options: ImportOptions) -> _File:
    name = upload.name or PASTED
    try:
        items, errors, notices = session.aside(partial(_items, upload.name, upload.load(), options))
    except BadInput as error:
        items, errors, notices = [], [error], Notices(name)
    comparison = Comparison(session.view(), items, date_given=options.stated_at is not None)
    return _File(name, comparison, notices, errors)


def _items(
    file: str | None, data: bytes, options: ImportOptions, session: Session
) -> tuple[list[Item], list[ErstwhileError], Notices]:
    view, name = session.view(), file or PASTED
    items, errors, notices = list[Item](), list[ErstwhileError](), Notices(name)
    try:
        entries = list(_entries(view, file, data, options, errors.append, notices))
    except BadInput as error:
        return [], [*errors, error], Notices(name)
    for number, entry in enumerate(entries, 1):
        try:
            items.append(_item(view, name, number, entry, options.personal))
        except (BadInput, Forbidden) as error:
            errors.append(error)
    return items, errors, notices


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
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


def _entries(
    view: View,
    file: str | None,
    data: bytes,
    options: ImportOptions,
    skip: Callable[[BadInput], None],
    notices: Notices,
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
        shared=options.shared,
    )
    if file is None:
        signed = replace(given, author=options.author or view.caller.user)
        return read_pasted(decode(data), signed, notices)
    check_text(file, "The file's name", LONGEST_PATH)
    return read_file(_identity(file, view.caller), data, given, skip, notices)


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
