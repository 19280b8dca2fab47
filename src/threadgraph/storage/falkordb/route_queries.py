"""Renames and moves in the graph."""

import json
from collections.abc import Iterable

from threadgraph.domain import records, routes
from threadgraph.domain.records import Record
from threadgraph.storage.falkordb.graph import Graph


def renew(graph: Graph) -> list[str]:
    """Fold the routes afresh. Returns the keys of the threads on the old ones or the new."""
    new = routes.fold(records.parse_all(graph.value("routes/events")))
    keys = sorted({*graph.value("routes/due"), *graph.routes.names, *new.names})
    graph.write("routes/save", routes=json.dumps(new), keys=keys)
    graph.routes = new
    return keys


def finish(graph: Graph, due: int) -> None:
    graph.write("routes/done", due=due)


def lent_to(graph: Graph, key: str, lenders: Iterable[str]) -> list[tuple[str, Record]]:
    """What the lenders parked for this thread, and their tombstones, each with its lender."""
    kinds = [routes.parked_kind(key), records.FORGET]
    rows = graph.value("routes/lent", keys=sorted(lenders), kinds=kinds)
    return [(lender, Record.of(json.loads(line))) for lender, line in rows]
