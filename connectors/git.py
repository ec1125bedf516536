"""A branch of a Git repository. Only its objects are read, never a working tree."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Self
from urllib.parse import quote, urlsplit

from pydantic import Field, field_validator

from connectors import files
from connectors.base import Connector, Item, Page, Variable
from connectors.repository import Repository, Tree, is_remote
from connectors.visit import Visit
from connectors.web import check_address
from extraction.documents import Entry
from extraction.files.formats import READERS
from extraction.files.walking import Unit

_DOCUMENTS = (".md", ".markdown", ".txt", ".text", ".pdf", ".docx", ".pptx")
_OTHER_DOCUMENTS = (".rst", ".adoc", ".asciidoc", ".mdx", ".org", ".doc", ".odt", ".rtf")
_FOR_PROGRAMS = re.compile(r"(.*requirements.*|constraints|cmakelists|robots)\.txt|licen[cs]e\..*")
_HOSTED = re.compile(r"(?:https://|git@)(git(?:hub|lab)\.com)[/:](.+?)(?:\.git)?/?")


class Git(Connector):
    """Documents of a branch, each commit an edition. REPOSITORY is a path or an address."""

    replays = True

    repository: str
    branch: str = Field("", description="The repository's own default if left out.")
    include: files.Include = ()
    exclude: files.Exclude = ()
    token_env: Variable | None = Field(None, description="The variable with a token, for HTTPS.")

    @field_validator("repository")
    @classmethod
    def _holds_no_secret(cls, given: str) -> str:
        if given.lower().startswith("http") and is_remote(given):
            check_address(given)
        elif "://" in given and urlsplit(given).password:
            raise ValueError("It must hold no password")
        return given

    @property
    def place(self) -> str:
        return f"{self.repository}@{self.branch}"

    def checked(self, visit: Visit) -> Self:
        local = not is_remote(self.repository)
        where = str(Path(self.repository).expanduser().resolve()) if local else self.repository
        repository = self._open(visit, where)
        repository.check_is_top()
        branch = self.branch or repository.default_branch()
        return self.model_copy(update={"repository": where, "branch": branch})

    def pages(self, visit: Visit) -> Iterator[Page]:
        repository = self._open(visit, self.repository)
        tip = repository.tip(self.branch)
        last, _, seconds = (visit.cursor(self.place) or " 0").partition(" ")
        if last == tip and not visit.thorough:
            return
        since = datetime.fromtimestamp(int(seconds), UTC)
        # After a forced push there is no path from the last commit, and only the tip counts.
        if last in repository.mainline(tip) or (visit.replay and not last and not visit.glance):
            for page in self._commits(visit, repository, last, tip, since):
                since = page.at or since
                yield page
        units = self._units(repository, repository.tree(tip))
        read = partial(self._read, visit, repository, tip, since, None)
        items = [Item(name, blobs, partial(read, unit)) for name, (unit, blobs) in units.items()]
        yield Page(self.place, items, complete=True, cursors=self._cursor(tip, since))

    def _commits(
        self, visit: Visit, repository: Repository, last: str, tip: str, since: datetime
    ) -> Iterator[Page]:
        tree = repository.tree(last) if last else {}
        before = self._units(repository, tree)
        for commit in repository.commits(last, tip):
            tree = {path: blob for path, blob in (tree | commit.changes).items() if blob}
            changed = filter(self._is_document, commit.changes)
            if not any(files.is_wanted(path, self.include, self.exclude) for path in changed):
                continue
            # A rebased commit may bear an earlier date than the one that it follows.
            since = max(since, min(commit.at, visit.now))
            after = self._units(repository, tree)
            read = partial(self._read, visit, repository, commit.id, since, since)
            items = [
                Item(name, blobs, partial(read, unit))
                for name, (unit, blobs) in after.items()
                if name not in before or before[name][1] != blobs
            ]
            gone, before = list(before.keys() - after.keys()), after
            yield Page(self.place, items, gone, cursors=self._cursor(commit.id, since), at=since)

    def _open(self, visit: Visit, where: str) -> Repository:
        token = visit.secret(self.token_env) if self.token_env else None
        return Repository(visit, where, token)

    def _cursor(self, commit: str, at: datetime) -> dict[str, str]:
        return {self.place: f"{commit} {int(at.timestamp())}"}

    def _is_document(self, path: str) -> bool:
        name = PurePosixPath(path.lower())
        if name.suffix in _OTHER_DOCUMENTS:  # taken only to be told of, as left out
            return True
        if self.include:
            return name.suffix in READERS
        return name.suffix in _DOCUMENTS and not _FOR_PROGRAMS.fullmatch(name.name)

    def _units(self, repository: Repository, tree: Tree) -> dict[str, tuple[Unit, list[str]]]:
        def load(path: str) -> bytes:
            return repository.blob(tree[path], path)

        paths = filter(self._is_document, tree)
        found = files.chosen(self.place, paths, load, self.include, self.exclude)
        return {unit.name: (unit, [tree[path] for path in unit.paths]) for unit in found}

    def _read(
        self,
        visit: Visit,
        repository: Repository,
        commit: str,
        earliest: datetime,
        at: datetime | None,
        unit: Unit,
    ) -> list[Entry]:
        """Its author is whoever changed it, and not whoever merged that."""
        author, changed = repository.last_change(commit, unit.paths[0])
        stated_at = at or max(earliest, min(changed, visit.now))
        entries = files.read(visit, unit, author=author, stated_at=stated_at, system="git")
        hosted = _HOSTED.fullmatch(self.repository)
        path = quote(unit.paths[0], errors="replace")
        link = hosted and f"https://{hosted[1]}/{hosted[2]}/blob/{commit}/{path}"
        return [replace(entry, url=entry.url or link) for entry in entries]
