"""Reads a statement that is to be verified."""
