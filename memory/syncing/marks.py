"""What a connector remembers of each item: its revision, and the records that it gave."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from extraction.documents import Entry
from graph.claims import digest
from graph.clocks import BEGINNING
from graph.records import SHARED, Source, SyncMark, personal_scope
from graph.store.connectors import Registration
from memory.writing.sources import record_of

UNSURE = "?"
"""For a revision, or a record's words, while an item is taken in several transactions."""


class Key(NamedTuple):
    record: str
    personal: bool


Holdings = Mapping[Key, str]
"""A digest of each record's words."""


def key_of(entry: Entry) -> Key:
    return Key(record_of(entry.kind, entry.system, entry.external_id or ""), entry.personal)


def key_of_source(source: Source) -> Key:
    return Key(source.record or "", source.scope != SHARED)


def words_of(entry: Entry) -> str:
    """Without its date and author, so that a file that is only saved again is no news."""
    claim = entry.claim
    if claim is None:
        return digest(entry.text)
    said = (claim.subject, claim.predicate, claim.object, claim.value, claim.stance)
    return digest(entry.text, *said, claim.valid_from, claim.valid_to)


def holdings_in(lines: Iterable[str]) -> dict[Key, str]:
    return {Key(record, kept == "1"): words for record, kept, words in map(str.split, lines)}


def held_by(marks: Iterable[SyncMark]) -> dict[Key, str]:
    return holdings_in(line for mark in marks for line in mark.records)


@dataclass(frozen=True)
class Feed:
    """Known by its connector's name, so that one made again, or in a restored copy, goes on."""

    registration: Registration

    @property
    def id(self) -> str:
        given = self.registration
        return digest(given.name, given.type, given.user)

    def token(self, key: str) -> str:
        """Of an item or a collection. Their names may be private, and marks are exported."""
        return digest(self.id, "item", key)

    def cursor_id(self, name: str) -> str:
        return digest(self.id, "cursor", name)

    def revision(self, own: object) -> str:
        """Connected again for another audience or kind, it reads each item again."""
        given = self.registration
        return digest(own, given.kind, given.personal, given.shared)

    def cursor(self, name: str, value: str) -> SyncMark:
        return self.mark(self.cursor_id(name), self.id, value, None, {})

    def mark(
        self, id_: str, collection: str, revision: str, at: datetime | None, held: Holdings
    ) -> SyncMark:
        user = self.registration.user
        return SyncMark(
            scope=personal_scope(user) if user and any(key.personal for key in held) else SHARED,
            id=id_,
            recorded_at=BEGINNING,
            feed=self.id,
            collection=collection,
            revision=revision,
            written_at=at or BEGINNING,
            records=tuple(f"{key.record} {key.personal:d} {words}" for key, words in held.items()),
        )
