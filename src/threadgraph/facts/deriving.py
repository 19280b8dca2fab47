"""Where facts are made: Fact and Entity nodes, derived from the journal's evidence."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from threadgraph.domain import journal, records, sources
from threadgraph.domain.claims import Claim
from threadgraph.domain.facts import FactSummary, Observation
from threadgraph.domain.records import Record
from threadgraph.facts import beliefs, endings, loading
from threadgraph.facts.identity import Name, Overrides, name_of
from threadgraph.storage.falkordb import evidence_queries, journal_queries
from threadgraph.storage.falkordb.evidence_queries import (
    Assertion,
    Evidence,
    NewAssertion,
    NewEntity,
    Weight,
)
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import terms
from threadgraph.values.batching import batches


def derive_facts(
    graph: Graph, arrived: Collection[str], forgotten: Sequence[str], *, has_given: bool
) -> None:
    """Bring the facts up to date with these new, reworded and forgotten nodes.

    `has_given` says that one may come with its writer's facts.
    """
    counts = graph.counts().nodes
    if not (counts["Note"] or counts["Fact"] or has_given):
        return
    if forgotten:
        evidence_queries.drop_sources(graph, forgotten)
    overrides = loading.overrides(graph)
    # Other branches' too: the facts of one that just left the checkout must be derived again.
    events = journal_queries.overrides(graph, unmerged_too=True)
    changed = {node_id for node_id in arrived if node_id.startswith(("entry:", "record:"))}
    changed |= _follow_overrides(graph, events, arrived)
    for batch in batches(sorted(changed), 500):
        if found := evidence_queries.evidence(graph, batch):
            evidence_queries.replace_assertions(graph, *_plan_assertions(found, overrides))
    for batch in batches(evidence_queries.unweighed(graph), 500):
        said = evidence_queries.assertions(graph, batch)
        by_fact = {key: list(group) for key, group in groupby(said, lambda each: each.fact_id)}
        weights = (_weigh(fact_id, by_fact.get(fact_id, []), overrides) for fact_id in batch)
        evidence_queries.save_weights(graph, weights)
    if forgotten:
        evidence_queries.prune(graph)
    evidence_queries.name_entities(graph)


def _follow_overrides(graph: Graph, events: list[Record], arrived: Collection[str]) -> set[str]:
    """Flag the facts that new retractions bear on. Returns the sources that new aliases do."""
    new = [event for event in events if event.id in arrived]
    aliases = [event.line for event in events if event.kind in journal.NAMINGS] if new else []
    keys = sorted(
        {name_of(line[side]).index_key for line in aliases for side in ("alias", "entity")}
    )
    retractions = (event for event in new if event.kind in (journal.RETRACT, journal.REINSTATE))
    if claims := [claim for event in retractions for claim in event.line["claims"]]:
        evidence_queries.flag_overridden(graph, claims)
    if any(event.kind in journal.NAMINGS for event in new):
        return evidence_queries.sources_about(graph, keys)
    return set()


def _plan_assertions(
    found: Iterable[Evidence], overrides: Overrides
) -> tuple[dict[str, list[str]], list[NewEntity], list[NewAssertion]]:
    """Each source's extraction marks, the entities that it names, and what it asserts."""
    marks, assertions = {}, []
    names: dict[str, Name] = {}
    for key, content_hash, events, given in found:
        current = [event for event in events if event.line["of"] == content_hash]
        marks[key] = sorted(
            {f"{event.line['extractor'].partition('@')[0]}:{content_hash}" for event in current}
        )
        claims = (claim for event in _newest(current) for claim in journal.claims_in(event))
        own = {fact.fact_id: (fact, claim) for fact, claim in overrides.final_claims(given)}
        taken = {*own, *map(beliefs.opposite, own)}
        extracted = (
            each for each in overrides.final_claims(claims) if each[0].fact_id not in taken
        )
        for fact, claim in [*own.values(), *extracted]:
            ends = fact.subject.index_key, fact.object.index_key
            names.update(zip(ends, (fact.subject, fact.object), strict=True))
            said = claim._replace(subject=fact.subject.label, object=fact.object.label)
            assertions.append(
                NewAssertion(key, fact.fact_id, *ends, said, fact.stated, fact.fact_id in own)
            )
    entities = [
        NewEntity(key, name.node_id, terms.query_terms(name.label)) for key, name in names.items()
    ]
    return marks, entities, assertions


def _newest(evidence: list[Record]) -> list[Record]:
    """The evidence from the newest version of each extractor."""
    versions = {event.id: journal.extractor_version(event.line["extractor"]) for event in evidence}
    newest = dict(sorted(versions.values())).items()
    return [event for event in records.in_order(evidence) if versions[event.id] in newest]


def _weigh(fact_id: str, found: list[Assertion], overrides: Overrides) -> Weight:
    if not found:
        return Weight(fact_id)
    # It is spelt as its most widely shared source does, since it may be shown without the others.
    first = min(found, key=lambda e: (e.local_kind == sources.CONVERSATION, bool(e.local_kind)))
    observations = list({each.source: _observation(each, overrides) for each in found}.values())
    # Retracting an extracted duplicate, such as a plural, does not retract what a writer gave.
    stating = [each for each in found if each.is_given] or found
    retracted_at = overrides.retracted_at([fact_id, *(each.stated for each in stating)])
    predicate = re.sub(r"\bnow | now\b", "", first.predicate)
    fact = FactSummary(fact_id, first.subject, predicate, first.object, retracted_at)
    is_private = first.local_kind == sources.CONVERSATION
    return Weight(fact_id, len(found), fact.seen_in(observations), observations, is_private)


def _observation(said: Assertion, overrides: Overrides) -> Observation:
    claim = Claim(said.subject, said.predicate, said.object, said.quote)
    rival, ends = overrides.rival_of(said.fact_id, claim), endings.ended_by(claim, overrides)
    return Observation(
        said.instant, said.source, said.quote, rival, ends, said.is_given, said.reason
    )
