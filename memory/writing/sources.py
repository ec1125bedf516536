"""Entries become sources: checked, fingerprinted, and told from duplicates and earlier editions."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo

from extraction.documents import Entry
from graph.claims import SourceKind, Stance, digest
from graph.clocks import BEGINNING, FOREVER, TICK, Moment, end_of, start_of
from graph.errors import BadInput
from graph.records import SHARED, Evidence, Source, Version, personal_scope, position
from graph.store.snapshot import Snapshot
from memory.access import Caller
from memory.limits import LONGEST_FIELD, LONGEST_MESSAGE, LONGEST_NAME, check_text
from memory.reading.stated_claims import check_claim, predicate_name, sentence

CLOCK_SKEW = timedelta(minutes=5)
RETRY_WINDOW = timedelta(hours=1)


def check_entry(entry: Entry, argument: str, zone: tzinfo, recorded_at: datetime) -> None:
    check_text(entry.text, f"{argument}.text", LONGEST_MESSAGE, blank=entry.claim is not None)
    check_text(entry.author, f"{argument}.source.author", LONGEST_NAME)
    check_text(entry.system, f"{argument}.source.system", LONGEST_NAME)
    check_text(entry.thread, f"{argument}.source.thread", LONGEST_NAME, blank=True)
    check_text(entry.external_id, f"{argument}.source.externalId", LONGEST_FIELD, blank=True)
    check_text(entry.url, f"{argument}.source.url", LONGEST_FIELD, blank=True)
    if entry.stated_at and start_of(entry.stated_at, zone) > recorded_at + CLOCK_SKEW:
        raise BadInput(
            "It is more than five minutes after the time of recording. For something that will "
            "hold later, give validFrom.",
            argument=f"{argument}.source.statedAt",
        )
    if claim := entry.claim:
        check_claim(claim, f"{argument}.claim")
        check_period(claim.valid_from, claim.valid_to, zone, f"{argument}.validTo")


def check_period(start: Moment | None, end: Moment | None, zone: tzinfo, argument: str) -> None:
    if start and end and start_of(end, zone) <= start_of(start, zone):
        raise BadInput(
            "It must be after validFrom: it is the first moment that no longer holds.",
            argument=argument,
        )


def new_source(entry: Entry, caller: Caller, zone: tzinfo, stamp: datetime) -> Source:
    scope = personal_scope(caller.user) if entry.personal else SHARED
    text = entry.text if entry.text.strip() or not entry.claim else _written_out(entry)
    stated = entry.stated_at
    by_day = stated is not None and not isinstance(stated, datetime)
    given = (entry.kind, entry.author, entry.system, entry.external_id, entry.url, entry.thread)
    fingerprint = digest(scope, *given, _said(stated, zone), text, *_claim_fields(entry, zone))
    return Source(
        scope=scope,
        id=fingerprint if stated and not entry.current else undated_id(fingerprint, stamp),
        recorded_at=stamp,
        text=text,
        sha256=hashlib.sha256(text.encode()).hexdigest(),
        fingerprint=fingerprint,
        kind=entry.kind,
        author=entry.author,
        system=entry.system,
        stated_at=start_of(stated, zone) if stated else stamp,
        stated_day_end=end_of(stated, zone) if stated and by_day else None,
        external_id=entry.external_id or None,
        record=record_of(entry.kind, entry.system, entry.external_id)
        if entry.external_id
        else None,
        url=entry.url or None,
        thread=entry.thread or None,
        actor=caller.user,
        structured=entry.claim is not None,
    )


def undated_id(fingerprint: str, stamp: datetime) -> str:
    """Said again later, the same undated words may be another statement."""
    return fingerprint + digest(stamp.isoformat())[:12]


def record_of(kind: SourceKind, system: str, external_id: str) -> str:
    """With the kind in it, an agent cannot pass its text off as an edit of a person's."""
    return digest(kind, system, external_id)


def new_sources(
    entries: Sequence[Entry], caller: Caller, zone: tzinfo, stamp: datetime
) -> list[Source]:
    sources = []
    for place, (entry, said) in enumerate(_when_said(entries, stamp)):
        source = new_source(entry, caller, zone, stamp)
        stated_at = source.stated_at if entry.stated_at else said
        sources.append(replace(source, position=place, stated_at=stated_at))
    return sources


