"""Which words of a message are the author's own, and where its sentences begin."""

import re
from itertools import takewhile

from spacy.language import Language
from spacy.tokens import Doc, Token

from extraction.dates.named import MONTH_NAME
from extraction.text.furniture import furniture
from extraction.text.mail_headers import LOOK_AHEAD, opens_headers
from extraction.text.wrapping import WRAPPED_WIDTH
from extraction.vocabulary.lexicon import KIND_WORDS, LABELS, listed

_QUOTED = re.compile(r"\s*>")
_ATTRIBUTION = re.compile(r"\s*(On\s.{4,200}|.{0,120}<\S+@\S+>.{0,20})\bwrote:\s*$", re.DOTALL)
_HISTORY = re.compile(
    r"\s*(-{2,}\s*(original|forwarded|reply) message\s*-*|begin forwarded message:|_{10,})\s*$",
    re.IGNORECASE,
)
_HEADER = re.compile(r"\s*\**(from|sent|date|to|cc|subject):", re.IGNORECASE)
_SUBJECT = re.compile(r"\A\s*\**subject:\**(\s*(re|fwd?):)*", re.IGNORECASE)
_CALLED = re.compile(r"\s*[A-Z][\w'-]+,\s*$")
_SIGNATURE = re.compile(r"(-- ?|sent from my .{1,40}|get outlook for .{1,20})\s*$", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"\s*((many |with )?(thanks|thank you|love)( all| again| both| everyone)?|cheers|ta|thx|warmly"
    r"|((all the |very )?best|kind(est)?|warm(est)?)( regards| wishes)?|regards|rgds|br"
    r"|(yours )?(sincerely|faithfully|truly)|yours|(talk|speak) soon)[,.!]?\s*$",
    re.IGNORECASE,
)
_GREETING = re.compile(
    r"\s*(hi|hello|hey|hiya|dear|(good )?(morning|afternoon|evening))\b[^,.!:;\n]{0,40}[,!:]?\s*$",
    re.IGNORECASE,
)
_MARKER = re.compile(
    r"\s*([-*•–·▪]|#{1,6}|\d{1,2}[.)]|\d{1,2}(\.\d{1,2})+\.?(?= +[A-Z])|\(?[a-z]\))\s+"
)
_DECORATION = re.compile(r"\*+|`+|(?<!\w)__|__(?!\w)|(?<![\w.])[@#](?=[A-Za-z])|[\t\r\xa0]")
_KEY = re.compile(r"\b[A-Za-z]+(_[A-Za-z]+)+(?= ?[:=])")
_CODE = re.compile(r"^ *```.*?(^ *```|\Z)", re.DOTALL | re.MULTILINE)
_LINK = re.compile(r"!?\[([^][\n]{0,200})\]\([^\s()]{0,500}\)")
_STRUCK = re.compile(
    r"~~[^~\n]+~~|(?<![\w~/])~(?=[^\s~])[^~\n]*(?<=[^\s~])~(?![\w~$£€])|"
    r"<(s|del|strike)>.{0,500}?</\1>"
)
_TAG = re.compile(
    r"</?(a|b|i|u|p|br|hr|em|strong|span|div|font|code|kbd|mark|ins|sub|sup|small|img|[uo]l|li"
    r"|h[1-6]|table|thead|tbody|t[rdh]|details|summary|aside)(\s[^<>]*)?/?>|<!--.{0,500}?-->|&nbsp;",
    re.IGNORECASE,
)
# An address in brackets, or a number set off by a comma, only says where to look.
_POINTER = re.compile(
    r"\((see:? )?<?(https?://|www\.)[^\s()]+\)|(?<=\w) <https?://[^\s<>]+>|^ *\[[^]]+\]: \S+.*"
    r"|, +#\d+(?=[.,]|$)"
)
_HANDLES = r"(?:@[\w./-]*\w,? *(?:and )?)+"
_ADDRESSED = re.compile(
    rf"(?i)\b(?:cc|fyi|ping|thanks|thank you|thx|h/t):? *{_HANDLES}(?=[.!)]|$)"
    rf"|(?:^|(?<=[.!?] )) *{_HANDLES}(?=please\b|pls\b|(?:can|could|would) you\b|fyi\b)"
)
# What programs write for "no date". The rest of it would be read as a day of this year.
_NO_DATE = re.compile(
    rf"(?i)(?:\b(?:since|from|on|until|till) )?\b(?:(?:\d\d?(?:st|nd|rd|th)? {MONTH_NAME}"
    rf"|{MONTH_NAME} \d\d?(?:st|nd|rd|th)?),? (?:0\d{{3}}|9999)|(?:0\d{{3}}|9999)-\d\d-\d\d)\b"
)
_CONTROLS = "".join(map(chr, [*range(9), *range(14, 32), 127]))
_TYPOGRAPHY = str.maketrans("’‘“”" + _CONTROLS, "''\"\"" + " " * len(_CONTROLS))
_ABBREVIATIONS = listed("grammar", "lists", "abbreviations")
_SIGNATURE_LINES = 6
LONGEST_SENTENCE = 600
"""In characters. Speech with no full stop is cut, since the rules slow down on long sentences."""


