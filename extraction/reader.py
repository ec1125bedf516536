"""Text in, candidate claims out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from spacy.tokens import Doc

from extraction import pipeline
from extraction.candidates import Message, Reading
from extraction.context import Context
from extraction.dispatch import reading_of
from extraction.entities.reading_state import ReadingState
from extraction.text.layout import own_words, quoted_words
from extraction.text.sections import LONGEST_SECTION, Section, sections
from extraction.text.units import Unit
from graph.claims import SourceKind

Parse = Doc
_SHORT_ANSWER = 200


def warm() -> None:
    """Loads the models, which the first reading would otherwise wait for."""
    pipeline.load()


def read(message: Message, context: Context) -> Reading:
    return interpret(parse([message])[0], message, context)


def sections_of(text: str) -> list[Section]:
    """To be read one after another. Where a quoted message begins is judged on the whole."""
    if len(text) <= LONGEST_SECTION:
        return [Section(0, text)]
    lines = zip(text.split("\n"), own_words(text).split("\n"), strict=True)
    return list(sections("\n".join(line if own.strip() else own for line, own in lines)))


def parse(messages: Sequence[Message]) -> list[Parse]:
    """The half of reading that needs no context, which is quicker for many at once."""
    return pipeline.parse(message.text for message in messages)


def interpret(parsed: Parse, message: Message, context: Context) -> Reading:
    return _interpret(parsed, ReadingState(message, context))


def read_statement(text: str, at: datetime, context: Context) -> Reading:
    """What an agent is about to say, as if it had said it. The judge reads what this misses."""
    message = Message(text=text, kind=SourceKind.AGENT, author="", stated_at=at)
    return read(message, context)


def _interpret(doc: Doc, state: ReadingState) -> Reading:
    if not doc.user_data["sentences"]:
        return Reading()
    state.questions = lambda: _questions(state)
    doc = pipeline.interpret(doc, state)
    return reading_of(doc)


def _questions(answering: ReadingState) -> list[list[Unit]]:
    """The clauses of the question that a short message may be answering."""
    message, asked = answering.message, answering.previous
    if "?" in (quoted := quoted_words(message.text)):
        asked = replace(message, text=quoted)
    elif not asked or "?" not in asked.text or len(message.text) > _SHORT_ANSWER:
        return []
    state = ReadingState(asked, answering.context)
    state.linker = answering.linker
    pipeline.interpret(pipeline.parse([asked.text])[0], state, until="mood")
    return [c.units for c in state.clauses if not c.asserted and c.sentence[-1].text.endswith("?")]
