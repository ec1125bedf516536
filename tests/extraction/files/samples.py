"""Sample files, built on the spot."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

from extraction.files import FileOptions, read_file
from extraction.files.notices import Notices


def read(name, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_file(name, data, FileOptions(**options)))


def noticed(name, content, **options):
    """How many times each notice applies."""
    data, notices = content.encode() if isinstance(content, str) else content, Notices(name)
    list(read_file(name, data, FileOptions(**options), notices=notices))
    return {notice.message: notice.count for notice in notices.all()}


def said(entries):
    return [(entry.author, entry.text) for entry in entries]


def facts(entries):
    claims = (entry.claim for entry in entries if entry.claim)
    return {(claim.subject, claim.predicate, claim.object or claim.value) for claim in claims}


def ids(entries):
    return [entry.external_id for entry in entries]


def zipped(files):
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def mail(body, **headers):
    given = {
        "From": "Dana Holt <Dana@a.example>",
        "Date": "Mon, 2 Mar 2026 09:00:00 +0100",
        "Message-ID": "<1@a.example>",
    } | {name.replace("_", "-"): value for name, value in headers.items()}
    return "".join(f"{name}: {value}\n" for name, value in given.items() if value) + f"\n{body}\n"


def mbox(*messages, separator="From a@a.example Mon Mar  2 09:00:00 2026"):
    return "".join(f"{separator}\n{text}\n" for text in messages)


def slack_message(ts, text, **more):
    return {"type": "message", "user": "U1", "ts": ts, "text": text} | more


def slack_export():
    files = {
        "users.json": [
            {"id": "U1", "profile": {"real_name": "Dana Holt", "email": "dana@a.example"}},
            {"id": "U2", "name": "jon", "real_name": "Jon Ek"},
            {"id": "U3", "real_name": "Helper", "is_bot": True},
        ],
        "channels.json": [{"id": "C1", "name": "sales"}, {"id": "C2", "name": "ops"}],
        "dms.json": [{"id": "D1"}],
        "integration_logs.json": [{"app": "x"}],
        "sales/2026-03-02.json": [
            slack_message("1772442000.000100", "joined", subtype="channel_join"),
            slack_message("1772442001.000100", "<@U2> leads R&amp;D, see <https://a.example|this>"),
            slack_message("1772442003.000100", "Yes", user="U2", thread_ts="1772442001.000100"),
        ],
        "ops/2026-03-02.json": [slack_message("1772442002.000100", "Noted", user="U3")],
        "D1/2026-03-02.json": [slack_message("1772442004.000100", "Between us")],
    }
    return {name: json.dumps(content) for name, content in files.items()}
