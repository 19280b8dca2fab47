"""The history of the code: how its lines and definitions changed, and what was undone."""
