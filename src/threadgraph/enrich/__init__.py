"""Summaries and embeddings: derived data that a write never waits for."""
