"""Where names and job titles begin and end.

The pretrained entity spans run titles into names and cut company names short, so capital letters
decide, and those spans only break ties.
"""

import re

from spacy.tokens import Span, Token

from extraction.claims.learned.words import CLASSES, NAMES, ORGANISATION_WORDS, TITLE_HEADS, TITLES

_NEVER_FIRST = frozenset(("DET", "ADP", "PRON", "SCONJ", "CCONJ", "AUX", "ADV", "PART", "INTJ"))


def bare(token: Token) -> str:
    return token.lower_.rstrip(".")


def find_titles(sentence: Span) -> list[Span]:
    """Each job title, with its rank: "Senior Vice President", "chief financial officer"."""
    doc, titles = sentence.doc, list[Span]()
    for token in sentence:
        if not _heads_a_title(token, sentence):
            continue
        start = _title_start(token, sentence)
        while titles and titles[-1].end >= start:
            start = min(start, titles.pop().start)
        of_state = doc[token.i + 1 : min(token.i + 3, sentence.end)].text == "of State"
        titles.append(doc[start : token.i + (3 if of_state else 1)])
    return titles


def _heads_a_title(token: Token, sentence: Span) -> bool:
    if _is_trade_before_name(token, sentence):
        return True
    if token.lower_ not in TITLE_HEADS or (token.pos_ == "VERB" and token.is_lower):
        return False
    following = sentence.doc[token.i + 1 : min(token.i + 3, sentence.end)]
    if following and following[0].lower_ in ("office", "quarters"):
        return False
    if following and token.is_title and bare(following[0]) in NAMES["legal"]:
        return False
    # "Principal Insurance Group" is a name.
    ordinary = token.lower_ in ("executive", "principal", "partner", "associate", "chief", "agent")
    named = any(t.is_title and bare(t) in ORGANISATION_WORDS for t in following[:1])
    return not (ordinary and named and not any(t.lower_ == "officer" for t in following))


def _is_trade_before_name(token: Token, sentence: Span) -> bool:
    """Any noun between a name and a person: "Tarn University botanist Ada Marsh"."""
    if (
        token.pos_ != "NOUN"
        or not token.is_lower
        or not sentence.start < token.i < sentence.end - 1
    ):
        return False
    between = token.nbor(-1).pos_ == "PROPN" and token.nbor().ent_type_ == "PERSON"
    return between and token.lemma_ not in CLASSES and token.lower_ not in NAMES["particles"]


def _title_start(head: Token, sentence: Span) -> int:
    doc, start = sentence.doc, head.i
    if head.lower_ == "officer":
        for token in doc[max(sentence.start, start - 4) : start]:
            if token.lower_ == "chief":
                start = token.i
    while start > sentence.start:
        word = doc[start - 1]
        hyphen = word.text == "-" and start - 1 > sentence.start and not word.whitespace_
        leading = doc[start - 2] if hyphen else word
        if leading.lower_ not in TITLES["ranks"] | TITLES["areas"] | {"chief", "executive"}:
            break
        start = leading.i
    return start


def find_names(sentence: Span, titles: list[Span]) -> list[Span]:
    taken = {token.i for title in titles for token in title}
    doc, names, at = sentence.doc, [], sentence.start
    usable = {t.i for t in sentence if t.i not in taken and _is_name_word(t, sentence)}
    while at < sentence.end:
        if at not in usable:
            at += 1
            continue
        end = at + 1
        while step := _continuation(doc[at:end], sentence, usable):
            end += step
        numbered = at > sentence.start and re.fullmatch(r"\d+(?:st|nd|rd|th)", doc[at - 1].text)
        if name := _trimmed(doc[at - bool(numbered) : end]):
            names.append(name)
        at = end
    return names


def _is_name_word(token: Token, sentence: Span) -> bool:
    if token.lower_ == token.text or token.text == "I" or bare(token) in NAMES["honorifics"]:
        return False
    if token.lower_ in NAMES["markets"] or (token.text == "A" and token.pos_ == "DET"):
        return False
    opens = token.i == sentence.start or not any(
        t.is_alpha for t in sentence.doc[sentence.start : token.i]
    )
    opens = opens or token.nbor(-1).text in ('"', "“", ":", "•")
    if not opens or not token.is_title:
        return True
    if token.pos_ in _NEVER_FIRST and token.is_stop:
        return False
    followed = token.i + 1 < sentence.end and token.nbor().text[0].isupper()
    if token.ent_type_ in ("ORG", "PERSON", "GPE") or token.pos_ == "PROPN" or token.is_oov:
        return True
    return (followed and token.pos_ not in ("VERB", "ADV", "ADP")) or token.dep_ == "nsubj"


