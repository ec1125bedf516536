"""Keeping a workspace: export and restore, integrity, keys, policy, status and the demo."""
