"""Reads a tool call: its arguments, and the names and figures that it shares with a statement.

It knows nothing of what is believed. That is for `memory.guard.calls`.
"""
