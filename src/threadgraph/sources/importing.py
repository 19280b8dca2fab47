"""`import`: taking in another store, issues, transcripts or documents.

The source is only read. Importing it again takes in what has changed, and adds no copy.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from threadgraph.domain import journal, records, sources, union
from threadgraph.domain.records import Record
from threadgraph.domain.sources import SourceThread
from threadgraph.domain.union import Log
from threadgraph.errors import InputError
from threadgraph.facts import loading, projection
from threadgraph.git.repository import Repository
from threadgraph.results.reports import ImportReport
from threadgraph.settings import DEFAULT_TENANT
from threadgraph.sources import followed_list, formats, import_records, matching, sanitising, stores
from threadgraph.sources.following import Follower
from threadgraph.sources.origins import Origins
from threadgraph.sources.reader import Context
from threadgraph.storage.falkordb import journal_queries, logs
from threadgraph.storage.mirror import quarantine
from threadgraph.storage.mirror.quarantine import Quarantined, damage
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.mirror.source_list import SourceList
from threadgraph.storage.sync import catch_up, conversations, issue_links, post_commit, reconcile
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.masking import Guard
from threadgraph.storage.sync.store import Store
from threadgraph.text import addresses
from threadgraph.text.messages import Arg, message
from threadgraph.threads import writing
from threadgraph.values import limits

_BIG_IMPORT = 200


def import_path(
    store: Store, follower: Follower, path: Path, *, share: bool, keep_addresses: bool, person: str
) -> ImportReport:
    """Imports each tenant into its namesake. A named tenant takes its own, or the default's."""
    source, tenant = path.expanduser().resolve(), store.layout.tenant
    if not source.exists():
        raise InputError(f"{path} does not exist. Give a file or a folder to import.")
    if source == store.layout.root:
        raise InputError(f"{path} is this store. `threadgraph sync` takes in its files.")
    tracked = _tracked_documents(store, follower, source)
    run = _Import(source, {store.layout.root, *tracked}, person, share, keep_addresses)
    report, found = run.report, run.problems
    if tracked:
        store.notify("Documents that git tracks are read in place, as by `threadgraph source add`.")
        before = store.graph.counts().nodes["Entry"]
        followed_list.add(store, follower, source, git=False)
        report.entries, report.tenants = store.graph.counts().nodes["Entry"] - before, [tenant]
        if source.is_file():
            return report
    folders = [each for each in sorted((source / "tenants").glob("*")) if each.is_dir()]
    _check_named_tenant(tenant, folders)
    if tenant == DEFAULT_TENANT and stores.is_tenant_folder(source) and source.name != tenant:
        folders = [source]
    else:
        run.into(store)
    others = [each for each in folders if each.name != tenant]
    for folder in others if tenant == DEFAULT_TENANT else ():
        try:
            with contextlib.closing(store.for_tenant(limits.check_tenant(folder.name))) as other:
                catch_up.catch_up(other)
                run.into(other)
        except InputError as error:
            found.append(damage(str(folder), 1, f"was not imported: {error}"))
    if not report.tenants and not found:
        first = f" {report.skipped[0]}." if report.skipped else ""
        raise InputError(
            f"{path} holds no threads and no memory for the tenant {tenant}, "
            f"and no issues, transcripts or documents.{first}"
        )
    follower.follow(store.graph.head())
    if report.private and not store.takes_private:
        store.notify(
            "Private conversations are kept on this machine, and never enter a server's graph."
        )
    report.set_aside += [quarantine.describe(store.layout, e, None) for e in dict.fromkeys(found)]
    return report


def _check_named_tenant(tenant: str, folders: list[Path]) -> None:
    """With several to choose from, a mistyped name must not take the default tenant's memory."""
    names = [folder.name for folder in folders if (folder / "memory.json").exists()]
    if len(names) > 1 and tenant not in (DEFAULT_TENANT, *(folder.name for folder in folders)):
        raise InputError(
            f"The source has the tenants {', '.join(names)}, and no {tenant}. "
            f"To give one a new name, import its own folder under {folders[0].parent}."
        )


