"""The learned models: fetching them, and running them. Each stands behind one interface."""
