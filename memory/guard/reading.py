"""The judge's verdict on one claim: which passages say it, and what has been said against it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.models.judge.pairs import Label, Pair
from graph.claims import SourceKind, Verdict
from graph.records import Evidence, Source, Version
from memory.guard import bars, stored
from memory.guard.hearing import Hearing
from memory.guard.shortlist import as_stated
from memory.guard.testimony import Testimony, testimonies
from memory.guard.verdicts import WORST_FIRST, Finding
from memory.guard.weighing import HEEDED, weigh

FIRST_LOOK = 3
SECOND_LOOK = 5
"""How many different passages each look takes from the shortlist."""


@dataclass(frozen=True, slots=True)
class Match:
    """Stored memories that the rules matched to the claim, and found to hold."""

    memories: Sequence[Version] = ()
    witnesses: Sequence[Evidence] = ()
    bar: float = bars.SAYS
    """What the judge must give a witness's passage."""
    typed_suffices: bool = False
    """Whether the claim is the memory itself, which a typed witness then says with no judge."""


def read(hearing: Hearing, match: Match) -> Finding:
    _first_look(hearing, match)
    if supporters := hearing.supporters():
        _second_look(hearing, match, [j.source for j in supporters])
    heard = list(_admitted(hearing, testimonies(hearing), match))
    found = weigh(hearing, _with_stored_endings(hearing, cross_examined(hearing, heard)))
    said = [t.judgement for t in heard if t.label == Label.SAYS and t.judgement.model]
    witnessed = {witness.source_id for witness in match.witnesses}
    unmatched = (j for j in said if j.source.id not in witnessed)
    objections = [each for judgement in unmatched for each in stored.objections(hearing, judgement)]
    firm = {t.source.id for t in heard if t.label == Label.SAYS and t.firm}
    standing = [each for each in objections if not stored.is_restated(hearing.view, each, firm)]
    return overruled(hearing, found, standing)


def overruled(hearing: Hearing, found: Finding, objections: Sequence[Finding]) -> Finding:
    """What the stored claims say against a statement stands, unless a person has spoken since."""
    if not objections:
        return found
    worst = min(objections, key=lambda f: (WORST_FIRST.index(f.verdict), f.replacement is None))
    if found.verdict == Verdict.CURRENT and _is_later(hearing, found, worst):
        return found
    heard = (
        found.opposition
        and worst.memory
        and stored.is_ruled_on(hearing.view, found.opposition, [worst.memory])
    )
    if found.verdict == Verdict.STALE != worst.verdict and not heard:
        return found
    if found.verdict == worst.verdict and found.replacement:
        ours = worst.replacement
        if not ours or _is_replaced(hearing, ours, found.replacement):
            worst = replace(
                worst, chain=(*worst.chain, found.replacement), replacement=found.replacement
            )
    return replace(worst, support=found.support, opposition=found.opposition)


def _is_replaced(hearing: Hearing, memory: Version, later: Version) -> bool:
    (source,) = hearing.shortlist.by_id([later.source_id])
    if later.stated_at <= memory.stated_at:
        return False
    return (
        hearing.scores([Pair("", later.content, memory.content)], source)[0].against >= bars.AGAINST
    )


def _is_later(hearing: Hearing, found: Finding, objection: Finding) -> bool:
    """Whether it rests on a person's later words, which the rules did not tie to the memory."""
    view, memory, support = hearing.view, objection.memory, found.support
    closer = memory and memory.closed_by and view.assertion(memory.closed_by)
    if not support or support.source.kind != SourceKind.PERSON or not memory or not closer:
        return False
    tied = any(said.claim == memory.claim for said in stored.claims_in(view, support))
    return closer.stated_at < support.source.stated_at and not tied


