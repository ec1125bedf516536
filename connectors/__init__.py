"""One module for each system that can be kept in sync. None of them knows a database."""

from importlib import import_module

from connectors.base import Connector

# Each is imported only when it is used.
TYPES = {
    "discord": "connectors.discord:Discord",
    "folder": "connectors.folder:Folder",
    "git": "connectors.git:Git",
    "github": "connectors.github:GitHub",
    "imap": "connectors.imap:Imap",
    "slack": "connectors.slack:Slack",
}


def type_named(name: str) -> type[Connector]:
    module, attribute = TYPES[name].split(":")
    found: type[Connector] = getattr(import_module(module), attribute)
    return found
