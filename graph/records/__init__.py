"""What is stored, as plain values. A field's name is its property's name in Neo4j."""

from graph.records.assertions import (
    Evidence,
    Flag,
    FlagReason,
    Naming,
    Proposal,
    Review,
    ReviewOutcome,
    Said,
    Statement,
    mentions_json,
)
from graph.records.base import SHARED, Position, R, Record, Workspace, personal_scope, position
from graph.records.change import Change
from graph.records.entities import Entity, Merge, Name, NameRole
from graph.records.journal import Erasure, LoggedVerdict, PolicyVersion, Use
from graph.records.keys import Key
from graph.records.memories import Lapse, Step, Support, Version
from graph.records.sources import Passage, Pending, Source, SyncMark, Unjudged

__all__ = [
    "SHARED",
    "Change",
    "Entity",
    "Erasure",
    "Evidence",
    "Flag",
    "FlagReason",
    "Key",
    "Lapse",
    "LoggedVerdict",
    "Merge",
    "Name",
    "NameRole",
    "Naming",
    "Passage",
    "Pending",
    "PolicyVersion",
    "Position",
    "Proposal",
    "R",
    "Record",
    "Review",
    "ReviewOutcome",
    "Said",
    "Source",
    "Statement",
    "Step",
    "Support",
    "SyncMark",
    "Unjudged",
    "Use",
    "Version",
    "Workspace",
    "mentions_json",
    "personal_scope",
    "position",
]
