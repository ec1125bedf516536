"""PDF: printed lines put back together as paragraphs, headings and tables."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from itertools import pairwise
from statistics import median
from typing import TYPE_CHECKING, Any

from extraction.documents import Entry
from extraction.files.file import File, tidy
from extraction.files.parts import document

if TYPE_CHECKING:
    from pdfplumber.page import Page

_ITEM = re.compile(r"[-–•◦▪●*\uf0b7] |\(cid:127\) ")
_OWN_LINE = re.compile(r"- |\d+[.)] |[A-Z][\w ]{0,30}: ")
_PAGE_NUMBER = re.compile(r"(page )?\d{1,4}( ?(of|/) ?\d+)?", re.IGNORECASE)
# In heights of the type.
_CELL_GAP = 2.0
_PARAGRAPH_GAP = 0.7


@dataclass(slots=True)
class Line:
    cells: list[str]
    top: float
    bottom: float
    ruled: bool = False
    left: float = 0

    @property
    def height(self) -> float:
        return self.bottom - self.top


def read(file: File) -> Iterator[Entry]:
    import pdfplumber
    from pdfminer.pdfdocument import PDFEncryptionError
    from pdfplumber.utils.exceptions import PdfminerException

    try:
        with pdfplumber.open(io.BytesIO(file.data)) as pdf:
            pages = [_page(page) for page in pdf.pages]
            properties = {key: value for key, value in pdf.metadata.items() if type(value) is str}
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            raise file.unreadable("It is encrypted. Save a copy without a password.") from None
        raise file.unreadable("It is damaged or cut off, or not a PDF.") from None
    text = tidy(_text([line for page in _without_margins(pages) for line in page]))
    if not re.search(r"\w", re.sub(r"\(cid:\d+\)", "", text)):
        raise file.unreadable("It has no text: it seems to be a scan. Run OCR on it first.")
    if blank := [str(number) for number, page in enumerate(pages, 1) if page is None]:
        file.skip(file.unreadable(f"Pages with no text, perhaps scans: {', '.join(blank[:20])}."))
    written = properties.get("ModDate") or properties.get("CreationDate", "")
    saved_at = _moment(written, file.options.zone)
    yield from document(file, text, author=properties.get("Author"), saved_at=saved_at)


def _page(page: "Page") -> list[Line] | None:
    """None for a page that is only a picture."""
    printed = page.filter(_first_strikes())
    tables = [table for table in printed.find_tables() if len(table.rows) > 1 < len(table.columns)]
    unplaced = dict(enumerate(tables))
    lines: list[Line] = []
    right = 0.0
    for word in printed.extract_words(use_text_flow=True, x_tolerance_ratio=0.15):
        inside = next((n for n, table in enumerate(tables) if _within(word, table.bbox)), None)
        if inside is None:
            _place(word, lines, right)
            right = word["x1"]
        elif table := unplaced.pop(inside, None):
            for row in table.extract(x_tolerance_ratio=0.15):
                cells = [" ".join((cell or "").split()) for cell in row]
                lines.append(Line(cells, table.bbox[1], table.bbox[3], ruled=True))
    scanned = not lines and bool(page.images)
    page.close()
    return None if scanned else lines


def _first_strikes() -> Callable[[dict[str, Any]], bool]:
    """Some programs make bold by printing each letter again, a hair further on.

    pdfplumber's `dedupe_chars` takes time by the square of a page's letters.
    """
    seen: dict[tuple[str, int], list[dict[str, Any]]] = defaultdict(list)

    def is_first(item: dict[str, Any]) -> bool:
        if item["object_type"] != "char":
            return True
        text, line, near = item["text"], round(item["top"]), min(0.5 * item["width"], 1.5)
        earlier = (char for top in (line - 1, line, line + 1) for char in seen[text, top])
        if any(abs(char["x0"] - item["x0"]) < near for char in earlier):
            return False
        seen[text, line].append(item)
        return True

    return is_first


def _within(word: dict[str, Any], box: tuple[float, float, float, float]) -> bool:
    middle = (word["top"] + word["bottom"]) / 2
    return bool(box[0] - 1 <= word["x0"] <= box[2] and box[1] <= middle <= box[3])


def _place(word: dict[str, Any], lines: list[Line], right: float) -> None:
    last = lines[-1] if lines and not lines[-1].ruled else None
    if not last or not last.top <= (word["top"] + word["bottom"]) / 2 <= last.bottom:
        lines.append(Line([word["text"]], word["top"], word["bottom"], left=word["x0"]))
    elif word["x0"] - right > _CELL_GAP * last.height and not _is_label(last.cells[-1]):
        last.cells.append(word["text"])
    else:
        last.cells[-1] += f" {word['text']}"


def _is_label(text: str) -> bool:
    return text.endswith(":") or bool(
        _ITEM.fullmatch(f"{text} ") or re.fullmatch(r"[\d.]+\.", text)
    )


def _without_margins(pages: list[list[Line] | None]) -> Iterator[list[Line]]:
    """Drops page numbers, and running heads after their first appearance."""
    edges = Counter(
        cells for page in pages if page for cells in {tuple(page[0].cells), tuple(page[-1].cells)}
    )
    seen: set[tuple[str, ...]] = set()
    for page in filter(None, pages):
        kept = []
        for line in page:
            cells = tuple(line.cells)
            if (line is page[0] or line is page[-1]) and not line.ruled:
                if _PAGE_NUMBER.fullmatch(" ".join(cells)) or (edges[cells] > 2 and cells in seen):
                    continue
                seen.add(cells)
            kept.append(line)
        yield kept


def _text(lines: list[Line]) -> str:
    usual = median([line.height for line in lines if not line.ruled] or [0.0])
    nothing = Line([""], 0, 0)
    out: list[str] = []
    margins: list[float] = []
    for (above, line), below in zip(
        pairwise([nothing, *lines]), [*lines[1:], nothing], strict=False
    ):
        text = _ITEM.sub("- ", " ".join(line.cells), 1) if _ITEM.match(line.cells[0]) else None
        text = text or " ".join(line.cells)
        row = "| " + " | ".join(cell.replace("|", "/") for cell in line.cells) + " |"
        if _one_table(above, line):
            out.append(f"\n{row}")
        elif _one_table(line, below):
            out.append(f"\n\n{row}\n|{' --- |' * len(line.cells)}")
        elif line.height > 1.25 * usual and len(text) < 100:
            out.append(f"\n\n# {text}")
        elif out and _runs_on(above, line, text):
            broken = re.search(r"[a-z]-$", out[-1]) and text[0].islower()
            out[-1] = out[-1][:-1] if broken else f"{out[-1]} "
            out.append(text)
        else:
            item = text.startswith("- ")
            margins = [left for left in margins if item and left < line.left - 5]
            out.append(("\n" if _close(above, line) else "\n\n") + "  " * len(margins) + text)
            margins += [line.left] * item
    return "".join(out)


def _one_table(above: Line, line: Line) -> bool:
    same = line.top == above.top if line.ruled else line.top - above.bottom < 2 * line.height
    return len(above.cells) == len(line.cells) > 1 and above.ruled == line.ruled and same


def _close(above: Line, line: Line) -> bool:
    return abs(line.top - above.bottom) < _PARAGRAPH_GAP * line.height


def _runs_on(above: Line, line: Line, text: str) -> bool:
    """Whether the line break is only where the page's width ran out."""
    before = above.cells[-1]
    if text.startswith("- ") or len(above.cells) > 1 or abs(above.height - line.height) > 1.5:
        return False
    unfinished = not before.endswith((".", "!", "?", ":"))
    if text[0].islower():
        return unfinished or _close(above, line)
    near = 0 < line.top - above.top < 2.5 * line.height
    hanging = _ITEM.match(before) and line.left > above.left + 2 and _close(above, line)
    return bool(hanging or (unfinished and near and len(before) > 45)) and not _OWN_LINE.match(text)


def _moment(written: str, zone: tzinfo) -> datetime | None:
    match = re.match(r"(?:D:)?(\d{8})(\d{6})(Z|[+-]\d\d'?\d\d)?", written)
    if not match:
        return None
    try:
        moment = datetime.fromisoformat(f"{match[1]}T{match[2]}{match[3] or ''}".replace("'", ""))
    except ValueError:
        return None
    # Reproducible builds and unset clocks stamp a file with 1970.
    return moment.replace(tzinfo=moment.tzinfo or zone) if moment.year > 1990 else None
