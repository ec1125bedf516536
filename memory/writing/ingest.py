"""Takes in messages and claims: read and embedded first, then committed at one stamp."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from extraction.candidates import Reading
from extraction.claims.assist import Assistant
from extraction.documents import Entry, StatedClaim
from extraction.models.embedding import EmbeddingAhead
from graph.clocks import Moment, start_of
from graph.records import Evidence, Passage, Pending, Proposal, Source
from graph.rules.outcome import Rule
from memory.access import Role
from memory.committing.pending_write import PendingWrite
from memory.committing.receipts import Receipt
from memory.limits import check_batch
from memory.reading.new_sources import Failure, as_read, read_sources, what_was_read
from memory.session import Session
from memory.view import View
from memory.writing import sources, taking
from memory.writing.carrying import carry_on
from memory.writing.passages import passages_of, texts_to_embed

FEW, SHORT = 10, 2_000
"""So many entries and characters are a live write, which should not queue with an import."""


def ingest(
    session: Session,
    entries: Sequence[Entry],
    recorded_at: Moment | None = None,
    *,
    argument: str = "messages",
    edits: bool = True,
) -> Receipt:
    """All or nothing. With `edits`, a new text under a known external id supersedes the old."""
    session.caller.require(Role.WRITE, "Writing")
    check_batch(len(entries), argument)
    work = partial(_ingest, entries, recorded_at, argument, edits)
    light = len(entries) <= FEW and sum(len(entry.text) for entry in entries) <= SHORT
    return work(session) if light else session.aside(work)


def _ingest(
    entries: Sequence[Entry],
    recorded_at: Moment | None,
    argument: str,
    edits: bool,
    session: Session,
) -> Receipt:
    if recorded_at:
        entries = sources.dated(entries, start_of(recorded_at, session.workspace.zone))
    intake = prepare(
        session.view(),
        entries,
        recorded_at,
        argument=argument,
        edits=edits,
        assistant=session.assistant,
    )
    if intake.readings:
        return intake.commit(session, recorded_at)
    last = session.workspace.last_write
    return Receipt(recorded_at=last, sources=[*intake.stored.values()], duplicates=len(entries))


def preview(
    view: View, entry: Entry, argument: str = "message", assistant: Assistant | None = None
) -> tuple[Source, Reading | Failure]:
    """What would be read from an entry that arrived at the view's moment."""
    arrival = min(view.as_of or view.present.now, view.present.now)
    sources.check_entry(entry, argument, view.zone, view.present.now)
    source = sources.new_source(entry, view.caller, view.zone, arrival)
    claims = {source.id: entry.claim} if entry.claim else {}
    result = read_sources(view, [source], claims, assistant)[source.id]
    return source, what_was_read(result) or result


def prepare(
    view: View,
    entries: Sequence[Entry],
    recorded_at: Moment | None = None,
    *,
    argument: str = "messages",
    edits: bool = True,
    assistant: Assistant | None = None,
) -> "Intake":
    """Does the slow part of a write, which needs no lock."""
    check_batch(len(entries), argument)
    arrival = start_of(recorded_at, view.zone) if recorded_at else datetime.now(UTC)
    for place, entry in enumerate(entries):
        taking.admit(view.caller, entry, f"{argument}[{place}]", view.zone, arrival)
    arriving = sources.new_sources(entries, view.caller, view.zone, arrival)
    stored = sources.duplicates(view.snapshot, arriving)
    fresh = list({s.id: s for s in reversed(arriving) if s.id not in stored}.values())[::-1]
    claims = {s.id: e.claim for s, e in zip(arriving, entries, strict=True) if e.claim}
    readings, embedding = _read_and_embed(view, fresh, claims, assistant)
    return Intake(
        entries=entries,
        readings={source.position: readings[source.id] for source in fresh},
        stored={s.position: stored[s.id] for s in arriving if s.id in stored},
        edits=edits,
        embedding=embedding,
    )


def understand(
    view: View,
    fresh: Sequence[Source],
    claims: dict[str, StatedClaim],
    assistant: Assistant | None = None,
) -> dict[str, Reading | Failure]:
    """Reads sources, and embeds what will be stored for them."""
    readings, embedding = _read_and_embed(view, fresh, claims, assistant)
    error = embedding.error()
    return dict.fromkeys(readings, Failure.of("Embedding", error)) if error else readings


def _read_and_embed(
    view: View, fresh: Sequence[Source], claims: dict[str, StatedClaim], assistant: Assistant | None
) -> tuple[dict[str, Reading | Failure], EmbeddingAhead]:
    readings = {}
    with EmbeddingAhead() as embedding:
        for source, result in as_read(view, fresh, claims, assistant):
            readings[source.id] = result
            embedding.add(_to_embed(source, what_was_read(result)))
    return readings, embedding


