"""The tools that tell how the memory came to be as it is."""

from typing import Annotated

from pydantic import Field

from api.graphql.paging import cursor_for, position_of
from api.mcp.arguments import (
    After,
    AsOf,
    Call,
    EntityName,
    Limit,
    MemoryId,
    Reading,
    ValidAt,
    Workspace,
    moment_in,
    session_of,
    unknown_entity,
    unknown_memory,
    view_of,
)
from api.results import Memory, Quote, Result, moment
from graph.records import Step
from memory.history import timeline as timelines
from memory.history.accounts import Standing
from memory.history.evidence import Bearing, Ruled, rulings_on
from memory.history.versions import Numbered
from memory.history.versions import versions as numbered
from memory.view import View


class Entry(Memory):
    standing: Standing = Field(description="ENDED held and is over. REVISED was withdrawn.")
    recorded_at: str | None = None
    ended_at: str | None = Field(None, description="When its ending was learned.")
    revised_at: str | None = None
    replaced_by: str | None = Field(None, description="The text of what took its place.")

    @staticmethod
    def told(view: View, entry: timelines.Entry) -> "Entry":
        account, heir = entry.account, entry.account.replaced_by
        return Entry(
            **vars(Memory.of(view, account.last)),
            standing=account.standing,
            recorded_at=moment(view.zone, account.first.recorded_at),
            ended_at=moment(view.zone, account.ended_at),
            revised_at=moment(view.zone, account.last.revised_at),
            replaced_by=heir.last.content if heir else None,
        )


class Timeline(Reading):
    entries: list[Entry] = Field(default_factory=list)
    next: str | None = Field(None, description="If there is more, pass this as `after`.")


class Version(Memory):
    number: int
    step: Step | None = None
    recorded_at: str | None = None
    superseded_at: str | None = Field(None, description="When belief in it gave way.")

    @staticmethod
    def told(view: View, one: Numbered) -> "Version":
        return Version(
            **vars(Memory.of(view.at_stamp(one.version.recorded_at), one.version)),
            number=one.number,
            step=one.step,
            recorded_at=moment(view.zone, one.version.recorded_at),
            superseded_at=moment(view.zone, one.superseded_at),
        )


class Versions(Reading):
    versions: list[Version] = Field(default_factory=list)


class Ruling(Result):
    said: Quote | None = None
    bearing: Bearing
    rule: str | None = None
    reason: str
    repeats: int | None = Field(None, description="How many more times its source said this.")

    @staticmethod
    def told(view: View, ruled: Ruled) -> "Ruling":
        return Ruling(
            said=Quote.maybe(view, ruled.evidence.id),
            bearing=ruled.bearing,
            rule=ruled.rule,
            reason=ruled.reason,
            repeats=ruled.repeats or None,
        )


class Evidence(Reading):
    memory: Memory | None = None
    rulings: list[Ruling] = Field(default_factory=list)


def timeline(
    call: Call,
    entity: EntityName = None,
    since: Annotated[str | None, Field(description="The window's first day, YYYY-MM-DD.")] = None,
    until: Annotated[str | None, Field(description="Its last day.")] = None,
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    limit: Limit = 30,
    after: After = None,
    workspace: Workspace = None,
) -> Timeline:
    """Tells what was recorded, ended or revised, oldest first, with what replaced each.

    Use it for any question about the past or about change: "what changed in March?", "when did
    that move?", "who had it before?". Unlike `recall`, it includes what has been withdrawn.
    """
    view = view_of(session_of(call, workspace), as_of, valid_at)
    window = moment_in(since, "since"), moment_in(until, "until")
    if (found := timelines.timeline(view, entity or None, *window)) is None:
        return Timeline(notice=unknown_entity(view, entity or ""))
    entries = found.entries(limit + 1, position_of(after) if after else None)
    return Timeline(
        notice=view.notice,
        entries=[Entry.told(view, entry) for entry in entries[:limit]],
        next=cursor_for(entries[limit - 1].position) if len(entries) > limit else None,
    )


def versions(
    call: Call,
    id: MemoryId,
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    limit: Limit = 20,
    workspace: Workspace = None,
) -> Versions:
    """Gives one memory's numbered versions, oldest first, through all that replaced it."""
    view = view_of(session_of(call, workspace), as_of, valid_at)
    if not (found := numbered(view, id)):
        return Versions(notice=unknown_memory(view))
    return Versions(
        notice=_cut(len(found), limit), versions=[Version.told(view, v) for v in found[-limit:]]
    )


def evidence(
    call: Call,
    id: MemoryId,
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    limit: Limit = 10,
    workspace: Workspace = None,
) -> Evidence:
    """Tells why a memory is believed, or no longer is: who said what, when, and to what effect."""
    view = view_of(session_of(call, workspace), as_of, valid_at)
    if not (memory := view.memory(id)):
        return Evidence(notice=unknown_memory(view))
    rulings = rulings_on(view, memory)
    shown = rulings[-limit:]
    view.expect("Evidence", (ruled.evidence.id for ruled in shown))
    view.expect("Source", (ruled.evidence.source_id for ruled in shown))
    return Evidence(
        notice=_cut(len(rulings), limit),
        memory=Memory.of(view, memory),
        rulings=[Ruling.told(view, ruled) for ruled in shown],
    )


def _cut(count: int, limit: int) -> str | None:
    if count <= limit:
        return None
    return f"These are the last {limit} of {count}. For earlier ones, raise limit or pass as_of."
