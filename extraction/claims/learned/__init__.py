"""Relations in formal prose, by two small trained classifiers. Importing registers the factory."""

from extraction.claims.learned.component import LearnedRelations, Name, Relation

__all__ = ["LearnedRelations", "Name", "Relation"]
