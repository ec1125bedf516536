"""Mends the tagger's mistakes, now that names and values are known, and joins lists of names."""

from spacy.language import Language
from spacy.tokens import Doc

from extraction.entities.reading_state import ReadingState
from extraction.text import english
from extraction.text.units import AUXILIARIES, IN_PHRASE, NOMINAL, Class, Unit, joined
from extraction.vocabulary.lexicon import ACTS, REPORTING, TITLES, VERBS

_BOUNDS = (Class.MARK, Class.CONJ, Class.SUB, Class.WH)
_PASSED_OVER = (Class.ADV, Class.NEG, Class.FILLER)
_BEGINS_OBJECT = (Class.DET, Class.POSS, Class.NAME, Class.VALUE, Class.PREP, Class.PRON)
_BEFORE_NOUN = (Class.DET, Class.POSS, Class.GENITIVE)
_HOURS = (("full", "time"), ("part", "time"))
_FROM = ("starting", "beginning", "commencing", "effective")
_OF_DOINGS = ("for", "of", "before", "after", "during")
_PRONOUN_SUBJECTS = ("i", "we", "you", "they", "he", "she", "it")


@Language.component("word_classes")
def mend_classes(doc: Doc) -> Doc:
    state, text = ReadingState.of(doc), doc.user_data["text"]
    for units in doc.user_data["sentences"]:
        _vocative(units, state)
        _cleft(units)
        words = [unit for unit in units if unit.cls != Class.FILLER]
        _genitives(words)
        _false_verbs(words)
        _command(words)
        for stretch in _stretches(words):
            _missed_verb(stretch, words)
            _shared_subject(stretch, words)
        _lists(units, text, state)
    return doc


def _vocative(units: list[Unit], state: ReadingState) -> None:
    """ "That's the spirit, Ada!" only calls on Ada, if she is in the conversation."""
    words = [unit for unit in units if unit.text not in ".!?"]
    if not words[2:] or words[-2].text != "," or " " in words[-1].text:
        return
    present = any(
        thing.name in state.speakers or english.is_short_for(words[-1].word, speaker.lower())
        for thing in words[-1].things
        for speaker in state.speakers
    )
    if present and words[-3].cls != Class.NAME and words[-3].lemma not in TITLES:
        words[-1].cls, words[-1].things = Class.FILLER, ()


def _cleft(units: list[Unit]) -> None:
    """ "What has changed is that" asks nothing. It brings in news."""
    if units[0].word != "what" or units[-1].text == "?":
        return
    for i in range(2, min(len(units) - 2, 9)):
        if units[i].word == "is" and units[i + 1].word in ("that", ":"):
            news = any(unit.lemma in ("change", "new", "different") for unit in units[:i])
            if news or any(unit.lemma in ("mean", "decide", "agree") for unit in units[:i]):
                for unit in units[: i + 2]:
                    unit.cls, unit.word, unit.lemma = Class.FILLER, "", ""
                units[i].cls, units[i].word, units[i].lemma = Class.ADV, "now", "now"
            return


def _shared_subject(stretch: list[Unit], sentence: list[Unit]) -> None:
    """ "…works at Elm and reports to Bo": the tagger takes the second verb for a plural."""
    words = [unit for unit in stretch if unit.cls not in _PASSED_OVER]
    if not words[2:] or not _is_plural(words[0]) or any(unit.tensed for unit in words):
        return
    before = sentence[: sentence.index(stretch[0])]
    lemma = english.lemma_as(words[0].word, "verb")
    takes = words[1].cls == Class.DET or (words[1].word in ("to", "into") and words[2].things)
    follows = any(unit.tag == "VBZ" for unit in before) or any(unit.things for unit in before)
    if lemma in VERBS and takes and follows and before[-1].word in ("and", ","):
        _make_verb(words[0], lemma, "VBZ")


def _stretches(units: list[Unit]) -> list[list[Unit]]:
    stretches: list[list[Unit]] = [[]]
    for unit in units:
        if unit.cls in _BOUNDS:
            stretches.append([])
        else:
            stretches[-1].append(unit)
    return stretches


def _make_verb(unit: Unit, lemma: str, tag: str) -> None:
    unit.cls, unit.lemma, unit.tag = Class.VERB, lemma, tag


def _make_noun(unit: Unit) -> None:
    unit.cls, unit.tag = Class.NOUN, "NNS" if unit.tag == "VBZ" else "NN"


def _is_plural(unit: Unit) -> bool:
    return unit.cls == Class.NOUN and unit.word.endswith("s") and not unit.word.endswith("ss")


