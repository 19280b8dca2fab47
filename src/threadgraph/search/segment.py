"""A segment of the search index: an immutable batch of documents, as plain arrays."""

import hashlib
import json
import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threadgraph.enrich import packed_vectors
from threadgraph.results.nodes import FILTER_FIELDS
from threadgraph.text import terms

Array = NDArray[Any]

THREAD_POSITION = -1
REMOVED_POSITION = -2
"""This position marks a document that only hides the earlier ones with its key."""
UNMERGED_POSITION = 1 << 30
"""This is added to an unmerged entry's position, so that it comes last in its thread."""
LABELS = ("thread", "status", *FILTER_FIELDS)
"""These columns hold text, as places in the segment's list of labels."""
LINK_TYPES = ("REFERENCES", "SUPERSEDES", "AMENDS", "REVERTS")
COLUMNS = ("key", "entry_id", "position", "instant", "length", "diff_length", "cues", *LABELS)
_TITLE_REPEATS = 2
_OPENING = 30
IN_TITLE, IN_DIFF = " ", "\t"
"""These prefixes mark a term in the postings of titles alone, or of diffs. No token has one."""


@dataclass(slots=True, kw_only=True)
class IndexDocument:
    """An entry, or a thread's own title and summary."""

    key: str
    thread: str
    position: int
    instant: int
    title: str
    text: str
    names: str = ""
    """The files and the names in a commit's diff."""
    entry_id: str = ""
    status: str = ""
    filter_values: Sequence[str] = ("",) * len(FILTER_FIELDS)
    cues: int = 0
    vector_model: str = ""
    vectors: str = ""
    links: Sequence[tuple[str, str]] = ()
    """The edge's type, and the target's key."""


@lru_cache(maxsize=1 << 17)
def hash_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


@dataclass
class Segment:
    """Its arrays are a column for each document, postings by term, links, and vectors by model."""

    arrays: dict[str, Array]
    labels: list[str]
    models: list[str] = field(default_factory=list)
    _first_passages: dict[str, tuple[Array, Array]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.arrays["key"])

    def __getitem__(self, name: str) -> Array:
        return self.arrays[name]

    @cached_property
    def in_order(self) -> Array:
        return np.argsort(places(self["thread"], self["position"]))

    def postings(self, term: int) -> tuple[Array, Array]:
        """The documents that have a term, and how often."""
        known = self["terms"]
        at = int(known.searchsorted(term))
        is_known = at < len(known) and known[at] == term
        start, end = self["starts"][at : at + 2] if is_known else (0, 0)
        return self["documents"][start:end], self["counts"][start:end]

    def vectors(self, model: str) -> tuple[Array, Array, Array] | None:
        """A row for each passage, its length, and its document."""
        if model not in self.models:
            return None
        at = self.models.index(model)
        return self[f"vectors{at}"], self[f"norms{at}"], self[f"owners{at}"]

    def first_passages(self, model: str) -> tuple[Array, Array]:
        """The row at which each document's vectors start, and that document."""
        if model not in self._first_passages:
            owners = self[f"owners{self.models.index(model)}"]
            starts = np.flatnonzero(np.diff(owners, prepend=-1))
            self._first_passages[model] = starts, owners[starts].astype(np.intp)
        return self._first_passages[model]

    def add_vectors(self, model: str, vectors: Array, owners: Array) -> None:
        at = len(self.models)
        norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float32))
        self.arrays |= {f"vectors{at}": vectors, f"norms{at}": norms, f"owners{at}": owners}
        self.models.append(model)


def places(thread: Array, position: Array) -> Array:
    """The sort keys of documents: entries go by thread and position, and threads after them."""
    found: Array = thread.astype(np.int64) << 31 | np.where(
        position < 0, np.int64(1 << 62), position
    )
    return found


