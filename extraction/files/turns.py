"""Finds who says what in a copied chat, and tells a chat from `key: value` lines."""

import re
from collections import Counter
from dataclasses import dataclass, field

from extraction.entities.linking import marked_kind

TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp]\.?[Mm]\.?)?(?: ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d))?"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
_NTH = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    r"\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{2,4}"
    rf"|(?:{_MONTH} {_NTH}|{_NTH} {_MONTH})(?:,? \d{{4}})?"
)
_DAY = rf"(?:(?:{_WEEKDAY},? )?(?:{_DATE})|Today|Yesterday|{_WEEKDAY}\b)"
_STAMP = rf"(?P<stamp>{_DAY}(?:,? (?:at )?|T){TIME}|{TIME}(?:,? {_DAY})?|{_DAY})"
_CLOCKED = rf"(?P<stamp>(?:{_DAY}(?:,? (?:at )?|T))?{TIME})"
_WHO = r"\*{0,2}(?P<who>[^\s:\[\]>|#*-][^:\[\]|*]{0,79}?)\*{0,2}"
_SAYS = r":\*{0,2}(?: +|$)(?P<text>.*)"

_NICK = re.compile(r"<[ @+%&~]?(?P<who>[^\s>/]+)>(?:\s|$)(?P<text>.*)")
_IRC = re.compile(rf"\[?{_STAMP}\]?\s+{_NICK.pattern}")
_INLINE = [
    re.compile(rf"[\[(]?{_STAMP}[\])]? +(?:[-–—] )?{_WHO}{_SAYS}"),
    re.compile(rf"{_WHO} [\[(]{_STAMP}[\])]\*{{0,2}}:?\*{{0,2}} +(?P<text>.*)"),
]
_HEADING = re.compile(rf"{_WHO}(?:  +| [-–—] |, | (?=[\[(])| (?=\d))[\[(]?{_CLOCKED}[\])]?:?")
_UNSTAMPED = re.compile(_WHO + _SAYS)
_STAMP_ALONE = re.compile(rf"\[?{_CLOCKED}\]?")
_DIVIDER = re.compile(rf"[-–—=# ]*(?P<stamp>{_DAY})[-–—= ]*")
_NOTICE = re.compile(rf"{_DAY},? {TIME} - .*|\[?{_CLOCKED}\]?\s+(?:\*\*\*|-->|<--|-\S+-)\s.*")
_CHROME = re.compile(
    r"\d+ repl(?:y|ies)|Last reply .{1,30}|View thread|:[\w+-]+:(?: ?\d+)?|<Media omitted>"
    r"|(?:image|video|audio|sticker|GIF) omitted"
    r"|(?:This message was|You) deleted(?: this message)?\.?"
    r"|Messages and calls are end-to-end encrypted.*"
)
_EDITED = re.compile(r" ?(?:\(edited\)|<This message was edited>)$")
_HANDLE = re.compile(r"@?[^\W\d][\w.@+-]*|\+\d[\d ()-]{6,}")
_PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "bin", "al", "dos"}
_FIELD_WORDS = """
    a account action actions address agenda amount answer approver assignee attendees author
    background bcc blocker blockers budget call cc city client company conclusion contact context
    contract correction cost country currency customer date deadline decision decisions department
    description details due duration edit email end error eta example fee from fyi goal goals host
    http https id important info invoice issue item items kickoff language launch lead limit link
    location manager meeting name nb next note notes number objective office outcome overview owner
    participants phone plan policy present price priority problem product project ps purpose q
    question rate re reason region reminder renewal result risk risks role salary scope sent
    solution source sponsor stage start status step steps subject summary supplier target task team
    term terms time timeline tip title tldr to todo topic total type update url value vendor venue
    version warning website what when where who why
    absent closed created motion notice opened proposal published rationale resolution updated vote
"""
_FIELDS = frozenset(_FIELD_WORDS.split())
_LONGEST_PREAMBLE = 5


@dataclass(slots=True)
class Turn:
    who: str | None
    """None for the lines above the first message."""
    stamp: str = ""
    day: str = ""
    """The last line above it that held only a date."""
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        said = (line for line in self.lines if not _CHROME.fullmatch(line.strip()))
        return _EDITED.sub("", "\n".join(said).strip())


def find_turns(text: str, least: int) -> list[Turn]:
    """Empty unless the text is a conversation of at least so many messages."""
    lines = text.split("\n")
    stamped = _stamped(lines)
    if _opens_soon(stamped) and len(stamped) > least:
        return stamped
    unstamped = _unstamped(lines)
    if _opens_soon(unstamped) and len(unstamped) > least and _sounds_spoken(unstamped[1:]):
        return unstamped
    return []


def _stamped(lines: list[str]) -> list[Turn]:
    turns, day = [Turn(None)], ""
    for raw in lines:
        line, last = raw.strip(), turns[-1]
        if match := _opening(line):
            turns.append(
                Turn(match["who"], match["stamp"], day, [match.groupdict().get("text", "")])
            )
        elif match := _STAMP_ALONE.fullmatch(line):
            # Slack puts the name on the line above, and leaves it out when the speaker goes on.
            named = _ends_in_a_name(last, raw)
            who = last.lines.pop().strip() if named else last.who
            if who:
                turns.append(Turn(who, match["stamp"], day))
            else:
                last.lines.append(raw)
        elif (match := _DIVIDER.fullmatch(line)) and _starts_a_day(match, last):
            day = match["stamp"]
        elif not _NOTICE.fullmatch(line):
            last.lines.append(raw)
    return turns


