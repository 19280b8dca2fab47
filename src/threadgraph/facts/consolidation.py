"""`consolidate` on the graph: it stores evidence, from which `deriving` makes the facts."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from threadgraph.domain import journal, records, sources
from threadgraph.domain.claims import DECISION_LABEL, DOCUMENT_LABEL
from threadgraph.domain.facts import FactSummary, Observation
from threadgraph.domain.records import Record
from threadgraph.facts import beliefs, endings, loading, pipeline, projection
from threadgraph.facts.extractors import Extractor
from threadgraph.facts.pipeline import Extracted, SourceText
from threadgraph.results.reports import ConsolidationReport
from threadgraph.storage.falkordb import (
    evidence_queries,
    fact_queries,
    journal_queries,
    source_queries,
)
from threadgraph.storage.falkordb.evidence_queries import StoredSource
from threadgraph.storage.falkordb.fact_queries import Facts
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync import conversations, post_commit, reconcile
from threadgraph.storage.sync.store import Store
from threadgraph.values import times

_BIG_RUN = 500
_BACKGROUND_SHARE = 100
# By their paths, these documents tell of one moment, of a plan or of a made-up project.
_PASSING = re.compile(
    r"(?i)(?<![a-z])(?:change(?:s|logs?|sets?)|history|news|releases?|upgrad\w+|archived?|drafts?"
    r"|plans?|proposals?|rfcs?|roadmap|backlog|todo|notes|reviews?|audits?|research|reports?|blog"
    r"|posts|retros?|meetings?|minutes|slides|templates?|examples?|samples?|tutorials?|tests?"
    r"|conduct|licen[cs]es?)(?![a-z])"
)


def consolidate(
    store: Store, extractor: Extractor, *, dry_run: bool, again: bool
) -> ConsolidationReport:
    if dry_run:
        with store.locks.task("consolidation"):
            return _dry_run(_ExtractorRun(store, extractor, again=again))
    share_evidence(store)
    with store.locks.task("consolidation"):
        run, graph = _ExtractorRun(store, extractor, again=again), store.graph
        report = run.extract(run.unread, partial(run.keep, is_shared=True))
        # This runs the post-commit task that calls `deriving.derive_facts`.
        reconcile.finish_batches(store)
        _count_scanned(graph, report)
        # A mistyped tenant gets no folder.
        local = sum(each.entries for each in source_queries.counts(graph) if each.is_local)
        if report.records_scanned > local or store.layout.facts_page.exists():
            report.triples = report.facts_written = projection.write_pages(store)
        if source_queries.local_ids(graph, sources.KINDS, asserting=True):
            report.triples = report.facts_written = len(loading.current_beliefs(graph))
        report.pruned = prune(store)
        if not report.failed:
            evidence_queries.mark_extracted_until(graph, extractor.name, run.head.revision)
        if report.extracted > _BIG_RUN:
            graph.shorten_log()
    return report


def in_background(store: Store, extractor: Extractor) -> bool:
    """Read a few sources, changing no file that git tracks. Returns whether more are waiting."""
    with store.locks.task("consolidation"):
        run = _ExtractorRun(store, extractor, again=False)
        report = run.extract(run.unread[-_BACKGROUND_SHARE:], partial(run.keep, is_shared=False))
        post_commit.run(store)
        has_more = len(run.unread) > _BACKGROUND_SHARE
        if not (report.failed or has_more):
            evidence_queries.mark_extracted_until(store.graph, extractor.name, run.head.revision)
    return has_more and len(report.failed) < _BACKGROUND_SHARE


def share_evidence(store: Store) -> None:
    """Put what was found in the background into the journal, and so into the mirror."""
    if evidence := source_queries.unshared_evidence(store.graph):
        reconcile.add_to_journal(store, records.in_order(evidence))


def prune(store: Store) -> int:
    """Drop facts without evidence. Write facts.md first: it needs them to recognise hand edits."""
    # Under this lock no fact is between losing its old evidence and gaining the new.
    with store.locks.post_commit():
        return evidence_queries.prune(store.graph)


class _ExtractorRun:
    """One pass of an extractor over the graph's entries and episodes."""

    def __init__(self, store: Store, extractor: Extractor, *, again: bool) -> None:
        self._store, self.graph, self._extractor = store, store.graph, extractor
        self.head = store.graph.head()
        # Only our own rules read private conversations. Any other extractor may call a model.
        self.unread = evidence_queries.unextracted(
            self.graph, extractor.name, again=again, private_too=not extractor.is_costly
        )
        # A model may answer otherwise, and its new evidence must take the place of the old.
        self._run = f"@{times.now()}" if again and extractor.is_costly else ""
        self._reread: set[str] = set()
        """The keys of the sources that have facts from another version of the extractor."""
        self._local: dict[str, StoredSource] = {}
        """The local sources of the current batch, by id."""

    def extract(
        self, keys: Sequence[str], keep: Callable[[Extracted], None]
    ) -> ConsolidationReport:
        return pipeline.extract(keys, self._texts, keep, self._extractor, self._store.progress)

    def _texts(self, keys: Sequence[str]) -> Sequence[SourceText]:
        family, _ = journal.extractor_version(self._extractor.name)
        found = evidence_queries.sources(self.graph, keys)
        self._local = {each.id: each for each in found if each.local_kind}
        self._reread.update(
            source.key
            for source in found
            if any(mark.startswith((f"{family}/", f"{family}:")) for mark in source.marks)
        )
        return [_text_of(source) for source in found]

    def keep(self, extracted: Extracted, *, is_shared: bool) -> None:
        """Store a batch's evidence. Unless `is_shared`, it waits for `share_evidence`."""
        name = self._extractor.name
        evidence = [
            line
            for text, claims in extracted
            if claims or self._extractor.is_costly or text.key in self._reread
            for line in journal.make_evidence(
                text.id, text.content_hash, text.instant, name + self._run, claims
            )
        ]
        for_journal = self._keep_local(evidence)
        if for_journal and is_shared:
            reconcile.add_to_journal(self._store, for_journal, batch_of=self.head.epoch)
        elif for_journal:
            source_queries.add_evidence(self.graph, for_journal, is_unshared=True)
        marks = {
            text.key: f"{name}:{text.content_hash}" for text, claims in extracted if not claims
        }
        if marks:
            evidence_queries.mark_extracted(self.graph, marks)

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
        source_queries.add_evidence(self.graph, local)
        return shared


