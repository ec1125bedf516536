"""The doors, each thin: GraphQL, MCP, chat, command line and dashboard."""

__version__ = "0.1.0"
