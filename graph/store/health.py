"""What the server says of itself."""

import re

from graph.errors import Unavailable
from graph.store.database import Database
from graph.store.migrations import ADDITIONS, MIGRATIONS, index_name

# The first release whose vector index can filter on a list of scopes.
OLDEST_RELEASE = (2026, 6)


def server_version(database: Database) -> tuple[str, str]:
    """Its version and edition, asked in words that a server without Cypher 25 knows too."""
    with database.session() as session:
        components = session.run("CALL dbms.components()").data()
    kernel = next(row for row in components if row["name"] == "Neo4j Kernel")
    return kernel["versions"][0], kernel["edition"]


def require_recent_server(database: Database) -> None:
    version, _ = server_version(database)
    # Aura names its versions otherwise, and is always recent.
    numbers = re.fullmatch(r"(\d+)\.(\d+)\.\d+", version)
    if numbers and (int(numbers[1]), int(numbers[2])) < OLDEST_RELEASE:
        raise Unavailable(
            f"This Neo4j is {version}. Erstwhile needs {OLDEST_RELEASE[0]}.{OLDEST_RELEASE[1]:02} "
            "or later. Upgrade it, or unset NEO4J_URI to have one installed."
        )


def index_states(database: Database) -> dict[str, str]:
    """Each index that the migrations make: ONLINE, POPULATING, FAILED or MISSING."""
    found = {row[0]: row[1] for row in database.read("SHOW INDEXES YIELD name, state")}
    statements = (statement for migration in MIGRATIONS.values() for statement in migration)
    names = filter(None, map(index_name, (*statements, *ADDITIONS)))
    return {name: found.get(name, "MISSING") for name in names}
