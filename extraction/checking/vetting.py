"""Keeps a claim from a longer text only if it is plain, and its sentence is judged to say it.

Whatever is dropped here stays as a statement, in its own words.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from extraction.candidates import Candidate, Mention, Message, Reading, ValueType
from extraction.checking.glosses import glossed
from extraction.context import Context, KnownFact
from extraction.models.judge.pairs import Pair, Scores
from extraction.models.judge.running import Judge
from extraction.statements.outline import Statement
from extraction.statements.pages import Page, Status, page_of
from graph.claims import Claim, EntityKind, SourceKind, Stance, name_key
from graph.clocks import day_of
from graph.policy import BUILT_IN

SHORT = 50
"""Up to this many words, a text with no title is about one thing,
and the rules read it well by themselves."""
PLAIN_SENTENCE = 14
PLAIN_PREDICATE = 2
"""In words. An attribute that takes more to name is mostly a piece of its sentence."""
SAID, SAID_OF_THE_KNOWN = 0.9, 0.5
_CLOSING = (Stance.ENDS, Stance.DENIES)
_FORBIDS = re.compile(r"(?:please )?(?:never|don['’]t|do not) ", re.I)
_RELATIONS = {predicate.name for predicate in BUILT_IN}
_TIES = _RELATIONS - {"uses"}
"""What the rules read well in any wording, if it is said of someone or of an organisation."""
_ACTORS = (EntityKind.PERSON, EntityKind.ORGANISATION, EntityKind.TEAM)


def vetted(
    reading: Reading, message: Message, context: Context, judge: Callable[[], Judge]
) -> Reading:
    """The judge is loaded only if a claim needs it."""
    reading = replace(reading, candidates=_without_prohibitions(reading, message, context))
    short = len(message.text.split()) <= SHORT
    if not reading.candidates or (short and message.kind != SourceKind.DOCUMENT):
        return reading
    page = page_of(message.text, message.kind)
    kept = list(reading.candidates) if page.status == Status.IN_FORCE else []
    if not short or page.title:
        vetting = _Vetting(message, page, context, judge)
        kept = [vetting.trimmed(claim) for claim in kept if vetting.passes(claim)]
    if message.kind == SourceKind.DOCUMENT:
        kept = _without_rivals(kept, context)
    return replace(reading, candidates=tuple(kept))


def _without_prohibitions(
    reading: Reading, message: Message, context: Context
) -> tuple[Candidate, ...]:
    """ "Never do this" is a rule to remember, and denies only what was known to be done."""
    known = {fact.claim for fact in context.facts}
    rules = [span for span in reading.sentences if _FORBIDS.match(span.of(message.text))]
    return tuple(
        claim
        for claim in reading.candidates
        if claim.claim in known or not any(map(claim.span.meets, rules))
    )


class _Vetting:
    def __init__(
        self, message: Message, page: Page, context: Context, judge: Callable[[], Judge]
    ) -> None:
        self._message, self._page, self._context, self._judge = message, page, context, judge
        self._spoken = message.kind != SourceKind.DOCUMENT
        self._known = {context.policy.slot(fact.claim): fact for fact in context.facts}
        self._entities = {entity.id for entity in context.entities}

    def passes(self, claim: Candidate) -> bool:
        known = self._known.get(self._context.policy.slot(claim.claim))
        if known and (self._spoken or self._is_named(claim.subject, claim)):
            return self._is_said(claim, SAID_OF_THE_KNOWN) or self._replaces(claim, known)
        return not claim.doubt and self._is_plain(claim) and self._is_said(claim, SAID)

    def trimmed(self, claim: Candidate) -> Candidate:
        """Only its own subject and object found an entity."""
        return replace(claim, about=tuple(m for m in claim.about if m.id in self._entities))

    def _is_plain(self, claim: Candidate) -> bool:
        line = next((s for s in self._page.statements if s.span.meets(claim.span)), None)
        if not line or not self._is_named(claim.subject, claim):
            return False
        if not self._spoken and not _is_outright(claim, line):
            return False
        if other := claim.object:
            return other.id != claim.subject.id and self._is_named(other, claim)
        short = len(claim.span.of(self._message.text).split()) <= PLAIN_SENTENCE or self._spoken
        typed = claim.value is not None and claim.value.type != ValueType.TEXT
        return short and typed and claim.predicate.count("_") < PLAIN_PREDICATE

    def _is_named(self, mention: Mention, claim: Candidate) -> bool:
        """By a proper name in the sentence itself: a heading or a guess is not put in its place."""
        text = self._message.text
        sentence = claim.span.of(text)
        if self._spoken and (mention.id in self._entities or mention.kind == EntityKind.PERSON):
            return True
        forms = [mention.name, *mention.aliases]
        forms += mention.name.split() if mention.kind == EntityKind.PERSON else []
        written = (form for form in forms if re.search(rf"\b{re.escape(form)}(?!\w)", sentence))
        # A word that the text also has in lower case is a word, whatever starts a sentence with it.
        return any(form != form.lower() and not _has_word(text, form.lower()) for form in written)

    def _is_said(self, claim: Candidate, bar: float) -> bool:
        if name_key(claim.content) == name_key(claim.span.of(self._message.text)):
            return True
        scores = self._scores(claim, claim.content)
        if claim.stance in _CLOSING:
            return scores.against >= bar
        return scores.says + (scores.change if claim.valid_to else 0) >= bar

    def _replaces(self, claim: Candidate, known: KnownFact) -> bool:
        """News of a known fact need not name it: "they talked us down to 3,500"."""
        rival = known.claim != claim.claim and self._spoken
        return rival and self._scores(claim, known.content).change >= SAID_OF_THE_KNOWN

    def _scores(self, claim: Candidate, content: str) -> Scores:
        day = day_of(self._message.stated_at, self._context.zone)
        return self._judge()([glossed(self._pair(claim, content), day, self._context.day_first)])[0]

    def _pair(self, claim: Candidate, content: str) -> Pair:
        """In a message, with the sentence before, for what a pronoun points to."""
        lines, message = self._page.statements, self._message
        if not (met := [place for place, line in enumerate(lines) if line.span.meets(claim.span)]):
            return Pair("", claim.span.of(message.text), content)
        own = lines[max(met[0] - self._spoken, 0) : met[-1] + 1]
        author = message.author if message.kind == SourceKind.PERSON else ""
        context = lines[met[0]].context(author, self._page.title)
        return Pair(context, " ".join(line.text for line in own), content)


def _is_outright(claim: Candidate, line: Statement) -> bool:
    """In a document. The judge passes almost any claim that is made of its sentence's words."""
    subject, other, value = claim.subject, claim.object, claim.value
    if line.row:
        cells = {name_key(cell.rpartition(": ")[2]) for cell in line.text.split("; ")}
        whole = all(name_key(party.name) in cells for party in (subject, other) if party)
        return whole and not (value and value.type == ValueType.NAME)
    if not other:
        return bool(value and value.type in (ValueType.MONEY, ValueType.PERCENTAGE))
    if claim.predicate in _TIES and subject.kind in _ACTORS:
        return True
    spelled_out = f" {name_key(claim.content)} " in f" {name_key(line.text)} "
    return spelled_out and claim.predicate in _RELATIONS


def _has_word(text: str, word: str) -> bool:
    """Not within an address."""
    return bool(re.search(rf"(?<!\S){re.escape(word)}s?(?=[\s,;:]|\.(?!\w))", text))


def _without_rivals(claims: list[Candidate], context: Context) -> list[Candidate]:
    """A document does not contradict itself: two values in one slot are of two things."""

    def slot(claim: Candidate) -> str | None:
        dated = claim.valid_from or claim.valid_to
        return None if dated or claim.stance in _CLOSING else context.policy.slot(claim.claim)

    values: dict[str | None, set[Claim]] = defaultdict(set)
    for claim in claims:
        values[slot(claim)].add(claim.claim)
    return [claim for claim in claims if not slot(claim) or len(values[slot(claim)]) == 1]
