"""A tenant's memory in one JSON file, which several processes may share."""

import contextlib
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from threadgraph.memory import retrieval
from threadgraph.memory.records import MemoryRecord, MemoryType, RetrievedItem, is_a, read_items
from threadgraph.memory.retrieval import Embedding, Reranker
from threadgraph.sources.riptide import instant_in
from threadgraph.storage.mirror import files, json_array, locks
from threadgraph.system.filelock import FileLock

Records = dict[str, MemoryRecord]


class JsonFileMemory:
    """`max_records` caps episodes and lessons. Facts are outside the cap, so they evict nothing."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        max_records: int | None = 1000,
        embedding: Embedding | None = None,
        reranker: Reranker | None = None,
    ) -> None:
        """Open a file, which need not exist yet.

        Args:
            path: The JSON file.
            max_records: The most episodes and lessons to keep, or None for all.
            embedding: Gives records and queries their vectors.
            reranker: Reorders the best results of `retrieve`.
        """
        self.path = Path(path)
        self.max_records = max_records
        self.embedding = embedding
        self.reranker = reranker
        self._load()

    def __len__(self) -> int:
        return len(self._load())

    def all_records(self) -> list[MemoryRecord]:
        return list(self._load().values())

    async def write(self, records: Iterable[MemoryRecord]) -> list[str]:
        """Add records, or replace those of the same id.

        Args:
            records: Those to write. Their ids are returned.
        """
        given = list(records)
        with self._editing() as held:
            self._upsert(held, given)
            capped = [key for key, each in held.items() if not is_a(each, MemoryType.SEMANTIC)]
            for key in capped[: -self.max_records] if self.max_records else ():
                del held[key]
        return [record.id for record in given]

    async def retrieve(
        self, query: str, *, k: int = 10, query_embedding: list[float] | None = None
    ) -> list[RetrievedItem]:
        """The records that best match a query, best first.

        Args:
            query: The words to match.
            k: The most to return.
            query_embedding: The query's vector, if you have it already.
        """
        if query_embedding is None and self.embedding is not None:
            query_embedding = self.embedding.embed([query])[0]
        items = retrieval.ranked(self.all_records(), query, query_embedding)
        return self.reranker.rerank(query, items[: k * 4], k=k) if self.reranker else items[:k]

    async def reflect(self, id: str) -> list[MemoryRecord]:
        """Part of riptide's interface. A file has nothing to add, as in riptide.

        Args:
            id: A record's id.
        """
        return []

    def consolidate(self, *, sim_threshold: float = 0.97, max_failed: int = 5) -> int:
        """Drop later duplicates of a kind, and all but the newest failures. Returns how many.

        `consolidate_memory` never calls this: it removes no episode or lesson.

        Args:
            sim_threshold: The cosine from which two records are duplicates.
            max_failed: How many failures to keep.
        """
        with self._editing() as held:
            kept: list[MemoryRecord] = []
            for record in held.values():
                if not any(_are_alike(record, earlier, sim_threshold) for earlier in kept):
                    kept.append(record)
            failed = [record for record in kept if record.metadata.get("success") is False]
            failed.sort(key=lambda record: instant_in(record.metadata))
            old_failures = failed[: max(len(failed) - max_failed, 0)]
            staying = {r.id for r in kept} - {r.id for r in old_failures}
            dropped = held.keys() - staying
            for key in dropped:
                del held[key]
        return len(dropped)

    def _upsert(self, held: Records, records: list[MemoryRecord]) -> None:
        bare = {record.id: record.text for record in records if record.embedding is None}
        vectors = self.embedding.embed(list(bare.values())) if self.embedding and bare else []
        made = {key: list(map(float, each)) for key, each in zip(bare, vectors, strict=False)}
        for record in records:
            since = held[record.id].metadata.get("ts") if record.id in held else None
            metadata = {**record.metadata, "ts": record.metadata.get("ts", since or time.time())}
            vector = made.get(record.id, record.embedding)
            held[record.id] = record.model_copy(update={"metadata": metadata, "embedding": vector})

    @contextlib.contextmanager
    def _editing(self) -> Iterator[Records]:
        """Reads the file afresh under a lock, so that no other writer's records are lost."""
        with files.translating_errors(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # The file is replaced on each write, so the lock is on its folder.
            lock = FileLock(self.path.parent)
        with lock:
            locks.wait_for(lock, str(self.path), seconds=3600)
            held = self._load()
            before = dict(held)
            yield held
            if held != before:
                json_array.write(
                    self.path, (record.model_dump(mode="json") for record in held.values())
                )

    def _load(self) -> Records:
        return {each.id: each for each in read_items(self.path, MemoryRecord, "a record")}


def _are_alike(one: MemoryRecord, other: MemoryRecord, threshold: float) -> bool:
    if one.metadata.get("type") != other.metadata.get("type"):
        return False
    if one.embedding and other.embedding:
        return retrieval.cosine(one.embedding, other.embedding) >= threshold
    return one.text.strip().lower() == other.text.strip().lower()
