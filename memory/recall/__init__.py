"""Finds the memories and passages that bear on a question."""

from memory.recall.block import BUDGET, Block, context
from memory.recall.finding import recall
from memory.recall.hits import Hit, Only, Order, Signal
from memory.recall.uses import count_use

__all__ = ["BUDGET", "Block", "Hit", "Only", "Order", "Signal", "context", "count_use", "recall"]
