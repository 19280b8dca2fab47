"""Finding the node that a person means."""

from collections.abc import Iterable

from threadgraph.errors import NotFoundError
from threadgraph.facts import loading
from threadgraph.facts.identity import Name
from threadgraph.storage.falkordb import thread_queries, walking
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.walking import Node
from threadgraph.text.suggestions import did_you_mean
from threadgraph.threads import lookup
from threadgraph.values import choices, ids, limits, topics

"""The kinds of node that a walk can reach."""
DRAWN_KINDS = (*choices.NODE_KINDS, "person", "symbol")


def handles_of(graph: Graph, node_ids: Iterable[str]) -> list[int]:
    """The handles of the nodes with exactly these ids. An unknown id is skipped."""
    wanted: dict[str, list[str]] = {kind: [] for kind in DRAWN_KINDS}
    for node_id in node_ids:
        kind, _, bare = limits.check_short("node id", node_id).partition(":")
        if kind in wanted and bare.strip():
            keys = {
                "entry": bare,
                "file": bare,
                "person": bare,
                "thread": graph.routes.key(topics.topic_key(bare)),
                "entity": Name(bare, bare).index_key,
            }
            wanted[kind].append(keys.get(kind, node_id))
    return walking.handles_by_key(graph, wanted)


def drawn(graph: Graph, name: str) -> Node:
    """As `resolve`, but the id of a person or a symbol will do too."""
    kind, _, bare = name.partition(":")
    if kind in choices.NODE_KINDS or kind not in DRAWN_KINDS or not bare:
        return resolve(graph, name)
    if not (found := handles_of(graph, [name])):
        raise NotFoundError(f"There is no {kind} {bare[:120]!r}.")
    return Node(found[0], name)


def thread(graph: Graph, topic: str) -> Node:
    return resolve(graph, f"thread:{limits.check_label('topic', topic).removeprefix('thread:')}")


def resolve(graph: Graph, name: str) -> Node:
    """Try a name as an entry id, a topic, a file and an entity, unless a prefix says which."""
    name = limits.check_label("name", name)
    prefix, _, rest = name.partition(":")
    if prefix in choices.NODE_KINDS and rest.strip():
        kinds, bare = [prefix], rest.strip()
    else:
        kinds, bare = list(choices.NODE_KINDS), name
    is_topic = any(letter.isalnum() for letter in bare) or kinds == ["thread"]
    spellings = {
        "thread": graph.routes.key(topics.topic_key(bare)),
        "file": bare.removeprefix("./"),
        "entity": loading.overrides(graph).entity(bare).index_key,
        "fact": f"fact:{bare}",
        "record": f"record:{bare}",
    }
    wanted = {k: v for k, v in spellings.items() if k in kinds and (k != "thread" or is_topic)}
    entries = ids.spellings(bare) if "entry" in kinds else []
    if kinds == ["entity"] and (exact := handles_of(graph, [name])):
        return Node(exact[0], name)
    if found := walking.find_node(graph, entries, wanted):
        return found
    if "thread" in kinds and (titled := thread_queries.topic_titled(graph, bare)):
        return resolve(graph, f"thread:{titled}")
    if "entry" in kinds and lookup.starts_an_id(graph, bare):
        return resolve(graph, lookup.entry(graph, bare).id)
    known = {topic.casefold(): topic for topic in thread_queries.all_topics(graph)}
    what = kinds[0] if len(kinds) == 1 else "thread, entry, file or entity"
    advice = did_you_mean(bare.casefold(), known) or "`list` and `entities` show names."
    raise NotFoundError(f"There is no {what} {bare[:120]!r}. {advice}")
