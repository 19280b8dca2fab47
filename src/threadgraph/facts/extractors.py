"""Extractors as consolidation sees them: a name, and a way to read texts."""

import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from threadgraph.domain.claims import Claim
from threadgraph.enrich.models import Models
from threadgraph.errors import InputError, ModelError
from threadgraph.system import cores
from threadgraph.system.pool import ProcessPool
from threadgraph.values import limits

if TYPE_CHECKING:
    from threadgraph.facts.triple_extractor import TripleExtractor

Reading = list[Claim] | ModelError

_CHARACTERS_A_PROCESS = 400_000
"""With less text than this for each process, starting one costs more than it saves."""


@dataclass(frozen=True)
class Extractor:
    name: str
    read: Callable[[Sequence[str]], Sequence[Reading]]
    is_costly: bool = False
    """If it is costly, "no facts here" is mirrored too, so that no teammate pays for it again."""
    batch_size: int = 1000


def by_rules(processes: int) -> Extractor:
    from threadgraph.facts.extraction import rules

    pool = ProcessPool(processes)

    def read(texts: Sequence[str]) -> Sequence[Reading]:
        count = max(min(processes, sum(map(len, texts)) // _CHARACTERS_A_PROCESS), 1)
        found = [list[Claim]()] * len(texts)
        for at, claims in enumerate(pool.map(_claims, [texts[at::count] for at in range(count)])):
            found[at::count] = claims
        return found

    return Extractor(f"rules/{rules.RULES_VERSION}", read)


def _claims(texts: Sequence[str]) -> list[list[Claim]]:
    from threadgraph.facts.extraction import rules

    return [*map(rules.extract_claims, texts)]


def adapted(extractor: "TripleExtractor") -> Extractor:
    """Wrap an async extractor. It gets its own thread, as the caller may be in an event loop."""
    import asyncio

    extract = getattr(extractor, "extract_or_raise", extractor.extract)

    async def claims_in(text: str) -> list[Claim]:
        found = await extract(text)
        parts = (
            (t.subject, t.predicate, t.object, getattr(t, "quote", "") or text[:300]) for t in found
        )
        return [Claim(*map(limits.replace_unstorable, each)) for each in parts]

    # One loop for every batch, as a gateway's connections belong to the loop that opened them.
    loop = asyncio.new_event_loop()
    read = partial(_on_threads, lambda text: loop.run_until_complete(claims_in(text)), 1, wait=True)
    weakref.finalize(read, loop.close)
    family, version = type(extractor).__name__, str(getattr(extractor, "version", ""))
    name = f"{family}/{version}" if version else family
    return Extractor(name, read, is_costly=True, batch_size=200)


def chosen(models: Models, name: "str | TripleExtractor") -> Extractor:
    if not isinstance(name, str):
        return adapted(name)
    if name.lower() == "rules":
        return by_rules(cores.usable())
    if name.lower() != "llm":
        raise InputError(f"The extractor must be rules or llm, not {name[:80]!r}.")
    if (chat := models.chat) is None:
        raise InputError(
            "The llm extractor needs a chat model. "
            "Set THREADGRAPH_LLM_API_BASE and THREADGRAPH_LLM_MODEL."
        )
    from threadgraph.facts import llm_extraction

    workers = models.chat_workers
    read = partial(_on_threads, partial(llm_extraction.extract_claims, chat), workers, wait=False)
    return Extractor("llm", read, is_costly=True, batch_size=workers * 4)


def _on_threads(
    extract: Callable[[str], list[Claim]], workers: int, texts: Sequence[str], *, wait: bool
) -> list[Reading]:
    """With `wait`, an interruption lets the texts that are under way finish first."""

    def read(text: str) -> Reading:
        try:
            return extract(text) if text.strip() else []
        except ModelError as error:
            return error

    pool = ThreadPoolExecutor(workers)
    try:
        return list(pool.map(read, texts))
    finally:
        pool.shutdown(wait=wait, cancel_futures=True)
