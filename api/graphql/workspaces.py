"""Workspaces."""

from dataclasses import asdict
from datetime import datetime

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.timed import Timed
from graph import records
from memory.admin import deleting, demo
from memory.view import View


@strawberry.type(description="One team's memory. The header X-Workspace picks it.")
class Workspace(Timed):
    always_exists = True
    name: str = doc("What X-Workspace takes.")
    timezone: str = doc("The zone in which a date is a day.")
    day_first: bool = doc("Whether 3/4 is the 3rd of April.")
    demo: bool = doc("Whether it is the demo, which may be reset.")
    created_at: datetime = doc("When it was made.")
    first_write: datetime | None = doc("Its first stamp. Null if it had none by the moment asked.")
    last_write: datetime | None = doc("Its last stamp up to the moment asked.")
    notice: str | None = doc("Says so when the moment asked is before the first write.")

    @staticmethod
    def of(workspace: records.Workspace, view: View | None = None) -> "Workspace":
        early = view is not None and view.before_first_write
        return Workspace(
            name=workspace.name,
            timezone=workspace.timezone,
            day_first=workspace.day_first,
            demo=workspace.demo,
            created_at=workspace.created_at,
            first_write=None if early else workspace.first_write,
            last_write=view.last_write() if view else workspace.last_write,
            notice=view.notice if view else None,
        )

    def find(self, view: View) -> "Workspace":
        return Workspace.of(view.workspace, view) if view.workspace.name == self.name else self


@strawberry.type(description="That a workspace was deleted. It is given once, and not stored.")
class DeletionReceipt(Timed):
    name: str = doc("The workspace's name, which is free again.")
    deleted_at: datetime = doc("When.")
    deleted_by: str = doc("The user who deleted it.")
    sources: int = doc("How many sources went, of those shared or the user's own.")
    memories: int = doc("How many such memories, from every date.")
    entities: int = doc("How many such entities.")
    other_users: int = doc("How many other users' personal memories went too.")


@strawberry.type
class WorkspaceQuery(Root):
    @field
    def workspace(self) -> Workspace:
        """The workspace of this request."""
        return Workspace.of(self.view.workspace, self.view)


@strawberry.type
class WorkspaceMutation(Root):
    @field
    def create_workspace(
        self, name: str, timezone: str | None = None, day_first: bool | None = None
    ) -> Workspace:
        """Makes an empty workspace. The zone is UTC and days come first, unless given."""
        made = self.service.create_workspace(self.caller, name, timezone, day_first=day_first)
        return Workspace.of(made)

    @field
    def delete_workspace(self, name: str, confirm: str) -> DeletionReceipt:
        """Removes a workspace with all its history, and every user's personal memories in it.

        It needs the admin role, and the name again as `confirm`. `default` is left there, empty.
        """
        receipt = deleting.delete_workspace(self.service.database, self.caller, name, confirm)
        self.session.refresh()
        return DeletionReceipt(**asdict(receipt))

    @field
    def reset_demo(self) -> Workspace:
        """Empties this workspace and loads the demo again. Refused unless it is the demo."""
        demo.reset(self.service, self.caller, self.session.name)
        self.session.refresh()
        return Workspace.of(self.session.workspace)
