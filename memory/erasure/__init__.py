"""Erasure: remove the evidence, and work out again the history that rested on it."""

import secrets

from graph.records import SHARED, Change, Erasure
from graph.store import erasing
from memory.access import Role
from memory.committing.pending_write import PendingWrite
from memory.erasure.plan import Plan, plan
from memory.erasure.targets import Target, find_target
from memory.session import Session
from memory.syncing.reports import forget_problems
from memory.view import Present, View

__all__ = ["Plan", "Target", "erase", "preview"]


def preview(view: View, target: Target, id_: str) -> Plan:
    """What erasing it now would do."""
    view.caller.require(Role.ADMIN, "Previewing an erasure")
    now = view.present
    everyone = now.snapshot.within(*view.workspace.scopes)
    return plan(everyone, now.history, find_target(now.view, target, id_))


def erase(session: Session, target: Target, id_: str) -> Erasure:
    session.caller.require(Role.ADMIN, "Erasing")

    def work(write: PendingWrite) -> Erasure:
        snapshot, workspace = write.snapshot, write.snapshot.workspace
        own = snapshot.within(*({SHARED, session.personal} & set(workspace.scopes)))
        marks = find_target(Present(write.caller, own, write.history).view, target, id_)
        steps = plan(snapshot, write.history, marks)
        erasing.delete(snapshot.run, workspace, steps.deleted)
        erasing.rewrite(snapshot.run, workspace, steps.rewritten)
        forget_problems(snapshot.run, workspace)
        write.change.extend(Change(added=steps.added))
        if steps.history != write.history:
            write.change_terms(())
        receipt = Erasure(
            # That a user had a personal memory to erase is theirs to know.
            scope=SHARED if any(r.scope == SHARED for r in steps.deleted) else session.personal,
            id=secrets.token_hex(12),
            recorded_at=write.stamp,
            actor=write.caller.user,
            target=target,
            sources=len(steps.sources),
            redacted=len(steps.redacted),
            assertions=steps.assertions,
            memories=len(steps.vanishing(*own.scopes)),
            entities=steps.entities,
        )
        write.add(receipt)
        return receipt

    return session.write(work)
