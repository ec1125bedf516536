"""Reads new sources, each in the light of what is known and of those before it. Writes nothing."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

from extraction import reader
from extraction.candidates import Candidate, Message, Reading, Span
from extraction.checking.vetting import vetted
from extraction.claims.assist import Assistant
from extraction.context import RECENT_MESSAGES, Context
from extraction.documents import StatedClaim
from extraction.models.judge.running import judge
from extraction.statements.keeping import statements_of
from extraction.statements.pages import page_of
from extraction.text.sections import Section, joined
from graph.clocks import day_of
from graph.errors import Unavailable
from graph.records import SHARED, Source
from memory.reading import context_lookup
from memory.reading.batch_context import BatchContext
from memory.reading.search_terms import Utterance
from memory.reading.stated_claims import Linker
from memory.view import View

log = logging.getLogger(__name__)

CHUNK_CHARACTERS = 20_000
"""Messages share one look-up until they have this much text."""
_QUESTION = 500


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a source could not be read. It names no text, since it is logged."""

    error: str
    read: Reading | None = None
    """What was read all the same, when only the assist model failed."""

    @classmethod
    def of(cls, step: str, error: BaseException) -> "Failure":
        log.error("%s failed with %s", step, type(error).__name__)
        return cls(f"{step} failed with {type(error).__name__}.")


def what_was_read(result: Reading | Failure) -> Reading | None:
    return result.read if isinstance(result, Failure) else result


def read_sources(
    view: View,
    sources: Sequence[Source],
    claims: dict[str, StatedClaim],
    assistant: Assistant | None = None,
) -> dict[str, Reading | Failure]:
    """By source id. `claims` has, also by source id, those that were given field by field."""
    return {source.id: result for source, result in as_read(view, sources, claims, assistant)}


def as_read(
    view: View,
    sources: Sequence[Source],
    claims: dict[str, StatedClaim],
    assistant: Assistant | None = None,
) -> Iterator[tuple[Source, Reading | Failure]]:
    """As `read_sources`, but each as soon as it has been read."""
    assist = _Assist(assistant)
    for scope in dict.fromkeys(source.scope for source in sources):
        # What is shared must not be read by the light of anyone's personal memories.
        seen = view.shared_only() if scope == SHARED else view
        own = [source for source in sources if source.scope == scope]
        linker = Linker(seen, (claims[source.id] for source in own if source.id in claims))
        for source in own:
            if claim := claims.get(source.id):
                day = day_of(source.stated_at, view.zone)
                yield source, Reading((linker.candidate(claim, day, source.text),))
        texts = sorted((s for s in own if s.id not in claims), key=lambda s: s.stated_at)
        yield from zip(texts, _read_texts(_Batch(seen, assist), texts), strict=True)


def _read_texts(batch: "_Batch", sources: Sequence[Source]) -> Iterator[Reading | Failure]:
    cut = {source.id: reader.sections_of(source.text) for source in sources}
    messages = [
        replace(context_lookup.as_message(s), text=part.text) for s in sources for part in cut[s.id]
    ]
    results = (result for chunk in _chunks(messages) for result in batch.read(chunk))
    for source in sources:
        parts = cut[source.id]
        yield _with_statements(source, _whole(parts, list(islice(results, len(parts)))))


def _with_statements(source: Source, result: Reading | Failure) -> Reading | Failure:
    if not (reading := what_was_read(result)) or not reading.tellings:
        return result
    message, page = context_lookup.as_message(source), page_of(source.text, source.kind)
    reading = replace(reading, statements=tuple(statements_of(message, page, reading)))
    return replace(result, read=reading) if isinstance(result, Failure) else reading


