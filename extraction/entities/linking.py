"""The entities that a text can refer to, and which of them a name means."""

from collections.abc import Iterable
from dataclasses import replace
from email.utils import parseaddr
from functools import lru_cache

from extraction.candidates import Mention
from extraction.text import english
from extraction.vocabulary.lexicon import KIND_WORDS, listed, word_list
from graph.claims import EntityKind, digest, entity_id, name_key

GROUP_WORDS = word_list("groups")
_HONORIFICS = listed("grammar", "lists", "honorifics")
_OPTIONAL = GROUP_WORDS | KIND_WORDS["legal_forms"] | _HONORIFICS
_GENDERS = {"mr": "he", "sir": "he", "mrs": "she", "ms": "she", "miss": "she", "dame": "she"}
_MARKED = ("TEAM", "PROJECT", "ORGANISATION", "PLACE", "PRODUCT")
_GROUPS = (EntityKind.TEAM, EntityKind.PROJECT)

Words = tuple[str, ...]


@lru_cache(20_000)
def core(name: str) -> Words:
    """The words that tell a name from others: "Project Atlas" and "the Atlas team" share theirs."""
    words = name_key(name).split()
    kept = [word for word in words if word not in _OPTIONAL]
    return tuple(kept if any(not word.isdigit() and len(word) > 1 for word in kept) else words)


def gender_of(name: str) -> str | None:
    """By its title, which is all that tells Mr Voss from Mrs Voss."""
    return _GENDERS.get(name_key(name).partition(" ")[0]) if " " in name else None


@lru_cache(20_000)
def marked_kind(name: str) -> EntityKind | None:
    """The kind that a name states outright."""
    words = name_key(name).split()
    if words[1:] and words[0] in ("project", "operation", "team"):
        return EntityKind.TEAM if words[0] == "team" else EntityKind.PROJECT
    last = words[0] if words[1:] and len(words[-1]) < 3 and words[-1] != "co" else words[-1]
    return next((EntityKind(k) for k in _MARKED if words[1:] and last in KIND_WORDS[k]), None)


def guess_kind(name: str, label: str = "") -> EntityKind:
    """From the name alone. A claim that it takes part in knows better."""
    words = name.split()
    first, last = words[0], words[-1].lower()
    titled = first.lower() in _HONORIFICS
    given = titled or english.is_given_name(first.lower())
    if (marked := marked_kind(name)) and not (given and last in ("hall", "lane", "ward")):
        return marked
    if "&" in name or any(map(str.isdigit, name)) or (first.isupper() and label != "GPE"):
        return EntityKind.THING
    like = english.resembles(first.title())
    if not words[1:] and (
        given or like == EntityKind.PERSON or (like and english.sounds_like(name)[0] == like)
    ):
        return (
            EntityKind.PLACE
            if like == EntityKind.PLACE and (label == "GPE" or not given)
            else EntityKind.PERSON
        )
    sound, sureness = english.sounds_like(name)
    if sound == EntityKind.PLACE and sureness + 0.3 * (label in ("GPE", "LOC")) > 0.65:
        return EntityKind.PLACE
    signs = (given, like == EntityKind.PERSON, label == "PERSON" and bool(words[1:]))
    person = (sureness if sound == EntityKind.PERSON else -sureness / 2) + sum(
        0.45 * w * sign for w, sign in zip((1.2, 1, 0.35), signs, strict=True)
    )
    return EntityKind.PERSON if titled or (len(words) < 5 and person > 0.74) else EntityKind.THING


