"""Numbers in a table's cells, whose commas and points depend on where it was saved."""

import re
from collections.abc import Iterable
from decimal import Decimal

_AMOUNT = re.compile(r"([-+]?[$€£¥]? ?)(\d(?:[\d.,' ]*\d)?)( ?[^\d.,]{0,12})")
_EXPONENT = re.compile(r"[-+]?\d(\.\d+)?[eE][-+]\d\d?")
_WITH_POINT = re.compile(r"(\d+|[1-9]\d{0,2}(,\d{3})+|[1-9]\d{0,2}([ ']\d{3})+(?=\.))(\.\d+)?")
_WITH_COMMA = re.compile(r"(\d+|[1-9]\d{0,2}(\.\d{3})+|[1-9]\d{0,2}([ ']\d{3})+(?=,))(,\d+)?")


def decimal_comma_in(cells: Iterable[str], otherwise: bool | None) -> bool | None:
    """What the numbers that can be read only one way show."""
    shown = set()
    for cell in cells:
        if (amount := _AMOUNT.fullmatch(cell)) and len(ways := _ways(amount[2])) == 1:
            shown |= ways
    return shown.pop() if len(shown) == 1 else otherwise


def is_amount(text: str) -> bool:
    return bool(re.fullmatch(r"[-+(]?[$€£¥]? ?-?\d[\d.,' ]*( ?([%€$£kKmM]|[A-Z]{3}))?\)?", text))


def plain_number(text: str, decimal_comma: bool | None) -> str:
    """With a decimal point. Anything but a number is left as it is."""
    if _EXPONENT.fullmatch(text):
        return f"{Decimal(text):f}"
    amount = _AMOUNT.fullmatch(text)
    # An IP address can look like thousands set off by points.
    if not amount or amount[2].isdigit() or re.fullmatch(r"(\d+\.){3}\d+", text):
        return text
    ways = _ways(amount[2])
    if len(ways) == 2 and decimal_comma is None:
        raise ValueError(
            f"{text!r} is ambiguous: the mark may set off thousands or decimals. Write it "
            "without thousands marks, or with another number of decimals"
        )
    if not ways:
        return text
    comma = decimal_comma if len(ways) == 2 else ways.pop()
    digits = re.sub("[ '.]" if comma else "[ ',]", "", amount[2])
    if not comma and (amount[1] or amount[3]):
        return text
    return amount[1] + (digits.replace(",", ".") if comma else digits) + amount[3]


def _ways(digits: str) -> set[bool]:
    patterns = {False: _WITH_POINT, True: _WITH_COMMA}
    return {comma for comma, pattern in patterns.items() if pattern.fullmatch(digits)}
