"""Consolidation, run on riptide's files.

riptide's formats have no place for evidence, so it is kept beside the graph, in
`<name>.evidence.json`. That is what lets a rerun read only new episodes and count none twice.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from threadgraph.domain import journal
from threadgraph.domain.claims import Claim
from threadgraph.domain.facts import FactSummary, Observation
from threadgraph.errors import InputError
from threadgraph.facts import beliefs, extractors, pipeline
from threadgraph.facts.extractors import Extractor
from threadgraph.facts.identity import NO_OVERRIDES
from threadgraph.facts.pipeline import SourceText
from threadgraph.facts.triple_extractor import Triple, TripleExtractor
from threadgraph.memory.json_file import JsonFileMemory, Records
from threadgraph.memory.knowledge_graph import KnowledgeGraph, fact_key
from threadgraph.memory.records import MemoryType, is_a, read_items
from threadgraph.results.reports import ConsolidationReport
from threadgraph.sources.riptide import instant_in
from threadgraph.storage.mirror import json_array
from threadgraph.text.notices import Progress
from threadgraph.values import ids


def consolidate_memory(
    memory: JsonFileMemory,
    *,
    extractor: TripleExtractor,
    kg_path: str | os.PathLike[str],
    episodic_only: bool = True,
) -> ConsolidationReport:
    """Distil episodes into a graph, and write its facts back as semantic records.

    Args:
        memory: Holds the episodes, and gets the facts.
        extractor: Finds the triples in a text.
        kg_path: The graph's file.
        episodic_only: If false, lessons and working records are read too.
    """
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
        fact_store = _FileFactStore(held, path, extractor.name, episodic_only)
        read = pipeline.extract(
            fact_store.unread(), fact_store.texts, fact_store.add_evidence, extractor, progress
        )
        report = fact_store.finish()
        if not dry_run:
            fact_store.save()
            for record_id in fact_store.lost_records:
                held.pop(record_id, None)
            memory._upsert(
                held, [fact for fact in fact_store.graph.to_records() if fact.id not in held]
            )
    return report.model_copy(
        update={"dry_run": dry_run, "extracted": read.extracted, "failed": read.failed}
    )


class _TextClaims(BaseModel):
    """What an extractor found in one version of a text."""

    id: str
    of: str
    extractor: str
    instant: int
    source: str
    claims: list[Claim]


class _FileFactStore:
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
        self._evidence = read_items(self._evidence_path, _TextClaims, "evidence")
        self._was_stated = set(self._statements()[0])
        self.lost_records: list[str] = []

    def unread(self) -> Sequence[str]:
        # An episode that the cap evicted still happened, so only a reworded one loses its evidence.
        self._evidence = [
            each
            for each in self._evidence
            if each.id not in self._episodes or each.of == self._content_hash(each.id)
        ]
        read = {each.id for each in self._evidence if each.extractor == self._extractor}
        return [key for key in self._episodes if key not in read]

    def texts(self, keys: Sequence[str]) -> Sequence[SourceText]:
        chosen = (self._episodes[key] for key in keys)
        return [
            SourceText(r.id, r.id, self._content_hash(r.id), instant_in(r.metadata), r.text)
            for r in chosen
        ]

    def add_evidence(self, extracted: Sequence[tuple[SourceText, list[Claim]]]) -> None:
        family, _ = journal.extractor_version(self._extractor)
        reread = {(text.id, family) for text, _ in extracted}
        self._evidence = [
            each
            for each in self._evidence
            if (each.id, journal.extractor_version(each.extractor)[0]) not in reread
        ]
        self._evidence += [
            _TextClaims(
                id=text.id,
                of=text.content_hash,
                extractor=self._extractor,
                instant=text.instant,
                source=str(self._episodes[text.id].metadata.get("task") or text.id),
                claims=claims,
            )
            for text, claims in extracted
        ]

    def finish(self) -> ConsolidationReport:
        stated, observations = self._statements()
        weighed = (FactSummary(key, "", "", "", None).seen_in(observations[key]) for key in stated)
        current = beliefs.current(beliefs.believed(weighed, observations, {}))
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

    def _statements(self) -> tuple[dict[str, Triple], dict[str, list[Observation]]]:
        """Each fact as it was first stated, and its observations."""
        stated: dict[str, Triple] = {}
        observations: dict[str, dict[str, Observation]] = {}
        for place, each in enumerate(sorted(self._evidence, key=lambda each: each.instant)):
            for found, claim in NO_OVERRIDES.final_claims(each.claims):
                stated.setdefault(found.fact_id, Triple(**claim._asdict(), source=each.source))
                # Records often share a time, and then their order in the file tells.
                seen = Observation(
                    place, each.id, rival=NO_OVERRIDES.rival_of(found.fact_id, claim)
                )
                observations.setdefault(found.fact_id, {})[each.id] = seen
        return stated, {key: sorted(seen.values()) for key, seen in observations.items()}

    def _content_hash(self, key: str) -> str:
        return ids.digest(self._episodes[key].text)
