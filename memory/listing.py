"""Plain lists of what a workspace holds, a page at a time, the newest first."""

from graph.claims import MemoryType
from graph.records import Position, R, Source, Version
from graph.store.filters import UNREVISED, HavingWords
from memory.limits import LONGEST_NAME, check_text
from memory.view import View


def latest(view: View, kind: type[R], limit: int, before: Position | None) -> list[R]:
    return view.snapshot.latest(kind, limit, before=before)


def memories(
    view: View, type: MemoryType | None, limit: int, before: Position | None
) -> list[Version]:
    only = UNREVISED.where("type", "=", type)
    return view.snapshot.latest(Version, limit, only=only, before=before)


def sources(view: View, matching: str | None, limit: int, before: Position | None) -> list[Source]:
    check_text(matching, "matching", LONGEST_NAME, blank=True)
    words = tuple((matching or "").lower().split())
    only = HavingWords(words=words) if words else None
    return view.snapshot.latest(Source, limit, only=only, before=before)


def editions(view: View, source: Source) -> list[Source]:
    """Of its record, the last stated first."""
    record = filter(None, [source.record])
    found = view.snapshot.within(source.scope).find(Source, "record", record, past=True)
    return sorted(found, key=lambda each: (each.stated_at, each.recorded_at), reverse=True)
