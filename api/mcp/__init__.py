"""The Model Context Protocol, over streamable HTTP. `erstwhile mcp` relays stdio to it."""
