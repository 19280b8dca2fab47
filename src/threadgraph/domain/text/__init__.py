"""Pure functions on prose: terms, passages and extracts."""
