"""Text and files in, candidate assertions out. Knows no database."""
