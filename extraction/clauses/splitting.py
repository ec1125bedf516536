"""Splits sentences into clauses, and gives each its subject."""

from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from extraction.clauses.tables import Outline
from extraction.entities.reading_state import ReadingState
from extraction.text.clauses import RELATIVES, Clause, Form
from extraction.text.phrases import Phrase, phrases
from extraction.text.segments import Segment, segments_of
from extraction.text.units import IN_PHRASE, NOMINAL, Class, Unit, made_up
from extraction.vocabulary.lexicon import word_list

_SILENT = (Class.ADV, Class.NEG, Class.FILLER)
_ASIDES = (",", "(", "-", "–", "—", "[")


@Language.component("clauses")
def find_clauses(doc: Doc) -> Doc:
    state = ReadingState.of(doc)
    state.sentences = doc.user_data["sentences"]
    for line in Outline(state, doc.user_data["text"]).lines(doc.user_data["sentences"]):
        for part in line.parts:
            for clause in _Splitter(line.sentence).split(_without_asides(part)):
                clause.section = line.section
                state.clauses.append(clause)
    return doc


def _without_asides(units: list[Unit]) -> list[Unit]:
    """Drops brackets that only say which is meant: "Sam (the tall one, not Sam Lee)"."""
    start = next((i for i, unit in enumerate(units) if unit.text == "("), None)
    end = next((i for i, unit in enumerate(units) if unit.text == ")"), 0)
    if start is None or end < start or not start or units[start - 1].cls != Class.NAME:
        return units
    inside = units[start + 1 : end]
    if any(u.cls == Class.NEG or u.word in ("one", "mine") for u in inside) and not _has_amount(
        inside
    ):
        return units[:start] + units[end + 1 :]
    return units


def _has_amount(units: list[Unit]) -> bool:
    return any(unit.value and not unit.is_date for unit in units)


