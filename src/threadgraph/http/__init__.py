"""The HTTP service: a JSON API, MCP and the explorer, behind one guard."""
