"""News that could not be read may still have ended something. A person should look.

Each suspicion is a doubtful ending: it changes no belief, but the guard will not pass the fact
while it waits in the inbox.
"""

from collections.abc import Iterable, Iterator

from extraction.candidates import Candidate, Mention, Span, ValueType
from extraction.changes.hunches import nearest_in_meaning
from extraction.changes.remarks import Remark, is_unusual, tells_news, topic_of_fact
from extraction.changes.rival_names import holder_of
from extraction.claims.slots import is_polar
from extraction.clauses.timing import takes_effect, word_before
from extraction.context import KnownFact
from extraction.entities.topics import weight
from extraction.text.clauses import Clause
from extraction.text.phrases import phrases
from extraction.text.units import Class, Unit
from extraction.vocabulary.lexicon import event_words
from graph.claims import Stance, name_key
from graph.policy import ROLES

_DOUBT = "The message seems to change this, but how could not be read."
MOST_DOUBTS = 4
"""From one sentence."""
_FIGURES = (ValueType.MONEY, ValueType.PERCENTAGE)
_TIES = event_words("ties") - {"account", "plan", "service", "business"}
_SEVERS = event_words("severs")
_WHEREABOUTS = frozenset({"location", "address", "place", "base"})
_OWN = ("his", "her", "their", "my")


def note_suspicions(remark: Remark, rivalled: list[KnownFact]) -> None:
    """`rivalled` are the facts whose place a figure or a name in the sentence may be taking."""
    facts = [*rivalled, *_outmoded(remark), *_left_behind(remark), *_retracted(remark)]
    if (rest := remark.leftover()) and rest.is_unusual:
        facts += _attributes(rest)
        facts += [] if rest.is_passing else [*_both_ends(rest), *_gone(rest)]
    facts = facts or nearest_in_meaning(remark)
    open_ = {f.claim: f for f in _with_twins(remark, facts) if remark.backdrop.is_untouched(f)}
    for fact in list(open_.values())[:MOST_DOUBTS]:
        remark.state.add(doubtful_ending(fact, remark.clauses[0].span, _DOUBT))


def doubtful_ending(fact: KnownFact, span: Span, doubt: str) -> Candidate:
    return Candidate(
        subject=fact.subject,
        predicate=fact.predicate,
        object=fact.object,
        value=fact.value,
        stance=Stance.ENDS,
        span=span,
        content=fact.content,
        about=fact.about,
        gist=fact.gist,
        doubt=doubt,
    )


def _filled_by(remark: Remark, thing: Mention) -> list[KnownFact]:
    """The attributes that have it for their value, and the uses made of it."""
    return [
        fact
        for fact in remark.backdrop.standing
        if (fact.value or fact.predicate == "uses")
        and (holder := holder_of(fact))
        and holder.id == thing.id
    ]


def _with_twins(remark: Remark, facts: Iterable[KnownFact]) -> Iterator[KnownFact]:
    """That a tool is used, and the one thing that it is used for, stand or fall together."""
    for fact in facts:
        yield fact
        holder = holder_of(fact) if fact.value or fact.predicate == "uses" else None
        twins = _filled_by(remark, holder) if holder else []
        if len(twins) == 2 and sum(twin.predicate == "uses" for twin in twins) == 1:
            yield from twins


def _outmoded(remark: Remark) -> Iterator[KnownFact]:
    """Several can hold at once, but "is on Ops now" and "runs on Elm now" hint at a move."""
    clauses = [c for c in remark.clauses if c.says("now", "instead") or "change_verbs" in c.cues]
    if not clauses or "addition" in remark.cues:
        return
    for new in remark.claims:
        if new.predicate not in ("uses", "member_of") or not new.object:
            continue
        ended = (c for c in remark.state.candidates if c.stance == Stance.ENDS)
        if any((c.subject.id, c.predicate) == (new.subject.id, new.predicate) for c in ended):
            continue
        if any(fact.value for fact in remark.state.facts if new.object in fact.about):
            continue
        for fact in remark.backdrop.standing:
            same = (fact.subject.id, fact.predicate) == (new.subject.id, new.predicate)
            if same and fact.object and fact.object.kind == remark.state.kind(new.object):
                yield from () if _filled_by(remark, fact.object)[1:] else (fact,)


