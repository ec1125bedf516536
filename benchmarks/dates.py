"""Scores Erstwhile's date reader, and the libraries it was weighed against.

    python -m benchmarks.dates FILE [--readers erstwhile,dateparser] [--rows odd] [--verbose]

FILE has one JSON object a line: `text`, the `reference` day, and the accepted `readings`, each a
`value` or a `start` and an `end`. Numeric dates in it put the month first. A library that is not
installed is skipped.
"""

import argparse
import json
import time
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

Days = tuple[date, date]
"""The first day, and the day after the last."""
Reader = Callable[[str, datetime], list[Days]]
DAY = timedelta(days=1)

UNDATED = [
    "Ravi may take over the billing service.",
    "We sat down with the auditors and agreed on the scope.",
    "The unions plan to march on the head office.",
    "We upgraded to version 2.10.12 of the driver.",
    "The cluster runs Postgres 14.5 with 3 replicas.",
    "The contract is worth $2,019 and covers 12 seats.",
    "Jan Kowalski reports to April Nguyen.",
    "Support is available 24/7.",
    "About 3/4 of the tickets come from one customer.",
    "The second option is cheaper than the first.",
    "The notice period is 30 days.",
    "The warehouse holds 2000 pallets.",
    "Our latency target is 150ms at the 99th percentile.",
    "The sun deck is on the 3rd floor.",
    "Ticket OPS-2024 is assigned to the platform team.",
    "Noor leads the design team and owns the style guide.",
    "The meeting room seats 10-12 people.",
    "See section 4.2 of the agreement.",
    "Call the front desk on 555-0112.",
    "Prices may fall if the merger goes ahead.",
]


def one_day(moment: datetime) -> Days:
    return moment.date(), moment.date() + DAY


def erstwhile() -> Reader:
    from extraction.dates import find_dates

    return lambda text, now: [(w.start, w.end) for w in find_dates(text, now.date(), False)]


def dateparser() -> Reader:
    from dateparser.search import search_dates

    def read(text: str, now: datetime) -> list[Days]:
        settings = {"RELATIVE_BASE": now, "PREFER_DAY_OF_MONTH": "first"}
        settings["PREFER_MONTH_OF_YEAR"] = "first"
        return [one_day(moment) for _, moment in search_dates(text, ["en"], settings) or []]

    return read


def parsedatetime() -> Reader:
    from parsedatetime import Calendar

    calendar = Calendar()
    return lambda text, now: [one_day(hit[0]) for hit in calendar.nlp(text, now) or []]


def datefinder() -> Reader:
    from datefinder import extract

    def read(text: str, now: datetime) -> list[Days]:
        found = extract(text, reference_dt=now.replace(tzinfo=UTC), locales=["en"])
        fields = ("datetime_value", "resolved_datetime", "start")
        return [one_day(getattr(m.value, f)) for m in found for f in fields if hasattr(m.value, f)]

    return read


def timefhuman() -> Reader:
    from timefhuman import tfhConfig, timefhuman

    def read(text: str, now: datetime) -> list[Days]:
        found = timefhuman(text, tfhConfig(now=now))
        periods = [hit if isinstance(hit, tuple | list) else [hit] for hit in found]
        return [(period[0].date(), period[-1].date() + DAY) for period in periods]

    return read


def ctparse() -> Reader:
    from ctparse import ctparse

    def read(text: str, now: datetime) -> list[Days]:
        found = ctparse(text, now)
        if not found or not hasattr(found.resolution, "start"):
            return []
        return [(found.resolution.start.dt.date(), found.resolution.end.dt.date() + DAY)]

    return read


def recognizers() -> Reader:
    from recognizers_date_time import DateTimeRecognizer

    model = DateTimeRecognizer("en-us").get_datetime_model()

    def read(text: str, now: datetime) -> list[Days]:
        hits = [hit.resolution["values"] for hit in model.parse(text, now) if hit.resolution]
        return [days(r) for readings in hits for r in readings if r["type"].startswith("date")]

    return read


READERS = [erstwhile, recognizers, dateparser, parsedatetime, datefinder, timefhuman, ctparse]


def days(reading: dict[str, str]) -> Days:
    start = date.fromisoformat(
        (reading.get("value") or reading.get("start") or reading["end"])[:10]
    )
    return start, date.fromisoformat(reading["end"][:10]) if "end" in reading else start + DAY


def judge(found: Days, reading: dict[str, str]) -> tuple[bool, bool]:
    """Whether the first day is right, and whether the whole period is."""
    start, end = days(reading)
    if "value" not in reading and not {"start", "end"} <= reading.keys():
        # "After March" gives only one bound, which is either edge of the period named.
        return (start in found,) * 2
    # The file ends a calendar period after its last day, but a stated range on its last day.
    ends = (end,) if "value" in reading else (end, end + DAY)
    return found[0] == start, found[0] == start and found[1] in ends


def attempt(reader: Reader, text: str, now: datetime) -> list[Days]:
    try:
        return reader(text, now)
    except Exception:  # A library that crashes on a sentence has found nothing in it.
        return []


def score(reader: Reader, rows: list[dict[str, Any]], verbose: bool) -> str:
    now = datetime.fromisoformat("2026-03-11")
    attempt(reader, "Warm up on 3 May.", now)
    starts = periods = 0
    began = time.process_time()
    for row in rows:
        found = attempt(reader, row["text"], datetime.fromisoformat(row["reference"]))
        marks = [judge(hit, reading) for hit in found for reading in row["readings"]]
        starts += any(start for start, _ in marks)
        periods += any(period for _, period in marks)
        if verbose and not any(period for _, period in marks):
            print(row["text"], row["reference"], row["readings"], [f"{a}/{b}" for a, b in found])
    middle = time.process_time()
    false = sum(bool(attempt(reader, text, now)) for text in UNDATED)
    dated_ms = (middle - began) / len(rows) * 1000
    undated_ms = (time.process_time() - middle) / len(UNDATED) * 1000
    return (
        f"first day {starts / len(rows):.1%}, whole period {periods / len(rows):.1%}, "
        f"false dates {false}/{len(UNDATED)}, {dated_ms:.2f} ms dated, {undated_ms:.2f} ms undated"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--readers", default=",".join(reader.__name__ for reader in READERS))
    parser.add_argument("--rows", choices=["all", "odd", "even"], default="all")
    parser.add_argument("--verbose", action="store_true", help="print each miss")
    args = parser.parse_args()
    rows = [json.loads(line) for line in args.file.read_text().splitlines()]
    rows = {"all": rows, "odd": rows[::2], "even": rows[1::2]}[args.rows]
    for load in READERS:
        if load.__name__ in args.readers.split(","):
            try:
                print(f"{load.__name__}: {score(load(), rows, args.verbose)}")
            except ImportError as error:
                print(f"{load.__name__}: skipped ({error})")


if __name__ == "__main__":
    main()
