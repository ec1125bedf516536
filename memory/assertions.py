"""Candidates become the records that are stored for them."""

from dataclasses import fields
from typing import Any

from extraction.candidates import Candidate, Mention
from graph.claims import digest
from graph.policy import NOTE, Policy, ReviewMode
from graph.records import Evidence, Naming, Proposal, Said, Source, mentions_json

LONGEST_WORDING = 2_000


def review_reason(candidate: Candidate, policy: Policy) -> str | None:
    """Why the candidate must wait in the inbox, if it must."""
    if candidate.by_model and not policy.trust_model:
        return candidate.doubt or "A language model proposed it."
    if policy.review == ReviewMode.EVERYTHING:
        return candidate.doubt or "This workspace reviews everything."
    return None if policy.review == ReviewMode.NOTHING else candidate.doubt


def evidence_for(candidate: Candidate, source: Source, **more: Any) -> Evidence:
    return Evidence(**_said(candidate, source) | more)


def proposal_for(candidate: Candidate, source: Source, doubt: str) -> Proposal:
    return Proposal(**_said(candidate, source), doubt=doubt)


def said_fields(said: Said) -> dict[str, Any]:
    """What a proposal and an assertion share, for making one from the other."""
    return {field.name: getattr(said, field.name) for field in fields(Said)}


def _said(candidate: Candidate, source: Source) -> dict[str, Any]:
    claim, value = candidate.claim, candidate.value
    parties = [] if claim.predicate == NOTE else [candidate.subject, candidate.object]
    mentions = [mention for mention in (*parties, *candidate.about) if mention]
    dates = [moment and moment.timestamp() for moment in (candidate.valid_from, candidate.valid_to)]
    return {
        "scope": source.scope,
        "id": digest(source.id, claim.key, candidate.stance, *dates),
        "recorded_at": source.recorded_at,
        "subject": claim.subject,
        "predicate": claim.predicate,
        "object": claim.object,
        "value": claim.value,
        "value_text": value.text if value else None,
        "value_type": str(value.type) if value else None,
        "about": tuple(dict.fromkeys(mention.id for mention in candidate.about)),
        "content": candidate.content,
        "wording": candidate.span.of(source.text)[:LONGEST_WORDING],
        "gist": candidate.gist,
        "type": candidate.type,
        "source_id": source.id,
        "kind": source.kind,
        "author": source.author,
        "system": source.system,
        "stated_at": source.stated_at,
        "stance": candidate.stance,
        "stated_day_end": source.stated_day_end,
        "valid_from": candidate.valid_from,
        "valid_to": candidate.valid_to,
        "span_start": candidate.span.start,
        "span_end": candidate.span.end,
        "mentions": mentions_json(list(map(_naming, mentions))),
        "successor": candidate.successor.claim.key if candidate.successor else None,
        "by_model": candidate.by_model,
    }


def _naming(mention: Mention) -> Naming:
    return Naming(mention.id, mention.name, mention.kind, mention.aliases, mention.identifiers)
