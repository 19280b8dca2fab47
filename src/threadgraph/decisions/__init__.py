"""Listing decisions, and finding those that are on the same subject."""
