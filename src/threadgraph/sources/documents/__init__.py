"""Markdown, reStructuredText and AsciiDoc: parsing them, and telling decision records."""
