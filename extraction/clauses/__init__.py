"""Splits sentences into clauses, and marks how each is meant and when it holds."""
