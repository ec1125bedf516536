"""What stands around a text, stating nothing: front matter, attendees, signatures and so on."""

import re
from collections.abc import Iterator

from extraction.text.front_matter import front_matter

_FIELD = re.compile(r"([\w-]+): +[^\s[{|>]")
_ABOUT_THE_FILE = re.compile(
    r"(nav|link)?title|authors?|date|updated|created|url|slug|permalink|layout|weight|draft|id"
    r"|description|tags|categor(y|ies)|last[_-]?(mod|upd).*|lang|status|cspell"
    r"|.*[_-](from|position|label)",
    re.IGNORECASE,
)
_ROLL = re.compile(
    r"[-*#\s]*(?:(?:missing |other )?attendees|attendance|in attendance|attending|participants"
    r"|(?:also |members |those )?present|apologies(?: for absence)?|absent|regrets|observers"
    r"|invitees|minutes by|note[- ]?taker|scribe)[*\s]*(?::[*\s]*(?P<names>.*))?",
    re.IGNORECASE,
)
_VERB = re.compile(r"\b(is|are|was|were|has|have|will|can|must|now)\b|\d|[a-z]{3}[.!?]$")
_CONTACT = re.compile(
    r"(?i:\b(tel(ephone)?|phone|mob(ile)?|cell|fax|direct|e-?mail|web|[tmefw])\.?:)\s*[+(\d\w]"
    r"|\+\d[\d ()-]{7,}|\(\d{3}\) ?\d{3}-\d{4}|\bwww\.|^\S+@\S+$"
)
_NAME = re.compile(r"[A-Z][\w'.-]*(?: (?:[A-Z][\w'.-]*|van|von|de|der)){1,3}")
_THIS_MAIL = re.compile(r"\bthis (e-?mail|message|communication|transmission)\b", re.IGNORECASE)
_SMALL_PRINT = re.compile(
    r"confidential|privileged|intended (solely|only|recipient|for the)|in error|addressee|viruses"
    r"|prohibited|unsubscribe|notify the sender|originated (from )?outside|do not click",
    re.IGNORECASE,
)
_LEGAL_LINE = re.compile(
    r"^\W*(you (are receiving|received) this (e-?mail|message) because|to unsubscribe\b"
    r"|please consider the environment)|registered in [\w ]+\W+(with )?(company )?(number|no\b)",
    re.IGNORECASE,
)
_SIGNATURE_LINES = 8
_LONGEST_ROLL = 100


def furniture(lines: list[str]) -> set[int]:
    """The numbers of such lines."""
    found = {*_front_matter(lines), *_rolls(lines), *_small_print(lines)}
    return found | set(_contact_block(lines, found))


def _front_matter(lines: list[str]) -> Iterator[int]:
    """All of it but the plain fields that are about the subject, such as `owner: Ada`."""
    front = front_matter("\n".join(lines[:200]))
    for number, line in enumerate(front.split("\n") if front else ()):
        field = _FIELD.match(line)
        if not field or _ABOUT_THE_FILE.fullmatch(field[1]):
            yield number


def _rolls(lines: list[str]) -> Iterator[int]:
    """Who was at a meeting, on the line of the label or on those under it."""
    for number, line in enumerate(lines):
        if not (roll := _ROLL.fullmatch(line)):
            continue
        if roll["names"]:
            yield from [number] * _is_names(roll["names"])
        elif listed := list(_names_under(lines, number)):
            yield from (number, *listed)


def _names_under(lines: list[str], label: int) -> Iterator[int]:
    begun = False
    for number in range(label + 1, min(label + _LONGEST_ROLL, len(lines))):
        line = lines[number].strip()
        if (begun and not line) or line.startswith("#") or (line and not _is_names(line)):
            return
        if line:
            begun = True
            yield number


def _is_names(text: str) -> bool:
    bare = re.sub(r"^\d+[.)] |\([^()]*\)|[<[]\S*[]>]|@\S+", "", text).strip()
    names = re.split(r"[,;:–]| - | and ", bare.removesuffix(".") if "," in bare else bare)
    return all(len(name.split()) <= 5 and not _VERB.search(name) for name in names)


def _paragraphs(lines: list[str]) -> Iterator[range]:
    start = 0
    for number, line in enumerate([*lines, ""]):
        if not line.strip():
            yield from filter(None, [range(start, number)])
            start = number + 1


def _small_print(lines: list[str]) -> Iterator[int]:
    """From the line where it begins, since it may follow the author's words without a gap."""
    for paragraph in _paragraphs(lines):
        text = " ".join(lines[number] for number in paragraph)
        signs = {match[0].lower() for match in _SMALL_PRINT.finditer(text)}
        opening = _THIS_MAIL if len(signs) > 1 else _LEGAL_LINE
        first = next((number for number in paragraph if opening.search(lines[number])), None)
        if first is None:
            continue
        # It is furniture only beside other words, and not on a line with the author's own.
        beside = any(map(str.strip, [*lines[:first], *lines[paragraph.stop :]]))
        if beside and not re.search(r"[a-z][.!?] ", opening.split(lines[first])[0]):
            yield from range(first, paragraph.stop)


def _contact_block(lines: list[str], other: set[int]) -> Iterator[int]:
    """A signature with no sign-off: after the last sentence, a name and how to reach it."""
    written = [n for n, line in enumerate(lines) if line.strip() and n not in other]
    for place in range(max(1, len(written) - _SIGNATURE_LINES), len(written) - 1):
        above, name, *rest = (lines[number].strip(" *") for number in written[place - 1 :])
        sentences = any(re.search(r"\b(is|are|has|will)\b|[$£€]", line) for line in rest)
        signed = above.endswith((".", "!", "?")) and _NAME.fullmatch(re.split(r" \||,", name)[0])
        if signed and any(map(_CONTACT.search, rest)) and not sentences:
            yield from written[place:]
            return
