"""The connection. The driver's errors are translated here and go no further."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, IncompleteCommit, Neo4jError

from graph.errors import BadInput, Unavailable
from graph.store.wire import sendable

T = TypeVar("T")
Rows = list[list[Any]]


class Run(Protocol):
    """Runs one query, inside a transaction or on its own."""

    def __call__(self, cypher: str, /, **parameters: Any) -> Rows: ...


class Database:
    def __init__(self, uri: str, username: str, password: str, name: str = "neo4j") -> None:
        self._name = name
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(username, password),
                connection_timeout=5,
                max_transaction_retry_time=5,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (DriverError, ValueError):
            # Not the driver's words, which repeat the address and any password in it.
            cause = "It must be like bolt://host:7687, neo4j://host or neo4j+s://host."
            raise BadInput(cause, argument="NEO4J_URI") from None
        # On a cluster, bookmarks keep a read from going back before what this process has seen.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def session(self, *, write: bool = False, fetch: int = -1) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(
                database=self._name,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                bookmark_manager=self._bookmarks,
                fetch_size=fetch,
            ) as session:
                yield session
        except (DriverError, Neo4jError) as error:
            if cause := _outage(error, self._name):
                raise Unavailable(cause) from error
            raise

    def read(self, cypher: str, /, **parameters: Any) -> Rows:
        return self._read(cypher, parameters, leader=False)

    def read_latest(self, cypher: str, /, **parameters: Any) -> Rows:
        """Asks a cluster's leader, which has what other processes have committed.

        Its bookmark then holds later reads back until their server has caught up.
        """
        return self._read(cypher, parameters, leader=True)

    def _read(self, cypher: str, parameters: dict[str, Any], *, leader: bool) -> Rows:
        try:
            return self._alone(cypher, parameters, write=leader)
        except Unavailable:
            # The first use of a connection that died while idle fails, and clears the pool.
            return self._alone(cypher, parameters, write=leader)

    def run(self, cypher: str, /, **parameters: Any) -> Rows:
        """A write outside any transaction of ours, as schema changes and batched deletes need."""
        return self._alone(cypher, parameters, write=True)

    def write(self, work: Callable[[Run], T]) -> T:
        """Does the work in one transaction. It may be run again, so it must only compute."""

        def in_transaction(tx: neo4j.ManagedTransaction) -> T:
            def run(cypher: str, /, **parameters: Any) -> Rows:
                return tx.run(_current(cypher), sendable(parameters)).values()

            return work(run)

        with self.session(write=True) as session:
            return session.execute_write(in_transaction)

    def _alone(self, cypher: str, parameters: dict[str, Any], *, write: bool) -> Rows:
        with self.session(write=write) as session:
            return session.run(_current(cypher), sendable(parameters)).values()


def _outage(error: DriverError | Neo4jError, database: str) -> str | None:
    """What to tell the caller, if the fault lies with the server and not with the query."""
    if isinstance(error, AuthError):
        return "Neo4j refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
    if isinstance(error, IncompleteCommit):
        return (
            "Neo4j went away during the commit, so the write is either whole or absent. "
            "Send it again: that adds no duplicate."
        )
    if isinstance(error, DriverError):
        return f"Neo4j does not answer ({type(error).__name__}). Try again shortly."
    name = (error.code or "").rpartition(".")[2]
    if name == "DatabaseNotFound":
        return f"Neo4j has no database {database!r}. Check NEO4J_DATABASE."
    if "OutOfMemory" in name:
        return "Neo4j is out of memory. Send less at once, or raise ERSTWHILE_NEO4J_HEAP."
    if error.is_retryable() or name.startswith(("TransactionTimedOut", "Terminated", "LockClient")):
        return f"Neo4j could not finish this ({name}). Try again shortly."
    return None


def _current(cypher: str) -> str:
    return f"CYPHER 25 {cypher}"
