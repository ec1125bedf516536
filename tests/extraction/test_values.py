from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.candidates import ValueType
from extraction.values import agrees, comparable, find_values, in_unit_of, literal

DAY = date(2026, 3, 11)

# Keys are stored, so a change to one of these breaks every existing workspace.
SPELLINGS = {
    "amount:48000 USD": ["$48k", "48,000 dollars", "USD 48000.00", "forty-eight thousand dollars"],
    "amount:48000 EUR": ["€48k", "48 000 €", "48.000,00 EUR", "€48.000"],
    "amount:2500000 GBP": ["£2.5m", "2.5 million pounds", "two and a half million quid"],
    "amount:48000 CAD": ["C$48,000", "$48k CAD"],
    "amount:36000 USD/year": ["$36k a year", "$36,000 annually", "$36k/yr", "$36,000 p.a."],
    "amount:12 USD/month/seat": ["$12 per seat per month", "$12/mo per licence"],
    "amount:2400000 ZAR": ["R2.4 million", "R 2,400,000", "2.4m rand"],
    "amount:50 MYR": ["RM50", "MYR 50"],
    "amount:500 KRONE": ["500 kr", "kr 500"],
    "amount:0.45 GBP": ["45p", "£0.45"],
    "amount:-5 USD": ["-$5", "$-5", "−5 dollars"],
    "amount:0.15 second": ["150ms", "150 milliseconds", "0.15 s"],
    "amount:5400 second": ["90 minutes", "1.5 hours", "1h30m", "an hour and a half"],
    "amount:2592000 second": ["30 days", "thirty (30) days", "Net 30", "30-day"],
    "amount:24 month": ["24 months", "two years"],
    "amount:2000000000 byte": ["2 GB", "2000MB"],
    "amount:140 seat": ["140 seats", "a hundred and forty licenses"],
    "amount:1 box": ["1 box", "one box"],
    "amount:10..12 person": ["10-12 people", "10–12 staff", "10 to 12 people"],
    "amount:0.25 %": ["0.25%", ".25 per cent", "25 bps"],
    "amount:2000": ["2000", "2,000", "2k", "two thousand"],
    "amount:1": ["1", "one", "1.0"],
    "date:2026-09-14": ["2026-09-14", "14 Sept.", "September 14, 2026", "14/9/26", "on 14 Sep"],
    "date:2026-09-01..2026-09-30": ["September", "sep 2026", "2026-09"],
    "date:2026-03-12T15:00": ["tomorrow at 3pm", "2026-03-12T15:00:00", "3 p.m. on Thursday"],
    "weekly:tue": ["Tuesdays", "every Tuesday"],
    "time:15:30 ET": ["3.30pm EST", "15:30 Eastern"],
    "time:09:00..17:00": ["9-5pm", "9am to 5pm", "nine to five", "09:00 – 17:00"],
    "version:2.3.1": ["v2.3.1", "2.3.1", "Version 2.3.1"],
    "text:inv-2041": ["INV-2041", "inv–2041"],
    "text:r2": ["R2"],
    "text:720p": ["720p"],
    "text:007": ["007"],
    "text:blue room": ["Blue Room", " the  BLUE room. "],
    "text:a-": ["A-"],
}


@pytest.mark.parametrize("key", SPELLINGS)
def test_spellings_of_one_value_share_a_key(key):
    assert {text: literal(text, DAY).key for text in SPELLINGS[key]} == dict.fromkeys(
        SPELLINGS[key], key
    )


def test_a_field_keeps_its_text_and_gets_a_type():
    fields = ["$5 ", "5 kg", "5%", "5 May", "5pm", "v5", "about five"]
    values = [literal(field, DAY) for field in fields]
    assert [value.text for value in values] == fields
    assert " ".join(value.type for value in values) == "MONEY NUMBER PERCENTAGE DATE TIME NAME TEXT"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It rose from $40k to $44k on 1 April.", ["$40k", "$44k", "1 April"]),
        ("Standup moved from 9am to 10am.", ["9am", "10am"]),
        ("We open from 9am to 1pm.", ["9am to 1pm"]),
        ("Room 4 holds 12 people.", ["4", "12 people"]),
        ("We paid $5k a year ago.", ["$5k", "a year ago"]),
        ("It is £60 a day from Monday.", ["£60 a day", "Monday"]),
        ("One of us needs a second opinion.", []),
        ("Ask ops@example.com about OPS-2024.", ["ops@example.com", "OPS-2024"]),
        ("In March 12 tenants left.", ["March", "12 tenants"]),
    ],
)
def test_values_in_running_text(text, found):
    assert [f.span.of(text) for f in find_values(text, DAY)] == found


