"""Free-text memories. Each is a claim of its own, and its text is read for facts as any other."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from extraction.candidates import Candidate, Mention, Reading, Span, Value
from extraction.models.embedding import embed
from graph.claims import MemoryType, Stance, digest, name_key
from graph.policy import NOTE
from graph.records import SHARED, Evidence, Source, Version
from memory.entities.lookup import KnownEntity, entities, entities_named
from memory.history import chains
from memory.history.edits import Edit
from memory.limits import LONGEST_NAME, check_batch, check_text
from memory.reading.new_sources import Failure, read_sources, what_was_read
from memory.session import Session
from memory.view import View

LONGEST_NOTE = 10_000
LONGEST_NAME_WORDS = 5
AFFIRMING = (Stance.HOLDS, Stance.CHANGES, Stance.CORRECTS)


@dataclass(frozen=True)
class Note:
    """A text that has been read, ready to be stored."""

    text: str
    type: MemoryType
    about: tuple[Mention, ...]
    reading: Reading | Failure

    @property
    def facts(self) -> tuple[Candidate, ...]:
        read = what_was_read(self.reading)
        return read.candidates if read else ()

    def said_once(self) -> tuple["Note", bool]:
        """Without what would only repeat a lone sentence, and whether its facts stand for it."""
        read = self.reading
        if isinstance(read, Failure) or len(read.sentences) != 1:
            return self, False
        if not (sure := [fact for fact in read.candidates if not fact.doubt]):
            return replace(self, reading=replace(read, candidates=())), False
        if read.unread or len(sure) < len(read.candidates):
            return replace(self, reading=replace(read, candidates=tuple(sure))), False
        return replace(self, reading=replace(read, candidates=tuple(map(self._as_own, sure)))), True

    def _as_own(self, fact: Candidate) -> Candidate:
        """With the type and the entities that were given for the note."""
        named = {mention.id for mention in (fact.subject, fact.object, *fact.about) if mention}
        more = (mention for mention in self.about if mention.id not in named)
        type_ = fact.type if self.type == MemoryType.FACT else self.type
        return replace(fact, type=type_, about=(*fact.about, *more))

    def also_about(self, known: Iterable[KnownEntity]) -> "Note":
        mentions = (*self.about, *map(_mention, known))
        return replace(self, about=tuple({mention.id: mention for mention in mentions}.values()))

    def still_about(self, view: View, old: Version) -> "Note":
        """Keeps the entities that the old version was tied to without naming them."""
        words = f" {name_key(old.content)} "
        return self.also_about(
            entity
            for entity in entities(view, old.about).values()
            if not any(f" {name_key(name)} " in words for name in (entity.name, *entity.aliases))
        )

    def candidate(self, subject: str) -> Candidate:
        """`subject` is the note's own id, which all its versions share."""
        key = digest(subject, self.text, self.type, *sorted(mention.id for mention in self.about))
        return Candidate(
            subject=Mention("", known_id=subject),
            predicate=NOTE,
            value=Value(self.text, key),
            span=Span(0, len(self.text)),
            content=self.text.strip(),
            type=self.type,
            about=self.about,
        )

    def put_facts(
        self,
        edit: Edit,
        start: datetime | None = None,
        end: datetime | None = None,
        leaving: Collection[Version] = (),
        but: Candidate | None = None,
    ) -> None:
        """Facts without dates take the note's, unless they hold already and are not `leaving`."""
        edit.read(self.reading)
        for fact in self.facts:
            if fact is but:
                continue
            undated = fact.stance in AFFIRMING and not (fact.valid_from or fact.valid_to)
            if undated and (start or end):
                known = edit.holder(fact.claim)
                if not known or known in leaving or edit.source.stated_at not in known.valid:
                    fact = replace(fact, valid_from=start, valid_to=end)
            edit.put(fact)


def _mention(entity: KnownEntity) -> Mention:
    return Mention(entity.name, entity.kind, entity.id)


def new_subject(source: Source) -> str:
    return digest(NOTE, source.id)


def read_note(
    session: Session, source: Source, type_: MemoryType, about: Sequence[str] = ()
) -> Note:
    """The slow part, which needs no lock."""
    check_text(source.text, "text", LONGEST_NOTE)
    check_batch(len(about), "about")
    for name in about:
        check_text(name, "about", LONGEST_NAME)
    view = session.view()
    reading = read_sources(view, [source], {}, session.assistant)[source.id]
    note = Note(source.text, type_, (), reading)
    embed([source.text.strip(), *(fact.content for fact in note.facts)])
    seen = view.shared_only() if source.scope == SHARED else view
    given = [
        _mention(known[0]) if known else Mention(name.strip())
        for name, known in entities_named(seen, about).items()
    ]
    read = [m for f in note.facts if not f.doubt for m in (f.subject, f.object, *f.about) if m]
    mentions = {m.id: m for m in (*given, *_named_in(seen, source.text), *read)}
    return replace(note, about=tuple(mentions.values()))


def _named_in(view: View, text: str) -> list[Mention]:
    """Known entities, by a whole name that only one of them has."""
    words = re.findall(r"\w[\w&+#]*(?:[.@-]\w+)*", text)
    runs = (words[i : i + n + 1] for i in range(len(words)) for n in range(LONGEST_NAME_WORDS))
    # A lone word in lower case is more likely just a word.
    phrases = [" ".join(run)[:LONGEST_NAME] for run in runs if run[1:] or not run[0].islower()]
    named = entities_named(view, phrases).values()
    return [_mention(one[0]) for one in named if len(one) == 1]


def own_facts(view: View, memory: Version) -> list[Version]:
    """The believed facts that rest on nothing but a note, in any of its versions."""
    if not memory.is_note:
        return []
    slots = [part.slot for part in view.with_folded(memory) if part.predicate == NOTE]
    sources = {e.source_id for e in view.snapshot.find(Evidence, "slot", slots) if not e.judged_by}
    said = view.snapshot.find(Evidence, "source_id", sources)
    keys = {view.terms.claim(one.claim).key for one in said if one.predicate != NOTE}
    chains.expect_by(view, "claim_key", keys)
    facts = [v for key in sorted(keys) for v in chains.versions_by(view, "claim_key", key)]
    view.expect_memories(facts)
    return [
        fact
        for fact in facts
        if not fact.revised and all(link.source_id in sources for link in view.own_supports(fact))
    ]
