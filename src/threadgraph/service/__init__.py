"""Serving the library to agents and browsers: MCP and HTTP."""
