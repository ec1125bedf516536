"""Knows the block of headers that a mail program puts above the message that is answered."""

import re
from collections.abc import Sequence


def _label(names: str) -> re.Pattern[str]:
    return re.compile(rf"\**({names}) ?\**[:：]")


_FROM = _label("From|Von|De|Van|Da|Från|Fra|Od|Lähettäjä|От|От кого|发件人|寄件者|差出人|보낸 사람")
_SENT = _label(
    "Sent|Date|Gesendet|Datum|Envoyé|Enviad[oa]( el| em)?|Fecha|Data|Verzonden|Inviato|Skickat"
    "|Sendt|Wysłano|Lähetetty|Отправлено|Дата|发送时间|日期|送信日時|보낸 날짜"
)
_OTHER = _label(
    "To|Subject|An|Betreff|À|Objet|Para|Asunto|Assunto|Aan|Onderwerp|Oggetto|Till|Til|Ämne|Emne"
    "|Do|Temat|Vastaanottaja|Aihe|Кому|Тема|收件人|主题|宛先|件名|받는 사람|제목"
)
_COPY = _label("[Cc]c|CC|[Bb]cc|Reply-To|Importance")
_NOTES_TIME = re.compile(r"\d\d?[/.]\d\d?[/.]\d{2,4},? \d\d?:\d\d(:\d\d)?( [AP]M)?( [A-Z]{3,4})?$")
_NOTES_ASIDE = re.compile(r"Sent by:|Please respond to")
LOOK_AHEAD = 9


def opens_headers(lines: Sequence[str]) -> bool:
    """Whether such a block begins at the first of some lines, which are stripped and not empty."""
    return _is_labelled(lines[:6]) or _is_lotus_notes(lines[:LOOK_AHEAD])


def _is_labelled(lines: Sequence[str]) -> bool:
    """In any order: Hotmail begins with the date."""
    labels = (_FROM, _SENT, _OTHER)
    if not all(any(map(label.match, lines)) for label in labels):
        return False
    block = all(any(label.match(line) for label in (*labels, _COPY)) for line in lines[:3])
    return block or bool(_FROM.match(lines[0]))


def _is_lotus_notes(lines: Sequence[str]) -> bool:
    """The sender and the time have no labels, and stand above To and Subject."""
    lines = [line for line in lines if not _NOTES_ASIDE.match(line)]
    to = next((n for n, line in enumerate(lines[:3]) if line.startswith("To:")), 0)
    if not to or not any(line.startswith(("Subject:", "cc:")) for line in lines[to:]):
        return False
    if to == 1:
        return bool(_NOTES_TIME.search(lines[0]))
    a_name = len(lines[0].split()) <= 6 and not lines[0].endswith((".", "!", "?"))
    return a_name and bool(_NOTES_TIME.match(lines[1]))
