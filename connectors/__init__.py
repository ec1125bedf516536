"""One module for each system that can be kept in sync. None of them knows a database."""

from importlib import import_module

from connectors.base import Connector

# Each is imported only when it is used.
TYPES = {
    "folder": "connectors.folder:Folder",
    "git": "connectors.git:Git",
}


def type_named(name: str) -> type[Connector]:
    module, attribute = TYPES[name].split(":")
    found: type[Connector] = getattr(import_module(module), attribute)
    return found
