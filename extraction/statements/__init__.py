"""Cuts a text into statements: sentences, list items and table rows, each with its context."""
