"""Finds what a request to erase a source, a memory or an entity comes to."""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from extraction.candidates import Span
from graph.claims import Claim, Stance, name_key
from graph.errors import NotFound
from graph.records import Evidence, Name, NameRole, Proposal, Said, Source, Version
from graph.store import scans
from memory.view import View

BLOCK = "█"
SAID: tuple[type[Said], ...] = (Evidence, Proposal)


class Target(StrEnum):
    SOURCE = "SOURCE"
    MEMORY = "MEMORY"
    ENTITY = "ENTITY"


@dataclass
class Marks:
    """What must go. Sources are by id."""

    whole: set[str] = field(default_factory=set)
    spans: dict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))
    """To be blacked out in the sources that stay."""
    said: list[Said] = field(default_factory=list)
    entities: set[str] = field(default_factory=set)
    names: re.Pattern[str] | None = None
    pseudonym: str = field(default_factory=lambda: f"erased-{secrets.token_hex(4)}")
    scopes: tuple[str, ...] = ()

    def blacked(self, source: Source) -> str:
        """The text keeps its length, so that the spans of other assertions still hold."""
        text = source.text
        for span in self.spans[source.id]:
            text = text[: span.start] + BLOCK * len(span.of(text)) + text[span.end :]
        return text

    def scrub(self, text: str) -> str:
        """For an author and the like: origins stay apart, but nameless."""
        return self.names.sub(self.pseudonym, text) if self.names else text


def find_target(view: View, target: Target, id_: str) -> Marks:
    find = {Target.SOURCE: _source, Target.MEMORY: _memory, Target.ENTITY: _entity}[target]
    if (marks := find(view, id_)) is None:
        raise NotFound(f"There is no {target.lower()} {id_!r:.40}.", argument="id")
    marks.scopes = view.snapshot.scopes
    marks.said += _quoting(view, marks)
    for said in _borrowers(view, [*marks.said, *said_by(view, marks.whole)]):
        marks.said.append(said)
        marks.spans[said.source_id] += []
    return marks


def _quoting(view: View, marks: Marks) -> Iterator[Said]:
    """The statements and judgements that have words which are blacked out."""
    ids = [id_ for id_, spans in marks.spans.items() if spans]
    sources = view.snapshot.find(Source, "id", ids, past=True)
    lost = {s.id: _words(s.text) - _words(marks.blacked(s)) for s in sources}
    for said in said_by(view, ids):
        met = any(said.lies_in(span.start, span.end) for span in marks.spans[said.source_id])
        # A list's item also has the words that introduce it.
        led = not said.judged_by and not lost[said.source_id].isdisjoint(_words(said.content))
        if (said.judged_by or said.is_statement) and (met or led):
            yield said


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _source(view: View, id_: str) -> Marks | None:
    return Marks(whole={id_}) if view.source(id_) else None


def _borrowers(view: View, going: list[Said]) -> list[Said]:
    """Judgements, and endings by id, hold a claim's words. They go if no other source said it."""
    snapshot, ids = view.snapshot, {said.id for said in going}
    others: dict[tuple[str, Claim], list[Said]] = {
        (said.scope, view.terms.claim(said.claim)): [] for said in going
    }
    slots = (said.slot for said in going if isinstance(said, Evidence))
    asked = snapshot.find(Proposal, "subject", (said.subject for said in going), past=True)
    judged = (proposal for proposal in asked if proposal.judged_by)
    for said in (*snapshot.find(Evidence, "slot", slots, past=True), *judged):
        if said.id not in ids:
            others.get((said.scope, view.terms.claim(said.claim)), []).append(said)
    return [
        said
        for group in others.values()
        for said in group
        if said.judged_against in ids or all(map(_borrows, group))
    ]


def _borrows(said: Said) -> bool:
    return bool(said.judged_by or (said.updates and said.stance in (Stance.ENDS, Stance.DENIES)))


