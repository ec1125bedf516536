"""Numbers as people write them, in digits or in words."""

import re
import string
from decimal import Decimal

from text_to_num import text2num

_PLAIN = str.maketrans(
    string.ascii_uppercase + "\u00a0\u2009\u202f\t’‐‑–—−", string.ascii_lowercase + "    '-----"
)

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
SMALL = rf"(?:{_TENS}(?:[ -](?:{_ONES}))?|{_TEENS}|{_ONES})\b"
"""One to ninety-nine."""
_HUNDREDS = rf"(?:(?:{SMALL}|a) hundred\b(?:(?: and)? {SMALL})?|{SMALL})"
WORDS = rf"(?:(?:{_HUNDREDS}|a) thousand\b(?:(?: and)? {_HUNDREDS})?|{_HUNDREDS}|zero\b)"
"""Below a million. Larger numbers are read as one of these and a scale."""

_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d\d){0,6}(?:,\d{3}){1,6}|(?:'\d{3}){1,6}|(?: \d{3}){0,4} \d00)"
_CONTINENTAL = r"[1-9]\d{0,2}(?:\.\d{3}){1,6},\d\d?|\d{1,18},\d\d?"
DIGITS = rf"(?:{_GROUPED}(?:\.\d{{1,9}})?|{_CONTINENTAL}|\d{{1,18}}(?:\.\d{{1,9}})?|\.\d{{1,9}})"
DIGITS += r"(?![.,]?\d)"

_FIRST_NINE = "first second third fourth fifth sixth seventh eighth ninth"
_ORDINALS = (
    f"{_FIRST_NINE} tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth "
    "eighteenth nineteenth twentieth"
).split()
ORDINAL_WORD = rf"(?:(?:(?:twenty|thirty)[ -])?(?:{'|'.join(_ORDINALS)})|thirtieth)\b"


def plain(text: str) -> str:
    """In lower case, with plain spaces, dashes and apostrophes. Every offset stays as it was."""
    return text.translate(_PLAIN)


def number(written: str) -> Decimal:
    """What a match of `DIGITS` or `WORDS` comes to."""
    if written[0].isalpha():
        # text2num 2, which some platforms get, does not read "and".
        return Decimal(text2num(re.sub(r"^a\b", "one", written).replace(" and ", " "), "en"))
    if re.fullmatch(_CONTINENTAL, written):
        return Decimal(written.replace(".", "").replace(",", "."))
    return Decimal(re.sub("[, ']", "", written))


def position(written: str) -> int:
    """What "3", "3rd", "third" or "three" comes to."""
    if written[0].isdigit():
        return int(written.rstrip(string.ascii_lowercase))
    *tens, last = re.split("[ -]", written)
    if last in _ORDINALS:
        return _ORDINALS.index(last) + 1 + sum(int(number(ten)) for ten in tens)
    return 30 if last == "thirtieth" else int(number(written))
