"""Markup, line breaks and what stands around a text change nothing of what it says."""

import pytest

from tests.extraction.language.talk import Talk

PLAIN = "Mara Lind works at Initech."


def claims(text):
    return [(c.claim, c.valid_from) for c in Talk().say(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Mara Lind works at Initech (https://initech.example/about).",
        "Mara Lind works at <b>Initech</b>.",
        "Mara Lind works at Initech\x00.",
        "Mara Lind works at ~Globex~ Initech.",
        "Mara Lind works at Initech since 1 January 0001.",
        "- Mara\n  Lind works at\n  Initech.",
        f"---\ntitle: Staff\ndate: 2026-01-02\ntags: [a, b]\n---\n\n{PLAIN}",
        f"Attendees: Jon Reed, Kim Ode\nPresent: Ada Voss (chair)\n\n{PLAIN}",
        f"## Attendance\n\n- Jon Reed (Acme)\n- Kim Ode\n\n{PLAIN}",
        f"{PLAIN}\n\nJon Reed\nSales Director | Acme Ltd\nTel: +44 20 7946 0000",
        f"{PLAIN}\n\nThis email is confidential and intended solely for the addressee.\n"
        "Acme Ltd is based in Hull.",
        f"{PLAIN}\n\nJon Reed@ACME\n03/12/2001 09:14 AM\nTo: Ada\ncc:\nSubject: x\n\nFee: $5k",
        f"{PLAIN}\n@jon please review. cc @kim, @acme/platform-team",
    ],
)
def test_only_the_statement_is_read(text):
    assert claims(text) == claims(PLAIN) != []


def test_a_wrapped_paragraph_is_read_as_one_line():
    text = "The contract was signed in the spring after a long delay, and Mara\nLind leads Atlas."
    assert claims(text) == claims(text.replace("\n", " ")) != []


@pytest.mark.parametrize(
    "text",
    [
        f"Present: {PLAIN}",
        f"Attendees:\nJon Reed\n{PLAIN}",
        f"Hello.\n\nThis email is to say something. {PLAIN}",
        f"- Jon Reed\n- {PLAIN}",
    ],
)
def test_a_statement_beside_furniture_stays(text):
    assert set(claims(PLAIN)) <= set(claims(text))


def test_squared_and_numero_signs_make_no_predicates():
    [fact] = Talk().say("The office area is 45 ㎡, № 81.")
    assert fact.claim == Talk().say("The office area is 45 sqm.")[0].claim
