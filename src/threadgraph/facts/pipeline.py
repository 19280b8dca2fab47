"""Running an extractor over texts, for the graph and for riptide's files alike."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from threadgraph.domain.claims import DOCUMENT_LABEL, Claim
from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.errors import ModelError
from threadgraph.facts.extractors import Extractor
from threadgraph.results import recall_format
from threadgraph.results.reports import ConsolidationReport
from threadgraph.text.notices import Progress
from threadgraph.values.batching import batches


class SourceText(NamedTuple):
    """An entry or an episode, as the extractor gets it."""

    key: str
    id: str
    content_hash: str
    instant: int
    text: str
    label: str = ""
    """What the extractor reads before the text. It is in no quote."""


Extracted = Sequence[tuple[SourceText, list[Claim]]]


def extract(
    keys: Sequence[str],
    load: Callable[[Sequence[str]], Sequence[SourceText]],
    keep: Callable[[Extracted], None],
    extractor: Extractor,
    progress: Progress,
) -> ConsolidationReport:
    """Read these sources a batch at a time. One that the extractor fails on stays unread."""
    report = ConsolidationReport()
    for done, batch in enumerate(batches(keys, extractor.batch_size)):
        progress("Consolidating", done * extractor.batch_size, len(keys))
        texts = load(batch)
        found = extractor.read([e.label + recall_format.without_recalled(e.text) for e in texts])
        successes = []
        for text, said in zip(texts, found, strict=True):
            if isinstance(said, ModelError):
                report.failed.append(f"{text.id}: {said}")
            else:
                successes.append((text, [_unlabelled(claim, text.label) for claim in said]))
        keep(successes)
        report.extracted += len(successes)
        if any(isinstance(reading, ModelUnavailableError) for reading in found):
            break
    progress("Consolidating", len(keys), len(keys))
    return report


def _unlabelled(claim: Claim, label: str) -> Claim:
    def bare(text: str) -> str:
        return text.removeprefix(label).removeprefix(label.removeprefix(DOCUMENT_LABEL))

    return claim._replace(subject=bare(claim.subject), quote=bare(claim.quote))
