"""Dates and times in running text, read from the day the text was written."""

from extraction.dates.finder import Cue, Tense, When, find_dates, whole_date
from extraction.dates.periods import Cycle, Precision

__all__ = ["Cue", "Cycle", "Precision", "Tense", "When", "find_dates", "whole_date"]
