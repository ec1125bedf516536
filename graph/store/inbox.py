"""Finds pending sources across workspaces."""

from graph.clocks import FOREVER
from graph.store.database import Run


def scopes_with_pending(run: Run) -> list[tuple[str, str]]:
    """Pairs of a workspace's name and a scope."""
    rows = run(
        """MATCH (n:Pending) WHERE n.superseded_at = $forever
        RETURN DISTINCT n.workspace, n.scope ORDER BY n.workspace, n.scope""",
        forever=FOREVER,
    )
    return [(workspace, scope) for workspace, scope in rows]
