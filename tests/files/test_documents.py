import io
from datetime import UTC, date, datetime

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from PIL import Image

from extraction.files import FileOptions, read_file
from extraction.text.sections import LONGEST_SECTION
from graph.errors import UnreadableFile
from tests.files.samples import ids, read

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
    assert entry.text == "# Atlas\n\nowner: Jon\n\nText"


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