def _genitives(units: list[Unit]) -> None:
    """Tells "Ada's leaving" and "the rent's £900" from "Ada's team"."""
    for stretch in _stretches(units):
        for i, unit in enumerate(stretch):
            if unit.word != "'s" or not i:
                continue
            owner, rest = stretch[i - 1], stretch[i + 1 :]
            if owner.word == "let":
                continue
            verb_before = any(u.tensed for u in stretch[:i])
            verb_after = any(u.tensed and u.lemma in AUXILIARIES for u in rest[1:])
            if owner.cls in (Class.PRON, Class.DET) or owner.word in ("that", "here", "there"):
                is_verb = True
            elif not rest or verb_after:
                is_verb = False
            elif rest[0].cls in (Class.DET, Class.PREP, Class.ADV, Class.NEG, Class.POSS):
                is_verb = True
            elif rest[0].cls == Class.VERB:
                noun_follows = rest[1:] and rest[1].cls == Class.NOUN
                is_verb = not noun_follows or (unit.cls == Class.VERB and not verb_before)
            else:
                bare = rest[0].cls in (Class.VALUE, Class.NAME, Class.PRON)
                ends = not rest[1:] or rest[1].cls != Class.NOUN
                is_verb = (bare and ends) or (unit.cls == Class.VERB and rest[0].cls == Class.ADJ)
            if is_verb:
                _make_verb(unit, "be", "VBZ")
            else:
                unit.cls = Class.GENITIVE


def _false_verbs(units: list[Unit]) -> None:
    for i, unit in enumerate(units):
        before = units[i - 1] if i else None
        after = units[i + 1] if i + 1 < len(units) else None
        if unit.word in ("this", "that") and unit.cls != Class.NAME:
            unit.cls = _demonstrative(unit, before, after)
        elif unit.word in ("as", "since", "after", "before", "until") and unit.cls == Class.SUB:
            if not any(u.tensed and u.word not in TITLES for u in _stretches(units[i + 1 :])[0]):
                unit.cls = Class.PREP
        elif unit.word in _FROM and after and (after.is_date or after.word in ("on", "from", "in")):
            if not (before and before.lemma == "be"):
                unit.cls = Class.PREP
        elif unit.word == "till" and after and after.cls == Class.VALUE:
            unit.cls, unit.word = Class.PREP, "until"
        elif before and before.cls == Class.NAME and after and (unit.word, after.word) in _HOURS:
            unit.cls = after.cls = Class.ADV
        elif unit.word == "her":
            owns = after is not None and after.cls in (Class.NOUN, Class.ADJ)
            unit.cls = Class.POSS if owns else Class.PRON
        elif unit.cls == Class.VERB and unit.lemma not in AUXILIARIES and unit.tag != "MD":
            if _is_noun(units, i):
                _make_noun(unit)
            elif unit.tag == "VBZ":
                unit.lemma = english.lemma_as(unit.word, "verb") or unit.lemma


def _demonstrative(unit: Unit, before: Unit | None, after: Unit | None) -> Class:
    if unit.word == "that" and before and after:
        if unit.tag == "WDT" and before.cls in NOMINAL:
            return Class.WH
        if unit.tag == "IN" or after.cls in (Class.DET, Class.POSS, Class.NAME, Class.PRON):
            return Class.SUB
    return Class.DET if after and after.cls in (Class.NOUN, Class.ADJ) else Class.PRON


def _is_noun(units: list[Unit], i: int) -> bool:
    unit = units[i]
    before = units[i - 1] if i else None
    after = units[i + 1] if i + 1 < len(units) else None
    if before and before.cls in _BEFORE_NOUN and before.word not in ("both", "all", "each"):
        return True
    if after and after.tensed and after.lemma in AUXILIARIES | {"will", "must"}:
        return unit.tag != "VBD" and not (before and before.word in _PRONOUN_SUBJECTS)
    if not before or before.cls in _BOUNDS:
        return _opens_with_noun(units[i:])
    if unit.tag in ("VBG", "VBN"):
        noun_follows = after is not None and after.cls in (Class.NOUN, Class.ADJ)
        if unit.tag == "VBG" and before.word in _OF_DOINGS and not _stretches(units[i + 1 :])[0]:
            return True
        if before.cls in (Class.VERB, Class.NEG, Class.PRON, Class.ADV):
            return False
        return noun_follows and (unit.tag == "VBG" or before.cls not in NOMINAL)
    if unit.tag == "VBD" or not english.lemma_as(unit.word, "noun"):
        return False
    if before.cls == Class.ADJ or (before.cls == Class.PREP and before.word != "to"):
        return True
    if before.cls not in (Class.NAME, Class.NOUN, Class.VALUE):
        return False
    # After another verb, only a verb of saying or thinking can bring in a second clause.
    earlier = [u for u in _stretches(units[:i])[-1] if u.cls == Class.VERB]
    if earlier and not any(u.lemma in REPORTING or u.lemma == "do" for u in earlier):
        return earlier[-1].tag != "VBN" or earlier[0].tensed
    plural = before.word.endswith("s") or len(_stretches(units[:i])[-1]) < i
    return unit.tag != "VBZ" and not plural and unit.lemma not in VERBS