@dataclass
class _Import:
    _source: Path
    _left_alone: set[Path]
    _person: str
    _share: bool
    _keep_addresses: bool
    report: ImportReport = field(default_factory=ImportReport)
    problems: list[Quarantined] = field(default_factory=list)

    def into(self, store: Store) -> None:
        stored, tenant = journal_queries.load(store.graph), store.layout.tenant
        known = {key: record for key, record in stored.log.items() if key not in stored.unmerged}
        code = store.code_repository()
        person = (code and code.user_name()) or self._person
        context = Context(
            tenant=tenant,
            known=known,
            person=person,
            remotes=issue_links.remotes(code),
            left_alone=self._left_alone,
        )
        shared, lines, has_any = list[SourceThread](), list[Record](), False
        for batch in formats.read(self._source, context, store.progress):
            has_any = has_any or bool(batch.threads or batch.sourced or batch.journal)
            self.problems += batch.problems
            self.report.skipped += batch.skipped
            self._add_threads(store, batch.threads)
            shared += [each for each in batch.sourced if not self._keep_private(store, each, code)]
            lines += batch.journal
        shared = matching.merged(shared)
        self.report.masked += sum(map(self._make_safe, shared))
        origins = Origins(store, self._source)
        shared = origins.place(shared)
        self._copy(store, shared)
        origins.save()
        lines = (guard := Guard([*known.values()])).records(str(self._source), lines)
        self.report.masked += len(guard.originals)
        if not self._keep_addresses:
            lines = [Record.of(addresses.masked_in(each.line)) for each in lines]
        _add_to_journal(store, [*lines, *_evidence(shared)], known, self.report)
        if (has_any or shared) and tenant not in self.report.tenants:
            self.report.tenants.append(tenant)

    def _make_safe(self, thread: SourceThread) -> int:
        return sanitising.make_safe(thread, mask_addresses=not self._keep_addresses)

    def _add_threads(self, store: Store, threads: Sequence[Snapshot]) -> None:
        for done, thread in enumerate(threads):
            store.progress("Importing threads", done, len(threads))
            safe = thread if self._keep_addresses else stores.without_addresses(thread, store.graph)
            outcome = writing.write(store, thread.files.topic, safe)
            self.report.entries += sum(record.kind == records.ENTRY for record in outcome.added)
            self.problems += outcome.plan.imported.problems
            self.report.masked += outcome.plan.imported.masked
        if threads:
            store.progress("Importing threads", len(threads), len(threads))

    def _keep_private(self, store: Store, thread: SourceThread, code: Repository | None) -> bool:
        """Saves a conversation that is not to be shared, and says whether the thread was one."""
        if thread.kind != sources.CONVERSATION:
            return False
        conversations.place_files(thread, code)
        if self._share:
            return False
        if thread.key in logs.load(store.graph, [thread.key]):
            problem = f"The conversation {thread.topic} is shared already. To add to it, pass "
            store.notify(message(problem, Arg("share", True), "."))
            return True
        self.report.masked += sanitising.make_safe(thread)
        added = conversations.keep(store, thread)
        self.report.entries += added
        self.report.private += added
        thread.entries.clear()
        return True

    def _copy(self, store: Store, threads: Sequence[SourceThread]) -> None:
        """Writes threads to the mirror. The edges between them are made once, at the end."""
        scope, removed = BranchScope(store), 0
        documents = (each for each in threads if each.kind == sources.DOCUMENT)
        read = {f"entry:{entry.entry_id}" for each in documents for entry in each.entries}
        for done, thread in enumerate(threads):
            store.progress("Importing", done, len(threads))
            with conversations.sharing(store, thread):
                if thread.kind == sources.CONVERSATION:
                    self._make_safe(thread)  # The turns of its private copy have just joined it.
                change = import_records.Copy(thread, read)
                outcome = reconcile.reconcile(store, thread.topic, scope, change=change)
            for record in outcome.added:
                if str(record.entry_id).startswith(import_records.REMOVAL_PREFIX):
                    removed += record.kind == records.LINK
                else:
                    self.report.entries += record.kind == records.ENTRY
            self.report.set_aside += outcome.set_aside
        store.progress("Importing", len(threads), len(threads))
        if removed:
            store.notify(
                f"Entries that their source no longer has are now superseded: {removed:,}."
            )
        post_commit.run(store)
        if len(threads) > _BIG_IMPORT:
            store.graph.shorten_log()


def _evidence(threads: Sequence[SourceThread]) -> Iterator[Record]:
    """The facts that entries state. One in which anything was masked states none."""
    for thread in threads:
        for entry in thread.entries:
            if claim := thread.claims.get(entry.body):
                source = f"entry:{entry.entry_id}"
                yield from journal.make_evidence(
                    source, entry.digest, entry.instant, "import", [claim]
                )


def _tracked_documents(store: Store, follower: Follower, source: Path) -> list[Path]:
    """The documents at a path that this repository tracks. Those are never copied."""
    code = store.code_repository()
    if code is None or not source.is_relative_to(code.root) or stores.is_a_store(source):
        return []
    selected = follower.selected(SourceList((followed_list.relative(code, source),))).documents
    found = [code.root / path for pair in selected.items() for path in pair if path]
    return [] if any(map(stores.is_thread, found)) else found


def _add_to_journal(store: Store, lines: list[Record], known: Log, report: ImportReport) -> None:
    graph = store.graph
    arrivals: Log = {}
    union.unite(arrivals, (line for line in lines if line.id not in known))
    gone = journal.forgotten_sources([*logs.tombstones(graph), *lines])
    if not (new := journal.without_sources(arrivals, gone)):
        return
    facts_before = len(loading.current_beliefs(graph))
    reconcile.add_to_journal(store, records.in_order(new.values()))
    if store.layout.evidence.exists():
        report.facts += max(projection.write_pages(store) - facts_before, 0)
    report.records += sum(
        r.kind == records.EPISODE and r.line["kind"] != journal.SEMANTIC for r in new.values()
    )
