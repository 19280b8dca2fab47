"""Edges that follow from an entry's words and the rest of the graph, or from the journal."""

from threadgraph.decision_rules import replacing
from threadgraph.domain import journal
from threadgraph.storage.falkordb import decision_queries, journal_queries
from threadgraph.storage.falkordb.graph import Graph


def update(graph: Graph) -> None:
    """Call it under the post-commit lock."""
    said, derived = decision_queries.stated(graph)
    links = [
        e for e in journal_queries.overrides(graph) if e.kind in (journal.RELATE, journal.UNRELATE)
    ]
    if not (said or derived or links):
        return
    names = [name for found in said.values() for each, _ in found for name in each.names]
    names += [f"entry:{each.line[end]}" for each in links for end in ("newer", "older")]
    directory = decision_queries.directory(graph, [*names, *(f"entry:{e.entry_id}" for e in said)])
    wanted = {
        each
        for each in replacing.derive(said, directory, links)
        if all(directory.meant([f"entry:{end}"], None, 0) for end in (each.newer, each.older))
    }
    if wanted != derived:
        decision_queries.change_derived(graph, derived - wanted, wanted - derived)
