"""A statement that has the right value may still say more than its source did."""

from itertools import pairwise

from extraction.candidates import ValueType
from extraction.checking.substitutions import substituted
from extraction.claims.matching import Match, Said, matches
from extraction.claims.sides import is_of_value
from extraction.claims.slots import is_polar
from extraction.claims.wording import nouns_of
from extraction.clauses.timing import word_before
from extraction.entities.reading_state import US, ReadingState
from extraction.entities.topics import CONTRASTS, MEASURES, ideas, weight
from extraction.text.clauses import Clause, Form
from extraction.vocabulary.lexicon import AUDIENCE, BARRING, TITLES, concept, listed
from graph.claims import name_key

_NARROWING = frozenset().union(MEASURES - {concept("limit")}, *CONTRASTS) - {
    concept("limit"),
    concept("main"),
    concept("standard"),
}
_BOUNDS = ("over", "under", "above", "below", "than")
_DUE = frozenset(map(concept, ("due", "deadline", "cutoff", "end", "submit")))
_UNDOING = ("cancel", "scrap", "waive", "withdraw", "revoke", "abolish", "refuse", "reject")
_OTHER_ATTRIBUTES = frozenset(map(concept, listed("topics", "lists", "measuring_verbs")))
_QUALIFIERS = listed("cues", "qualifiers")
_STEPS = ("more", "less", "extra", "higher", "lower", "cheaper", "dearer", "earlier", "later")
_EVERY = ("all", "any", "every")
_EVERYONE = ("anyone", "anybody", "everyone", "everybody")


def overreach(state: ReadingState, clause: Clause, said: Said, match: Match) -> str | None:
    """Why it cannot pass, if there is a reason."""
    word = (
        _bound(clause, said, match)
        or _qualifier(clause, said, match)
        or _extra_word(clause, said, match)
        or _extra_tag(said, match)
        or next(iter(match.guessed), "")
        or substituted(clause, match.slot)
    )
    if word:
        return f'Nothing known says "{word}" of it.'
    if _is_vague(said, match) or _means_other(clause, said, match):
        return "It does not say which attribute it means."
    return "It does not say whose it is." if _is_unowned(state, said, match) else None


def _qualifier(clause: Clause, said: Said, match: Match) -> str:
    """ "Partly refundable", "£5 more", "only dogs", or "all orders" of a rule for some."""
    spoken = {word for fact in match.slot.facts for word in name_key(fact.wording).split()}
    words = [unit.word for unit in clause.units if unit.word in _QUALIFIERS]
    after = (unit.word for before, unit in pairwise(clause.body) if before.value == said.value)
    words += [word for word in after if word in _STEPS]
    first = [unit.word for unit in (*clause.lead, *clause.subject)][:1]
    if first == ["only"] or (_is_restricted(said, match) and set(first) & {*_EVERY, *_EVERYONE}):
        words += first
    return next((word for word in words if word not in spoken), "")


def _is_restricted(said: Said, match: Match) -> bool:
    """Whether the source gave a condition, or said of whom it holds, and the statement does not."""
    known = match.slot.topic
    cases = dict(known.sides).keys() - dict(said.topic.sides).keys() - {"firm"}
    whom = not TITLES.isdisjoint(match.missing.values())
    return whom or any(not is_of_value(axis) for axis in cases)


def _extra_word(clause: Clause, said: Said, match: Match) -> str:
    topic = said.topic
    counted = (
        topic.key_ideas
        if clause.form == Form.COMMAND
        else ideas(topic.naming + topic.scope + topic.nouns)
    )
    # Who pays a fee is no part of it.
    doers = ideas(nouns_of(clause.subject)).keys() if _has_object(clause, match) else ()
    counted = {idea: word for idea, word in counted.items() if idea not in doers}
    own_verb = [act.verb.lemma for act in clause.acts[:1]]
    if own_verb == ["cost"]:
        # What it costs "to repair" is not what it costs.
        counted |= ideas(act.verb.lemma for act in clause.acts[1:])
    for_others = not match.missing.keys().isdisjoint(ideas(match.slot.topic.scope))
    extra = (
        word
        for idea, word in match.extra.items()
        if (word not in AUDIENCE or (word in topic.scope and for_others))
        and not (word in topic.verbs[:1] and any(word == act.verb.lemma for act in clause.acts))
        and (idea in _NARROWING or (idea in counted and weight(idea) == 1))
    )
    return next(extra, "")


