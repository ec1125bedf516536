from datetime import UTC, date, datetime
from email import message_from_string
from email.message import EmailMessage

import pytest

from extraction.files import FileOptions, read_file
from graph.claims import SourceKind
from graph.errors import UnreadableFile
from tests.extraction.files.samples import ids, mail, mbox, read, said


def own_lines(entry):
    return [line for line in entry.text.split("\n") if line and not line.startswith(">")]


def test_a_mail_keeps_its_sender_time_and_thread():
    text = mail("Yes.", Subject="=?utf-8?q?Caf=C3=A9?=", References="<0@a.example> <00@a.example>")
    [entry] = read("a.eml", text)
    assert said([entry]) == [("Dana Holt <dana@a.example>", "# Café\n\nYes.")]
    assert entry.stated_at == datetime(2026, 3, 2, 8, tzinfo=UTC)
    assert (entry.external_id, entry.thread) == ("1@a.example", "0@a.example")


@pytest.mark.parametrize(
    ("sender", "author"),
    [
        ('"Holt, Dana" <d@a.example>', "Dana Holt <d@a.example>"),
        ("Jörg Ek <j@a.example>", "Jörg Ek <j@a.example>"),
        ("d@a.example", "d@a.example"),
        ("Dana Holt", "Dana Holt"),
        ("d@a.example (Dana Holt)", "Dana Holt <d@a.example>"),
        ("j at a.example (=?utf-8?q?J=C3=B6rg_Ek?=)", "Jörg Ek <j@a.example>"),
    ],
)
def test_senders(sender, author):
    assert read("a.eml", mail("Hi", From=sender))[0].author == author


@pytest.mark.parametrize(
    "body",
    [
        "Mine\n\nOn Mon, 2 Mar 2026 at 08:00, Jon Ek <\njon@a.example> wrote:\n\n> Theirs",
        "On 03/02/2026 08:00, Jon wrote:\n> Theirs\nMine",
        "Mine\nOn 2 March 2026, Jon wrote:\nTheirs",
        "Mine\n02.03.2026 08:00 Jon <jon@a.example> kirjoitti:\n> Theirs",
        "Mine\n\n-----Original Message-----\nFrom: Jon\n\nTheirs",
        "Mine\n\nFrom: Jon\nSent: Monday\nTo: Dana\n\nTheirs",
        "Mine\n\nVon: Jon\nGesendet: Montag\nAn: Dana\n\nTheirs",
        "Mine\n---------- Forwarded message ---------\nTheirs",
    ],
)
def test_only_the_authors_own_lines_are_unmarked(body):
    [entry] = read("a.eml", mail(body, Subject="Re: The fee is $5k"))
    assert own_lines(entry) == ["Mine"]
    assert "Theirs" in entry.text


@pytest.mark.parametrize(
    "quote",
    [
        "<div>On 2 Mar 2026, Jon wrote:<blockquote><p>Theirs</p><p>too</p></blockquote></div>",
        "<div><b>From:</b> Jon<br><b>Sent:</b> Monday<br><b>To:</b> Dana</div><p>Theirs</p>",
    ],
)
def test_html_quotes_are_marked(quote):
    body = f"<table><tr><td><p>Mine,\nwrapped</p></td></tr></table>{quote}"
    [entry] = read("a.eml", mail(body, Content_Type="text/html"))
    assert own_lines(entry) == ["Mine, wrapped"]
    assert "> Theirs" in entry.text


def test_charset_and_flowed_lines():
    text = mail("Цена is \n5.\n-- \nDana", Content_Type="text/plain; charset=koi8-r; format=flowed")
    assert read("a.eml", text.encode("koi8-r"))[0].text == "Цена is 5.\n--\nDana"


