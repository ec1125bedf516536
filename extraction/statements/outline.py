"""Reads a text as CommonMark, and gives each statement its headings, lead-in and column names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from extraction.candidates import Span
from extraction.statements.markup import masked, plain
from extraction.statements.sentences import sentences
from extraction.text.front_matter import front_matter

_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_TITLE = re.compile(r"^\**(?:title|subject)(?::| =)\**[ \t]*(?:(?:re|fwd?): *)*(.+)", re.I | re.M)
_BOLD_LINE = re.compile(r"\s*(\*\*|__)[^\n*_]{1,80}\1:?\s*")
_WRAP_IN_ITEM = re.compile(r"(?<![:|\s])\r?\n(?= {2,}[a-z]+\b(?![):]))")
_BOLD_LEVEL = 7
_MOST_UNDER = 220
LONGEST_PART = 160


@dataclass(frozen=True, slots=True)
class Statement:
    span: Span
    text: str
    """Without markup. A table row is "Header: cell; Header: cell"."""
    headings: tuple[str, ...] = ()
    lead: str = ""
    """What introduces its list."""
    under: str = ""
    """The start of the list that it introduces, which may complete it or take it back."""
    block: int = 0
    """Shared by the sentences of one paragraph."""
    row: bool = False

    def context(self, author: str, title: str, *, lead: bool = True) -> str:
        """What the judge is told of where it stands."""
        parts = [author, title, *self.headings[-2:], self.lead if lead else ""]
        return " > ".join(part[-LONGEST_PART:].rstrip(":") for part in parts if part)


@dataclass
class Outline:
    text: str
    title: str = ""
    statements: list[Statement] = field(default_factory=list)
    title_line: Statement | None = None
    labels: list[Statement] = field(default_factory=list)
    """Headings, and the rows of tables of two columns as "Name: value". They state nothing."""
    _headings: dict[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._starts = [0, *(m.end() for m in re.finditer(r"\r\n?|\n", self.text)), len(self.text)]
        front = front_matter(self.text)
        head = front or self.text.lstrip().partition("\n\n")[0][:600]
        if named := _TITLE.search(head):
            self.title = _inline(named[1]).strip("\"'")
            start = self.text.index(head) + named.start(1)
            self.title_line = Statement(Span(start, start + len(named[1])), self.title)
        if front:
            self._paragraph(Span(3, len(front) - 3), "", by_line=True)
        body = re.sub(r"[^\r\n]", " ", front) + self.text[len(front) :]
        tree = SyntaxTreeNode(_PARSER.parse(body))
        headings = [node for node in tree.children if node.type == "heading"]
        # A title comes first, and is a top heading or above all the others.
        if headings and headings[0] is tree.children[0] and not self.title:
            first, *others = headings
            if first.tag == "h1" or all(first.tag < other.tag for other in others):
                self.title = _inline(first.children[0].content)
                self.title_line = Statement(self._span(first), self.title)
        self._walk(tree, "")

    def _span(self, node: SyntaxTreeNode) -> Span:
        first, last = node.map or (0, 0)
        return Span(self._starts[first], self._starts[last])

    def _walk(self, parent: SyntaxTreeNode, lead: str) -> None:
        for node in parent.children:
            span = self._span(node)
            if node.type == "heading":
                self._heading(int(node.tag[1]), span, node.children[0].content)
            elif node.type in ("bullet_list", "ordered_list", "table", "fence"):
                self._introduced(node, lead)
            elif node.type in ("list_item", "blockquote"):
                self._walk(node, lead)
            elif parent.is_root and _BOLD_LINE.fullmatch(span.of(self.text)):
                self._heading(_BOLD_LEVEL, span, span.of(self.text))
            else:
                self._paragraph(span, lead)

    def _heading(self, level: int, span: Span, raw: str) -> None:
        words = plain(masked(raw))
        # A line above a rule of dashes is a heading to CommonMark, and a sentence to its writer.
        if words.endswith((".", "!")) or len(words.split()) > 12:
            self._paragraph(span, "")
            return
        above = {k: v for k, v in self._headings.items() if k < level}
        self.labels.append(Statement(span, words, tuple(above.values())))
        if self.title not in (words, _inline(raw)):
            self._headings = above | {level: words}

    def _introduced(self, node: SyntaxTreeNode, outer: str) -> None:
        above, count = node.previous_sibling, len(self.statements)
        last = self.statements[-1] if count and above and above.type == "paragraph" else None
        last = last if last and above and last.span.start >= self._span(above).start else None
        nested = bool(node.parent and node.parent.type == "list_item")
        leads = last and (nested or not last.text.endswith(".") or "following" in last.text)
        lead = last.text if last and leads else outer
        if node.type == "table":
            self._table(node, lead)
        elif node.type == "fence":
            span = self._span(node)
            start = self._starts[(node.map or (0,))[0] + 1]
            self._paragraph(Span(start, span.end), lead, by_line=True)
        else:
            self._walk(node, lead)
        if last and leads and node.type != "table":
            self.statements[count - 1] = replace(last, under=_first_of(self.statements[count:]))

    def _table(self, table: SyntaxTreeNode, lead: str) -> None:
        header, *rows = (row for part in table.children for row in part.children)
        names = list(_cells(header))
        for row in (header, *rows) if len(names) == 2 else ():
            words = ": ".join(cell.rstrip(":") for cell in _cells(row))
            self.labels.append(Statement(self._span(row), words, tuple(self._headings.values())))
        for row in rows:
            cells = (f"{n}: {c}" if n else c for n, c in zip(names, _cells(row), strict=True) if c)
            span = self._span(row)
            end = span.start + len(span.of(self.text).rstrip())
            self._add(Span(span.start, end), "; ".join(cells), lead, span.start, row=True)

    def _paragraph(self, span: Span, lead: str, *, by_line: bool = False) -> None:
        raw = span.of(self.text)
        text = masked(raw if by_line else _WRAP_IN_ITEM.sub(lambda end: " " * len(end[0]), raw))
        lines = [Span(*m.span()) for m in re.finditer(r"\S.*", text)]
        for part in lines if by_line else sentences(text):
            words = plain(part.of(text)).strip("| ").replace("|", " ")
            self._add(Span(span.start + part.start, span.start + part.end), words, lead, span.start)
            if words.endswith(":") and len(words.split()) <= 6:
                lead = words

    def _add(self, span: Span, words: str, lead: str, block: int, *, row: bool = False) -> None:
        if re.search(r"\w", words):
            headings = tuple(self._headings.values())
            self.statements.append(Statement(span, words, headings, lead, block=block, row=row))


def _cells(row: SyntaxTreeNode) -> Iterator[str]:
    return (_inline(cell.children[0].content) for cell in row.children)


def _inline(raw: str) -> str:
    """In a cell or a title, a leading "1." or "-" marks no list."""
    return plain(masked(f"|{raw}")[1:])


def _first_of(items: list[Statement]) -> str:
    taken: list[str] = []
    for item in items:
        if sum(map(len, taken)) + len(item.text) > _MOST_UNDER:
            break
        taken.append(item.text)
    return "; ".join(taken)
