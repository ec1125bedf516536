"""Text in, candidate claims out."""

from collections.abc import Sequence
from datetime import datetime

from spacy.tokens import Doc

from extraction import pipeline
from extraction.candidates import Message, Reading
from extraction.context import Context
from extraction.dispatch import reading_of
from extraction.entities.reading_state import ReadingState
from extraction.statements import occasions
from extraction.text.layout import own_words
from extraction.text.sections import LONGEST_SECTION, Section, sections
from extraction.text.units import Unit
from graph.claims import SourceKind

Parse = Doc
_ASKED = 300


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
    if not parsed.user_data["sentences"]:
        return Reading()
    state = ReadingState(message, context)
    state.questions = lambda: _question(state)
    return reading_of(pipeline.interpret(parsed, state))


def _question(state: ReadingState) -> list[Unit]:
    """The first that the message before asked."""
    text = state.previous.text if state.previous else ""
    sentences = (
        pipeline.parse([text[:_ASKED]])[0].user_data["sentences"] if "?" in text[:_ASKED] else []
    )
    return next((units for units in sentences if units[-1].text == "?"), [])


def is_lasting(text: str) -> bool:
    sentences = pipeline.parse([text])[0].user_data["sentences"]
    return occasions.is_lasting(text, [unit for units in sentences for unit in units])


def read_statement(text: str, at: datetime, context: Context) -> Reading:
    """What an agent is about to say, as if it had said it. The judge reads what this misses."""
    message = Message(text=text, kind=SourceKind.AGENT, author="", stated_at=at)
    return read(message, context)
