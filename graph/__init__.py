"""Clocks, claims and rules (all pure), the Neo4j store, and the managed local Neo4j."""
