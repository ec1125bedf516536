"""The tag that goes wherever a memory's text goes."""

import re

from graph.clocks import day_of, last_day_held
from graph.records import SHARED
from graph.store.sketches import MemorySketch, Sketch
from memory.view import View


def memory_tag(view: View, version: MemorySketch, origins: int, *, weak: bool) -> str:
    marks = [f"{origins} source{'s' * (origins > 1)}"]
    if view.ended(version):
        marks.append(f"ENDED {last_day_held(version.valid_to, view.zone)}")
    elif view.valid_at < version.valid_from:
        marks.append(f"starts {day_of(version.valid_from, view.zone)}")
    if revised := view.revised_at(version):
        marks.append(f"revised {day_of(revised, view.zone)}")
    if version.disputed:
        marks.append("disputed")
    if not version.trusted:
        marks.append("unreviewed")
    return _tag(view, version, marks, weak)


def passage_tag(view: View, passage: Sketch, *, outdated: bool, weak: bool) -> str:
    marks = ["1 source", "unreviewed passage", *["PARTLY OUTDATED"] * outdated]
    return _tag(view, passage, marks, weak)


def _tag(view: View, record: Sketch, marks: list[str], weak: bool) -> str:
    marks = [*marks, "weak match"] if weak else marks
    scope = "shared" if record.scope == SHARED else "personal"
    # A system's name is users' text: as one lower-case word it cannot pass for a mark.
    system = "-".join(re.findall(r"[\w.]+", record.system.lower()))[:40] or "unnamed"
    return f"[{' · '.join([str(day_of(record.created_at, view.zone)), scope, system, *marks])}]"
