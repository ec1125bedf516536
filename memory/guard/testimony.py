"""What the judgements amount to: each source says the claim, goes against it, or has dropped it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from extraction.checking.vetoes import lost_figure
from extraction.models.judge.pairs import Label
from extraction.statements import editions
from extraction.statements.outline import Statement
from extraction.statements.pages import Status
from graph.claims import SourceKind
from graph.clocks import day_of
from graph.records import Source
from memory.guard import bars
from memory.guard.excerpts import Excerpt
from memory.guard.hearing import Hearing, Judgement
from memory.guard.shortlist import as_stated
from memory.recall.words import terms_in

MOST_ADDED = 2
NEAR = 0.35


@dataclass(frozen=True, slots=True)
class Testimony:
    judgement: Judgement
    label: Label
    firm: bool
    """If not, it passes nothing, and against the claim it is only a doubt."""
    by_edition: bool = False
    """Whether it follows from comparing a document with its last edition, or from its status."""
    withdrawn: "Testimony | Source | None" = None
    """For SAYS, the line or the edition by which its own source has taken it back."""

    news: bool = False
    """For SAYS, whether it tells of a change from what an earlier source had said."""

    @property
    def source(self) -> Source:
        return self.judgement.source


def testimonies(hearing: Hearing) -> list[Testimony]:
    found: list[Testimony] = []
    done: set[str] = set()
    for supporter in sorted(hearing.supporters(), key=lambda j: as_stated(j.source)):
        if supporter.source.id not in done:
            lineage = _lineage(hearing, supporter.source)
            if not lineage[1:] and (
                _has_another_figure(hearing, found, supporter) or _takes_back(hearing, supporter)
            ):
                continue
            hearing.hear(lineage)
            done.update(source.id for source in lineage)
            found += _through_editions(hearing, lineage)
    others = (source for source in hearing.sources if source.id not in done)
    return found + [t for source in others if (t := against(hearing, source))]


def _takes_back(hearing: Hearing, said: Judgement) -> bool:
    """Whether its source, on the whole, goes against the claim: it only seems to say it, or it
    says how things were and then what has changed."""
    opposed = hearing.opposing(said.source)
    if not opposed or opposed.scores.against < bars.AGAINST or said.overrule:
        return False
    later = opposed.excerpt.focus.span > said.excerpt.span
    return said.scores.says < min(bars.SAYS, hearing.bar(said.source)) or (
        later and opposed.scores.change >= bars.AGAINST
    )


def _lineage(hearing: Hearing, source: Source) -> list[Source]:
    return hearing.shortlist.lineage(source, hearing.sources)


def _through_editions(hearing: Hearing, lineage: list[Source]) -> list[Testimony]:
    found: list[Testimony] = []
    for old, new in pairwise([None, *lineage]):
        assert new
        last = found[-1] if found else None
        if last and old and last.source.id == old.id:
            found += filter(None, [_next_edition(hearing, last, new)])
        else:
            found += filter(None, [_says(hearing, new)])
        if last and old and found[-1] is last and last.label == Label.SAYS:
            found = [replace(t, withdrawn=t.withdrawn or new) for t in found]
    if found and found[-1].label == Label.SAYS and not found[-1].firm:
        found = [replace(t, firm=t.label != Label.SAYS) for t in found]
    return list(_by_standing(hearing, found, lineage[-1]))


def _says(hearing: Hearing, source: Source) -> Testimony | None:
    said = hearing.saying(source)
    if not said or not hearing.may_say(said) or _takes_back(hearing, said):
        return None
    return Testimony(said, Label.SAYS, _is_firm(hearing, said, hearing.bar(source)))


def _is_firm(hearing: Hearing, said: Judgement, bar: float) -> bool:
    """A source does not dispute itself, but its other words may show a passage to be misread."""
    opposed = hearing.opposing(said.source)
    if (
        opposed
        and opposed.scores.against >= bars.DOUBT
        and opposed.excerpt.focus not in said.excerpt.statements
    ):
        later = opposed.excerpt.focus.span > said.excerpt.focus.span
        if said.source.kind == SourceKind.DOCUMENT:
            bar = max(bar, bars.CERTAIN)
        elif later and opposed.is_news and opposed.scores.against >= bars.AGAINST:
            return False
    spoken = said.source.kind != SourceKind.DOCUMENT and said.model and not said.overrule
    misread = spoken and (hearing.may_mean_another(said) or _only_follows(hearing, said))
    return said.scores.says >= bar and not misread


def _only_follows(hearing: Hearing, said: Judgement) -> bool:
    """Whether it has no word of the claim, and the message that lent it some goes against that."""
    answered = said.excerpt.earlier and hearing.shortlist.previous(said.source)
    opposed = answered and hearing.opposing(answered)
    if not opposed or opposed.scores.against < bars.AGAINST:
        return False
    return terms_in(said.excerpt.text).isdisjoint(terms_in(hearing.claim))


def _next_edition(hearing: Hearing, last: Testimony, new: Source) -> Testimony | None:
    """What the new edition makes of the passage that said the claim, or that had replaced it."""
    added = editions.added(*map(hearing.shortlist.page, (last.source, new)))
    now, elsewhere = _carried(hearing, last.judgement.excerpt, new), _says(hearing, new)
    news = _likeliest_added(hearing, new, added)
    if elsewhere and (not elsewhere.firm or _lost_figure(hearing, last, elsewhere.judgement)):
        elsewhere = None
    if last.label != Label.SAYS:
        if elsewhere and elsewhere.judgement.excerpt.focus in added:
            return elsewhere
    elif now and _still_says(hearing, last, now):
        if news and news.scores.change >= bars.DOUBT and news.excerpt.focus != now.excerpt.focus:
            return Testimony(news, Label.REPLACES, news.scores.against >= bars.AGAINST, True)
        bar = min(hearing.bar(new), bars.CARRIED) if last.firm else hearing.bar(new)
        if last.firm and last.judgement.excerpt.text == now.excerpt.text:
            bar = bars.MAY_SAY
        firm = _is_firm(hearing, now, bar)
        return elsewhere if elsewhere and not firm else Testimony(now, Label.SAYS, firm)
    elif elsewhere and _outlives(elsewhere.judgement, now):
        return elsewhere
    heirs = filter(None, (now, news))
    heir = max(heirs, key=lambda j: j.scores.against + 0.3 * (j is now), default=None)
    if not heir:
        return None
    whole = _with_what_else_is_new(hearing, _changed_part(heir, added), now, added)
    return Testimony(whole, Label.REPLACES, True, True)


def _with_what_else_is_new(
    hearing: Hearing, heir: Judgement, edited: Judgement | None, added: list[Statement]
) -> Judgement:
    """Unless it plainly says otherwise, one sentence is seldom all that took its place."""
    if edited and edited.scores.against >= bars.AGAINST:
        return heir
    own, fresh = heir.excerpt, set(added)
    near = [e.focus for e in hearing.excerpts(heir.source).ranked if e.relevance >= NEAR]
    lines = [*([edited.excerpt.focus] if edited else []), *near]
    more = [s for s in dict.fromkeys(lines) if s in fresh and s not in own.statements]
    beside = (*own.beside, *more)[: max(MOST_ADDED, len(own.beside))]
    return replace(heir, excerpt=replace(own, beside=beside))


def _outlives(elsewhere: Judgement, edited: Judgement | None) -> bool:
    """Whether another passage says the claim so surely that the loss of its own does not matter."""
    if edited and (
        edited.scores.against >= bars.DOUBT or edited.excerpt.focus in elsewhere.excerpt.statements
    ):
        return False
    return elsewhere.scores.says >= bars.CERTAIN


def _carried(hearing: Hearing, old: Excerpt, new: Source) -> Judgement | None:
    """The judgement on what the passage has become."""
    before, excerpts = hearing.shortlist.page(old.source), hearing.excerpts(new)
    focus, *beside = (
        editions.counterpart(s, before, excerpts.page) for s in (old.focus, *old.beside)
    )
    if focus is None:
        return None
    return hearing.ask([replace(excerpts.around(focus), beside=tuple(filter(None, beside)))])[0]


def _lost_figure(hearing: Hearing, last: Testimony, now: Judgement) -> bool:
    view, texts = hearing.view, (j.excerpt.pair("").texts[0] for j in (last.judgement, now))
    old, new = texts
    day = day_of(last.source.stated_at, view.zone)
    if now.overrule:
        return False
    return last.label == Label.SAYS and lost_figure(
        hearing.claim, old, new, day, view.workspace.day_first
    )


def _still_says(hearing: Hearing, last: Testimony, now: Judgement) -> bool:
    then = last.judgement
    if then.excerpt.text == now.excerpt.text and now.scores.against < bars.DOUBT:
        return True
    if now.scores.against >= max(bars.EDITED, bars.EDITED_GROWTH * then.scores.against):
        return False
    was, is_now = (
        terms_in(j.excerpt.pair("").texts[0]) & terms_in(hearing.claim) for j in (then, now)
    )
    # A statement that has the words which the edit took out, and none that it put in, is suspect.
    bar = bars.REWORDED if is_now < was else bars.CARRIED
    kept = now.scores.says >= min(bar, then.scores.says * (0.98 if is_now < was else 0.8))
    return kept and not _lost_figure(hearing, last, now)


def _changed_part(judgement: Judgement, added: list[Statement]) -> Judgement:
    """So that the next edition follows the sentence that changed."""
    excerpt = judgement.excerpt
    focus = next((s for s in (excerpt.focus, *excerpt.beside) if s in added), excerpt.focus)
    beside = tuple(s for s in excerpt.statements if s is not focus)
    return replace(judgement, excerpt=replace(excerpt, focus=focus, beside=beside))


def _likeliest_added(hearing: Hearing, source: Source, added: list[Statement]) -> Judgement | None:
    """Of what is new in an edition and near the claim, what goes most against it."""
    excerpts, fresh = hearing.excerpts(source), set(added)
    least = max(NEAR, 0.5 * excerpts.relevance)
    near = [e for e in excerpts.ranked if e.focus in fresh and e.relevance >= least]
    heard = hearing.ask(near[:MOST_ADDED])
    heard += [
        j
        for j in hearing.heard[source.id]
        if j.excerpt.focus in fresh and j.scores.against >= bars.DOUBT
    ]
    return max(heard, key=lambda j: j.scores.against + j.excerpt.relevance, default=None)


def _by_standing(hearing: Hearing, found: list[Testimony], latest: Source) -> Iterator[Testimony]:
    """A record that was never adopted says nothing, and one that is superseded no longer does."""
    page = hearing.shortlist.page
    end = _superseded(hearing, latest) if found else None
    for testimony in found:
        if testimony.label != Label.SAYS:
            yield testimony
        elif Status.NOT_ADOPTED not in (page(testimony.source).status, page(latest).status):
            yield replace(testimony, withdrawn=testimony.withdrawn or end)


def _superseded(hearing: Hearing, source: Source) -> Testimony | Source | None:
    shortlist = hearing.shortlist
    page = shortlist.page(source)
    lines = [(source, page.status_line)] if page.status == Status.SUPERSEDED else []
    if source.kind == SourceKind.DOCUMENT and page.title:
        others = (*hearing.sources, *shortlist.editions(source))
        lines += [(other, shortlist.superseding(source, other)) for other in others]
    for by, line in lines:
        if line:
            (judgement,) = hearing.ask([hearing.excerpts(by).around(line)])
            return Testimony(judgement, Label.ENDS, firm=True, by_edition=True)
    return None if source.believed_at(hearing.view.snapshot.at) else source


def against(hearing: Hearing, source: Source) -> Testimony | None:
    heard = hearing.heard[source.id]
    if all(judgement.scores.against < bars.AGAINST for judgement in heard):
        likeliest = sorted(heard, key=lambda j: j.scores.of(Label.UNRELATED))[:2]
        heard = [hearing.with_own_figure(j) if j in likeliest else j for j in heard]
    opposed = max(heard, key=lambda judgement: judgement.scores.against, default=None)
    if not opposed or opposed.scores.against < bars.DOUBT or not _stands(hearing, source):
        return None
    hearsay = opposed.excerpt.forwarded or opposed.excerpt.text.endswith("?")
    firm = not hearsay and opposed.scores.against >= (
        bars.ANNOUNCED if opposed.is_announced else bars.AGAINST
    )
    if not opposed.is_news:
        return Testimony(opposed, Label.DENIES, firm)
    if _names_heir(hearing, opposed):
        return Testimony(opposed, Label.REPLACES, firm)
    # What follows an ending often says who or what comes next.
    wider = (
        j
        for j in (*heard, *hearing.ask(hearing.excerpts(source).window()))
        if _names_heir(hearing, j)
    )
    heir = next((j for j in wider if j.scores.against >= bars.DOUBT), None)
    return Testimony(heir, Label.REPLACES, firm) if heir else Testimony(opposed, Label.ENDS, firm)


def _names_heir(hearing: Hearing, opposed: Judgement) -> bool:
    new_words = len(terms_in(opposed.excerpt.text) - terms_in(hearing.claim))
    said_more = new_words > (0 if opposed.is_announced else 1)
    ends = opposed.scores.of(Label.ENDS)
    return opposed.rival_figure or (said_more and opposed.scores.against > 2 * ends)


def _has_another_figure(hearing: Hearing, found: list[Testimony], said: Judgement) -> bool:
    """A later "48 hours" may pass for "at least 24", but not once 24 has been the very figure."""
    unsure = found and said.scores.says < bars.DOUBT
    if not unsure and not any(_lost_figure(hearing, earlier, said) for earlier in found):
        return False
    rival = hearing.with_own_figure(said)
    if rival.rival_figure:
        hearing.heard[said.source.id] = [rival]
    return rival.rival_figure


def _stands(hearing: Hearing, source: Source) -> bool:
    """Whether it is in force, and the last edition of itself."""
    if hearing.shortlist.page(source).status != Status.IN_FORCE:
        return False
    return source.believed_at(hearing.view.snapshot.at) and _lineage(hearing, source)[-1] == source
