"""Coding agents' transcripts: a reader for each client."""
