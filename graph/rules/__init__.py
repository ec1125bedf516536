"""Belief as a pure function of the evidence. docs/rules.md gives the rules in words."""

from graph.rules.outcome import Period, Resolution, Rule, Ruling
from graph.rules.repetition import repeats
from graph.rules.resolution import resolve
from graph.rules.verdicts import Judged, judge

__all__ = ["Judged", "Period", "Resolution", "Rule", "Ruling", "judge", "repeats", "resolve"]
