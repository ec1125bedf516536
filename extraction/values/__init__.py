"""Typed values, with keys that are equal for every spelling of one value."""

from extraction.values.comparison import agrees, comparable, in_unit_of
from extraction.values.finder import Found, find_values, literal

__all__ = ["Found", "agrees", "comparable", "find_values", "in_unit_of", "literal"]
