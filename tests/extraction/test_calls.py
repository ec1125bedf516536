from datetime import date

import pytest

from extraction.calls.arguments import filled, read_call, words_of
from extraction.calls.particulars import Carrier, displaced, particulars

DAY = date(2026, 3, 2)


def found_in(text):
    return particulars(text, DAY, True)


@pytest.mark.parametrize(
    ("statement", "key", "value", "carried"),
    [
        ("The fee is $48,000.", "amountCents", "4800000", ["$48,000"]),
        ("The fee is $48,000.", "amount_cents", "48000", []),
        ("The levy is 7%.", "rate", "0.07", ["7%"]),
        ("Quotes last 21 days.", "valid_days", "21", ["21 days"]),
        ("Quotes last 21 days.", "seconds", "21", []),
        ("The audit is in July.", "start", "2026-07-09T10:00:00Z", ["July"]),
        ("Doors open at 7:30pm.", "time", "19:30", ["7:30pm"]),
        ("Ask Ahmed Karam about it.", "to", "ahmed.karam@ex.example", ["Ahmed Karam"]),
        ("Ahmed Karam signs it.", "signer", "Ahmed Karam", ["Ahmed Karam"]),
        ("Paper comes from Quire Mills.", "vendor", "QUIRE", ["Quire Mills"]),
        ("Paper comes from Quire Mills.", "vendor", "Quire Farms", []),
        ("We meet in Hall 3.", "hall", "3", ["Hall 3"]),
        ("We build on Node 18.2.", "image", "node:18.2-alpine", ["18.2"]),
        ("We sit at St Ita's Yard.", "text", "We are no longer at St Ita's Yard.", []),
        ("We left Quire Mills.", "text", "We no longer buy paper from Quire Mills.", []),
        ("Joiners get £190.", "day_rate", "190", ["£190"]),
        ("Add 30 g of salt.", "days", "30", []),
        ("The sync runs at 03:15.", "cron", "15 3 * * 1-5", ["03:15"]),
        ("They live in Suite 8.", "unit", "Suite 9", []),
        ("They live in Suite 8.", "unit", "suite 8", ["Suite 8"]),
        ("It is in the bucket raw-scans.", "uri", "s3://raw-scans/a.png", ["raw-scans"]),
        ("The fee is $40.", "text", "It went from $40 to $45.", []),
    ],
)
def test_a_value_is_known_in_any_spelling(statement, key, value, carried):
    carrier = Carrier(value, words_of(key), DAY, True)
    held = [each for each in found_in(statement) if each.sure and carrier.has(each)]
    assert [each.text for each in held if each.text != "Node"] == carried


@pytest.mark.parametrize(
    ("statement", "news", "gone"),
    [
        ("Quoted Ardo Tiles $900.", "Ardo talked us down to $800.", "$900"),
        ("Our contact at Ardo Tiles is Bo Li.", "Bo Li has left Ardo Tiles.", "Bo Li"),
        ("Bo Li owns the Ardo Tiles account.", "Handing Ardo Tiles over to Cy Ek.", "Bo Li"),
        ("Bo Li rents Suite 8.", "Bo Li moved out of Suite 8.", "Bo Li"),
        ("The party is at the Old Mint.", "Old Mint flooded, so it's at Pier House.", "Old Mint"),
    ],
)
def test_news_takes_away_the_value_and_not_the_subject(statement, news, gone):
    assert [each.text for each in displaced(found_in(statement), found_in(news))] == [gone]


def test_a_template_takes_paths_lists_and_numbers_as_written():
    call = read_call("t", "", '{"to": ["Bo", "Cy"], "lines": [{"v": 3.10}], "note": "{to}"}')
    assert filled("{to} get {lines[0].v} {{x}} {note}", call)[0] == "Bo and Cy get 3.10 {x} {to}"
