"""Alerts: what happened in a workspace, sent to the destinations that the operator names.

They are read from the history, behind the writes, so none slows a write or is lost in a crash.
"""
