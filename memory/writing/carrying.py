"""What an edit of a source keeps from its last edition."""

from dataclasses import replace
from typing import Any

from extraction.candidates import Candidate, Mention, Reading, Span
from extraction.statements.editions import counterpart
from extraction.statements.pages import page_of
from graph.claims import digest
from graph.records import Evidence, Source
from memory.committing.assertions import said_fields, spoken_in
from memory.committing.pending_write import PendingWrite


def carry_on(write: PendingWrite, old: Source, new: Source, reading: Reading) -> Reading:
    """Each statement takes the slot of the sentence that it was, and so follows it in history.

    What an unchanged passage was judged to end stays ended.
    """
    said = write.snapshot.within(old.scope).find(Evidence, "source_id", [old.id])
    write.state(*(_again(one, new) for one in said if one.judged_by and one.wording in new.text))
    before, after = page_of(old.text, old.kind), page_of(new.text, new.kind)
    lines = {line.span: line for line in before.statements}
    heirs: dict[Span, Evidence] = {}
    for one in sorted(said, key=lambda one: one.wording not in new.text):
        line = lines.get(Span(one.span_start, one.span_end))
        own = one.is_statement and not one.judged_by
        if own and line and (now := counterpart(line, before, after)):
            heirs.setdefault(now.span, one)
    statements = (_in_place(each, heirs.get(each.span)) for each in reading.statements)
    return replace(reading, statements=tuple(statements))


def _in_place(statement: Candidate, old: Evidence | None) -> Candidate:
    if old is None or statement.value is None:
        return statement
    same = statement.content == old.content and old.value
    value = replace(statement.value, key=same or statement.value.key)
    return replace(statement, subject=Mention("", known_id=old.subject), value=value)


def _again(judged: Evidence, new: Source) -> Evidence:
    start = new.text.index(judged.wording)
    fields: dict[str, Any] = spoken_in(new, start, start + len(judged.wording)) | {
        "id": digest(new.id, judged.claim.key, "judged"),
        "valid_to": judged.valid_to or judged.stated_at,
        "successor": judged.successor,
    }
    return Evidence(**said_fields(judged) | fields, reviewer=judged.reviewer)
