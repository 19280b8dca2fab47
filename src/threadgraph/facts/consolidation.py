"""`consolidate` on the graph: it stores evidence, from which `deriving` makes the facts."""

from collections.abc import Sequence

from threadgraph.domain import journal, records, sources, times
from threadgraph.domain.claims import DECISION_LABEL, DOCUMENT_LABEL, Claim
from threadgraph.domain.facts import FactSummary, Observation
from threadgraph.domain.records import Record
from threadgraph.domain.reports import ConsolidationReport
from threadgraph.facts import beliefs, endings, loading, pipeline, projection
from threadgraph.facts.extractors import Extractor
from threadgraph.facts.pipeline import SourceText
from threadgraph.storage.falkordb import (
    evidence_queries,
    fact_queries,
    journal_queries,
    source_queries,
)
from threadgraph.storage.falkordb.evidence_queries import Source
from threadgraph.storage.falkordb.fact_queries import Facts
from threadgraph.storage.sync import conversations, post_commit, reconcile
from threadgraph.storage.sync.store import Store

_BIG_RUN = 500
_BACKGROUND_SHARE = 100


def consolidate(
    store: Store, extractor: Extractor, *, dry_run: bool, again: bool
) -> ConsolidationReport:
    graph = store.graph
    if not dry_run:
        share_evidence(store)
    with store.locks.task("consolidation"):
        revision = graph.head().revision
        fact_store = (_DryRun if dry_run else _GraphFactStore)(store, extractor, again)
        report = pipeline.consolidate(fact_store, extractor, store.progress)
        if not dry_run and not report.failed:
            evidence_queries.mark_extracted_until(graph, extractor.name, revision)
        if not dry_run and report.extracted > _BIG_RUN:
            graph.shorten_log()
    return report.model_copy(update={"dry_run": dry_run})


def in_background(store: Store, extractor: Extractor) -> bool:
    """Read a few sources, changing no file that git tracks. Returns whether more are waiting."""
    with store.locks.task("consolidation"):
        revision, fact_store = store.graph.head().revision, _InBackground(store, extractor, False)
        report = pipeline.consolidate(fact_store, extractor, store.progress)
        if not (report.failed or fact_store.has_more):
            evidence_queries.mark_extracted_until(store.graph, extractor.name, revision)
    return fact_store.has_more and len(report.failed) < _BACKGROUND_SHARE


def share_evidence(store: Store) -> None:
    """Put what was found in the background into the journal, and so into the mirror."""
    if evidence := source_queries.unshared_evidence(store.graph):
        reconcile.add_to_journal(store, records.in_order(evidence))


def prune(store: Store) -> int:
    """Call it after facts.md is written, which needs the old facts to tell them from hand edits."""
    # Under this lock no fact is between losing its old evidence and gaining the new.
    with store.locks.post_commit():
        return evidence_queries.prune(store.graph)


class _GraphFactStore:
    def __init__(self, store: Store, extractor: Extractor, again: bool) -> None:
        self._again = again
        # A model may answer otherwise, and its new evidence must take the place of the old.
        self._run = f"@{times.now()}" if again and extractor.is_costly else ""
        self._store, self._graph, self._extractor = store, store.graph, extractor
        self._epoch = store.graph.head().epoch
        self._reread: set[str] = set()
        """Sources with facts from another version of the extractor."""
        self._local: dict[str, Source] = {}
        """Those of the last texts that are local, by id."""

    def unread(self) -> Sequence[str]:
        """Only our own rules read private conversations. Any other extractor may call a model."""
        name, is_ours = self._extractor.name, not self._extractor.is_costly
        return evidence_queries.unextracted(
            self._graph, name, again=self._again, private_too=is_ours
        )

    def texts(self, keys: Sequence[str]) -> Sequence[SourceText]:
        family, _ = journal.extractor_version(self._extractor.name)
        found = evidence_queries.sources(self._graph, keys)
        self._local = {each.id: each for each in found if each.local_kind}
        self._reread.update(
            source.key
            for source in found
            if any(mark.startswith((f"{family}/", f"{family}:")) for mark in source.marks)
        )
        return [_text_of(source) for source in found]

    def add_evidence(self, extracted: Sequence[tuple[SourceText, list[Claim]]]) -> None:
        name = self._extractor.name
        evidence = [
            line
            for text, claims in extracted
            if claims or self._extractor.is_costly or text.key in self._reread
            for line in journal.make_evidence(
                text.id, text.content_hash, text.instant, name + self._run, claims
            )
        ]
        if shared := self._keep_local(evidence):
            self._add_shared(shared)
        marks = {
            text.key: f"{name}:{text.content_hash}" for text, claims in extracted if not claims
        }
        if marks:
            evidence_queries.mark_extracted(self._graph, marks)

    def _add_shared(self, evidence: Sequence[Record]) -> None:
        reconcile.add_to_journal(self._store, evidence, batch_of=self._epoch)

    def _keep_local(self, evidence: Sequence[Record]) -> list[Record]:
        """Evidence is kept where its entry is. Returns what belongs in the journal."""
        shared, local = list[Record](), list[Record]()
        private: dict[str, list[Record]] = {}
        for line in evidence:
            place = self._local.get(journal.source_of(line))
            (local if place else shared).append(line)
            if place and place.local_kind == sources.CONVERSATION:
                private.setdefault(place.key.partition("/")[0], []).append(line)
        for key, lines in private.items():
            conversations.add_evidence(self._store, key, lines)
        source_queries.add_evidence(self._graph, local)
        return shared

    def finish(self) -> ConsolidationReport:
        # Runs the post-commit task that calls `deriving.derive_facts`.
        reconcile.finish_batches(self._store)
        report = self._scanned()
        # A mistyped tenant gets no folder.
        local = sum(each.entries for each in source_queries.counts(self._graph) if each.is_local)
        if report.records_scanned > local or self._store.layout.facts_page.exists():
            report.triples = report.facts_written = projection.write_pages(self._store)
        if source_queries.local_ids(self._graph, sources.KINDS, asserting=True):
            report.triples = report.facts_written = len(loading.current_beliefs(self._graph))
        report.pruned = prune(self._store)
        return report

    def _scanned(self) -> ConsolidationReport:
        counts = self._graph.counts().nodes
        scanned = counts["Entry"] + counts["Record"]
        others = journal_queries.count_non_episodic(self._graph)
        return ConsolidationReport(records_scanned=scanned, episodic_scanned=scanned - others)


