"""Relationships that the vocabulary does not list: "Mara mentors Jon"."""

import re

from extraction.claims.links import link, stance_of
from extraction.entities.reading_state import ReadingState
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import phrases
from extraction.text.units import AUXILIARIES, Class


def read_other_verb(state: ReadingState, clause: Clause) -> None:
    """Only in the present tense, and with nothing in the clause but the two names."""
    if (
        clause.read
        or clause.form != Form.FULL
        or len(clause.acts) != 1
        or len(clause.subjects) != 1
    ):
        return
    act, subject = clause.acts[0], clause.subjects[0]
    rest = [phrase for phrase in phrases(act.rest) if not phrase.is_date]
    if len(rest) != 1 or act.verb.lemma in AUXILIARIES or act.verb.tag == "VBG":
        return
    named = all([unit.cls for unit in p.own] == [Class.NAME] for p in (subject, rest[0]))
    stance = stance_of(state, clause, act=act)
    if not named or not stance or clause.body[0].tag not in ("VBZ", "VBP"):
        return
    by = act.passive and rest[0].prep == "by"
    verb = act.verb.word if act.passive and not by else _third_person(act.verb.lemma)
    predicate = "_".join(re.findall("[a-z]+", " ".join((verb, *(() if by else rest[0].preps)))))
    for one in subject.named if predicate else ():
        for other in rest[0].named:
            link(state, clause, (other, predicate, one) if by else (one, predicate, other), stance)


def _third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search("(s|sh|ch|x|o)$", verb) else "s")
