"""The names that tables and JSON give to the fields of a message or a claim."""

import re
from collections.abc import Iterable
from functools import lru_cache

# Within a field, the first name that a file has is taken. Those in one group are equals.
_NAMES = {
    "subject": "subject | entity",
    "predicate": "predicate | relation relationship attribute property",
    "object": "object | target",
    "value": "value | literal",
    "stance": "stance",
    "valid_from": "validfrom | start startdate since begin effectivefrom effectivedate fromdate",
    "valid_to": "validto | validuntil end enddate until effectiveto todate",
    "text": "text | message body content comment | note notes messagetext statement utterance",
    "author": "author | speaker sender authorname sendername | username user | name who by",
    "email": "authoremail senderemail | email emailaddress",
    "role": "role",
    "kind": "sourcekind | kind",
    "system": "system | sourcesystem",
    "stated_at": "statedat | timestamp datetime at | sentat createdat created sent ts | date when",
    "time": "time",
    "external_id": "externalid",
    "id": "id | messageid recordid uuid",
    "url": "url | link permalink",
    "thread": "thread | threadid | conversation conversationid | channel",
    "visibility": "visibility",
}
_FIELDS = {
    name: (field, rank)
    for field, groups in _NAMES.items()
    for rank, group in enumerate(groups.split("|"))
    for name in group.split()
}
# "From" and "To" bound a claim, but "From" is who sent a message.
_IN_CLAIMS = {"from": ("valid_from", 2), "to": ("valid_to", 2)}
_IN_MESSAGES = {"from": ("author", 1)}
_CLAIM_FIELDS = ("subject", "predicate", "object", "value", "stance", "valid_from", "valid_to")
_NOTES = ("note", "notes", "comment")

NEEDED = (
    "Claims need subject, predicate, and object or value; messages need text (or message, body, "
    "content)."
)


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


@lru_cache(maxsize=256)
def match_fields(names: tuple[str, ...]) -> dict[str, int]:
    """Where each field is among the names. Empty if they make neither a claim nor a message.

    Raises ValueError if two names could be the same field.
    """
    plain = [plain_name(name) for name in names]
    claims = is_claim(_FIELDS[name][0] for name in plain if name in _FIELDS)
    known = _FIELDS | (_IN_CLAIMS if claims else _IN_MESSAGES)
    best: dict[str, tuple[int, int]] = {}
    rivals: dict[str, str] = {}
    for place in sorted(
        (n for n, name in enumerate(plain) if name in known), key=lambda n: known[plain[n]]
    ):
        field, rank = known[plain[place]]
        if not claims and field in _CLAIM_FIELDS:
            continue
        if field in best and best[field][0] == rank:
            rivals[field] = f"{names[best[field][1]]!r} and {names[place]!r}"
        best.setdefault(field, (rank, place))
    if not claims and ("text" not in best or "predicate" in plain):
        return {}
    for field, pair in rivals.items():
        raise ValueError(f"{pair} are ambiguous: either could be the {field}. Rename or drop one.")
    return {field: place for field, (_, place) in best.items()}


def has_own_columns(names: Iterable[str]) -> bool:
    """Whether the names are those of a tracker, which may well have a column of notes too."""
    plain = [name for name in map(plain_name, names) if name]
    known = {name: (_FIELDS | _IN_MESSAGES).get(name, ("", 0)) for name in plain}
    fields = {field for field, _ in known.values()}
    if is_claim(fields) or "text" not in fields:
        return not is_claim(fields)
    other = [name for name in plain if known[name][0] in ("", *_CLAIM_FIELDS) and name != "to"]
    only_notes = all(name in _NOTES for name in plain if known[name][0] == "text")
    spoken = any(field == "author" and rank < 3 for field, rank in known.values())
    if spoken:
        return only_notes and "comment" not in plain and len(other) > 1
    # Names with notes and no times are a list of people, and not what they said.
    listing = plain[0] == "name" and "comment" not in plain and "stated_at" not in fields
    return bool(other) or listing if only_notes else len(other) > 1 and plain[0] in other


def is_claim(fields: Iterable[str]) -> bool:
    present = set(fields)
    return {"subject", "predicate"} <= present and bool({"object", "value"} & present)
