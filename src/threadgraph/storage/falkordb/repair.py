"""Finding and repairing damage to the graph's own structure, as another client could cause."""

import re
from typing import NamedTuple

from threadgraph.storage.falkordb import logs, templates
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import topics


class Faults(NamedTuple):
    broken_chains: list[str]
    orphans: int
    dangling: int
    missing_indexes: list[str]


def find_faults(graph: Graph) -> Faults:
    ready = {
        f"{label}.{name}"
        for label, names, status in graph.value("schema/index_status")
        for name in names
        if status == "OPERATIONAL"
    }
    wanted = [
        f"{label}.{name}"
        for label, names in re.findall(
            r"\(n:(\w+)\) ON \((.*?)\)", templates.text("schema/indexes")
        )
        for name in re.findall(r"n\.(\w+)", names)
    ]
    missing = [name for name in wanted if name not in ready]
    orphans, dangling = graph.row("health/strays")
    return Faults(graph.value("health/chains"), orphans, dangling, missing)


def repair(graph: Graph) -> None:
    faults = find_faults(graph)
    if faults.missing_indexes:
        graph.create_indexes()
    if faults.orphans or faults.dangling:
        graph.write("health/repair_strays")
    for topic in graph.value("health/chains"):
        key = topics.topic_key(topic)
        state = logs.load(graph, [key])[key].state()
        entries = [topics.entry_key(key, entry.entry_id) for entry in state.entries]
        graph.write("health/repair_chain", key=key, entries=entries)
