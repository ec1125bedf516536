"""Keeps workspaces current from the systems that the operator has connected."""
