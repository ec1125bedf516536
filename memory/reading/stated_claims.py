"""Claims given field by field: checked, tied to known entities, and written out as sentences."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from extraction.candidates import Candidate, Mention, Span
from extraction.documents import StatedClaim
from extraction.values import literal
from graph.claims import EntityKind
from graph.clocks import start_of
from graph.errors import BadInput
from graph.policy import NOTE
from memory.entities.lookup import entities_named
from memory.limits import LONGEST_FIELD, LONGEST_NAME, check_text
from memory.view import View

_PERSON, _ORGANISATION, _THING = EntityKind.PERSON, EntityKind.ORGANISATION, EntityKind.THING
_KINDS = {
    "works_at": (_PERSON, _ORGANISATION),
    "reports_to": (_PERSON, _PERSON),
    "based_in": (_THING, EntityKind.PLACE),
    "leads": (_PERSON, _THING),
    "customer_of": (_ORGANISATION, _ORGANISATION),
    "uses": (_THING, EntityKind.PRODUCT),
}
_VERBS = {
    "based_in": "is based in",
    "part_of": "is part of",
    "member_of": "is a member of",
    "customer_of": "is a customer of",
}


def predicate_name(text: str) -> str:
    """`Works at`, `worksAt` and `WORKS_AT` are all `works_at`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))


def check_claim(claim: StatedClaim, argument: str) -> None:
    for name in ("subject", "predicate", "object"):
        check_text(getattr(claim, name), f"{argument}.{name}", LONGEST_NAME)
    check_text(claim.value, f"{argument}.value", LONGEST_FIELD)
    if (claim.object is None) == (claim.value is None):
        raise BadInput(
            "Give exactly one of object (an entity's name) and value (a literal).",
            argument=argument,
        )
    if not predicate_name(claim.predicate):
        raise BadInput("Give a word, such as works_at.", argument=f"{argument}.predicate")


def sentence(claim: StatedClaim) -> str:
    predicate = predicate_name(claim.predicate)
    words = _VERBS.get(predicate) or predicate.replace("_", " ")
    subject = claim.subject.strip()
    if claim.object is not None:
        return f"{subject} {words} {claim.object.strip().removesuffix('.')}."
    return f"The {words} of {subject} is {(claim.value or '').strip().removesuffix('.')}."


class Linker:
    """Ties the names in some claims to the entities known by them."""

    def __init__(self, view: View, claims: Iterable[StatedClaim]) -> None:
        self._view = view
        names = {name for claim in claims for name in (claim.subject, claim.object) if name}
        self._known = entities_named(view, names)

    def candidate(self, claim: StatedClaim, day: date, text: str = "") -> Candidate:
        """`day` is when it was stated, and `text` the source's wording."""
        predicate, zone = predicate_name(claim.predicate), self._view.zone
        kinds = _KINDS.get(predicate, (_THING, _THING)) if claim.object else (_THING, _THING)
        day_first = self._view.workspace.day_first
        names = filter(None, (claim.subject, claim.object))
        shared = next((name for name in names if len(self._known[name]) > 1), None)
        return Candidate(
            subject=self._mention(claim.subject, kinds[0]),
            # `note` marks a free-text memory, whose subject is no entity.
            predicate="noted" if predicate == NOTE else predicate,
            object=self._mention(claim.object, kinds[1]) if claim.object else None,
            value=literal(claim.value.strip(), day, day_first) if claim.value else None,
            stance=claim.stance,
            valid_from=start_of(claim.valid_from, zone) if claim.valid_from else None,
            valid_to=start_of(claim.valid_to, zone) if claim.valid_to else None,
            span=Span(0, len(text)),
            content=sentence(claim),
            doubt=shared and f"Several entities are called {shared}. Name one by its identifier.",
        )

    def _mention(self, name: str, kind: EntityKind) -> Mention:
        if known := self._known[name]:
            return replace(known[0].mention, kind=kind)
        return Mention(" ".join(name.split()), kind)
