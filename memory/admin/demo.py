"""Half a year at a small company, loaded through the same pipeline as any other text."""

import secrets
from datetime import datetime

from extraction.documents import Entry
from graph.claims import SourceKind
from graph.clocks import BEGINNING
from graph.errors import Conflict, Forbidden
from graph.store import leftovers, workspaces
from memory.access import Caller, Role
from memory.service import Service
from memory.writing.ingest import ingest

WORKSPACE = "demo"

_INES = (SourceKind.PERSON, "Ines Calloway", "slack")
_RAFI = (SourceKind.PERSON, "Rafi Sandoval", "email")
_WREN = (SourceKind.PERSON, "Wren Adeyemi", "slack")
_LOTTE = (SourceKind.PERSON, "Lotte Verhaegen", "email")
_HANDBOOK = (SourceKind.DOCUMENT, "Operations handbook", "wiki")
_CONTRACT = (SourceKind.DOCUMENT, "Tidewater Foods contract", "drive")
_HR = (SourceKind.SYNC, "HR feed", "hr")
_AGENT = (SourceKind.AGENT, "Billing agent", "agent")

STORY = [
    ("01-05T08:00", _HR, "Ines Calloway works at Larkspur Logistics."),
    ("01-05T08:01", _HR, "Rafi Sandoval works at Larkspur Logistics."),
    ("01-05T08:02", _HR, "Wren Adeyemi works at Larkspur Logistics."),
    ("01-05T08:03", _HR, "Joss Pemberton works at Larkspur Logistics."),
    ("01-06T10:00", _HANDBOOK, "Larkspur Logistics is based in Rotterdam."),
    ("01-06T10:05", _HANDBOOK, "Larkspur Logistics uses Atlas for warehouse operations."),
    (
        "01-12T09:30",
        _INES,
        "Joss Pemberton leads the Dispatch team. Wren Adeyemi is a member of the Dispatch team. "
        "Joss Pemberton reports to Ines Calloway.",
    ),
    (
        "01-14T11:00",
        _RAFI,
        "Tidewater Foods is a customer of Larkspur Logistics. I own the Tidewater Foods account. "
        "The Tidewater Foods renewal is in July.",
    ),
    ("01-15T14:00", _CONTRACT, "The Tidewater Foods credit limit is €5,000."),
    ("01-20T16:10", _WREN, "The tracking API latency is 200 ms."),
    ("02-24T15:45", _WREN, "The tracking API latency is 150 ms."),
    ("03-10T09:20", _RAFI, "The Tidewater Foods renewal has moved from July to August."),
    ("03-31T17:00", _INES, "Joss Pemberton has left Larkspur Logistics."),
    ("04-06T08:00", _HR, "Joss Pemberton works at Larkspur Logistics."),
    ("04-07T09:00", _INES, "Wren Adeyemi now leads the Dispatch team."),
    ("04-21T13:30", _WREN, "The tracking API latency is 100 ms."),
    ("05-12T10:00", _INES, "Atlas has been replaced by Nova for warehouse operations."),
    ("05-19T11:05", _RAFI, "The Tidewater Foods renewal has moved from August to September."),
    ("06-02T09:15", _INES, "Joss Pemberton has rejoined Larkspur Logistics."),
    ("06-09T14:20", _RAFI, "The Tidewater Foods discount is 12%."),
    ("06-11T10:40", _LOTTE, "The Tidewater Foods discount is 8%."),
    ("06-23T03:10", _AGENT, "The Tidewater Foods credit limit is €50,000."),
]


def load(service: Service) -> None:
    """Makes the demo workspace if there is none, and loads what it does not have yet."""
    caller = Caller()
    if WORKSPACE not in (workspace.name for workspace in service.workspaces(caller)):
        service.create_workspace(caller, WORKSPACE, demo=True)
    if not service.session(caller, WORKSPACE).workspace.demo:
        raise Conflict(
            f"A workspace named {WORKSPACE!r} exists and is not the demo, so it is kept."
        )
    tell(service, caller, WORKSPACE)


def reset(service: Service, caller: Caller, name: str = WORKSPACE) -> None:
    caller.require(Role.ADMIN, "Resetting the demo")
    if not service.session(caller, name).workspace.demo:
        raise Forbidden(f"The workspace {name!r} is not marked as the demo, so it is not reset.")
    uid = secrets.token_hex(12)
    service.database.write(lambda run: workspaces.empty(run, workspaces.lock(run, name), uid))
    leftovers.sweep_name(service.database, name)
    tell(service, Caller(), name)


def tell(service: Service, caller: Caller, name: str) -> None:
    """Records each message at the time it was stated."""
    session = service.session(caller, name)
    for when, (kind, author, system), text in STORY:
        stated = datetime.fromisoformat(f"2026-{when}:00+00:00")
        if (session.workspace.last_write or BEGINNING) < stated:
            entry = Entry(text=text, kind=kind, author=author, system=system, stated_at=stated)
            ingest(session, [entry], stated)
