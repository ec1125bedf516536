"""The path of a write: sources in, evidence resolved, one stamp committed, a receipt out."""
