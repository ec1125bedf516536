"""A workspace as JSON Lines, and back. docs/keeping.md gives the format."""

import hashlib
import json
import re
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from extraction.models.embedding import embed_afresh
from graph.clocks import BEGINNING, FOREVER
from graph.errors import BadInput, Conflict
from graph.records import (
    SHARED,
    Change,
    Entity,
    Erasure,
    Name,
    NameRole,
    Record,
    Support,
    Version,
    Workspace,
)
from graph.store import scans, workspaces
from graph.store.database import Database, Run
from graph.store.saving import save
from graph.store.snapshot import Snapshot
from graph.store.tables import TABLES
from memory.access import Caller, Role
from memory.admin.integrity import conclusions
from memory.service import check_workspace
from memory.session import Session

FORMAT = 1
BATCH = 1_000
_KINDS: dict[str, type[Record]] = {t.label: kind for kind, t in TABLES.items()} | {
    "Support": Support
}
_LABELS = {kind: label for label, kind in _KINDS.items()}
# Written at the wall clock, without a stamp.
_UNSTAMPED = ("Use", "LoggedVerdict")
# `record` names a line's kind, so a source's property of that name goes by this one.
_EXTERNAL_RECORD = "external_record"
_DIGEST = re.compile("[0-9a-f]{24}")
T = TypeVar("T")
_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in _LABELS}
_ADAPTERS[Workspace] = TypeAdapter(Workspace)


def export(session: Session) -> Iterator[bytes]:
    """The shared memory and the caller's own."""
    session.caller.require(Role.ADMIN, "Exporting")
    return export_scopes(session.view().snapshot)


def export_scopes(snapshot: Snapshot) -> Iterator[bytes]:
    """Everything up to the snapshot's stamp, while writes go on."""
    workspace, digest = snapshot.workspace, hashlib.sha256()
    header = {
        "erstwhile": FORMAT,
        "workspace": _plain(replace(workspace, uid="", scopes=snapshot.scopes)),
        "scopes_left_out": len(workspace.scopes) - len(snapshot.scopes),
    }
    digest.update(first := _line(header))
    yield first
    for records in _records(snapshot):
        rows = (_row(_at(record, snapshot.at)) for record in records)
        digest.update(chunk := b"".join(map(_line, rows)))
        yield chunk
    after = workspaces.find(snapshot.run, workspace.name)
    erasures = replace(snapshot, at=FOREVER).ever(Erasure)
    if after.uid != workspace.uid or any(e.recorded_at > snapshot.at for e in erasures):
        raise Conflict("Something was erased while the export ran. Run it again.")
    yield _line({"sha256": digest.hexdigest(), "busy": after.last_write != workspace.last_write})


def _records(snapshot: Snapshot) -> Iterator[list[Any]]:
    for kind, table in TABLES.items():
        until = FOREVER if table.label in _UNSTAMPED else snapshot.at
        for records in scans.pages(replace(snapshot, at=until), kind):
            yield records
            if kind is Version:
                yield snapshot.supports(records, past=True)  # type: ignore[arg-type]


def _at(record: Record, stamp: datetime) -> Record:
    return replace(record, superseded_at=FOREVER) if record.superseded_at > stamp else record


def _row(record: Record) -> dict[str, Any]:
    values = _plain(record)
    if "record" in values:
        values[_EXTERNAL_RECORD] = values.pop("record")
    return {"record": _LABELS[type(record)], **values}