def _extra_tag(said: Said, match: Match) -> str:
    tags = [] if match.slot.topic.tags else [text for text, _ in said.topic.tags]
    known = (concept(t.lower()) in match.slot.around or t.startswith("this ") for t in tags)
    return "" if all(known) else tags[0]


def _is_vague(said: Said, match: Match) -> bool:
    identity = [idea for idea in match.slot.topic.narrow_ideas if weight(idea) == 1]
    vague = identity and all(idea in match.missing for idea in identity) and match.shared < 0.5
    return bool(vague and (said.topic.key_ideas or not match.named))


def _is_unowned(state: ReadingState, said: Said, match: Match) -> bool:
    slot = match.slot
    if match.named or slot.subject.id == US.id:
        return False
    return any(
        rival.shared >= match.shared > 0
        and rival.slot.predicate == slot.predicate
        and rival.slot.subject.id != slot.subject.id
        for rival in matches(state, said)
    )


def _means_other(clause: Clause, said: Said, match: Match) -> bool:
    """Whether its verb names another attribute ("owes £300", of a fee), or undoes this one."""
    verbs = [act.verb.lemma for act in clause.acts]
    if clause.form != Form.COMMAND and verbs and verbs[0] in _UNDOING:
        return concept(verbs[0]) not in match.slot.words.keys() | match.slot.around
    if said.value.type == ValueType.TEXT and not is_polar(said.value):
        spoken = {unit.lemma for unit in clause.body} - set(match.slot.words.values())
        if not spoken.isdisjoint(BARRING):
            return True
    measured = (MEASURES | _OTHER_ATTRIBUTES) & match.slot.topic.own_ideas.keys()
    lacking = measured - said.topic.own_ideas.keys()
    if lacking and clause.form != Form.COMMAND and match.extra.keys() & _OTHER_ATTRIBUTES:
        return True
    if match.shared >= 0.5 or not match.missing:
        return False
    paid = {concept("pay")} if said.value.type != ValueType.MONEY else set()
    return not match.extra.keys().isdisjoint(_OTHER_ATTRIBUTES | paid)


def _bound(clause: Clause, said: Said, match: Match) -> str:
    """ "Over £300" is not £300, unless that is how the fact was worded."""
    unit = next((u for u in clause.body if u.value == said.value), None)
    before = word_before(clause, unit) if unit else ""
    if said.value.type == ValueType.DATE:
        due = clause.form == Form.COMMAND or not _DUE.isdisjoint(match.slot.words)
        told = any(before in fact.wording.lower().split() for fact in match.slot.facts)
        return (
            before if not told and (before == "after" or (before == "before" and not due)) else ""
        )
    if before not in _BOUNDS or clause.negated or clause.says("no"):
        return ""
    spoken = {word for fact in match.slot.facts for word in fact.wording.lower().split()}
    limit = not match.slot.words.keys().isdisjoint(map(concept, ("limit", "minimum")))
    copular = bool(clause.acts) and clause.acts[-1].verb.lemma in ("be", "cost")
    return before if copular and not limit and spoken.isdisjoint(_BOUNDS) else ""


def _has_object(clause: Clause, match: Match) -> bool:
    """Whether the attribute is named in full after a verb that has a doer for its subject."""
    if not clause.acts or clause.acts[-1].verb.lemma in ("be", "have") or clause.acts[-1].passive:
        return False
    named = ideas(nouns_of(clause.body)).keys()
    return not named.isdisjoint(match.slot.words) and not any(weight(i) == 1 for i in match.missing)
