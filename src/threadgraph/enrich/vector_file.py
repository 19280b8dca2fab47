"""search-index.jsonl and state.json: vectors kept so that a rebuild need not embed again."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from threadgraph.domain import records
from threadgraph.enrich import packed_vectors
from threadgraph.storage.falkordb import enrich_queries
from threadgraph.storage.falkordb.graph import Graph, Head
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import Layout, stat_of
from threadgraph.values import times
from threadgraph.values.batching import batches


def cached_vectors(layout: Layout, head: Head, model: str) -> dict[str, str]:
    """Packed vectors by content hash. A graph that wrote the file has them all, and gets none."""
    state = _state(layout)
    if (state.get("graph"), state.get("model")) == (head.graph_id, model):
        return {}
    found = {}
    try:
        with files.open_regular(layout.search_index) as file:
            for raw in file:
                found.update(_vectors_on(raw, model))
    except OSError:
        return {}
    return found


def save(layout: Layout, graph: Graph, model: str | None, counts: dict[str, int]) -> None:
    """Appends what is new, if the file is as the last build left it. A later line wins."""
    head, state = graph.head(), _state(layout)
    made_for = {"graph": head.graph_id, "epoch": head.epoch, "model": model}
    if model is not None:
        is_intact = state.get("bytes") == _size(layout) and made_for.items() <= state.items()
        since = state.get("revision") if is_intact else 0
        keys = enrich_queries.embedded_since(graph, since if isinstance(since, int) else 0, model)
        if is_intact:
            for chunk in _lines(graph, keys):
                files.append(layout.search_index, chunk)
        else:
            with files.replacing(layout.search_index, durable=False) as file:
                file.writelines(_lines(graph, keys))
        state = made_for | {"revision": head.revision, "bytes": _size(layout)}
    state |= {"version": "threadgraph/1", "last_run": times.to_text(times.now()), **counts}
    files.write(layout.build_state, json.dumps(state, indent=2).encode() + b"\n")


def _lines(graph: Graph, keys: list[str]) -> Iterator[bytes]:
    for batch in batches(keys, 500):
        lines = []
        for each in enrich_queries.vectors(graph, batch):
            first = packed_vectors.unpack(each.vectors)[0].astype(np.float64)
            line = {"entry_id": each.entry_id, "thread_topic": each.topic, "model": each.model}
            line |= {"wording": each.content_hash, "vectors": each.vectors}
            # `embedding` is for other tools. We read `vectors`, which has every passage, exactly.
            thousandths = np.rint(first * (1000 / np.linalg.norm(first))).astype(int) + 1000
            embedding = ",".join(map(_DECIMALS.__getitem__, thousandths.tolist()))
            lines.append(f'{records.encode(line)[:-1]},"embedding":[{embedding}]}}\n')
        yield "".join(lines).encode()


_DECIMALS = [str(thousandths / 1000) for thousandths in range(-1000, 1001)]


def _vectors_on(raw: bytes, model: str) -> dict[str, str]:
    try:
        # Most of a line is the floats at its end, and it reads eight times as fast without them.
        start, has_floats, rest = raw.partition(b',"embedding":')
        line = json.loads(start + b"}" if has_floats and b'"' not in rest else raw)
        vectors = packed_vectors.unpack(line["vectors"])
        is_usable = line["model"] == model and len(vectors) and vectors.any(axis=1).all()
        return {str(line["wording"]): line["vectors"]} if is_usable else {}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}  # Another tool's line, or a damaged one. It is only a cache.


def _size(layout: Layout) -> int | None:
    stamp = stat_of(layout.search_index)
    return stamp[2] if stamp else None


def _state(layout: Layout) -> dict[str, Any]:
    try:
        state = json.loads(files.read_if_present(layout.build_state) or b"{}")
    except (OSError, ValueError, RecursionError):
        return {}
    return state if isinstance(state, dict) and "graph" in state else {}
