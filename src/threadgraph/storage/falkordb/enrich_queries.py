"""Summaries and vectors in the graph, and the backlog of entries that lack them."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import ids


class Counts(NamedTuple):
    embedded: int
    unembedded: int
    waiting: int
    """How many entries wait for a summary or for vectors."""


class Text(NamedTuple):
    key: str
    content_hash: str
    title: str
    body: str
    source_kind: str | None
    role: str


class Derived(NamedTuple):
    """A summary or packed vectors. It is not saved if its entry was edited meanwhile."""

    key: str
    content_hash: str
    value: str


class Embedded(NamedTuple):
    entry_id: str
    topic: str
    content_hash: str
    model: str
    vectors: str


class ThreadOutline(NamedTuple):
    title: str
    digest: str
    entries: list[tuple[str, str, str]]
    """The type, title and summary of each entry that stands."""


def counts(
    graph: Graph, *, family: str | None, summariser: str | None, private_too: bool
) -> Counts:
    row = graph.row("enrich/count", model=family, summariser=summariser, private_too=private_too)
    return Counts(*row)


def unsummarised(
    graph: Graph, summariser: str | None, *, since: int, threads: Collection[str] | None
) -> list[str]:
    """The keys of entries to summarise, newest first. A `summariser` tries each extract once."""
    chosen = {"since": since, "threads": _listed(threads)}
    return list(graph.value("enrich/unsummarised", summariser=summariser, **chosen))


def unembedded(
    graph: Graph,
    model: str,
    *,
    replace: bool,
    private_too: bool,
    since: int,
    threads: Collection[str] | None,
) -> list[str]:
    """The keys of entries to embed, newest first. `replace` adds those of another model."""
    chosen = {"since": since, "threads": _listed(threads), "private_too": private_too}
    return list(graph.value("enrich/unembedded", model=model, replace=replace, **chosen))


def stale_threads(
    graph: Graph, *, extracts_too: bool, since: int, threads: Collection[str] | None
) -> list[str]:
    chosen = {"since": since, "threads": _listed(threads)}
    return list(graph.value("enrich/stale_threads", extracts_too=extracts_too, **chosen))


def texts(graph: Graph, keys: Sequence[str]) -> list[Text]:
    return [Text(*row) for row in graph.value("enrich/texts", keys=keys)]


def outline(graph: Graph, key: str) -> ThreadOutline | None:
    row = graph.row("enrich/thread_outline", key=key)
    return ThreadOutline(*row) if row else None


def save_extracts(graph: Graph, extracts: Sequence[Derived], *, tried: str | None = None) -> None:
    """Store extracts. `tried` is a chat model that failed on them, and is not asked again."""
    graph.write("enrich/save_extracts", rows=[[*each, tried] for each in extracts])


def save_thread_extract(graph: Graph, extract: Derived) -> None:
    key, digest, summary = extract
    graph.write("enrich/save_thread_extract", key=key, digest=digest, summary=summary)


def save_vectors(graph: Graph, vectors: Sequence[Derived], model: str) -> None:
    if vectors:
        graph.write("enrich/save_vectors", rows=vectors, model=model)


def unembedded_lessons(graph: Graph, model: str) -> dict[str, str]:
    """The texts of the lessons that have no vector from this model, by node id."""
    return dict(graph.value("enrich/unembedded_lessons", model=model))


def save_lesson_vectors(graph: Graph, vectors: Mapping[str, str], model: str) -> None:
    graph.write("enrich/save_lesson_vectors", rows=list(vectors.items()), model=model)


def embedded_since(graph: Graph, revision: int, model: str) -> list[str]:
    return list(graph.value("enrich/embedded_since", since=revision, model=model))


def vectors(graph: Graph, keys: Sequence[str]) -> list[Embedded]:
    return [Embedded(*row) for row in graph.value("enrich/vectors", keys=keys)]


def vector_models(graph: Graph) -> list[str]:
    return list(graph.value("health/vector_models"))


def fingerprints(graph: Graph, family: str) -> dict[str, list[float]]:
    """For each model that has answered to a name, its vector for a fixed text."""
    rows = sorted(graph.value("enrich/fingerprints", name=family))
    return {model: json.loads(fingerprint) for model, fingerprint in rows}


def add_fingerprint(graph: Graph, family: str, model: str, fingerprint: list[float]) -> None:
    encoded = json.dumps(fingerprint)
    graph.write("enrich/add_fingerprint", name=family, key=model, fingerprint=encoded)


def drop_derived(graph: Graph) -> None:
    """Remove vectors and extracts, and invalidate every cache."""
    graph.write("enrich/drop_derived", epoch=ids.new_id())


def _listed(threads: Collection[str] | None) -> list[str] | None:
    return None if threads is None else sorted(threads)
