"""TXT and Markdown: a conversation if it reads as one, and otherwise a document."""

import re
from collections.abc import Iterator
from dataclasses import replace

from extraction.documents import Entry
from extraction.files import conversation
from extraction.files.dating import date_of_fields, dated
from extraction.files.file import File, trim
from extraction.files.parts import document
from extraction.text.front_matter import field_in, front_matter
from graph.claims import SourceKind, digest


def read(file: File) -> Iterator[Entry]:
    text = trim(file.text)
    if front := front_matter(text):
        yield from _with_front_matter(file, front, text[len(front) + 1 :])
    else:
        yield from _conversation(file, text) or document(file, text)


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


def _conversation(file: File, text: str) -> list[Entry]:
    """One whose messages have no day takes it from its title or the file's name."""
    entries = conversation.read(file, text)
    if entries and not any(entry.stated_at for entry in entries):
        return conversation.read(dated(file, text.partition("\n")[0]), text)
    return entries


def _with_front_matter(file: File, front: str, body: str) -> Iterator[Entry]:
    """It stays in the text, since it may give the document's status."""
    fields = dict(filter(None, map(field_in, front.split("\n"))))
    stated_at = None if file.options.stated_at else date_of_fields(file, fields)
    titled = "title" not in fields or body.lstrip().startswith("# ")
    text = "\n\n".join([front, "" if titled else f"# {fields['title']}", body])
    author = re.sub(r"""[\[\]"]""", "", fields.get("author", ""))
    return document(file, text, author=author, stated_at=stated_at, url=fields.get("url"))
