"""Logs what agents were told, and finds who was cleared to act on what has changed since."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum

from graph.claims import Verdict, digest
from graph.clocks import TICK
from graph.errors import BadInput
from graph.records import SHARED, LoggedVerdict, Position, Version, position
from graph.rules import judge
from graph.store import journal
from graph.store.filters import Filter
from graph.store.snapshot import Snapshot
from memory.access import Role
from memory.guard import unstored
from memory.guard.shortlist import Shortlist
from memory.guard.verdicts import Finding
from memory.guard.verifying import Verification, verify_statement
from memory.history.chains import successors, versions_of
from memory.limits import LONGEST_NAME, check_text
from memory.session import Session
from memory.view import View

BATCH = 500


class Fate(StrEnum):
    STANDS = "STANDS"
    ENDED = "ENDED"
    REVISED = "REVISED"
    RESUMED = "RESUMED"


@dataclass(frozen=True, slots=True)
class Clearance:
    logged: LoggedVerdict
    cleared: Version
    """The memory as it was then."""
    latest: Version
    """The same period of the same claim, as it is in the view."""
    fate: Fate = Fate.STANDS
    overtaken_at: datetime | None = None
    replacement: Version | None = None
    """For a passage, which has no stored chain to follow."""

    @property
    def held_then(self) -> bool:
        held = not self.latest.revised and self.logged.recorded_at in self.latest.valid
        return held != self.logged.negated


def log_verdict(session: Session, view: View, verification: Verification, agent: str) -> None:
    """Keeps a row for each claim that matched a memory."""
    session.caller.require(Role.WRITE, "Logging a verdict")
    check_text(agent, "agent", LONGEST_NAME)
    if view.pinned or view.true_on or view.snapshot.hypothetical:
        raise BadInput("Only a verdict on the present can be logged.", argument="agent")
    matched = [(c, c.finding.memory) for c in verification.claims if c.finding.memory]
    # One sentence may hold several claims, so one personal memory makes every row personal.
    scope = next((memory.scope for _, memory in matched if memory.scope != SHARED), SHARED)
    check, now = secrets.token_hex(12), max(datetime.now(UTC), view.snapshot.at)
    rows = [
        LoggedVerdict(
            scope=scope,
            id=digest(check, place),
            recorded_at=now,
            check=check,
            agent=agent.strip(),
            actor=session.caller.user,
            verdict=checked.finding.verdict,
            overall=verification.worst.verdict,
            negated=checked.negated and not unstored.is_unstored(memory.id),
            words=checked.candidate.span.of(verification.statement),
            memory_id=unstored.logged_as(memory.id),
            version_at=memory.recorded_at,
        )
        for place, (checked, memory) in enumerate(matched)
    ]
    if rows:
        pairs = [(row, memory) for row, (_, memory) in zip(rows, matched, strict=True)]
        journal.log_verdicts(session.database, view.workspace, pairs)


def clearances(
    view: View,
    limit: int,
    before: Position | None = None,
    *,
    memory: str | None = None,
    agent: str | None = None,
    overtaken: bool = True,
    since: datetime | None = None,
) -> list[Clearance]:
    """Newest first, the logged claims of statements that were allowed."""
    check_text(agent, "agent", LONGEST_NAME)
    check_text(memory, "memory", LONGEST_NAME)
    only = Filter().where("overall", "=", Verdict.CURRENT).where("agent", "=", agent)
    found: list[Clearance] = []
    for rows in _logged(view, only.where("recorded_at", ">=", since), memory, before):
        followed = _followed(view, rows, overtaken=overtaken)
        found += [c for c in followed if not overtaken or c.fate != Fate.STANDS]
        if len(found) >= limit:
            break
    return found[:limit]


def clearance(view: View, id_: str) -> Clearance | None:
    rows = _log(view).find(LoggedVerdict, "id", [id_])
    return next(_followed(view, rows, overtaken=False), None)


def replacement_for(view: View, clearance: Clearance) -> Version | None:
    if clearance.replacement or unstored.is_unstored(clearance.latest.id):
        return clearance.replacement
    if clearance.fate in (Fate.STANDS, Fate.RESUMED):
        return clearance.latest if clearance.fate == Fate.RESUMED else None
    chain = list(successors(view, clearance.latest, view.valid_at))[-1:]
    return chain[0] if judge(chain, view.valid_at)[0] == Verdict.CURRENT else None


def _log(view: View) -> Snapshot:
    """The log runs on past the last stamp. A what-if has no later log of its own."""
    until = view.snapshot.at if view.snapshot.hypothetical else view.as_of or view.present.now
    return replace(view.snapshot, at=until)


def _logged(
    view: View, only: Filter, memory: str | None, before: Position | None
) -> Iterator[list[LoggedVerdict]]:
    log = _log(view)
    field, keys = ("memory_id", [unstored.logged_as(memory)]) if memory else (None, [""])
    while rows := log.latest(
        LoggedVerdict, BATCH, field=field, keys=keys, only=only, before=before
    )[:BATCH]:
        yield rows
        before = position(rows[-1])


def _followed(view: View, rows: list[LoggedVerdict], *, overtaken: bool) -> Iterator[Clearance]:
    histories: dict[str, list[Version]] = defaultdict(list)
    versions = view.snapshot.find(Version, "id", (row.memory_id for row in rows), past=True)
    for version in sorted(versions, key=position):
        histories[version.id].append(version)
    for row in rows:
        history = histories[row.memory_id]
        if unstored.is_unstored(row.memory_id):
            if not overtaken or _verdict_on(view, row.words).verdict == Verdict.STALE:
                yield from _of_passage(view, row)
        elif then := [version for version in history if version.recorded_at <= row.version_at]:
            follow = _of_denial if row.negated else _of_claim
            found = follow(view, Clearance(row, then[-1], history[-1]), history)
            yield found if row.negated or found.fate != Fate.STANDS else _by_news(view, found)


def _verdict_on(view: View, words: str) -> Finding:
    """Once for all the rows that have these words."""

    def verify(_: list[str]) -> dict[str, Finding]:
        return {words: verify_statement(view, words).worst}

    found = view.load("Verdict", words, verify, view.valid_at)
    assert found
    return found


def _of_passage(view: View, row: LoggedVerdict) -> Iterator[Clearance]:
    """Nothing is stored of a passage's fate, so the agent's words are verified again."""
    then, now = (_verdict_on(v, row.words) for v in (view.at_stamp(row.recorded_at), view))
    if cleared := then.memory or now.memory:
        yield _by_verdict(Clearance(row, cleared, cleared), now)


def _by_news(view: View, clearance: Clearance) -> Clearance:
    """A memory that the rules still hold may have been replaced in words that they cannot read."""
    memory, cleared_at = clearance.latest, clearance.logged.recorded_at

    def ask(_: list[str]) -> dict[str, bool]:
        return {memory.id: Shortlist(view).is_told_of(memory, memory.stated_at + TICK)}

    if not view.load("Told", memory.id, ask):
        return clearance
    found = _by_verdict(clearance, _verdict_on(view, memory.content))
    return found if found.overtaken_at and found.overtaken_at > cleared_at else clearance


def _by_verdict(clearance: Clearance, now: Finding) -> Clearance:
    if now.verdict != Verdict.STALE or (latest := now.memory) is None:
        return clearance
    learned = now.opposition.source.recorded_at if now.opposition else latest.recorded_at
    fate, at = (
        (Fate.REVISED, learned) if latest.revised else (Fate.ENDED, max(learned, latest.valid_to))
    )
    return replace(
        clearance, latest=latest, fate=fate, overtaken_at=at, replacement=now.replacement
    )


def _of_claim(view: View, clearance: Clearance, history: list[Version]) -> Clearance:
    cleared, latest = clearance.cleared, clearance.latest
    if view.terms.claim(latest.claim) != view.terms.claim(cleared.claim):
        # An update by id gave the id to the new claim, and left the old one under another.
        left = [v for v in versions_of(view, cleared.claim) if v.former_of == cleared.id]
        if not left:
            return replace(clearance, fate=Fate.REVISED, overtaken_at=latest.recorded_at)
        history = [latest := left[-1]]
    clearance = replace(clearance, latest=latest)
    if latest.revised or clearance.logged.recorded_at < latest.valid_from:
        learned = latest.revised_at or latest.recorded_at
        return replace(clearance, fate=Fate.REVISED, overtaken_at=learned)
    if view.ended(latest):
        learned = next(v.recorded_at for v in history if v.valid_to == latest.valid_to)
        return replace(clearance, fate=Fate.ENDED, overtaken_at=max(learned, latest.valid_to))
    return clearance


def _of_denial(view: View, clearance: Clearance, _: list[Version]) -> Clearance:
    verdict, holder = judge(versions_of(view, clearance.cleared.claim), view.valid_at)
    if holder is None or verdict not in (Verdict.CURRENT, Verdict.CONFLICTED):
        return clearance
    learned = max(holder.recorded_at, holder.valid_from)
    return replace(clearance, latest=holder, fate=Fate.RESUMED, overtaken_at=learned)
