"""DOCX, as it reads with its tracked changes accepted."""

import io
from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree

from extraction.documents import Entry
from extraction.files import html
from extraction.files.file import File
from extraction.files.office import open_package, properties_of
from extraction.files.parts import document

_TEXTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_UNSEEN = ("vanish", "strike", "dstrike")
_STYLES = """
p.Title => h1:fresh
p[style-name='Title'] => h1:fresh
p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh
p[style-name='List Bullet 3'] => ul|ol > li > ul|ol > li > ul > li:fresh
p[style-name='List Number 2'] => ul|ol > li > ol > li:fresh
p[style-name='List Number 3'] => ul|ol > li > ul|ol > li > ol > li:fresh
"""


def read(file: File) -> Iterator[Entry]:
    import mammoth

    with open_package(file) as package:
        properties, seen = properties_of(file, package), _as_seen(file, package)
    converted = mammoth.convert_to_html(seen, style_map=_STYLES, convert_image=lambda _: [])
    text = html.to_text(converted.value, file.notices)
    if not text:
        raise file.unreadable("The document has no text. Pictures of text are not read.")
    yield from document(file, text, author=properties.author, saved_at=properties.saved_at)


def _as_seen(file: File, package: ZipFile) -> io.BytesIO:
    """A copy without hidden and struck runs, most of which mammoth would pass on as plain text."""
    names = package.namelist()
    styles = (
        _unseen_styles(package.read("word/styles.xml")) if "word/styles.xml" in names else set()
    )
    copy = io.BytesIO()
    with ZipFile(copy, "w") as written:
        for name in names:
            data = b"" if name.startswith("word/media/") else package.read(name)
            written.writestr(name, _without_unseen(file, data, styles) if name in _TEXTS else data)
    return copy


def _parse(data: bytes) -> etree._Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False))


def _unseen_styles(data: bytes) -> set[str]:
    styles = _parse(data).iter("{*}style")
    return {_attribute(style, "styleId") for style in styles if _is_unseen(style)}


def _without_unseen(file: File, data: bytes, styles: set[str]) -> bytes:
    root = _parse(data)
    file.notices.left_out("comments", count=len(list(root.iter("{*}commentReference"))))
    file.notices.left_out(
        "text deleted in tracked changes", count=len(root.findall(".//{*}delText"))
    )
    for paragraph in list(root.iter("{*}p")):
        whole = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val") in styles
        for run in list(paragraph.iter("{*}r")):
            styled = whole or _attribute(run.find("{*}rPr/{*}rStyle"), "val") in styles
            if styled or _is_unseen(run):
                file.notices.left_out("struck or hidden text", count=bool(run.findtext("{*}t")))
                run.clear()
    return etree.tostring(root)


def _is_unseen(holder: etree._Element) -> bool:
    marks = (holder.find(f"{{*}}rPr/{{*}}{name}") for name in _UNSEEN)
    return any(m is not None and _attribute(m, "val") not in ("0", "false", "off") for m in marks)


def _attribute(element: etree._Element | None, name: str) -> str:
    items = () if element is None else element.attrib.items()
    return next((str(value) for key, value in items if str(key).endswith(f"}}{name}")), "")
