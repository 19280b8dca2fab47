"""The commands that serve HTTP."""
