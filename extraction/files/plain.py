"""TXT and Markdown: a conversation if it reads as one, and otherwise a document."""

import re
from collections.abc import Iterator
from dataclasses import replace

from extraction.documents import Entry
from extraction.files import conversation
from extraction.files.file import File, trim
from extraction.files.moments import Calendar
from extraction.files.parts import document
from graph.claims import SourceKind, digest

_FRONT_MATTER = re.compile(r"---\n([\w-]+:.*?)\n---\n", re.DOTALL)


def read(file: File) -> Iterator[Entry]:
    text = trim(file.text)
    if front := _FRONT_MATTER.match(text[:5000]):
        yield from _with_front_matter(file, front[1], text[front.end() :])
    else:
        yield from conversation.read(file, text) or document(file, text)


def read_pasted(file: File) -> Iterator[Entry]:
    """A paste has no name to be edited under, so its ids come from its words.

    Each id covers the messages before it: pasting a conversation again after it has grown adds
    only the new messages.
    """
    options, text = file.options, trim(file.text)
    if not text:
        raise file.unreadable("There is no text.")
    entries = conversation.read(file, text, least_turns=1) or [
        Entry(
            text=text,
            kind=options.kind or SourceKind.PERSON,
            author=options.author or "unknown",
            system=options.system or "chat",
            stated_at=options.stated_at,
        )
    ]
    key, thread = str(options.stated_at), None
    for entry in entries:
        key = digest(key, entry.external_id, entry.author, entry.text)
        thread = thread or (entry.thread and f"pasted#{key}")
        yield replace(entry, external_id=f"pasted#{key}", thread=thread)


def _with_front_matter(file: File, front: str, body: str) -> Iterator[Entry]:
    """The fields that describe the file become its properties; the others stay in the text."""
    fields: dict[str, str] = {}
    kept = []
    for line in front.split("\n"):
        key, _, value = line.partition(":")
        if key.lower() in ("title", "author", "date", "updated", "url") and value.strip():
            fields[key.lower()] = value.strip().strip("\"'")
        else:
            kept.append(line)
    title = f"# {fields['title']}" if "title" in fields else ""
    written = fields.get("updated") or fields.get("date")
    calendar = Calendar(file.options.zone, file.options.day_first)
    try:
        stated_at = calendar.read(written) if written and not file.options.stated_at else None
    except ValueError as error:
        raise file.unreadable(f"The date in its front matter: {error}.") from None
    text = "\n\n".join([title, "\n".join(kept), body])
    return document(
        file, text, author=fields.get("author"), stated_at=stated_at, url=fields.get("url")
    )