def _chunks(messages: Sequence[Message]) -> list[list[Message]]:
    chunks: dict[int, list[Message]] = defaultdict(list)
    before = 0
    for message in messages:
        chunks[before // CHUNK_CHARACTERS].append(message)
        before += len(message.text)
    return list(chunks.values())


def _whole(parts: list[Section], results: list[Reading | Failure]) -> Reading | Failure:
    """A source is read whole or not at all."""
    if len(results) == 1:
        return results[0]
    failures = [result for result in results if isinstance(result, Failure)]
    if broken := [failure for failure in failures if failure.read is None]:
        return broken[0]
    reading = joined(list(map(Section.placed, parts, filter(None, map(what_was_read, results)))))
    return replace(failures[0], read=reading) if failures else reading


@dataclass
class _Assist:
    """Asks the model, if there is one, about what the pipeline left open."""

    assistant: Assistant | None
    error: str | None = None
    """Once it has failed, the rest of the batch does not wait for it."""

    def add_to(self, reading: Reading, message: Message, context: Context) -> Reading | Failure:
        if not self.assistant or not (
            reading.unread or _unclaimed(reading.sentences, reading.candidates)
        ):
            return reading
        if self.error:
            return Failure(self.error, reading)
        try:
            suggested = self.assistant.read(message, context)
        except Unavailable as error:
            log.warning("%s", error)
            self.error = str(error)
            return Failure(self.error, reading)
        taken = {candidate.claim for candidate in reading.candidates}
        more = [candidate for candidate in suggested if candidate.claim not in taken]
        unread = _unclaimed(reading.unread, more)
        return replace(reading, candidates=(*reading.candidates, *more), unread=unread)


def _unclaimed(spans: Sequence[Span], candidates: Sequence[Candidate]) -> tuple[Span, ...]:
    return tuple(
        span
        for span in spans
        if not any(c.span.start < span.end and span.start < c.span.end for c in candidates)
    )


class _Batch:
    """Messages in the order they were stated, of which none is stored yet."""

    def __init__(self, view: View, assist: _Assist) -> None:
        self._view, self._assist = view, assist
        self._batch = BatchContext(view.terms.policy)
        self._threads: dict[str | None, list[Message]] = {}

    def read(self, messages: list[Message]) -> Iterator[Reading | Failure]:
        earlier = self._earlier(messages)
        texts = list(map(_to_look_up, messages, earlier))
        # Neo4j looks up while spaCy parses.
        with ThreadPoolExecutor(1) as pool:
            looking_up = pool.submit(context_lookup.ContextLookup, self._view, texts)
            parses = _parse(messages)
        stored = looking_up.result()
        for message, parse, bearing, before in zip(
            messages, parses, stored.bearings, earlier, strict=True
        ):
            context = replace(stored.context(bearing, message.stated_at), earlier=before)
            context = self._batch.over(context, bearing, whole=stored.is_whole)
            yield self._interpret(parse, message, context)

    def _interpret(
        self, parse: reader.Parse | Failure, message: Message, context: Context
    ) -> Reading | Failure:
        if isinstance(parse, Failure):
            return parse
        try:
            reading = reader.interpret(parse, message, context)
            # Without the judge the guard passes none of these, and `reread` vets them later.
            with suppress(Unavailable):
                reading = vetted(reading, message, context, judge)
        except Exception as error:
            return Failure.of("Extraction", error)
        self._batch.learn(message, reading.candidates)
        return self._assist.add_to(reading, message, context)

    def _earlier(self, messages: list[Message]) -> list[tuple[Message, ...]]:
        """For each message, those before it in its thread."""
        until: dict[str | None, datetime] = {
            message.thread: message.stated_at
            for message in reversed(messages)
            if message.thread not in self._threads
        }
        self._threads |= context_lookup.earlier_messages(self._view, until)
        earlier = []
        for message in messages:
            earlier.append(tuple(self._threads[message.thread]))
            for thread in {message.thread, None} & self._threads.keys():
                self._threads[thread] = [*self._threads[thread], message][-RECENT_MESSAGES:]
        return earlier


def _parse(messages: list[Message]) -> Sequence[reader.Parse | Failure]:
    try:
        return reader.parse(messages)
    except Exception as error:
        if len(messages) == 1:
            return [Failure.of("Extraction", error)]
        return [parse for message in messages for parse in _parse([message])]


def _to_look_up(message: Message, earlier: Sequence[Message]) -> Utterance:
    """An answer may leave it to the question to say what it is about."""
    asked = earlier[-1].text[-_QUESTION:] if earlier and "?" in earlier[-1].text else ""
    return Utterance(f"{message.text}\n{asked}", message.author)
