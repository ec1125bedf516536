"""What the two classifiers see: of one name, and of a pair."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from spacy.tokens import Span, Token

from extraction.claims.learned.names import bare
from extraction.claims.learned.network import Example
from extraction.claims.learned.outline import KINDS, Item, word_label
from extraction.claims.learned.words import NAMES, ORGANISATION_WORDS, TITLE_HEADS

MAX_NAMES_APART = 9
_PLAUSIBLE = 0.01
_TRIGGERS = {
    *("CHIEF", "ROLE", "MEMBER", "FOUNDER", "SELLER", "BOARD", "POST", "KIN", "STUDY"),
    *("WORK", "JOIN", "LEAVE", "LEAD", "play", "BASED", "BASE", "SITE", "FOUND"),
    *("SUBSIDIARY", "PARENT", "BUY", "own", "part"),
}


def _direction(tokens: list[Token], width: int) -> np.ndarray:
    """The mean of some words' vectors, at unit length."""
    total = sum((token.vector / token.vector_norm for token in tokens if token.vector_norm), 0.0)
    length = np.linalg.norm(total)
    return np.asarray(total / length, np.float32) if length else np.zeros(width, np.float32)


def of_name(name: Span, sentence: Span) -> Example:
    doc, root, context = name.doc, name.root, partial(_context, sentence)
    left = [context(name.start - n) for n in (1, 2, 3)]
    right = [context(name.end + n) for n in (0, 1)]
    shape = "caps" if name.text.isupper() else "title" if name.text.istitle() else "mixed"
    words = {bare(token) for token in name}
    features = [
        f"shape {shape} {min(len(name), 4)} {len(name.text) <= 2}",
        f"entity {name[-1].ent_type_} {len(name) > 1}",
        *(f"entity any {token.ent_type_}" for token in name),
        *(
            f"has {list_}"
            for list_ in ("legal", "bodies", "businesses", "places")
            if words & NAMES[list_]
        ),
        f"ends {bare(name[-1]) in ORGANISATION_WORDS} {name[-1].ent_type_}",
        f"ends {bare(name[-1]) in ORGANISATION_WORDS} {bare(name[-1]) in NAMES['places']}",
        *(f"link {token.lower_}" for token in name if token.is_lower or token.text == "&"),
        f"initial {any(token.shape_ == 'X.' for token in name)}",
        f"unknown {name[0].is_oov} {name[-1].is_oov}",
        *(f"left {' '.join(left[:n])}" for n in (1, 2, 3)),
        f"left second {left[1]}",
        *(f"right {' '.join(right[:n])}" for n in (1, 2)),
        f"around {left[0]} {right[0]}",
        f"role {root.dep_} {word_label(root.head)}",
        f"role above {word_label(root.head)} {context(root.head.head.i)}",
        *(f"called {context(token.i)}" for token in _descriptions(root)),
    ]
    if root.dep_.startswith("nsubj"):
        features += [
            f"then {t.lower_}"
            for t in doc[name.end : sentence.end]
            if t.tag_ in ("PRP", "PRP$", "WP")
        ]
    width = doc.vocab.vectors_length
    vectors = [_direction([name[0]], width), _direction([name[-1]], width)]
    vectors.append(_direction(_descriptions(root), width))
    return Example(features, np.concatenate(vectors))


def _context(sentence: Span, at: int) -> str:
    if not sentence.start <= at < sentence.end:
        return "edge"
    token = sentence.doc[at]
    if token.lower_ in TITLE_HEADS or bare(token) in NAMES["honorifics"]:
        return "honorific" if bare(token) in NAMES["honorifics"] else "title"
    return f"<{token.ent_type_}>" if token.ent_type_ else word_label(token)


def _descriptions(root: Token) -> list[Token]:
    """The nouns that say what a name is: "a brewery", "the economist"."""
    nouns = [child for child in root.children if child.dep_ in ("appos", "compound", "nmod")]
    if root.dep_ == "nsubj":
        nouns += [child for child in root.head.children if child.dep_ == "attr"]
    elif root.dep_ == "appos":
        nouns.append(root.head)
    return [noun for noun in nouns if noun.pos_ == "NOUN" or noun.lower_ in TITLE_HEADS]


def pairs(items: list[Item]) -> Iterator[tuple[int, int]]:
    """The places in an outline of each subject and object worth a look."""
    names = [(index, item.named.odds) for index, item in enumerate(items) if item.named]
    for rank, (subject, odds) in enumerate(names):
        for target, other in names[max(0, rank - MAX_NAMES_APART) : rank + MAX_NAMES_APART + 1]:
            if subject != target and odds[0] * other[1] + odds[1] * other[1:3].sum() > _PLAUSIBLE:
                yield subject, target


def of_pair(items: list[Item], subject: int, target: int) -> Example:
    first, second = items[subject].named, items[target].named
    assert first and second
    way = ">" if subject < target else "<"
    kinds = f"{first.kind} {second.kind}"
    path_features, path_words = _path(items, first.span.root, second.span.root)
    surface = [f"{way} {feature}" for feature in _surface(items, subject, target)]
    features = [f"{way} {kinds}", kinds, *surface, *path_features]
    vectors = [_direction(path_words, first.span.doc.vocab.vectors_length), first.odds, second.odds]
    return Example(features, np.concatenate(vectors))


def _visible(items: list[Item], subject: int, target: int) -> list[str]:
    """The labels, with the pair marked S and O, and without brackets that hold neither."""
    labels: list[str] = []
    for index, item in enumerate(items):
        labels.append("S" if index == subject else "O" if index == target else item.label)
        if item.label == ")" and "(" in labels:
            opening = len(labels) - 1 - labels[::-1].index("(")
            inside = labels[opening + 1 : -1]
            if not {"S", "O", "CHIEF", "ROLE"} & set(inside):
                del labels[opening:]
    return labels