def own_words(text: str) -> str:
    """The text with quoted replies, greetings, signatures and markup blanked, offsets unchanged."""
    plain = _CODE.sub(lambda code: re.sub(r"[^\n]", " ", code[0]), text.translate(_TYPOGRAPHY))
    lines = plain.split("\n")
    end = _end_of_own(lines)
    keep = [i < end and not _QUOTED.match(line) for i, line in enumerate(lines)]
    for i in furniture([line if kept else "" for line, kept in zip(lines, keep, strict=True)]):
        keep[i] = False
    for i in _attributions(lines) + _closing(lines, keep):
        keep[i] = False
    written = [i for i, line in enumerate(lines) if keep[i] and line.strip()]
    headers = list(takewhile(lambda i: _HEADER.match(lines[i]), written[:-1]))
    if any(_SUBJECT.match(lines[i]) for i in headers):
        # Of a pasted email's headers, only the subject's words say anything.
        for i in headers:
            keep[i] = bool(_SUBJECT.match(lines[i]))
            lines[i] = _SUBJECT.sub(_blank, lines[i], count=1)
        written = written[len(headers) :]
    if written[1:] and (_GREETING.match(lines[written[0]]) or _CALLED.match(lines[written[0]])):
        keep[written[0]] = False
    return "\n".join(
        _plain(line) if kept else " " * len(line) for line, kept in zip(lines, keep, strict=True)
    )


def quoted_words(text: str) -> str:
    lines = text.split("\n")
    end = _end_of_own(lines)
    history = lines[end:] if lines[end:] and not _SIGNATURE.match(lines[end]) else []
    quoted = [line.lstrip("> ") for line in lines[:end] if _QUOTED.match(line)]
    quoted += [line for line in history[1:] if not _HEADER.match(line)]
    return "\n".join(line for line in quoted if not line.rstrip().endswith("wrote:"))


def passed_on(text: str) -> str:
    """Forwarded or pasted words alone, offsets unchanged. A reply's quotation is not passed on."""
    lines = text.split("\n")
    end = _end_of_own(lines)
    if _attributions(lines[: end + 1]):
        return ""
    forwarded = bool(lines[end:]) and "forwarded" in lines[end].lower()
    keep = (
        (forwarded and i > end and not _HEADER.match(line)) or (i < end and _QUOTED.match(line))
        for i, line in enumerate(lines)
    )
    return "\n".join(
        re.sub(r"^[\s>]+", _blank, line) if kept else " " * len(line)
        for line, kept in zip(lines, keep, strict=True)
    )


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _plain(line: str) -> str:
    if marker := _MARKER.match(line):
        line = _blank(marker) + line[marker.end() :]
    line = _LINK.sub(
        lambda link: link[1].rjust(link.end(1) - link.start()).ljust(len(link[0])), line
    )
    line = line.replace(" -> ", " to ").replace(" => ", " to ")
    line = _KEY.sub(lambda key: key[0].replace("_", " "), line)
    line = line.replace("№ ", " #").replace("№", "#")
    for unsaid in (_STRUCK, _TAG, _POINTER, _ADDRESSED, _NO_DATE, _DECORATION):
        line = unsaid.sub(_blank, line)
    return line


