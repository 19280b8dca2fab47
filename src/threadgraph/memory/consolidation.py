"""The sleep cycle, run on riptide's files.

riptide's formats have no place for evidence, so it is kept beside the graph, in
`<name>.evidence.json`. That is what lets a rerun read only new episodes and count none twice.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from threadgraph.errors import InputError
from threadgraph.knowledge import extractors, sleep_cycle
from threadgraph.knowledge.extractors import Extractor
from threadgraph.knowledge.sleep_cycle import Episode
from threadgraph.knowledge.triple_extractor import Triple, TripleExtractor
from threadgraph.memory.json_file import JsonFileMemory, Records
from threadgraph.memory.knowledge_graph import KnowledgeGraph, fact_key
from threadgraph.memory.records import MemoryType, is_a
from threadgraph.mirror import json_array
from threadgraph.model import ids
from threadgraph.model.claims import Claim
from threadgraph.model.records import Line
from threadgraph.model.reports import ConsolidationReport


def consolidate_memory(
    memory: JsonFileMemory,
    *,
    extractor: TripleExtractor,
    kg_path: str | os.PathLike[str],
    episodic_only: bool = True,
) -> ConsolidationReport:
    """Distil episodes into the graph at `kg_path`, and write its facts back as semantic records."""
    return _run(memory, extractors.adapted(extractor), Path(kg_path), episodic_only, dry_run=False)


def consolidate_tenant(
    data_dir: Path, tenant: str, extractor: Extractor, *, dry_run: bool
) -> ConsolidationReport:
    if not data_dir.is_dir():
        raise InputError(
            f"{data_dir} is not a folder. Give riptide's data folder, which holds tenants/."
        )
    folder = data_dir / "tenants" / tenant
    if not folder.is_dir():
        return ConsolidationReport(dry_run=dry_run)
    memory = JsonFileMemory(folder / "memory.json")
    return _run(memory, extractor, folder / "knowledge.json", True, dry_run=dry_run)


def _run(
    memory: JsonFileMemory, extractor: Extractor, path: Path, episodic_only: bool, *, dry_run: bool
) -> ConsolidationReport:
    with memory._editing() as held:
        mind = _FileMind(held, path, extractor.name, episodic_only)
        report = sleep_cycle.consolidate(mind, extractor, lambda *_: None)
        if not dry_run:
            mind.save()
            for record_id in mind.lost_records:
                held.pop(record_id, None)
            memory._upsert(held, [fact for fact in mind.graph.to_records() if fact.id not in held])
    return report.model_copy(update={"dry_run": dry_run})


class _FileMind:
    def __init__(self, held: Records, path: Path, extractor: str, episodic_only: bool) -> None:
        self._path, self._extractor, self._scanned = path, extractor, len(held)
        self._evidence_path = path.with_suffix(".evidence.json")
        self._episodes = {
            key: record
            for key, record in held.items()
            if is_a(record, MemoryType.EPISODIC)
            or not (episodic_only or is_a(record, MemoryType.SEMANTIC))
        }
        self.graph = KnowledgeGraph.load(path)
        self._evidence = _load_evidence(self._evidence_path)
        self._was_stated = {fact_key(triple) for _, triple in self._statements()}
        self.lost_records: list[str] = []

    def unread(self) -> Sequence[str]:
        # An episode that the cap evicted still happened, so only a reworded one loses its evidence.
        self._evidence = [
            each
            for each in self._evidence
            if each["id"] not in self._episodes or each["of"] == self._wording(each["id"])
        ]
        read = {each["id"] for each in self._evidence if each["extractor"] == self._extractor}
        return [key for key in self._episodes if key not in read]

    def episodes(self, keys: Sequence[str]) -> Sequence[Episode]:
        return [Episode(key, key, self._wording(key), 0, self._episodes[key].text) for key in keys]

    def learn(self, readings: Sequence[tuple[Episode, list[Claim]]]) -> None:
        for episode, claims in readings:
            source = str(self._episodes[episode.id].metadata.get("task") or episode.id)
            triples = [claim._asdict() | {"source": source} for claim in claims]
            self._evidence.append(
                {
                    "id": episode.id,
                    "of": episode.wording,
                    "extractor": self._extractor,
                    "triples": triples,
                }
            )

    def settle(self) -> ConsolidationReport:
        facts = {fact_key(triple): triple for triple in self.graph.triples}
        sources: dict[str, set[str]] = {}
        for episode_id, triple in self._statements():
            facts.setdefault(key := fact_key(triple), triple)
            sources.setdefault(key, set()).add(episode_id)
        for key, found in sources.items():
            facts[key].weight = float(len(found))
        # A triple that someone added without evidence is theirs, and stays.
        lost = KnowledgeGraph(
            facts.pop(key) for key in self._was_stated - sources.keys() if key in facts
        )
        self.lost_records = [record.id for record in lost.to_records()]
        self.graph = KnowledgeGraph(facts.values())
        return ConsolidationReport(
            records_scanned=self._scanned,
            episodic_scanned=len(self._episodes),
            triples=len(facts),
            facts_written=len(facts),
            pruned=len(lost),
        )

    def save(self) -> None:
        self.graph.save(self._path)
        json_array.write(self._evidence_path, self._evidence)

    def _statements(self) -> list[tuple[str, Triple]]:
        return [
            (each["id"], Triple(**triple)) for each in self._evidence for triple in each["triples"]
        ]

    def _wording(self, key: str) -> str:
        return ids.digest(self._episodes[key].text)


def _load_evidence(path: Path) -> list[Line]:
    evidence = json_array.read(path)
    if not all({"id", "of", "extractor", "triples"} <= each.keys() for each in evidence):
        raise json_array.DamagedError(path, 1, "holds an item that is not evidence")
    return evidence
