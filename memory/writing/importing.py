"""Imports files in bounded batches. What is stored already is passed over, so a rerun resumes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import groupby, islice

from extraction.candidates import Reading
from extraction.files.notices import Notice
from graph.clocks import BEGINNING, TICK
from graph.errors import Conflict, Unavailable
from graph.records import Source
from memory.access import Role
from memory.committing.pending_write import PendingWrite
from memory.committing.receipts import Receipt, receipt_for
from memory.limits import check_page
from memory.reading.new_sources import Failure, read_sources, what_was_read
from memory.session import Session
from memory.writing import ingest, sources
from memory.writing.editions import Item, Status, statuses
from memory.writing.uploads import Contents, ImportOptions, Problem, Upload, batches, read_uploads

# Messages of one instant that fill several batches take stamps a tick apart.
_REPLAY_DRIFT = timedelta(seconds=1)
_PREVIEW_CHARACTERS = 200_000


@dataclass(kw_only=True)
class Progress:
    """Counts of sources, then of what came of them."""

    files: int
    problems: list[Problem] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    total: int
    done: int = 0
    imported: int = 0
    duplicates: int = 0
    edited: int = 0
    """Of those imported, how many superseded an earlier edition."""
    pending: int = 0
    added: int = 0
    confirmed: int = 0
    ended: int = 0
    revised: int = 0
    contested: int = 0
    held: int = 0
    not_understood: int = 0
    recorded_at: datetime | None = None

    @classmethod
    def of(cls, contents: Contents) -> "Progress":
        return cls(
            files=contents.files,
            problems=contents.problems,
            notices=contents.notices,
            total=len(contents.items),
        )

    def count_sources(self, found: Sequence[Status]) -> None:
        self.done += len(found)
        self.duplicates += found.count(Status.DUPLICATE)
        self.imported += len(found) - found.count(Status.DUPLICATE)
        self.edited += found.count(Status.EDIT)

    def count(self, receipt: Receipt) -> None:
        self.duplicates += receipt.duplicates
        self.imported -= receipt.duplicates
        for name in ("pending", "added", "confirmed", "ended", "revised", "contested"):
            setattr(self, name, getattr(self, name) + len(getattr(receipt, name)))
        self.held += len(receipt.held) + len(receipt.proposed)
        self.not_understood += len(receipt.not_understood)
        self.recorded_at = receipt.recorded_at


@dataclass(frozen=True, slots=True)
class Previewed:
    item: Item
    status: Status
    reading: Reading


def import_files(
    session: Session, uploads: Iterable[Upload], options: ImportOptions, *, replay: bool = False
) -> Iterator[Progress]:
    """Yields once the files are read and before any write, and then after each batch.

    With `replay`, each dated source is recorded at the time it was stated.
    """
    session.caller.require(Role.WRITE, "Importing")
    if replay:
        session.caller.require(Role.ADMIN, "Replaying")
    contents = read_uploads(session, uploads, options)
    if replay:
        _check_replay(session, contents.items)
    progress = Progress.of(contents)
    yield replace(progress)
    for batch in batches(contents.items):
        found, receipts = session.aside(partial(_import_batch, batch, replay))
        progress.count_sources(found)
        for receipt in receipts:
            progress.count(receipt)
        yield replace(progress)
    if contents.outdated:
        progress.count(_supersede(session, contents.outdated))
        yield progress


def _import_batch(
    batch: Sequence[Item], replay: bool, session: Session
) -> tuple[list[Status], list[Receipt]]:
    found = statuses(session.view(), batch)
    fresh = [item for item, s in zip(batch, found, strict=True) if s != Status.DUPLICATE]
    return found, list(_write(session, fresh, replay)) if fresh else []


def preview_files(
    session: Session, uploads: Iterable[Upload], options: ImportOptions, first: int
) -> tuple[Progress, list[Previewed]]:
    """Counts every source, and reads the first few. Writes nothing."""
    check_page(first)
    contents = read_uploads(session, uploads, options)
    view = session.view()
    progress = Progress.of(contents)
    found = [status for batch in batches(contents.items) for status in statuses(view, batch)]
    progress.count_sources(found)
    return progress, previews(session, islice(contents.items, first), found)


def previews(session: Session, items: Iterable[Item], found: Sequence[Status]) -> list[Previewed]:
    shown, characters = list[Item](), 0
    for item in items:
        if characters < _PREVIEW_CHARACTERS:
            shown.append(item)
            characters += len(item.entry.text)
    return session.aside(partial(_previews, shown, found[: len(shown)]))


def _previews(shown: Sequence[Item], found: Sequence[Status], session: Session) -> list[Previewed]:
    view = session.view()
    arriving = sources.new_sources(
        [i.entry for i in shown], view.caller, view.zone, view.present.now
    )
    claims = {s.id: i.entry.claim for s, i in zip(arriving, shown, strict=True) if i.entry.claim}
    results = read_sources(view, arriving, claims, session.assistant)
    return [
        Previewed(item, status, _reading(results[source.id]))
        for item, status, source in zip(shown, found, arriving, strict=False)
    ]


def _reading(result: Reading | Failure) -> Reading:
    if isinstance(result, Failure) and not result.read:
        raise Unavailable(result.error)
    return what_was_read(result) or Reading()


def _write(session: Session, items: Sequence[Item], replay: bool) -> Iterator[Receipt]:
    entries = [item.entry for item in items]
    intake = ingest.prepare(session.view(), entries, assistant=session.assistant)
    if not replay:
        yield intake.commit(session)
        return
    start, last = 0, session.workspace.last_write or BEGINNING
    for stated, group in groupby(
        items, lambda i: i.source.stated_at if i.entry.stated_at else None
    ):
        end = start + len(list(group))
        stamp = None
        if stated and stated < datetime.now(UTC) - _REPLAY_DRIFT:
            _check_after(stated, last)
            stamp = max(stated, last + TICK)
        receipt = intake.part(start, end).commit(session, stamp)
        start, last = end, receipt.recorded_at or last
        yield receipt


def _check_replay(session: Session, items: Iterable[Item]) -> None:
    """The workspace must be empty, or hold only what came before: a replay that was cut off."""
    last = session.workspace.last_write
    for batch in batches(items) if last else ():
        for item, status in zip(batch, statuses(session.view(), batch), strict=True):
            if status != Status.DUPLICATE and item.entry.stated_at and last:
                _check_after(item.source.stated_at, last)
                return


def _check_after(stated: datetime, last_write: datetime) -> None:
    if stated + _REPLAY_DRIFT < last_write:
        raise Conflict(
            f"A replay needs an empty workspace, or one last written before the archive begins. "
            f"This one was written on {last_write:%Y-%m-%d %H:%M} UTC, and there is a message of "
            f"{stated:%Y-%m-%d %H:%M} UTC to record. Use a new workspace, or do not replay."
        )


def _supersede(session: Session, ids: Sequence[str]) -> Receipt:
    def work(write: PendingWrite) -> Receipt:
        ingest.supersede(write, write.snapshot.find(Source, "id", ids))
        return receipt_for(write)

    return session.write(work)
