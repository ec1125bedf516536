"""Speed beside the peers, on one generated history. docs/speed.md gives the method."""
