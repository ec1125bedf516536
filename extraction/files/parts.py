"""Documents as entries, and long entries as several."""

import re
from collections.abc import Iterator
from dataclasses import replace

from extraction.documents import Entry
from extraction.files.dating import date_in
from extraction.files.file import File, trim
from extraction.statements.outline import Outline
from extraction.statements.standing import Status, mark_in, status_of
from extraction.text.front_matter import front_matter
from extraction.text.sections import sections
from graph.claims import SourceKind
from graph.clocks import Moment

# What programs and templates write in place of an author.
_NOBODY = re.compile(
    r"python-docx|(microsoft office |windows )?user|admin(istrator)?|anonymous|un-?(known|named)"
    r"|author|owner|apache poi|steve canny",
    re.IGNORECASE,
)
_ENDED = {Status.SUPERSEDED: "superseded", Status.NOT_ADOPTED: "not adopted"}


def document(
    file: File,
    text: str,
    *,
    author: str | None = None,
    stated_at: Moment | None = None,
    saved_at: Moment | None = None,
    url: str | None = None,
) -> Iterator[Entry]:
    """A whole file as one entry. The caller's word goes before the file's own.

    `stated_at` is a date that the file gives itself; `saved_at` counts only if the text has none.
    """
    options, author = file.options, (author or "").strip()
    if _NOBODY.fullmatch(author):
        author = None
    if text := trim(text):
        stated_at = options.stated_at or stated_at or date_in(file, text)
        if saved_at and not stated_at:
            file.notices.guessed("written when it was last saved", saved_at.isoformat()[:10])
        yield Entry(
            text=_with_status(file, text),
            kind=options.kind or SourceKind.DOCUMENT,
            author=options.author or author or file.path.name,
            system=options.system or "file",
            stated_at=stated_at or saved_at,
            external_id=file.name,
            url=url,
            thread=file.name,
        )


def _with_status(file: File, text: str) -> str:
    """One in the file's name is written into the text, which is all that is read later."""
    head = next(iter(sections(text))).text
    if not (said := _out_of_force(head)) and (mark := mark_in(file.path.stem)):
        marked = _under_status(text, mark)
        if said := _out_of_force(next(iter(sections(marked))).text):
            file.notices.guessed("its status is the one in its file name", mark)
            text = marked
    if said:
        file.notices.guessed("not in force, so it can be recalled but gives no memories", said)
    return text


def _out_of_force(text: str) -> str | None:
    """The line that says so."""
    status, line = status_of(Outline(text))
    return line.text if line and status != Status.IN_FORCE else None


def _under_status(text: str, status: str) -> str:
    front = front_matter(text)
    if front:
        return f"{front[:-3]}status: {status}\n{text[len(front) - 3 :]}"
    return f"---\nstatus: {status}\n---\n\n{text}"


def split_entry(entry: Entry) -> Iterator[Entry]:
    """The first part keeps the id, so a text that grows past the limit is still an edit."""
    parts = [] if entry.claim else [section.text.strip() for section in sections(entry.text)]
    if len(parts) < 2:
        yield entry
        return
    thread = entry.thread or entry.external_id
    # Each part is read by itself, and the rest of a rejected record is rejected too.
    if entry.kind == SourceKind.DOCUMENT and (word := _ENDED.get(status_of(Outline(parts[0]))[0])):
        parts[1:] = [_under_status(part, word) for part in parts[1:] if part]
    for number, text in enumerate(filter(None, parts), 1):
        suffix = f"#part{number}" if number > 1 else ""
        yield replace(entry, text=text, external_id=f"{entry.external_id}{suffix}", thread=thread)


def next_part(external_id: str) -> str:
    """The id that a further part of the same text has, or would have."""
    match = re.fullmatch(r"(.*)#part(\d{1,9})", external_id, re.DOTALL)
    return f"{match[1]}#part{int(match[2]) + 1}" if match else f"{external_id}#part2"
