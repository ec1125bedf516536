"""Short ways to declare documented fields and the shared enums."""

import inspect
from collections.abc import Callable
from typing import Any

import strawberry

from graph.claims import EntityKind, MemoryType, SourceKind, Stance, Verdict, Visibility
from graph.records import SHARED, Record, Step


def doc(description: str, **options: Any) -> Any:
    """A plain field."""
    return strawberry.field(description=description, **options)


def field(resolver: Callable[..., Any]) -> Any:
    """A resolved field, described by its docstring."""
    return strawberry.field(resolver, description=inspect.getdoc(resolver))


def visibility_of(record: Record) -> Visibility:
    return Visibility.SHARED if record.scope == SHARED else Visibility.PERSONAL


for _enum, _description in {
    SourceKind: "Who speaks. By default the ranks are PERSON 4, DOCUMENT 3, SYNC 2, AGENT 1.",
    Stance: "What a source says of a claim: it holds, is new, corrects, is over or never held.",
    Visibility: "SHARED with the workspace, or PERSONAL to one user.",
    Verdict: "CURRENT: allow. STALE: block. CONFLICTED and UNSUPPORTED: ask for review.",
    MemoryType: "What sort of thing a memory records.",
    EntityKind: "What sort of thing an entity is. THING where that is not known.",
    Step: (
        "What happened to a memory. UPDATED: by id. REDATED: its dates moved. ENDED: it got an "
        "end, and is still believed. REVISED: withdrawn. RESTORED: an ending or a withdrawal was "
        "undone. VOUCHED and DOUBTED: it gained or lost a trusted source. BEGAN, in a diff only: "
        "its start came."
    ),
}.items():
    strawberry.enum(_enum, description=_description)
