"""The command that serves MCP."""
