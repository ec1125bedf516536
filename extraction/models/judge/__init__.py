"""The judge: what one passage means for one claim, by a small cross-encoder."""