def _spoken(units: list[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.cls not in _SILENT]


class _Splitter:
    def __init__(self, sentence: list[Unit]) -> None:
        self.sentence = sentence
        self.clauses: list[Clause] = []
        self.waiting: list[Segment] = []
        """Verbless segments that may yet turn out to introduce a clause, or be its subject."""
        self.main: Clause | None = None
        self.last: Segment | None = None
        self.condition: list[Unit] = []

    def split(self, units: list[Unit]) -> list[Clause]:
        segments = segments_of(units)
        while segments:
            segment = segments.pop(0)
            if (verb := segment.verb) is not None and self._is_rule(segment, verb):
                continue
            if verb is not None:
                self._clause(segment, verb)
            elif segments and self._is_key(segment, segments):
                segment = self._pair(segment, segments.pop(0))
            elif self._apposition(segment):
                continue
            else:
                self._fragment(segment, segments[0] if segments else None)
            self.last = segment
        for segment in self.waiting:
            self._add(Form.FRAGMENT, segment.opener, [], segment.units)
        return self.clauses

    def _add(self, form: Form, opener: str, subject: list[Unit], body: list[Unit]) -> Clause:
        clause = Clause(form, opener, subject, body, self.sentence)
        clause.condition, self.condition = self.condition, []
        self.clauses.append(clause)
        return clause

    def _take_lead(self) -> list[Unit]:
        lead: list[Unit] = []
        for segment in self.waiting:
            if _has_amount(segment.units) and _spoken(segment.units)[0].cls != Class.PREP:
                self._add(Form.FRAGMENT, segment.opener, [], segment.units).lead = list(lead)
            else:
                lead += [*segment.units, made_up(",", Class.MARK, segment.units[-1].end)]
        self.waiting = []
        return lead

    def _is_rule(self, segment: Segment, verb: int) -> bool:
        """ "If a guest cancels" says when a rule applies. It does not put the rule in doubt."""
        subject, tag = _spoken(segment.units[:verb]), segment.units[verb].tag
        named = any(unit.things for unit in subject)
        if named or segment.opener not in ("if", "when", "once", "whenever"):
            return False
        general = not subject or subject[0].word in word_list("anyone") or subject[-1].tag == "NNS"
        lasting = tag in ("VBZ", "VBP") or (not subject and tag == "VBN")
        modal = any(unit.word in ("would", "could", "might") for unit in self.sentence)
        if not general or not lasting or modal:
            return False
        if self.main:
            self.main.condition += segment.units
        else:
            self.condition += segment.units
        return True

    def _clause(self, segment: Segment, verb: int) -> None:
        front, subject = _fronted(segment.units[:verb])
        clause = Clause(
            Form.FULL, segment.opener, subject, segment.units[verb:], self.sentence, front
        )
        if not subject:
            self._supply_subject(clause)
        elif clause.opener == "and" and self.waiting and _is_bare(self.waiting[-1].units):
            first = self.waiting.pop()
            clause.subject = [*first.units, made_up("and", Class.CONJ, subject[0].start), *subject]
            clause.opener = first.opener
        if subject and self.waiting:
            clause.opener = self.waiting[0].opener or clause.opener
        relative = clause.opener in RELATIVES
        clause.lead = ([] if relative else self._take_lead()) + clause.lead
        clause.condition, self.condition = self.condition, []
        self.clauses.append(clause)
        if segment.embedded or (clause.opener == "that" and subject):
            clause.parent = self.main
        if not relative or clause.parent:
            self.main = clause

    def _supply_subject(self, clause: Clause) -> None:
        verb, opener, main = clause.body[0], clause.opener, self.main
        before = _last_phrase(self.last.units) if self.last else []
        if opener in RELATIVES:
            clause.subject = before
        elif self.waiting and _is_bare(self.waiting[-1].units) and not _commands(verb, opener):
            first = self.waiting.pop()
            front, clause.subject = _fronted(first.units)
            clause.lead, clause.opener = front + clause.lead, first.opener
        elif opener == "and" and self.last and self.last.opener == "who" and self.clauses:
            clause.sibling = self.clauses[-1]
            clause.subject = clause.sibling.subject
        elif main and main.subject and (verb.tag != "VB" or opener == "and"):
            described = (
                verb.tag in ("VBN", "VBG") and opener in _ASIDES and before and before[-1].things
            )
            copular = main.acts and main.acts[0].verb.lemma in ("be", "welcome")
            clause.sibling, clause.subject = main, before if described and copular else main.subject
        elif verb.tag in ("VB", "VBP") and verb.lemma not in ("be", "have"):
            clause.form = Form.COMMAND

    def _is_key(self, segment: Segment, later: list[Segment]) -> bool:
        following = later[0]
        if following.verb is not None or not _spoken(following.units):
            return False
        if later[1:] and later[1].opener in (":", "="):
            return False
        if later[1:] and later[1].verb and _spoken(following.units)[0].cls == Class.PREP:
            return False
        if not any(unit.cls in NOMINAL for unit in segment.units):
            return False
        dashed = following.opener in ("-", "–", "—") and not self.main and len(later) == 1
        return following.opener in (":", "=") or dashed

    def _pair(self, key: Segment, value: Segment) -> Segment:
        lead = self._take_lead()
        verb = made_up("be", Class.VERB, key.units[-1].end, "VBZ")
        clause = self._add(Form.PAIR, key.opener, key.units, [verb, *value.units])
        clause.lead, self.main = lead, clause
        return value

    def _apposition(self, segment: Segment) -> bool:
        """ "Ada, our auditor" and "our auditor, Ada" each hold a clause."""
        words = _spoken(segment.units)
        if not self.last or segment.opener not in _ASIDES or not words or _has_amount(words):
            return False
        if any(unit.cls in (Class.NEG, Class.VERB) for unit in segment.units[:2]):
            return False
        before, inner = phrases(self.last.units), phrases(words)
        if not before or not inner or inner[0].preps or not before[-1].head:
            return False
        name = before[-1].head
        if name.cls == Class.NAME and inner[0].nouns and not inner[0].named:
            subject, role = [name], segment.units
            if self.main and self.main.form != Form.COMMAND and _names_its_value(inner[0]):
                return False
        elif len(words) == 1 and words[0].cls == Class.NAME and (role := _role(self.last.units)):
            subject = words
            if self.waiting and self.waiting[-1] is self.last:
                self.last = self.waiting[-1] = Segment(self.last.opener, words)
        else:
            return False
        verb = made_up("be", Class.VERB, subject[0].end, "VBZ")
        self._add(Form.APPOSITION, ",", subject, [verb, *role]).parent = self.main
        return True

    def _fragment(self, segment: Segment, following: Segment | None) -> None:
        units = [unit for unit in segment.units if unit.cls != Class.FILLER]
        main = self.main
        if main and (units[0].cls == Class.NEG or units[0].word == "instead of"):
            main.rejected += units[1:]
            return
        aside = segment.opener in _ASIDES or _has_amount(units)
        introduces = following and (
            following.opener == ":" or (following.verb is not None and not aside)
        )
        if self.waiting and segment.opener in ("and", "&") and not _has_amount(units):
            self.waiting[-1].units += [made_up("and", Class.CONJ, units[0].start), *segment.units]
        elif not main or self.waiting or segment.opener == ";" or introduces:
            self.waiting.append(segment)
        elif gapped := _gapped(units, main):
            self._add(Form.FULL, segment.opener, main.subject, gapped).sibling = main
        elif self._stands_apart(segment, main):
            self._add(Form.FRAGMENT, segment.opener, [], segment.units).sibling = main
        else:
            link = Class.CONJ if segment.opener in ("and", "or") else Class.MARK
            main.body += [made_up(segment.opener, link, units[0].start), *segment.units]

    @staticmethod
    def _stands_apart(segment: Segment, main: Clause) -> bool:
        found = phrases(segment.units)
        if not found or found[0].prep in ("from", "instead of", "until", "than"):
            return False
        if not any(u.cls in NOMINAL for u in main.body):
            return False
        if _has_amount(segment.units):
            return (
                _has_amount(main.units)
                or bool(found[0].nouns)
                or (any(u.things for u in main.body) and main.body[0].lemma == "be")
            )
        dated = any(u.is_date for u in segment.units) and found[0].nouns and not found[0].preps
        gapped = found[1:] and found[0].names and not found[0].preps and found[-1].names
        return bool(dated or gapped or _names_its_value(found[0]))


def _names_its_value(phrase: Phrase) -> bool:
    """As "venue Elm Hall" does."""
    return bool(phrase.named and phrase.nouns and not phrase.preps)


def _is_bare(units: list[Unit]) -> bool:
    words = _spoken(units)
    return bool(words) and words[0].cls in IN_PHRASE and not words[0].is_date


def _gapped(units: list[Unit], main: Clause) -> list[Unit]:
    """The body of "…and Oak for payroll", with the verb that it leaves out."""
    found, before = phrases(units), phrases(main.body)
    if not (found[1:] and before[1:] and found[1].preps) or found[1].named or _has_amount(units):
        return []
    if not all(first.named and not first.preps for first in (found[0], before[0])):
        return []
    verbs = main.body[: main.body.index(before[0].units[0])]
    return [*(replace(unit) for unit in verbs if unit.cls != Class.PREP), *units]


def _commands(verb: Unit, opener: str) -> bool:
    """ "Ada, send it over" has no subject."""
    return verb.tag == "VB" or (verb.tag == "VBP" and opener == "," and verb.lemma != "be")


def _fronted(units: list[Unit]) -> tuple[list[Unit], list[Unit]]:
    """What comes before the subject, and the subject."""
    for phrase in phrases(units):
        if phrase.preps and phrase.own[1:] and phrase.own[0].is_date:
            cut = units.index(phrase.own[1])
        elif phrase.preps or phrase.is_date or phrase.units[0].word in ("effective", "starting"):
            continue
        else:
            cut = units.index(phrase.units[0])
        if units[cut].word in ("today", "yesterday", "tomorrow") and units[cut + 1 :]:
            cut += units[cut + 1].cls != Class.GENITIVE
        return units[:cut], units[cut:]
    # "Up to six may attend", and "with Ada leaving".
    found = phrases(units)
    dated = any(phrase.is_date and not phrase.preps for phrase in found)
    if dated or (found and (_has_amount(units) or (found[-1].prep == "with" and len(found) == 1))):
        return [], units[units.index(found[0].units[0]) :] if found[0].prep == "with" else units
    return units, []


def _last_phrase(units: list[Unit]) -> list[Unit]:
    found = [phrase for phrase in phrases(units) if not phrase.is_date]
    return found[-1].units if found else []


def _role(units: list[Unit]) -> list[Unit]:
    """The noun phrase that ends these units, with its "at Acme" or "for billing"."""
    for phrase in reversed(phrases(units)):
        owned = phrase.units[0].cls == Class.POSS and phrase.units[-1] is units[-1]
        if phrase.nouns and not phrase.named and (owned or phrase.prep not in ("of", "for", "at")):
            return units[units.index(phrase.units[0]) :]
        if phrase.prep not in ("of", "for", "at", "on"):
            break
    return _last_phrase(units) if units[-1].cls == Class.NOUN else []
