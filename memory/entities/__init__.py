"""Entities as they were known at a moment, their names, and merges."""
