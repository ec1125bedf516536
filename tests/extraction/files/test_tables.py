"""Tables with columns of their own, in CSV, JSON and XLSX."""

import io
import json
from datetime import date

import openpyxl
import pytest
from openpyxl.styles import Font

from graph.errors import LimitExceeded, UnreadableFile
from tests.extraction.files.samples import facts, ids, noticed, read

TRACKER = (
    "Task,Status,Owner,Due,Notes\n"
    "Migrate billing,Open,Mara Lind,2026-03-25,The Acme fee is $5k.\n"
    "Audit,Done,,2026-04-02,Comment\n"
)
FACTS = {
    ("Migrate billing", "status", "Open"),
    ("Mara Lind", "owns", "Migrate billing"),
    ("Migrate billing", "due", "2026-03-25"),
    ("Migrate billing", "notes", "The Acme fee is $5k."),
    ("Audit", "status", "Done"),
    ("Audit", "due", "2026-04-02"),
    ("Audit", "notes", "Comment"),
}


def test_every_cell_is_a_fact_and_prose_is_read_too():
    entries = read("a.csv", TRACKER)
    assert facts(entries) == FACTS
    texts = [entry.text for entry in entries if not entry.claim]
    assert texts == ["# Notes: Migrate billing\n\nThe Acme fee is $5k."]


HEADER, *ROWS = TRACKER.splitlines()
SAVED = {
    "semicolons": "sep=;\n" + TRACKER.replace(",", ";"),
    "titles": f"Notes\nExported,2026-01-01\n\n{TRACKER}",
    "gaps": TRACKER.replace("\n", "\n,,,,\n"),
    "reordered": "\n".join([HEADER, *ROWS[::-1]]),
    "numbered": "\n".join([f"#,{HEADER}", f"1,{ROWS[1]}", f"2,{ROWS[0]}"]),
    "dates": TRACKER.replace("2026-03-25", "25/03/26").replace("2026-04-02", "02/04/26"),
    "header again": "\n".join([HEADER, ROWS[0], HEADER, ROWS[1]]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_tracker_keeps_its_cells_and_their_ids_however_it_is_saved(way):
    def cells(text):
        return {entry.external_id: entry.claim for entry in read("a.csv", text) if entry.claim}

    assert cells(SAVED[way]) == cells(TRACKER)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Type,Key,Summary\nBug,A-1,Crash", [("Crash", "type", "Bug"), ("Crash", "key", "A-1")]),
        ("First Name,Last Name,Company\nMara,Lind,Acme", [("Mara Lind", "works_at", "Acme")]),
        ("Name,Email,Notes\nBo Li,b@a.example,", [("Bo Li", "email", "b@a.example")]),
        ("Notes,Task\nLate,Audit", [("Audit", "notes", "Late")]),
        ("Task,End date\nAudit,45376", [("Audit", "end_date", "2024-03-25")]),
        ("Invoice,Amount\n1042,$50", [("Invoice 1042", "amount", "$50")]),
        (",Status,Stage\nAcme,Open,Won", [("Acme", "status", "Open"), ("Acme", "stage", "Won")]),
        ("Team,2025,2026\nOps,4,5", [("Ops", "2025", "4"), ("Ops", "2026", "5")]),
        ("Item;Price\nTea;1.200,50", [("Tea", "price", "1200.50")]),
        ("Item,Tag,Tag\nTea,a,b", [("Tea", "tag", "a"), ("Tea", "tag_2", "b")]),
        (
            "Team,Q1,,Q2,\n,Plan,Spent,Plan,Spent\nOps,1,2,,4",
            [("Ops", "q1_plan", "1"), ("Ops", "q1_spent", "2"), ("Ops", "q2_spent", "4")],
        ),
        (
            "Client,Status,Task\nAcme,Open,Audit\nAcme,,Call",
            [
                ("Acme (Audit)", "status", "Open"),
                ("Acme (Audit)", "task", "Audit"),
                ("Acme (Call)", "task", "Call"),
            ],
        ),
    ],
)
def test_what_a_row_is_about(text, expected):
    assert facts(read("a.csv", text)) == set(expected)


def test_a_row_with_an_id_is_the_same_row_under_a_new_name():
    before, after = (read("a.csv", f"ID,Task,Status\nT-7,{name},Open") for name in ("Old", "New"))
    assert ids(before) == ids(after)


def test_what_fits_no_row_is_kept_as_text():
    [entry] = read("a.csv", "Acme,5,6\nElm,7,8")
    assert entry.text.endswith("| Acme | 5 | 6 |\n| Elm | 7 | 8 |")
    assert read("a.csv", "Task,Cost\nAudit,5\n,9")[-1].text.endswith("|  | 9 |")


