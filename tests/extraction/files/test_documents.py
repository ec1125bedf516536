import io
from datetime import UTC, date, datetime

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from PIL import Image

from extraction.files import FileOptions, read_file
from extraction.statements.pages import page_of
from extraction.text.sections import LONGEST_SECTION
from graph.errors import UnreadableFile
from tests.extraction.files.samples import ids, noticed, read

ROWS = [("Account", "Owner"), ("Acme Ltd", "Dana Holt")]
TABLE = "| Account | Owner |\n| --- | --- |\n| Acme Ltd | Dana Holt |"
LONG = (
    "The renewal of the contract with Acme, which Dana Holt signed in the spring, " * 3 + "is due."
)


def new_pdf():
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Helvetica", size=11)
    return pdf


def test_markdown_front_matter():
    [entry] = read(
        "a.md", "---\ntitle: Atlas\nauthor: Dana\ndate: 2026-03-02\nowner: Jon\n---\nText"
    )
    assert (entry.author, entry.stated_at) == ("Dana", date(2026, 3, 2))
    assert entry.text.endswith("date: 2026-03-02\nowner: Jon\n---\n\n# Atlas\n\nText")


@pytest.mark.parametrize(
    "front",
    [
        "---\n# Optional\ndate: 2026-03-02  # when decided\n---",
        "---\ndate: 2020-01-01\nlast_modified_at: '2026-03-02'\n---",
        "+++\nlastmod = 2026-03-02\n+++",
    ],
)
def test_front_matter_as_site_generators_write_it(front):
    assert read("a.md", f"{front}\nText")[0].stated_at == date(2026, 3, 2)


def test_a_record_that_is_not_in_force_says_so_in_each_part_and_in_the_receipt():
    text = "# Leave\n\n" + "## Rule\n\nAsk your lead first.\n\n" * 1000
    for name, expected in (
        ("leave-OBSOLETE.md", "SUPERSEDED"),
        ("Leave (draft).md", "NOT_ADOPTED"),
    ):
        assert [page_of(e.text, e.kind).status for e in read(name, text)] == [expected] * 2
        assert any("not in force" in message for message in noticed(name, text))
    assert read("draft-beer.md", "Ale is £4.")[0].text == "Ale is £4."


def test_html_keeps_structure_and_drops_furniture():
    page = """<head><meta charset="windows-1251"><meta name=author content=Дана><style>p{}</style>
    <link rel=canonical href="https://a.example/p"></head><nav>Home</nav><script>x()</script>
    <h2>Terms</h2><p>The <b>fee</b> is <del>$4k</del>
    <a href="/x">$5k</a>.<!-- no
    --></p><p hidden>Secret</p><ul><li>a_b</li></ul><dl><dt>Seats</dt><dd>40</dd></dl>
    <table><tr><td>Account<td>Owner<tr><td rowspan=2><p>Acme</p>Ltd<td>Dana Holt<tr><td>Jon</table>
    <footer>Imprint</footer>""".replace("<p>Acme</p>", "Acme<br>")
    [entry] = read("a.html", page.encode("cp1251"))
    assert entry.text == (
        f"## Terms\n\nThe fee is $5k.\n\n- a_b\n\nSeats: 40\n\n{TABLE}\n| Acme Ltd | Jon |"
    )
    assert (entry.author, entry.url) == ("Дана", "https://a.example/p")


