"""Claims, the words they were read from, and candidates that are not stored."""

from datetime import datetime

import strawberry

from api.graphql.fields import doc
from api.graphql.timed import Timed
from extraction import candidates
from graph.claims import MemoryType, Stance
from graph.policy import NOTE
from graph.records import Said, Version
from memory.entities.lookup import entity_name
from memory.view import View


@strawberry.type(description="A subject, a predicate, and an entity or a literal.")
class Claim(Timed):
    subject: str | None = doc("The subject's name. Null for a free-text memory.")
    predicate: str = doc("The relationship or attribute.")
    object: str | None = doc("The object's name, for a relationship.")
    value: str | None = doc("The literal, as it was written.")

    @staticmethod
    def of_version(view: View, version: Version) -> "Claim":
        return Claim(
            subject=None if version.predicate == NOTE else entity_name(view, version.subject),
            predicate=version.predicate,
            object=version.object and entity_name(view, version.object),
            value=version.value_text,
        )

    @staticmethod
    def of_said(said: Said) -> "Claim":
        names = {naming.id: naming.name for naming in said.namings}
        return Claim(
            subject=names.get(said.subject),
            predicate=said.predicate,
            object=names.get(said.object or ""),
            value=said.value_text,
        )

    @staticmethod
    def of_candidate(candidate: candidates.Candidate) -> "Claim":
        return Claim(
            subject=candidate.subject.name or None,
            predicate=candidate.predicate,
            object=candidate.object.name if candidate.object else None,
            value=candidate.value.text if candidate.value else None,
        )


@strawberry.type(description="A stretch of a text, counted in Unicode code points.")
class Span(Timed):
    start: int = doc("Where it starts, from 0.")
    end: int = doc("Where it ends, exclusive.")
    text: str = doc("The words themselves.")

    @staticmethod
    def of(span: candidates.Span, text: str) -> "Span":
        return Span(start=span.start, end=span.end, text=span.of(text))

    @staticmethod
    def of_said(said: Said) -> "Span":
        return Span(start=said.span_start, end=said.span_end, text=said.wording)

    def identity(self) -> tuple[int, int]:
        return self.start, self.end


@strawberry.type(description="A claim read from a text, before it is stored.")
class Candidate(Timed):
    claim: Claim = doc("What is claimed.")
    content: str = doc("The claim as a sentence, in the affirmative whatever the stance.")
    stance: Stance = doc("What the text says of the claim.")
    type: MemoryType = doc("What sort of memory it would be.")
    span: Span = doc("The words that it was read from.")
    valid_from: datetime | None = doc("The start that the text states.")
    valid_to: datetime | None = doc("The end that the text states.")
    doubt: str | None = doc("Why it would go to review. Null if it would be asserted.")
    by_model: bool = doc("Whether a language model proposed it.")

    @staticmethod
    def of(candidate: candidates.Candidate, text: str, doubt: str | None) -> "Candidate":
        return Candidate(
            claim=Claim.of_candidate(candidate),
            content=candidate.content,
            stance=candidate.stance,
            type=candidate.type,
            span=Span.of(candidate.span, text),
            valid_from=candidate.valid_from,
            valid_to=candidate.valid_to,
            doubt=doubt,
            by_model=candidate.by_model,
        )
