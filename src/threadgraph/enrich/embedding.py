"""Embedding entries, passage by passage."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from threadgraph.enrich import packing
from threadgraph.errors import ModelError
from threadgraph.inference import vectors
from threadgraph.inference.embedder import Embedder
from threadgraph.inference.failures import ModelUnavailableError
from threadgraph.store.graph import Graph, batches
from threadgraph.text import passages
from threadgraph.workspace import Workspace

_ENTRIES_FETCHED = 128
# About a second's work, which is all that an interruption can lose.
_PASSAGES_SAVED_TOGETHER = 128


class Embedding:
    """Counts what it did, also when it is stopped halfway."""

    def __init__(self, workspace: Workspace, embedder: Embedder, model: str) -> None:
        self._workspace, self._embedder, self.model = workspace, embedder, model
        self.embedded = self.reused = 0
        self.problems: list[str] = []

    def entries(self, keys: Sequence[str], cached: Mapping[str, str]) -> None:
        """`cached` has packed vectors by wording. Raises ModelUnavailableError."""
        graph, done = self._workspace.graph, 0
        for batch in batches(keys, _ENTRIES_FETCHED):
            rows = graph.value("enrich/texts", keys=batch)
            found = {
                key: cached[wording]
                for key, wording, _, body in rows
                if wording in cached and self._fits(cached[wording], body)
            }
            reused = [[key, wording, found[key]] for key, wording, *_ in rows if key in found]
            self._save(graph, reused)
            self.reused += len(reused)
            done += len(reused)
            waiting: dict[tuple[str, str], list[str]] = {}
            todo = [row for row in rows if row[0] not in found]
            for row in todo:
                key, wording, title, body = row
                waiting[key, wording] = passages.to_embed(title, body)
                if row is todo[-1] or sum(map(len, waiting.values())) >= _PASSAGES_SAVED_TOGETHER:
                    self._workspace.progress("Embedding", done, len(keys))
                    packed = self._packed(list(waiting.values()))
                    made = [
                        [*named, each] for named, each in zip(waiting, packed, strict=True) if each
                    ]
                    self._save(graph, made)
                    self.embedded += len(made)
                    done += len(waiting)
                    waiting = {}
        self._workspace.progress("Embedding", len(keys), len(keys))

    def lessons(self) -> None:
        graph = self._workspace.graph
        for batch in batches(graph.value("enrich/unembedded_lessons", model=self.model), 64):
            packed = self._packed([passages.split(text)[:1] for _, text in batch])
            rows = [[row[0], each] for row, each in zip(batch, packed, strict=True) if each]
            graph.write("enrich/save_lesson_vectors", rows=rows, model=self.model)

    def _fits(self, packed: str, body: str) -> bool:
        """A damaged cache must not put vectors of another shape in the graph."""
        return packing.unpack(packed).shape == (len(passages.split(body)), self._dimensions)

    @cached_property
    def _dimensions(self) -> int:
        return len(vectors.fingerprint(self._embedder))

    def _packed(self, groups: list[list[str]]) -> list[str | None]:
        """The vectors of each group of texts. One that the model refuses does not fail the rest."""
        place = {
            text: at for at, text in enumerate(dict.fromkeys(t for group in groups for t in group))
        }
        try:
            made = self._embedder.embed(list(place))
        except ModelUnavailableError:
            raise
        except ModelError as error:
            if len(groups) > 1:
                return [self._packed([group])[0] for group in groups]
            self.problems += [str(error)] * (str(error) not in self.problems)
            return [None]
        return [packing.pack(made[[place[text] for text in group]]) for group in groups]

    def _save(self, graph: Graph, rows: list[list[str]]) -> None:
        if rows:
            graph.write("enrich/save_vectors", rows=rows, model=self.model)