def _label_and_values(row: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    label = str(row["record"])
    # The first release wrote a source's own `record` over the kind of its line.
    if _DIGEST.fullmatch(label):
        return "Source", row
    return label, row | {"record": row.get(_EXTERNAL_RECORD)}


def _plain(record: object) -> dict[str, Any]:
    values = _ADAPTERS[type(record)].dump_python(record, mode="json")
    return {name: value for name, value in values.items() if value is not None}


def _line(row: dict[str, Any]) -> bytes:
    return json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def restore(
    database: Database, caller: Caller, lines: Iterable[bytes], name: str | None
) -> Workspace:
    """Into a new or empty workspace, by default under the exported name. Whole, or not at all."""
    caller.require(Role.ADMIN, "Restoring")
    reader = _Reader(lines)
    # Until the last step no workspace has this uid, so nothing written under it can be read.
    workspace = replace(
        reader.workspace, name=name or reader.workspace.name, uid=secrets.token_hex(12)
    )
    # A copy under another name is somebody's own, so `demo reset` must not take it.
    workspace = replace(workspace, demo=workspace.demo and workspace.name == reader.workspace.name)
    check_workspace(workspace.name, workspace.timezone)
    caller.require_workspace(workspace.name)
    _refuse_if_used(
        next((w for w in workspaces.every(database.read) if w.name == workspace.name), None)
    )
    try:
        for records in reader.batches():
            _save(database, workspace, Change(added=records))
        if reader.busy:
            _refile(database, workspace)
        workspaces.create(database, workspace)
        database.write(lambda run: _take_over(run, workspace))
    except BaseException:
        workspaces.sweep(database, workspace)
        raise
    return workspace


def _refuse_if_used(existing: Workspace | None) -> None:
    if existing and existing.last_write:
        raise Conflict(f"The workspace {existing.name!r} is not empty. Restore under a new name.")


def _take_over(run: Run, workspace: Workspace) -> None:
    if (existing := workspaces.lock(run, workspace.name)).uid != workspace.uid:
        _refuse_if_used(existing)
        workspaces.update(run, workspace)


def _save(database: Database, workspace: Workspace, change: Change) -> None:
    database.write(lambda run: save(run, workspace, change, embed_afresh))


def _refile(database: Database, workspace: Workspace) -> None:
    """Filing and present names are not versioned, so a busy export may have later ones."""
    at = workspace.last_write or BEGINNING
    terms = workspaces.terms_history(database.read, workspace).at(at)
    for scope in workspace.scopes:
        own = Snapshot(database.read, workspace, (scope,), at)
        for found in conclusions(own, terms):
            _save(database, workspace, Change(amended=list(found.filed.values())))
        for names in scans.pages(own, Name):
            entities = [
                Entity(scope=scope, id=n.id, recorded_at=at, name=n.text, kind=n.kind)
                for n in names
                if n.role == NameRole.NAME and n.believed_at(at)
            ]
            _save(database, workspace, Change(amended=list(entities)))


class _Reader:
    def __init__(self, lines: Iterable[bytes]) -> None:
        self._digest, self._number, self.busy = hashlib.sha256(), 0, False
        self._rows = self._parse(lines)
        header = next(self._rows, {})
        version = header.get("erstwhile")
        if not isinstance(version, int):
            raise BadInput("This is not an Erstwhile export: its first line gives no format.")
        if version > FORMAT:
            raise BadInput(
                f"The export has format {version}, and this Erstwhile reads up to {FORMAT}."
            )
        self.workspace = self._read(Workspace, header.get("workspace"))

    def batches(self) -> Iterator[list[Record]]:
        batch: list[Record] = []
        for row in self._rows:
            if "record" not in row:
                self._finish(row)
                yield batch
                return
            label, values = _label_and_values(row)
            if not (kind := _KINDS.get(label)):
                raise BadInput(f"Line {self._number} is of an unknown kind, {row['record']!r:.40}.")
            batch.append(record := self._read(kind, values))
            if record.scope not in (SHARED, *self.workspace.scopes):
                raise BadInput(f"Line {self._number} is in a scope that the first line lacks.")
            if len(batch) == BATCH:
                yield batch
                batch = []
        raise BadInput(f"The export is cut short after line {self._number}. Nothing was restored.")

    def _finish(self, footer: dict[str, Any]) -> None:
        if footer.get("sha256") != self._digest.hexdigest() or next(self._rows, None):
            raise BadInput("The export does not match its checksum. Nothing was restored.")
        self.busy = bool(footer.get("busy"))

    def _parse(self, lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
        for self._number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                row = dict(json.loads(line))
            except (ValueError, TypeError):
                raise BadInput(f"Line {self._number} is not a JSON object.") from None
            # Of the rows, not the bytes, so that other line endings or a BOM do no harm.
            if "record" in row or "erstwhile" in row:
                self._digest.update(_line(row))
            yield row

    def _read(self, kind: type[T], row: object) -> T:
        try:
            record: T = _ADAPTERS[kind].validate_python(row)
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"])) or kind.__name__.lower()
            raise BadInput(f"Line {self._number}, {where}: {fault['msg']}.") from None
        return record
