"""What a relation must pass, however sure the classifier is."""

import re

from spacy.tokens import Span, Token

from extraction.claims.learned.features import path_between
from extraction.claims.learned.outline import Item
from extraction.claims.learned.words import CUES, STANCE

_NEW_BLOCK = re.compile(r"\n\s*[\n*•-]")


def has_cue(predicate: str, items: list[Item], subject: int, target: int) -> bool:
    """Whether some word between or around the two names could mean this predicate at all."""
    first, last = sorted((subject, target))
    return any(item.label in CUES[predicate] for item in items[max(0, first - 4) : last + 4])


def is_asserted(subject: Span, target: Span) -> bool:
    """False in a question, or where the words that tie two names are denied, doubted or to come.

    The classifiers saw only plain statements. A noun phrase states its own fact whatever the
    clause does: "Ada Marsh, head of Lumora, may resign".
    """
    sentence = subject.sent
    start, end = sorted((subject.start, target.start))
    between = sentence.doc[start:end]
    if "?" in sentence.text.rstrip()[-2:] or _NEW_BLOCK.search(between.text):
        return False
    path = path_between(subject.root, target.root)
    if any(token.pos_ in ("VERB", "AUX") for token in path):
        path += [ancestor for token in path for ancestor in token.ancestors]
    else:
        path = [token for token in path if token not in subject and token not in target]
    words = [*path, *(child for token in path for child in token.children if _qualifies(child))]
    words += [token for token in between if token.lower_ in STANCE["denials"]]
    return not any(map(_unsettles, words))


def _qualifies(child: Token) -> bool:
    """A clause that only follows on ("joined Lumora and plans to stay") takes nothing back."""
    return child.dep_ not in ("conj", "relcl", "acl") and not (
        child.dep_ == "advcl" and child.i > child.head.i and not _is_condition(child)
    )


def _is_condition(verb: Token) -> bool:
    return any(child.lower_ in ("if", "unless") for child in verb.children)


def _unsettles(token: Token) -> bool:
    if token.lower_ in STANCE["denials"]:
        return not re.match(r"not[ -]for[ -]profit", token.doc[token.i : token.i + 5].text.lower())
    doubted = token.lemma_.lower() in STANCE["doubts"] and token.pos_ != "PROPN"
    return doubted or (token.dep_ == "advcl" and _is_condition(token))
