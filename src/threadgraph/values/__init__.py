"""Ids, instants, topics and limits: the small values that every package uses."""
