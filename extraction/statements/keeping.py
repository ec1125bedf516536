"""The statements of a text that are kept as memories in their own words."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from extraction.candidates import Candidate, Mention, Message, Reading, Span, Telling, Value
from extraction.statements.outline import Statement
from extraction.statements.pages import Page, Status
from extraction.vocabulary.lexicon import listed
from graph.claims import SourceKind, digest
from graph.policy import NOTE, STATEMENT

FEWEST_WORDS = 4
LONGEST = 1_000
FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|mine)\b")
_POINTING = listed("statements", "pointing")
_SENTENCE_WORDS = 8


def statements_of(message: Message, page: Page, reading: Reading) -> Iterator[Candidate]:
    """One for each line that tells something and gave no claim, since that claim stands for it.

    It is tied to known entities and those of the claims. It founds none: a name that
    is in no plain claim is too often no name.
    """
    sure = [claim for claim in reading.candidates if not claim.doubt]
    entities = {m.id for c in sure for m in (c.subject, c.object, *c.about) if m}
    counts = Counter(line.text for line in page.statements)
    claimed, told = _Cursor([c.span for c in sure]), _Cursor([t.span for t in reading.tellings])
    by_span = {telling.span: telling for telling in reading.tellings}
    for line in page.statements if page.status == Status.IN_FORCE else ():
        tellings = [by_span[span] for span in told.meeting(line.span)]
        content = content_of(line)
        tells = line.row or any(telling.stands_alone or line.lead for telling in tellings)
        if tells and _is_whole(line, content) and not claimed.meeting(line.span):
            place = (line.headings[-1:], line.lead) if counts[line.text] > 1 else ()
            key = digest(content, *place, *_setting(message, page, line))
            yield _candidate(line, content, key, tellings, entities)


def content_of(line: Statement) -> str:
    """A list's item that is no sentence reads on from what introduces it."""
    opens = line.text[:1].isupper() and line.text.endswith(".")
    alone = line.row or (opens and len(line.text.split()) >= _SENTENCE_WORDS)
    lead = line.lead if line.lead.endswith((":", ".")) else f"{line.lead}:"
    return line.text if alone or not line.lead else f"{lead} {line.text}"


def _is_whole(line: Statement, content: str) -> bool:
    words = [word for word in content.split() if re.search(r"\w", word) and "://" not in word]
    introduces = line.text.endswith((":", "?")) or (line.under and not line.text.endswith("."))
    return len(words) >= FEWEST_WORDS and len(content) <= LONGEST and not introduces


def _setting(message: Message, page: Page, line: Statement) -> tuple[object, ...]:
    """What else must be the same for the same words to be the same statement."""
    if message.kind == SourceKind.DOCUMENT:
        return (page.title,)
    if not _POINTING.isdisjoint(re.findall(r"\w+", line.text.lower())):
        return message.author, message.stated_at.isoformat()
    return (message.author,) if FIRST_PERSON.search(line.text) else ()


def _candidate(
    line: Statement, content: str, key: str, tellings: list[Telling], entities: Collection[str]
) -> Candidate:
    named = {m.id: m for telling in tellings for m in telling.named}
    candidate = Candidate(
        subject=Mention("", known_id=f"{STATEMENT}{key}"),
        predicate=NOTE,
        value=Value(content, key),
        span=line.span,
        content=content,
        about=tuple(m for id_, m in named.items() if id_ in entities or m.known_id),
    )
    return replace(candidate, type=tellings[0].type) if tellings else candidate


class _Cursor:
    """Walks spans beside the lines, which come in order, so that a long text costs no more."""

    def __init__(self, spans: list[Span]) -> None:
        self._ahead = sorted(spans, reverse=True)

    def meeting(self, line: Span) -> list[Span]:
        while self._ahead and self._ahead[-1].end <= line.start:
            self._ahead.pop()
        found = []
        for span in reversed(self._ahead):
            if span.start >= line.end:
                break
            found += [span] if span.end > line.start else []
        return found
