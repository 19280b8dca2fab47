"""Which entries are decisions, what they replace, and whether they still hold. Pure."""
