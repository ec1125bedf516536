"""Memories and verdicts in the short form that MCP and chat give to agents."""

from datetime import datetime, tzinfo
from typing import Any

from pydantic import BaseModel, Field

from extraction.models.judge.pairs import Label
from graph.claims import Verdict
from graph.clocks import known
from graph.records import Version
from memory import recall
from memory.guard import hearing, verifying
from memory.guard.unstored import is_unstored
from memory.guard.verdicts import Action, Finding, Reader, action_for
from memory.view import View


class Result(BaseModel):
    """What is null is left out of the JSON, since a model pays for every token."""


def moment(zone: tzinfo, instant: datetime | None) -> str | None:
    """In the workspace's time zone, so that its day agrees with the tag's."""
    if (instant := known(instant)) is None:
        return None
    return instant.astimezone(zone).isoformat().replace("+00:00", "Z")


class Memory(Result):
    id: str | None = Field(None, description="Absent for a passage, which is only a source's text.")
    text: str
    tag: str = Field(description="Day recorded, scope, system, sources, and any doubt or ending.")
    valid_from: str | None = Field(None, description="When it began to hold, if known.")
    valid_to: str | None = Field(None, description="The first moment it no longer holds, if any.")

    @staticmethod
    def of(view: View, version: Version) -> "Memory":
        return Memory(
            id=None if is_unstored(version.id) else version.id,
            text=version.content,
            tag=recall.Hit.of(version).tag(view),
            valid_from=moment(view.zone, version.valid_from),
            valid_to=moment(view.zone, version.valid_to),
        )

    @staticmethod
    def maybe(view: View, version: Version | None) -> "Memory | None":
        return Memory.of(view, version) if version else None

    @staticmethod
    def each(view: View, versions: list[Version]) -> list["Memory"]:
        view.expect_memories(versions)
        return [Memory.of(view, version) for version in versions]

    @staticmethod
    def hits(view: View, hits: list[recall.Hit]) -> list["Memory"]:
        view.expect_memories(hit.memory for hit in hits if hit.memory)
        return [Memory._hit(view, hit) for hit in hits]

    @staticmethod
    def _hit(view: View, hit: recall.Hit) -> "Memory":
        if not hit.memory:
            return Memory(text=hit.text, tag=hit.tag(view))
        shown = {"text": hit.text, "tag": hit.tag(view)}
        return Memory.of(view, hit.memory).model_copy(update=shown)


class Quote(Result):
    words: str = Field(description="The source's own words.")
    author: str
    kind: str
    system: str
    stated_at: str | None = None
    url: str | None = None
    sha256: str | None = Field(None, description="Of the source's whole text.")

    @staticmethod
    def maybe(view: View, assertion_id: str | None) -> "Quote | None":
        if not (said := assertion_id and view.assertion(assertion_id)):
            return None
        source = view.source(said.source_id)
        return Quote(
            words=said.wording,
            author=said.author,
            kind=said.kind,
            system=said.system,
            stated_at=moment(view.zone, said.stated_at),
            url=source.url if source else None,
            sha256=source.sha256 if source else None,
        )


class Judgement(Result):
    words: str = Field(description="The source's own words.")
    label: Label
    score: float
    model: str

    @staticmethod
    def maybe(judged: hearing.Judgement | None) -> "Judgement | None":
        if judged is None or judged.model is None:
            return None
        words, score = judged.excerpt.wording, round(judged.score, 2)
        return Judgement(words=words, label=judged.label, score=score, model=judged.model)


class Judged(Result):
    verdict: Verdict
    action: Action
    reason: str
    reader: Reader
    support: Judgement | None = Field(None, description="The passage that says it.")
    opposition: Judgement | None = Field(None, description="The passage that goes against it.")
    memory: Memory | None = Field(None, description="What it matched.")
    replacement: Memory | None = Field(None, description="For STALE: what holds instead.")


class ClaimVerdict(Judged):
    words: str = Field(description="The part of the statement that makes this claim.")


class Verification(Judged):
    stated: Quote | None = Field(None, description="Where the matched memory comes from.")
    closed_by: Quote | None = Field(None, description="What ended or revised it.")
    rivals: list[Memory] | None = Field(None, description="For CONFLICTED: the other sides.")
    claims: list[ClaimVerdict] | None = Field(None, description="Each claim, if there are several.")
    unread: list[str] | None = Field(None, description="Parts that could not be checked.")
    claimless: list[str] | None = Field(None, description="Parts that claim nothing.")

    @staticmethod
    def of(view: View, result: verifying.Verification) -> "Verification":
        memory, text = result.worst.memory, result.statement
        rivals = filter(None, map(view.memory, memory.rivals if memory else ()))
        claims = result.claims if len(result.claims) > 1 or result.unread else ()
        return Verification(
            **_judged(view, result.worst),
            stated=Quote.maybe(view, memory.assertion_id if memory else None),
            closed_by=Quote.maybe(view, memory.closed_by if memory else None),
            rivals=Memory.each(view, list(rivals)) or None,
            claims=[
                ClaimVerdict(**_judged(view, claim.finding), words=claim.candidate.span.of(text))
                for claim in claims
            ]
            or None,
            unread=[span.of(text) for span in result.unread] or None,
            claimless=[span.of(text) for span in result.claimless] or None,
        )


def _judged(view: View, finding: Finding) -> dict[str, Any]:
    return {
        "verdict": finding.verdict,
        "action": action_for(finding.verdict),
        "reason": finding.reason,
        "reader": finding.reader,
        "support": Judgement.maybe(finding.support),
        "opposition": Judgement.maybe(finding.opposition),
        "memory": Memory.maybe(view, finding.memory),
        "replacement": Memory.maybe(view, finding.replacement),
    }