def test_a_dated_copy_has_the_same_author():
    [entry] = read("Tracker 2026-03-02 (1).csv", "Task,Status\nAudit,Open")
    assert (entry.author, entry.stated_at) == ("Tracker.csv", date(2026, 3, 2))


def test_json_objects_with_their_own_keys():
    rows = [{"task": "Audit", "status": "Open", "notes": "x"}, {"task": "Call", "status": "Done"}]
    assert len(facts(read("a.json", json.dumps(rows)))) == 3


def test_dropped_columns_and_cells_are_told():
    assert noticed("a.csv", "author,text,likes\nDana,Hi,3") == {
        "Left out: values under names that are not known.": 1
    }
    assert noticed("a.csv", "Name,Role,Comment\nDana,Buyer,Hi there") == {
        "Left out: the roles of named authors.": 1
    }
    assert noticed("a.csv", "Task,Cost,Size\nAudit,#REF!,2")[
        "Left out: cells whose formula failed."
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Task,Due\nAudit,03/04/2026", "Row 2, column 'Due': 03/04/2026 is ambiguous"),
        (TRACKER.replace("Mara Lind", "Lind, Mara"), "Row 2 has 6 cells but the header has 5"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read("a.csv", text)


def test_too_many_cells_are_refused_by_name(monkeypatch):
    monkeypatch.setattr("extraction.files.trackers.MOST_CELLS", 8)
    with pytest.raises(LimitExceeded, match="9 cells are over the limit of 8"):
        read("a.csv", TRACKER)


def test_a_word_in_a_column_of_figures_starts_no_new_table():
    text = "Task,Status,Cost\nAudit,Open,5\n\nCall,Open,Pending\nMove,Done,7"
    assert ("Move", "cost", "7") in facts(read("a.csv", text))


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_workbook_is_read_as_it_shows():
    def change(book):
        sheet = book["Deals"]
        for cells in ("B1:F1", "B4:B5", "C4:D4", "E4:F4"):
            sheet.merge_cells(cells)
        sheet["C6"].number_format, sheet["D6"].number_format = "[$€-407]#,##0.00", "0%"
        sheet["C7"].font = Font(strike=True)
        sheet.column_dimensions["G"].hidden = True
        book["Pay"].sheet_state = "hidden"

    deals = [
        [None, "Pipeline"],
        [None, "As of 2 March 2026"],
        [],
        [None, "Account", "Deal", None, "Renewal", None, "Margin"],
        [None, None, "Value", "Discount", "Date", "Signed"],
        [None, "Acme", 1200.5, 0.07, date(2026, 4, 3), True, 12],
        [None, "Elm", 900, "=D6*2", None, False, 13],
    ]
    data = workbook(change, Deals=deals, Pay=[["Name", "Salary"], ["Mara", 1]])
    entries = read("a.xlsx", data)
    assert facts(entries) == {
        ("Acme", "deal_value", "€1200.5"),
        ("Acme", "deal_discount", "7%"),
        ("Acme", "renewal_date", "2026-04-03"),
        ("Acme", "renewal_signed", "yes"),
        ("Elm", "renewal_signed", "no"),
    }
    assert entries[-1].text == "## Deals\n\nPipeline\n\nAs of 2 March 2026"
    assert {entry.stated_at for entry in entries} == {date(2026, 3, 2)}
    assert {m: n for m, n in noticed("a.xlsx", data).items() if m.startswith("Left")} == {
        "Left out: formulas that were saved without their result.": 1,
        "Left out: struck or hidden text.": 1,
        "Left out: hidden sheets and columns.": 2,
    }


def test_sheets_and_the_tables_on_them_stay_apart():
    first = [["Team", "Spent"], ["Ops", 5], [], ["Vendor", "Seats"], ["Elm", 40]]
    second = [["Team", "Spent", None, "Room", "Desks"], ["Ops", 6, None, "Attic", 2]]
    second.append([None, None, None, "Cellar", 3])
    claims = [["subject", "predicate", "object"], ["Mara", "works_at", "Acme"]]
    assert facts(read("a.xlsx", workbook(Q1=first, Q2=second, Staff=claims))) == {
        ("Ops", "q1_spent", "5"),
        ("Elm", "seats", "40"),
        ("Ops", "q2_spent", "6"),
        ("Attic", "desks", "2"),
        ("Cellar", "desks", "3"),
        ("Mara", "works_at", "Acme"),
    }
