"""The consolidation algorithm, apart from where episodes and facts are kept."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from threadgraph.errors import ModelError
from threadgraph.inference.failures import ModelUnavailableError
from threadgraph.knowledge import recall_format
from threadgraph.knowledge.extractors import Extractor
from threadgraph.model.claims import Claim
from threadgraph.model.reports import ConsolidationReport
from threadgraph.store.graph import batches


class Episode(NamedTuple):
    key: str
    id: str
    wording: str
    instant: int
    text: str
    label: str = ""
    """What the extractor reads before the text. It is in no quote."""


class Mind(Protocol):
    """Somewhere that episodes and facts are kept: the graph, or riptide's files."""

    def unread(self) -> Sequence[str]:
        """The keys of the episodes that the extractor has not read in today's wording."""

    def episodes(self, keys: Sequence[str]) -> Sequence[Episode]: ...

    def learn(self, readings: Sequence[tuple[Episode, list[Claim]]]) -> None:
        """Keep what each episode says. Learning the same again changes nothing."""

    def settle(self) -> ConsolidationReport:
        """Drop the facts that have no evidence left, and make the rest recallable."""


def consolidate(
    mind: Mind, extractor: Extractor, progress: Callable[[str, int, int], None]
) -> ConsolidationReport:
    """An episode that the extractor fails on stays unread, and nothing is removed for it."""
    unread = mind.unread()
    extracted, failed = 0, []
    for done, keys in enumerate(batches(unread, extractor.batch_size)):
        progress("Consolidating", done * extractor.batch_size, len(unread))
        episodes = mind.episodes(keys)
        found = extractor.read([e.label + recall_format.without_recalled(e.text) for e in episodes])
        pairs = list(zip(episodes, found, strict=True))
        readings = [
            (
                episode,
                [each._replace(quote=each.quote.removeprefix(episode.label)) for each in said],
            )
            for episode, said in pairs
            if isinstance(said, list)
        ]
        mind.learn(readings)
        extracted += len(readings)
        failed += [
            f"{episode.id}: {error}" for episode, error in pairs if isinstance(error, ModelError)
        ]
        if any(isinstance(reading, ModelUnavailableError) for reading in found):
            break
    progress("Consolidating", len(unread), len(unread))
    return mind.settle().model_copy(update={"extracted": extracted, "failed": failed})
