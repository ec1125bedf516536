"""Everything that touches Neo4j: the declared shape, migrations and every line of Cypher."""
