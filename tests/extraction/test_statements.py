"""Cutting texts into statements, following them through editions, and the exact checks."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.checking.drafts import sentences_of
from extraction.checking.glosses import glossed
from extraction.checking.vetoes import vetoed
from extraction.models.judge.pairs import Label, Pair, Scores
from extraction.statements import editions
from extraction.statements.pages import Status, page_of
from graph.claims import SourceKind
from training.judge.corpus import EXAMPLES, examples_in

PAGE = """---
title: Kiln handbook
---
## Firing

Load the kiln **before noon**, and note it in the [log](https://kiln.example/log). A bisque firing
takes ~~eight~~ nine hours.

You may fire alone if:

- you have passed the safety course, which runs
  every spring
- someone knows that you are in

| Cone | Heat |
|---|---|
| 6 | 1,222°C |
"""


def document(text):
    return page_of(text, SourceKind.DOCUMENT)


def test_each_statement_is_whole_and_has_its_context():
    page = document(PAGE)
    lines = {line.text: line for line in page.statements}
    assert page.title == "Kiln handbook"
    assert lines["Load the kiln before noon, and note it in the log."].headings == ("Firing",)
    assert "A bisque firing takes nine hours." in lines
    item = lines["you have passed the safety course, which runs every spring"]
    assert item.lead == "You may fire alone if:"
    assert item.span.of(PAGE) == "you have passed the safety course, which runs\n  every spring"
    assert lines["Cone: 6; Heat: 1,222°C"].span.of(PAGE) == "| 6 | 1,222°C |"


def test_line_endings_change_no_statement():
    assert [s.text for s in document(PAGE.replace("\n", "\r\n")).statements] == [
        s.text for s in document(PAGE).statements
    ]


def test_a_quoted_mail_is_not_the_authors_word():
    page = page_of("Agreed.\n\nOn Monday, Bo wrote:\n> The fee is £40.", SourceKind.PERSON)
    assert [line.text for line in page.statements] == ["Agreed."]
    assert page.quoted == ("The fee is £40.",)


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("Status: Superseded by 9", Status.SUPERSEDED),
        ("## Status\n\nAccepted\n\nSuperseded by [9](9.md)", Status.SUPERSEDED),
        ("* Status: **proposed**", Status.NOT_ADOPTED),
        ("## Status\n\nPartly superseded", Status.IN_FORCE),
        ("## Roof\n\nStatus: rejected\n\n## Door\n\nStatus: accepted", Status.IN_FORCE),
        ("## Status: Rejected", Status.NOT_ADOPTED),
        ("Status\nNot adopted", Status.NOT_ADOPTED),
        ("| Field | Value |\n|-|-|\n| Status | Rejected |\n| By | Bo |", Status.NOT_ADOPTED),
        ("| Status: | Obsolete |\n|-|-|\n| By | Bo |", Status.SUPERSEDED),
        ("| Status | Date |\n|-|-|\n| Rejected | May |", Status.NOT_ADOPTED),
        ("## Status\n\nAccepted, then superseded by 9", Status.SUPERSEDED),
        ("Superseded by: ADR 9", Status.SUPERSEDED),
        ("> **Note:** This decision has been superseded.", Status.SUPERSEDED),
        ("Superseded by: n/a", Status.IN_FORCE),
        ("This policy is replaced when the law changes.", Status.IN_FORCE),
        ("## Status\n\nAccepted, and may be superseded by 9", Status.IN_FORCE),
        ("## Status\n\nReplaced the router. Draft sent to Elm.", Status.IN_FORCE),
        ("## Status\n\nThe router was replaced by a new one.", Status.IN_FORCE),
        ("## Oak\n\n| Field | Value |\n|-|-|\n| Status | Rejected |", Status.IN_FORCE),
    ],
)
def test_a_records_status_is_read_where_people_write_it(status, expected):
    assert document(f"# 4. Queues\n\n{status}\n\n## Decision\n\nWe use Elm.").status == expected


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ("# [Superseded] Queues", Status.SUPERSEDED),
        ("# 4. Queues (rejected)", Status.NOT_ADOPTED),
        ("# Draft: Queues", Status.NOT_ADOPTED),
        ("---\ntitle: Queues - obsolete\n---", Status.SUPERSEDED),
        ("---\n# Optional\nstatus: proposed\n---\n# Queues", Status.NOT_ADOPTED),
        ("---\nsuperseded_by: 9\n---\n# Queues", Status.SUPERSEDED),
        ('+++\nstatus = "rejected"\n+++\n# Queues', Status.NOT_ADOPTED),
        ("# Draft: Queues\n\nStatus: accepted", Status.IN_FORCE),
        ("# Draft beer prices", Status.IN_FORCE),
        ("# Proposal: Elm", Status.IN_FORCE),
    ],
)
def test_a_status_in_the_title_or_the_front_matter(top, expected):
    assert document(f"{top}\n\nWe use Elm.").status == expected


@pytest.mark.parametrize(
    ("top", "cites"),
    [
        ("# 9. Streams\n\nSupersedes ADR 2 and ADR 4.", True),
        ("# 9. Streams (supersedes 4)", True),
        ("# 9. Streams\n\n## Supersedes\n\n- [Queues](4.md)", True),
        ("# 9. Streams\n\n| Field | Value |\n|-|-|\n| Supersedes | ADR-004 |", True),
        ("---\nsupersedes:\n  - ADR-2\n  - ADR-4\n---\n# 9. Streams", True),
        ("---\nreplaces: 4\n---\n# 9. Streams", True),
        ("---\nsupersedes:\ntopic: queues\n---\n# 9. Streams", False),
        ("# 9. Streams\n\nSupersedes ADR 2, and 4 people agreed.", False),
        ("# 9. Streams\n\nSupersedes ADR 4 in part.", False),
    ],
)
def test_what_a_record_supersedes_is_read_where_people_write_it(top, cites):
    older = document("# 4. Queues\n\nWe use Elm.")
    assert bool(document(f"{top}\n\n## Decision\n\nWe use Oak.").superseding(older)) == cites


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("# Kiln rules", "# Kiln rules", True),
        ("# Kiln rules", "# Firing", True),
        ("# Order form: Elm", "# Order form: Oak", False),
        ("# 4. Queues", "# 5. Caches", False),
    ],
)
def test_a_title_tells_an_edition_from_a_sibling(old, new, expected):
    body = "\n\nPay by card. Keep the receipt. Ask at the desk. Bring an apron."
    assert (
        editions.is_edition(document(old + body), document(new + body), same_author=True)
        == expected
    )


def test_minutes_under_one_title_are_no_editions():
    one, other = (document(f"# Meeting notes\n\n{text}") for text in ("Buy clay.", "Fix the door."))
    assert not editions.is_edition(one, other, same_author=True)


def test_a_row_is_followed_whatever_the_order():
    table = "| Tool | Owner |\n|---|---|\n"
    old, new = (
        document(f"{table}| Lathe | Bo |\n| Saw | Cy |"),
        document(f"{table}| Saw | Bo |\n| Lathe | Di |"),
    )
    assert editions.counterpart(old.statements[0], old, new).text == "Tool: Lathe; Owner: Di"


@pytest.mark.parametrize(
    ("passage", "claim", "label"),
    [
        ("The fee is $48k.", "The fee is $48,000.", Label.SAYS),
        ("The fee is $48k.", "The fee is $46,000.", Label.UNRELATED),
        ("The fee is $48k.", "The fee is €48,000.", Label.UNRELATED),
        ("Spend up to $50.", "Spend $30.", Label.SAYS),
        ("Post to https://a.example/in/xY7q.", "Post to https://a.example/in/Xy7Q.", Label.DENIES),
        ("The host is db-07.", "The host is db-01.", Label.DENIES),
        ("Marek Lind signs.", "Marta Lind signs.", Label.UNRELATED),
    ],
)
def test_exact_checks_overrule_a_sure_judge(passage, claim, label):
    sure = Scores((1.0, 0.0, 0.0, 0.0, 0.0))
    assert vetoed(Pair("", passage, claim), sure, date(2026, 3, 2), True).of(label) == 1


@pytest.mark.parametrize(
    ("passage", "claim", "given"),
    [
        ("Ask the Pay Review Board.", "Ask the PRB.", "Ask the Pay Review Board (PRB)."),
        ("Ask the PRB.", "Ask the Pay Review Board.", "Ask the Pay Review Board (PRB)."),
        ("It opens tomorrow.", "It opens on 3 March.", "It opens tomorrow (3 March)."),
        ("It opens tomorrow.", "It opens on 4 March.", "It opens tomorrow."),
    ],
)
def test_a_passage_is_given_the_claims_words_for_the_same_thing(passage, claim, given):
    assert glossed(Pair("", passage, claim), date(2026, 3, 2), True).passage == given


@pytest.mark.parametrize(
    ("draft", "claiming"),
    [
        ("The wait is 80 ms. Bo Li leads Ops.", ["The wait is 80 ms.", "Bo Li leads Ops."]),
        (
            "Hi Bo,\n\nHope you are well. Ask Dr. Li.\nHave a great weekend!\n\nBest,\nAda",
            ["Ask Dr. Li."],
        ),
        ("Thanks!\nUse Elm", ["Use Elm"]),
        ("Could you confirm the £40? What do you think?", ["Could you confirm the £40?"]),
    ],
)
def test_a_draft_is_cut_into_what_claims_something(draft, claiming):
    assert [s.text for s in sentences_of(draft) if not s.claims_nothing] == claiming


PIECES = [
    "Thanks!",
    "Use Elm",
    ".",
    "\n",
    "\n\n",
    "--",
    "> ",
    "```\n",
    " ",
    "- ",
    "~~",
    "<!--",
    "|",
    "Bo",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join))
def test_no_word_of_a_draft_is_skipped(draft):
    covered = {i for s in sentences_of(draft) for i in range(s.span.start, s.span.end)}
    assert [i for i, letter in enumerate(draft) if letter.isalnum() and i not in covered] == []


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*PIECES, "\r", "# ", "---", "\0", "|---|"]), max_size=14).map("".join)
)
def test_any_text_gives_statements_that_lie_within_it(text):
    for kind in (SourceKind.DOCUMENT, SourceKind.PERSON):
        assert all(
            0 <= s.span.start < s.span.end <= len(text) for s in page_of(text, kind).statements
        )


def test_no_held_out_passage_is_trained_on():
    folders = {f.name: examples_in(f) for f in EXAMPLES.iterdir() if f.is_dir()}
    held_out = {example.pair.passage for example in folders.pop("held-out")}
    assert held_out and not held_out & {e.pair.passage for each in folders.values() for e in each}
