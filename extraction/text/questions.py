"""Finds the clauses that only ask, with or without a question mark."""

from extraction.text.clauses import RELATIVES, Clause
from extraction.text.units import AUXILIARIES, Class, Unit
from extraction.vocabulary.lexicon import word_list

_QUESTION_WORDS = ("what", "who", "where", "when", "why", "how", "which")
_TAGS = word_list("question_tags")


def mark_questions(clauses: list[Clause]) -> None:
    sentence = clauses[0].sentence
    marked = any("?" in unit.text for unit in sentence[-3:])
    first = clauses[0]
    unmarked = (first.sentence[0].word in _QUESTION_WORDS[:3] and not first.subject) or (
        _is_inverted(first)
        and first.body[0].lemma not in ("be", "have")
        and "correction" not in first.cues
    )
    if not marked and _asks_unmarked([unit for unit in sentence if unit.text]):
        for clause in clauses:
            clause.asserted = False
    if not marked and not unmarked:
        return
    start = next((i for i, clause in enumerate(clauses) if _is_inverted(clause)), 0)
    # "The fee is £5, isn't it?" doubts the fee, but "…, can you note that?" does not.
    if len(clauses[start].body) <= 3:
        start = 0
    for clause in clauses[start:]:
        clause.asserted = False


def _is_inverted(clause: Clause) -> bool:
    first = clause.body[0]
    helper = first.cls == Class.VERB and (first.tag == "MD" or first.lemma in AUXILIARIES)
    helper = helper and first.lemma != "get"
    own_subject = clause.subject and not clause.sibling and clause.opener not in RELATIVES
    asks = clause.opener in _QUESTION_WORDS and not clause.subject
    inverts = clause.body[1:] and clause.body[1].cls in (
        Class.PRON,
        Class.NAME,
        Class.DET,
        Class.NEG,
    )
    if clause.body[2:] and clause.body[1].cls == Class.NEG and clause.body[2].cls == Class.VERB:
        return False  # "Can't believe it" has lost its "I".
    return asks or bool(helper and inverts and not own_subject and first.text)


def _asks_unmarked(sentence: list[Unit]) -> bool:
    """Chat leaves the question mark out: "is it £5", "so it's £5, right"."""
    words = [unit for unit in sentence if unit.text != "."]
    if words[2:] and words[-1].word in _TAGS and words[-2].text == ",":
        return True
    if any(
        a.word == "or" and b.word in ("did", "am", "have") and c.word == "i"
        for a, b, c in zip(words, words[1:], words[2:], strict=False)
    ):
        return True
    while words and (
        words[0].cls in (Class.FILLER, Class.MARK, Class.CONJ) or words[0].word == "so"
    ):
        words = words[1:]
    if words[1:] and words[0].cls == Class.NAME and words[1].text == ",":
        words = words[2:]
    if not words[3:] or sentence[-1].text in ".!":
        return False
    first, second = words[:2]
    if first.word in _QUESTION_WORDS:
        return second.tensed and (second.lemma in AUXILIARIES or second.tag == "MD")
    subject = second.cls in (Class.NAME, Class.PRON, Class.POSS) or second.word == "the"
    done = any(unit.tag in ("VBN", "VBD") for unit in words[2:])
    return subject and (
        first.word in ("is", "are", "was") or (first.word in ("has", "have") and done)
    )
