"""Hides markup without moving a character, so that a statement's span is exact."""

import html
import re

HIDDEN = "\0"
_MARKUP = re.compile(
    r"""<!--.*?--> | ~~[^~]+~~ | <(?P<struck>del|s|strike)>.*?</(?P=struck)>
    | !\[[^][]*\]\([^()]*\) | \{%.{0,200}?%\} | \{:[^{}]*\} | \[![A-Z]+\] | \[\^\w+\]
    | \]\((?:[^()\n]|\([^()\n]*\))*\) | \]\[[^][\n]*\] | [][]
    | <mailto: | <(?=https?:|[\w.+-]+@) | </?(?!br\b)[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>
    | \*+(?=\S) | (?<=\S)\*+ | `+ | (?<!\w)_+(?=\S) | (?<=\S)_+(?!\w) | \\(?=[^\w\s])""",
    re.VERBOSE | re.DOTALL,
)
_LINE_MARKS = re.compile(r"^[ \t>]*(?:(?:[-*+•–·▪]|\d{1,2}[.)]|#{1,6})[ \t]+(?:\[[ x]\] )?)*", re.M)
_BREAK = re.compile(r"<br\s*/?>|(?<=\S)>(?=[\s.,;)]|$)")
_TYPOGRAPHY = str.maketrans("’‘“”", "''\"\"")


def masked(raw: str) -> str:
    """Struck text, comments and links' targets go with the marks."""
    return _MARKUP.sub(_hide, _LINE_MARKS.sub(_hide, raw))


def _hide(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", HIDDEN, match[0])


def plain(text: str) -> str:
    """The words of a masked text, on one line."""
    words = html.unescape(_BREAK.sub(" ", text.replace(HIDDEN, ""))).translate(_TYPOGRAPHY)
    return " ".join(words.split())
