"""Marks what a mail quotes with `>`, whichever way its client set the quote off."""

import re

from extraction.text.mail_headers import LOOK_AHEAD, opens_headers

_RULE = re.compile(
    r"-{2,} ?(original (message|appointment)|forwarded (message|by .*)|ursprüngliche nachricht"
    r"|message d'origine|mensaje original) ?-{2,}|begin forwarded message:",
    re.IGNORECASE,
)
_WROTE = re.compile(r"(wrote|writes|schrieb\b.*|a écrit ?|escribió|schreef\b.*|ha scritto):$")
_OPENS = re.compile(r"(On|Am|Le|El|Op|Il|\w+,) .*\d|\d")
_DATED = re.compile(r"\d\d?:\d\d|\d{4}")


def mark_quotes(text: str) -> str:
    lines = text.split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    for place, number in enumerate(filled):
        line = lines[number].strip()
        if line.startswith(">"):
            continue
        following = [lines[later].strip() for later in filled[place + 1 : place + LOOK_AHEAD]]
        first = _attribution(lines, number, following)
        if first is not None and following[0].startswith(">"):
            # The author may answer below or between the quotes, so only this line is marked.
            lines[first : number + 1] = _quoted(lines[first : number + 1])
        elif first is not None or _RULE.fullmatch(line) or opens_headers([line, *following]):
            start = number if first is None else first
            return "\n".join(lines[:start] + _quoted(lines[start:]))
    return "\n".join(lines)


def _attribution(lines: list[str], number: int, following: list[str]) -> int | None:
    """Where an "On Monday, Jo wrote:" that ends on this line begins. It may be wrapped."""
    line = lines[number].strip()
    if not following or not line.endswith(":"):
        return None
    for first in (number, number - 1):
        whole = " ".join(lines[max(first, 0) : number + 1]).strip()
        # In any language, a dated line with an address that stands right above a quote.
        telling = _WROTE.search(whole) or ("@" in whole and following[0].startswith(">"))
        if len(whole) < 400 and telling and _OPENS.match(whole) and _DATED.search(whole):
            return max(first, 0)
    return None


def _quoted(lines: list[str]) -> list[str]:
    last = max((number for number, line in enumerate(lines) if line.strip()), default=0)
    return [f"> {line}" for line in lines[: last + 1]] + lines[last + 1 :]