def _first_look(hearing: Hearing, match: Match) -> None:
    view, shortlist = hearing.view, hearing.shortlist
    for witness in match.witnesses:
        for source in shortlist.by_id([witness.source_id]):
            hearing.agreed[source.id] = match.bar
            if match.typed_suffices and stored.is_typed(view, witness):
                hearing.take_as_said(source)
    hearing.hear(shortlist.by_id(hearing.agreed))
    if not any(j.scores.says >= hearing.bar(j.source) for j in hearing.supporters()):
        hearing.hear(hearing.likeliest(shortlist.near(hearing.claim), FIRST_LOOK))


def _second_look(hearing: Hearing, match: Match, supporting: list[Source]) -> None:
    """At what else speaks of it, the later first, and at the replies to those that say it."""
    shortlist, first = hearing.shortlist, min(supporting, key=as_stated)

    def told(sources: list[Source]) -> list[Source]:
        # Beside a matched memory, a typed claim is in its slot and so ruled on, or is another fact.
        return [s for s in sources if not (match.memories and s.structured)]

    hearing.hear(told([reply for source in supporting for reply in shortlist.replies(source)]))
    later = told(shortlist.near(hearing.claim, first.stated_at))
    likeliest = hearing.likeliest(later, SECOND_LOOK)
    asking = (s for s in likeliest if s.text.rstrip().endswith("?"))
    hearing.hear([*likeliest, *told([reply for s in asking for reply in shortlist.replies(s)])])
    hearing.hear(hearing.likeliest(told(shortlist.near(hearing.claim)), 2, least=0.45))


def _admitted(hearing: Hearing, heard: list[Testimony], match: Match) -> Iterator[Testimony]:
    view = hearing.view
    for testimony in heard:
        judgement = testimony.judgement
        if (
            testimony.label == Label.SAYS
            or testimony.by_edition
            or (
                not stored.is_ruled_on(view, judgement, match.memories)
                and not stored.is_overturned(view, judgement)
                and not stored.is_dismissed(hearing, judgement)
            )
        ):
            yield testimony


def _with_stored_endings(hearing: Hearing, heard: list[Testimony]) -> list[Testimony]:
    """A doubt is firm if its passage was found to end the very sentence that says the claim."""
    said = [t.judgement for t in heard if t.label == Label.SAYS]
    return [
        replace(t, firm=True)
        if not t.firm
        and t.label != Label.SAYS
        and stored.has_ended(hearing.view, t.judgement, said)
        else t
        for t in heard
    ]


def cross_examined(hearing: Hearing, heard: list[Testimony]) -> list[Testimony]:
    """Two passages clash only if each goes against the other, and the later may be news."""
    said = sorted(
        (t for t in heard if t.label == Label.SAYS), key=lambda t: (t.firm, as_stated(t.source))
    )
    if not said:
        return []
    last = next((t for t in reversed(said) if t.source.kind in HEEDED), said[0])
    kept, news = [], False
    for opponent in (t for t in heard if t.label != Label.SAYS):
        earlier = as_stated(opponent.source) < as_stated(last.source)
        if _needs_no_clash(opponent, last, earlier):
            kept.append(opponent)
        elif opponent.firm or not earlier:
            (back,) = hearing.ask([last.judgement.excerpt], opponent.judgement.excerpt.text)
            if opponent.judgement.rival_figure or back.scores.against >= bars.DOUBT:
                kept.append(opponent)
                news = news or (earlier and back.is_news)
            elif opponent.judgement.scores.against >= bars.LONE_DOUBT and not earlier:
                kept.append(replace(opponent, firm=False))
    return [*(replace(t, news=news and t is last) for t in said), *kept]


def _needs_no_clash(opponent: Testimony, supporter: Testimony, earlier: bool) -> bool:
    """An ending, a new edition, later news, or a source that has firmly changed its own word."""
    if opponent.by_edition or opponent.label == Label.ENDS or opponent.judgement.overrule:
        return True
    ours, theirs = supporter.source, opponent.source
    told = opponent.label == Label.REPLACES and theirs.kind != SourceKind.DOCUMENT
    own = opponent.firm and (ours.kind, ours.author) == (theirs.kind, theirs.author)
    return not earlier and (told or own)
