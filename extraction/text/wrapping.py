"""Joins the lines of a paragraph or a list item that were broken only to fit a width."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt

WRAPPED_WIDTH = 55
_FIELD = re.compile(r"\s*[\w*][\w *'-]{0,30}:\**\s|.*\||@")


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable(["inline", "code", "lheading"])


def unwrapped(own: str, text: str) -> str:
    """`own` is `text` with some of it blanked. Offsets are unchanged."""
    if "\n" not in text:
        return own
    lines, written = own.split("\n"), text.split("\n")
    joins = {n for n in _soft_breaks(written) if lines[n].strip() and lines[n + 1].strip()}
    return "".join(line + (" " if n in joins else "\n") for n, line in enumerate(lines))[:-1]


def _soft_breaks(lines: list[str]) -> Iterator[int]:
    """The lines that go on in the next. In a chat, most line ends are meant."""
    for token in _parser().parse("\n".join(line.replace("\r", "") for line in lines)):
        if token.type != "paragraph_open" or not token.map:
            continue
        first, end = token.map
        ends_a_sentence = lines[end - 1].rstrip(" \r*)\"'").endswith((".", "!", "?", ":"))
        for number in range(first, end - 1):
            line, following = lines[number].rstrip(), lines[number + 1]
            if line.endswith((".", "!", "?")) or _FIELD.match(following):
                continue
            hanging = token.level > 0 and following.startswith("  ")
            if hanging or (ends_a_sentence and _is_full(line, following, lines[first:end])):
                yield number


def _is_full(line: str, following: str, paragraph: list[str]) -> bool:
    """Whether the next word would not have fitted."""
    width = len(line) + 1 + len(following.split()[0]) if following.strip() else 0
    return len(line) > WRAPPED_WIDTH + 5 and max(map(len, paragraph)) < width <= 130
