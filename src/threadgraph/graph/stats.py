"""`stats`: how much the store holds."""

import contextlib
import os
from pathlib import Path

from threadgraph.daemon import embedded
from threadgraph.enrich.backlog import Enricher
from threadgraph.facts import loading
from threadgraph.results.reports import Stats
from threadgraph.settings import DEFAULT_TENANT
from threadgraph.storage.falkordb import thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.sync.file_scan import FileScan
from threadgraph.version import __version__

_COUNTED = {
    "threads": "Thread",
    "entries": "Entry",
    "records": "Record",
    "facts": "Fact",
    "entities": "Entity",
    "files": "File",
    "symbols": "Symbol",
    "people": "Person",
}


def collect(graph: Graph, layout: Layout, enricher: Enricher) -> Stats:
    labels, edges = graph.counts()
    labels -= thread_queries.unmerged_counts(graph)
    counts = {name: labels[label] for name, label in _COUNTED.items()}
    embeddings, _, waiting = enricher.counts()
    if waiting:
        enricher.trigger()
    versions = {"threadgraph": __version__, "engine": graph.engine_version()}
    return Stats(
        **counts | {"facts": len(loading.current_beliefs(graph))},
        nodes=sum(counts.values()),
        edges=sum(edges.values()),
        embeddings=embeddings,
        backlog=waiting,
        storage_bytes=_storage_bytes(layout),
        statuses=thread_queries.status_counts(graph),
        address=graph.connection.address,
        graph=graph.name,
        versions=versions | {"schema": str(graph.schema), "format": str(layout.format)},
    )


def _storage_bytes(layout: Layout) -> int:
    """The tenant's files and caches. The engine's data is shared, and counts for the default."""
    scan = FileScan(layout)
    derived = [layout.cache, layout.search_index, layout.log]
    if layout.tenant == DEFAULT_TENANT:
        derived.append(layout.state / embedded.DATA_FOLDER)
    return scan.size_of(scan.stats) + sum(map(_bytes_under, derived))


def _bytes_under(path: Path) -> int:
    total = 0
    for file in [path, *(Path(top) / name for top, _, names in os.walk(path) for name in names)]:
        with contextlib.suppress(OSError):
            total += file.stat().st_size if file.is_file() else 0
    return total
