"""DOCX, as it reads with its tracked changes accepted."""

import io
from collections.abc import Iterator
from contextlib import suppress
from zipfile import ZipFile

from extraction.documents import Entry
from extraction.files import html
from extraction.files.archive import open_zip
from extraction.files.file import File
from extraction.files.moments import Calendar
from extraction.files.parts import document

_OLD_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"


def read(file: File) -> Iterator[Entry]:
    import mammoth

    if file.data.startswith(_OLD_OFFICE_CONTAINER):
        raise file.unreadable(
            "It is encrypted, or in the old .doc format. Save it as DOCX without a password."
        )
    with open_zip(file.name, io.BytesIO(file.data)) as package:
        properties = _properties(package)
    converted = mammoth.convert_to_html(
        io.BytesIO(file.data), style_map="p.Title => h1:fresh", convert_image=lambda _: []
    )
    text = html.to_text(converted.value, file.notices)
    if not text:
        raise file.unreadable("The document has no text. Pictures of text are not read.")
    stated_at = None
    with suppress(KeyError, ValueError):
        stated_at = Calendar(file.options.zone, None).read(properties["modified"])
    yield from document(file, text, author=properties.get("creator"), stated_at=stated_at)


def _properties(package: ZipFile) -> dict[str, str]:
    from bs4 import BeautifulSoup

    if "docProps/core.xml" not in package.namelist():
        return {}
    core = BeautifulSoup(package.read("docProps/core.xml"), "xml")
    return {tag.name: tag.get_text() for tag in core.find_all(["creator", "modified"])}
