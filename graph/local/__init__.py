"""The managed Neo4j: installed into the cache folder, and run as a child process on loopback."""

from graph.local.config import Options
from graph.local.jars import NEO4J_VERSION
from graph.local.server import FolderInUse, LocalNeo4j, Login, running_login

__all__ = ["NEO4J_VERSION", "FolderInUse", "LocalNeo4j", "Login", "Options", "running_login"]
