"""A second process for heavy writes and background work, so that no read waits for either."""
