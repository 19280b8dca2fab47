"""`consolidate`: the sleep cycle, run on the graph."""

from collections.abc import Sequence

from threadgraph.knowledge import sleep_cycle
from threadgraph.knowledge.extractors import Extractor
from threadgraph.knowledge.sleep_cycle import Episode
from threadgraph.mirror import locks
from threadgraph.model import beliefs, journal
from threadgraph.model.beliefs import Sighting, Weighed
from threadgraph.model.claims import Claim
from threadgraph.model.reports import ConsolidationReport
from threadgraph.store import knowledge
from threadgraph.sync import journal_sync
from threadgraph.sync.fact_identity import Rulings
from threadgraph.workspace import Workspace

_DECISION = "Decision: "
_BIG_RUN = 500


def consolidate(
    workspace: Workspace, extractor: Extractor, *, dry_run: bool
) -> ConsolidationReport:
    graph = workspace.graph
    with locks.tenant_task(workspace.layout, "consolidation"):
        revision = graph.head().revision
        mind = (_Rehearsal if dry_run else _GraphMind)(workspace, extractor)
        report = sleep_cycle.consolidate(mind, extractor, workspace.progress)
        if not dry_run and not report.failed:
            graph.write("knowledge/mark_mined_until", extractor=extractor.name, revision=revision)
        if not dry_run and report.extracted > _BIG_RUN:
            graph.shorten_log()
    return report.model_copy(update={"dry_run": dry_run})


def prune(workspace: Workspace) -> int:
    """Call it after the projections are written, which tell an old fact from an edit by these."""
    # Under this lock no fact is between losing its old evidence and gaining the new.
    with locks.tenant_task(workspace.layout, "chores"):
        return int(workspace.graph.write("knowledge/prune")[0])


class _GraphMind:
    def __init__(self, workspace: Workspace, extractor: Extractor) -> None:
        self._workspace, self._graph, self._extractor = workspace, workspace.graph, extractor
        self._evidence = journal_sync.Instalments(workspace)
        self._reread: set[str] = set()
        """Sources with facts from another version of the extractor."""

    def unread(self) -> Sequence[str]:
        name = self._extractor.name
        since = self._graph.value("knowledge/mined_until", extractor=name)
        kinds = list(journal.SOURCE_KINDS)
        return list(
            self._graph.value("knowledge/unmined", extractor=name, since=since, kinds=kinds)
        )

    def episodes(self, keys: Sequence[str]) -> Sequence[Episode]:
        family, _ = journal.extractor_version(self._extractor.name)
        found = []
        for *identity, title, body, entry_type, marks in self._graph.value(
            "knowledge/sources", keys=keys
        ):
            # The type is what makes a bare title such as "Use Opus" a choice and not a task.
            is_bare = entry_type.lower() == "decision" and not title.lower().startswith("decision")
            text = f"{title}\n\n{body}" if title else body
            key, node_id, wording, instant = identity
            label = _DECISION if is_bare else ""
            found.append(Episode(key, node_id, wording, instant, text, label))
            if any(mark.startswith((f"{family}/", f"{family}:")) for mark in marks):
                self._reread.add(key)
        return found

    def learn(self, readings: Sequence[tuple[Episode, list[Claim]]]) -> None:
        name = self._extractor.name
        evidence = [
            line
            for episode, claims in readings
            if claims or self._extractor.is_costly or episode.key in self._reread
            for line in journal.make_evidence(
                episode.id, episode.wording, episode.instant, name, claims
            )
        ]
        if evidence:
            self._evidence.add(evidence)
        marks = [
            [episode.key, f"{name}:{episode.wording}"] for episode, claims in readings if not claims
        ]
        if marks:
            self._graph.write("knowledge/mark_mined", sources=marks)

    def settle(self) -> ConsolidationReport:
        self._evidence.finish()
        report = self._scanned()
        # A mistyped tenant gets no folder.
        if report.records_scanned or self._workspace.layout.facts_page.exists():
            report.triples = report.facts_written = journal_sync.project_facts(self._workspace)
        report.pruned = prune(self._workspace)
        return report

    def _scanned(self) -> ConsolidationReport:
        counts = knowledge.label_counts(self._graph)
        scanned = counts.get("Entry", 0) + counts.get("Record", 0)
        others = self._graph.value("knowledge/count_other_records", kind=journal.EPISODIC)
        return ConsolidationReport(records_scanned=scanned, episodic_scanned=scanned - others)


class _Rehearsal(_GraphMind):
    """Counts what would be believed, and keeps none of it."""

    def __init__(self, workspace: Workspace, extractor: Extractor) -> None:
        super().__init__(workspace, extractor)
        self._rulings = Rulings(knowledge.rulings(workspace.graph))
        self._facts: dict[str, Weighed] = {}
        self._sightings: dict[str, list[Sighting]] = {}

    def learn(self, readings: Sequence[tuple[Episode, list[Claim]]]) -> None:
        for episode, claims in readings:
            for found, claim in self._rulings.last_words(claims):
                retracted_at = self._rulings.retracted_at([found.fact_id, found.stated])
                self._facts[found.fact_id] = Weighed(found.fact_id, *claim[:3], retracted_at)
                seen = self._sightings.setdefault(found.fact_id, [])
                rival = self._rulings.rival_of(found.fact_id, claim)
                seen.append(Sighting(episode.instant, episode.id, claim.quote, rival))

    def settle(self) -> ConsolidationReport:
        for fact, _, sightings in knowledge.all_beliefs(self._graph, quoted=True):
            self._facts[fact.id] = fact
            self._sightings.setdefault(fact.id, []).extend(sightings)
        seen = {key: sorted(sightings) for key, sightings in self._sightings.items()}
        facts = [fact.seen_in(seen[key]) for key, fact in self._facts.items()]
        superseded_at = dict(self._graph.value("knowledge/all_supersessions"))
        report = self._scanned()
        report.triples = len(beliefs.current(beliefs.believed(facts, seen, superseded_at)))
        report.facts_written = report.triples
        report.pruned = len(set(self._graph.value("knowledge/lost_facts")) - seen.keys())
        return report