def build(documents: Sequence[IndexDocument]) -> Segment:
    codes: dict[str, int] = defaultdict(count().__next__)
    labels = [(each.thread, each.status, *each.filter_values) for each in documents]
    arrays: dict[str, Array] = {
        name: np.array([codes[each[at]] for each in labels], np.int32)
        for at, name in enumerate(LABELS)
    }
    arrays["key"] = np.array([hash_of(each.key) for each in documents], np.int64)
    arrays["entry_id"] = np.array([each.entry_id.encode() for each in documents], np.bytes_)
    for name, kind in (("position", np.int32), ("instant", np.int64), ("cues", np.uint8)):
        arrays[name] = np.array([getattr(each, name) for each in documents], kind)
    links = [
        (at, hash_of(key), LINK_TYPES.index(kind))
        for at, d in enumerate(documents)
        for kind, key in d.links
    ]
    arrays["links"] = np.array(links, np.int64).reshape(-1, 3)
    segment = Segment(arrays | _postings(documents), list(codes))
    for model in dict.fromkeys(each.vector_model for each in documents if each.vectors):
        rows = {
            at: packed_vectors.unpack(each.vectors)
            for at, each in enumerate(documents)
            if each.vectors and each.vector_model == model
        }
        owners = np.repeat(list(rows), [len(each) for each in rows.values()]).astype(np.int32)
        segment.add_vectors(model, np.concatenate(list(rows.values())), owners)
    return segment


def _postings(documents: Sequence[IndexDocument]) -> dict[str, Array]:
    """Build the postings. Each distinct token is analysed once, and the rest is done on arrays."""
    tokens = [_tokens(each) for each in documents]
    codes: dict[str, int] = defaultdict(count().__next__)
    token_at = np.fromiter(map(codes.__getitem__, chain.from_iterable(tokens)), np.int64)
    owner_at = np.repeat(np.arange(len(documents)), [len(each) for each in tokens])
    analysed = [_terms_of(token) for token in codes]
    flat = list(chain.from_iterable(analysed))
    sizes = np.array([len(each) for each in analysed], np.int64)
    repeats = sizes[token_at]
    first = (np.cumsum(sizes) - sizes)[token_at] - (np.cumsum(repeats) - repeats)
    term_at = np.repeat(first, repeats) + np.arange(repeats.sum())
    owners = np.repeat(owner_at, repeats)
    hashes = np.array([hash_of(term) for term in flat], np.int64)
    known, rank = np.unique(hashes, return_inverse=True)
    pairs, counts = np.unique(rank[term_at] * len(documents) + owners, return_counts=True)
    is_content = np.array([not (e[0].isspace() or terms.is_stop(e)) for e in flat], np.float64)
    return {
        "length": np.bincount(owners, is_content[term_at], len(documents)).astype(np.int32),
        "diff_length": np.array([len(each.names.split()) for each in documents], np.int32),
        "terms": known,
        "starts": np.searchsorted(pairs // len(documents), np.arange(len(known) + 1)),
        "documents": (pairs % len(documents)).astype(np.int32),
        "counts": np.minimum(counts, 255).astype(np.uint8),
    }


def _tokens(document: IndexDocument) -> list[str]:
    title = document.title.split()
    text = document.text.split()
    # A long text without a title says at its start what it is about.
    heading = title or (text[:_OPENING] if len(text) > 5 * _OPENING else [])
    marked = [IN_TITLE + each for each in heading] + [IN_DIFF + e for e in document.names.split()]
    return marked + title * _TITLE_REPEATS + text


def _terms_of(token: str) -> Sequence[str]:
    if token[0].isspace():
        return [token[0] + term for term in terms.token_terms(token[1:])]
    return terms.token_terms(token)


def live_masks(segments: Sequence[Segment]) -> list[Array]:
    """For each segment, which of its documents no later segment has replaced."""
    masks, later = [], np.empty(0, np.int64)
    for at, segment in reversed(list(enumerate(segments))):
        masks.append(~is_among(segment["key"], later))
        later = np.sort(np.concatenate([later, segment["key"]])) if at else later
    return masks[::-1]


def is_among(values: Array, in_order: Array) -> Array:
    if not len(in_order):
        return np.zeros(len(values), bool)
    # The values are hashes, so their low bits rule out nearly all of them cheaply.
    has_bits = np.zeros(1 << 16, bool)
    has_bits[in_order.astype(np.uint16)] = True
    found: Array = has_bits[values.astype(np.uint16)]
    likely = values[found]
    found[found.copy()] = in_order.take(in_order.searchsorted(likely), mode="clip") == likely
    return found


def merge(segments: Sequence[Segment]) -> Segment:
    masks = live_masks(segments)
    bases = np.cumsum([0, *(mask.sum() for mask in masks)])
    moved_to = [
        (np.cumsum(m) - 1 + base).astype(np.int32) for m, base in zip(masks, bases, strict=False)
    ]
    parts = list(zip(segments, masks, moved_to, strict=True))
    labels, recodings = united_labels(segments)
    is_live = np.concatenate(masks)
    arrays = {name: joined_column(segments, recodings, name)[is_live] for name in COLUMNS}
    links = [(s["links"][mask[s["links"][:, 0]]], place) for s, mask, place in parts]
    arrays["links"] = np.concatenate([np.column_stack([p[k[:, 0]], k[:, 1:]]) for k, p in links])
    merged = Segment(arrays | _merged_postings(parts), labels)
    for model in dict.fromkeys(chain.from_iterable(each.models for each in segments)):
        found = [(held, mask, place) for s, mask, place in parts if (held := s.vectors(model))]
        vectors = np.concatenate([held[0][mask[held[2]]] for held, mask, _ in found])
        owners = np.concatenate([place[held[2][mask[held[2]]]] for held, mask, place in found])
        if len(owners):
            merged.add_vectors(model, vectors, owners)
    return merged


def _merged_postings(parts: Sequence[tuple[Segment, Array, Array]]) -> dict[str, Array]:
    """Merge postings by a counting sort, which needs about a quarter of `argsort`'s memory."""
    known = np.unique(np.concatenate([segment["terms"] for segment, _, _ in parts]))
    live, starts = [], np.zeros(len(known) + 1, np.int64)
    for segment, mask, _ in parts:
        kept, ranks = mask[segment["documents"]], known.searchsorted(segment["terms"])
        bounds = np.concatenate([[0], np.cumsum(kept)])[segment["starts"]]
        starts[ranks + 1] += np.diff(bounds)
        live.append((kept, ranks, bounds))
    starts = np.cumsum(starts)
    documents, counts = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.uint8)
    next_free = starts.copy()
    for (segment, _, place), (kept, ranks, bounds) in zip(parts, live, strict=True):
        sizes = np.diff(bounds)
        slots = np.repeat(next_free[ranks] - bounds[:-1], sizes) + np.arange(bounds[-1])
        documents[slots] = place[segment["documents"][kept]]
        counts[slots] = segment["counts"][kept]
        next_free[ranks] += sizes
    return {"terms": known, "starts": starts, "documents": documents, "counts": counts}


