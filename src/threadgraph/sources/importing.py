"""`import`: taking in another Watercooler or Threadgraph store, or riptide's data folder.

The source is only read. Importing it again adds nothing.
"""

import contextlib
from pathlib import Path

from threadgraph.domain import journal, limits, records, union
from threadgraph.domain.records import Record
from threadgraph.domain.reports import ImportReport
from threadgraph.domain.settings import DEFAULT_TENANT
from threadgraph.domain.union import Log
from threadgraph.errors import InputError
from threadgraph.facts import loading, projection
from threadgraph.sources.reader import Reader
from threadgraph.sources.riptide import RiptideFile
from threadgraph.sources.stores import MarkdownThread, StoreFolder, is_tenant_folder
from threadgraph.storage.falkordb import journal_queries, logs
from threadgraph.storage.mirror import quarantine
from threadgraph.storage.mirror.quarantine import Quarantined, damage
from threadgraph.storage.sync import catch_up, journal_sync
from threadgraph.storage.sync.store import Store
from threadgraph.threads import writing

READERS: list[Reader] = [MarkdownThread(), RiptideFile(), StoreFolder()]
"""The first that recognises a path reads it."""


def import_path(store: Store, path: Path) -> ImportReport:
    """Each tenant goes to its namesake. A named tenant takes its share, or the default's."""
    source, tenant = path.expanduser().resolve(), store.layout.tenant
    if not source.exists():
        raise InputError(f"{path} does not exist. Give a threads folder or riptide's data folder.")
    if source == store.layout.root:
        raise InputError(f"{path} is this store. `threadgraph sync` takes in its files.")
    report, found = ImportReport(), list[Quarantined]()
    folders = [each for each in sorted((source / "tenants").glob("*")) if each.is_dir()]
    _check_named_tenant(tenant, folders)
    if tenant == DEFAULT_TENANT and is_tenant_folder(source) and source.name != tenant:
        folders = [source]
    else:
        _import_tenant(store, source, report, found)
    others = [each for each in folders if each.name != tenant]
    for folder in others if tenant == DEFAULT_TENANT else ():
        try:
            with contextlib.closing(store.for_tenant(limits.check_tenant(folder.name))) as other:
                catch_up.catch_up(other)
                _import_tenant(other, source, report, found)
        except InputError as error:
            found.append(damage(str(folder), 1, f"was not imported: {error}"))
    if not report.tenants and not found:
        raise InputError(f"{path} holds no threads and no memory for the tenant {tenant}.")
    report.set_aside = [
        quarantine.describe(store.layout, item, None) for item in dict.fromkeys(found)
    ]
    return report


def _check_named_tenant(tenant: str, folders: list[Path]) -> None:
    """With several to choose from, a mistyped name must not take the default tenant's memory."""
    names = [folder.name for folder in folders if (folder / "memory.json").exists()]
    if len(names) > 1 and tenant not in (DEFAULT_TENANT, *(folder.name for folder in folders)):
        raise InputError(
            f"The source has the tenants {', '.join(names)}, and no {tenant}. "
            f"To give one a new name, import its own folder under {folders[0].parent}."
        )


def _import_tenant(
    store: Store, source: Path, report: ImportReport, found: list[Quarantined]
) -> None:
    if (reader := next((each for each in READERS if each.recognises(source)), None)) is None:
        return
    stored = journal_queries.load(store.graph)
    known = {key: record for key, record in stored.log.items() if key not in stored.unmerged}
    batch = reader.read(source, store.layout.tenant, known)
    found += batch.problems
    for done, thread in enumerate(batch.threads):
        store.progress("Importing threads", done, len(batch.threads))
        outcome = writing.write(store, thread.files.topic, thread)
        report.entries += sum(record.kind == records.ENTRY for record in outcome.added)
        found += outcome.unimported
    store.progress("Importing threads", len(batch.threads), len(batch.threads))
    _add_to_journal(store, batch.journal, known, report)
    if batch.threads or batch.journal:
        report.tenants.append(store.layout.tenant)


def _add_to_journal(store: Store, lines: list[Record], known: Log, report: ImportReport) -> None:
    graph = store.graph
    arrivals: Log = {}
    union.unite(arrivals, (line for line in lines if line.id not in known))
    gone = journal.forgotten_sources([*logs.tombstones(graph), *lines])
    if not (new := journal.without_sources(arrivals, gone)):
        return
    facts_before = len(loading.current_beliefs(graph))
    journal_sync.add(store, records.in_order(new.values()))
    if store.layout.evidence.exists():
        report.facts += max(projection.write_pages(store) - facts_before, 0)
    report.records += sum(
        r.kind == records.EPISODE and r.line["kind"] != journal.SEMANTIC for r in new.values()
    )