def _left_behind(remark: Remark) -> Iterator[KnownFact]:
    """Whatever has moved may have had its old place as an attribute."""
    for new in remark.claims:
        if new.predicate != "based_in" or new.stance != Stance.CHANGES or not new.object:
            continue
        for fact in remark.backdrop.standing:
            located = not _WHEREABOUTS.isdisjoint(fact.predicate.split("_"))
            if located and fact.value and fact.subject.id == new.subject.id:
                yield from () if name_key(fact.value.text) == name_key(new.object.name) else (fact,)


def _retracted(remark: Remark) -> Iterator[KnownFact]:
    """ "Ignore that" with nothing in its place is about what is quoted, or was just said."""
    if "retraction" in remark.cues and not remark.state.candidates:
        yield from (f for f in remark.backdrop.standing if remark.backdrop.quotes(f.wording))


def _both_ends(remark: Remark) -> Iterator[KnownFact]:
    """Something happened between the two that a relationship joins."""
    accounted = remark.accounted()
    for fact in remark.backdrop.standing:
        ends = (fact.subject, fact.object) if fact.object else ()
        if not ends or all(end.id in accounted for end in ends):
            continue
        near = [remark.closeness(end) for end in ends]
        own = remark.state.author is not None and fact.subject.id == remark.state.author.id
        if own and near[1] == 2 and any(u.word == "i" for u in remark.units):
            near[0] = 2
        if sum(near) >= 4 - remark.points_back and not _are_together(remark, ends):
            yield fact


def _are_together(remark: Remark, things: Iterable[Mention]) -> bool:
    """As in "Ada and Bo went": neither does anything to the other."""
    ids = {thing.id for thing in things}
    return any(ids <= {thing.id for thing in unit.things} for unit in remark.units)


def _attributes(remark: Remark) -> Iterator[KnownFact]:
    """Something happened to an attribute, or to its value, and no other value is to be seen."""
    placed = {c.subject.id for c in remark.state.candidates if remark.backdrop.is_placed(c)}
    for fact in remark.backdrop.standing:
        if not fact.value or remark.is_of_another(fact):
            continue
        explained = fact.subject.id in placed and _share(remark, fact) < 1
        if explained and not _says_value(remark, fact):
            continue
        touched = _through_subject(remark, fact) or _through_words(remark, fact)
        if touched and not _gives_another(remark, fact):
            yield fact


def _through_subject(remark: Remark, fact: KnownFact) -> bool:
    """Whether it speaks of the fact's subject, and of the attribute or in a sweeping way."""
    assert fact.value
    near = remark.closeness(fact.subject)
    if not near or (near == 1 and fact.subject.name in remark.state.speakers):
        return False
    if remark.shared(fact) >= 1 or remark.covers(fact) or _says_value(remark, fact):
        return True
    if remark.is_news and remark.points_back and remark.echoed(fact) >= 1:
        return True
    if near == 2 and any(map(takes_effect, remark.clauses)):
        return not any(claim.value and not is_polar(claim.value) for claim in remark.claims)
    worded = fact.value.type == ValueType.TEXT and not remark.state.is_person(fact.subject)
    return near == 2 and worded and remark.is_news and not remark.accounted()


def _through_words(remark: Remark, fact: KnownFact) -> bool:
    """An attribute that is nobody's in particular is known by its words alone."""
    assert fact.value
    if topic_of_fact(fact).names and not remark.state.is_home(fact.subject):
        return False
    share = _share(remark, fact)
    open_ = remark.is_news or fact.value.type == ValueType.TEXT
    return share == 1 or (open_ and remark.shared(fact) >= 1 and share >= 0.5)


def _share(remark: Remark, fact: KnownFact) -> float:
    """How much it has of the telling words that name an attribute, from 0 to 1."""
    telling = {idea for idea in topic_of_fact(fact).narrow_ideas if weight(idea) == 1}
    return len(telling & remark.words) / len(telling) if telling else 0.5