def _continuation(name: Span, sentence: Span, usable: set[int]) -> int:
    """How many more tokens belong to a name."""
    doc, end, last = name.doc, name.end, name[-1]
    ahead = doc[end : min(end + 4, sentence.end)]
    if not ahead:
        return 0
    word = ahead[0]
    if word.i in usable:
        closed = bare(last) in NAMES["legal"] and len(name) > 1 and last.text.endswith(".")
        return 0 if closed and bare(word).lstrip(",") not in NAMES["legal"] else 1
    if bare(word) in NAMES["legal"] - {"limited", "co", "incorporated"}:
        return 1
    if word.text == "." and not last.whitespace_ and end + 1 in usable:
        dotted = len(last) == 1 or (not word.whitespace_ and last.is_title)
        return 2 if dotted else 0
    if len(ahead) > 1 and word.text == "," and bare(ahead[1]) in NAMES["legal"]:
        return 2 if not ahead[1].is_lower and not _is_region(ahead[1], name) else 0
    if len(ahead) > 3 and word.is_quote and ahead[2].is_quote and {end + 1, end + 3} <= usable:
        return 4  # A nickname inside a name.
    if word.tag_ == "POS" and len(ahead) > 1 and ahead[1].text in (",", ".", "and"):
        return 1  # It owns nothing, so it is part of the name.
    if len(ahead) > 3 and word.text == "(" and ahead[2].text == ")":
        return 4 if bare(ahead[3]) in NAMES["legal"] else 0
    gap = 2 if len(ahead) > 2 and ahead[1].lower_ in NAMES["particles"] | {"the"} else 1
    return gap + 1 if end + gap in usable and _joins(name, word, doc[end + gap]) else 0


def _is_region(token: Token, name: Span) -> bool:
    """The CO of "Denver, CO" is no company."""
    return token.text in ("CO", "AB", "NV", "SA") and name[-1].ent_type_ == "GPE"


def _joins(name: Span, link: Token, following: Token) -> bool:
    last = name[-1]
    between = name.doc[link.i : following.i + 1]
    one_entity = all(token.ent_iob_ == "I" for token in between)
    if link.text == "&" or link.text in NAMES["particles"]:
        return True
    if link.text in ("-", "–", "/", "+"):
        return not last.whitespace_ and not link.whitespace_
    if link.text == "of" and bare(last) in NAMES["places"] and len(name) == 1:
        return True
    if link.text in ("of", "for", "on"):
        return (bare(last) in NAMES["bodies"] and link.text != "on") or (
            one_entity and last.ent_type_ != "PERSON" and bare(last) not in NAMES["legal"]
        )
    if link.text in ("'s", "’s", "'", "’"):
        return one_entity and not any(bare(token) in ORGANISATION_WORDS for token in name)
    if link.text == "and":
        # "Ministry of Trade and Industry" is one name; "Alder Bank and Birch Bank" are two.
        complete = bare(last) in ORGANISATION_WORDS
        rest = name.doc[following.i : following.i + 3]
        again = any(t.is_title and bare(t) in NAMES["bodies"] for t in rest) and any(
            bare(token) in NAMES["bodies"] for token in name
        )
        inside = len(between) == 2 and one_entity and last.ent_type_ == "ORG"
        return inside and not again and (not complete or bare(following) in NAMES["businesses"])
    return False


def _trimmed(name: Span) -> Span | None:
    """Without what only looks like a name: a nationality, a month, a degree."""
    while len(name) > 1 and name[0].lower_ in ("the", "our", "its", "parent", "hi", "dear"):
        name = name[1:]
    words = [token for token in name if re.search(r"\w", token.text)]
    nationality = all(t.ent_type_ in ("NORP", "LANGUAGE") for t in words)
    if nationality and (name.root.pos_ == "ADJ" or re.search(r"(?:ish|ese|an|ic|ch)$", name.text)):
        return None
    if all(bare(t) in NAMES["calendar"] and t.ent_type_ != "PERSON" for t in words):
        return None
    if all(t.lower_ in NAMES["letters_after"] and t.ent_type_ != "GPE" for t in words):
        return None
    if len(words) == 1 and (len(words[0]) == 1 or bare(words[0]) in ORGANISATION_WORDS | {"the"}):
        return None
    return name
