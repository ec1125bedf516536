"""Mem0's memories, as `get_all` gives them: a list, or an object with `results`."""

from collections.abc import Iterator
from typing import Any

from extraction.documents import Entry, StatedClaim
from extraction.files.file import SHARE_IT, File, tidy
from extraction.files.moments import Calendar
from extraction.files.subjectless import about, plain_name
from graph.claims import SourceKind

Json = dict[str, Any]

_FILED_UNDER = ("user_id", "agent_id", "run_id", "hash")
_OF_A_USER = f"memories that Mem0 keeps for one user. {SHARE_IT}"


def is_export(item: Json) -> bool:
    memories = _memories(item)
    return bool(memories) and all(
        isinstance(each, dict)
        and {"id", "memory"} <= each.keys()
        and any(key in each for key in _FILED_UNDER)
        for each in memories
    )


def _memories(item: Json) -> list[Any]:
    listed = item.get("results", item.get("memories"))
    return listed if isinstance(listed, list) else [item]


def read(file: File, export: Json) -> Iterator[Entry]:
    memories = _memories(export)
    if export.get("next"):
        file.notices.left_out("the further pages of a Mem0 list, which this file does not hold")
    for memory in memories:
        expires, today = memory.get("expiration_date"), file.options.today
        if expires and today and str(expires) < today.isoformat():
            file.notices.left_out("memories that have expired")
        elif str(memory["memory"] or "").strip():
            file.notices.left_out("dates of expiry", count=bool(expires))
            tagged = memory.get("metadata") or memory.get("categories")
            file.notices.left_out("metadata and categories", count=bool(tagged))
            yield _entry(file, memory)
    for relation in export.get("relations") or ():
        yield _relation(file, relation, any(each.get("user_id") for each in memories))


def _entry(file: File, memory: Json) -> Entry:
    """One with a role was stored as it was said, and not inferred."""
    options, user, role = file.options, memory.get("user_id"), memory.get("role")
    text, author = tidy(str(memory["memory"])).strip(), "Mem0"
    kind = options.kind or SourceKind.AGENT
    if role == "user":
        kind, author = options.kind or SourceKind.PERSON, memory.get("actor_id") or user or role
    elif role:
        kind, author = SourceKind.AGENT, memory.get("actor_id") or memory.get("agent_id") or role
    elif user:
        text = about(file, plain_name(user), text)
    written = memory.get("updated_at") or memory.get("created_at")
    return Entry(
        text=text,
        kind=kind,
        author=str(author),
        system=options.system or "mem0",
        stated_at=Calendar(options.zone, None).read(written) if written else options.stated_at,
        external_id=str(memory["id"]),
        thread=memory.get("run_id") and str(memory["run_id"]),
        personal=_is_personal(file, bool(user)),
    )


def _relation(file: File, relation: Json, of_a_user: bool) -> Entry:
    subject, predicate = plain_name(relation["source"]), str(relation["relationship"])
    other = plain_name(relation.get("target") or relation["destination"])
    return Entry(
        text="",
        claim=StatedClaim(subject=subject, predicate=predicate, object=other),
        kind=file.options.kind or SourceKind.AGENT,
        author="Mem0",
        system=file.options.system or "mem0",
        stated_at=file.options.stated_at,
        external_id=file.record_id(subject, predicate, other),
        personal=_is_personal(file, of_a_user),
    )


def _is_personal(file: File, of_a_user: bool) -> bool:
    if personal := of_a_user and not file.options.shared:
        file.notices.personal(_OF_A_USER)
    return personal
