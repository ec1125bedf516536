"""Builds the topic of a clause, and writes a claim as a sentence that stands alone."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import replace

from extraction.candidates import Mention, Value, ValueType
from extraction.claims.links import with_article
from extraction.claims.matching import is_count
from extraction.claims.sides import sides_of
from extraction.clauses.timing import is_timing, word_before
from extraction.entities.reading_state import US, ReadingState
from extraction.entities.references import is_spoken_to
from extraction.entities.topics import GENERIC, MEASURES, Topic, ideas, is_empty
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class, Unit
from extraction.values.amounts import Amount
from extraction.vocabulary.lexicon import AUDIENCE, CUES, KIND_WORDS, concept, word_list
from graph.policy import NOTE

_NARROWING = ("for", "on", "of", "per", "during")
_AGENTS = AUDIENCE | word_list("deciders")
_MOVEMENTS = word_list("movements")
_MOST_AROUND = 40
_LONGEST_PREDICATE = 56
_SUFFIXES = {ValueType.MONEY: "value", ValueType.DATE: "date", ValueType.TIME: "time"}


def _cued(unit: Unit) -> bool:
    """Whether a word only signals news, as "rise" does in "a price rise"."""
    wanted = {"announcement", "correction", "unchanged", "change"}
    if unit.cls != Class.NOUN or unit.lemma in _MOVEMENTS:
        wanted.add("change_verbs")
    return any(cue in wanted and not words[1:] for words, cue in CUES.starting(unit))


def _term(unit: Unit) -> str:
    return unit.lemma if unit.tag == "NNS" or unit.cls == Class.VERB else unit.word


def nouns_of(units: Iterable[Unit]) -> tuple[str, ...]:
    nouns = (unit for unit in units if unit.cls in (Class.NOUN, Class.ADJ))
    return tuple(_term(u) for u in nouns if not is_empty(u.lemma) and not _cued(u) and u.word[1:])


def _is_agent(state: ReadingState, clause: Clause) -> bool:
    """Whether the subject does something to the attribute, and is not itself what it is of."""
    if not clause.subjects or not clause.acts or clause.acts[-1].passive:
        return False
    subject, act = clause.subjects[0], clause.acts[-1]
    objects = [p for p in phrases(act.rest)[:1] if not p.preps and not p.is_date]
    if not objects or act.verb.lemma in ("be", "have"):
        return False
    acting = _cued(act.verb) or "reporting" in clause.cues
    if objects[0].units[0].cls == Class.PRON or (
        acting and not any(u.value for u in objects[0].units)
    ):
        return not subject.named or state.is_person(subject.named[0])
    return bool(subject.head and subject.head.lemma in _AGENTS and acting)


def topic_of(
    state: ReadingState, clause: Clause, value: Collection[Unit], skipped: Collection[Unit] = ()
) -> Topic:
    """What the clause says the value is of. `skipped` units play another part."""
    agent = clause.subject if _is_agent(state, clause) else []
    left_out = {*value, *skipped, *agent}
    naming, scope, nouns = _nouns_by_part(clause, value, left_out)
    nouns = [*nouns_of(agent), *nouns]
    verbs = [_term(act.verb) for act in clause.acts if not _cued(act.verb) and act.verb.text]
    verbs += [word for unit in value for word in _implied(clause, unit)]
    conditions = (u for u in clause.condition if u.cls in (Class.NOUN, Class.VERB))
    verbs += [_term(unit) for unit in conditions if unit.lemma not in AUDIENCE]
    if not (naming or scope or nouns) and (clause.opener == ":" or ideas(verbs).keys() <= GENERIC):
        naming += nouns_of(clause.lead)
    units = [unit for unit in (*clause.lead, *clause.units) if unit not in left_out]
    tags = (u for u in units if _is_tag(clause, u) or _is_occasion(clause, u, value))
    topic = Topic(
        names=tuple(dict.fromkeys(thing.name for thing in topic_things(state, clause, units))),
        tags=tuple((unit.text, unit.value.key) for unit in tags if unit.value),
        naming=tuple(naming),
        scope=tuple(scope),
        nouns=tuple(nouns),
        verbs=tuple(verb for verb in verbs if not is_empty(verb) or verb == "hold"),
        sides=sides_of(state, clause, value),
    )
    if state.topic and clause.sibling and clause.form == Form.FRAGMENT:
        topic = _with_shared(topic, state.topic)
    return in_context(state, clause, topic)


def _with_shared(topic: Topic, last: Topic) -> Topic:
    """ "£30 on weekdays and £40 at weekends": the second leaves out what the first said."""
    if topic.names and topic.names != last.names:
        return replace(topic, naming=topic.naming or last.naming, verbs=last.verbs)
    if topic.naming:
        return replace(topic, names=last.names[:1], around=last.naming)
    return replace(topic, names=last.names[:1], naming=last.naming, scope=topic.scope + topic.nouns)


def _nouns_by_part(
    clause: Clause, value: Collection[Unit], left_out: Collection[Unit]
) -> tuple[list[str], list[str], list[str]]:
    """Those that name the attribute, those that narrow it, and the rest."""
    naming, scope, nouns = list[str](), list[str](), list[str]()
    for phrase in [*clause.subjects, *phrases(clause.body)]:
        words = phrase_words([unit for unit in phrase.units if unit not in left_out])
        own = any(unit in value for unit in phrase.units)
        direct = not phrase.preps and clause.form != Form.COMMAND and not naming
        people = phrase.head is not None and phrase.head.lemma in AUDIENCE and not phrase.own[1:]
        if people and not phrase.preps and not own:
            nouns += words
        elif own or phrase in clause.subjects or direct:
            naming += words
        else:
            (scope if phrase.prep in _NARROWING else nouns).extend(words)
    scope += [word for p in phrases(clause.lead) if _is_case(p) for word in phrase_words(p.units)]
    return naming, scope, nouns


def _implied(clause: Clause, unit: Unit) -> list[str]:
    """Concepts that the value itself, or a small word beside it, brings."""
    amount = Amount.of(unit.value.key) if unit.value else None
    words = sorted(amount.per) if amount else []
    if amount and amount.unit and is_count(amount):
        words += re.findall("[a-z]{4,}", unit.word.split(" per ")[0])[-1:]
    before = [u.word for u in clause.body if u.start < unit.start][-2:]
    words += ["payment", "term"] if unit.word.startswith("net") or clause.says("payable") else []
    words += ["plan"] if unit.things and clause.says("upgraded", "downgraded") else []
    words += ["limit"] if before == ["up", "to"] and clause.says("can", "may") else []
    return words + ["minimum"] * (before == ["at", "least"])


def _is_case(lead: Phrase) -> bool:
    """ "For charities," and "with a coupon," narrow what follows. "For the record," does not."""
    plural = lead.units == lead.nouns and lead.units[-1].tag == "NNS"
    return (lead.prep == "for" and plural) or lead.prep in ("with", "without")


def phrase_words(units: list[Unit]) -> list[str]:
    """The "warehouse" of "the Elm warehouse" only says what kind of thing Elm is."""
    kinds = KIND_WORDS["PLACE"] | KIND_WORDS["PROJECT"] - {"launch", "trial", "job"}
    after_name = {id(b) for a, b in itertools.pairwise(units) if a.cls == Class.NAME}
    return list(nouns_of(u for u in units if not (id(u) in after_name and u.lemma in kinds)))


def _is_tag(clause: Clause, unit: Unit) -> bool:
    if not unit.value or unit.used:
        return False
    if not unit.is_date:
        return unit.value.type == ValueType.NAME or is_condition(clause, unit)
    if is_timing(clause, unit):
        return False
    found = phrases([*clause.lead, *clause.subject]) + phrases(clause.body)
    phrase = next((p for p in found if unit in p.units), None)
    if not phrase:
        return False
    lasting = ".." in unit.value.key and phrase.prep in ("in", "for", "of", "during", "")
    weekly = unit.value.key.startswith("weekly")
    steady = clause.stance == "HOLDS" or unit in clause.subject or phrase.prep == "for"
    return (
        weekly or phrase.units[-1] is not unit or ((lasting or unit in clause.subject) and steady)
    )


def _is_occasion(clause: Clause, unit: Unit, value: Collection[Unit]) -> bool:
    """ "We close at 1pm on 24 December" says nothing of other days."""
    timed = any(u.value and u.value.type == ValueType.TIME for u in value)
    verb = clause.acts[-1].verb.lemma if clause.acts else ""
    on = unit.is_date and not unit.used and word_before(clause, unit) == "on"
    return timed and on and verb in ("open", "close", "shut") and clause.stance == "HOLDS"


def is_condition(clause: Clause, unit: Unit) -> bool:
    """Whether an amount says which cases are meant: "orders over £50", "groups of six or more"."""
    after = [u.word for u in clause.sentence if u.start >= unit.end][:2]
    if after in (["or", "more"], ["or", "less"], ["or", "over"], ["or", "fewer"], ["and", "over"]):
        return True
    before = [u for u in clause.sentence if u.end <= unit.start][-2:]
    bounded = len(before) == 2 and before[1].word in ("over", "above", "under", "below")
    in_subject = unit in clause.subject and clause.subjects[0].head is not unit
    return in_subject or (bounded and before[0].cls in (Class.NOUN, Class.PRON))


def topic_things(state: ReadingState, clause: Clause, units: Iterable[Unit]) -> list[Mention]:
    """The entities that an attribute belongs to, the likeliest owner first."""
    own: list[Mention] = []
    introduced: list[Mention] = []
    for unit in units:
        for thing in map(state.linker.current, unit.things):
            spoken_to = unit is clause.sentence[0] and is_spoken_to(state, clause)
            personal = unit.word in ("i", "you", "me") and clause.stance != "HOLDS"
            if unit.cls != Class.NAME and (
                state.is_home(thing) or personal or unit.word in ("it", "them")
            ):
                continue
            if not spoken_to:
                (introduced if unit in clause.lead else own).append(thing)
    return sorted(own, key=state.is_home) or introduced[-1:]


def in_context(state: ReadingState, clause: Clause, topic: Topic) -> Topic:
    """Adds what the rest of the message says about it."""
    place = state.clauses.index(clause)
    nearby = [clause, *reversed(state.clauses[max(0, place - 4) : place])]
    nearby = [other for other in nearby if other.section[:1] == clause.section[:1]]
    nearby += [] if state.has_sections else state.clauses[:1]
    nearby += [c for c in state.clauses[place + 1 : place + 3] if c.sentence is clause.sentence]
    around = list(topic.around)
    for other in nearby:
        for unit in (*other.lead, *other.units, *other.condition, *other.section):
            if unit.cls == Class.NAME:
                around += [word.lower() for thing in unit.things for word in thing.name.split()]
            elif unit.cls in (Class.NOUN, Class.ADJ, Class.VERB) or (unit.value and unit.is_date):
                around.append(_term(unit))
    own = set(topic.naming + topic.scope + topic.nouns + topic.verbs)
    around = [word for word in dict.fromkeys(around) if word not in own and ideas([word])]
    hint = None if topic.names else state.focus or state.heading or state.asked_about
    if hint and state.links("uses", object=hint) and not state.heading and clause.stance != "HOLDS":
        hint = None
    if hint and clause.subject[:1] and clause.subject[0].word == "our" and not clause.says("there"):
        hint = None
    return replace(
        topic,
        around=tuple(around[:_MOST_AROUND]),
        section=tuple(phrase_words(clause.section)),
        hint=topic.hint or (state.linker.current(hint).name if hint else ""),
        home=state.named_home.name if state.named_home else "",
    )


def predicate_for(state: ReadingState, topic: Topic, value: Value, taken: Collection[str]) -> str:
    """A name for a new attribute, unlike any that its subject has."""
    main = topic.naming + topic.scope
    verbs = topic.verbs[:1] if not main or value.type in (ValueType.NAME, ValueType.TEXT) else ()
    words = [*topic.names[1:], *(text for text, _ in topic.tags), *(main or topic.nouns), *verbs]
    words = [*topic.section, *words] if state.has_sections else words
    said = {concept(word) for word in words}
    if value.type in _SUFFIXES and said.isdisjoint(GENERIC | MEASURES):
        words.append(_SUFFIXES[value.type])
    parts = dict.fromkeys(re.findall("[a-z0-9]+", _unaccented(" ".join(words).lower())))
    name = "_".join(parts)[:_LONGEST_PREDICATE].strip("_") or "value"
    name = name if name[0].isalpha() else f"of_{name}"
    vocabulary = state.context.policy.vocabulary
    if name == NOTE or (name in vocabulary and not vocabulary[name].literal):
        name += "_value"
    free = (f"{name}_{n}" if n > 1 else name for n in range(1, len(taken) + 2))
    return next(option for option in free if option not in taken)


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def as_written(state: ReadingState, clause: Clause, left_out: Collection[Phrase] = ()) -> str:
    """The clause's own words with full names, and without the phrases left out."""
    dropped = {id(unit) for phrase in left_out for unit in phrase.units}
    units = [unit for unit in clause.units if unit.cls != Class.FILLER]
    for i in reversed(range(len(units) - 1)):
        if units[i].cls in (Class.PREP, Class.MARK) and id(units[i + 1]) in dropped:
            dropped.add(id(units[i]))
    text, end = "", None
    for unit in units:
        if id(unit) not in dropped:
            again = unit.cls == Class.POSS and any(t.name in text for t in unit.things)
            word = unit.text if again else _spelled(state, unit)
            tight = (unit.start == end and unit.text and word[0] in "'-/%)") or word in ("'s", ",")
            text += word if tight or not text else f" {word}"
            end = unit.end
    return re.sub(r"\bis(?= (?:been|got)\b)", "has", text)


def _spelled(state: ReadingState, unit: Unit) -> str:
    names = [state.linker.current(thing).name for thing in unit.things]
    if names and not (
        unit.cls != Class.NAME
        and (state.is_home(unit.things[0]) or unit.word in ("it", "them", "there", "i"))
    ):
        return " and ".join(names) + "'s" * (unit.cls == Class.POSS)
    if unit.word in ("'s", "be") and unit.cls == Class.VERB and unit.text != "be":
        return "is"
    return (
        unit.word
        if unit.text[:1] in ("", "'") or unit.word in ("not", "can", "will")
        else unit.text
    )


def standing_alone(text: str, subject: Mention) -> str:
    if subject.id != US.id and subject.name.casefold() not in text.casefold():
        return f"{subject.name}: {text}."
    return f"{text[0].upper()}{text[1:]}."


def _possessive(name: str) -> str:
    start = "The" + name[3:] if name.startswith("the ") else name
    return start + ("'" if name.endswith("s") and " " in name else "'s")


def labelled(subject: Mention, predicate: str, value: str) -> str:
    label = re.sub(r"_\d$", "", predicate).replace("_", " ")
    owner = "The" if subject.id == US.id else _possessive(with_article(subject))
    return f"{owner} {label} is {value}."