def _attributions(lines: list[str]) -> list[int]:
    """The lines of each "On Monday, X wrote:", which mail clients may wrap."""
    found = []
    for i, line in enumerate(lines):
        if not line.rstrip().endswith("wrote:"):
            continue
        if _ATTRIBUTION.match(line):
            found.append(i)
        elif i and _ATTRIBUTION.match(f"{lines[i - 1]} {line}"):
            found += [i - 1, i]
    return found


def _end_of_own(lines: list[str]) -> int:
    """Where a signature block or an unmarked earlier message begins."""
    attributions = _attributions(lines)
    begun = False
    for i, line in enumerate(lines):
        headers = (
            line.lstrip(" *").lower().startswith("from:")
            and sum(bool(_HEADER.match(later)) for later in lines[i : i + 4]) >= 3
        )
        if begun and line.strip() and not headers:
            headers = opens_headers(
                [s for later in lines[i : i + 2 * LOOK_AHEAD] if (s := later.strip())]
            )
        if begun and (_HISTORY.match(line) or _SIGNATURE.match(line) or headers):
            return i
        if i in attributions and i + 1 not in attributions:
            following = next((later for later in lines[i + 1 :] if later.strip()), ">")
            if not _QUOTED.match(following):
                return i
        begun = begun or bool(line.strip())
    return len(lines)


def _closing(lines: list[str], keep: list[bool]) -> list[int]:
    """A sign-off and the short lines under it. A postscript is the author's again."""
    written = [i for i, line in enumerate(lines) if keep[i] and line.strip()]
    body = [i for i in written if not re.match(r"\s*p\.?p?s\b", lines[i], re.IGNORECASE)]
    for place, i in enumerate(body):
        rest = body[place + 1 :]
        brief = all(len(lines[j].split()) <= 10 for j in rest)
        if place and _SIGN_OFF.match(lines[i]) and len(rest) <= _SIGNATURE_LINES and brief:
            return [i, *rest]
    return []


@Language.component("sentence_starts", assigns=["token.is_sent_start"])
def sentence_starts(doc: Doc) -> Doc:
    """By lines and full stops. The parser's own guesses fail on lists and lower-case chat."""
    text = doc.text
    last: Token | None = None
    starts, begun = [], 0
    for token in doc:
        overlong = token.idx - begun > LONGEST_SENTENCE and text[token.idx - 1] == " "
        breaks = not token.is_space and (overlong or _breaks(text, last, token))
        starts.append(token.i == 0 or breaks)
        begun = token.idx if breaks else begun
        if not token.is_space and token.text not in "\"')":
            last = token
        elif starts[-1]:
            last = None
    flags = doc.to_array("SENT_START").astype("int64")
    flags[:] = [1 if start else -1 for start in starts]
    return doc.from_array(["SENT_START"], flags.astype("uint64"))  # type: ignore[arg-type]


def _breaks(text: str, last: Token | None, token: Token) -> bool:
    if last is None:
        return False
    end = last.idx + len(last)
    gap = text[end : token.idx]
    if "\n" in gap:
        width = end - text.rfind("\n", 0, end)
        runs_on = token.is_lower or last.is_stop or last.text == ","
        wrapped = gap.strip(" ") == "\n" and gap.endswith("\n") and width > WRAPPED_WIDTH
        if not (wrapped and runs_on):
            return True
    if not gap[-1:].isspace() or last.text[-1] not in ".!?…":
        return False
    if last.text == ".":
        return not (last.i and last.nbor(-1).lower_ in _ABBREVIATIONS)
    if last.is_punct:
        return True
    # An abbreviation that holds its own full stop: "Ltd." can end a sentence, "Dr." cannot.
    initial = len(last) == 2 and last.is_upper
    if initial and last.i and last.nbor(-1).lower_ in LABELS:
        return True
    firm = last.lower_[:-1] in KIND_WORDS["legal_forms"]
    opener = token.is_title and (token.is_stop or firm or last.text[0].isdigit() or last.is_lower)
    return opener and not initial and last.lower_[:-1] not in _ABBREVIATIONS
