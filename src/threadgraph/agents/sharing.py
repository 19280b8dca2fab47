"""Making an ordinary entry of one turn of a private conversation."""

from typing import NamedTuple

from threadgraph.domain import sources
from threadgraph.errors import InputError
from threadgraph.storage.falkordb import thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import addresses, extracts
from threadgraph.threads import lookup
from threadgraph.values import ids, times, topics

_TITLE_LENGTH = 80


class Turn(NamedTuple):
    entry_id: str
    """The id follows from the turn and the topic, so that a repeat adds nothing."""
    agent: str
    title: str
    body: str


def turn_of(graph: Graph, entry_id: str, topic: str) -> Turn:
    """The prompt as a quote, then the answer and its files. The id may be that of either."""
    entry = lookup.entry(graph, entry_id)
    if entry.source_kind != sources.CONVERSATION:
        raise InputError(
            f"{entry.entry_id} is no turn of a conversation. "
            "`threadgraph search --source conversation` lists those."
        )
    key, is_prompt = topics.topic_key(entry.thread_topic), entry.role == "user"
    start = max(entry.index - (not is_prompt), 0)
    keys = thread_queries.entry_keys(graph, key, branch=None, offset=start, limit=2)
    near = [e for e in thread_queries.entries(graph, keys).values() if e.role != entry.role]
    other = [e for e in near if (e.index > entry.index) == is_prompt]
    turn = sorted([entry, *other], key=lambda each: each.index)
    parts = [
        "\n".join(f"> {line}" for line in f"{each.agent}: {each.body}".split("\n"))
        if each.role == "user"
        else each.body
        for each in turn
    ]
    if changed := turn[-1].file_refs:
        parts.append(f"Files: {', '.join(f'`{path}`' for path in changed)}")
    instant = times.parse(turn[-1].timestamp) or 0
    return Turn(
        ids.stable_id(instant, turn[-1].entry_id, topics.topic_key(topic)),
        turn[-1].agent,
        extracts.shorten(addresses.masked(turn[0].body), _TITLE_LENGTH),
        addresses.masked("\n\n".join(parts)),
    )
