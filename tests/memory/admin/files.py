"""A small file of each format."""

import io
import json
from datetime import UTC, datetime

import docx
import openpyxl
import pptx
from fpdf import FPDF

from tests.extraction.files.samples import mail, slack_export, zipped


def _pdf(text):
    pdf = FPDF()
    pdf.set_creation_date(datetime(2026, 2, 1, tzinfo=UTC))
    pdf.add_page()
    pdf.set_font("Helvetica", size=11)
    pdf.cell(text=text)
    return bytes(pdf.output())


def _docx(text):
    document = docx.Document()
    document.add_paragraph(text)
    return _saved(document)


def _xlsx(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return _saved(book)


def _pptx(title):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = title
    return _saved(deck)


def _saved(document):
    document.save(saved := io.BytesIO())
    return saved.getvalue()


_AT = "2026-03-02T09:00:00+00:00"
_EVENT = "UID:1\nDTSTAMP:20260302T090000Z\nSUMMARY:Review\nDTSTART:20260601"
_CLAUDE = {"uuid": "1", "sender": "human", "text": "I lead Nova.", "created_at": _AT}
_DISCORD = {"id": "2", "content": "Oak uses Atlas.", "timestamp": _AT, "author": {"name": "Jon"}}
_CHATGPT = {
    "author": {"role": "user"},
    "content": {"content_type": "text", "parts": ["I like tea."]},
}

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
    "a.xlsx": _xlsx(["Task", "Status"], ["Audit", "Open"]),
    "a.pptx": _pptx("Oak is a customer of Acme."),
    "a.ics": f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{_EVENT}\nEND:VEVENT\nEND:VCALENDAR\n",
    "claude.json": json.dumps([{"uuid": "c", "chat_messages": [_CLAUDE]}]),
    "discord.json": json.dumps(
        {"guild": {"id": "7"}, "channel": {"id": "8"}, "messages": [_DISCORD]}
    ),
    "chatgpt.json": json.dumps(
        [{"id": "c", "mapping": {"a": {"message": _CHATGPT}}, "current_node": "a"}]
    ),
    "notion.zip": zipped({f"Team/Plan {'a' * 32}.md": "# Plan\n\nOak uses Quill."}),
    "slack.zip": zipped(slack_export()),
}
