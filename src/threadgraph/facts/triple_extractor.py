"""The seam through which anyone's extractor plugs in. Its names are riptide's."""

from abc import ABC, abstractmethod

from pydantic import BaseModel


class Triple(BaseModel):
    """A negation is part of the predicate: (API, does not use, Redis)."""

    subject: str
    predicate: str
    object: str
    source: str = ""
    weight: float = 1.0
    quote: str = ""

    def key(self) -> tuple[str, str, str]:
        return self.subject.lower(), self.predicate.lower(), self.object.lower()

    def as_text(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"


class TripleExtractor(ABC):
    version: int | str = ""
    """Raise it to have every source read again. The new claims then replace the old."""

    @abstractmethod
    async def extract(self, text: str) -> list[Triple]:
        """The facts that a text states.

        Args:
            text: An entry or an episode. "Document: " and "Decision: " may stand before it.
        """
