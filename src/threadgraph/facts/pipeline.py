"""The steps of consolidation, which are the same for the graph and for riptide's files."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from threadgraph.domain import recall_format
from threadgraph.domain.batching import batches
from threadgraph.domain.claims import DOCUMENT_LABEL, Claim
from threadgraph.domain.reports import ConsolidationReport
from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.errors import ModelError
from threadgraph.facts.extractors import Extractor


class SourceText(NamedTuple):
    """An entry or an episode, as the extractor gets it."""

    key: str
    id: str
    content_hash: str
    instant: int
    text: str
    label: str = ""
    """What the extractor reads before the text. It is in no quote."""


class FactStore(Protocol):
    """Somewhere that episodes and facts are kept: the graph, or riptide's files."""

    def unread(self) -> Sequence[str]:
        """The keys of the episodes that the extractor has not read as they are now."""

    def texts(self, keys: Sequence[str]) -> Sequence[SourceText]: ...

    def add_evidence(self, extracted: Sequence[tuple[SourceText, list[Claim]]]) -> None:
        """Keep what each episode says. Adding the same again changes nothing."""

    def finish(self) -> ConsolidationReport:
        """Drop the facts that have no evidence left, and make the rest recallable."""


def consolidate(
    fact_store: FactStore, extractor: Extractor, progress: Callable[[str, int, int], None]
) -> ConsolidationReport:
    """An episode that the extractor fails on stays unread, and nothing is removed for it."""
    unread = fact_store.unread()
    extracted, failed = 0, []
    for done, keys in enumerate(batches(unread, extractor.batch_size)):
        progress("Consolidating", done * extractor.batch_size, len(unread))
        texts = fact_store.texts(keys)
        found = extractor.read([e.label + recall_format.without_recalled(e.text) for e in texts])
        pairs = list(zip(texts, found, strict=True))
        successes = [
            (text, [_unlabelled(claim, text.label) for claim in said])
            for text, said in pairs
            if isinstance(said, list)
        ]
        fact_store.add_evidence(successes)
        extracted += len(successes)
        failed += [f"{text.id}: {error}" for text, error in pairs if isinstance(error, ModelError)]
        if any(isinstance(reading, ModelUnavailableError) for reading in found):
            break
    progress("Consolidating", len(unread), len(unread))
    return fact_store.finish().model_copy(update={"extracted": extracted, "failed": failed})


def _unlabelled(claim: Claim, label: str) -> Claim:
    def bare(text: str) -> str:
        return text.removeprefix(label).removeprefix(label.removeprefix(DOCUMENT_LABEL))

    return claim._replace(subject=bare(claim.subject), quote=bare(claim.quote))
