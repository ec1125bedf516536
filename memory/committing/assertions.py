"""Candidates become the records that are stored for them."""

from dataclasses import fields, replace
from typing import Any

from extraction.candidates import Candidate, Mention
from graph.claims import digest, entity_id, name_key
from graph.policy import NOTE, Policy, ReviewMode
from graph.records import Evidence, Naming, Proposal, Said, Source, mentions_json
from graph.terms import Terms

LONGEST_WORDING = 2_000
REVIEWS_ALL = "This workspace reviews everything."


def review_reason(candidate: Candidate, policy: Policy) -> str | None:
    """Why the candidate must wait in the inbox, if it must."""
    if candidate.by_model and not policy.trust_model:
        return candidate.doubt or "A language model proposed it."
    if policy.review == ReviewMode.EVERYTHING:
        return candidate.doubt or REVIEWS_ALL
    return None if policy.review == ReviewMode.NOTHING else candidate.doubt


def as_mentioned(candidate: Candidate, source: Source, terms: Terms) -> Candidate:
    """Ties a name to the entity that bore it before a merge, so that the merge can be undone."""

    def own(mention: Mention) -> Mention:
        words, group = f" {name_key(candidate.span.of(source.text))} ", terms.group(mention.id)
        spoken = [n for n in (mention.name, *mention.aliases) if f" {name_key(n)} " in words]
        name = max((n for n in spoken if entity_id(n) in group), key=len, default=mention.name)
        return mention if name == mention.name else Mention(name, mention.kind, entity_id(name))

    if not terms.merged:
        return candidate
    other = own(candidate.object) if candidate.object else None
    return replace(candidate, subject=own(candidate.subject), object=other)


def evidence_for(candidate: Candidate, source: Source, **more: Any) -> Evidence:
    return Evidence(**_said(candidate, source) | more)


def in_doubt(said: Said, doubt: str) -> Proposal:
    return Proposal(**said_fields(said), doubt=doubt)


def said_fields(said: Said) -> dict[str, Any]:
    """What a proposal and an assertion share, for making one from the other."""
    return {field.name: getattr(said, field.name) for field in fields(Said)}


def spoken_in(source: Source, start: int, end: int) -> dict[str, Any]:
    """The fields that make another source's claim this one's word, on this stretch of its text."""
    return {
        "source_id": source.id,
        "kind": source.kind,
        "author": source.author,
        "system": source.system,
        "stated_at": source.stated_at,
        "stated_day_end": source.stated_day_end,
        "wording": source.text[start:end][:LONGEST_WORDING],
        "span_start": start,
        "span_end": end,
        "successor": None,
        "alongside": (),
        "folds": (),
        "by_model": False,
        **dict.fromkeys(("judged_by", "judged_label", "judged_score", "judged_against")),
    }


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
        "mentions": mentions_json([_naming(mention, source) for mention in mentions]),
        "successor": candidate.successor.claim.key if candidate.successor else None,
        "by_model": candidate.by_model,
    }


def _naming(mention: Mention, source: Source) -> Naming:
    """With only the other names that this source gives, so that each goes when its source does."""
    words = f"{source.author} {source.text}".casefold() if mention.known_id else None
    aliases, identifiers = (
        tuple(name for name in names if words is None or name.casefold() in words)
        for names in (mention.aliases, mention.identifiers)
    )
    return Naming(mention.id, mention.name, mention.kind, aliases, identifiers)
