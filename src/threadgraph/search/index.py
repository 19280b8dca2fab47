"""The search index: a disposable cache of the graph, keyed to its revision.

The engine's own full-text scores are not BM25 and its vector scan is slow, so search runs on
arrays. Each catch-up adds a segment, and segments of like size are merged, so the cost of a write
stays small however large the store is.
"""

import errno
import re
import shutil
import threading
from pathlib import Path
from typing import NamedTuple

from threadgraph.search import documents
from threadgraph.search import segment as segments
from threadgraph.search.corpus import Corpus
from threadgraph.search.segment import Segment
from threadgraph.storage.falkordb import search_queries
from threadgraph.storage.falkordb.graph import Graph, Head
from threadgraph.text import terms
from threadgraph.text.notices import Notify, Progress
from threadgraph.values import ids
from threadgraph.values.batching import batches

_DOCUMENTS_FETCHED = 2000
_SMALLEST_SAVED = 64
_GROWTH = 6


class _Span(NamedTuple):
    """The documents that changed after one revision and up to another."""

    after: int
    until: int
    segment: Segment


class Index:
    def __init__(self, graph: Graph, cache: Path, progress: Progress, notify: Notify) -> None:
        self._graph, self._cache, self._progress = graph, cache, progress
        self._notify, self._has_warned = notify, False
        self._lock = threading.Lock()
        self._folder: Path | None = None
        self._spans: list[_Span] = []
        self._revision = 0
        self._corpus = Corpus([])

    @property
    def latest(self) -> Corpus:
        return self._corpus

    def corpus(self, head: Head) -> Corpus:
        """The store as it is at that revision or a later one."""
        with self._lock:
            folder = self._folder_for(head)
            if folder != self._folder:
                self._spans = _load(folder)
                self._revision = self._spans[-1].until if self._spans else 0
            elif head.revision == self._revision:
                return self._corpus
            # Until this ends well, the corpus is not that of the folder and the revision.
            self._folder = None
            if not self._catch_up(folder):
                # The graph went back in time, as after a failover or a restored backup.
                shutil.rmtree(folder, ignore_errors=True)
                self._spans, self._revision = [], 0
                self._catch_up(folder)
            self._folder = folder
            return self._corpus

    def _folder_for(self, head: Head) -> Path:
        """The index's folder. Any other change to the arrays needs a migration to a new epoch."""
        return self._cache / f"{head.epoch}.{ids.digest(segments.COLUMNS, terms.VERSION)[:8]}"

    def _catch_up(self, folder: Path) -> bool:
        changed = search_queries.changed_since(self._graph, self._revision)
        revision, total, keys, threads, removed = changed
        if revision < self._revision:
            return False
        built, pending = [], [*map(documents.of_thread, threads)]
        pending += map(documents.removal, sorted(removed) if self._spans else ())
        for done, batch in enumerate([*batches(keys, _DOCUMENTS_FETCHED)] or [[]]):
            self._progress("Indexing", done * _DOCUMENTS_FETCHED, len(keys))
            pending += map(documents.of_entry, search_queries.entries(self._graph, batch))
            built += [segments.build(pending)] if pending else []
            pending = []
        self._progress("Indexing", len(keys), len(keys))
        if built:
            self._add(folder, built, revision)
        self._revision = revision
        self._corpus = Corpus([span.segment for span in self._spans])
        return bool(self._corpus.size == total)

    def _add(self, folder: Path, built: list[Segment], until: int) -> None:
        spans = list(self._spans)
        while spans and len(spans[-1].segment) < max(
            _GROWTH * sum(map(len, built)), _SMALLEST_SAVED
        ):
            built.insert(0, spans.pop().segment)
        whole = segments.merge(built) if len(built) > 1 else built[0]
        span = _Span(spans[-1].until if spans else 0, until, whole)
        built.clear()
        # After a `forget` during the build, saving would bring back what it removed.
        if len(span.segment) >= _SMALLEST_SAVED and folder == self._folder_for(self._graph.head()):
            try:
                span = _save(folder, span)
            except (OSError, ValueError) as error:
                self._warn_unless_raced(folder, error)
        self._spans = [*spans, span]

    def _warn_unless_raced(self, folder: Path, error: Exception) -> None:
        """Another process that saves at the same time may remove or fill our folder."""
        is_race = getattr(error, "errno", None) in (None, errno.ENOENT, errno.ENOTEMPTY)
        if not (is_race or self._has_warned):
            self._has_warned = True
            self._notify(f"The search index cannot be saved in {folder.parent}: {error}.")


def _save(folder: Path, span: _Span) -> _Span:
    """Save a span and return it as mapped from the disk. A deleted store gets nothing saved."""
    if not folder.parent.parent.parent.is_dir():
        return span
    path = folder / f"{span.after}-{span.until}"
    segments.save(span.segment, path)
    span = span._replace(segment=segments.load(path))
    covered = [p for (a, u), p in _saved(folder).items() if a >= span.after and u <= span.until]
    for outdated in {*covered, *folder.parent.iterdir()} - {path, folder}:
        shutil.rmtree(outdated, ignore_errors=True)
    return span


def _load(folder: Path) -> list[_Span]:
    """The longest chain of saved segments from the start. A damaged one ends it."""
    spans: list[_Span] = []
    saved = _saved(folder)
    while ends := [u for a, u in saved if a == (spans[-1].until if spans else 0)]:
        after, until = spans[-1].until if spans else 0, max(ends)
        try:
            spans.append(_Span(after, until, segments.load(saved[after, until])))
        except (OSError, ValueError, EOFError, LookupError, TypeError):
            shutil.rmtree(saved.pop((after, until)), ignore_errors=True)
    return spans


def _saved(folder: Path) -> dict[tuple[int, int], Path]:
    named = ((re.fullmatch(r"(\d+)-(\d+)", path.name), path) for path in folder.glob("*"))
    return {
        (int(name[1]), int(name[2])): path for name, path in named if name and name[1] != name[2]
    }
