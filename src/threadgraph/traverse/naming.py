"""Finding the node that a person means."""

from collections.abc import Iterable
from typing import NamedTuple

from threadgraph.errors import NotFoundError
from threadgraph.model import ids, limits, topics
from threadgraph.store import knowledge
from threadgraph.store.graph import Graph
from threadgraph.sync.fact_identity import Name, Rulings
from threadgraph.threads import lookup
from threadgraph.workspace import Workspace

KINDS = ("thread", "entry", "file", "entity", "fact", "record")
_NOT_THIS_KIND = "#"


class Node(NamedTuple):
    handle: int
    id: str

    @property
    def kind(self) -> str:
        return self.id.partition(":")[0]


def handles_of(graph: Graph, node_ids: Iterable[str]) -> list[int]:
    """Of the nodes with exactly these ids. An unknown one is skipped."""
    wanted: dict[str, list[str]] = {kind: [] for kind in KINDS}
    for node_id in node_ids:
        kind, _, bare = limits.check_short("node id", node_id).partition(":")
        if kind in wanted and bare.strip():
            keys = {"entry": bare, "file": bare}
            keys |= {"thread": topics.topic_key(bare), "entity": Name(bare, bare).index_key}
            wanted[kind].append(keys.get(kind, node_id))
    return list(graph.value("traverse/nodes_by_id", **wanted))


def resolve(workspace: Workspace, name: str) -> Node:
    """An entry id, a topic, a file or an entity, in that order, unless a prefix says which."""
    graph, name = workspace.graph, limits.check_label("name", name)
    prefix, _, rest = name.partition(":")
    if prefix in KINDS and rest.strip():
        kinds, bare = [prefix], rest.strip()
    else:
        kinds, bare = list(KINDS), name
    is_topic = any(letter.isalnum() for letter in bare) or kinds == ["thread"]
    spellings = {
        "thread": topics.topic_key(bare) if is_topic else _NOT_THIS_KIND,
        "file": bare.removeprefix("./"),
        "entity": Rulings(knowledge.rulings(graph)).entity(bare).index_key,
        "fact": f"fact:{bare}",
        "record": f"record:{bare}",
    }
    wanted = {kind: value if kind in kinds else _NOT_THIS_KIND for kind, value in spellings.items()}
    entries = ids.spellings(bare) if "entry" in kinds else []
    if kinds == ["entity"] and (exact := handles_of(graph, [name])):
        return Node(exact[0], name)
    if found := graph.value("traverse/find_nodes", entries=entries, **wanted):
        return Node(*found[0])
    known = {topic.casefold(): topic for topic in graph.value("threads/topics")}
    what = kinds[0] if len(kinds) == 1 else "thread, entry, file or entity"
    advice = lookup.did_you_mean(bare.casefold(), known) or "`list` and `entities` show names."
    raise NotFoundError(f"There is no {what} {bare[:120]!r}. {advice}")
