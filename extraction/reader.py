"""Text in, candidate claims out."""

import threading
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.tokens import Span as Tokens

from extraction.candidates import Candidate, Mention, Message, Reading, Span, Value
from extraction.context import Context
from extraction.language.layout import own_words
from extraction.models import spacy_model
from graph.claims import SourceKind, Stance, name_key

_LOCK = threading.Lock()
_VERBS = {
    "work at": "works_at",
    "work for": "works_at",
    "leave": "works_at",
    "report to": "reports_to",
    "base in": "based_in",
    "own": "owns",
    "lead": "leads",
    "use": "uses",
}


@cache
def _pipeline() -> Language:
    nlp = spacy.load(spacy_model())
    nlp.add_pipe("sentence_starts", before="parser")
    return nlp


def warm() -> None:
    with _LOCK:
        _pipeline()


def read(message: Message, context: Context) -> Reading:
    return read_many([message], lambda *_: context)[0]


def read_many(
    messages: Sequence[Message], context_for: Callable[[int, Sequence[Reading]], Context]
) -> list[Reading]:
    with _LOCK:
        docs = list(_pipeline().pipe(own_words(message.text) for message in messages))
    return [_interpret(doc) for doc in docs]


def read_statement(text: str, at: datetime, context: Context) -> Reading:
    return read(Message(text=text, kind=SourceKind.AGENT, author="", stated_at=at), context)


def _interpret(doc: Doc) -> Reading:
    sentences = [s for s in doc.sents if s.text.strip()]
    found = [_candidate(s) for s in sentences]
    return Reading(
        tuple(filter(None, found)),
        tuple(_span(s) for s, candidate in zip(sentences, found, strict=True) if not candidate),
        tuple(map(_span, sentences)),
    )


def _span(sentence: Tokens) -> Span:
    words = [token for token in sentence if not token.is_space]
    return Span(words[0].idx, words[-1].idx + len(words[-1]))


def _candidate(sentence: Tokens) -> Candidate | None:
    words = [t for t in sentence if t.lower_ not in ("the", ".", "now") and not t.is_space]
    for i, word in enumerate(words[1:-1], 1):
        pair = f"{word.lemma_} {words[i + 1].lower_}"
        wording = pair if pair in _VERBS else word.lemma_
        subject = " ".join(t.text for t in words[:i] if t.pos_ != "AUX")
        rest = words[i + len(wording.split()) :]
        if not rest or not subject or "?" in sentence.text:
            continue
        text = sentence.doc[rest[0].i : rest[-1].i + 1].text
        span, content = _span(sentence), sentence.text.strip()
        if wording in _VERBS:
            return Candidate(
                subject=Mention(subject),
                predicate=_VERBS[wording],
                object=Mention(text),
                stance=Stance.ENDS if wording == "leave" else Stance.HOLDS,
                span=span,
                content=content,
            )
        if wording == "be" and any(c.isdigit() for c in text):
            return Candidate(
                subject=Mention(subject),
                predicate="value",
                value=Value(text, name_key(text)),
                span=span,
                content=content,
            )
    return None
