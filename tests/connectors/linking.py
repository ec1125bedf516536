"""One connector of a test's workspace, and what it has brought."""

from dataclasses import astuple

from memory.syncing.registry import Choices
from memory.syncing.reports import report_of
from tests.harness import everything_stored

NOTHING = (0, 0, 0)


class Link:
    def __init__(self, registry, database, connector, choices):
        self.registry, self.database = registry, database
        type_ = type(connector).__name__.lower()
        new = registry.preview(type_, connector, Choices(**choices), 0).registration
        registry.add(new)
        self.name = new.name

    @property
    def stored(self):
        return self.registry.named(self.name)

    @property
    def report(self):
        return report_of(self.stored)

    def sync(self, *, thorough=False):
        """How many sources were new, edited and withdrawn."""
        report = report_of(self.registry.sync(self.name, thorough=thorough))
        assert report.error is None
        return astuple(report.last)

    def failure(self):
        error = report_of(self.registry.sync(self.name)).error
        return error.code, error.message

    def sources(self, *fields):
        """Those in force, in every scope. A scope is `shared` or `user:NAME`."""
        rows = self.database.read(
            """MATCH (s:Source {workspace: $name}) WHERE s.superseded_at.year = 9999
            RETURN [field IN $fields | s[field]]""",
            name=self.registry.workspace.name,
            fields=list(fields or ["text"]),
        )
        return sorted(tuple(row) if fields[1:] else row[0] for (row,) in rows)

    def assert_idle(self):
        """A sync with no news writes nothing, however far it looks."""
        before = everything_stored(self.database, self.registry.workspace.name)
        assert self.sync() == self.sync(thorough=True) == NOTHING
        assert everything_stored(self.database, self.registry.workspace.name) == before
