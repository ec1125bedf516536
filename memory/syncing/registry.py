"""What the operator does with connectors. No door but the command line leads here."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from connectors.base import Connector
from connectors.visit import Visit
from extraction.files.notices import Notice
from graph.claims import SourceKind, digest
from graph.clocks import BEGINNING
from graph.errors import BadInput, Conflict, ErstwhileError, NotFound
from graph.policy import Policy
from graph.store import connectors, workspaces
from graph.store.connectors import Registration
from memory.access import Caller
from memory.limits import LONGEST_NAME, check_page, check_text, check_workspace_name
from memory.service import Service
from memory.syncing import running
from memory.syncing.entries import caller_of, entries_of, folder_of, visit_for
from memory.syncing.marks import Feed
from memory.syncing.reports import report_of
from memory.syncing.taking import Taking
from memory.writing import editions, sources
from memory.writing.importing import Previewed, previews


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    """The operator's, for a connector of any type."""

    name: str | None = None
    kind: SourceKind | None = None
    user: str | None = None
    personal: bool = False
    shared: bool = False
    review_first: bool = False
    keep_removed: bool = False
    replay: bool = False
    every: int | None = None


@dataclass
class Preview:
    registration: Registration
    """As it would be stored."""
    found: int = 0
    """Files, messages and the like. Of a long history, only the latest are looked at."""
    sources: list[Previewed] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    problems: list[BadInput] = field(default_factory=list)


class Registry:
    """The connectors of one workspace."""

    def __init__(self, service: Service, workspace: str) -> None:
        self._service, self._database = service, service.database
        self.workspace = workspaces.find(self._database.read_latest, workspace)

    @property
    def policy(self) -> Policy:
        return self._service.session(Caller(), self.workspace.name).view().terms.policy

    def every(self) -> list[Registration]:
        return [each for _, each in connectors.every(self._database.read, self.workspace.uid)]

    def named(self, name: str) -> Registration:
        for each in self.every():
            if each.name == name:
                return each
        raise NotFound(f"The workspace {self.workspace.name!r} has no connector {name!r:.80}.")

    def preview(self, type_: str, connector: Connector, choices: Choices, first: int) -> Preview:
        """Checks all that can be checked, and reads a sample. Writes nothing."""
        check_page(first)
        new = self._registration(type_, connector, choices)
        with self._glance(new) as visit:
            connector = connector.checked(visit)
            new = replace(new, settings=connector.model_dump_json(), place=connector.place)
            preview, items = Preview(new), list[editions.Item]()
            session = self._service.session(caller_of(new), self.workspace.name)
            as_source = partial(
                sources.new_source, caller=session.caller, zone=self.workspace.zone, stamp=visit.now
            )
            for page in connector.pages(visit):
                preview.found += len(page.items)
                for item in reversed(page.items):
                    if len(items) < first:
                        entries = entries_of(item, visit, new, preview.problems.append)
                        items += [editions.Item(item.key, e, as_source(e)) for e in entries]
            if visit.failures:
                raise type(visit.failures[0])(" ".join(map(str, visit.failures)))
        shown = items[:first]
        preview.sources = previews(session, shown, editions.statuses(session.view(), shown))
        preview.notices = visit.notices.all()
        return preview

    def add(self, new: Registration) -> None:
        if not self._database.write(lambda run: connectors.add(run, new)):
            raise self._taken(new.name)

    def sync(self, name: str, *, thorough: bool = True) -> Registration:
        return running.sync(
            self._service, self.workspace.name, self._claim(name), thorough=thorough
        )

    def pause(self, name: str) -> Registration:
        return self._change(name, paused=True, claim=None)

    def resume(self, name: str) -> Registration:
        return self._change(name, paused=False, due_at=BEGINNING)

    def remove(self, name: str, *, withdraw: bool = False) -> int:
        """Gives the number of sources withdrawn. Its marks stay unless they are."""
        stored, withdrawn = self.pause(name), 0
        if withdraw:
            claimed = self._claim(name)
            session = self._service.session(caller_of(claimed), self.workspace.name)
            Taking(session, Feed(claimed), visit_for(claimed, self.workspace)).drop_all()
            withdrawn = report_of(self.named(name)).last.withdrawn
        self._database.write(lambda run: connectors.remove(run, stored.id))
        shutil.rmtree(folder_of(stored), ignore_errors=True)
        return withdrawn

    def _claim(self, name: str) -> Registration:
        return running.claim(self._database, self.named(name).id) or self.named(name)

    def _change(self, name: str, **fields: object) -> Registration:
        id_, edit = self.named(name).id, partial(replace, **fields)
        changed = self._database.write(lambda run: connectors.change(run, id_, edit))
        return changed or self.named(name)

    @contextmanager
    def _glance(self, new: Registration) -> Iterator[Visit]:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            visit = replace(visit_for(new, self.workspace), glance=True, folder=Path(folder))
            try:
                yield visit
            except ErstwhileError as error:
                error.args = (visit.without_secrets(str(error)),)
                raise error from None

    def _registration(self, type_: str, connector: Connector, choices: Choices) -> Registration:
        name = choices.name or type_
        self._check(name, connector, choices)
        return Registration(
            id=digest(self.workspace.uid, name),
            workspace_uid=self.workspace.uid,
            name=name,
            type=type_,
            settings=connector.model_dump_json(),
            place=connector.place,
            kind=choices.kind,
            user=choices.user,
            personal=choices.personal,
            shared=choices.shared,
            review_first=choices.review_first,
            keep_removed=choices.keep_removed,
            replay=choices.replay,
            every=choices.every or connector.every,
            created_at=datetime.now(UTC),
        )

    def _check(self, name: str, connector: Connector, choices: Choices) -> None:
        try:
            check_workspace_name(name, "--name")
        except BadInput as error:
            raise BadInput(str(error).replace("a workspace", "a connector")) from None
        check_text(choices.user, "--user", LONGEST_NAME)
        if choices.personal and not choices.user:
            raise BadInput("Say whose it is with --user.", argument="--personal")
        if any(each.name == name for each in self.every()):
            raise self._taken(name)
        if choices.replay and not connector.replays:
            raise BadInput("This type of connector has no history to replay.", argument="--replay")
        written = workspaces.find(self._database.read_latest, self.workspace.name).last_write
        if choices.replay and written:
            raise Conflict("A replay needs an empty workspace. Use a new one, or do not replay.")

    def _taken(self, name: str) -> Conflict:
        return Conflict(f"There is a connector {name!r} already. Give this one a --name.")
