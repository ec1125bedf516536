"""Numbered changes to the stored format. A released migration is never edited: add another.

Every statement may be run twice, so an interrupted or concurrent start is harmless.
"""

import re
from collections import defaultdict

from neo4j.exceptions import ClientError

from graph.errors import Conflict
from graph.store.database import Database

INDEXES: dict[str, list[str]] = defaultdict(list)
"""By label, the properties that follow `space` in each index below. Queries seek by these."""


def _index(label: str, *properties: str) -> str:
    INDEXES[label].append(", ".join(properties))
    name = "_".join((label.lower(), *properties))
    columns = ", ".join(f"n.{column}" for column in ("space", *properties))
    return f"CREATE INDEX {name} IF NOT EXISTS FOR (n:{label}) ON ({columns})"


def _unique(label: str, *properties: str) -> str:
    if properties[0] == "space":
        INDEXES[label].append(", ".join(properties[1:]))
    columns = ", ".join(f"n.{column}" for column in properties)
    return (
        f"CREATE CONSTRAINT {label.lower()}_unique IF NOT EXISTS "
        f"FOR (n:{label}) REQUIRE ({columns}) IS UNIQUE"
    )


MIGRATIONS: dict[int, list[str]] = {
    1: [
        _unique("Migration", "number"),
        _unique("Workspace", "name"),
        _unique("AccessKey", "sha256"),
        _unique("Entity", "space", "id"),
        _index("Entity", "recorded_at"),
        _index("Name", "id"),
        _index("Name", "key"),
        _unique("Source", "space", "id"),
        _index("Source", "recorded_at"),
        _index("Source", "thread", "stated_at"),
        _index("Source", "record", "stated_at"),
        _index("Pending", "id"),
        _index("Pending", "recorded_at"),
        _index("Passage", "id"),
        _index("Passage", "source_id"),
        _index("Passage", "turn"),
        _index("Passage", "recorded_at"),
        _index("Assertion", "id"),
        _index("Assertion", "source_id"),
        _index("Assertion", "slot", "loaded_until"),
        _index("Assertion", "person"),
        _index("Candidate", "id"),
        _index("Candidate", "source_id"),
        _index("Candidate", "recorded_at"),
        _index("Candidate", "subject", "recorded_at"),
        _index("Flag", "id"),
        _index("Flag", "recorded_at"),
        _index("Review", "id"),
        _index("Review", "source_id"),
        _index("Review", "recorded_at"),
        _index("Version", "id"),
        _index("Version", "slot"),
        _index("Version", "claim_key"),
        _index("Version", "replaced_by"),
        _index("Version", "successor"),
        _index("Version", "recorded_at"),
        _index("Version", "subject", "recorded_at"),
        _index("Version", "object", "recorded_at"),
        _index("Version", "contested_from"),
        _unique("Use", "space", "id"),
        _index("LoggedVerdict", "id"),
        _index("LoggedVerdict", "memory_id"),
        _index("LoggedVerdict", "check"),
        _index("LoggedVerdict", "recorded_at"),
        _index("Policy", "id"),
        _index("Policy", "recorded_at"),
        _index("Erasure", "id"),
        _index("Erasure", "recorded_at"),
        _index("Merge", "id"),
        _index("Merge", "recorded_at"),
        """CREATE FULLTEXT INDEX name_words IF NOT EXISTS
        FOR (n:Name) ON EACH [n.space, n.key]""",
        """CREATE FULLTEXT INDEX search_words IF NOT EXISTS
        FOR (n:Searchable) ON EACH [n.space, n.search_text]
        OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}""",
        """CREATE VECTOR INDEX search_vectors IF NOT EXISTS
        FOR (n:Searchable) ON n.embedding
        WITH [n.space, n.recorded_at, n.superseded_at, n.valid_from, n.valid_to,
            n.created_at, n.stated_at, n.type, n.system]
        OPTIONS {indexConfig: {
            `vector.dimensions`: 384,
            `vector.similarity_function`: 'cosine',
            `vector.quantization.type`: 'none'}}""",
    ],
    2: [
        _index("Unjudged", "id"),
        _index("Unjudged", "recorded_at"),
        "CREATE INDEX unjudged_stated_at IF NOT EXISTS FOR (n:Unjudged) ON n.stated_at",
    ],
}

# Indexes that an earlier release can pass over. These take no number, so that it can still open
# the database.
ADDITIONS = [
    _unique("Connector", "id"),
    _index("Assertion", "source_id", "span_start"),
    _index("SyncMark", "id"),
    _index("SyncMark", "collection", "written_at"),
]


def migrate(database: Database) -> list[int]:
    """Brings the database up to date, and returns the numbers of the migrations that it ran."""
    done = {number for (number,) in database.run("MATCH (m:Migration) RETURN m.number")}
    if done - MIGRATIONS.keys():
        raise Conflict(
            f"This database has format {max(done)}, from a later Erstwhile; this one knows formats "
            f"up to {max(MIGRATIONS)}. Upgrade Erstwhile."
        )
    due = sorted(MIGRATIONS.keys() - done)
    for number in due:
        for statement in MIGRATIONS[number]:
            _create(database, statement)
        database.run("CALL db.awaitIndexes(600)")
        database.run("MERGE (:Migration {number: $number})", number=number)
    _add_what_is_missing(database)
    return due


def _create(database: Database, statement: str) -> None:
    try:
        database.write(lambda run: run(statement))
    except ClientError as error:
        # IF NOT EXISTS does not cover another process that makes it at the same moment.
        if not (error.code or "").endswith("EquivalentSchemaRuleAlreadyExists"):
            raise


def index_name(statement: str) -> str | None:
    created = re.search(r"(?:INDEX|CONSTRAINT) (\w+) IF NOT EXISTS", statement)
    return created[1] if created else None


def _add_what_is_missing(database: Database) -> None:
    ready = database.run("SHOW INDEXES YIELD name, state WHERE state = 'ONLINE' RETURN name")
    missing = [statement for statement in ADDITIONS if [index_name(statement)] not in ready]
    for statement in missing:
        _create(database, statement)
    if missing:
        database.run("CALL db.awaitIndexes(600)")
