"""What the product does: ingest, review, recall, verify, timeline, what-if, erase."""