def _to_embed(source: Source, reading: Reading | None) -> list[str]:
    if reading is None:
        return []
    memories = (*reading.candidates, *reading.statements)
    return [memory.content for memory in memories] + texts_to_embed(source, reading)


@dataclass(frozen=True, kw_only=True)
class Intake:
    """Entries that have been read. Both maps are by an entry's place."""

    entries: Sequence[Entry]
    readings: dict[int, Reading | Failure]
    stored: dict[int, Source]
    edits: bool
    embedding: EmbeddingAhead
    review_first: bool = False
    outdated: Callable[[PendingWrite], list[Source]] | None = None
    """A connector knows for itself which stored sources go."""
    last: Callable[[PendingWrite], None] | None = None
    """More work for the same transaction once all is settled, such as saving a cursor."""

    def commit(self, session: Session, recorded_at: Moment | None = None) -> Receipt:
        """The last vectors are made while the rules run. If that fails, the sources are kept."""
        try:
            return session.write(self.apply, recorded_at, self.embedding.vectors)
        except Exception as error:
            if error is not self.embedding.error():
                raise
            failed: dict[int, Reading | Failure] = dict.fromkeys(
                self.readings, Failure.of("Embedding", error)
            )
            return session.write(replace(self, readings=failed).apply, recorded_at)

    def part(self, start: int, end: int) -> "Intake":
        """Some of the entries, to be committed at a stamp of their own."""
        places = range(start, end)
        return replace(
            self,
            entries=self.entries[start:end],
            readings={p - start: self.readings[p] for p in places if p in self.readings},
            stored={p - start: self.stored[p] for p in places if p in self.stored},
        )

    def apply(self, write: PendingWrite) -> Receipt:
        zone = write.snapshot.workspace.zone
        arriving = sources.new_sources(self.entries, write.caller, zone, write.stamp)
        if self.review_first:
            arriving = [replace(source, review_first=True) for source in arriving]
        snapshot = write.snapshot.within(*{source.scope for source in arriving})
        # Again under the lock: another writer may have brought the same meanwhile.
        stored = sources.duplicates(snapshot, [arriving[place] for place in self.readings])
        stored |= {arriving[place].id: source for place, source in self.stored.items()}
        fresh = [arriving[place] for place in self.readings if arriving[place].id not in stored]
        edited = sources.earlier_editions(snapshot, fresh) if self.edits else []
        edited += self.outdated(write) if self.outdated else []
        supersede(write, edited)
        read = []
        for source in fresh:
            result = self.readings[source.position]
            taking.keep(write, source, result, self.entries[source.position].claim)
            if reading := what_was_read(result):
                read.append((source, reading))
        receipt = take_readings(write, read, edited)
        stored |= {source.id: source for source in fresh}
        receipt.sources = [stored[source.id] for source in arriving]
        receipt.duplicates = len(arriving) - len(fresh)
        if self.last:
            self.last(write)
        return receipt


def take_readings(
    write: PendingWrite, read: Sequence[tuple[Source, Reading]], edited: Sequence[Source] = ()
) -> Receipt:
    """Adds what was read from some sources, and settles the write. They supersede `edited`."""
    last = {(old.scope, old.record): old for old in sorted(edited, key=lambda old: old.stated_at)}
    takings = []
    for source, reading in read:
        old = None if source.structured else last.get((source.scope, source.record))
        carried = carry_on(write, old, source, reading) if old else reading
        said = taking.said_in(source, carried, write.terms)
        takings.append(taking.Taking(source, said, reading, old))
    receipt, stated = taking.take(write, takings)
    for (source, reading), evidence in zip(read, stated, strict=True):
        passages = _passages(source, reading, evidence)
        repeats = [write.rulings[e.id].rule == Rule.REPEAT for e in evidence]
        if not repeats or not all(repeats) or any(passage.rest for passage in passages):
            write.add(*passages)
    return receipt


def supersede(write: PendingWrite, editions: Sequence[Source]) -> None:
    """Stored sources stop counting, with all that was taken from them."""
    snapshot, ids = write.snapshot, [source.id for source in editions]
    write.close(*editions, *snapshot.find(Pending, "id", ids))
    write.close(
        *snapshot.find(Passage, "source_id", ids), *snapshot.find(Proposal, "source_id", ids)
    )
    write.withdraw(*snapshot.find(Evidence, "source_id", ids))


def _passages(source: Source, reading: Reading, evidence: Sequence[Evidence]) -> list[Passage]:
    """None for a claim given field by field whose text is only that claim written out."""
    if source.structured and any(source.text.endswith(c.content) for c in reading.candidates):
        return []
    return passages_of(source, reading.sentences, evidence, reading.unread)
