"""Finding the standing decisions that are on the same subject as a new one."""

import contextlib
import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from threadgraph.decision_rules import decisions, standing
from threadgraph.decisions import reading
from threadgraph.decisions.pool import MODEL, DecisionPool, Vector
from threadgraph.decisions.reading import Reading
from threadgraph.enrich import packed_vectors
from threadgraph.enrich.models import Models
from threadgraph.errors import ModelError
from threadgraph.storage.falkordb import decision_queries, standings
from threadgraph.storage.falkordb.decision_queries import Decision
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text.notices import Progress
from threadgraph.values.batching import batches

# The background embeds every entry in time. A write makes up for no more than this many.
_EMBEDDED_AT_A_WRITE = 48


class Matcher:
    """Keeps the decisions in memory, and asks the graph only for those that changed."""

    def __init__(self, graph: Graph, models: Models, progress: Progress) -> None:
        self._graph, self._models, self._progress = graph, models, progress
        self._last: tuple[str, Vector | None] = "", None
        """The passage that was embedded for the last write, which the next finds in the graph."""
        self._lock = threading.Lock()
        self._start_again()

    def offers(self, title: str, text: str, instant: int | None) -> list[str]:
        """The ids of the decisions that this one may replace. With `instant`, only earlier ones."""
        with self._lock:
            return self._offers(title, text, instant)

    def pairs(self) -> list[tuple[str, str]]:
        """The keys of each decision in force and of an earlier one on its subject."""
        with self._lock:
            return self._pairs()

    def _offers(self, title: str, text: str, instant: int | None) -> list[str]:
        self._refresh()
        if not (allowed := self._before(instant)).any():
            return []
        new = reading.read(title, text)
        if missing := self._unembedded():
            likely = self._pool.nearest(new, None, allowed)
            missing.sort(key=lambda row: (row not in likely, -self._known[row].instant))
            self._embed_rows(missing[:_EMBEDDED_AT_A_WRITE])
        vector = next(iter(self._embed([new])), None)
        self._last = new.passage, vector
        return [self._known[row].entry_id for row in self._offered(new, vector, allowed)]

    def _pairs(self) -> list[tuple[str, str]]:
        self._refresh()
        missing = self._unembedded()
        for done, batch in enumerate(batches(missing, _EMBEDDED_AT_A_WRITE)):
            self._progress("Embedding decisions", done * _EMBEDDED_AT_A_WRITE, len(missing))
            self._embed_rows(batch)
        found, rows = [], self._in_force(list(self._rows.values()))
        for done, row in enumerate(rows):
            self._progress("Comparing decisions", done, len(rows))
            newer, pool = self._known[row], self._pool
            vector = pool.vector(row) if self._models.embeddings_on else None
            older = self._offered(pool.readings[row], vector, self._before(newer.instant))
            found += [(newer.key, self._known[each].key) for each in older]
        self._progress("Comparing decisions", len(rows), len(rows))
        return found

    def _offered(
        self, new: Reading, vector: Vector | None, allowed: NDArray[np.bool_]
    ) -> list[int]:
        """The nearest rows. A decision that is out of force is passed over."""
        while True:
            rows = self._pool.nearest(new, vector, allowed)
            if not (dead := set(rows).difference(self._in_force(rows))):
                return rows
            allowed[list(dead)] = False

    def _in_force(self, rows: Sequence[int]) -> list[int]:
        if unknown := [row for row in rows if row not in self._holds]:
            judged = standings.by_key(self._graph, (self._known[row].entry_id for row in unknown))
            holding = {key for key, each in judged.items() if each.standing in standing.IN_FORCE}
            self._holds |= {row: self._known[row].key in holding for row in unknown}
        return [row for row in rows if self._holds[row]]

    def _before(self, instant: int | None) -> NDArray[np.bool_]:
        allowed = np.zeros(len(self._known), np.bool_)
        rows = self._rows.values()
        allowed[[r for r in rows if instant is None or self._known[r].instant < instant]] = True
        return allowed

    def _start_again(self) -> None:
        self._pool, self._revision = DecisionPool(), -1
        self._known: list[Decision] = []
        self._rows: dict[str, int] = {}
        """The row of each decision, by key. An edited decision gets a new row."""
        self._holds: dict[int, bool] = {}

    def _refresh(self) -> None:
        self._holds = {}
        changed = decision_queries.changed_since(self._graph, self._revision)
        for each in changed.decisions:
            self._add(each)
        if self._revision >= 0 and (
            changed.total != len(self._rows) or changed.revision < self._revision
        ):
            self._start_again()
            self._refresh()
        else:
            self._revision = changed.revision

    def _add(self, each: Decision) -> None:
        stated = decisions.stated_by(each.entry_type, each.title, each.opening, each.source_kind)
        row, kept = self._rows.get(each.key), each._replace(opening="", vectors=None)
        if row is None or self._known[row].content_hash != each.content_hash:
            row = self._rows[each.key] = self._pool.add(
                reading.read(each.title, stated or each.opening)
            )
            self._known.append(kept)
        self._known[row] = kept
        passage, vector = self._last
        is_ours = stated == each.opening and (each.vector_model or "").startswith(f"{MODEL}#")
        if each.vectors and is_ours:
            self._pool.set_vector(row, packed_vectors.unpack(each.vectors)[0].astype(np.float32))
        elif vector is not None and passage == self._pool.readings[row].passage:
            self._pool.set_vector(row, vector)

    def _unembedded(self) -> list[int]:
        return [row for row in self._rows.values() if row not in self._pool.embedded]

    def _embed_rows(self, rows: Sequence[int]) -> None:
        vectors = self._embed([self._pool.readings[row] for row in rows])
        for row, vector in zip(rows, vectors, strict=False):
            self._pool.set_vector(row, vector)

    def _embed(self, readings: Sequence[Reading]) -> list[Vector]:
        """Embed these only if the model is at hand: a write waits for no server or download."""
        with contextlib.suppress(ModelError):
            embedder = self._models.embedder()
            if embedder and readings and embedder.name == MODEL:
                return list(embedder.embed([each.passage for each in readings]))
        return []