def test_docx_reads_as_with_its_changes_accepted():
    document = docx.Document()
    document.core_properties.author = "Dana Holt"
    document.core_properties.modified = datetime(2026, 3, 2, tzinfo=UTC)
    document.add_heading("Terms")
    paragraph = document.add_paragraph("The fee is ")
    for change in (
        "del><w:r><w:delText>$4k</w:delText></w:r></w:del",
        "ins><w:r><w:t>$5k</w:t></w:r></w:ins",
    ):
        paragraph._p.append(parse_xml(f"<w:{change[:3]} {nsdecls('w')}{change[3:]}>"))
    document.add_paragraph("One", style="List Bullet")
    table = document.add_table(2, 2)
    for row, texts in zip(table.rows, ROWS, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    document.save(saved := io.BytesIO())
    [entry] = read("a.docx", saved.getvalue())
    assert entry.text == f"# Terms\n\nThe fee is $5k\n\n- One\n\n{TABLE}"
    assert (entry.author, entry.stated_at) == ("Dana Holt", datetime(2026, 3, 2, tzinfo=UTC))


@pytest.mark.parametrize("borders", ["ALL", "NONE"])
def test_pdf_lines_become_paragraphs_and_tables(borders):
    pdf = new_pdf()
    pdf.set_author("Dana Holt")
    pdf.set_creation_date(datetime(2026, 3, 2, 9, tzinfo=UTC))
    pdf.multi_cell(0, 5, f"{LONG}\nSeats: 40\nFee: $5k\n\n", align="L", new_x="LMARGIN")
    with pdf.table(ROWS, borders_layout=borders):
        pass
    pdf.text(100, 285, "1")
    [entry] = read("a.pdf", bytes(pdf.output()))
    assert entry.text == f"{LONG}\nSeats: 40\nFee: $5k\n\n{TABLE}"
    assert (entry.author, entry.stated_at) == ("Dana Holt", datetime(2026, 3, 2, 9, tzinfo=UTC))


def test_a_scan_says_so_and_so_does_a_scanned_page():
    pdf = new_pdf()
    pdf.image(Image.new("L", (20, 20)))
    with pytest.raises(UnreadableFile, match="no text: it seems to be a scan"):
        read("a.pdf", bytes(pdf.output()))
    pdf = new_pdf()
    pdf.cell(text="The fee is $5k.")
    pdf.add_page()
    pdf.image(Image.new("L", (20, 20)))
    skipped = []
    [entry] = read_file("a.pdf", bytes(pdf.output()), FileOptions(), skipped.append)
    assert (entry.text, str(skipped[0])[-9:]) == ("The fee is $5k.", "scans: 2.")


def test_an_encrypted_pdf_says_so():
    pdf = new_pdf()
    pdf.set_encryption(owner_password="a", user_password="b")
    pdf.cell(text="Secret")
    with pytest.raises(UnreadableFile, match="encrypted"):
        read("a.pdf", bytes(pdf.output()))


def test_a_long_document_is_split_at_its_sections():
    text = "\n\n".join(f"## Part {n}\n\n" + "\n\n".join([LONG] * 20) for n in range(10))
    entries = read("a.md", text)
    assert "\n\n".join(entry.text for entry in entries) == text
    assert all(e.text.startswith("## ") and len(e.text) <= LONGEST_SECTION for e in entries)
    assert ids(entries) == ["a.md", "a.md#part2", "a.md#part3"]
    assert {entry.thread for entry in entries} == {"a.md"}


def test_a_cut_table_repeats_its_header_and_a_cut_quote_its_mark():
    parts = read("a.md", TABLE + "\n| Acme Ltd | Dana Holt |" * 1999)
    assert len(parts) > 1
    assert all(part.text.startswith(TABLE) for part in parts)
    assert sum(part.text.count("Acme") for part in parts) == 2000
    assert [part.text[0] for part in read("a.md", "> " + "word " * 5000)] == [">", ">"]


def test_text_with_no_border_loses_nothing():
    assert "".join(entry.text for entry in read("a.txt", "x" * 50_000)) == "x" * 50_000


def test_hidden_and_struck_docx_text_is_left_out_and_lists_keep_their_depth():
    document = docx.Document()
    document.styles.add_style("Aside", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph = document.add_paragraph("The fee is ")
    for mark in ("hidden", "double_strike", "strike"):
        setattr(paragraph.add_run("$5,000 ").font, mark, True)
    paragraph.add_run("$4,000 ", "Aside")
    paragraph.add_run("$6,000").font.strike = False
    document.add_paragraph("One", style="List Bullet")
    document.add_paragraph("Two", style="List Bullet 2")
    document.save(saved := io.BytesIO())
    [entry] = read("a.docx", saved.getvalue())
    assert (entry.text, entry.stated_at) == ("The fee is $6,000\n\n- One\n  - Two", None)
    assert noticed("a.docx", saved.getvalue()) == {"Left out: struck or hidden text.": 4}


def test_pdf_letters_printed_twice_and_wrapped_bullets():
    pdf = new_pdf()
    left = 20
    for letter in "Full fee":
        pdf.text(left, 20, letter)
        pdf.text(left + 0.1, 20, letter)
        left += pdf.get_string_width(letter)
    for left, top, text in ((20, 40, "- It goes to"), (23, 45, "Dana Holt"), (28, 50, "- Yearly")):
        pdf.text(left, top, text)
    [entry] = read("a.pdf", bytes(pdf.output()))
    assert entry.text == "Full fee\n\n- It goes to Dana Holt\n  - Yearly"


def test_slides_become_markdown_without_the_hidden_ones():
    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (1, 1, 5))
    first.shapes.title.text, hidden.shapes.title.text, last.shapes.title.text = (
        "Terms",
        "Old",
        "Who",
    )
    body = first.placeholders[1].text_frame
    body.text = "The fee\vis $5k\nYearly"
    body.paragraphs[1].level = 2
    first.notes_slide.notes_text_frame.text = "Say it is final."
    hidden.element.set("show", "0")
    table = last.shapes.add_table(2, 2, 0, 0, 100, 100).table
    for cell, text in zip(table.iter_cells(), [*ROWS[0], *ROWS[1]], strict=True):
        cell.text = text
    deck.save(saved := io.BytesIO())
    [entry] = read("a.pptx", saved.getvalue())
    assert entry.text == (
        "# Terms\n\n- The fee is $5k\n  - Yearly\n\n### Speaker's notes\n\nSay it is final.\n\n"
        f"## Who\n\n{TABLE}"
    )
    assert (entry.author, entry.stated_at) == ("a.pptx", None)
    assert noticed("a.pptx", saved.getvalue()) == {"Left out: hidden slides.": 1}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# 3. Networks\n\nDate: 2017-06-30\n\n## Status\n\nAccepted"),
        ("a.md", "# Networks\n\n* **Date:** Friday, June 30th, 2017"),
        ("a.md", "# Networks\n\n| Status | Accepted |\n|---|---|\n| Date | 30/06/2017 |"),
        ("a.md", "# Networks\n\n## Date\n\n30 June 2017"),
        ("a.md", "---\ncreated: 2017-06-30\n---\nText"),
        ("a.md", "Date: 2016-01-01\n\n" + "Text.\n" * 30 + "Last updated 30 June 2017"),
        ("a.md", "Date: 2017-01-05\n\nText.\n\nDate: 2017-06-30\n\nText."),
        ("2016-01-01.md", "# Minutes of 30 June 2017\n\nText"),
        ("a.txt", "Board meeting\n30.06.2017\n\nText"),
        ("a.html", "<title>Minutes, June 30, 2017</title>Text"),
        ("minutes_2017_06_30.md", "The launch is on 1 March 2016."),
        ("20170630-board.txt", "Text"),
    ],
)
def test_a_document_is_dated_where_people_date_it(name, text):
    assert read(name, text)[0].stated_at == date(2017, 6, 30)
    assert [message[:33] for message in noticed(name, text)] == [
        "Assumed: written on the date in i"
    ]
    assert read(name, text, stated_at=date(2020, 1, 1))[0].stated_at == date(2020, 1, 1)


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("# Prices until 30 June 2017", False),
        ("# Release 1.2.17", False),
        ("Due date: 2017-06-30", False),
        ("We met on 30 June 2017.", False),
        ("# Agenda for 2030-01-01", True),
        ("Date: 03/04/2017", True),
        ("---\ndate: TBD\n---\nText", True),
        ("---\ndate: 2030-01-01\n---\nText", True),
    ],
)
def test_other_dates_are_not_the_documents(text, warned):
    assert read("a.md", text, today=date(2026, 1, 1))[0].stated_at is None
    assert bool(noticed("a.md", text, today=date(2026, 1, 1))) == warned
