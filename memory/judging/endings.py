"""A judgement as it is stored: the later source's word that an earlier claim is over."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from extraction.candidates import Span
from extraction.models.judge.pairs import Label
from graph.claims import Stance, digest
from graph.records import Evidence, Proposal, Source
from memory.committing.assertions import said_fields, spoken_in
from memory.guard.hearing import Judgement
from memory.history import chains
from memory.history.evidence import affirmed_by, said_by
from memory.view import View

COMPARISON = "comparison of editions"
"""Stands for the judge's name where a sentence was taken out, and there is nothing to judge."""


def is_due(view: View, said: Evidence, later: Source) -> bool:
    """Whether the claim still held when the source was stated, and nobody has ruled on the two."""
    id_ = _id(said, later)
    if any(one.id == id_ or one.claim == said.claim for one in said_by(view, later.id)):
        return False
    held = (v for v in chains.versions_of(view, said.claim) if not v.revised)
    return any(later.stated_at < v.valid_to for v in held) and not view.history(Proposal, id_)


def expect_due(view: View, pairs: Iterable[tuple[Evidence, Source]]) -> None:
    """Lets the same few queries serve `is_due` for all of these."""
    for said, later in pairs:
        chains.expect_claims(view, [said.claim])
        view.expect("Proposal", [_id(said, later)])


def ending(
    view: View, said: Evidence, judgement: Judgement, label: Label, until: datetime | None = None
) -> Evidence:
    return replace(
        taken_out(said, judgement.source, judgement.excerpt.span),
        valid_to=until,
        successor=None if label == Label.ENDS else _successor(view, judgement),
        judged_by=judgement.model,
        judged_label=str(label),
        judged_score=judgement.score,
    )


def taken_out(said: Evidence, later: Source, by: Span) -> Evidence:
    fields: dict[str, Any] = {
        "id": _id(said, later),
        "stance": Stance.ENDS,
        "valid_from": None,
        "valid_to": None,
        "updates": None,
        "judged_by": COMPARISON,
        "judged_label": str(Label.ENDS),
        "judged_against": said.id,
    }
    return Evidence(**said_fields(said) | spoken_in(later, by.start, by.end) | fields)


def _id(said: Evidence, later: Source) -> str:
    return digest(later.id, said.claim.key, "judged")


def _successor(view: View, judgement: Judgement) -> str | None:
    """What the passage itself is remembered as."""
    own = affirmed_by(view, judgement.source.id)
    lines = (judgement.excerpt.focus, *judgement.excerpt.beside)
    heirs = (s for line in lines for s in own if s.lies_in(line.span.start, line.span.end))
    return next((view.terms.claim(heir.claim).key for heir in heirs), None)
