"""Blacks words out of a source that stays for the sake of its other facts."""

import hashlib
from dataclasses import replace
from typing import TypeVar

from extraction import reader
from extraction.candidates import Span
from extraction.context import Context
from graph.records import Passage, Said, Source
from memory.committing.assertions import LONGEST_WORDING
from memory.erasure.targets import Marks
from memory.reading.context_lookup import as_message
from memory.writing.passages import passages_of

S = TypeVar("S", bound=Said)


def redacted(source: Source, marks: Marks) -> Source:
    text = marks.blacked(source)
    return replace(
        source,
        text=text,
        sha256=hashlib.sha256(text.encode()).hexdigest(),
        author=marks.scrub(source.author),
        system=marks.scrub(source.system),
        thread=source.thread and marks.scrub(source.thread),
        url=source.url and marks.scrub(source.url),
        external_id=source.external_id and marks.scrub(source.external_id),
    )


def reworded(said: S, source: Source, marks: Marks) -> S:
    """An assertion that survives in a redacted source."""
    wording = Span(said.span_start, said.span_end).of(source.text)[:LONGEST_WORDING]
    return replace(
        said,
        wording=wording,
        # Extraction's notes may quote any word of the source.
        gist="",
        author=marks.scrub(said.author),
        system=marks.scrub(said.system),
    )


def recut(source: Source, old: list[Passage], said: list[Said]) -> list[Passage]:
    """Passages for the redacted text, believed over the same time as the old ones."""
    if not old:
        return []
    sentences = reader.read(as_message(source), Context()).sentences
    return [
        replace(passage, recorded_at=old[0].recorded_at, superseded_at=old[0].superseded_at)
        for passage in passages_of(source, sentences, said)
    ]
