"""A page or a database of a Notion export, known by Notion's own id in every export."""

import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import indent

from extraction.documents import Entry
from extraction.files import html, table, trackers
from extraction.files.exports import NOTION_NAME
from extraction.files.file import SHARE_IT, File
from extraction.files.grid import tables_in
from extraction.files.parts import document

# A relation is the other page's title, and then its path or address.
_RELATION = re.compile(r"(?<=\S) \(\S*[0-9a-f]{32}(?:\.md|\.csv|\?pvs=\d+)?\)")
_LINK = re.compile(r"\[([^][\n]*)\]\((?!http)\S*[0-9a-f]{32}\S*\)")
_PROPERTIES = re.compile(
    r"(?P<title># .*)\n\n(?P<fields>(?:[^\W_][^:.\n]{0,40}: .*(?:\n|\Z)){2,})(?=\n|\Z)"
)
_CALLOUT = re.compile(r"(?m)^ *</?aside>$")


def read(file: File) -> Iterator[Entry]:
    match = NOTION_NAME.fullmatch(file.path.name)
    assert match
    options = replace(file.options, system=file.options.system or "notion")
    private = "Private & Shared" in file.path.parts and not options.shared
    name = str(file.path.with_name(match["title"] + match["suffix"]))
    named = replace(file, name=name, options=options)
    reader = {".md": _page, ".csv": _database, ".html": html.read}[match["suffix"]]
    for entry in reader(named):
        file.notices.personal(f"pages of Notion's Private & Shared. {SHARE_IT}", count=private)
        yield replace(
            entry,
            external_id=match["id"] + (entry.external_id or "").removeprefix(named.name),
            thread=match["id"],
            url=f"https://www.notion.so/{match['id']}",
            personal=private,
            current=True,
            snapshot=True,
        )


def _page(file: File) -> Iterator[Entry]:
    text = _CALLOUT.sub("", _LINK.sub(r"\1", _RELATION.sub("", file.text)))
    if row := _PROPERTIES.match(text):
        # As a paragraph, each page's "Priority: High" would be read as a rival of the others'.
        fields = indent(row["fields"].strip(), "  ")
        text = f"---\nproperties:\n{fields}\n---\n\n{row['title']}\n{text[row.end() :]}"
    return document(file, text)


def _database(file: File) -> Iterator[Entry]:
    """Its columns are its own, even where they are called Name and Notes."""
    sheet = table.sheet_of(replace(file, data=_RELATION.sub("", file.text).encode()))
    return trackers.read(file, list(tables_in(sheet)))
