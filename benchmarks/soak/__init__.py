"""A long trial of what must always hold: under kills, and on generated histories."""
