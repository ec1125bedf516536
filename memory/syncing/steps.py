"""One transaction of a sync: sources come and go together with the marks that tell of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial

from connectors.visit import Stopped
from extraction.documents import Entry
from graph.clocks import BEGINNING, TICK
from graph.records import SHARED, Source, SyncMark, personal_scope
from graph.store import connectors
from graph.store.connectors import Registration
from graph.store.database import Run
from graph.store.shortlisting import editions_of
from graph.store.snapshot import Snapshot
from memory.committing.pending_write import PendingWrite
from memory.session import Session
from memory.syncing.marks import Feed, Key, held_by, holdings_in, key_of, key_of_source
from memory.syncing.reports import Counts, Trouble, report_of, with_report
from memory.writing import ingest, sources
from memory.writing.uploads import BATCH_CHARACTERS, BATCH_ENTRIES

MOST_PROBLEMS = 50


@dataclass
class Step:
    entries: dict[Key, Entry] = field(default_factory=dict)
    owned: set[Key] = field(default_factory=set)
    """The records that its items gave before. Each item has the last word on its own."""
    dropped: set[Key] = field(default_factory=set)
    """Withdrawn, unless another item still gives them."""
    marks: dict[str, SyncMark] = field(default_factory=dict)
    gone: list[SyncMark] = field(default_factory=list)
    problems: dict[str, Trouble] = field(default_factory=dict)
    characters: int = 0

    def __bool__(self) -> bool:
        return bool(self.entries or self.marks or self.gone or self.dropped)

    def takes(self, entry: Entry) -> bool:
        """Small enough to hold the lock briefly. Editions of one record go in turn."""
        fits = self.characters + len(entry.text) <= BATCH_CHARACTERS or not self.entries
        return fits and len(self.entries) < BATCH_ENTRIES and key_of(entry) not in self.entries

    def add(self, entry: Entry) -> None:
        self.entries[key_of(entry)] = entry
        self.characters += len(entry.text)


def under_claim(
    run: Run, claimed: Registration, edit: Callable[[Registration], Registration]
) -> Registration:
    """Whoever has replaced the claim, by pausing, removing or syncing, stops this sync here."""
    changed = connectors.change(
        run, claimed.id, lambda stored: edit(stored) if stored.claim == claimed.claim else None
    )
    if changed is None:
        raise Stopped
    return changed


def commit(session: Session, feed: Feed, step: Step, stamp: datetime | None = None) -> None:
    session.refresh()
    fresh = _fresh(session, step)
    outdated, last = partial(_outdated, feed, step, fresh), partial(_record, feed, step)

    def withdraw(write: PendingWrite) -> None:
        ingest.supersede(write, outdated(write))
        write.settle()
        last(write)

    if not fresh:
        session.write(withdraw, stamp)
        return
    intake = ingest.prepare(session.view(), fresh, edits=False, assistant=session.assistant)
    review_first = feed.registration.review_first
    replace(intake, review_first=review_first, outdated=outdated, last=last).commit(session, stamp)


def _fresh(session: Session, step: Step) -> list[Entry]:
    """Without what is in force already: from an import, or from a sync that was cut off."""
    view = session.view()
    live = _editions(view.snapshot, step.entries)
    ever = editions_of(view.snapshot, {key.record for key in step.entries}, 1)
    latest = {key_of_source(source): source for source in ever}

    def is_stored(entry: Entry) -> bool:
        new = sources.new_source(entry, view.caller, view.zone, view.present.now)
        by_text = entry.snapshot or not entry.claim
        return any(
            old.sha256 == new.sha256 if by_text else old.fingerprint == new.fingerprint
            for old in live[key_of(entry)]
        )

    def in_turn(key: Key, entry: Entry) -> Entry:
        """An edited message, or a file from a backup, has its old time but is the latest."""
        last, stated = latest.get(key), entry.stated_at
        own = key in step.owned or not live[key]
        if own and last and isinstance(stated, datetime) and stated <= last.stated_at:
            return replace(entry, stated_at=last.stated_at + TICK)
        return entry

    return [in_turn(key, entry) for key, entry in step.entries.items() if not is_stored(entry)]


def _outdated(feed: Feed, step: Step, fresh: list[Entry], write: PendingWrite) -> list[Source]:
    workspace, caller = write.snapshot.workspace, write.caller
    if workspace.uid != feed.registration.workspace_uid:
        raise Stopped
    snapshot = write.snapshot.within(SHARED, personal_scope(caller.user))
    news = {key_of(e): sources.new_source(e, caller, workspace.zone, write.stamp) for e in fresh}
    dropped = step.dropped - held_by(step.marks.values()).keys()
    touched = [*step.marks, *(mark.id for mark in step.gone)]
    others = connectors.holdings(snapshot, feed.id, {key.record for key in dropped}, touched)
    dropped -= holdings_in(others).keys()

    def goes(key: Key, old: Source) -> bool:
        if not (new := news.get(key)):
            return True
        # A stranger's mail under a colleague's Message-ID is no edit of it.
        edits = old.author == new.author and sources.is_edit(old, new)
        return old.fingerprint != new.fingerprint and (key in step.owned or edits)

    live = _editions(snapshot, [*news, *dropped])
    return [old for key, olds in live.items() for old in olds if goes(key, old)]


def _editions(snapshot: Snapshot, keys: Iterable[Key]) -> dict[Key, list[Source]]:
    wanted, found = set(keys), defaultdict(list)
    for source in snapshot.find(Source, "record", (key.record for key in wanted)):
        if (key := key_of_source(source)) in wanted:
            found[key].append(source)
    return found


def _record(feed: Feed, step: Step, write: PendingWrite) -> None:
    """A mark bears the stamp of what it tells of, so that an export has both or only the latter."""
    run = write.snapshot.run
    workspace = write.workspace_after() if write.change else write.snapshot.workspace
    under_claim(run, feed.registration, partial(_reported, step, _counts(write)))
    marks = [
        replace(
            mark,
            recorded_at=workspace.last_write or BEGINNING,
            scope=mark.scope if mark.scope in workspace.scopes else SHARED,
        )
        for mark in step.marks.values()
    ]
    connectors.save_marks(run, workspace, marks, step.gone)


def _counts(write: PendingWrite) -> Counts:
    added = set(map(key_of_source, write.change.new(Source)))
    closed = set(map(key_of_source, write.change.gone(Source)))
    return Counts(len(added - closed), len(added & closed), len(closed - added))


def _reported(step: Step, counts: Counts, stored: Registration) -> Registration:
    report, now = report_of(stored), datetime.now(UTC)
    settled = {*step.marks, *(mark.id for mark in step.gone)}
    problems = {id_: each for id_, each in report.problems.items() if id_ not in settled}
    report = replace(
        report,
        last=report.last + counts,
        total=report.total + counts,
        problems=dict(list((problems | step.problems).items())[-MOST_PROBLEMS:]),
    )
    changed_at = now if counts else stored.changed_at
    return with_report(replace(stored, seen_at=now, changed_at=changed_at), report)
