"""What an extractor finds in a text."""

from typing import NamedTuple

DOCUMENT_LABEL, DECISION_LABEL = "Document: ", "Decision: "
"""These go before a text, in this order, to tell an extractor what it is reading."""


class Claim(NamedTuple):
    """One statement. A negation is part of the predicate: (API, does not use, Redis)."""

    subject: str
    predicate: str
    object: str
    quote: str
    """The stretch of the source, verbatim, that says so."""
    reason: str = ""
    """The source's words on why, such as "because it is simpler". Empty if it gives none."""
