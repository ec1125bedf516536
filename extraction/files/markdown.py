"""Writes the Markdown that formats without any are stored as."""

from collections.abc import Sequence


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
    width = max(map(len, rows))
    cells = [[" ".join(cell.split()).replace("|", "/") for cell in row] for row in rows]
    lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells]
    return "\n".join([lines[0], f"|{' --- |' * width}", *lines[1:]])
