"""Warning of a name that looks like a slip. The write goes ahead: it may be meant."""

import difflib
import re
from collections.abc import Iterator

from threadgraph.decision_rules import standing
from threadgraph.domain import fold
from threadgraph.storage.falkordb import thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import topics

_TYPES = "note plan decision pr closure".split()
_STATUSES = [
    *"open in_review in_progress blocked unblocked reopened".split(),
    *map(str.lower, fold.CLOSED_STATUSES),
    *standing.THREAD_STATUSES,
]
_SHORTEST_TOPIC = 4


def in_values(status: str | None, entry_type: str | None) -> Iterator[str]:
    for name, typed, usual, spell in (
        ("status", status, _STATUSES, str.upper),
        ("type", entry_type, _TYPES, lambda name: "PR" if name == "pr" else name.title()),
    ):
        plain = re.sub(r"[ -]", "_", (typed or "").strip().lower())
        if plain not in usual and (near := difflib.get_close_matches(plain, usual, 1, 0.75)):
            yield f"The {name} {typed!r} was saved as typed. Did you mean {spell(near[0])}?"


def in_topic(graph: Graph, typed: str, topic: str, *, is_new: bool) -> Iterator[str]:
    """`topic` is where the write landed."""
    key = topics.topic_key(topic)
    if is_new:
        near = [
            each for each in thread_queries.all_topics(graph) if _is_a_slip(key, each.casefold())
        ]
        if near:
            yield (
                f"This started the thread {topic}, and there is one called {near[0]}. "
                "If that was meant, `threadgraph move` takes an entry there."
            )
    elif topics.topic_key(typed) != key:
        yield f"The thread {topics.slug(typed)} is now called {topic}."
    elif symbols := topics.lost_symbols(typed):
        title = thread_queries.threads(graph, [key])[0].title
        own = topics.lost_symbols(title) if topics.topic_key(title) == key else ""
        if symbols != own:
            yield (
                f"A topic keeps only letters and digits, so {typed!r} went into the thread {topic} "
                f"({title!r}). If it is another subject, `threadgraph move` takes an entry out."
            )


def _is_a_slip(one: str, other: str) -> bool:
    """Whether they differ by one typed letter. Numbers tell threads apart on purpose."""
    start = _same_until(one, other)
    end = _same_until(one[start:][::-1], other[start:][::-1])
    a, b = (each[start : len(each) - end] for each in (one, other))
    is_one_edit = max(len(a), len(b)) == 1 or (len(a) == 2 and a == b[::-1])
    is_a_label = not re.search(r"[^\W_]", one[start - 1 : start] + one[len(one) - end :][:1])
    is_counted = any(map(str.isdigit, a + b)) or (is_a_label and len(a) == len(b) == 1)
    return is_one_edit and not is_counted and min(len(one), len(other)) >= _SHORTEST_TOPIC


def _same_until(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
