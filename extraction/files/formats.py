"""Picks the reader for a file, and gives every failure the file's name and a cause."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from extraction.documents import Entry
from extraction.files import (
    archive,
    calendars,
    html,
    json_file,
    mail,
    notion,
    pdf,
    plain,
    slides,
    table,
    vtt,
    word,
    workbook,
)
from extraction.files.exports import NOTION_NAME
from extraction.files.file import File, FileOptions, check_size
from extraction.files.notices import Code, Notices
from extraction.files.parts import split_entry
from graph.errors import BadInput, ErstwhileError

Reader = Callable[[File], Iterator[Entry]]

READERS: dict[str, Reader] = {
    **dict.fromkeys([".txt", ".text", ".md", ".markdown"], plain.read),
    **dict.fromkeys([".html", ".htm", ".xhtml"], html.read),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], json_file.read),
    **dict.fromkeys([".csv", ".tsv"], table.read),
    ".pdf": pdf.read,
    ".docx": word.read,
    **dict.fromkeys([".xlsx", ".xlsm"], workbook.read),
    ".pptx": slides.read,
    **dict.fromkeys([".ics", ".ical"], calendars.read),
    ".eml": mail.read_message,
    ".mbox": mail.read_mailbox,
    ".vtt": vtt.read,
    ".zip": archive.read,
}
_KNOWN = (
    "TXT, Markdown, HTML, JSON, JSON Lines, CSV, TSV, XLSX, PDF, DOCX, PPTX, ICS, EML, mbox, "
    "WebVTT and ZIP"
)
_SAVE_AS = {
    **dict.fromkeys([".xls", ".ods", ".numbers"], "XLSX or CSV"),
    **dict.fromkeys([".doc", ".odt", ".rtf", ".pages"], "DOCX"),
    **dict.fromkeys([".ppt", ".odp", ".key"], "PPTX"),
    **dict.fromkeys([".msg", ".pst"], "EML or mbox"),
}
_BINARY_READERS = (
    pdf.read,
    word.read,
    workbook.read,
    slides.read,
    archive.read,
    mail.read_message,
    mail.read_mailbox,
)
_BINARY = re.compile(rb"%PDF-|PK\x03\x04|\x89PNG|\xff\xd8\xff|GIF8[79]a|\x1f\x8b|\xd0\xcf\x11\xe0")
_MAIL_HEADERS = re.compile(rb"(?im)^(message-id|mime-version|received): ")


def read_file(
    name: str,
    data: bytes,
    options: FileOptions,
    skip: Callable[[BadInput], None] | None = None,
    notices: Notices | None = None,
) -> Iterator[Entry]:
    """The entries of one file. Raises `UnreadableFile` or `LimitExceeded`.

    An archive or a mailbox goes on past a part that cannot be read, and tells `skip` of it.
    Without `skip`, the first such error is raised after the last entry.
    """
    skipped: list[BadInput] = []
    count = 0
    file = File(name, data, options, skipped.append, _read, notices or Notices(name))
    for entry in _read(file):
        count += 1
        # A file is the last word on its own records, but only a copy of a mail or a chat.
        own = bool(entry.external_id and entry.external_id.startswith(name))
        yield from split_entry(replace(entry, current=own or entry.current))
    if skipped and not skip:
        raise skipped[0]
    left_out = any(notice.code == Code.LEFT_OUT for notice in file.notices.all())
    if not (count or skipped or left_out):
        raise file.unreadable("It holds no message, claim or text.")
    while skip and skipped:
        skip(skipped.pop(0))


def read_pasted(text: str, options: FileOptions, notices: Notices | None = None) -> Iterator[Entry]:
    """A pasted conversation as one entry for each message; any other text as it is."""
    data = text.encode(errors="replace")
    check_size("text", len(data))
    file = File("text", data, options, lambda _: None, _read, notices or Notices("text"))
    for entry in plain.read_pasted(file):
        yield from split_entry(entry)


def _read(file: File) -> Iterator[Entry]:
    check_size(file.name, len(file.data))
    if not file.data.strip():
        raise file.unreadable("The file is empty.")
    reader = _reader(file)
    if reader not in _BINARY_READERS and _is_binary(file.data):
        raise file.unreadable("It is not text. Does its name end in the right extension?")
    try:
        yield from reader(file)
    except ErstwhileError:
        raise
    except Exception as error:
        # The format libraries raise all sorts for a damaged file.
        cause = f" ({str(error)[:160]})" if str(error) else ""
        raise file.unreadable(f"It is damaged, or not what its name says{cause}.") from error


def _reader(file: File) -> Reader:
    suffix = file.path.suffix.lower()
    if NOTION_NAME.fullmatch(file.path.name):
        return notion.read
    if suffix in READERS:
        return READERS[suffix]
    # Mail programs store mailboxes and messages under names with no telling extension.
    head = file.data[:8000]
    if _MAIL_HEADERS.search(head) and re.match(rb"From |[\w-]+: ", head):
        return mail.read_mailbox if head.startswith(b"From ") else mail.read_message
    if not suffix:
        return pdf.read if head.startswith(b"%PDF-") else plain.read
    advice = f"Save it as {_SAVE_AS[suffix]}." if suffix in _SAVE_AS else f"Known are {_KNOWN}."
    raise file.unreadable(f"Unknown format {suffix!r}. {advice}")


def _is_binary(data: bytes) -> bool:
    if _BINARY.match(data):
        return True
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return False
    head = data[:4000]
    return len(re.findall(rb"[\x00-\x08\x0e-\x1a]", head)) > max(4, len(head) // 20)
