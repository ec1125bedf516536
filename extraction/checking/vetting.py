"""Lets a claim found something new only if it is plain, and asks more of a longer text.

Whatever is dropped here stays as a statement, in its own words.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property

from extraction.candidates import Candidate, Mention, Message, Reading, ValueType
from extraction.checking.glosses import glossed
from extraction.context import Context, KnownFact
from extraction.entities.linking import marked_kind
from extraction.entities.naming import is_distinctive, is_name, is_paper
from extraction.entities.reading_state import SHORT, US
from extraction.models.judge.pairs import Pair, Scores
from extraction.models.judge.running import Judge
from extraction.statements.outline import Statement
from extraction.statements.pages import Page, Status, page_of
from extraction.text import english
from extraction.vocabulary.lexicon import pattern, table
from graph.claims import Claim, EntityKind, SourceKind, Stance, name_key
from graph.clocks import day_of

PLAIN_SENTENCE = 14
PLAIN_PREDICATE = 2
"""In words. An attribute that takes more to name is mostly a piece of its sentence."""
SAID, SAID_IN_PASSING, SAID_OF_THE_KNOWN = 0.9, 0.6, 0.5
FEW_WORDS = 2
"""If the claims leave out no more of a short text's sentence, the judge is not asked."""
_CLOSING = (Stance.ENDS, Stance.DENIES)
_FORBIDS = re.compile(r"(?:please )?(?:never|don['’]t|do not) ", re.I)
_OWNING = re.compile(r"(?<!my )(?<!our )\bown(?:s|er|ed)?\b", re.I)
_USING = re.compile(r"\bus(?:e[sd]?|ing)\b", re.I)
_HANDLING = re.compile(r"\b(?:to handle|handling)\b", re.I)
_ASIDE = re.compile(r"^\(.*\)|\?\W*$")
_UNREAL = pattern("words", "unreal")
_WORDINGS = {name: re.compile(text, re.I) for name, text in table("relations")["outright"].items()}


def vetted(
    reading: Reading, message: Message, context: Context, judge: Callable[[], Judge]
) -> Reading:
    """The judge is loaded only if a claim needs it."""
    claims = _without_prohibitions(reading, message, context)
    vetting = _Vetting(message, context, judge, claims)
    kept = [vetting.trimmed(claim) for claim in claims if vetting.passes(claim)]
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
        self,
        message: Message,
        context: Context,
        judge: Callable[[], Judge],
        claims: Collection[Candidate],
    ) -> None:
        self._claims = claims
        self._message, self._context, self._judge = message, context, judge
        self._spoken = message.kind != SourceKind.DOCUMENT
        self._known = {context.policy.slot(fact.claim): fact for fact in context.facts}
        self._entities = {US.id, *(entity.id for entity in context.entities)}

    @cached_property
    def _page(self) -> Page:
        return page_of(self._message.text, self._message.kind)

    @cached_property
    def _short(self) -> bool:
        few = len(self._message.text.split()) <= SHORT
        return few and (self._spoken or not self._page.title)

    def passes(self, claim: Candidate) -> bool:
        if not self._spoken and self._page.status != Status.IN_FORCE:
            return False
        known = self._known_for(claim)
        if self._short:
            trusted = bool(known) or self._message.kind == SourceKind.SYNC
            return trusted or (self._may_found(claim) and self._is_meant(claim))
        if known and (self._spoken or self._is_named(claim.subject, claim)):
            return self._is_said(claim, SAID_OF_THE_KNOWN) or self._replaces(claim, known)
        sure = not claim.doubt and self._may_found(claim) and self._stands_alone(claim)
        return sure and self._is_said(claim, SAID)

    def _known_for(self, claim: Candidate) -> KnownFact | None:
        return self._known.get(self._context.policy.slot(claim.claim))

    def trimmed(self, claim: Candidate) -> Candidate:
        """Only its own subject, object and value found an entity."""
        value = claim.value.text if claim.value else None
        about = (
            m
            for m in claim.about
            if m.id in self._entities or (self._short and (m.name == value or is_distinctive(m)))
        )
        return replace(claim, about=tuple(about))

    def _may_found(self, claim: Candidate) -> bool:
        new = self._new_parties(claim)
        if claim.object and claim.object.id == claim.subject.id:
            return False
        listed = claim.predicate in self._context.policy.vocabulary
        # Much that is taken for "uses" is only a name beside a preposition.
        between_known = listed and not new and claim.predicate != "uses"
        return (claim.plain or between_known) and all(self._is_name(m, claim) for m in new)

    def _is_meant(self, claim: Candidate) -> bool:
        """The rules find names and a verb in many a remark that is about something else."""
        sentence = claim.span.of(self._message.text)
        beside = [other for other in self._claims if other.span == claim.span]
        if not self._spoken or any(map(self._known_for, beside)):
            return True
        if _ASIDE.search(self._message.text[max(claim.span.start - 1, 0) : claim.span.end + 1]):
            return False
        if claim.predicate == "owns" and not _HANDLING.search(sentence):
            return True  # The judge does not know that to look after an account is to own it.
        whole = len(_stems(sentence).difference(*(_stems(c.content) for c in beside))) <= FEW_WORDS
        if any(map(self._is_guessed, self._new_parties(claim))):
            return whole and self._is_said(claim, SAID)
        if claim.value and claim.value.type not in (ValueType.NAME, ValueType.PLACE):
            return True
        implied = claim.predicate == "uses" and not _USING.search(sentence)
        return (whole and not implied) or self._is_said(claim, SAID_IN_PASSING)

    def _is_guessed(self, mention: Mention) -> bool:
        """Whether nothing but its place in the sentence makes it a name."""
        word = mention.name.split()[0].lower()
        written = re.findall(rf"\b{re.escape(word)}\b", self._message.text, re.I)
        return set(written) == {word} and not (
            self._is_author(mention) or english.is_given_name(word)
        )

    def _new_parties(self, claim: Candidate) -> list[Mention]:
        value = claim.value.text if claim.value else None
        parties = (claim.subject, claim.object, *(m for m in claim.about if m.name == value))
        return [m for m in parties if m and m.id not in self._entities]

    def _is_author(self, mention: Mention) -> bool:
        return f" {name_key(mention.name)} " in f" {name_key(self._message.author)} "

    def _is_name(self, mention: Mention, claim: Candidate) -> bool:
        if self._is_author(mention):
            return True
        held = mention is claim.object and claim.predicate in ("owns", "leads")
        common = re.fullmatch("[a-z ]+", mention.name) and not marked_kind(mention.name)
        if common and mention.name.count(" ") != 1:
            # "Owns onboarding" and "leads the ski trip" name something, and "heads the effort" not.
            return held and bool(_OWNING.search(claim.span.of(self._message.text)))
        return is_name(mention) and (held or not is_paper(mention))

    def _stands_alone(self, claim: Candidate) -> bool:
        """In a longer text, what a sentence leaves out cannot be guessed from the rest."""
        line = next((s for s in self._page.statements if s.span.meets(claim.span)), None)
        if not line or not self._is_named(claim.subject, claim):
            return False
        new = claim.subject.id not in self._entities and not self._is_author(claim.subject)
        if new and not (is_distinctive(claim.subject) or _is_verbatim(claim, line)):
            return False
        if _UNREAL.search(" ".join((self._page.title, *line.headings, line.lead, line.text))):
            return False
        if not self._spoken and not _is_outright(claim, line, self._entities):
            return False
        if other := claim.object:
            return self._is_named(other, claim)
        short = len(line.text.split()) <= PLAIN_SENTENCE or self._spoken
        typed = claim.value is not None and claim.value.type != ValueType.TEXT
        spelled = set(name_key(claim.subject.name).split()) & set(name_key(line.text).split())
        return short and typed and bool(spelled) and claim.predicate.count("_") < PLAIN_PREDICATE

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
        return any(form != form.lower() and not _is_word(form, sentence, text) for form in written)

    def _is_said(self, claim: Candidate, bar: float) -> bool:
        if name_key(claim.content) == name_key(claim.span.of(self._message.text)):
            return True
        scores = self._scores(claim, claim.content)
        if claim.stance in _CLOSING:
            return scores.against >= bar
        return scores.says + (scores.change if claim.valid_to else 0) >= bar

    def _replaces(self, claim: Candidate, known: KnownFact) -> bool:
        """News of a known fact need not name it: "they talked us down to 3,500"."""
        figure = claim.value and claim.value.type != ValueType.NAME
        rival = known.claim != claim.claim and self._spoken and bool(figure or claim.object)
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


