"""HTML as plain lines that keep headings, lists, tables and quotes in Markdown's marks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from typing import TYPE_CHECKING

from extraction.documents import Entry
from extraction.files.file import File, tidy, trim
from extraction.files.moments import Calendar
from extraction.files.notices import Notices
from extraction.files.parts import document

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

_UNREAD = "head, script, style, template, noscript, svg, nav, button, select, [role=navigation]"
_UNSEEN = "del, s, strike, [hidden]"
_UNSEEN_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all|line-through", re.IGNORECASE
)
# Where mail programs begin the message that is answered.
_HISTORY = "hr, #divRplyFwdMsg, #appendonsend, div[style*=border-top]"
_KEPT = "h1 h2 h3 h4 h5 h6 p div section article br blockquote ul ol li pre table tr td th caption"


def read(file: File) -> Iterator[Entry]:
    from bs4 import BeautifulSoup

    declared = re.search(rb"charset\s*=", file.data[:4000], re.IGNORECASE)
    page = BeautifulSoup(file.data if declared else file.text, "lxml")
    author = _attribute(page, "meta[name=author]", "content")
    url = _attribute(page, "link[rel=canonical]", "href")
    written = _attribute(
        page, "meta[property='article:published_time'], meta[name=date]", "content"
    )
    stated_at = None
    with suppress(ValueError):
        stated_at = Calendar(file.options.zone, None).read(written) if written else None
    for furniture in page.select("footer:not(article footer, main footer)"):
        furniture.extract()
    main = page.select("main, [role=main]")
    title = " ".join(tidy(page.title.get_text()).split()) if page.title else ""
    text = _lines(main[0] if len(main) == 1 else page, file.notices)
    if not text:
        raise file.unreadable("The page has no text. If a script draws it, save it as PDF.")
    if title and not re.search(r"(?m)^# ", text):
        text = f"# {title}\n\n{text}"
    link = url if url and url.startswith(("http://", "https://")) else None
    yield from document(file, text, author=author, stated_at=stated_at, url=link)


def to_text(markup: str, notices: Notices, *, reply: bool = False) -> str:
    """In a `reply`, all that stands below a rule is quoted."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<html>{markup}", "lxml")
    if reply and (border := page.select_one(_HISTORY)):
        _quote_from(border, page)
    return _lines(page, notices)


def _quote_from(border: "Tag", page: "BeautifulSoup") -> None:
    if border.find_parent("blockquote") or not border.find_previous(string=re.compile(r"\w")):
        return
    below = [border, *(later for tag in (border, *border.parents) for later in tag.next_siblings)]
    quote = page.new_tag("blockquote")
    quote.extend(below)
    page.append(quote)


def _attribute(page: "BeautifulSoup", selector: str, name: str) -> str | None:
    tag = page.select_one(selector)
    return str(tag.get(name, "")).strip() if tag else None


def _lines(root: "Tag", notices: Notices) -> str:
    from markdownify import MarkdownConverter

    for tag in root.select(_UNREAD):
        tag.extract()
    for tag in [*root.select(_UNSEEN), *root.find_all(style=_UNSEEN_STYLE)]:
        notices.left_out("struck or hidden text", count=bool(tag.extract().get_text().strip()))
    for tag in root.select("header, footer, aside, figure, figcaption, address, summary, dl"):
        tag.name = "div"
    for tag in root.select(".gmail_signature"):
        if tag.get_text().strip() and not root.select(".gmail_signature_prefix"):
            tag.insert(0, "--")
    for term in root.find_all("dt"):
        _join_definition(term)
    for table in root.find_all("table"):
        _shape_table(table)
    converter = MarkdownConverter(
        convert=_KEPT.split(),
        heading_style="atx",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        # A line break in the markup is only a space on the page.
        wrap=True,
        wrap_width=None,
    )
    return trim(re.sub(r"(?<=\S)  +", " ", tidy(converter.convert_soup(root))))


def _join_definition(term: "Tag") -> None:
    term.name = "div"
    if meaning := term.find_next_sibling("dd"):
        term.string = f"{term.get_text().strip().rstrip(':')}: {meaning.get_text().strip()}"
        meaning.extract()


def _shape_table(table: "Tag") -> None:
    """A table that only lays the page out becomes paragraphs."""
    rows = table.select(":scope > tr, :scope > * > tr")
    cells = [row.find_all(["td", "th"], recursive=False) for row in rows]
    for_layout = table.get("role") == "presentation" or table.find(["table", "blockquote"])
    if for_layout or all(len(row) < 2 for row in cells):
        for tag in [table, *rows, *(cell for row in cells for cell in row)]:
            tag.name = "div"
        return
    for row in cells:
        for cell in row:
            for block in cell.find_all(["p", "div", "li", "br"]):
                block.insert_after(" ")
            cell.string = " ".join(cell.get_text().split()).replace("|", "/")
    _fill_row_spans(rows)


def _fill_row_spans(rows: list["Tag"]) -> None:
    """Repeats a cell that spans rows, or the cells beside it would land in the wrong columns."""
    for number, row in enumerate(rows[:-1]):
        for column, cell in enumerate(row.find_all(["td", "th"], recursive=False)):
            span = str(cell.get("rowspan", ""))
            if span.isdecimal() and int(span) > 1:
                twin = copy(cell)
                twin["rowspan"] = str(int(span) - 1)
                below = rows[number + 1].find_all(["td", "th"], recursive=False)
                if column < len(below):
                    below[column].insert_before(twin)
                else:
                    rows[number + 1].append(twin)
