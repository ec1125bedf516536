"""Sets a connector's pages against its marks, and writes the difference in steps."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial

from connectors.base import Item, Page
from connectors.visit import Visit
from extraction.documents import Entry
from graph.clocks import BEGINNING, TICK
from graph.errors import BadInput
from graph.records import SyncMark
from graph.store import connectors
from graph.store.snapshot import Snapshot
from memory.session import Session
from memory.syncing import steps
from memory.syncing.entries import entries_of
from memory.syncing.marks import UNSURE, Feed, Holdings, held_by, key_of, words_of
from memory.syncing.reports import Trouble
from memory.syncing.steps import Step
from memory.writing.uploads import BATCH_ENTRIES

# Commits of one instant take stamps a tick apart.
_REPLAY_DRIFT = timedelta(seconds=1)
_OVERTAKEN = "the rest of the history is believed from now on, since the workspace was written to"


class Taking:
    """One sync. Whatever it has committed when it is cut off, the next one goes on from."""

    def __init__(self, session: Session, feed: Feed, visit: Visit) -> None:
        self._session, self._feed, self._visit = session, feed, visit
        self._step = Step()
        self._at: datetime | None = None
        # These wait for the end, since what is missing here may turn up on a later page.
        self._missing: dict[str, SyncMark] = {}
        self._late_cursors: dict[str, SyncMark] = {}

    @property
    def _snapshot(self) -> Snapshot:
        return self._session.view().snapshot

    @cached_property
    def _cursors(self) -> dict[str, str]:
        return {m.id: m.revision for m in connectors.marks_in(self._snapshot, self._feed.id)}

    def cursor(self, name: str) -> str | None:
        return self._cursors.get(self._feed.cursor_id(name))

    def take(self, pages: Iterable[Page]) -> None:
        for page in pages:
            self._visit.wait()
            self._take_page(page)
        self._at = None
        self._drop(list(self._missing.values()))
        self._step.marks |= self._late_cursors
        self._commit()

    def drop_all(self) -> None:
        while marks := connectors.marks_of(self._snapshot, self._feed.id, BATCH_ENTRIES):
            self._step = Step(gone=marks, dropped=set(held_by(marks)))
            self._commit()

    def _take_page(self, page: Page) -> None:
        feed, self._at = self._feed, page.at
        items = {feed.token(item.key): item for item in page.items}
        known = self._marks(page, items)
        missing = self._missing_from(page, [m for m in known.values() if m.id not in items])
        moving = held_by(missing)
        for id_, item in items.items():
            self._missing.pop(id_, None)
            if id_ not in known or known[id_].revision != feed.revision(item.revision):
                self._visit.wait()
                self._take_item(page, item, known.get(id_), moving)
        self._missing |= {mark.id: mark for mark in missing}
        self._drop(self._snapshot.find(SyncMark, "id", map(feed.token, page.gone)))
        moved = (feed.cursor(name, value) for name, value in page.cursors.items())
        cursors = {mark.id: mark for mark in moved if self._cursors.get(mark.id) != mark.revision}
        self._cursors.update({id_: mark.revision for id_, mark in cursors.items()})
        # A cursor must not pass a deletion that has not been written.
        waits = self._missing or self._late_cursors
        (self._late_cursors if waits else self._step.marks).update(cursors)
        self._commit()

    def _marks(self, page: Page, ids: Iterable[str]) -> dict[str, SyncMark]:
        snapshot, found = self._snapshot, {}
        if page.complete:
            collection = self._feed.token(page.collection)
            marks = connectors.marks_in(snapshot, collection, page.after or BEGINNING)
            found = {mark.id: mark for mark in marks}
        rest = snapshot.find(SyncMark, "id", (id_ for id_ in ids if id_ not in found))
        return found | {mark.id: mark for mark in rest}

    def _missing_from(self, page: Page, absent: list[SyncMark]) -> list[SyncMark]:
        absent = [mark for mark in absent if not page.after or mark.written_at > page.after]
        there = set(map(self._feed.token, page.again())) if absent and page.again else ()
        return [mark for mark in absent if mark.id not in there]

    def _take_item(self, page: Page, item: Item, old: SyncMark | None, moving: Holdings) -> None:
        feed, errors = self._feed, list[BadInput]()
        id_, held = feed.token(item.key), held_by([old] if old else [])
        entries = entries_of(item, self._visit, feed.registration, errors.append)
        given = {key_of(entry): words_of(entry) for entry in entries}
        # What only has a new key is not taken again, or an erased mail would come back.
        before = held if old else moving
        news = [e for e in entries if before.get(key_of(e)) != given[key_of(e)]]
        mark = partial(feed.mark, id_, feed.token(page.collection))
        unsure = mark(UNSURE, item.at, held | {key_of(entry): UNSURE for entry in news})
        self._add(news, held, old, unsure)
        # What could not be read this time may well be there still.
        kept = held | given if errors else given
        self._step.marks[id_] = mark(feed.revision(item.revision), item.at, kept)
        self._step.dropped |= held.keys() - kept.keys()
        self._step.gone += [old, unsure] if old else [unsure]
        if errors:
            self._step.problems[id_] = self._trouble(errors)
        if len(self._step.marks) >= 4 * BATCH_ENTRIES:
            self._commit()

    def _add(
        self, news: Sequence[Entry], held: Holdings, old: SyncMark | None, unsure: SyncMark
    ) -> None:
        """An item that spans steps is marked with its first, so that no source is left unowned."""
        for place, entry in enumerate(news):
            if not self._step.takes(entry):
                self._commit()
            if place == 0:
                self._step.marks[unsure.id] = unsure
                self._step.gone += [old] if old else []
            self._step.add(entry)
            self._step.owned |= held.keys() & {key_of(entry)}

    def _trouble(self, errors: Sequence[BadInput]) -> Trouble:
        more = f" And {len(errors) - 1:,} more in it." if errors[1:] else ""
        return Trouble(errors[0].code, self._visit.without_secrets(f"{errors[0]}{more}")[:1000])

    def _drop(self, marks: list[SyncMark]) -> None:
        """With all that is in the collections of their names."""
        found: dict[str, SyncMark] = {}
        while inner := {mark.id: mark for mark in marks if mark.id not in found}:
            found = inner | found
            marks = self._snapshot.find(SyncMark, "collection", inner)
        for mark in found.values():
            self._step.gone.append(mark)
            if not self._feed.registration.keep_removed:
                self._step.dropped |= held_by([mark]).keys()
            if len(self._step.dropped) >= 4 * BATCH_ENTRIES:
                self._commit()

    def _commit(self) -> None:
        step, self._step = self._step, Step()
        if step:
            steps.commit(self._session, self._feed, step, self._stamp())

    def _stamp(self) -> datetime | None:
        at = self._at
        if not (self._visit.replay and at and at < datetime.now(UTC) - _REPLAY_DRIFT):
            return None
        self._session.refresh()
        last = self._session.workspace.last_write or BEGINNING
        if last > at + _REPLAY_DRIFT:
            self._visit.notices.guessed(_OVERTAKEN)
            return None
        return max(at, last + TICK)
