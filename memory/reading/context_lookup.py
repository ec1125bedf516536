"""Looks up what is already known that bears on some texts, for extraction to read them by."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from extraction.candidates import Mention, Message, Value, ValueType
from extraction.context import RECENT_MESSAGES, Context, KnownFact, Standing
from graph.policy import NOTE
from graph.records import Name, Source, Version, position
from graph.store import search
from graph.store.filters import Filter
from memory.entities.lookup import entities
from memory.reading.search_terms import SearchTerms, Utterance, spellings
from memory.recall.common import is_common
from memory.recall.words import terms_for, words_in
from memory.view import View

SMALL_WORKSPACE = 150
"""Up to this many memories, all of them are given."""
LATEST = 12
PER_ENTITY = 16
LIKE_WORDS = 12
LIKE_NAMES = 12
MOST_ENTITIES = 200

_CLAIMS = Filter().lacking("lapse")


@dataclass
class Bearing:
    """What is stored that bears on one text."""

    said: Utterance
    search_terms: SearchTerms
    named: list[str] = field(default_factory=list)
    """Ids of the entities that it may name."""
    versions: list[Version] = field(default_factory=list)


class ContextLookup:
    """The same few queries serve any number of texts, and each gets what it would get alone."""

    def __init__(self, view: View, texts: Sequence[Utterance]) -> None:
        self._view = view
        snapshot = view.snapshot
        self.is_whole = snapshot.count(Version, SMALL_WORKSPACE + 1) <= SMALL_WORKSPACE
        if self.is_whole:
            versions = snapshot.latest(Version, SMALL_WORKSPACE, only=_CLAIMS)
            self.bearings = [Bearing(t, t.search_terms((), _never), [], versions) for t in texts]
        else:
            self.bearings = _look_up(view, texts)
        stored = {version for bearing in self.bearings for version in bearing.versions}
        ids = [id_ for bearing in self.bearings for id_ in bearing.named]
        found = entities(view, [*ids, *(id_ for version in stored for id_ in version.entities)])
        self._mentions = {id_: entity.mention for id_, entity in found.items()}
        self._facts: dict[tuple[str, Standing], KnownFact] = {}

    def context(self, bearing: Bearing, at: datetime) -> Context:
        """With each fact standing as it did at a moment of world time."""
        versions = sorted(bearing.versions, key=lambda v: (v.stated_at, *position(v)))
        ids = dict.fromkeys([*bearing.named, *(id_ for v in versions for id_ in v.entities)])
        mentions = filter(None, map(self._mentions.get, ids))
        return Context(
            zone=self._view.zone,
            day_first=self._view.workspace.day_first,
            policy=self._view.terms.policy,
            entities=tuple({mention.id: mention for mention in mentions}.values()),
            facts=tuple(self._fact(v, at) for v in versions if v.predicate != NOTE),
        )

    def _fact(self, version: Version, at: datetime) -> KnownFact:
        key = version.id, _standing(version, at)
        if key not in self._facts:
            self._facts[key] = _fact(version, key[1], self._mentions)
        return self._facts[key]


def earlier_messages(
    view: View, until: dict[str | None, datetime]
) -> dict[str | None, list[Message]]:
    """Oldest first: for each thread its last messages, and for None those of the workspace."""
    threads = {thread: moment for thread, moment in until.items() if thread}
    sources = view.snapshot.last_stated("thread", threads, RECENT_MESSAGES)
    found = {thread: [s for s in sources if s.thread == thread] for thread in until}
    if None in until:
        said_by_then = Filter().where("structured", "=", False)
        latest = view.snapshot.latest(Source, RECENT_MESSAGES, only=said_by_then)
        found[None] = [source for source in latest if source.stated_at <= until[None]]
    return {thread: list(map(as_message, sorted(s, key=_order))) for thread, s in found.items()}


def as_message(source: Source) -> Message:
    return Message(
        text=source.text,
        kind=source.kind,
        author=source.author,
        stated_at=source.stated_at,
        thread=source.thread,
    )


def value_of(version: Version) -> Value | None:
    if version.value is None:
        return None
    kind = ValueType(version.value_type or ValueType.TEXT)
    return Value(version.value_text or version.value, version.value, kind)


def _order(source: Source) -> tuple[datetime, datetime, int]:
    return source.stated_at, source.recorded_at, source.position


def _never(_: str) -> bool:
    return False


def _look_up(view: View, texts: Sequence[Utterance]) -> list[Bearing]:
    snapshot = view.snapshot
    bearings = _by_whole_names(view, texts)
    pieces = list(
        {piece for bearing in bearings for piece in bearing.search_terms.loose[:MOST_ENTITIES]}
    )
    found = search.bearers_of(snapshot, map(spellings, pieces), LIKE_NAMES)
    bearers = dict(zip(pieces, found, strict=True))
    for bearing in bearings:
        like = (id_ for piece in bearing.search_terms.loose for id_ in bearers.get(piece, ()))
        bearing.named = list(dict.fromkeys([*bearing.named, *like]))[:MOST_ENTITIES]
    # Filtered here, since a workspace of statements alone would be scanned to its end.
    latest = [v for v in snapshot.latest(Version, 4 * LATEST, only=_CLAIMS) if not v.is_statement]
    del latest[LATEST:]
    about = _about(view, (id_ for bearing in bearings for id_ in bearing.named))
    queries = [_words_query(view, bearing, about) for bearing in bearings]
    alike = search.memories_like(snapshot, filter(None, queries), LIKE_WORDS)
    for bearing, query in zip(bearings, queries, strict=True):
        own = (v for id_ in bearing.named for v in about[view.terms.survivor(id_)])
        bearing.versions = list({*latest, *own, *alike.get(query or "", ())})
    return bearings


def _by_whole_names(view: View, texts: Sequence[Utterance]) -> list[Bearing]:
    bearers: dict[str, list[str]] = defaultdict(list)
    for name in view.snapshot.find(Name, "key", (key for text in texts for key in text.phrases)):
        bearers[name.key].append(name.id)
    bearings = []
    for text in texts:
        names = sorted(bearers.keys() & text.phrases, key=lambda key: (-len(key), key))
        search_terms = text.search_terms(names, partial(is_common, view.snapshot))
        bearings.append(
            Bearing(text, search_terms, [i for key in names for i in sorted(bearers[key])])
        )
    return bearings


def _about(view: View, ids: Iterable[str]) -> dict[str, list[Version]]:
    """The latest memories of each entity, by its survivor's id."""
    snapshot, survivor = view.snapshot, view.terms.survivor
    keys = {member for id_ in ids for member in view.terms.group(id_)}
    about: dict[str, list[Version]] = defaultdict(list)
    for version in snapshot.latest(Version, PER_ENTITY, field="subject", keys=keys, only=_CLAIMS):
        about[survivor(version.subject)].append(version)
    few = PER_ENTITY // 2
    for version in snapshot.latest(Version, few, field="object", keys=keys, only=_CLAIMS):
        about[survivor(version.object or "")].append(version)
    for version in snapshot.mentioning(keys, few, _CLAIMS.where("predicate", "<>", NOTE)):
        for id_ in version.about:
            about[survivor(id_)].append(version)
    return about


