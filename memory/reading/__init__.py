"""Reads new sources and claims by what is known already. Writes nothing."""
