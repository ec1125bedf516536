"""The connection. The driver's errors are translated here and go no further."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, TransientError

from graph.errors import Unavailable

T = TypeVar("T")
Rows = list[list[Any]]


class Run(Protocol):
    """Runs one query, inside a transaction or on its own."""

    def __call__(self, cypher: str, /, **parameters: Any) -> Rows: ...


class Database:
    def __init__(self, uri: str, username: str, password: str, name: str = "neo4j") -> None:
        self._name = name
        self._driver = neo4j.GraphDatabase.driver(
            uri,
            auth=(username, password),
            connection_timeout=5,
            max_transaction_retry_time=5,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
        # On a cluster, bookmarks keep a read from going back before what this process has seen.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def session(self, *, write: bool = False) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(
                database=self._name,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                bookmark_manager=self._bookmarks,
                fetch_size=-1,
            ) as session:
                yield session
        except AuthError as error:
            raise Unavailable("Neo4j refused the username or password.") from error
        except (DriverError, TransientError) as error:
            cause = error.code if isinstance(error, Neo4jError) else type(error).__name__
            raise Unavailable(f"Neo4j does not answer ({cause}). Try again shortly.") from error

    def read(self, cypher: str, /, **parameters: Any) -> Rows:
        try:
            return self._alone(cypher, parameters, write=False)
        except Unavailable:
            # The first use of a connection that died while idle fails, and clears the pool.
            return self._alone(cypher, parameters, write=False)

    def run(self, cypher: str, /, **parameters: Any) -> Rows:
        """A write outside any transaction of ours, as schema changes and batched deletes need."""
        return self._alone(cypher, parameters, write=True)

    def write(self, work: Callable[[Run], T]) -> T:
        """Does the work in one transaction. It may be run again, so it must only compute."""

        def in_transaction(tx: neo4j.ManagedTransaction) -> T:
            def run(cypher: str, /, **parameters: Any) -> Rows:
                return tx.run(_current(cypher), parameters).values()

            return work(run)

        with self.session(write=True) as session:
            return session.execute_write(in_transaction)

    def _alone(self, cypher: str, parameters: dict[str, Any], *, write: bool) -> Rows:
        with self.session(write=write) as session:
            return session.run(_current(cypher), parameters).values()


def _current(cypher: str) -> str:
    return f"CYPHER 25 {cypher}"