class EntityLinker:
    def __init__(self, known: Iterable[Mention]) -> None:
        self.by_id: dict[str, Mention] = {}
        self._by_word: dict[str, list[str]] = {}
        for mention in known:
            self._enter(mention if mention.known_id else replace(mention, known_id=mention.id))
        self.known = set(self.by_id)

    def _enter(self, mention: Mention) -> Mention:
        identity = mention.id
        self.by_id[identity] = mention
        for word in _index_words(mention.name, mention.aliases):
            bearers = self._by_word.setdefault(word, [])
            if identity not in bearers:
                bearers.append(identity)
        return mention

    def current(self, mention: Mention) -> Mention:
        return self.by_id.get(mention.id, mention)

    def kind(self, mention: Mention) -> EntityKind:
        return self.current(mention).kind

    def settle(self, mention: Mention, kind: EntityKind) -> None:
        """Takes a kind from the entity's part in a claim, unless it is known or marked already."""
        now = self.current(mention)
        firm = now.kind != EntityKind.THING and (now.id in self.known or marked_kind(now.name))
        if not firm:
            self.by_id[now.id] = replace(now, kind=kind)

    def with_word(self, word: str) -> list[Mention]:
        return [self.by_id[identity] for identity in self._by_word.get(word, ())]

    def add(self, name: str, kind: EntityKind) -> Mention:
        if known := self.by_id.get(entity_id(name)):
            return known
        short = " ".join(w for w in name.split() if w.lower().strip(".") not in _OPTIONAL)
        # "the Leeds team" must not answer to the name of the town.
        free = short and short != name and not self.named(short) and len(short) > 2
        aliases = (short,) if free and guess_kind(short) != EntityKind.PLACE else ()
        return self._enter(Mention(name, kind, entity_id(name), aliases))

    def forget(self, mention: Mention) -> None:
        """Drops a name that was taken for a new entity and turned out to be another's."""
        if mention.id not in self.known and self.by_id.pop(mention.id, None) is not None:
            for word in _index_words(mention.name, mention.aliases):
                self._by_word[word].remove(mention.id)

    def alias(self, mention: Mention, alias: str) -> Mention:
        now = self.current(mention)
        if name_key(alias) in map(name_key, (now.name, *now.aliases)):
            return now
        return self._enter(replace(now, aliases=(*now.aliases, alias)))

    def named(self, name: str) -> list[Mention]:
        """Those that bear exactly this name, or have it as an alias."""
        key = name_key(name)
        near = self.with_word(core(name)[0])
        exact = [m for m in near if name_key(m.name) == key]
        return exact or [m for m in near if key in map(name_key, m.aliases)]

    def find(self, name: str) -> list[Mention]:
        """Every entity that the name could mean, by the surest test that any passes."""
        words = core(name)
        near = [m for m in self.with_word(words[0]) if not _differ_by_title(name, m.name)]
        exact = self.named(name)
        if exact and (words[1:] or exact[0].kind != EntityKind.PERSON):
            return exact
        grouped = not GROUP_WORDS.isdisjoint(name_key(name).split())
        if grouped:
            near = [m for m in near if m.kind in (*_GROUPS, EntityKind.THING)]
        same = [m for m in near if core(m.name) == words]
        if grouped or (same and same[0].kind != EntityKind.PERSON):
            return same
        shortened = [m for m in near if _shortens(words, m)]
        # "Elm" is Elm Foods, rather than the Elm Foods lawsuit.
        roots = [
            m
            for m in shortened
            if all(core(o.name)[: len(core(m.name))] == core(m.name) for o in shortened)
        ]
        if roots and roots[0].kind != EntityKind.PERSON:
            shortened = roots
        shortened = shortened or [m for m in near if self._ends(words, m)]
        found = [*exact, *same, *shortened] or self._by_nickname(words) or self._by_initials(name)
        return list({mention.id: mention for mention in found}.values())

    def _ends(self, words: Words, mention: Mention) -> bool:
        """Names that begin alike go by their ends: "North" among "Elm North" and "Elm Quay"."""
        full = core(mention.name)
        if len(words) >= len(full) or full[-len(words) :] != words or mention.kind in _GROUPS:
            return False
        labelled = len(words) > 1 and len(words[-1]) < 3
        siblings = (m for m in self.with_word(full[0]) if m.id != mention.id and core(m.name)[1:])
        return labelled or any(
            len(core(m.name)) == len(full) and core(m.name)[0] == full[0] for m in siblings
        )

    def _by_nickname(self, words: Words) -> list[Mention]:
        if words[2:] or (not words[1:] and english.lemma_as(words[0], "verb")):
            return []
        people = (m for m in self.by_id.values() if m.kind == EntityKind.PERSON)
        return [
            person
            for person in people
            if (full := core(person.name))[1:]
            and words[1:] in ((), full[-1:])
            and (english.is_short_for(words[0], full[0]) or (words[1:] and full[0][0] == words[0]))
        ]

    def _by_initials(self, name: str) -> list[Mention]:
        if not (name.isupper() and name.isalpha() and 2 < len(name) < 6):
            return []
        return [m for m in self.by_id.values() if _initials(m.name) == name]

    def resolve(self, name: str, label: str = "") -> list[Mention]:
        """As `find`, but a longer form renames what it extends, and a new name is added."""
        if found := self.find(name):
            return found
        words, kind = core(name), guess_kind(name, label)
        shorter = [
            mention
            for mention in self.with_word(words[0])
            if len(words) > 1 and core(mention.name) == words[:1] and _may_extend(mention, name)
        ]
        if len(shorter) == 1:
            return [self._enter(replace(shorter[0], name=name))]
        return [self.add(name, kind)]

    def at_address(self, name: str, address: str) -> Mention:
        """The bearer of a name who has this email address: a namesake, if others have theirs."""
        address = address.casefold()
        if holder := next((m for m in self.by_id.values() if address in m.identifiers), None):
            return holder
        bearers = self.resolve(name)
        free = [m for m in bearers if not any("@" in known for known in m.identifiers)]
        if len(free) == 1:
            identifiers = (*free[0].identifiers, address)
            return self._enter(replace(free[0], kind=EntityKind.PERSON, identifiers=identifiers))
        identity = digest("entity", name_key(name), address)
        return self._enter(Mention(name, EntityKind.PERSON, identity, identifiers=(address,)))

    def author(self, author: str) -> Mention | None:
        """The person who signs as "Ada Voss", "Ada Voss <ada@example.com>" or by address alone."""
        name, address = parseaddr(author) if "@" in author else (author.strip(), "")
        if not any(map(str.isalnum, name or address)):
            return None
        if address:
            return self.at_address(name or address, address)
        if len(exact := self.named(name)) == 1:
            return exact[0]
        found = self.resolve(name, "PERSON")
        person = found[0] if len(found) == 1 else self.add(name, EntityKind.PERSON)
        self.settle(person, EntityKind.PERSON)
        return self.current(person)


@lru_cache(20_000)
def _index_words(name: str, aliases: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word for form in (name, *aliases) for word in core(form))


@lru_cache(20_000)
def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split() if word[0].isupper())


def _differ_by_title(one: str, other: str) -> bool:
    gender = gender_of(one)
    return gender is not None and gender_of(other) not in (None, gender)


def _shortens(words: Words, mention: Mention) -> bool:
    full = core(mention.name)
    if len(words) >= len(full) or any(
        c.isdigit() for word in full[len(words) :] if len(word) != 4 for c in word
    ):
        return False
    if mention.kind == EntityKind.PERSON:
        return words in (full[: len(words)], full[-len(words) :], (full[0], full[-1]))
    return mention.kind != EntityKind.TEAM and words == full[: len(words)]


def _may_extend(mention: Mention, name: str) -> bool:
    """ "Ada" may turn out to be "Ada Voss", but "Atlas" is not "Atlas 2"."""
    if any(c.isdigit() for c in name) or len(name.split()) > 3:
        return False
    marked = marked_kind(name)
    if mention.kind == EntityKind.PERSON:
        return marked is None
    return mention.kind == EntityKind.ORGANISATION and marked in (None, EntityKind.ORGANISATION)
