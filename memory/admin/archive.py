"""A workspace as JSON Lines, and back. docs/keeping.md gives the format."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from graph.clocks import FOREVER
from graph.errors import BadInput, Conflict
from graph.records import (
    SHARED,
    Erasure,
    Record,
    Support,
    Version,
    Workspace,
)
from graph.store import scans, workspaces
from graph.store.snapshot import Snapshot
from graph.store.tables import TABLES
from memory.access import Role
from memory.session import Session

FORMAT = 2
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


class Reader:
    """Gives an export's records. Only the last batch shows that the file is whole."""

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
                written = _line(row := dict(json.loads(line)))
            except (ValueError, TypeError, RecursionError):
                raise BadInput(f"Line {self._number} is not a JSON object.") from None
            # Of the rows, not the bytes, so that other line endings or a BOM do no harm.
            if "record" in row or "erstwhile" in row:
                self._digest.update(written)
            yield row

    def _read(self, kind: type[T], row: object) -> T:
        try:
            record: T = _ADAPTERS[kind].validate_python(row)
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"])) or kind.__name__.lower()
            raise BadInput(f"Line {self._number}, {where}: {fault['msg']}.") from None
        return record
