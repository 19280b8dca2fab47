"""Pure functions on text: terms, extracts, citations, credentials and messages."""
