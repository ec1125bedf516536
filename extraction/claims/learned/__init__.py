"""Relations in formal prose, by two small trained classifiers."""