def _says_value(remark: Remark, fact: KnownFact) -> bool:
    assert fact.value
    text = fact.value.text
    dates = (unit.word for unit in remark.units if unit.is_date)
    in_part = fact.value.type == ValueType.DATE and any(date in text.lower() for date in dates)
    return in_part or (not is_polar(fact.value) and remark.says(text))


def _gives_another(remark: Remark, fact: KnownFact) -> bool:
    """Whether the sentence gives a value of its own, which has been weighed as a rival."""
    assert fact.value
    given = (claim.value for claim in remark.claims if claim.value)
    return fact.value.type != ValueType.TEXT and any(
        value.type == fact.value.type or value.type in _FIGURES for value in given
    )


def _gone(remark: Remark) -> Iterator[KnownFact]:
    """Something happened to a person, a customer, a supplier or a tool, with no more said."""
    state, accounted = remark.state, remark.accounted()
    ended = {m.id for c in state.candidates if c.stance == Stance.ENDS for m in _entities(c)}
    parting = "parting" in remark.cues and not any(c.negated for c in remark.clauses)
    for clause, unit, thing in _spoken_of(remark):
        if thing.id in ended or state.is_home(thing):
            continue
        own = unit.word == "i"
        if parting and not (own and remark.things) and _is_parted(remark, thing):
            yield from _ties(remark, thing)
        elif not own and thing.id not in accounted:
            central = (
                unit in clause.subject if state.is_surely_person(thing) else unit.cls == Class.NAME
            )
            yield from (
                _ties(remark, thing) if central and _may_be_off(remark, clause, thing) else ()
            )


def _spoken_of(remark: Remark) -> Iterator[tuple[Clause, Unit, Mention]]:
    for clause in remark.clauses:
        for unit in (*clause.lead, *clause.units):
            if unit.word not in ("we", "us", "our", "me", "my"):
                yield from ((clause, unit, thing) for thing in unit.things)


def _is_parted(remark: Remark, thing: Mention) -> bool:
    """Not if this message says that it is still there."""
    kept = (c for c in remark.state.candidates if c.object and c.stance != Stance.ENDS)
    return all(thing.id != claim.subject.id for claim in kept)


def _entities(claim: Candidate) -> list[Mention]:
    return [m for m in (claim.subject, claim.object, *claim.about) if m]


def _may_be_off(remark: Remark, clause: Clause, thing: Mention) -> bool:
    """Whether the event is all about it. Who does something to something else is still there."""
    news = tells_news(remark.state, clause)
    figures = (u for u in clause.units if u.value and not u.is_date)
    if not (is_unusual(clause) or news) or any(word_before(clause, u) != "after" for u in figures):
        return False
    found = [phrase for phrase in phrases(clause.body) if not phrase.is_date]
    if not any(thing in unit.things for unit in clause.subject):
        return any(thing in phrase.named for phrase in found)
    if not clause.subjects or thing not in clause.subjects[0].named:
        tie = bool(clause.subjects) and any(n.lemma in _TIES for n in clause.subjects[0].nouns)
        filling = bool(_filled_by(remark, thing)) and not remark.state.is_surely_person(thing)
        return tie or filling
    direct = [phrase for phrase in found[:1] if not phrase.preps]
    return (is_unusual(clause) or not found) and all(
        phrase.units[0].word in (*_OWN, "us", "it") for phrase in direct
    )


def _ties(remark: Remark, thing: Mention) -> list[KnownFact]:
    """The guard holds back a person's roles along with their job, so the job is enough."""
    own = [fact for fact in remark.backdrop.standing if fact.subject.id == thing.id]
    ties = [fact for fact in own if fact.predicate in ("works_at", "customer_of")]
    if any(act.verb.lemma in _SEVERS for clause in remark.clauses for act in clause.acts):
        ties += remark.state.live("leads", "owns", object=thing)
    return (ties or [fact for fact in own if fact.predicate in ROLES]) + _filled_by(remark, thing)
