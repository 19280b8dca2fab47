"""Our two extractors behind riptide's interface."""

from typing import Any, Protocol

from pydantic import BaseModel

from threadgraph.domain.claims import Claim
from threadgraph.errors import ModelError
from threadgraph.facts import llm_extraction
from threadgraph.facts.triple_extractor import Triple, TripleExtractor


class GatewayMessage(BaseModel):
    role: str
    content: str


class Gateway(Protocol):
    async def complete(self, *, model: str, messages: list[GatewayMessage]) -> Any:
        """Returns something with a `content`."""


class RuleTripleExtractor(TripleExtractor):
    """Finds triples by rules, so it is deterministic and needs no network."""

    def __init__(self) -> None:
        from threadgraph.facts.extraction import rules

        self.version = rules.RULES_VERSION
        self._extract_claims = rules.extract_claims

    async def extract(self, text: str) -> list[Triple]:
        """The facts that a text states.

        Args:
            text: English markdown.
        """
        return _as_triples(self._extract_claims(text))


class LLMTripleExtractor(TripleExtractor):
    """Asks a model, and drops each triple that the text does not support."""

    def __init__(self, gateway: Gateway, *, model: str) -> None:
        """Use a chat model.

        Args:
            gateway: Sends messages to it.
            model: Its name.
        """
        self.gateway = gateway
        self.model = model

    async def extract(self, text: str) -> list[Triple]:
        """An answer that is not a list of triples gives none, as in riptide.

        Args:
            text: What to read.
        """
        try:
            return await self.extract_or_raise(text)
        except ModelError:
            return []

    async def extract_or_raise(self, text: str) -> list[Triple]:
        """Consolidation prefers this, so that a bad answer is never taken for "no facts".

        Args:
            text: What to read.
        """
        messages = [
            GatewayMessage(role="system", content=llm_extraction.SYSTEM_PROMPT),
            GatewayMessage(role="user", content=text),
        ]
        reply = await self.gateway.complete(model=self.model, messages=messages)
        return _as_triples(
            llm_extraction.parse_claims(str(reply.content or ""), text, find_quotes=True)
        )


def _as_triples(claims: list[Claim]) -> list[Triple]:
    return [
        Triple(subject=c.subject, predicate=c.predicate, object=c.object, quote=c.quote)
        for c in claims
    ]
