"""Trains the judge on the examples here, and measures it."""
