"""What a briefing is made of."""

from threadgraph.storage.falkordb.graph import Graph


def last_keys(graph: Graph, thread_key: str, count: int) -> list[str]:
    """The keys of a thread's last entries, in order."""
    return list(reversed(graph.value("agents/last_entries", key=thread_key, most=count)))


def last_turn(graph: Graph, branch: str | None) -> list[str]:
    """The keys of the last prompt and answer on a branch."""
    return list(reversed(graph.value("agents/last_turn", branch=branch or "")))


def latest_decisions(graph: Graph, most: int) -> list[str]:
    return list(graph.value("agents/latest_decisions", most=most))