def _without_list(labels: list[str], mark: str, kind: str) -> tuple[list[str], bool]:
    """Takes out the other members of a list, so that each stands where the first does."""
    start = end = labels.index(mark)
    like = {kind, "THING"} if kind == "ORGANISATION" else {kind}
    for step in (-1, 1):
        at = start if step < 0 else end
        while 0 <= (at := at + step) < len(labels) and labels[at] in {",", "and", *like}:
            if labels[at] in like and labels[at - step] in (",", "and"):
                start, end = min(start, at), max(end, at)
    listed = "and" in labels[start:end]
    return ([*labels[:start], mark, *labels[end + 1 :]], True) if listed else (labels, False)


def _surface(items: list[Item], subject: int, target: int) -> Iterator[str]:
    labels = _visible(items, subject, target)
    for mark, index in (("S", subject), ("O", target)):
        labels, listed = _without_list(labels, mark, items[index].label)
        if listed:
            yield f"listed {mark}"
    labels = ["^", "^", "^", *labels, "$", "$", "$"]
    s, o = labels.index("S"), labels.index("O")
    low, high = sorted((s, o))
    between = labels[low + 1 : high]
    yield f"apart {min(len(between), 4 + len(between) // 4, 8)}"
    yield from (f"between {label}" for label in between)
    yield from (f"between {a} {b}" for a, b in pairwise(labels[low : high + 1]))
    if len(between) <= 7:
        yield f"all {' '.join(between)}"
        yield f"all {labels[low - 1]} _ {' '.join(between)}"
    gist = [label for label in between if label in _TRIGGERS or label in KINDS or label == "he"]
    yield f"gist {' '.join(gist[:5])}"
    yield f"gist end {' '.join(gist[-2:])}"
    for mark, at in (("S", s), ("O", o)):
        yield from (f"{mark} after {' '.join(labels[at - n : at])}" for n in (1, 2, 3))
        yield from (f"{mark} before {' '.join(labels[at + 1 : at + 1 + n])}" for n in (1, 2, 3))
        yield f"{mark} within {labels[at - 1]} {labels[at + 1]}"
        cues = [label for label in labels[:at] if label in _TRIGGERS]
        yield f"{mark} cue {cues[-1:]}"
        yield f"{mark} cue {cues[-1:]} {labels[at - 1]}"
        yield f"{mark} first {not set(labels[:at]) & {*KINDS, 'S', 'O', 'he', 'we'}}"
        kind = items[subject if mark == "S" else target].label
        yield f"{mark} rivals {min(between.count(kind), 2)} {kind}"
    yield from (
        f"earlier {label}" for label in labels[:low] if label in ("he", "we", "BEFORE", "FORMER")
    )


def path_between(first: Token, second: Token) -> list[Token]:
    """The way through the parse from one token to another, both included."""
    up, down = [first, *first.ancestors], [second, *second.ancestors]
    top = next((token for token in up if token in down), None)
    return [] if top is None else [*up[: up.index(top)], top, *down[: down.index(top)][::-1]]


def _path(items: list[Item], subject: Token, target: Token) -> tuple[list[str], list[Token]]:
    """Features of the way from one name to the other, and the words on it."""
    tokens = path_between(subject, target)
    if not tokens:
        return ["no path"], []
    top = next(token for token in tokens if token.head == token or token.head not in tokens)
    up, down = tokens[: tokens.index(top)], tokens[tokens.index(top) + 1 :]
    covering = {at: item.label for item in items for at in range(item.start, item.end)}
    covering |= {target.i: "O", subject.i: "S"}

    def label(token: Token) -> str:
        return covering.get(token.i) or word_label(token)

    steps = [f"{label(token)}/{token.dep_}^" for token in up] + [label(top)]
    steps += [f"{token.dep_}\\{label(token)}" for token in down]
    chain = [label(token) for token in tokens]
    chain = [a for a, b in pairwise([*chain, ""]) if a != b]
    features = [
        f"path {' '.join(steps)}",
        f"path words {' '.join(chain)}",
        f"path length {min(len(chain), 9)}",
        f"path top {label(top)} {top.tag_}",
        f"path ends {subject.dep_} {target.dep_}",
        *(f"path word {word}" for word in chain),
        *(f"path step {a} {b}" for a, b in pairwise(steps)),
        *(f"path link {a} {b}" for a, b in pairwise(chain)),
        f"path last {' '.join(chain[-3:])}",
        f"path first {' '.join(chain[:3])}",
    ]
    features += [f for token in tokens[1:-1] for f in _beside(token, label(token), tokens)]
    words = [t for t in tokens[1:-1] if t.pos_ in ("NOUN", "VERB") and not t.ent_type_]
    return features, words


def _beside(token: Token, label: str, path: list[Token]) -> Iterator[str]:
    """The tense of a word on the path, and what hangs from it."""
    if token.pos_ in ("VERB", "AUX"):
        helpers = [c.lower_ for c in token.children if c.dep_.startswith("aux")]
        yield f"path tense {label} {token.tag_} {helpers[:1]}"
        yield f"path tense {token.tag_} {helpers[:1]}"
    aside = [child for child in token.children if child not in path]
    for child in aside:
        telling = child.is_stop or word_label(child).isupper()
        if telling and child.dep_ in ("neg", "advmod", "amod", "prep", "prt"):
            yield f"path with {child.lower_}"
    if any(child.dep_.startswith("nsubj") for child in aside):
        yield f"path other subject {token.dep_ == 'relcl'}"