def _is_outright(claim: Candidate, line: Statement, known: Collection[str]) -> bool:
    """In a document. The judge passes almost any claim that is made of its sentence's words."""
    subject, other, value = claim.subject, claim.object, claim.value
    if line.row:
        cells = {name_key(cell.rpartition(": ")[2]) for cell in line.text.split("; ")}
        whole = all(name_key(party.name) in cells for party in (subject, other) if party)
        return whole and not (value and value.type == ValueType.NAME)
    if other and _is_verbatim(claim, line):
        return True
    if not other:
        opens = subject.name.split()[0] in line.text.replace(":", " ").replace("'", " ").split()[:2]
        priced = value and value.type in (ValueType.MONEY, ValueType.PERCENTAGE)
        return bool(opens and priced and claim.predicate != "value")
    if subject.id not in known and subject.kind == EntityKind.PERSON and " " not in subject.name:
        return False  # A first name alone is mostly that of a worked example.
    if claim.predicate == "works_at" and other.id not in known and not is_distinctive(other):
        return False
    marked = line.text.replace(subject.name, "§").replace(other.name, "¶")
    return claim.predicate in _WORDINGS and bool(_WORDINGS[claim.predicate].search(marked))


def _stems(text: str) -> set[str]:
    return {w[:5] for w in re.findall(r"\w\w+", text.lower()) if not english.is_stop_word(w)}


def _is_verbatim(claim: Candidate, line: Statement) -> bool:
    """A whole sentence between two names leaves nothing to misread."""
    whole = line.text.endswith(".") and name_key(claim.content) == name_key(line.text)
    return whole and claim.predicate in _WORDINGS


def _is_word(name: str, sentence: str, text: str) -> bool:
    lower = rf"(?<!\S){re.escape(name.lower())}s?(?=[\s,;:]|\.(?!\w))"
    opens = sentence.startswith(name) and english.is_ordinary(name.lower())
    return opens and bool(re.search(lower, text))


def _without_rivals(claims: list[Candidate], context: Context) -> list[Candidate]:
    """A document does not contradict itself: two values in one slot are of two things."""

    def slot(claim: Candidate) -> str | None:
        dated = claim.valid_from or claim.valid_to
        return None if dated or claim.stance in _CLOSING else context.policy.slot(claim.claim)

    values: dict[str | None, set[Claim]] = defaultdict(set)
    for claim in claims:
        values[slot(claim)].add(claim.claim)
    return [claim for claim in claims if not slot(claim) or len(values[slot(claim)]) == 1]