def united_labels(segments: Sequence[Segment]) -> tuple[list[str], list[Array]]:
    """All labels in order, and for each segment where its own are among them."""
    labels = sorted({label for segment in segments for label in segment.labels})
    place = {label: at for at, label in enumerate(labels)}
    return labels, [np.array([place[label] for label in s.labels], np.int32) for s in segments]


def joined_column(segments: Sequence[Segment], recodings: Sequence[Array], name: str) -> Array:
    """One column of all the segments, end to end. `recodings` come from `united_labels`."""
    pairs = zip(segments, recodings, strict=True)
    return np.concatenate([code.take(s[name]) if name in LABELS else s[name] for s, code in pairs])


def save(segment: Segment, folder: Path) -> None:
    """Write a segment. Its folder appears whole or not at all."""
    partial = folder.with_name(f".{folder.name}.{os.urandom(4).hex()}")
    try:
        partial.mkdir(parents=True)
        for name, array in segment.arrays.items():
            with open(partial / f"{name}.npy", "wb") as file:
                np.save(file, array)
                file.flush()
                os.fsync(file.fileno())
        described = dict(arrays=list(segment.arrays), labels=segment.labels, models=segment.models)
        (partial / "segment.json").write_text(json.dumps(described))
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def load(folder: Path) -> Segment:
    """Map a segment into memory, so that loading is quick and processes share the pages."""
    described = json.loads((folder / "segment.json").read_text())
    arrays = {
        name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
        for name in described["arrays"]
    }
    return Segment(arrays, described["labels"], described["models"])
