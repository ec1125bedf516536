"""The sources that may bear on a statement. Likeness finds them, and decides nothing."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache, cached_property

from extraction.models.embedding import embed
from extraction.statements import editions
from extraction.statements.outline import Statement
from extraction.statements.pages import Page, Status, page_of
from graph.claims import SourceKind
from graph.clocks import BEGINNING
from graph.records import Review, Source, Version
from graph.store import search, shortlisting
from memory.recall.common import is_common, is_large
from memory.recall.words import terms_for, terms_in, words_in
from memory.view import View

FEW_SOURCES = 30
"""Up to this many, all are looked at."""
PER_INDEX = 12
MOST_EDITIONS = 6
MOST_REPLIES = 2


def as_stated(source: Source) -> tuple[datetime, datetime, int]:
    return source.stated_at, source.recorded_at, source.position


def _of_one_system(one: Source, other: Source) -> bool:
    documents = all(s.kind == SourceKind.DOCUMENT and not s.structured for s in (one, other))
    return documents and (one.system, one.scope) == (other.system, other.scope)


class Shortlist:
    def __init__(self, view: View) -> None:
        self.view = view
        self.terms_in = cache(terms_in)
        self._pages: dict[str, Page] = {}
        self._previous: dict[str, Source] = {}
        self.overruled: dict[Review, str] = {}
        """The reviewers' readings that took the judge's place, each with its statement."""

    def fork(self) -> "Shortlist":
        """For one sentence of a draft. Each source is still cut into statements only once."""
        other = Shortlist(self.view)
        other._all, other._pages, other.terms_in = self._all, self._pages, self.terms_in
        other._previous |= self._previous
        return other

    @cached_property
    def _all(self) -> list[Source] | None:
        found = self.view.snapshot.latest(Source, FEW_SOURCES + 1, past=True)
        if len(found) > FEW_SOURCES:
            return None
        self._note_turns(sorted(found, key=as_stated))
        return found

    def page(self, source: Source) -> Page:
        if source.id not in self._pages:
            self._pages[source.id] = page_of(source.text, source.kind)
        return self._pages[source.id]

    def previous(self, source: Source) -> Source | None:
        """The message that it may be answering, if that is known."""
        return self._previous.get(source.id)

    def answered(self, source: Source) -> Source | None:
        """As `previous`, but looked up if need be."""
        if self._all is None and source.kind == SourceKind.PERSON:
            found = {source, *shortlisting.preceding(self.view.snapshot, source)}
            self._note_turns(sorted(found, key=as_stated))
        return self.previous(source)

    def near(self, text: str, since: datetime = BEGINNING) -> list[Source]:
        if self._all is not None:
            return [source for source in self._all if source.stated_at >= since]
        snapshot, words = self.view.snapshot, self._words(text)
        vector, large = embed([text])[0], is_large(snapshot)
        ids = shortlisting.sources_near(snapshot, words, vector, since, PER_INDEX, large=large)
        return [*self.by_id(ids), *snapshot.unsaved(Source)]

    def is_told_of(self, memory: Version, since: datetime) -> bool:
        """Whether any text since then has a telling word of it. It takes one quick query."""
        snapshot = self.view.snapshot
        words = self._words(memory.content)
        unsaved = any(not source.structured for source in snapshot.unsaved(Source))
        return unsaved or bool(words and shortlisting.is_told(snapshot, words, since))

    def _words(self, text: str) -> str | None:
        snapshot, terms = self.view.snapshot, terms_for(words_in(text))
        rare = [word for word, term in terms.items() if not is_common(snapshot, term)]
        return search.words_query(snapshot, [rare], terms.keys() - rare)

    def by_id(self, ids: Iterable[str]) -> list[Source]:
        self.view.expect("Source", ids := list(dict.fromkeys(ids)))
        return list(filter(None, map(self.view.source, ids)))

    def replies(self, source: Source) -> list[Source]:
        """A reply may share no word with what it corrects."""
        if self._all is not None:
            return [s for s in self._all if self._previous.get(s.id) == source]
        if source.kind != SourceKind.PERSON or source.structured:
            return []
        found = sorted(
            shortlisting.following(self.view.snapshot, source, MOST_REPLIES), key=as_stated
        )
        self._note_turns([source, *found])
        return found

    def editions(self, source: Source) -> list[Source]:
        """Those that may be editions of it, or may supersede it."""
        if self._all is not None:
            return self._all
        snapshot = self.view.snapshot
        records = [source.record] if source.record else []
        ids = [s.id for s in shortlisting.editions_of(snapshot, records, MOST_EDITIONS)]
        title = source.kind == SourceKind.DOCUMENT and self.page(source).title
        if title and (words := search.every_word(snapshot, title)):
            ids += shortlisting.sources_titled(snapshot, words, source.system, MOST_EDITIONS)
        return [*self.by_id(ids), *snapshot.unsaved(Source)]

    def lineage(self, source: Source, others: Iterable[Source] = ()) -> list[Source]:
        """Its editions, itself too, oldest first. `others` may be among them."""
        known = {s.id: s for s in (source, *self.editions(source), *others)}
        return sorted((s for s in known.values() if self.is_edition(source, s)), key=as_stated)

    def is_edition(self, one: Source, other: Source) -> bool:
        if one.id == other.id or one.scope != other.scope:
            return one.id == other.id
        if one.record and other.record:
            return one.record == other.record
        if not _of_one_system(one, other) or one.stated_at == other.stated_at:
            return False
        old, new = map(self.page, sorted((one, other), key=as_stated))
        return editions.is_edition(old, new, same_author=one.author == other.author)

    def superseding(self, old: Source, new: Source) -> Statement | None:
        """The line with which one record says that it supersedes another."""
        if not _of_one_system(old, new):
            return None
        before, after = self.page(old), self.page(new)
        stands = after.status == Status.IN_FORCE and before.title not in ("", after.title)
        return after.superseding(before) if stands else None

    def _note_turns(self, sources: list[Source]) -> None:
        last: dict[tuple[str, str | None], Source] = {}
        for source in (s for s in sources if s.kind == SourceKind.PERSON and not s.structured):
            if before := last.get((source.scope, source.thread)):
                self._previous[source.id] = before
            last[source.scope, source.thread] = source
