"""Reading a workspace's sources again."""

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.paging import cursor_for, position_of
from api.graphql.timed import Timed
from memory.writing.rereading import reread


@strawberry.type(description="What reading some sources again changed, or would change.")
class Reread(Timed):
    sources: int = doc("How many were looked at.")
    withdrawn: list[str] = doc("The claims and inbox items that today's reader does not find.")
    added: list[str] = doc("The claims and statements that it finds anew.")
    next: str | None = doc("Give it as `after` to go on. Null at the end.")


@strawberry.type
class RereadMutation(Root):
    @field
    def reread(self, after: str | None = None, apply: bool = False) -> Reread:
        """Reads the next few sources again. Without `apply` it changes nothing. For admins.

        Reviewers' decisions stand, and earlier dates read as before.
        """
        result = reread(self.session, position_of(after) if after else None, apply=apply)
        return Reread(
            sources=result.sources,
            withdrawn=[said.content for said in result.withdrawn],
            added=[candidate.content for candidate in result.added],
            next=cursor_for(result.last) if result.last else None,
        )
