"""Tying memory to the code."""
