"""The commands that tie memory to the code."""
