"""Tells mail that nobody stands by (drafts, spam, deleted mail) and mail that is private."""

import csv
import re
from email.message import EmailMessage
from pathlib import PurePosixPath

_DRAFT, _SPAM, _DELETED = "drafts, which were never sent", "spam", "deleted mail"
# Labels and folders are named in the language of the account.
_PLACES = {
    _DRAFT: "drafts?|outbox|unsent messages|scheduled|entw[uü]rfe?|brouillons?|borrador(es)?"
    "|bozz[ae]|concept(en)?|rascunhos?|utkast|черновики?|下書き|草稿",
    _SPAM: "spam|junk( e-?mail)?|bulk mail|(courrier )?indésirables?|correo no deseado"
    "|posta indesiderata|skräppost|спам|迷惑メール|垃圾邮件",
    _DELETED: "trash|bin|deleted( items| messages)?|papierkorb|gelöschte elemente|corbeille"
    "|papelera|cestino|prullenbak|lixeira|papperskorg|корзина|ゴミ箱|已删除邮件",
}
_FLAGS = [
    ("X-Unsent", "1", _DRAFT),
    ("X-Mozilla-Draft-Info", ".+", _DRAFT),
    ("X-Uniform-Type-Identifier", ".*mail-draft", _DRAFT),
    ("X-Status", "[AF]*T[ADF]*", _DRAFT),
    ("X-Spam-Flag", "yes", _SPAM),
    ("X-Status", "[AFT]*D[AFT]*", _DELETED),
    # Thunderbird keeps deleted mail in the file, with this bit set, until it compacts it.
    ("X-Mozilla-Status", "[0-9a-f]{3}[89a-f]", _DELETED),
]
_INSIDE_A_MAILBOX = re.compile(r"message \d+\.eml|mbox|cur|new")


def why_left_out(message: EmailMessage, path: PurePosixPath) -> str | None:
    for header, pattern, reason in _FLAGS:
        if re.fullmatch(pattern, _header(message, header), re.IGNORECASE):
            return reason
    places = _labels(message) or [_mailbox(path)]
    return next(
        (why for why, names in _PLACES.items() if any(re.fullmatch(names, p) for p in places)), None
    )


def is_private(message: EmailMessage) -> bool:
    marked = _header(message, "Sensitivity").lower() in ("personal", "private")
    return marked or "chat" in _labels(message)


def _header(message: EmailMessage, name: str) -> str:
    return " ".join(str(message.get(name, "")).split())


def _labels(message: EmailMessage) -> list[str]:
    labels = next(csv.reader([_header(message, "X-Gmail-Labels")], skipinitialspace=True))
    return [label.strip().casefold() for label in labels]


def _mailbox(path: PurePosixPath) -> str:
    """The name of the mbox or folder that a message is in."""
    parts = path.parts if _INSIDE_A_MAILBOX.fullmatch(path.name) else path.parts[:-1]
    name = next((part for part in reversed(parts) if not _INSIDE_A_MAILBOX.fullmatch(part)), "")
    return name.casefold().removesuffix(".mbox").lstrip(".")
