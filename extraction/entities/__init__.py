"""Names in a text, the entities that they stand for, and the state of one reading."""