def dated(entries: Sequence[Entry], stamp: datetime) -> list[Entry]:
    """For history that is imported at a stamp: what has no date of its own was said then."""
    return [replace(e, stated_at=e.stated_at or said) for e, said in _when_said(entries, stamp)]


def _when_said(entries: Sequence[Entry], stamp: datetime) -> Iterator[tuple[Entry, datetime]]:
    """Undated messages are taken as said one after another, the last at the stamp."""
    for place, entry in enumerate(entries, 1):
        yield entry, stamp if entry.claim else stamp - TICK * (len(entries) - place)


def duplicates(snapshot: Snapshot, sources: Sequence[Source]) -> dict[str, Source]:
    """By id, the stored source that each of these would only say again.

    An undated one says again the latest edition of its record, or else its own last saying.
    """
    dated_ids = [source.id for source in sources if source.id == source.fingerprint]
    undated = [source for source in sources if source.id != source.fingerprint]
    stored = snapshot.find(Source, "id", dated_ids, past=True) + _latest_editions(snapshot, undated)
    stored += _still_standing(snapshot, [source for source in undated if not source.record])
    by_fingerprint = {source.fingerprint: source for source in stored}
    return {s.id: by_fingerprint[s.fingerprint] for s in sources if s.fingerprint in by_fingerprint}


def _still_standing(snapshot: Snapshot, sources: Sequence[Source]) -> list[Source]:
    """The last sayings of these undated words, where nothing that they bear on has changed since.

    After a change they are news again: "10", "12", "10". So is a text after a while, since its
    "tomorrow" may be another day.
    """
    arrivals = {source.fingerprint: source.recorded_at for source in sources}
    said = {old.fingerprint: old for old in snapshot.sayings(arrivals)}
    last = {
        old.id: old
        for old in said.values()
        if old.structured or arrivals[old.fingerprint] - old.recorded_at < RETRY_WINDOW
    }
    evidence = snapshot.find(Evidence, "source_id", last)
    versions = sorted(snapshot.find(Version, "slot", (e.slot for e in evidence)), key=position)
    changed = {version.slot: version.recorded_at for version in versions}
    overtaken = {e.source_id for e in evidence if changed.get(e.slot, BEGINNING) > e.recorded_at}
    return [old for old in last.values() if old.id not in overtaken]


def earlier_editions(snapshot: Snapshot, sources: Sequence[Source]) -> list[Source]:
    """The stored sources that these are edits of."""
    newest = {(s.scope, s.record): s for s in sorted(sources, key=lambda s: s.stated_at)}

    def is_edited(old: Source) -> bool:
        new = newest.get((old.scope, old.record))
        return new is not None and is_edit(old, new)

    # The latest edition first: a feed that sends one text daily has thousands, none of them edited.
    records = [old.record for old in _latest_editions(snapshot, sources) if is_edited(old)]
    return list(filter(is_edited, snapshot.find(Source, "record", filter(None, records))))


def is_edit(old: Source, new: Source) -> bool:
    """Of two editions of one record. A claim's dates are not in its text."""
    differs = old.fingerprint != new.fingerprint if new.structured else old.sha256 != new.sha256
    return differs and old.stated_at <= new.stated_at


def _latest_editions(snapshot: Snapshot, sources: Sequence[Source]) -> list[Source]:
    return snapshot.last_stated("record", {s.record: FOREVER for s in sources if s.record}, 1)


def _said(moment: Moment | None, zone: tzinfo) -> str:
    if isinstance(moment, datetime):
        return start_of(moment, zone).isoformat()
    return moment.isoformat() if moment else ""


def _claim_fields(entry: Entry, zone: tzinfo) -> tuple[object, ...]:
    if not (claim := entry.claim):
        return ()
    dates = (_said(claim.valid_from, zone), _said(claim.valid_to, zone))
    predicate = predicate_name(claim.predicate)
    return claim.subject, predicate, claim.object, claim.value, claim.stance, *dates


def _written_out(entry: Entry) -> str:
    assert entry.claim
    leads = {
        Stance.ENDS: "No longer so: ",
        Stance.DENIES: "Not so: ",
        Stance.CORRECTS: "Correction: ",
    }
    return leads.get(entry.claim.stance, "") + sentence(entry.claim)
