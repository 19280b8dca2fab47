"""`import`: taking in another Watercooler or Threadgraph store, or riptide's data folder.

The source is only read. Importing it again adds nothing.
"""

import contextlib
import dataclasses
from functools import partial
from pathlib import Path

from threadgraph.errors import InputError
from threadgraph.knowledge import riptide_import
from threadgraph.mirror import jsonl, monolith, scaffold, snapshot
from threadgraph.mirror.asides import Aside, damage
from threadgraph.mirror.layout import DEFAULT_TENANT, Layout, ThreadFiles
from threadgraph.mirror.snapshot import Snapshot
from threadgraph.model import journal, limits, records, times, union
from threadgraph.model.records import Record
from threadgraph.model.reports import ImportReport
from threadgraph.model.tombstones import Forgotten
from threadgraph.model.union import Log
from threadgraph.store import knowledge
from threadgraph.store.ledger import StoredThread
from threadgraph.sync import catch_up, journal_sync, reconcile, scrub
from threadgraph.sync.thread_plan import ThreadPlan, plan_intake
from threadgraph.threads import writing
from threadgraph.workspace import Workspace


def import_path(workspace: Workspace, path: Path) -> ImportReport:
    """Each tenant goes to its namesake. A named tenant takes its share, or the default's."""
    source, tenant = path.expanduser().resolve(), workspace.settings.tenant
    if not source.exists():
        raise InputError(f"{path} does not exist. Give a threads folder or riptide's data folder.")
    if source == workspace.layout.root:
        raise InputError(f"{path} is this store. `threadgraph sync` takes in its files.")
    report, found = ImportReport(), list[Aside]()
    folders = [each for each in sorted((source / "tenants").glob("*")) if each.is_dir()]
    _check_named_tenant(tenant, folders)
    if tenant == DEFAULT_TENANT and _is_tenant_folder(source) and source.name != tenant:
        folders = [source]
    else:
        _import_tenant(workspace, source, report, found)
    others = [each for each in folders if each.name != tenant]
    for folder in others if tenant == DEFAULT_TENANT else ():
        try:
            settings = dataclasses.replace(
                workspace.settings, tenant=limits.check_tenant(folder.name)
            )
            with contextlib.closing(
                Workspace(settings, notify=workspace.notify, progress=workspace.progress)
            ) as other:
                catch_up.catch_up(other)
                _import_tenant(other, source, report, found)
        except InputError as error:
            found.append(damage(str(folder), 1, f"was not imported: {error}"))
    if not report.tenants and not found:
        raise InputError(f"{path} holds no threads and no memory for the tenant {tenant}.")
    report.set_aside = [
        reconcile.describe(workspace, aside, None) for aside in dict.fromkeys(found)
    ]
    return report


def _is_tenant_folder(source: Path) -> bool:
    return source.is_dir() and source.parent.name == "tenants"


def _check_named_tenant(tenant: str, folders: list[Path]) -> None:
    """With several to choose from, a mistyped name must not take the default tenant's memory."""
    names = [folder.name for folder in folders if (folder / "memory.json").exists()]
    if len(names) > 1 and tenant not in (DEFAULT_TENANT, *(folder.name for folder in folders)):
        raise InputError(
            f"The source has the tenants {', '.join(names)}, and no {tenant}. "
            f"To give one a new name, import its own folder under {folders[0].parent}."
        )


def _import_tenant(
    workspace: Workspace, source: Path, report: ImportReport, found: list[Aside]
) -> None:
    tenant, root = workspace.settings.tenant, source if source.is_dir() else source.parent
    places = Layout(root, tenant if (root / "tenants" / tenant).is_dir() else DEFAULT_TENANT)
    if _is_tenant_folder(source):
        places = Layout(source.parent.parent, source.name)
    scaffold.check_format(places)
    threads = _threads_in(places, source, found)
    for done, read in enumerate(threads):
        workspace.progress("Importing threads", done, len(threads))
        writing.write(workspace, read.files.topic, partial(_unite, read, report, found))
    workspace.progress("Importing threads", len(threads), len(threads))
    known, _ = knowledge.load_journal(workspace.graph)
    lines = _journal_in(places, source, known, found)
    _add_to_journal(workspace, lines, known, report)
    if threads or lines:
        report.tenants.append(tenant)


def _threads_in(places: Layout, source: Path, found: list[Aside]) -> list[Snapshot]:
    if source.is_file():
        alone = ThreadFiles(source.stem, markdown=[str(source)])
        read = [snapshot.read_thread(alone)] if source.suffix.lower() == ".md" else []
    else:
        leftovers = monolith.read(places)
        found += leftovers.asides
        listed = {key: ThreadFiles(topic) for key, topic in leftovers.topics.items()}
        listed |= places.scan().threads
        read = [snapshot.read_thread(each) for each in listed.values()]
        for each in read:
            each.leftovers = leftovers.threads[each.files.key]
    for each in read:
        if not each.records and each.markdown and (topic := each.markdown[0].stated_topic):
            each.files.topic = topic  # A copy, such as "api (1).md", is still the thread api.
    return [each for each in read if each.holds_a_thread]


def _unite(read: Snapshot, report: ImportReport, found: list[Aside], plan: ThreadPlan) -> None:
    known = plan.intake.log
    forgotten = Forgotten(record for _, record in read.records)
    if plan.intake.state.exists and forgotten.entry_ids.isdisjoint(
        record.entry_id for record in known.values()
    ):
        # That store forgot a thread of its own, which only shares this one's name.
        read.records = [(p, r) for p, r in read.records if r.kind != records.FORGET or r.entry_id]
    united = plan_intake(
        StoredThread(plan.intake.topic, log=known), read, times.now(), thorough=True
    )
    found += united.asides
    report.entries += sum(
        r.kind == records.ENTRY for key, r in united.log.items() if key not in known
    )
    plan.intake.adopt(united)


def _journal_in(places: Layout, source: Path, known: Log, found: list[Aside]) -> list[Record]:
    if source.is_file():
        is_json = source.suffix.lower() == ".json"
        return riptide_import.read([source], known, found) if is_json else []
    lines: list[Record] = []
    for path, convert in (
        (places.records, journal.record_from),
        (places.evidence, journal.note_from),
    ):
        try:
            lines += jsonl.read(str(path), convert, found)
        except OSError as error:
            found.append(snapshot.unreadable(str(path), error))
    folder = places.tenant_folder if places.tenant_folder.is_dir() else source
    # Our own knowledge.json only repeats the evidence beside it.
    is_ours = lines and not (folder / "memory.json").exists()
    theirs = [] if is_ours else [folder / "memory.json", folder / "knowledge.json"]
    return lines + riptide_import.read(theirs, known, found)


def _add_to_journal(
    workspace: Workspace, lines: list[Record], known: Log, report: ImportReport
) -> None:
    graph = workspace.graph
    arrivals: Log = {}
    union.unite(arrivals, (line for line in lines if line.id not in known))
    gone = journal.forgotten_sources([*scrub.tombstones(graph), *lines])
    if not (new := journal.without_sources(arrivals, gone)):
        return
    facts_before = len(knowledge.current_beliefs(graph))
    journal_sync.add(workspace, records.in_order(new.values()))
    if workspace.layout.evidence.exists():
        report.facts += max(journal_sync.project_facts(workspace) - facts_before, 0)
    report.records += sum(
        r.kind == records.RECORD and r.line["kind"] != journal.SEMANTIC for r in new.values()
    )
