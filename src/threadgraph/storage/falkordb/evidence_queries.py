"""The steps from a source's text to Fact nodes: what to extract, its evidence, and the facts."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from threadgraph.domain import journal, records
from threadgraph.domain.claims import Claim
from threadgraph.domain.facts import FactSummary, Observation
from threadgraph.domain.records import Record
from threadgraph.storage.falkordb.graph import Graph, in_steps
from threadgraph.values import times


class StoredSource(NamedTuple):
    key: str
    """An entry's key, or an episode's id."""
    id: str
    content_hash: str
    instant: int
    title: str
    body: str
    entry_type: str
    marks: list[str]
    """`<extractor>:<content hash>` for each extraction, if the source asserts anything."""
    local_kind: str | None
    """Its source kind, if it is a local entry."""
    ref: str
    """Where it was read from, such as a document's path."""


class Evidence(NamedTuple):
    source_key: str
    content_hash: str
    """The hash of the source as it is now. Some of the events may be about an earlier text."""
    events: list[Record]
    given: list[Claim]
    """The claims that its writer gave. They outlast an edit of its text."""


class NewEntity(NamedTuple):
    key: str
    id: str
    terms: list[str]


class NewAssertion(NamedTuple):
    source_key: str
    fact_id: str
    subject_key: str
    object_key: str
    claim: Claim
    stated: str
    """The id of the claim's own words, with no alias and no plural resolved."""
    is_given: bool


class Assertion(NamedTuple):
    """An ASSERTS edge. They sort by fact, and then oldest first."""

    fact_id: str
    instant: int
    source: str
    quote: str
    subject: str
    predicate: str
    object: str
    stated: str
    is_given: bool
    local_kind: str
    """Its source's kind, if that is a local entry."""
    reason: str


class Weight(NamedTuple):
    """What follows from a fact's evidence. Its weight, a count of sources, is in the summary."""

    fact_id: str
    assertions: int = 0
    summary: FactSummary | None = None
    """The fact in brief, or None if it has lost all its evidence."""
    observations: Sequence[Observation] = ()
    is_private: bool = False
    """Whether only private conversations state it."""


def unextracted(graph: Graph, extractor: str, *, again: bool, private_too: bool) -> list[str]:
    """The keys of the sources that an extractor has not read as they are now, oldest first."""
    since = graph.value("facts/extracted_until", extractor=extractor)
    since, extractor = (0, "") if again else (since, extractor)
    chosen = {"since": since, "kinds": journal.SOURCE_KINDS, "private_too": private_too}
    return list(graph.value("facts/unextracted", extractor=extractor, **chosen))


def sources(graph: Graph, keys: Sequence[str]) -> list[StoredSource]:
    return [StoredSource(*row) for row in graph.value("facts/sources", keys=keys)]


def mark_extracted(graph: Graph, marks: Mapping[str, str]) -> None:
    """Note that sources were extracted. `marks` has a mark for each source's key."""
    graph.write("facts/mark_extracted", sources=list(marks.items()))


def mark_extracted_until(graph: Graph, extractor: str, revision: int) -> None:
    graph.write("facts/mark_extracted_until", extractor=extractor, revision=revision)


def evidence(graph: Graph, node_ids: Sequence[str]) -> list[Evidence]:
    return [
        Evidence(key, content_hash, records.parse_all(lines), _given(given))
        for key, content_hash, lines, given in graph.value("facts/evidence", ids=node_ids)
    ]


def replace_assertions(
    graph: Graph,
    marks: Mapping[str, list[str]],
    entities: Iterable[NewEntity],
    new: Sequence[NewAssertion],
) -> None:
    """Replace what each source in `marks` asserts, and create the missing facts and entities."""
    graph.write(
        "facts/assert",
        sources=list(marks.items()),
        entities=list(entities),
        facts=list({a.fact_id: [a.fact_id, a.subject_key, a.object_key] for a in new}.values()),
        assertions=[
            [
                each.source_key,
                each.fact_id,
                each.claim._asdict() | {"stated": each.stated, "is_given": each.is_given},
            ]
            for each in new
        ],
    )


def assertions(graph: Graph, fact_ids: Sequence[str]) -> list[Assertion]:
    return sorted(Assertion(*row) for row in graph.value("facts/assertions", ids=fact_ids))


def unweighed(graph: Graph) -> list[str]:
    """The ids of the facts whose evidence has changed."""
    return list(graph.value("facts/unweighed"))


def save_weights(graph: Graph, weights: Iterable[Weight]) -> None:
    graph.write("facts/weigh", facts=[*map(in_steps, [_weight_row(each) for each in weights])])


def flag_overridden(graph: Graph, fact_ids: Sequence[str]) -> None:
    graph.write("facts/flag_overridden", claims=fact_ids)


def sources_about(graph: Graph, entity_keys: Sequence[str]) -> set[str]:
    return set(graph.value("facts/sources_about", keys=entity_keys))


def drop_sources(graph: Graph, node_ids: Sequence[str]) -> None:
    graph.write("facts/drop_sources", ids=node_ids)


def prune(graph: Graph) -> int:
    """Remove the facts that have no evidence. Returns how many."""
    return int(graph.write("facts/prune")[0])


def name_entities(graph: Graph) -> None:
    graph.write("facts/name_entities")


def _given(stored: str | None) -> list[Claim]:
    """The claims that a writer gave. A hand edit may have left some malformed, and those go."""
    listed = json.loads(stored or "[]")
    claims = []
    for each in listed if isinstance(listed, list) else ():
        match each:
            case [str(subject), str(predicate), str(value)]:
                claims.append(Claim(subject, predicate, value, " ".join(each)))
    return claims


def _weight_row(weight: Weight) -> dict[str, Any]:
    row = {"id": weight.fact_id, "asserted": weight.assertions}
    if (fact := weight.summary) is None:
        return row | {"weight": 0, "packed": None, "sightings": None, "ends_others": None}
    return {
        **row,
        **{name: getattr(fact, name) for name in ("subject", "predicate", "object", "weight")},
        "instant": fact.first_at,
        "first_seen": times.to_text(fact.first_at),
        "last_seen": times.to_text(fact.last_at),
        "retracted_at": fact.retracted_at,
        "rivals": fact.rivals or None,
        "ends_others": any(each.ends for each in weight.observations) or None,
        "is_given": fact.is_given or None,
        "is_private": weight.is_private,
        "packed": records.encode(fact),
        "sightings": records.encode(weight.observations),
    }
