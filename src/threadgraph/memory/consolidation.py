"""The sleep cycle, run on riptide's files.

riptide's formats have no place for evidence, so it is kept beside the graph, in
`<name>.evidence.json`. That is what lets a rerun read only new episodes and count none twice.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from threadgraph.errors import InputError
from threadgraph.knowledge import extractors, sleep_cycle
from threadgraph.knowledge.extractors import Extractor
from threadgraph.knowledge.riptide_import import instant_in
from threadgraph.knowledge.sleep_cycle import Episode
from threadgraph.knowledge.triple_extractor import Triple, TripleExtractor
from threadgraph.memory.json_file import JsonFileMemory, Records
from threadgraph.memory.knowledge_graph import KnowledgeGraph, fact_key
from threadgraph.memory.records import MemoryType, is_a
from threadgraph.mirror import json_array
from threadgraph.model import beliefs, ids, journal
from threadgraph.model.beliefs import Sighting, Weighed
from threadgraph.model.claims import Claim
from threadgraph.model.reports import ConsolidationReport
from threadgraph.sync.fact_identity import NO_RULINGS
from threadgraph.workspace import Progress


def consolidate_memory(
    memory: JsonFileMemory,
    *,
    extractor: TripleExtractor,
    kg_path: str | os.PathLike[str],
    episodic_only: bool = True,
) -> ConsolidationReport:
    """Distil episodes into the graph at `kg_path`, and write its facts back as semantic records."""
    return _run(memory, extractors.adapted(extractor), Path(kg_path), episodic_only=episodic_only)


def consolidate_tenant(
    data_dir: Path, tenant: str, extractor: Extractor, progress: Progress, *, dry_run: bool
) -> ConsolidationReport:
    if not data_dir.is_dir():
        raise InputError(
            f"{data_dir} is not a folder. Give riptide's data folder, which holds tenants/."
        )
    folder = data_dir / "tenants" / tenant
    if not folder.is_dir():
        return ConsolidationReport(dry_run=dry_run)
    memory = JsonFileMemory(folder / "memory.json")
    return _run(memory, extractor, folder / "knowledge.json", dry_run=dry_run, progress=progress)


def _run(
    memory: JsonFileMemory,
    extractor: Extractor,
    path: Path,
    *,
    episodic_only: bool = True,
    dry_run: bool = False,
    progress: Progress = lambda *_: None,
) -> ConsolidationReport:
    with memory._editing() as held:
        mind = _FileMind(held, path, extractor.name, episodic_only)
        report = sleep_cycle.consolidate(mind, extractor, progress)
        if not dry_run:
            mind.save()
            for record_id in mind.lost_records:
                held.pop(record_id, None)
            memory._upsert(held, [fact for fact in mind.graph.to_records() if fact.id not in held])
    return report.model_copy(update={"dry_run": dry_run})


class _Evidence(BaseModel):
    """What an extractor found in one wording of an episode."""

    id: str
    of: str
    extractor: str
    instant: int
    source: str
    claims: list[Claim]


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
        self._episodic = sum(is_a(record, MemoryType.EPISODIC) for record in held.values())
        self.graph = KnowledgeGraph.load(path)
        self._evidence = _load_evidence(self._evidence_path)
        self._was_stated = set(self._statements()[0])
        self.lost_records: list[str] = []

    def unread(self) -> Sequence[str]:
        # An episode that the cap evicted still happened, so only a reworded one loses its evidence.
        self._evidence = [
            each
            for each in self._evidence
            if each.id not in self._episodes or each.of == self._wording(each.id)
        ]
        read = {each.id for each in self._evidence if each.extractor == self._extractor}
        return [key for key in self._episodes if key not in read]

    def episodes(self, keys: Sequence[str]) -> Sequence[Episode]:
        chosen = (self._episodes[key] for key in keys)
        return [
            Episode(r.id, r.id, self._wording(r.id), instant_in(r.metadata), r.text) for r in chosen
        ]

    def learn(self, readings: Sequence[tuple[Episode, list[Claim]]]) -> None:
        family, _ = journal.extractor_version(self._extractor)
        reread = {(episode.id, family) for episode, _ in readings}
        self._evidence = [
            each
            for each in self._evidence
            if (each.id, journal.extractor_version(each.extractor)[0]) not in reread
        ]
        self._evidence += [
            _Evidence(
                id=episode.id,
                of=episode.wording,
                extractor=self._extractor,
                instant=episode.instant,
                source=str(self._episodes[episode.id].metadata.get("task") or episode.id),
                claims=claims,
            )
            for episode, claims in readings
        ]

    def settle(self) -> ConsolidationReport:
        stated, sightings = self._statements()
        weighed = (Weighed(key, "", "", "", None).seen_in(sightings[key]) for key in stated)
        current = beliefs.current(beliefs.believed(weighed, sightings, {}))
        weights = {fact.id: fact.weight for fact in current}
        facts = {fact_key(triple): triple for triple in self.graph.triples}
        # A triple that someone added without evidence is theirs, and stays.
        retired = (self._was_stated | stated.keys()) - weights.keys()
        lost = KnowledgeGraph(facts.pop(key) for key in retired if key in facts)
        for key in (key for key in stated if key in weights):
            facts.setdefault(key, stated[key]).weight = float(weights[key])
        self.lost_records = [record.id for record in lost.to_records()]
        self.graph = KnowledgeGraph(facts.values())
        return ConsolidationReport(
            records_scanned=self._scanned,
            episodic_scanned=self._episodic,
            triples=len(facts),
            facts_written=len(facts),
            pruned=len(lost),
        )

    def save(self) -> None:
        self.graph.save(self._path)
        json_array.write(self._evidence_path, (each.model_dump() for each in self._evidence))

    def _statements(self) -> tuple[dict[str, Triple], dict[str, list[Sighting]]]:
        """Each fact as it was first stated, and its sightings."""
        stated: dict[str, Triple] = {}
        sightings: dict[str, dict[str, Sighting]] = {}
        for place, each in enumerate(sorted(self._evidence, key=lambda each: each.instant)):
            for found, claim in NO_RULINGS.last_words(each.claims):
                stated.setdefault(found.fact_id, Triple(**claim._asdict(), source=each.source))
                # Records often share a time, and then their order in the file tells.
                seen = Sighting(place, each.id, rival=NO_RULINGS.rival_of(found.fact_id, claim))
                sightings.setdefault(found.fact_id, {})[each.id] = seen
        return stated, {key: sorted(seen.values()) for key, seen in sightings.items()}

    def _wording(self, key: str) -> str:
        return ids.digest(self._episodes[key].text)


def _load_evidence(path: Path) -> list[_Evidence]:
    try:
        return [_Evidence.model_validate(item) for item in json_array.read(path)]
    except ValidationError as error:
        raise json_array.DamagedError(path, 1, "holds an item that is not evidence") from error