def _opens_with_noun(units: list[Unit]) -> bool:
    """As "Billing contact is…" and "Approved suppliers:" do."""
    first, rest = units[0], _stretches(units[1:])[0]
    noun_follows = bool(rest) and rest[0].cls in (Class.NOUN, Class.ADJ)
    keyed = units[len(rest) + 1 :] and units[len(rest) + 1].text in (":", "=")
    # "Shipping to York costs £5" and "Headcount in Ops is 9", but not "Going to York we saw".
    qualified = bool(rest) and rest[0].cls == Class.PREP and all(u.cls != Class.PRON for u in rest)
    verbs = [later for later in rest[2:5] if later.tag == "VBZ"]
    if qualified and verbs and (first.tag == "VBG" or verbs[0].word == "is"):
        return True
    if first.tag in ("VBG", "VBN", "VBD"):
        verb_follows = any(later.tensed for later in rest)
        return bool(keyed and (noun_follows or not rest)) or (noun_follows and verb_follows)
    if not english.lemma_as(first.word, "noun"):
        return False
    has_object = any(later.cls in (Class.DET, Class.PRON, Class.NAME) for later in rest[:3])
    is_subject = noun_follows and any(later.tensed for later in rest[:4]) and not has_object
    return bool(keyed and len(rest) < 3 and not has_object) or (is_subject and first.tag != "VBZ")


def _command(units: list[Unit]) -> None:
    """ "Invoice Acme on Friday" opens with a verb."""
    opening = [unit for unit in units[:4] if unit.cls != Class.ADV][:2]
    if len(opening) < 2 or opening[0].cls not in (Class.NOUN, Class.ADJ, Class.VERB):
        return
    first, second = opening
    if first.word in ACTS and second.cls in (Class.DET, Class.POSS, Class.PRON, Class.NAME):
        _make_verb(first, first.word, "VB")


def _missed_verb(stretch: list[Unit], sentence: list[Unit]) -> None:
    """ "Ada reports to Bo" has a verb, even where the tagger saw none."""
    if any(unit.tensed for unit in stretch) or not stretch or stretch[0].tag == "VB":
        return
    for i, unit in enumerate(stretch[:-1]):
        subject = [u for u in stretch[:i] if u.cls not in _PASSED_OVER and u.word != "both"]
        lemma = english.lemma_as(unit.word, "verb")
        if unit.cls not in (Class.NOUN, Class.ADJ, Class.VERB) or not lemma:
            continue
        if not subject or subject[-1].cls not in NOMINAL or stretch[i - 1].word == "to":
            continue
        named = subject[-1].cls in (Class.NAME, Class.PRON)
        follows = stretch[i + 1]
        takes = follows.cls in _BEGINS_OBJECT or (named and lemma in VERBS)
        listed = lemma in VERBS or (lemma in ACTS and follows.word in ("at", "on", "in", "from"))
        if not takes or follows.word == "of" or not (listed or named):
            continue
        if unit.word.endswith("s") and unit.word != lemma:
            _make_verb(unit, lemma, "VBZ")
            return
        place = sentence.index(stretch[0])
        joint = place > 0 and sentence[place - 1].cls == Class.CONJ
        plural = joint or subject[-1].word in ("i", "we", "they") or _is_plural(subject[-1])
        if unit.word == lemma and plural and listed and (named or unit.cls == Class.VERB):
            _make_verb(unit, lemma, "VBP")
            return


def _lists(units: list[Unit], text: str, state: ReadingState) -> None:
    """Makes one unit of "Ada, Bo and me", but not of "…leads Ops and Bo leads Sales"."""
    i = 0
    while i < len(units):
        places = _listed_from(units, i, state)
        if places[1:]:
            items = [units[place] for place in places]
            whole = joined(items, text, Class.NAME)
            author = (state.author,) if state.author else ()
            whole.things = tuple(thing for item in items for thing in item.things or author)
            whole.rivals = next((item.rivals for item in items if item.rivals), ())
            units[i : places[-1] + 1] = [whole]
        i += 1


def _is_item(unit: Unit) -> bool:
    return unit.cls == Class.NAME or unit.word in ("i", "me", "myself")


def _listed_from(units: list[Unit], start: int, state: ReadingState) -> list[int]:
    if not _is_item(units[start]):
        return []
    places, closed = [start], False
    while not closed:
        j = places[-1] + 1
        links = []
        while j < len(units) and units[j].word in (",", "and", "&", "the", "/", "+"):
            links.append(units[j].word)
            j += 1
        if not set(links) - {"the"} or j == len(units) or not _is_item(units[j]):
            break
        places.append(j)
        closed = "and" in links or "&" in links
    after = next((u for u in units[places[-1] + 1 :] if u.cls not in _PASSED_OVER), None)
    verb_before = any(u.cls == Class.VERB for u in _stretches(units[:start])[-1])
    rest = _stretches(units[places[-1] + 1 :])[0]
    heads_clause = after is not None and (
        after.tensed or (after.cls in IN_PHRASE and any(u.tensed for u in rest))
    )
    governed = start > 0 and units[start - 1].cls == Class.PREP
    if (verb_before or (governed and not closed)) and heads_clause:
        return []
    if governed and heads_clause and "," in (u.text for u in units[start : places[-1]]):
        return []
    if not closed and len(places) < 3 and not (start and units[start - 1].text == ":"):
        return []
    if verb_before and after and after.cls == Class.VALUE and not after.is_date:
        return []
    kinds = {state.kind(units[p].things[0]) if units[p].things else "PERSON" for p in places}
    return [] if "PERSON" in kinds and kinds - {"PERSON", "THING"} else places
