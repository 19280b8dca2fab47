"""Noticing that a decision may replace an earlier one."""