def test_in_thirty_days_is_a_date_or_a_length():
    (found,) = find_values("Pay in 30 days.", DAY)
    assert found.value.type is ValueType.DATE
    assert found.alternative.key == literal("30 days", DAY).key


@pytest.mark.parametrize(
    ("vague", "exact"),
    [
        ("September", "14 September 2026"),
        ("the 14th", "14 September 2026"),
        ("Q3", "September 2026"),
        ("2026", "14 September 2026"),
        ("14 September", "14 September 2026 at 3pm"),
        ("3pm", "14 September 2026 at 3pm"),
        ("3pm", "3pm UTC"),
        ("Monday", "Monday 14 September 2026"),
        ("150", "150ms"),
        ("44k", "$44,000"),
        ("$650", "$650 a day"),
        ("2.3", "v2.3.1"),
    ],
)
def test_a_less_exact_value_agrees_but_not_the_other_way(vague, exact):
    vague, exact = literal(vague, DAY), literal(exact, DAY)
    assert agrees(vague, exact)
    assert not agrees(exact, vague)
    assert comparable(vague, exact)


@pytest.mark.parametrize(
    ("said", "known"),
    [
        ("September 2025", "14 September 2026"),
        ("October", "14 September 2026"),
        ("the 15th", "14 September 2026"),
        ("Monday", "14 September 2026"),
        ("3-20 September", "14 September 2026"),
        ("$5 a day", "$5 a month"),
        ("$5", "€5"),
        ("0.15", "150ms"),
        ("30 days", "30 working days"),
        ("v3.1", "v3.10"),
        ("3pm ET", "3pm PT"),
        ("A+", "A-"),
    ],
)
def test_rivals_do_not_agree(said, known):
    said, known = literal(said, DAY), literal(known, DAY)
    assert comparable(said, known)
    assert not agrees(said, known)


@pytest.mark.parametrize(
    ("a", "b"), [("$5", "5%"), ("5 days", "5 kg"), ("5 May", "5"), ("5 vans", "5 desks")]
)
def test_different_dimensions_are_not_rivals(a, b):
    assert not comparable(literal(a, DAY), literal(b, DAY))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dates(date(2020, 1, 1), date(2035, 1, 1)))
def test_a_date_without_its_year_agrees_whenever_it_is_said(day):
    known = literal("14 September 2026", DAY)
    for text in ("September", "14 Sep", "the 14th", "Q3", "mid-September"):
        assert agrees(literal(text, day), known)


@pytest.mark.parametrize(
    ("said", "known", "meant"),
    [
        ("15,400", "$14,500 a month", "$15,400 a month"),
        ("100", "150ms", "100ms"),
        ("45", "net 30", "45 days"),
        ("€5", "$4 a day", "€5"),
    ],
)
def test_a_new_amount_takes_the_unit_it_leaves_out(said, known, meant):
    assert in_unit_of(literal(said, DAY), literal(known, DAY)).key == literal(meant, DAY).key


PIECES = (
    "$|€|-|.|,|/| | | |0|1|12|000|k|m|%|:|h|pm|v|a|half|two|hundred|thousand|and|per|day|May|٣|²"
)
FIELDS = st.lists(st.sampled_from(PIECES.split("|")), max_size=8).map("".join) | st.text()


@settings(derandomize=True, max_examples=600, deadline=None)
@given(FIELDS, FIELDS)
def test_any_text_can_be_read_and_compared(first, second):
    a, b = literal(first, DAY), literal(second, DAY)
    assert agrees(a, a)
    assert comparable(a, b) == comparable(b, a)
    assert comparable(a, b) or not agrees(a, b)
    for found in find_values(first, DAY):
        assert found.value.text == found.span.of(first)
