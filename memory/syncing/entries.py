"""A connector's items as checked entries, under the operator's settings."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from connectors.base import Item
from connectors.visit import Visit
from extraction.documents import Entry
from extraction.files import FileOptions
from extraction.files.parts import split_entry
from extraction.models.download import cache_dir
from graph.claims import digest
from graph.clocks import day_of, start_of
from graph.errors import BadInput
from graph.records import Workspace
from graph.store.connectors import Registration
from memory.access import Caller
from memory.limits import LONGEST_NAME
from memory.syncing.marks import key_of
from memory.writing.sources import CLOCK_SKEW, check_entry

_NOBODYS = "what is not open to the team, since the connector names no user to keep it for"


def caller_of(registration: Registration) -> Caller:
    return Caller(user=registration.user or f"connector:{registration.name}")


def folder_of(registration: Registration) -> Path:
    return cache_dir() / "connectors" / registration.id


def visit_for(registration: Registration, workspace: Workspace) -> Visit:
    now = datetime.now(UTC)
    options = FileOptions(
        zone=workspace.zone,
        day_first=workspace.day_first if workspace.day_first_given else None,
        today=day_of(now, workspace.zone),
        kind=registration.kind,
        shared=registration.shared,
    )
    return Visit(
        options=options,
        folder=folder_of(registration),
        has_owner=registration.user is not None,
        replay=registration.replay,
        now=now,
    )


def entries_of(
    item: Item, visit: Visit, registration: Registration, skip: Callable[[BadInput], None]
) -> list[Entry]:
    """One for each record. `skip` is told of each part that cannot be taken."""
    visit.skipped.clear()
    try:
        given = [_filled(entry, item, registration, visit) for entry in item.read()]
    except BadInput as error:
        given = []
        skip(error)
    for error_in_part in visit.skipped:
        skip(error_in_part)
    found = {}
    for entry in (part for whole in given for part in split_entry(whole)):
        if entry.personal and not registration.user:
            visit.notices.left_out(_NOBODYS)
            continue
        try:
            check_entry(entry, item.key, visit.options.zone, datetime.now(UTC))
            found[key_of(entry)] = entry
        except BadInput as error:
            skip(error)
    return list(found.values())


def _filled(entry: Entry, item: Item, registration: Registration, visit: Visit) -> Entry:
    now, stated = datetime.now(UTC), entry.stated_at
    if stated and start_of(stated, visit.options.zone) > now + CLOCK_SKEW:
        # Refused, it would not be read again until it changed.
        visit.notices.guessed("what is dated in the future was stated when it arrived")
        stated = None
    thread = entry.thread
    return replace(
        entry,
        stated_at=stated or (min(item.at, now) if item.at else None),
        external_id=entry.external_id or item.key,
        thread=digest(thread) if thread and len(thread) > LONGEST_NAME else thread,
        personal=entry.personal or registration.personal,
        # What is deleted and then put back is news again.
        current=True,
    )
