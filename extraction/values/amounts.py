"""Money, percentages and numbers, with their units and rates."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from extraction.candidates import ValueType
from extraction.numerals import DIGITS, WORDS, number
from extraction.values import units


@dataclass(frozen=True, slots=True)
class Amount:
    sizes: tuple[Decimal, ...]
    """One number, or the two ends of a range."""
    unit: str = ""
    per: frozenset[str] = frozenset()

    @property
    def type(self) -> ValueType:
        if units.DIMENSIONS.get(self.unit) == "money":
            return ValueType.MONEY
        return ValueType.PERCENTAGE if self.unit == "%" else ValueType.NUMBER

    @property
    def key(self) -> str:
        sizes = "..".join(f"{(size + 0).normalize():f}" for size in self.sizes)
        return "/".join([f"amount:{sizes} {self.unit}".strip(), *sorted(self.per)])

    @classmethod
    @lru_cache(20_000)
    def of(cls, key: str) -> "Amount | None":
        if not key.startswith("amount:"):
            return None
        quantity, *per = key.removeprefix("amount:").split("/")
        sizes, _, unit = quantity.partition(" ")
        return cls(tuple(map(Decimal, sizes.split(".."))), unit, frozenset(per))

    def times(self, factor: Decimal | int) -> "Amount":
        return replace(self, sizes=tuple(size * factor for size in self.sizes))


def _any(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_BEFORE = units.CURRENCY_SIGNS | units.CURRENCY_CODES | units.CURRENCY_INITIALS
_AFTER = units.CURRENCY_SIGNS | units.CURRENCY_CODES | units.CURRENCY_WORDS
_ENDED = r"(?![^\W_])"
# "EUR €600", "AUD A$35".
_SAID_TWICE = r"(?:[a-z]{0,2}[$£€¥₹]|(?<= )(?P=currency))"
_FIGURE = re.compile(
    rf"(?P<minus>-|minus )?(?:(?P<currency>{_any(_BEFORE)}) ?{_SAID_TWICE}?)?"
    r"(?P<inner_minus>(?<=[$£€])-)?"
    rf"(?:(?P<digits>{DIGITS})|(?P<words>{WORDS})(?: \(\d[\d,]*\))?"
    rf"|(?P<half>half an?)\b|(?P<article>an?)(?= )"
    r"|(?P<often>once|twice)(?= (?:a|per|each|every) | \w+ly\b))"
    r"(?P<and_half> and a half\b)?"
)
_SCALE = re.compile(rf"(?P<gap> ?)(?P<scale>{_any(units.SCALES)}){_ENDED}")
_CURRENCY = re.compile(rf" ?(?P<name>{_any(_AFTER | units.SMALL_CHANGE)})(?!\w| ?\d)")
_UNIT = re.compile(rf"[ -]?(?P<name>{_any(units.UNITS)})(?:(?<=%)|(?![^\W\d_]|['&]\w))")
_NOUN = re.compile(r" (?P<name>[a-z]{2,}[^su\W]s)\b(?!-)|-(?P<single>[a-z]{3,})\b| [a-z]{3,}(?=/)")
_SINGULAR = re.compile(r" (?P<name>[a-z]{3,})\b(?= *(?:$|[.,;!?)]| (?:per|a)\b))")
_RATE = re.compile(
    rf" (?P<word>{_any(units.RATE_WORDS)}){_ENDED}"
    r"|(?: ?/ ?| per (?:calendar )?)(?P<per>[a-z]+)\b"
    r"| (?:an?|each|every) (?P<a>[a-z]+)\b(?! (?:ago|later|earlier|before|of)\b)"
)
_NOT_NOUNS = re.compile(
    r"(?:was|has|does|goes|its|his|hers|ours|yours|theirs|this|as|always|perhaps|sometimes|towards"
    r"|afterwards|thanks|says|means|needs|starts|begins|ends|holds|takes|gets|seems|looks|sounds"
    r"|works|makes|comes|gives|covers|includes|remains|stays|applies|belongs|owns|uses|costs|runs"
    r"|expires|renews|closes|opens|moves|becomes|requires|lets|now|too|again|today|instead|each"
    r"|only|then|though|yet|already|anymore|total|more|less|few|bit|lot|while|little|good|new)"
)
_LABEL = re.compile(
    r"\b(?:room|phase|floor|level|tier|stage|step|line|gate|bay|dock|ward|unit|building|site|sprint"
    r"|section|clause|page|slide|option|plan|route|zone|team|grade|band|port|number|no\.) \Z"
)


def read_amount(written: str, text: str, at: int) -> tuple[Amount, int] | None:
    """The amount that begins here, and where it ends. `text` is `written`, made plain."""
    if terms := re.compile(r"net[ -]?(\d{1,3})\b(?![%.,]\d|%)").match(text, at):
        return Amount((Decimal(terms[1]),), "second").times(86400), terms.end()
    read = _quantity(written, text, at)
    if not read:
        return None
    amount, end = _with_smaller_unit(written, text, *_with_upper_end(written, text, at, *read))
    if re.compile(r"[^\W_]").match(text, end):
        return None
    while (rate := _RATE.match(text, end)) and (per := _rate(rate, amount)):
        amount, end = replace(amount, per=amount.per | {per}), rate.end()
    return amount, end


def _quantity(written: str, text: str, at: int) -> tuple[Amount, int] | None:
    figure = _FIGURE.match(text, at)
    if not figure or (figure["currency"] and not figure["digits"]):
        return None
    amount, end = Amount((_size(figure),), _BEFORE.get(figure["currency"], "")), figure.end()
    if figure["often"]:
        return replace(amount, unit="time"), end
    scale = _SCALE.match(text, end)
    if scale and _is_scale(written, text, scale, bool(amount.unit)):
        amount, end = amount.times(units.SCALES[scale["scale"]]), scale.end()
    if figure["currency"] in units.CURRENCY_INITIALS:
        # R2 and R 4.3 are products.
        small = figure["currency"] == "r" and amount.sizes[0] < 20
        if small or not _in_capitals(written, figure, "currency"):
            return None
    if figure["currency"] in units.WORDLIKE_CODES and not _in_capitals(written, figure, "currency"):
        return None
    if figure["article"] or figure["half"]:
        unit = _UNIT.match(text, end)
        lasting = unit and units.DIMENSIONS.get(units.UNITS[unit["name"]][0]) == "duration"
        if end == figure.end() and (
            not unit or not lasting or unit["name"] in ("second", "quarter")
        ):
            return None
    amount, end = _with_unit(written, text, at, amount, end)
    if amount.unit == "EUR" and re.fullmatch(r"[1-9]\d{0,2}\.\d00", figure["digits"] or ""):
        amount = amount.times(1000)
    return None if figure["words"] == "one" and end == figure.end() else (amount, end)


def _in_capitals(written: str, match: re.Match[str], group: str) -> bool:
    return written[match.start(group) : match.end(group)].isupper()


def _size(figure: re.Match[str]) -> Decimal:
    if spelled := figure["digits"] or figure["words"]:
        size = number(spelled)
    else:
        size = Decimal("0.5" if figure["half"] else 2 if figure["often"] == "twice" else 1)
    size += Decimal("0.5" if figure["and_half"] else 0)
    return -size if figure["minus"] or figure["inner_minus"] else size


def _is_scale(written: str, text: str, scale: re.Match[str], money: bool) -> bool:
    """By itself "5m" is five million, but "5 m" and "5mm" are lengths, and "4B" is a flat."""
    if money or _CURRENCY.match(text, scale.end()) or scale["scale"] not in ("m", "mm", "b"):
        return True
    if scale["scale"] == "m":
        return not scale["gap"] or written[scale.start("scale")] == "M"
    return scale["scale"] == "b" and bool(_NOUN.match(text, scale.end()))


def _with_unit(written: str, text: str, at: int, amount: Amount, end: int) -> tuple[Amount, int]:
    currency = _CURRENCY.match(text, end)
    if currency and currency["name"] in units.WORDLIKE_CODES:
        currency = currency if _in_capitals(written, currency, "name") else None
    # 45p is money, but 720p is a picture and "5 p.a." a rate.
    if currency and (currency["name"] != "p" or (currency[0] == "p" and amount.sizes[0] < 100)):
        name = currency["name"]
        if name in units.SMALL_CHANGE:
            in_change = replace(amount, unit=units.SMALL_CHANGE[name])
            return in_change.times(Decimal("0.01")), currency.end()
        # "$5 CAD" is in Canadian dollars, and "C$5 dollars" still is.
        named = amount.unit if amount.unit and name not in units.CURRENCY_CODES else _AFTER[name]
        return replace(amount, unit=named), currency.end()
    if amount.unit or _LABEL.search(text, max(0, at - 12), at):
        return amount, end
    if unit := _UNIT.match(text, end):
        name, factor = units.UNITS[unit["name"]]
        return replace(amount, unit=name).times(factor), unit.end()
    noun = _NOUN.match(text, end) or (_SINGULAR.match(text, end) if amount.sizes[0] == 1 else None)
    if noun and not _NOT_NOUNS.fullmatch(noun[0][1:]):
        return replace(amount, unit=_singular(noun[0][1:])), noun.end()
    return amount, end


def _singular(noun: str) -> str:
    if noun.endswith("ies"):
        return noun.removesuffix("ies") + "y"
    return re.sub(r"(?:(?<=ss|sh|ch)|(?<=x))es$|(?<![su])s$", "", noun)


def _with_upper_end(written: str, text: str, at: int, low: Amount, end: int) -> tuple[Amount, int]:
    """As in "10-12 people" and "$40-50k". With "to" it is more often a change than a range."""
    join = r"(?:-| and (?![\d:]+ ?[ap]m))" if text.endswith("between ", 0, at) else "-"
    dash = re.compile(rf"{join}(?=[\d$£€])").match(text, end)
    read = _quantity(written, text, dash.end()) if dash else None
    if not dash or not read:
        return low, end
    high, high_end = read
    first, second = _FIGURE.match(text, at), _FIGURE.match(text, dash.end())
    if first and second and first.end() == end and _size(second):
        # The lower end has no scale or unit of its own, so it shares those of the upper.
        scaled = low.times(high.sizes[0] / _size(second))
        low = scaled if scaled.sizes < high.sizes else low
    if low.sizes >= high.sizes or (low.unit and high.unit and low.unit != high.unit):
        return low, end
    return Amount(low.sizes + high.sizes, low.unit or high.unit), high_end


def _with_smaller_unit(written: str, text: str, amount: Amount, end: int) -> tuple[Amount, int]:
    """As in "1h30m", "1 hour and 30 minutes", "an hour and a half"."""
    if amount.unit not in ("second", "month") or len(amount.sizes) > 1:
        return amount, end
    if half := re.compile(r" and a half\b").match(text, end):
        return amount.times(Decimal("1.5")), half.end()
    if minutes := re.compile(r"(?<=\dh) ?([0-5]\d)m?\b(?! ?min)").match(text, end):
        return replace(amount, sizes=(amount.sizes[0] + 60 * int(minutes[1]),)), minutes.end()
    gap = re.compile(r"(?: and)? ?(?=\d)").match(text, end)
    read = _quantity(written, text, gap.end()) if gap else None
    if read and read[0].unit == amount.unit and read[0].sizes < amount.sizes:
        larger, smaller = (re.findall("[a-z]+", text[max(0, e - 12) : e]) for e in (end, read[1]))
        if larger[-1:] != smaller[-1:]:
            return replace(amount, sizes=(amount.sizes[0] + read[0].sizes[0],)), read[1]
    return amount, end


def _rate(rate: re.Match[str], amount: Amount) -> str | None:
    if rate["word"]:
        return units.RATE_WORDS[rate["word"]] if amount.unit else None
    name = rate["per"] or rate["a"]
    if name in units.RATE_UNITS:
        return units.RATE_UNITS[name]
    if rate["per"]:
        return None if name in ("the", "our", "your", "my", "his", "her") else _singular(name)
    # "£8 a crate", but not "paid £8 a few times".
    ends = re.compile(r" *(?:$|[^\w ])| (?:and|a|per|from|for|now|on|in|to|at|with|until|but|so)\b")
    priced = amount.type is ValueType.MONEY and ends.match(rate.string, rate.end())
    return name if priced and not _NOT_NOUNS.fullmatch(name) else None
