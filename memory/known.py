"""Looks up what is already known that bears on some texts, for extraction to read them by."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from spacy.lang.en.stop_words import STOP_WORDS

from extraction.candidates import Mention, Message, Value, ValueType
from extraction.context import RECENT_MESSAGES, Context, KnownFact, Standing
from graph.claims import name_key
from graph.policy import NOTE
from graph.records import Name, Source, Version
from graph.store import search
from graph.store.filters import Filter
from graph.store.snapshot import position
from memory.entities import entities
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
LONGEST_NAME_WORDS = 5

_CLAIMS = Filter().lacking("lapse")


def context_for(view: View, texts: Sequence[str], earlier: Sequence[Message] = ()) -> Context:
    if view.snapshot.count(Version, SMALL_WORKSPACE + 1) <= SMALL_WORKSPACE:
        ids: list[str] = []
        versions = view.snapshot.latest(Version, SMALL_WORKSPACE, only=_CLAIMS)
    else:
        ids = _entities_named_in(view, texts)
        versions = _bearing_on(view, texts, ids)
    known = entities(view, [*ids, *(id_ for version in versions for id_ in version.entities)])
    mentions = {id_: found.mention for id_, found in known.items()}
    versions.sort(key=lambda version: (version.stated_at, *position(version)))
    return Context(
        zone=view.zone,
        day_first=view.workspace.day_first,
        policy=view.terms.policy,
        entities=tuple(dict.fromkeys(mentions.values())),
        facts=tuple(_fact(view, v, mentions) for v in versions if v.predicate != NOTE),
        earlier=tuple(earlier),
    )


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


def _entities_named_in(view: View, texts: Sequence[str]) -> list[str]:
    """By a whole name or alias first; then by a capitalised word that is no whole name's."""
    exact = view.snapshot.find(Name, "key", (key for text in texts for key in _phrases(text)))
    exact.sort(key=lambda name: (-len(name.key), name.id))
    spent = {word for name in exact for word in name.key.split()} | STOP_WORDS
    loose = (w for text in texts for w in re.findall(r"\b[A-Z]\w+", text) if w.lower() not in spent)
    like = search.names_like(view.snapshot, loose, LIKE_NAMES * len(texts))
    return list(dict.fromkeys(name.id for name in (*exact, *like)))[:MOST_ENTITIES]


def _phrases(text: str) -> Iterable[str]:
    words = name_key(text).split()
    for start, first in enumerate(words):
        for end in range(start, min(start + LONGEST_NAME_WORDS, len(words))):
            if first not in STOP_WORDS or words[end] not in STOP_WORDS:
                yield " ".join(words[start : end + 1])[:500]


def _bearing_on(view: View, texts: Sequence[str], ids: list[str]) -> list[Version]:
    snapshot = view.snapshot
    keys = [member for id_ in ids for member in view.terms.group(id_)]
    terms = terms_for(w for text in texts for w in words_in(text) if w not in STOP_WORDS)
    words = [word for word, term in terms.items() if not is_common(snapshot, term)]
    found = [
        *snapshot.latest(Version, LATEST, only=_CLAIMS),
        *snapshot.latest(Version, PER_ENTITY, field="subject", keys=keys, only=_CLAIMS),
        *snapshot.latest(Version, PER_ENTITY // 2, field="object", keys=keys, only=_CLAIMS),
        *search.memories_like(snapshot, words, LIKE_WORDS * len(texts)),
    ]
    return list({version.id: version for version in found}.values())


def _fact(view: View, version: Version, mentions: dict[str, Mention]) -> KnownFact:
    return KnownFact(
        subject=mentions[version.subject],
        predicate=version.predicate,
        object=mentions[version.object] if version.object else None,
        value=value_of(version),
        content=version.content,
        wording=version.wording,
        gist=version.gist,
        about=tuple(mentions[id_] for id_ in version.about),
        standing=_standing(view, version),
        author=version.author,
        stated_at=version.stated_at,
    )


def _standing(view: View, version: Version) -> Standing:
    if version.revised:
        return Standing.REVISED
    if view.ended(version):
        return Standing.ENDED
    return Standing.NOT_BEGUN if view.valid_at < version.valid_from else Standing.HOLDS
