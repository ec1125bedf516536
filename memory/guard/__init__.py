"""Verdicts on what an agent is about to say or do, and the log of them."""