def _starts_a_day(date: re.Match[str], last: Turn) -> bool:
    """A date on a line of its own may also be what someone said."""
    if not last.who:
        return True
    if not any(last.lines[-2:]) or re.search(_DAY, last.stamp):
        return False
    spelled_out = re.match(rf"Today|Yesterday|{_WEEKDAY},? .", date["stamp"])
    return bool(spelled_out or date["stamp"] != date[0] or not last.lines[-1])


def _opening(line: str) -> re.Match[str] | None:
    if match := _IRC.fullmatch(line):
        return match
    for pattern in _INLINE:
        match = pattern.fullmatch(line)
        # With a full date and time it is an export, where a contact can be called anything.
        if match and (is_name(match["who"]) or _is_exported(match)):
            return match
    match = _HEADING.fullmatch(line)
    if not match or not is_name(match["who"]):
        return None
    # "Standup 9:30" is a line of a schedule; a chat sets the time off, or gives a full name.
    set_off = match.start("stamp") - match.end("who") > 1 or " " in match["who"]
    return match if set_off else None


def _is_exported(match: re.Match[str]) -> bool:
    stamp, who = match["stamp"], match["who"]
    dated = ":" in stamp and re.search(_DATE, stamp) is not None
    return dated and len(who.split()) <= 5 and who.lower() not in _FIELDS


def _ends_in_a_name(turn: Turn, stamp_line: str) -> bool:
    if not turn.lines or not is_name(turn.lines[-1].strip()):
        return False
    above = [line.strip() for line in turn.lines[-2:-1]]
    marked = stamp_line.startswith(" ") or stamp_line.rstrip("]").upper().endswith("M")
    return not turn.who or (bool(above) and (marked or not above[0]))


def _unstamped(lines: list[str]) -> list[Turn]:
    nicks = [_NICK.fullmatch(line) for line in lines]
    # In a log without times most lines start so, and "jon: yes" only says who is spoken to.
    logged = 2 * sum(map(bool, nicks)) > sum(map(bool, lines))
    matches = nicks if logged else [_UNSTAMPED.fullmatch(line) for line in lines]
    counts = Counter(match["who"] for match in matches if match)
    turns, day = [Turn(None)], ""
    for line, match in zip(lines, matches, strict=True):
        if match and (logged or _speaks(match["who"], match["text"], counts[match["who"]])):
            turns.append(Turn(match["who"], "", day, [match["text"]]))
        elif (divider := _DIVIDER.fullmatch(line)) and _starts_a_day(divider, turns[-1]):
            day = divider["stamp"]
        else:
            turns[-1].lines.append(line)
    return turns


def _speaks(label: str, text: str, times: int) -> bool:
    bare_value = not text or (re.match(r"[$€£]?\d", text) and len(text.split()) <= 3)
    return is_name(label) and (times > 1 or not (bare_value or "," in label))


def is_name(label: str) -> bool:
    name = re.sub(r" ?(<[^<>]*>|\([^()]*\))$", "", label).lstrip("~ ")
    words = name.replace(",", " ").split()
    if not 1 <= len(words) <= 4 or {words[0].lower(), words[-1].lower()} & _FIELDS - {"a", "q"}:
        return False
    if len(words) == 1 or name.startswith("+"):
        return bool(_HANDLE.fullmatch(name)) and name.lower() not in _FIELDS
    return words[0][0].isalpha() and all(
        word in _PARTICLES or (re.fullmatch(r"[\w.'’-]+", word) and not word[0].islower())
        for word in words
    )


def _opens_soon(turns: list[Turn]) -> bool:
    above = sum(1 for line in turns[0].lines if line.strip())
    return above <= min(_LONGEST_PREAMBLE, 2 * (len(turns) - 2)) and any(t.text for t in turns[1:])


def _sounds_spoken(turns: list[Turn]) -> bool:
    """Fields hold values and head sections; people say sentences, and take turns."""
    if len(turns) == 1:
        # "Atlas: the launch is in June" would lose its subject to the author.
        who, text = turns[0].who or "", turns[0].text
        signed = " " in who and not marked_kind(who) and re.match(r"[A-Z].* [a-z].*[.?!]$", text)
        return bool(signed or re.search(r"\b(I|[Ww]e|[Mm]y|[Oo]ur)\b", text))
    first_lines = [turn.text.partition("\n")[0] for turn in turns]
    sentences = sum(
        (len(line.split()) >= 3 and not line.istitle()) or line.endswith((".", "?", "!"))
        for line in first_lines
    )
    returns = len({turn.who for turn in turns}) < len(turns)
    laid_out = any(line.startswith(("#", "|")) for turn in turns for line in turn.lines)
    if returns:
        return 3 * sentences >= len(turns)
    return 2 * sentences >= len(turns) and not laid_out
