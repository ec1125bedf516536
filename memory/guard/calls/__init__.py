"""Checks a tool call: finds the statements that its arguments rest on, and verifies those.

Likeness picks the statements. Every verdict is the guard's own, on a source's words.
"""
