"""The index's segments seen as one table, thread by thread and entry by entry.

The order comes from the data alone, so no score depends on how the segments happen to be split.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from threadgraph.domain import agents, sources
from threadgraph.search import segment as segments
from threadgraph.search.segment import Array, Segment
from threadgraph.values import times
from threadgraph.values.topics import entry_key

_GAP = 2
_RECENT = 90 * times.DAY
_ROWS_AT_A_TIME = 256
_FIRST_PASSAGE_SHARE = _MEAN_PASSAGE_SHARE = 0.2


class Similarity(NamedTuple):
    """Cosines for each entry. NaN for one without vectors."""

    best: Array
    """The cosine of the entry's nearest passage."""
    overall: Array
    """The same, blended with its other passages, so that one stray passage counts for less."""


class Corpus:
    """Rows below `size` are entries. The rows after them are the threads, in the same order."""

    def __init__(self, parts: Sequence[Segment]) -> None:
        self._parts = list(parts) or [segments.build([])]
        self._bases = np.cumsum([0, *map(len, self._parts)])
        self._placed = list(zip(self._parts, self._bases, strict=False))
        """Each segment, with the number of documents in those before it."""
        self.labels, self._recodings = segments.united_labels(self._parts)
        self._columns: dict[str, Array] = {}
        is_live = np.concatenate(segments.live_masks(self._parts))
        thread, position = self._joined("thread"), self._joined("position")
        is_live &= position != segments.REMOVED_POSITION
        # Each segment is sorted once, so after a write these only have to be merged.
        runs = np.concatenate([base + part.in_order for part, base in self._placed])
        alive = runs[is_live[runs]]
        places = segments.places(thread[alive], position[alive])
        self._source = alive[np.argsort(places, kind="stable")]
        self.rows = len(alive)
        self.size = self.rows - int(np.count_nonzero(is_live & (position < 0)))
        self._row_of = np.full(self._bases[-1], -1, np.int32)
        self._row_of[self._source] = np.arange(self.rows, dtype=np.int32)

    def __getitem__(self, name: str) -> Array:
        if name not in self._columns:
            self._columns[name] = self._joined(name).take(self._source)
        return self._columns[name]

    def key(self, row: int) -> str:
        """A thread's key or an entry's."""
        thread = self.labels[int(self["thread"][row])]
        if row >= self.size:
            return thread
        part, local = self._locate(row)
        return entry_key(thread, part["entry_id"][local].decode())

    def row(self, key: str) -> int | None:
        found = np.flatnonzero(self["key"] == segments.hash_of(key))
        return int(found[0]) if len(found) else None

    def where(self, name: str, test: Callable[[str], bool]) -> Array:
        return np.array([test(label) for label in self.labels], bool)[self[name]]

    @cached_property
    def thread_of(self) -> Array:
        """For each row, its thread's place among the threads."""
        place = np.zeros(len(self.labels), np.intp)
        place[self["thread"][self.size :]] = np.arange(self.rows - self.size)
        return place[self["thread"]]

    @cached_property
    def thread_starts(self) -> Array:
        """The row of each thread's first entry."""
        thread = self.thread_of[: self.size]
        return np.flatnonzero(np.concatenate([[True], thread[1:] != thread[:-1]]))

    @cached_property
    def is_decision(self) -> Array:
        return self.where("entry_type", lambda kind: kind.casefold() == "decision")

    @cached_property
    def is_written(self) -> Array:
        """Whether it was written to a thread, or is a decision record."""
        return ~self.where("source_kind", bool) | self.is_decision

    @cached_property
    def is_unmerged(self) -> Array:
        return self["position"] >= segments.UNMERGED_POSITION

    @cached_property
    def is_commit(self) -> Array:
        return self.where("source_kind", sources.COMMIT.__eq__)

    @property
    def stands_alone(self) -> Array:
        """For each entry, whether its thread says nothing about it, as with a month's commits."""
        return self.is_commit[: self.size]

    @cached_property
    def slots(self) -> Array:
        """Each row's place in a line with gaps between threads, so that a step stays in one."""
        gaps_before = self.thread_of + 1
        gaps_before[: self.size] += np.cumsum(self.stands_alone)
        gaps_before[self.size :] += self.rows - self.size + self.stands_alone.sum()
        found: Array = np.arange(self.rows) + _GAP * gaps_before
        return found

    @property
    def slot_count(self) -> int:
        return int(self.slots[-1]) + _GAP + 1

    def shifted(self, values: Array, step: int) -> Array:
        """For each entry, the value of the one up to two places before it in its thread."""
        slots, laid_out = self.slots[: self.size], np.zeros(self.slot_count)
        laid_out[slots] = values
        found: Array = laid_out[slots - step]
        return found

    def beside(self, flags: Array) -> Array:
        """For each entry, whether one within two places of it in its thread is flagged."""
        slots, laid_out = self.slots[: self.size], np.zeros(self.slot_count + _GAP, bool)
        for step in (-2, -1, 1, 2):
            laid_out[slots[flags] + step] = True
        return laid_out[slots]

    def around(self, values: Array, before: int, after: int) -> Array:
        """For each entry, a sum over those near it in its thread. The nearer count for more."""
        first, last = self._thread_bounds
        rows = np.arange(self.size)
        start, end = np.maximum(rows - before, first), np.minimum(rows + after, last) + 1
        for _ in range(2):
            sums = np.concatenate([[0], np.cumsum(values)])
            values = sums[end] - sums[start]
        return values

    @cached_property
    def thread_sizes(self) -> Array:
        """For each entry, how many others are its context."""
        first, last = self._thread_bounds
        return last - first

    @cached_property
    def _thread_bounds(self) -> tuple[Array, Array]:
        """For each entry, the first and the last row that are its context."""
        starts, rows = self.thread_starts, np.arange(self.size)
        sizes = np.diff(starts, append=self.size)
        first, last = np.repeat(starts, sizes), np.repeat(starts + sizes - 1, sizes)
        return np.where(self.stands_alone, rows, first), np.where(self.stands_alone, rows, last)

    @cached_property
    def agents_by_name(self) -> dict[str, list[str]]:
        """`Ada Lovelace (dev)` goes by `ada lovelace` and by `ada`."""
        found: dict[str, list[str]] = {}
        for code in np.flatnonzero(np.bincount(self["agent"][: self.size])):
            full = agents.split_name(self.labels[code])[0].lower()
            for name in dict.fromkeys((full, full.partition(" ")[0])):
                found.setdefault(name, []).append(self.labels[code])
        return found

    @cached_property
    def usual_lengths(self) -> Array:
        """For each thread, the mean length of its rows."""
        return np.bincount(self.thread_of, self["length"]) / np.bincount(self.thread_of)

    @cached_property
    def mean_length(self) -> float:
        return max(float(self["length"][: self.size].mean()), 1.0) if self.size else 1.0

    @cached_property
    def relative_lengths(self) -> Array:
        """Each row's length against those of its source kind: a long commit is a short document."""
        kinds, lengths = self["source_kind"], self["length"]
        sizes = np.bincount(kinds[: self.size], minlength=len(self.labels))
        totals = np.bincount(kinds[: self.size], lengths[: self.size], len(sizes))
        means = totals / np.maximum(sizes, 1)
        return lengths / np.maximum(means, 1)[kinds]

    @cached_property
    def diff_count(self) -> int:
        return int(np.count_nonzero(self["diff_length"]))

    @cached_property
    def relative_diff_lengths(self) -> Array:
        lengths = self["diff_length"]
        found: Array = lengths * (self.diff_count / max(int(lengths.sum()), 1))
        return found

    @cached_property
    def commit_recency(self) -> Array:
        """How much newer a commit is than the others. Old code is likelier to be gone."""
        instants = self["instant"][: self.size]
        age = instants[self.stands_alone].max() - instants
        return self._against_other_commits(-np.log1p(np.maximum(age, 0) / _RECENT))

    @cached_property
    def commit_substance(self) -> Array:
        """How many more names its diff has than the others'. A chore has few."""
        lengths = self["diff_length"][: self.size]
        return self._against_other_commits(np.log1p(lengths)) * (lengths > 0)

    def _against_other_commits(self, values: Array) -> Array:
        return np.where(self.stands_alone, values - values[self.stands_alone].mean(), 0)

    def postings(self, term: str) -> tuple[Array, Array]:
        """The rows that have a term, and how often."""
        found = [(base, *part.postings(segments.hash_of(term))) for part, base in self._placed]
        rows = np.concatenate([self._row_of[base:][local] for base, local, _ in found])
        alive = rows >= 0
        return rows[alive], np.concatenate([counts for *_, counts in found])[alive]

    def count(self, term: str) -> int:
        """How many rows have a term in their text or, if none has, in their diff."""
        for each in (term, segments.IN_DIFF + term):
            hashed, found = segments.hash_of(each), 0
            for part, base in self._placed:
                if len(local := part.postings(hashed)[0]):
                    found += int(np.count_nonzero(self._row_of[base:][local] >= 0))
            if found:
                return found
        return 0

    def with_id(self, name: str, *, as_prefix: bool) -> Array:
        """For each row, whether it is the entry of that id."""
        wanted, found = name.encode(), []
        for part in self._parts:
            held = part["entry_id"]
            found.append(np.strings.startswith(held, wanted) if as_prefix else held == wanted)
        named: Array = np.concatenate(found)[self._source]
        return named

    def similarity(self, model: str, query: Array) -> Similarity:
        best, overall = np.full((2, self._bases[-1]), np.nan)
        for part, base in self._placed:
            if (held := part.vectors(model)) and held[0].shape[1] == len(query):
                matrix, norms, _ = held
                cosines = _products(matrix, query) / norms
                starts, documents = part.first_passages(model)
                best[base:][documents], overall[base:][documents] = _by_entry(cosines, starts)
        entries, norm = self._source[: self.size], np.sqrt(float(query @ query))
        return Similarity(best[entries] / norm, overall[entries] / norm)

    def embedded(self, model: str) -> int:
        """How many entries have vectors from a model."""
        has = np.zeros(self._bases[-1], bool)
        for part, base in self._placed:
            if held := part.vectors(model):
                has[base:][held[2]] = True
        return int(has[self._source].sum())

    def passage_vectors(self, row: int, model: str) -> Array | None:
        """The unit vectors of an entry's passages, or None if it has none from this model."""
        part, local = self._locate(row)
        if (held := part.vectors(model)) is None:
            return None
        start, end = held[2].searchsorted(np.array([local, local + 1], np.int32)).tolist()
        return held[0][start:end] / held[1][start:end, None] if start < end else None

    def links(self, rows: Array) -> tuple[Array, Array]:
        """The references that start or end at some rows, as their sources and their targets."""
        sources, targets, _ = self._links
        is_seed = np.zeros(self.rows, bool)
        is_seed[rows] = True
        touching = is_seed[sources] | segments.is_among(targets, np.sort(self["key"][rows]))
        return self._resolved(sources[touching], targets[touching])

    def edges(self, kind: str) -> list[tuple[int, int]]:
        """The edges of one type, each as its source's row and its target's."""
        sources, targets, kinds = self._links
        is_wanted = kinds == segments.LINK_TYPES.index(kind)
        found = self._resolved(sources[is_wanted], targets[is_wanted])
        return list(zip(*(each.tolist() for each in found), strict=True))

    @cached_property
    def _links(self) -> tuple[Array, Array, Array]:
        sources = np.concatenate([self._row_of[at:][s["links"][:, 0]] for s, at in self._placed])
        _, targets, kinds = np.concatenate([part["links"] for part in self._parts]).T
        alive = sources >= 0
        return sources[alive], targets[alive], kinds[alive]

    def _resolved(self, sources: Array, target_keys: Array) -> tuple[Array, Array]:
        if not len(sources):
            return sources, sources
        candidates = np.flatnonzero(segments.is_among(self["key"], np.sort(target_keys)))
        row_of = dict(zip(self["key"][candidates].tolist(), candidates.tolist(), strict=True))
        targets = np.array([row_of.get(key, -1) for key in target_keys.tolist()])
        return sources[targets >= 0], targets[targets >= 0]

    def _locate(self, row: int) -> tuple[Segment, int]:
        source = int(self._source[row])
        at = int(self._bases.searchsorted(source, side="right")) - 1
        return self._parts[at], source - int(self._bases[at])

    def _joined(self, name: str) -> Array:
        return segments.joined_column(self._parts, self._recodings, name)


def _products(matrix: Array, query: Array) -> Array:
    """Multiply a few rows at a time, so that their floats stay in the processor's cache.

    That is nearly as quick as a float matrix in a quarter of the memory, and it starts no BLAS
    threads, which go on spinning while the engine needs the core.
    """
    found = np.empty(len(matrix), np.float32)
    for start in range(0, len(matrix), _ROWS_AT_A_TIME):
        rows = slice(start, start + _ROWS_AT_A_TIME)
        np.vecdot(matrix[rows].astype(np.float32), query, out=found[rows])
    return found


def _by_entry(cosines: Array, starts: Array) -> tuple[Array, Array]:
    if len(starts) == len(cosines):
        return cosines, cosines
    best = np.maximum.reduceat(cosines, starts)
    mean = np.add.reduceat(cosines, starts) / np.diff(starts, append=len(cosines))
    shortfall = _FIRST_PASSAGE_SHARE * (best - cosines[starts])
    return best, best - shortfall - _MEAN_PASSAGE_SHARE * (best - mean)
