"""Does a write in a branch that is never saved, so that a preview cannot differ from the write."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from extraction.models.embedding import embed
from graph.claims import Verdict
from graph.clocks import TICK, Moment
from graph.records import Change, Version
from graph.store.branch import Branch
from graph.store.saving import Embed
from memory.access import Role
from memory.committing.differences import Difference, differences
from memory.committing.pending_write import PendingWrite
from memory.session import Session
from memory.view import Present, View

T = TypeVar("T")


class Rehearsal(Session):
    """Stands in for a session. It knows only what its caller can see."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.database, session.caller, session.name, session.assistant)
        self.present = session.present
        self.branch: View = self.present.view
        """The record as the write would leave it."""
        self.differences: list[Difference] = []

    def write(
        self,
        work: Callable[[PendingWrite], T],
        recorded_at: Moment | None = None,
        vectors: Embed = embed,
    ) -> T:
        self.caller.require(Role.WRITE, "Writing")
        real, fork = self.present.snapshot, self.present.now + TICK
        untouched = Branch(real.run, real.workspace, real.scopes, fork, fork, Change())
        write = PendingWrite(self.caller, untouched, self.present.history)
        result = work(write)
        change = write.settle()
        after = replace(untouched, workspace=write.workspace_after(), change=change)
        self.branch = Present(self.caller, after, write.history).view
        self.differences = _by_statement(
            differences(change.gone(Version), change.new(Version), fork)
        )
        return result


def _by_statement(found: Sequence[Difference]) -> list[Difference]:
    """An update hands a memory's id to the new statement. A reader follows the words instead."""
    left = {d.after.former_of: d for d in found if not d.before and d.after and d.after.former_of}
    paired = []
    for one in found:
        if one.before and (former := left.get(one.before.id)):
            paired.append(replace(former, before=one.before, verdict_before=one.verdict_before))
            paired.append(replace(one, before=None, verdict_before=Verdict.UNSUPPORTED))
        elif one not in left.values():
            paired.append(one)
    return paired
