"""What a record says of its own standing: its status, and which records it supersedes."""

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import pairwise

from extraction.statements.outline import Outline, Statement
from extraction.text.front_matter import front_matter
from extraction.vocabulary.lexicon import listed


class Status(StrEnum):
    IN_FORCE = "IN_FORCE"
    SUPERSEDED = "SUPERSEDED"
    NOT_ADOPTED = "NOT_ADOPTED"


Stated = tuple[str, Statement]
"""Some words, and the line that they stand in."""

_STATUSES = {
    word: status for status in Status for word in listed("statements", status.name.lower())
}
_AFTER_A_STATUS = listed("statements", "after_a_status")
_STATUS = re.compile(r"(?:status|state)\s*[:=]\s*(.+)", re.I)
_SUPERSEDES = re.compile(r"(?:\b(?:super[sc]edes|obsoletes)\b|^replaces(?= ?[:=]))[ :=]*(.*)", re.I)
_SUCCEEDED = re.compile(
    r"(?<!be )(?<!not )\b(?:super[sc]eded|obsoleted|replaced)[ _-]by\b\W*+(?!n/a|no|null|tb[cd])\w",
    re.I,
)
_BANNER = re.compile(
    r"(?:\w+: )?\W*this (?:adr|rfc|decision|document|page|policy|proposal|record)(?: record)?"
    r" (?:is|was|has been) (?:now )?(\w+)",
    re.I,
)
_IN_PART = re.compile(r"\bpart(s|ly|ially)?\b", re.I)
_ABOUT_ITSELF = re.compile(r"meta ?data|document (control|details|information)", re.I)
# "[Draft] Leave", "Leave (rejected)", "Draft: Leave", "Leave - draft", "leave-DRAFT"
_MARKS = (
    r"[(\[](\w+)(?: by [^])]*)?[])]",
    r"^(\w+)(?::| [-–—]) ",
    r" [-–—] (\w+)$",
    r"^(?=.*[a-z])([A-Z]+)[ _-]|[a-z\d][ _-]([A-Z]+)$",
)


def status_of(outline: Outline) -> tuple[Status, Statement | None]:
    """The last word on it counts, except that nothing brings back what is superseded."""
    status, line = Status.IN_FORCE, None
    for words, each in [*_marked(outline), *_stated(outline), *_banners(outline)]:
        if (said := _meaning(words)) and status != Status.SUPERSEDED:
            status, line = said, None if said == Status.IN_FORCE else each
    return status, line


def mark_in(name: str) -> str | None:
    """A status that is set apart in a title or a file's name. "Draft beer prices" has none."""
    words = ("".join(m.groups("")).lower() for form in _MARKS for m in re.finditer(form, name))
    # "Proposal: Elm" names a kind of document, which may long have been accepted.
    return next((word for word in words if word in _STATUSES and word != "proposal"), None)


def citations(outline: Outline) -> Iterator[Stated]:
    """The records that it supersedes, as it cites them."""
    for line in (*outline.labels, *outline.statements):
        if _IN_PART.search(line.text):
            continue
        said = _SUPERSEDES.search(line.text)
        above = (_SUPERSEDES.match(label) for label in (line.lead, *line.headings[-1:]))
        if said and said[1]:
            yield said[1], line
        elif any(label and not label[1] for label in above) and not re.match(r"\S+:", line.text):
            yield line.text, line


def _meaning(said: str) -> Status | None:
    words = re.findall(r"[a-z]+", said.lower())
    first, second, *_ = *words, "", ""
    if first == "not" and _STATUSES.get(second) == Status.IN_FORCE:
        return Status.NOT_ADOPTED
    status = _STATUSES.get(first)
    if status and _SUCCEEDED.search(said) and not _IN_PART.search(said):
        return Status.SUPERSEDED
    # Under a report's "Status", "Replaced the router" and "Draft sent to Elm" are news.
    goes_on = len(words) > 2 and re.search(rf"{first} {second}", said.lower())
    is_news = goes_on and second not in _AFTER_A_STATUS and not first.startswith("super")
    return None if is_news and status != Status.IN_FORCE else status


def _marked(outline: Outline) -> list[Stated]:
    line = outline.title_line
    mark = line and mark_in(line.span.of(outline.text).strip("#=-*\"' \n"))
    return [(mark, line)] if mark and line else []


def _stated(outline: Outline) -> list[Stated]:
    body = len(front_matter(outline.text))
    in_front = [line for line in outline.statements if line.span.start < body]
    return _keyed(in_front)[:1] + _in_body(outline.statements[len(in_front) :], outline.labels)


def _in_body(lines: list[Statement], labels: list[Statement]) -> list[Stated]:
    """Where several things each have a status, none of them is the document's."""
    section = [s for s in lines if s.headings and s.headings[-1].strip(":").lower() == "status"]
    if len({line.headings for line in section}) == 1:
        return [(line.text, line) for line in section]
    labelled = _keyed(labels)
    if len(labelled) == 1 and _is_on_top(labelled[0][1]) and _meaning(labelled[0][0]):
        return labelled
    keyed = _keyed(lines)
    keyed += [(b.text, b) for a, b in pairwise(lines) if a.text.strip(":").lower() == "status"]
    return keyed if len(keyed) == 1 and len(keyed[0][1].headings) < 2 else []


def _keyed(lines: list[Statement]) -> list[Stated]:
    return [(said[1], line) for line in lines if (said := _STATUS.fullmatch(line.text))]


def _banners(outline: Outline) -> Iterator[Stated]:
    """ "Superseded by: 7", or "This policy is obsolete", above the first section."""
    for line in filter(_is_on_top, (*outline.labels, *outline.statements)):
        said = _BANNER.match(line.text)
        ended = said and _STATUSES.get(said[1].lower()) == Status.SUPERSEDED
        unconditional = not re.search(r"\b(when|if|once|each|every)\b", line.text)
        opens = _SUCCEEDED.match(line.text) and not line.text.lower().startswith("replaced by ")
        if (opens or (ended and unconditional)) and not _IN_PART.search(line.text):
            yield "superseded", line


def _is_on_top(line: Statement) -> bool:
    return all(map(_ABOUT_ITSELF.fullmatch, line.headings))
