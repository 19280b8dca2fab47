"""Reading facts and entities from the graph."""

from collections.abc import Sequence
from typing import NamedTuple

from threadgraph.domain.facts import FactSummary, Observation
from threadgraph.domain.records import decode_all
from threadgraph.storage.falkordb.graph import Graph


class Facts(NamedTuple):
    summaries: list[FactSummary]
    observations: dict[str, list[Observation]]
    """Each fact's observations, by its id. It is empty unless `quoted` asked for them."""


class Quoted(NamedTuple):
    entry_id: str
    fact_id: str
    quote: str


def all_facts(graph: Graph, *, quoted: bool) -> Facts:
    return _facts(*graph.row("facts/all_facts", quoted=quoted))


def about(graph: Graph, entity_key: str, *, quoted: bool) -> Facts:
    return _facts(*graph.row("facts/facts_about", key=entity_key, quoted=quoted))


def by_id(graph: Graph, fact_ids: Sequence[str], *, quoted: bool) -> Facts:
    return _facts(*graph.row("facts/facts_by_id", ids=fact_ids, quoted=quoted))


def enders(graph: Graph) -> Facts:
    """The facts that, by some source's words, put an end to other facts."""
    return _facts(*graph.row("facts/enders"))


def existing(graph: Graph, fact_ids: Sequence[str]) -> set[str]:
    """Those of the ids that have a node, even one that has lost its evidence."""
    return set(graph.value("facts/known_facts", ids=fact_ids))


def without_evidence(graph: Graph) -> set[str]:
    return set(graph.value("facts/lost_facts"))


def heaviest(graph: Graph, *, least: int, most: int) -> list[str]:
    return list(graph.value("facts/heaviest_facts", least=least, most=most))


def given(graph: Graph, most: int) -> list[str]:
    return list(graph.value("facts/given_facts", most=most))


def candidates(graph: Graph, terms: Sequence[str], most: int) -> list[str]:
    """The ids of the facts whose entities share most with a query."""
    return list(graph.value("facts/fact_candidates", terms=terms, most=most))


def stated_in(graph: Graph, entry_keys: Sequence[str]) -> list[Quoted]:
    return [Quoted(*row) for row in graph.value("facts/stated_in", keys=entry_keys)]


def entities_with_terms(graph: Graph, terms: Sequence[str], most: int) -> list[str]:
    return list(graph.value("facts/entities_with_terms", terms=terms, most=most))


def entity_names(graph: Graph) -> list[str]:
    return list(graph.value("facts/entity_names"))


def _facts(packed: list[str], observations: list[str]) -> Facts:
    summaries = [FactSummary(*row) for row in decode_all(packed)]
    seen = ([Observation(*each) for each in rows] for rows in decode_all(observations))
    return Facts(summaries, dict(zip((fact.id for fact in summaries), seen, strict=False)))
