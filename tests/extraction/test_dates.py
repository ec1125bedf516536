from datetime import date, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.dates import Cue, Precision, Tense, find_dates

WEDNESDAY = date(2026, 3, 11)


def read(text, day=WEDNESDAY, **options):
    """Each date as its words, its first day and its last."""
    return [
        (when.span.of(text), str(when.start), str(when.end - timedelta(days=1)))
        for when in find_dates(text, day, **options)
    ]


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("2026-05-04", "2026-05-04"),
        ("4 May", "2026-05-04"),
        ("the 4th of May", "2026-05-04"),
        ("May 4th, 2027", "2027-05-04"),
        ("May the fourth", "2026-05-04"),
        ("04-MAY-26", "2026-05-04"),
        ("4.5.2026", "2026-05-04"),
        ("Mon, 4 May", "2026-05-04"),
        ("4 May next year", "2027-05-04"),
        ("31 December", "2026-12-31"),
        ("29 February", "2028-02-29"),
        ("yesterday", "2026-03-10"),
        ("the day after tomorrow", "2026-03-13"),
        ("Friday", "2026-03-13"),
        ("last Friday", "2026-03-06"),
        ("last Tuesday", "2026-03-03"),
        ("next Friday", "2026-03-20"),
        ("Friday next week", "2026-03-20"),
        ("a week from Friday", "2026-03-20"),
        ("the 3rd", "2026-04-03"),
        ("the 15th of next month", "2026-04-15"),
        ("the last Friday of May", "2026-05-29"),
        ("three days ago", "2026-03-08"),
        ("in 3 working days", "2026-03-16"),
        ("end of Q2", "2026-06-30"),
        ("the end of the month", "2026-03-31"),
        ("the end of next week", "2026-03-20"),
        ("the start of next year", "2027-01-01"),
        ("EOY", "2026-12-31"),
        ("Easter", "2026-04-05"),
    ],
)
def test_days(words, day):
    assert read(f"It is due {words}, I believe.") == [(words, day, day)]


@pytest.mark.parametrize(
    ("words", "first", "last", "precision"),
    [
        ("June", "2026-06-01", "2026-06-30", Precision.MONTH),
        ("February", "2026-02-01", "2026-02-28", Precision.MONTH),
        ("last June", "2025-06-01", "2025-06-30", Precision.MONTH),
        ("next March", "2027-03-01", "2027-03-31", Precision.MONTH),
        ("Sept 2024", "2024-09-01", "2024-09-30", Precision.MONTH),
        ("w/c 4 May", "2026-05-04", "2026-05-10", Precision.WEEK),
        ("next week", "2026-03-16", "2026-03-22", Precision.WEEK),
        ("week 20", "2026-05-11", "2026-05-17", Precision.WEEK),
        ("Q3", "2026-07-01", "2026-09-30", Precision.QUARTER),
        ("the first quarter of 2027", "2027-01-01", "2027-03-31", Precision.QUARTER),
        ("H2 2026", "2026-07-01", "2026-12-31", Precision.HALF),
        ("2019", "2019-01-01", "2019-12-31", Precision.YEAR),
        ("mid-June", "2026-06-11", "2026-06-20", Precision.ROUGH),
        ("early 2027", "2027-01-01", "2027-04-30", Precision.ROUGH),
    ],
)
def test_periods_keep_their_precision(words, first, last, precision):
    text = f"It happens in {words}."
    assert read(text) == [(words, first, last)]
    assert find_dates(text, WEDNESDAY)[0].precision is precision


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("from 3 to 12 May", "2026-05-03", "2026-05-12"),
        ("3–12 May", "2026-05-03", "2026-05-12"),
        ("May 3-12, 2027", "2027-05-03", "2027-05-12"),
        ("between May and July", "2026-05-01", "2026-07-31"),
        ("from 20 December to 4 January 2027", "2026-12-20", "2027-01-04"),
        ("from Friday to Monday", "2026-03-13", "2026-03-16"),
        ("from now until June", "2026-03-11", "2026-06-30"),
        ("for two weeks from 4 May", "2026-05-04", "2026-05-17"),
        ("the rest of the month", "2026-03-11", "2026-03-31"),
    ],
)
def test_ranges(words, first, last):
    text = f"Noor is away {words}."
    assert read(text) == [(words, first, last)]
    assert find_dates(text, WEDNESDAY)[0].ranged


def test_a_move_is_two_dates_and_no_range():
    assert [first for _, first, _ in read("It slipped from July to September.")] == [
        "2026-07-01",
        "2026-09-01",
    ]


@pytest.mark.parametrize(
    ("words", "past", "future"),
    [
        ("on Friday", "2026-03-06", "2026-03-13"),
        ("on Wednesday", "2026-03-04", "2026-03-18"),
        ("on the 3rd", "2026-03-03", "2026-04-03"),
        ("in June", "2025-06-01", "2026-06-01"),
        ("in March", "2026-03-01", "2026-03-01"),
        ("on 4 May 2020", "2020-05-04", "2020-05-04"),
    ],
)
def test_tense_settles_only_what_is_open(words, past, future):
    assert read(words, tense=Tense.PAST)[0][1] == past
    assert read(words, tense=Tense.FUTURE)[0][1] == future


@pytest.mark.parametrize(
    ("text", "cue", "first"),
    [
        ("since June", Cue.FROM, "2025-06-01"),
        ("until January", Cue.UNTIL, "2027-01-01"),
        ("effective 1 April", Cue.FROM, "2026-04-01"),
        ("up to and including Friday", Cue.THROUGH, "2026-03-13"),
        ("by 5pm on Friday", Cue.BY, "2026-03-13"),
    ],
)
def test_cues(text, cue, first):
    (when,) = find_dates(text, WEDNESDAY)
    assert (when.cue, str(when.start)) == (cue, first)


def test_day_month_order():
    assert read("on 3/4/2026")[0][1] == "2026-04-03"
    assert read("on 3/4/2026", day_first=False)[0][1] == "2026-03-04"
    assert read("on 25/12", day_first=False)[0][1] == read("on 12/25")[0][1]


def test_time_of_day_joins_its_date():
    (when,) = find_dates("tomorrow at 3pm", WEDNESDAY)
    assert (when.start, when.time, when.span.end) == (date(2026, 3, 12), time(15), 15)


@pytest.mark.parametrize(
    "text",
    [
        "We may march on, as we sat in the sun.",
        "Those 12 may not be enough.",
        "This may help.",
        "Noor reports to June.",
        "Hand it to April Osei.",
        "Upgrade to 3.11.10 or version 10.11.12.",
        "We are open 24/7 and 3/4 of us are on the 2nd floor.",
        "It holds 2000 crates, up from 1950 crates.",
        "We meet every Tuesday.",
        "It was her last week.",
        "Q1 FY27 is strong.",
        "It is due on 2026-02-30.",
        "It is due on 31 June.",
    ],
)
def test_what_is_no_date(text):
    assert read(text) == []


PIECES = (
    "the end of last next this in on from to until between and mid early - , / . 0 1 12 31 3rd "
    "2026 1500 two days weeks years ago after May feb Friday sat Q4 week w/c easter now 3pm İ ٣"
)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join),
    st.dates(date(2, 1, 1), date(9998, 12, 31)),
)
def test_any_text_gives_ordered_spans_whatever_the_tense(text, day):
    found = find_dates(text, day)
    edges = [edge for when in found for edge in (when.span.start, when.span.end)]
    assert edges == sorted(edges)
    assert all(when.start < when.end for when in found)
    for tense in Tense:
        assert [w.span for w in find_dates(text, day, tense=tense)] == [w.span for w in found]
