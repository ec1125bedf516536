"""The spaCy pipeline: what people write in, candidate claims out."""
