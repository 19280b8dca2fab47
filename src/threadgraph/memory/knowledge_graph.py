"""Triples in riptide's knowledge.json."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from threadgraph.facts.identity import NO_OVERRIDES, name_of
from threadgraph.facts.triple_extractor import Triple
from threadgraph.memory.records import MemoryRecord, fact_record, read_items
from threadgraph.storage.mirror import json_array


def fact_key(triple: Triple) -> str:
    """The id that the triple would have as a fact in the graph."""
    return NO_OVERRIDES.id_of(triple.subject, triple.predicate, triple.object) or repr(triple.key())


class KnowledgeGraph:
    """Triples merge across case, articles and backticks. Weights add; the first spelling stays."""

    def __init__(self, triples: Iterable[Triple] | None = None) -> None:
        """Make a graph.

        Args:
            triples: What it starts with.
        """
        self._triples: dict[str, Triple] = {}
        self.add_many(triples or ())

    def __len__(self) -> int:
        return len(self._triples)

    @property
    def triples(self) -> list[Triple]:
        return list(self._triples.values())

    def add(self, triple: Triple) -> None:
        """Add a triple, or its weight if it is known.

        Args:
            triple: It is copied.
        """
        if known := self._triples.get(key := fact_key(triple)):
            known.weight += triple.weight
        else:
            self._triples[key] = triple.model_copy()

    def add_many(self, triples: Iterable[Triple]) -> None:
        """Add each triple in turn.

        Args:
            triples: They are copied.
        """
        for triple in triples:
            self.add(triple)

    def entities(self) -> list[str]:
        return sorted({name for triple in self.triples for name in (triple.subject, triple.object)})

    def neighbors(self, entity: str) -> list[Triple]:
        """The triples about an entity.

        Args:
            entity: Their subject or object.
        """
        key = name_of(entity).key
        return [t for t in self.triples if key in (name_of(t.subject).key, name_of(t.object).key)]

    def facts_about(self, entity: str, *, limit: int = 10) -> list[str]:
        """The triples about an entity as sentences, heaviest first.

        Args:
            entity: Their subject or object.
            limit: The most to return.
        """
        heaviest = sorted(self.neighbors(entity), key=lambda triple: -triple.weight)
        return [triple.as_text() for triple in heaviest[:limit]]

    def to_records(self) -> list[MemoryRecord]:
        return [fact_record(triple.as_text(), source=triple.source) for triple in self.triples]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the triples as riptide's knowledge.json.

        Args:
            path: The file to replace.
        """
        json_array.write(
            Path(path), (triple.model_dump(exclude={"quote"}) for triple in self.triples)
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read riptide's knowledge.json.

        Args:
            path: The file. A missing one is an empty graph.
        """
        return cls(read_items(Path(path), Triple, "a triple"))
