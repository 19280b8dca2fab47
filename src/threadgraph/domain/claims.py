"""What an extractor finds in a text."""

from typing import NamedTuple


class Claim(NamedTuple):
    """One statement. A negation is part of the predicate: (API, does not use, Redis)."""

    subject: str
    predicate: str
    object: str
    quote: str
    """The stretch of the source, verbatim, that says so."""
