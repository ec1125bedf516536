"""The state of one reading: who speaks, what is known, what was just said, the claims so far."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from extraction.candidates import Candidate, Mention, Message, Span
from extraction.context import Context, KnownFact, Standing, expected_fact
from extraction.entities.linking import EntityLinker, core
from extraction.entities.topics import Topic, home_in
from extraction.text import english
from extraction.text.units import Unit
from graph.claims import Claim, EntityKind, SourceKind, Stance, entity_id, name_key
from graph.clocks import day_of
from graph.policy import Cardinality

if TYPE_CHECKING:
    from extraction.text.clauses import Clause

US = Mention("Our organisation", EntityKind.ORGANISATION, entity_id("Our organisation"))
"""Stands for "we" until the organisation's name is known."""
SHORT = 50
"""Up to this many words, a text with no title is about one thing."""
_OWN_FACTS = 120
"""How far back a long message builds on itself, so that reading stays linear in its length."""
SAME_CONVERSATION = timedelta(hours=12)

# How much a part in a relationship says that an entity is the workspace's own organisation.
_AS_OBJECT = {"customer_of": 3, "works_at": 1, "part_of": 1, "owns": -4}
_AS_SUBJECT = {"uses": 3, "customer_of": -4}


@dataclass(eq=False)
class ReadingState:
    message: Message
    context: Context
    candidates: list[Candidate] = field(default_factory=list)
    unread: list[Span] = field(default_factory=list)
    sentences: list[list[Unit]] = field(default_factory=list)
    clauses: list["Clause"] = field(default_factory=list)
    named_home: Mention | None = None
    """The organisation that this message says it comes from."""
    heading: Mention | None = None
    focus: Mention | None = None
    """What the last clause was about, for those that name nothing."""
    person: Mention | None = None
    """Who "he" or "she" would be."""
    people: list[Mention] = field(default_factory=list)
    """Those last spoken of, the likeliest first."""
    genders: dict[str, str] = field(default_factory=dict)
    """Whether each has been called "he" or "she" in this message."""
    thing: Mention | None = None
    """What "it" or "they" would be."""
    noun: list[Unit] = field(default_factory=list)
    """The same, when it has no name."""
    topic: Topic | None = None
    """The last topic that was given a value."""
    chatty: bool | None = None
    """Whether the message is small talk, once that has been judged."""
    founded: dict[str, set[str]] = field(default_factory=dict)
    """The predicates that this message has used of each subject."""
    nicknames: list[tuple[Mention, str, Span]] = field(default_factory=list)
    _made: set[tuple[Claim, bool]] = field(default_factory=set)

    questions: Callable[[], list[Unit]] = list
    """Parses the question before, which is seldom needed."""

    @classmethod
    def of(cls, doc: Doc) -> "ReadingState":
        state: ReadingState = doc.user_data["state"]
        return state

    @cached_property
    def day(self) -> date:
        return day_of(self.message.stated_at, self.context.zone)

    @cached_property
    def linker(self) -> EntityLinker:
        linker = EntityLinker(self.context.entities)
        speakers = [m.author for m in self.context.earlier if m.kind == SourceKind.PERSON]
        if self.message.kind == SourceKind.PERSON:
            speakers.append(self.message.author)
        for speaker in dict.fromkeys(speakers):
            linker.author(speaker)
        return linker

    @cached_property
    def author(self) -> Mention | None:
        spoken = self.message.kind == SourceKind.PERSON
        return self.linker.author(self.message.author) if spoken else None

    @cached_property
    def is_long_document(self) -> bool:
        return self.message.kind == SourceKind.DOCUMENT and len(self.message.text.split()) > SHORT

    @cached_property
    def has_sections(self) -> bool:
        return len({clause.section[0].start for clause in self.clauses if clause.section}) > 1

    @cached_property
    def speakers(self) -> set[str]:
        return {message.author for message in (*self.context.earlier, self.message)}

    @cached_property
    def previous(self) -> Message | None:
        """The message before, if this one can be taken to carry on from it."""
        if not self.context.earlier:
            return None
        last = self.context.earlier[-1]
        threaded = last.thread is not None and last.thread == self.message.thread
        recent = abs(self.message.stated_at - last.stated_at) <= SAME_CONVERSATION
        return last if threaded or recent else None

    @cached_property
    def lately_named(self) -> list[Mention]:
        """The known entities that the message before names, in any letter case, the first first."""
        words = name_key(self.previous.text).split() if self.previous else []
        spoken = set(words)
        found: dict[str, Mention] = {}
        for word in words:
            bearers = [m for m in self.linker.with_word(word) if core(m.name)[0] == word]
            whole = [m for m in bearers if spoken.issuperset(core(m.name))]
            meant = whole or ([] if bearers[1:] or english.is_ordinary(word) else bearers)
            found |= {m.id: m for m in meant if m.id in self.linker.known}
        return list(found.values())

    @cached_property
    def asked_about(self) -> Mention | None:
        """What the message before names, if it was a question."""
        asked = self.lately_named if self.previous and "?" in self.previous.text else ()
        return next((thing for thing in asked if not self.is_person(thing)), None)

    @cached_property
    def facts(self) -> list[KnownFact]:
        """Those known, and those that this message has stated so far. Oldest first."""
        return list(self.context.facts)

    def kind(self, mention: Mention) -> EntityKind:
        return self.linker.kind(mention)

    def is_person(self, mention: Mention) -> bool:
        return self.kind(mention) == EntityKind.PERSON

    def counts(self, fact: KnownFact) -> bool:
        """A message changes what holds. A statement may also speak of what once did."""
        return fact.standing in (Standing.HOLDS, Standing.NOT_BEGUN)

    def links(
        self, *predicates: str, subject: Mention | None = None, object: Mention | None = None
    ) -> list[KnownFact]:
        """The relationships that fit, of any standing, the latest first."""
        return [
            fact
            for fact in reversed(self.facts)
            if fact.object
            and (not predicates or fact.predicate in predicates)
            and (not subject or fact.subject.id == subject.id)
            and (not object or fact.object.id == object.id)
        ]

    def live(
        self, *predicates: str, subject: Mention | None = None, object: Mention | None = None
    ) -> list[KnownFact]:
        return list(filter(self.counts, self.links(*predicates, subject=subject, object=object)))

    def last_stated(self) -> Iterator[KnownFact]:
        """The facts of the latest message that stated any, the last first."""
        known = self.context.facts
        latest = max((fact.stated_at for fact in known), default=None)
        return (fact for fact in reversed(known) if fact.stated_at == latest)

    @property
    def home(self) -> Mention:
        """Who "we" are."""
        return self.named_home or self._likely_home

    @cached_property
    def _likely_home(self) -> Mention:
        votes = Counter[str]()
        for fact in self.context.facts:
            if name := home_in(fact.gist):
                votes[entity_id(name)] += 2
            if not fact.object:
                continue
            if fact.predicate == "works_at" and fact.subject.name in self.speakers:
                votes[fact.object.id] += 4
            votes[fact.object.id] += _AS_OBJECT.get(fact.predicate, 0)
            if fact.subject.kind in (EntityKind.ORGANISATION, EntityKind.THING):
                based = fact.predicate == "based_in"
                votes[fact.subject.id] += _AS_SUBJECT.get(fact.predicate, 0) + based
        entities = self.linker.by_id
        likely = (entities[i] for i, n in votes.most_common() if n > 0 and i in entities)
        return next((mention for mention in likely if mention.id != US.id), US)

    @cached_property
    def employer(self) -> Mention:
        """Whose an attribute is that names no owner: ours by name, if a speaker works there."""
        staff = self.links("works_at", object=self.home)
        return self.home if any(fact.subject.name in self.speakers for fact in staff) else US

    @property
    def user(self) -> Mention:
        """Who "we" are in "we use Elm": failing an organisation, the author's own team or site."""
        own = (
            self.live("leads", "member_of", subject=self.author)
            if self.author and self.home.id == US.id
            else []
        )
        return (
            own[0].object or US
            if len(own) == 1 and not self.links("uses", subject=US)
            else self.home
        )

    def is_surely_person(self, mention: Mention) -> bool:
        """By more than the sound of a name."""
        if not self.is_person(mention):
            return False
        personal = self.links(
            "works_at", "reports_to", "member_of", "leads", "owns", subject=mention
        )
        first = mention.name.split()[0]
        familiar = (
            english.is_given_name(first.lower()) or english.resembles(first) == EntityKind.PERSON
        )
        return (
            bool(personal or self.links("reports_to", object=mention))
            or mention.name in self.speakers
            or (familiar and " " in mention.name)
        )

    def is_home(self, mention: Mention) -> bool:
        return mention.id in (US.id, self.home.id)

    def add(self, candidate: Candidate) -> Candidate:
        """Takes a claim, and lets the rest of the message build on it."""
        claim = candidate.claim
        key = (claim, candidate.stance in _OVER)
        for earlier in reversed(self.candidates) if key in self._made else ():
            if (
                earlier.predicate == claim.predicate
                and (earlier.claim, earlier.stance in _OVER) == key
            ):
                return self._again(earlier, candidate)
        self._made.add(key)
        self.candidates.append(candidate)
        if not candidate.doubt:
            self._expect(expected_fact(self.message, candidate), claim)
        return candidate

    def amend(self, candidate: Candidate, **changes: Any) -> None:
        for i, mine in enumerate(self.candidates):
            if (mine.claim, mine.stance) == (candidate.claim, candidate.stance):
                self.candidates[i] = replace(mine, **changes)

    def _again(self, earlier: Candidate, later: Candidate) -> Candidate:
        """One claim made twice in a message keeps all that either says."""
        merged = replace(
            earlier,
            stance=later.stance if earlier.stance == Stance.HOLDS else earlier.stance,
            valid_from=earlier.valid_from or later.valid_from,
            valid_to=earlier.valid_to or later.valid_to,
            successor=earlier.successor or later.successor,
            doubt=(earlier.doubt and later.doubt),
            plain=earlier.plain or later.plain,
        )
        self.candidates[self.candidates.index(earlier)] = merged
        return merged

    def _expect(self, new: KnownFact, claim: Claim) -> None:
        cardinality = self.context.policy.cardinality(claim)
        for i, old in enumerate(self.facts):
            if old.predicate != new.predicate or old.standing != Standing.HOLDS:
                continue
            if cardinality == Cardinality.MANY or new.standing != Standing.HOLDS:
                displaced = old.claim == claim
            elif cardinality == Cardinality.ONE_PER_OBJECT:
                displaced = old.claim.object == claim.object
            else:
                displaced = old.subject.id == claim.subject
            if displaced:
                self.facts[i] = replace(old, standing=Standing.ENDED)
        self.facts.append(new)
        self.founded.setdefault(claim.subject, set()).add(claim.predicate)
        if len(self.facts) > len(self.context.facts) + _OWN_FACTS:
            del self.facts[len(self.context.facts)]


_OVER = (Stance.ENDS, Stance.DENIES)
