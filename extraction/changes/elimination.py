"""A second reading: news with one stray value, which only one known fact could be meant for."""

from collections import Counter
from collections.abc import Sequence

from extraction.candidates import Candidate, Mention, Value, ValueType
from extraction.changes.events import put_in_place
from extraction.changes.remarks import Remark, tells_news, topic_of_fact
from extraction.changes.rival_figures import RivalFigure, rival_figures
from extraction.changes.rival_names import RivalName, could_replace, holder_of, rival_names
from extraction.claims.literals import give_value
from extraction.claims.matching import Match, Said
from extraction.claims.plain import text_value
from extraction.claims.slots import is_polar, slot_of
from extraction.claims.wording import nouns_of
from extraction.context import KnownFact
from extraction.entities.reading_state import ReadingState
from extraction.text.clauses import Clause
from extraction.text.phrases import phrases
from extraction.text.units import Class
from graph.claims import Stance

Rival = RivalFigure | RivalName

_CLEAR_LEAD = 1.0
"""By how much the likeliest fact must beat the next, for the next to be let off."""


def place_strays(remark: Remark) -> list[KnownFact]:
    """Makes the changes that are beyond doubt, and gives every fact that has a rival."""
    if any(clause.tentative for clause in remark.clauses):
        return [rival.fact for rivals in _contests(remark) for rival in rivals]
    _succeed(remark)
    contests = _contests(remark)
    sure = Counter(id(rival.fact) for rivals in contests for rival in rivals if rival.is_sure())
    for best, *others in contests:
        if not others and best.is_sure() and sure[id(best.fact)] == 1:
            _replace(remark, best.clause, best.fact, best.new)
    _reword(remark)
    return [rival.fact for rivals in contests for rival in rivals]


def _contests(remark: Remark) -> list[list[Rival]]:
    """For each stray figure or name, the facts that it is likeliest to displace."""
    options: list[Sequence[Rival]] = [*rival_figures(remark), *rival_names(remark)]
    found = (_likeliest(remark, rivals) for rivals in options)
    return [rivals for rivals in found if rivals]


def _likeliest(remark: Remark, rivals: Sequence[Rival]) -> list[Rival]:
    least = max((rival.score for rival in rivals), default=0) - _CLEAR_LEAD
    return [r for r in rivals if r.score > least and remark.backdrop.is_untouched(r.fact)]


def _succeed(remark: Remark) -> None:
    """ "Ada is standing down. Her successor is Bo": Bo gets what the message took from Ada."""
    state, rest = remark.state, remark.leftover()
    succeeds = "succession" in remark.cues
    if not rest or not (succeeds or rest.is_news) or any(c.negated for c in rest.clauses):
        return
    ended = [c for c in state.candidates if c.stance == Stance.ENDS and not c.doubt]
    left = {c.subject.id for c in ended if c.predicate == "works_at"}
    filled = {state.context.policy.slot(c.claim) for c in state.candidates if c not in ended}
    vacant = [
        (fact, old)
        for fact in remark.backdrop.standing
        if (fact.value or fact.predicate in ("leads", "owns"))
        and (old := holder_of(fact))
        and (succeeds or not state.is_person(old))
        and (old.id in left or any(c.claim == fact.claim for c in ended))
        and state.context.policy.slot(fact.claim) not in filled
    ]
    names = [u for u in rest.units if u.cls == Class.NAME and not u.things[1:]]
    names = [u for u in names if all(u.things[0].id != old.id for _, old in vacant)]
    heirs = [u for u in names if len(vacant) == 1 and could_replace(state, u.things[0], *vacant[0])]
    if len(heirs) == 1:
        _replace(remark, rest.clause_of(heirs[0]), vacant[0][0], heirs[0].things[0])


def _stance(clause: Clause) -> Stance:
    return Stance.CORRECTS if clause.stance == Stance.CORRECTS else Stance.CHANGES


def _replace(remark: Remark, clause: Clause, fact: KnownFact, new: Value | Mention) -> None:
    """Puts it in the fact's place, and takes back whatever else had been made of it."""
    state = remark.state
    for claim in remark.claims:
        if isinstance(new, Value):
            misread = claim.value is not None and claim.value.text == new.text
        else:
            said = (m.id for m in (claim.subject, claim.object, *claim.about) if m)
            misread = new.id in said and (not claim.object or _is_misplaced(claim, fact))
        if misread and not remark.backdrop.is_placed(claim):
            state.withdraw(claim)
    if isinstance(new, Mention) and (old := holder_of(fact)):
        put_in_place(state, clause, fact, old, new, _stance(clause))
    elif isinstance(new, Value):
        _revalue(state, clause, fact, new)


def _is_misplaced(link: Candidate, fact: KnownFact) -> bool:
    """A move to another room or shelf reads like a relocation, or like a change of tool."""
    room = fact.value is not None and fact.value.text[-1].isdigit()
    return link.predicate == "based_in" or (link.predicate == "uses" and room)


def _revalue(state: ReadingState, clause: Clause, fact: KnownFact, value: Value) -> None:
    said = Said(topic=topic_of_fact(fact), value=value, news=True)
    match = Match(slot_of(state, fact), 0, 2, {}, {}, (), True)
    give_value(state, clause, said, _stance(clause), match=match)


def _reword(remark: Remark) -> None:
    """The same for a value in plain words: "the Elm roof is now tin"."""
    for clause in remark.clauses:
        rest = [phrase for phrase in phrases(clause.body) if not phrase.is_date]
        if len(rest) != 1 or clause.negated or not tells_news(remark.state, clause):
            continue
        phrase, subject = rest[0], Remark(remark.backdrop, [clause])
        becomes = phrase.prep in ("to", "into") or (not phrase.prep and clause.says("now"))
        plain = phrase.own == phrase.nouns and nouns_of(phrase.own) and len(phrase.own) < 4
        if not (becomes and plain and clause.subject) or "opinion" in clause.cues:
            continue
        facts = [
            fact
            for fact in remark.backdrop.standing
            if fact.value
            and fact.value.type == ValueType.TEXT
            and not is_polar(fact.value)
            and subject.names(fact.subject)
            and (subject.shared(fact) >= 1 or (clause.says("instead") and phrase.prep))
        ]
        if len(facts) == 1 and remark.backdrop.is_untouched(facts[0]):
            for claim in remark.claims:
                if claim.subject.id == facts[0].subject.id and not remark.backdrop.is_placed(claim):
                    remark.state.withdraw(claim)
            _revalue(remark.state, clause, facts[0], text_value(phrase))
