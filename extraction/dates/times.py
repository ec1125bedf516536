"""Times of day."""

import re
from dataclasses import dataclass
from datetime import time

_MERIDIEM = r" ?(?P<half>[ap])(?:m\b|\.m\b\.?)"
_FORMS = [
    re.compile(rf"(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d)(?::\d\d)?)?{_MERIDIEM}"),
    re.compile(
        r"(?P<hour>2[0-3]|[01]?\d):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?(?![\d:])"
    ),
    re.compile(r"(?P<hour>1[0-2]|[1-9]) o'? ?clock\b"),
    re.compile(r"(?:12 )?(?P<word>noon|midday|midnight)\b"),
]
_ZONE = re.compile(
    r"(?P<utc>z\b| ?(?:utc|gmt)\b(?![+-]\d))"
    r"|(?: ?(?:utc|gmt)|(?<=:\d\d:\d\d)|(?=\+))(?P<sign>[+-])(?P<h>\d\d?)(?::?(?P<m>\d\d))?\b"
    r"| (?:(?P<us>[ecmp])[sd]?t|(?P<long>eastern|pacific)(?: time)?"
    r"|(?P<other>bst|cest|cet|eet|ist|jst|sgt|aest|aedt))\b"
)


@dataclass(frozen=True, slots=True)
class Clock:
    end: int
    time: time
    zone: str = ""
    """As it was named, in one spelling. Times are not converted between zones."""

    @property
    def key(self) -> str:
        exact = self.time.isoformat("seconds" if self.time.second else "minutes")
        return f"{exact} {self.zone}".strip()


def read_time(text: str, at: int) -> Clock | None:
    """The time that begins here, in a text made plain."""
    match = next(filter(None, (form.match(text, at) for form in _FORMS)), None)
    if not match:
        return None
    parts = match.groupdict()
    hour = int(parts.get("hour") or (0 if parts["word"] == "midnight" else 12))
    if parts.get("half"):
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    elif "clock" in match[0] and hour < 7:
        hour += 12
    read = time(hour, int(parts.get("minute") or 0), int(parts.get("second") or 0))
    zone = _ZONE.match(text, match.end())
    return Clock(zone.end(), read, _zone_name(zone)) if zone else Clock(match.end(), read)


def _zone_name(zone: re.Match[str]) -> str:
    if zone["sign"] and (int(zone["h"]) or int(zone["m"] or 0)):
        return f"{zone['sign']}{int(zone['h']):02}:{zone['m'] or '00'}"
    if american := zone["us"] or zone["long"]:
        return f"{american[0].upper()}T"
    return (zone["other"] or "utc").upper()
