"""The library's verbs as MCP tools. `server.build` makes the server."""
