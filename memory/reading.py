"""Reads new sources, each in the light of what is known and of those before it. Writes nothing."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from extraction import reader
from extraction.assist import Assistant
from extraction.candidates import Candidate, Message, Reading, Span
from extraction.context import RECENT_MESSAGES, Context
from extraction.documents import StatedClaim
from graph.clocks import day_of
from graph.errors import Unavailable
from graph.records import SHARED, Source
from memory import known
from memory.claims import Linker
from memory.view import View

log = logging.getLogger(__name__)

CHUNK = 25
"""Messages that share one look-up."""
CARRIED = 150
"""Facts and entities that a chunk takes over from the earlier ones of its batch."""


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a source could not be read. It names no text, since it is logged."""

    error: str
    read: Reading | None = None
    """What was read all the same, when only the assist model failed."""

    @classmethod
    def of(cls, step: str, error: Exception) -> "Failure":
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
    readings: dict[str, Reading | Failure] = {}
    assist = _Assist(assistant)
    for scope in dict.fromkeys(source.scope for source in sources):
        # What is shared must not be read by the light of anyone's personal memories.
        seen = view.shared_only() if scope == SHARED else view
        own = [source for source in sources if source.scope == scope]
        linker = Linker(seen, (claims[source.id] for source in own if source.id in claims))
        for source in own:
            if claim := claims.get(source.id):
                day = day_of(source.stated_at, view.zone)
                readings[source.id] = Reading((linker.candidate(claim, day, source.text),))
        texts = sorted((s for s in own if s.id not in claims), key=lambda s: s.stated_at)
        batch = _Batch(seen, assist)
        for start in range(0, len(texts), CHUNK):
            readings |= batch.read(texts[start : start + CHUNK])
    return readings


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
        self._learned = Context(policy=view.terms.policy)
        self._threads: dict[str | None, list[Message]] = {}

    def read(self, sources: Sequence[Source]) -> dict[str, Reading | Failure]:
        try:
            readings = self._read(list(map(known.as_message, sources)))
        except Unavailable:
            raise
        except Exception as error:
            if len(sources) == 1:
                return {sources[0].id: Failure.of("Extraction", error)}
            return {id_: found for s in sources for id_, found in self.read([s]).items()}
        return {source.id: reading for source, reading in zip(sources, readings, strict=True)}

    def _read(self, messages: list[Message]) -> list[Reading | Failure]:
        self._load_threads(messages)
        threads = {thread: list(earlier) for thread, earlier in self._threads.items()}
        context = self._context(messages)
        contexts: dict[int, Context] = {}

        def context_for(place: int, readings: Sequence[Reading]) -> Context:
            nonlocal context
            if place:
                context = context.after(messages[place - 1], readings[place - 1].candidates)
                _follow(threads, messages[place - 1])
            earlier = threads[messages[place].thread][-RECENT_MESSAGES:]
            contexts[place] = replace(context, earlier=tuple(earlier))
            return contexts[place]

        readings = reader.read_many(messages, context_for)
        assisted = [
            self._assist.add_to(reading, messages[place], contexts.get(place, context))
            for place, reading in enumerate(readings)
        ]
        for message, reading in zip(messages, readings, strict=True):
            self._learned = self._learned.after(message, reading.candidates)
            _follow(self._threads, message)
        return assisted

    def _load_threads(self, messages: list[Message]) -> None:
        until: dict[str | None, datetime] = {
            message.thread: message.stated_at
            for message in reversed(messages)
            if message.thread not in self._threads
        }
        self._threads |= known.earlier_messages(self._view, until)

    def _context(self, messages: list[Message]) -> Context:
        view = self._view.shift(valid_at=messages[0].stated_at)
        stored = known.context_for(view, [f"{m.author}. {m.text}" for m in messages])
        facts, entities = self._learned.facts[-CARRIED:], self._learned.entities[-CARRIED:]
        self._learned = replace(self._learned, facts=facts, entities=entities)
        restated = {fact.claim for fact in facts}
        return replace(
            stored,
            entities=tuple({m.id: m for m in (*entities, *stored.entities)}.values()),
            facts=(*(fact for fact in stored.facts if fact.claim not in restated), *facts),
        )


def _follow(threads: dict[str | None, list[Message]], message: Message) -> None:
    for thread in {message.thread, None} & threads.keys():
        threads[thread] = [*threads[thread], message][-RECENT_MESSAGES:]
