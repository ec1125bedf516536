"""Shows a passage that the judge has read as a memory, for the length of one request."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from graph.claims import Stance, digest
from graph.clocks import Interval
from graph.policy import NOTE
from graph.records import Evidence, Support, Version
from graph.rules import Period
from memory.guard.hearing import Judgement
from memory.view import View

PREFIX = "passage:"


def log_key(source_id: str) -> str:
    """Verdicts on passages are logged under their source, by which an erasure finds them."""
    return f"{PREFIX}{source_id}"


def logged_as(memory_id: str) -> str:
    return ":".join(memory_id.split(":")[:2]) if is_unstored(memory_id) else memory_id


def is_unstored(memory_id: str) -> bool:
    return memory_id.startswith(PREFIX)


def memory(
    view: View,
    said: Sequence[Judgement],
    period: Period | None,
    *,
    closer: Judgement | None = None,
    heir: Version | None = None,
    rivals: Sequence[Version] = (),
) -> Version:
    """In the words of the last of the passages that say it."""
    shown, valid = _assertion(view, said[-1]), period.valid if period else Interval()
    closing = _assertion(view, closer, Stance.ENDS) if closer else None
    contested = period and period.contested
    version = Version(
        **_fields(said[-1]),
        created_at=said[0].source.recorded_at,
        valid_from=valid.start,
        valid_to=valid.end,
        slot=shown.id,
        claim_key=shown.claim.key,
        period=shown.id,
        assertion_id=shown.id,
        trusted=period.trusted if period else True,
        revised_at=(closing or shown).recorded_at if period and period.revised else None,
        closed_by=closing.id if closing else None,
        closing_rule=period.closing_rule if period else None,
        replaced_by=heir.id if heir else None,
        rivals=tuple(rival.id for rival in rivals),
        contested_from=contested.start if contested else None,
        contested_to=contested.end if contested else None,
    )
    view.present.unstored[Version, version.id] = version
    view.present.unstored[Support, version.id] = [_link(_assertion(view, j), version) for j in said]
    return version


def _fields(judgement: Judgement) -> dict[str, Any]:
    source, excerpt = judgement.source, judgement.excerpt
    id_ = f"{log_key(source.id)}:{excerpt.span.start}-{excerpt.span.end}"
    return {
        "scope": source.scope,
        "id": id_,
        "recorded_at": source.recorded_at,
        "subject": id_,
        "predicate": NOTE,
        "value": digest(id_),
        "value_text": excerpt.text,
        "content": excerpt.text,
        "wording": excerpt.wording,
        "source_id": source.id,
        "kind": source.kind,
        "author": source.author,
        "system": source.system,
        "stated_at": source.stated_at,
    }


def _assertion(view: View, judgement: Judgement, stance: Stance = Stance.HOLDS) -> Evidence:
    span = judgement.excerpt.span
    said = Evidence(**_fields(judgement), stance=stance, span_start=span.start, span_end=span.end)
    said = replace(said, id=f"{said.id}:{stance.lower()}")
    view.present.unstored[Evidence, said.id] = said
    return said


def _link(said: Evidence, version: Version) -> Support:
    return Support(
        scope=said.scope,
        id=said.id,
        recorded_at=said.recorded_at,
        memory_id=version.id,
        version_at=version.recorded_at,
        source_id=said.source_id,
        kind=said.kind,
        author=said.author,
    )
