"""`consolidate`: the sleep cycle, run on the graph."""

from collections.abc import Sequence

from threadgraph.knowledge import sleep_cycle
from threadgraph.knowledge.extractors import Extractor
from threadgraph.knowledge.sleep_cycle import Episode
from threadgraph.mirror import locks
from threadgraph.model import journal
from threadgraph.model.claims import Claim
from threadgraph.model.reports import ConsolidationReport
from threadgraph.store import knowledge
from threadgraph.sync import journal_sync
from threadgraph.sync.fact_identity import Rulings
from threadgraph.workspace import Workspace


def consolidate(
    workspace: Workspace, extractor: Extractor, *, dry_run: bool
) -> ConsolidationReport:
    with locks.tenant_task(workspace.layout, "consolidation"):
        mind = (_Rehearsal if dry_run else _GraphMind)(workspace, extractor)
        return sleep_cycle.consolidate(mind, extractor, workspace.progress)


class _GraphMind:
    def __init__(self, workspace: Workspace, extractor: Extractor) -> None:
        self._workspace, self._graph, self._extractor = workspace, workspace.graph, extractor

    def unread(self) -> Sequence[str]:
        return list(self._graph.value("knowledge/unmined", extractor=self._extractor.name))

    def episodes(self, keys: Sequence[str]) -> Sequence[Episode]:
        return [
            Episode(key, node_id, wording, instant, f"{title}\n\n{body}" if title else body)
            for key, node_id, wording, instant, title, body in self._graph.value(
                "knowledge/sources", keys=keys
            )
        ]

    def learn(self, readings: Sequence[tuple[Episode, list[Claim]]]) -> None:
        name = self._extractor.name
        evidence = [
            journal.make_evidence(episode.id, episode.wording, episode.instant, name, claims)
            for episode, claims in readings
            if claims or self._extractor.is_costly
        ]
        if evidence:
            journal_sync.add(self._workspace, evidence)
        marks = [
            [episode.key, f"{name}:{episode.wording}"] for episode, claims in readings if not claims
        ]
        if marks:
            self._graph.write("knowledge/mark_mined", sources=marks)

    def settle(self) -> ConsolidationReport:
        # Under this lock no fact is between losing its old evidence and gaining the new.
        with locks.tenant_task(self._workspace.layout, "chores"):
            pruned = self._graph.write("knowledge/prune")[0]
        for aside in journal_sync.project_facts(self._workspace):
            self._workspace.notify(str(aside))
        return self._report().model_copy(update={"pruned": pruned})

    def _report(self) -> ConsolidationReport:
        entries = knowledge.label_counts(self._graph).get("Entry", 0)
        records, episodes, facts, lost = self._graph.row("knowledge/tally")
        return ConsolidationReport(
            records_scanned=entries + records,
            episodic_scanned=entries + episodes,
            triples=facts,
            facts_written=facts,
            pruned=lost,
        )


class _Rehearsal(_GraphMind):
    """Counts what would be learnt, and keeps none of it."""

    def __init__(self, workspace: Workspace, extractor: Extractor) -> None:
        super().__init__(workspace, extractor)
        self._rulings = Rulings(knowledge.rulings(workspace.graph))
        self._new: set[str] = set()

    def learn(self, readings: Sequence[tuple[Episode, list[Claim]]]) -> None:
        found = (self._rulings.identify(claim) for _, claims in readings for claim in claims)
        self._new |= {identity.fact_id for identity in found if identity}

    def settle(self) -> ConsolidationReport:
        report = self._report()
        weights = dict(self._graph.value("knowledge/weights", ids=sorted(self._new)))
        facts = report.triples + sum(not weights.get(fact_id) for fact_id in self._new)
        pruned = report.pruned - sum(weight == 0 for weight in weights.values())
        return report.model_copy(
            update={"triples": facts, "facts_written": facts, "pruned": pruned, "dry_run": True}
        )