def _words_query(view: View, bearing: Bearing, about: dict[str, list[Version]]) -> str | None:
    """For memories in the text's words. Its names alone find no more than their entities have."""
    telling = [
        *bearing.search_terms.words,
        *(" ".join(p) for p in bearing.search_terms.loose if p[1:]),
    ]
    words = words_in(bearing.said.text)
    if any(len(about[view.terms.survivor(id_)]) >= PER_ENTITY for id_ in bearing.named):
        terms = terms_for(words)
        telling += [word for word, term in terms.items() if not is_common(view.snapshot, term)]
    return search.words_query(view.snapshot, [telling], words)


def _fact(version: Version, standing: Standing, mentions: dict[str, Mention]) -> KnownFact:
    return KnownFact(
        subject=mentions[version.subject],
        predicate=version.predicate,
        object=mentions[version.object] if version.object else None,
        value=value_of(version),
        content=version.content,
        wording=version.wording,
        gist=version.gist,
        about=tuple(mentions[id_] for id_ in version.about),
        standing=standing,
        kind=version.kind,
        author=version.author,
        stated_at=version.stated_at,
    )


def _standing(version: Version, at: datetime) -> Standing:
    if version.revised:
        return Standing.REVISED
    if version.valid_to <= at:
        return Standing.ENDED
    return Standing.NOT_BEGUN if at < version.valid_from else Standing.HOLDS
