"""PPTX: a heading for each slide, then its text, tables and charts in reading order."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from extraction.documents import Entry
from extraction.files import markdown
from extraction.files.file import File, tidy
from extraction.files.office import open_package, properties_of
from extraction.files.parts import document

_FURNITURE = ("SLIDE_NUMBER", "FOOTER", "DATE", "HEADER")
_BULLETED = ("BODY", "OBJECT")


def read(file: File) -> Iterator[Entry]:
    from pptx import Presentation

    with open_package(file) as package:
        properties = properties_of(file, package)
        commented = sum(name.startswith("ppt/comments/") for name in package.namelist())
    file.notices.left_out("comments", count=commented)
    blocks: list[str] = []
    for number, slide in enumerate(Presentation(io.BytesIO(file.data)).slides, 1):
        if slide.element.get("show") in ("0", "false"):
            file.notices.left_out("hidden slides", [f"Slide {number}"])
        else:
            blocks += _slide(file, slide, number, first=not blocks)
    if not blocks:
        raise file.unreadable("The slides have no text. Pictures of text are not read.")
    text = tidy("\n\n".join(blocks))
    yield from document(file, text, author=properties.author, saved_at=properties.saved_at)


def _slide(file: File, slide: Any, number: int, *, first: bool) -> list[str]:
    title = slide.shapes.title
    titled = title is not None and title.has_text_frame
    heading = " ".join(_words(file, p) for p in title.text_frame.paragraphs) if titled else ""
    body = list(filter(None, _shapes(file, (shape for shape in slide.shapes if shape != title))))
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes is not None and (spoken := _paragraphs(file, notes, bulleted=False)):
        body += ["### Speaker's notes", spoken]
    if not heading.strip() and not body:
        return []
    return [f"{'#' if first else '##'} {heading.strip() or f'Slide {number}'}", *body]


def _shapes(file: File, shapes: Iterable[Any]) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        role = shape.placeholder_format.type.name if shape.is_placeholder else ""
        if role in _FURNITURE:
            continue
        if hasattr(shape, "shapes"):
            yield from _shapes(file, shape.shapes)
        elif shape.has_text_frame:
            yield _paragraphs(file, shape.text_frame, bulleted=role in _BULLETED)
        elif getattr(shape, "has_table", False):
            rows = [[_cell(file, cell) for cell in row.cells] for row in shape.table.rows]
            yield markdown.table(rows)
        elif getattr(shape, "has_chart", False):
            yield from _chart(file, shape.chart)
        elif not shape.element.tag.endswith("}cxnSp"):
            file.notices.left_out("pictures and diagrams")


def _cell(file: File, cell: Any) -> str:
    return " ".join(_words(file, paragraph) for paragraph in cell.text_frame.paragraphs)


def _chart(file: File, chart: Any) -> list[str]:
    try:
        return list(map(_plot, chart.plots))
    except (ValueError, NotImplementedError):
        # python-pptx does not know every kind of chart.
        file.notices.left_out("pictures and diagrams")
        return []


def _plot(plot: Any) -> str:
    series = list(plot.series)
    columns = [["" if value is None else f"{value:.15g}" for value in s.values] for s in series]
    rows = [[str(cell) for cell in row] for row in zip(plot.categories, *columns, strict=False)]
    return markdown.table([["", *(each.name for each in series)], *rows]) if rows else ""


def _paragraphs(file: File, frame: Any, *, bulleted: bool) -> str:
    text, levels = "", list[int]()
    for paragraph in frame.paragraphs:
        if not (words := _words(file, paragraph)):
            continue
        if _is_item(paragraph, bulleted):
            # A list that skips a level would be a block of code in Markdown.
            gap, levels = "\n" * (not levels), [n for n in levels if n < paragraph.level]
            text += f"\n{gap}{'  ' * len(levels)}- {words}"
            levels.append(paragraph.level)
        else:
            text, levels = f"{text}\n\n{words}", []
    return text.strip()


def _is_item(paragraph: Any, bulleted: bool) -> bool:
    marks = {mark.tag.rpartition("}")[2] for mark in paragraph._p.iterfind("{*}pPr/*")}
    return "buNone" not in marks and (bulleted or bool(marks & {"buChar", "buAutoNum"}))


def _words(file: File, paragraph: Any) -> str:
    for run in paragraph.runs:
        if run.font._element.get("strike", "noStrike") != "noStrike":
            file.notices.left_out("struck or hidden text")
            run.text = ""
    return " ".join(paragraph.text.split())
