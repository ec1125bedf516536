"""A small file of each format."""

import io
import json
from datetime import UTC, datetime

import docx
from fpdf import FPDF

from tests.files.samples import mail, slack_export, zipped


def _pdf(text):
    pdf = FPDF()
    pdf.set_creation_date(datetime(2026, 2, 1, tzinfo=UTC))
    pdf.add_page()
    pdf.set_font("Helvetica", size=11)
    pdf.cell(text=text)
    return bytes(pdf.output())


def _docx(text):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(saved)
    return saved.getvalue()


FILES = {
    "a.md": "---\ndate: 2026-01-02\n---\n# Elm\n\nElm uses Atlas. Never deploy on Fridays.",
    "a.html": "<p>Oak is based in <b>Rotterdam</b>.</p>",
    "a.csv": "subject,predicate,value\nAcme,fee,$5000\n",
    "a.jsonl": json.dumps({"id": 1, "author": "Dana", "text": "Bo Li works at Elm."}),
    "a.pdf": _pdf("The Acme fee is $6,000."),
    "a.docx": _docx("Ada Voss leads the Dispatch team."),
    "a.eml": mail("Ada Voss has left Elm."),
    "a.mbox": "From a Mon Mar  2 09:00:00 2026\n" + mail("Oak uses Nova.", Message_ID="<2@a>"),
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Dana Holt>I own the Acme account.\n",
    "slack.zip": zipped(slack_export()),
}