def test_attachments_are_sources_of_their_own():
    message = EmailMessage()
    message["From"], message["Message-ID"] = "dana@a.example", "<2@a.example>"
    message.set_content("See these.")
    message.add_attachment("The fee is $5k.", filename="terms.txt")
    message.add_attachment(b"\x89PNG", "image", "png", filename="logo.png")
    message.add_attachment(message_from_string(mail("Earlier."), EmailMessage))
    entries = read("a.eml", message.as_bytes())
    assert [entry.text for entry in entries] == ["See these.", "The fee is $5k.", "Earlier."]
    assert ids(entries) == ["2@a.example", "2@a.example/terms.txt", "1@a.example"]
    assert entries[1].kind == SourceKind.DOCUMENT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (mail("x", Content_Type="application/pkcs7-mime"), "encrypted"),
        (mail("-----BEGIN PGP MESSAGE-----\nabc"), "encrypted"),
        (mail("", Subject="Empty"), "no text"),
        (mail("x", Date="whenever"), "Date header"),
        ("Just some words.", "not an email"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read("a.eml", text)


def test_a_given_date_stands_in_for_a_bad_one():
    [entry] = read("a.eml", mail("x", Date="whenever"), stated_at=date(2026, 1, 1))
    assert entry.stated_at == date(2026, 1, 1)


def test_a_mailbox_goes_on_past_a_bad_message():
    messages = [
        mail("One\n>From here on\n\nFrom now on too"),
        mail("x", Date="whenever"),
        mail("Three", Message_ID=None),
    ]
    box = "".join(f"From a@a.example Mon Mar  2 09:00:00 2026\n{text}\n" for text in messages)
    skipped = []
    entries = list(read_file("Inbox", box.encode(), FileOptions(), skipped.append))
    assert [entry.text for entry in entries] == ["One\nFrom here on\n\nFrom now on too", "Three"]
    assert [error.argument for error in skipped] == ["Inbox/message 2.eml"]
    assert ids(entries)[1:] == ids(read("saved.eml", messages[2]))


@pytest.mark.parametrize(
    "lead",
    ["[EXTERNAL] RE:", "[ops] [x] Re:", "Automatic reply:", "EXT: AW:", "*EXT* Fwd:", "回复："],
)
def test_a_tagged_reply_subject_is_quoted(lead):
    assert own_lines(read("a.eml", mail("Mine", Subject=f"{lead} The fee is $5k"))[0]) == ["Mine"]


def test_a_tag_alone_makes_no_reply():
    assert read("a.eml", mail("Mine", Subject="[ops] Rent: $5k"))[0].text[0] == "#"


@pytest.mark.parametrize(
    ("subject", "quote"),
    [
        ("", "<hr>Date: Thu, 26 Jun 2014<br>Subject: Fee<br>From: j@a.example<br><p>Theirs</p>"),
        ("", "<div><b>От:</b> Jon<br><b>Отправлено:</b> 26 июня<br><b>Кому:</b> Dana</div>Theirs"),
        ("", "<p>Jon Ek@ACME<br>03/12/2001 09:14 AM</p><p>To: Dana<br>cc:<br>Subject: x</p>Theirs"),
        ("Re: Fee", "<div><hr><p>Theirs</p></div><p>too</p>"),
        ("Re: Fee", "<div style='border-top: 1px solid'><b>Feladó:</b> Jon</div><p>Theirs</p>"),
    ],
)
def test_quotes_without_a_blockquote(subject, quote):
    [entry] = read("a.eml", mail(f"<p>Mine</p>{quote}", Subject=subject, Content_Type="text/html"))
    assert own_lines(entry) == ["Mine"]
    assert "> Theirs" in entry.text


def test_a_rule_in_a_new_mail_quotes_nothing():
    [entry] = read("a.eml", mail("One<hr><p>Two</p>", Content_Type="text/html"))
    assert own_lines(entry) == ["One", "Two"]


@pytest.mark.parametrize("separator", ["From ", "From", "From \r", "From MAILER-DAEMON"])
def test_a_separator_with_no_time(separator):
    first = "One\n\nFrom Monday\nwe pay more"
    box = mbox(mail(first), mail("Two", Message_ID="<2@a>"), separator=separator)
    assert [entry.text for entry in read("a.mbox", box)] == [first, "Two"]
