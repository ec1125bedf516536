"""The doors, each thin: GraphQL, MCP, chat, command line and dashboard."""
