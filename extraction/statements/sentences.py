"""Where sentences end, by full stops and by line breaks that are not mere wrapping."""

import re
from collections.abc import Iterator

from extraction.candidates import Span
from extraction.statements.markup import HIDDEN
from extraction.vocabulary.lexicon import listed

LONGEST = 600
_WRAPPED_WIDTH = 55
_GAP = re.compile(rf"[.!?…]+[\"'”’)]*{HIDDEN}*(?=\s)|\n")
_ABBREVIATIONS = listed("grammar", "lists", "abbreviations")
_OPEN_ENDED = listed("statements", "open_ended")
_OWN_LINE = re.compile(r"\||\d+(\.\d+)+\.? |\(?[a-z]\) |[A-Z][\w ]{0,24}: ")
_AROUND = 120


def sentences(text: str) -> list[Span]:
    """Of a masked text. Together they cover all its words."""
    ends = [gap.end() for gap in _GAP.finditer(text) if _ends(text, gap)]
    spans = map(Span, [0, *ends], [*ends, len(text)])
    return [piece for span in spans for piece in _pieces(text, span)]


def _ends(text: str, gap: re.Match[str]) -> bool:
    before = text[max(gap.start() - _AROUND, 0) : gap.start()].rpartition("\n")[2]
    after = text[gap.end() : gap.end() + _AROUND].replace(HIDDEN, "").lstrip(" \t\r")
    last = (before.replace(HIDDEN, "").split() or [""])[-1].lstrip("(\"'")
    if gap[0] == "\n":
        return not _is_wrap(len(before), last, after)
    if gap[0].rstrip(HIDDEN) != ".":
        return True
    following = after.lstrip()[:1]
    if last.lower() in _ABBREVIATIONS:
        # "80 ms." is a unit, and "Ms." a title.
        return last == "ms" and bool(re.search(r"\d ms$", before))
    if re.fullmatch(r"(?:[A-Za-z]\.)+[A-Za-z]|etc|Inc|Ltd|Co|No|[A-Z][a-z]{2}", last):
        if last in ("U.S", "U.K") or following.isdigit():
            return False
        return following.isupper() or not re.search(r"\.|etc|Inc|Ltd|Co$", last)
    return not re.fullmatch(r"[A-Z]", last) or _is_label(before)


def _is_label(before: str) -> bool:
    """The "B" of "Room B." is no initial."""
    return "".join(before.lower().split()[-2:-1]) in listed("statements", "lettered")


def _is_wrap(width: int, last: str, after: str) -> bool:
    if not last or after[:1] in "\n" or last.endswith((":", "|")) or _OWN_LINE.match(after):
        return False
    if last.lower() in _OPEN_ENDED:
        return True
    return width >= _WRAPPED_WIDTH or (width > 25 and last[-1] == "," and after[0].islower())


def _pieces(text: str, span: Span) -> Iterator[Span]:
    """Speech with no full stop is cut at a comma, or else a space."""
    start = span.start
    while start < span.end:
        end = span.end
        if len(text[start:end][: 4 * LONGEST].replace(HIDDEN, "")) > LONGEST:
            cuts = (text.rfind(mark, start + LONGEST // 2, start + LONGEST) for mark in ";, ")
            end = next((cut + 1 for cut in cuts if cut > 0), start + LONGEST)
        piece = text[start:end]
        if re.search(r"\w", piece):
            lead = len(piece) - len(piece.lstrip(f" \t\r\n{HIDDEN}"))
            yield Span(start + lead, start + len(piece.rstrip()))
        start = end
