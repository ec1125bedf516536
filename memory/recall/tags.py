"""The tag that goes wherever a memory's text goes."""

import re
from datetime import datetime

from graph.clocks import day_of, last_day_held
from graph.records import SHARED, Passage, Version
from memory.view import View


def memory_tag(
    view: View, version: Version, origins: int | None = None, *, weak: bool = False
) -> str:
    """`origins` saves counting its independent sources again."""
    count = origins or view.independent_sources(version) or 1
    marks = [f"{count} source{'s' * (count > 1)}"]
    if view.ended(version):
        marks.append(f"ENDED {last_day_held(version.valid_to, view.zone)}")
    elif view.valid_at < version.valid_from:
        marks.append(f"starts {day_of(version.valid_from, view.zone)}")
    if revised := view.revised_at(version):
        marks.append(f"revised {day_of(revised, view.zone)}")
    if version.rivals:
        marks.append("disputed")
    if not version.trusted:
        marks.append("unreviewed")
    return _tag(view, version.created_at, version, marks, weak)


def passage_tag(view: View, passage: Passage, *, outdated: bool, weak: bool) -> str:
    marks = ["1 source", "unreviewed passage", *["PARTLY OUTDATED"] * outdated]
    return _tag(view, passage.created_at, passage, marks, weak)


def _tag(
    view: View, recorded: datetime, record: Version | Passage, marks: list[str], weak: bool
) -> str:
    marks = [*marks, "weak match"] if weak else marks
    scope = "shared" if record.scope == SHARED else "personal"
    # A system's name is users' text: as one lower-case word it cannot pass for a mark.
    system = "-".join(re.findall(r"[\w.]+", record.system.lower()))[:40] or "unnamed"
    return f"[{' · '.join([str(day_of(recorded, view.zone)), scope, system, *marks])}]"