def _dry_run(run: _ExtractorRun) -> ConsolidationReport:
    """Count what would be believed, and keep none of it."""
    graph, overrides = run.graph, loading.overrides(run.graph)
    known: dict[str, FactSummary] = {}
    said: dict[str, list[Observation]] = defaultdict(list)

    def note(extracted: Extracted) -> None:
        for text, claims in extracted:
            for found, claim in overrides.final_claims(claims):
                key = found.fact_id
                retracted_at = overrides.retracted_at([key, found.stated])
                known[key] = FactSummary(key, *claim[:3], retracted_at)
                rival, ends = overrides.rival_of(key, claim), endings.ended_by(claim, overrides)
                said[key].append(Observation(text.instant, text.id, claim.quote, rival, ends))

    report = run.extract(run.unread, note)
    for fact, _, observations, _ in loading.all_beliefs(graph, quoted=True):
        known[fact.id] = fact
        said[fact.id] += observations
    seen = {key: sorted(observations) for key, observations in said.items()}
    facts = [fact.seen_in(seen[key]) for key, fact in known.items()]
    doubts = loading.doubts(graph, {each.source for listed in seen.values() for each in listed})
    ended = loading.endings_of(facts, Facts(facts, seen))
    current = beliefs.current(beliefs.believed(facts, seen, doubts, None, ended))
    _count_scanned(graph, report)
    report.triples = report.facts_written = len(current)
    report.pruned = len(fact_queries.without_evidence(graph) - seen.keys())
    report.dry_run = True
    return report


def _count_scanned(graph: Graph, report: ConsolidationReport) -> None:
    counts = graph.counts().nodes
    report.records_scanned = counts["Entry"] + counts["Record"]
    report.episodic_scanned = report.records_scanned - journal_queries.count_non_episodic(graph)


def _text_of(source: StoredSource) -> SourceText:
    title, is_decision = source.title, source.entry_type.lower() == "decision"
    # The type is what makes a bare title such as "Use Opus" a choice and not a task.
    label = DECISION_LABEL if is_decision and not title.lower().startswith("decision") else ""
    if source.local_kind == sources.DOCUMENT:
        label = DOCUMENT_LABEL + (DECISION_LABEL if is_decision else "")
    text = f"{title}\n\n{source.body}" if title else source.body
    if source.local_kind == sources.DOCUMENT and not is_decision and _PASSING.search(source.ref):
        label = text = ""
    return SourceText(source.key, source.id, source.content_hash, source.instant, text, label)