class _InBackground(_GraphFactStore):
    has_more = False

    def unread(self) -> Sequence[str]:
        keys = super().unread()
        self.has_more = len(keys) > _BACKGROUND_SHARE
        return keys[-_BACKGROUND_SHARE:]

    def _add_shared(self, evidence: Sequence[Record]) -> None:
        source_queries.add_evidence(self._graph, evidence, is_unshared=True)

    def finish(self) -> ConsolidationReport:
        post_commit.run(self._store)
        return ConsolidationReport()


class _DryRun(_GraphFactStore):
    """Counts what would be believed, and keeps none of it."""

    def __init__(self, store: Store, extractor: Extractor, again: bool) -> None:
        super().__init__(store, extractor, again)
        self._overrides = loading.overrides(store.graph)
        self._facts: dict[str, FactSummary] = {}
        self._observations: dict[str, list[Observation]] = {}

    def add_evidence(self, extracted: Sequence[tuple[SourceText, list[Claim]]]) -> None:
        for text, claims in extracted:
            for found, claim in self._overrides.final_claims(claims):
                retracted_at = self._overrides.retracted_at([found.fact_id, found.stated])
                self._facts[found.fact_id] = FactSummary(found.fact_id, *claim[:3], retracted_at)
                seen = self._observations.setdefault(found.fact_id, [])
                rival = self._overrides.rival_of(found.fact_id, claim)
                ends = endings.ended_by(claim, self._overrides)
                seen.append(Observation(text.instant, text.id, claim.quote, rival, ends))

    def finish(self) -> ConsolidationReport:
        for fact, _, observations, _ in loading.all_beliefs(self._graph, quoted=True):
            self._facts[fact.id] = fact
            self._observations.setdefault(fact.id, []).extend(observations)
        seen = {key: sorted(observations) for key, observations in self._observations.items()}
        facts = [fact.seen_in(seen[key]) for key, fact in self._facts.items()]
        said_by = {each.source for observations in seen.values() for each in observations}
        doubts = loading.doubts(self._graph, said_by)
        ended = loading.endings_of(facts, Facts(facts, seen))
        report = self._scanned()
        report.triples = len(beliefs.current(beliefs.believed(facts, seen, doubts, None, ended)))
        report.facts_written = report.triples
        report.pruned = len(fact_queries.without_evidence(self._graph) - seen.keys())
        return report


def _text_of(source: Source) -> SourceText:
    title, is_decision = source.title, source.entry_type.lower() == "decision"
    # The type is what makes a bare title such as "Use Opus" a choice and not a task.
    label = DECISION_LABEL if is_decision and not title.lower().startswith("decision") else ""
    if source.local_kind == sources.DOCUMENT:
        label = DOCUMENT_LABEL + DECISION_LABEL * is_decision
    text = f"{title}\n\n{source.body}" if title else source.body
    return SourceText(source.key, source.id, source.content_hash, source.instant, text, label)