def _memory(view: View, id_: str) -> Marks | None:
    """Every assertion of any claim that the memory has held, and the words that state it."""
    if not (versions := view.snapshot.find(Version, "id", [id_], past=True)):
        return None
    own = view.snapshot.within(versions[0].scope)
    claims = {view.terms.claim(version.claim) for version in versions}
    subjects = {member for claim in claims for member in view.terms.group(claim.subject)}
    about = [said for kind in SAID for said in scans.naming(own, kind, subjects)]
    marks = Marks(said=[said for said in about if view.terms.claim(said.claim) in claims])
    erased = {said.id for said in marks.said}
    others: dict[str, list[Said]] = defaultdict(list)
    for said in said_by(view, (said.source_id for said in marks.said)):
        others[said.source_id] += [] if said.id in erased else [said]
    for said in marks.said:
        if said.is_note and not said.judged_by:
            marks.whole.add(said.source_id)
        marks.spans[said.source_id] += _telling_words(said, others[said.source_id])
    return marks


def _telling_words(said: Said, others: list[Said]) -> list[Span]:
    """Its whole span; but where that also proves another fact, only its own value or object."""
    if said.judged_by:
        return []
    sharing = [o for o in others if o.lies_in(said.span_start, said.span_end) and not o.judged_by]
    words = said.value_text or next((n.name for n in said.namings if n.id == said.object), "")
    if sharing and words and not any(words.lower() in o.content.lower() for o in sharing):
        found = re.finditer(re.escape(words), said.wording, re.IGNORECASE)
        if spans := [Span(said.span_start + m.start(), said.span_start + m.end()) for m in found]:
            return spans
    return [Span(said.span_start, said.span_end)]


def _entity(view: View, id_: str) -> Marks | None:
    """Every assertion that mentions it, and every sentence that names it."""
    group = view.terms.group(id_)
    if not (names := view.snapshot.find(Name, "id", group, past=True)):
        return None
    linked = [said for kind in SAID for said in scans.naming(view.snapshot, kind, group)]
    telling = _telling_names(view, names, group)
    marks = Marks(said=linked, entities=set(group), names=_pattern(telling))
    for said in linked:
        marks.spans[said.source_id] += [Span(said.span_start, said.span_end)] * (not said.judged_by)
    # In a source that is about it, even a first name or a shared name means it.
    about_it, any_name = set(marks.spans), _pattern(name.text for name in names)
    sources = view.snapshot.find(Source, "id", about_it, past=True)
    words = {max(re.findall(r"\w+", text), key=len, default=text) for text in telling}
    for source in {*sources, *scans.holding_words(view.snapshot, words)}:
        pattern = any_name if source.id in about_it else marks.names
        spans = _sentences(source.text, pattern) if pattern else []
        if spans or marks.scrub(fields := _fields(source)) != fields:
            marks.spans[source.id] += spans
    if marks.names:
        marks.said += [s for s in said_by(view, marks.spans) if marks.names.search(s.content)]
    return marks


def _telling_names(view: View, names: list[Name], group: list[str]) -> list[str]:
    """Those that can mean nobody else: not a namesake's, and no one-word alias."""
    bearers = view.snapshot.find(Name, "key", (name.key for name in names))
    shared = {name.key for name in bearers if name.id not in group}
    return [
        name.text
        for name in names
        if name.key not in shared and (name.role != NameRole.ALIAS or " " in name_key(name.text))
    ]


def _pattern(names: Iterable[str]) -> re.Pattern[str] | None:
    longest_first = sorted(set(names), key=len, reverse=True)
    options = "|".join(r"\s+".join(map(re.escape, name.split())) for name in longest_first)
    return re.compile(rf"(?<!\w)(?:{options})(?!\w)", re.IGNORECASE) if options else None


def _sentences(text: str, pattern: re.Pattern[str]) -> list[Span]:
    found = [Span(*match.span()) for match in pattern.finditer(text)]
    sentences = [
        Span(*m.span()) for m in re.finditer(r"\S.*?(?:[.!?](?=\s)|$)", text, re.MULTILINE)
    ]
    return [s for s in sentences if any(f.start < s.end and s.start < f.end for f in found)]


def _fields(source: Source) -> str:
    given = (source.author, source.system, source.thread, source.url, source.external_id)
    return " | ".join(filter(None, given))


def said_by(view: View, sources: Iterable[str]) -> list[Said]:
    ids = list(sources)
    return [said for kind in SAID for said in view.snapshot.find(kind, "source_id", ids, past=True)]
