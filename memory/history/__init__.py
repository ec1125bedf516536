"""What was believed and why, and changes to one memory by its id."""
