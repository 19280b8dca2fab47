"""Reading what Watercooler, riptide or Threadgraph stored."""

from pathlib import Path

from threadgraph.domain import records
from threadgraph.domain.records import Record
from threadgraph.results.reports import Skipped
from threadgraph.settings import DEFAULT_TENANT
from threadgraph.sources import riptide
from threadgraph.sources.reader import Batch, Context
from threadgraph.storage.falkordb import logs
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.logs import StoredLog
from threadgraph.storage.mirror import formats, markdown_parse, monolith, snapshot
from threadgraph.storage.mirror.layout import Layout, LogFiles
from threadgraph.storage.mirror.segments import SegmentWriter
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync import thread_plan
from threadgraph.text import addresses
from threadgraph.values import times


def read(path: Path, context: Context) -> Batch:
    """Reads a store's folder, one thread's markdown, or one of riptide's files."""
    batch = _read_folder(path, context) if path.is_dir() else Batch()
    if _has_suffix(path, ".md"):
        formats.read(Layout(path.parent, DEFAULT_TENANT))
        batch.threads = _threads([_read_page(path)])
    elif _has_suffix(path, ".json"):
        batch.journal = riptide.read([path], context.known, batch.problems)
    return batch


def _read_folder(path: Path, context: Context) -> Batch:
    """riptide's data folder has the same `tenants/`, so it is read here too."""
    tenant = context.tenant
    places = Layout(path, tenant if (path / "tenants" / tenant).is_dir() else DEFAULT_TENANT)
    if is_tenant_folder(path):
        places = Layout(path.parent.parent, path.name)
    formats.read(places)
    leftovers = monolith.read(places)
    listed = {key: LogFiles(topic) for key, topic in leftovers.topics.items()}
    read = [
        snapshot.read_thread(each, SegmentWriter(places, key).logged_ids())
        for key, each in (listed | places.scan().threads).items()
    ]
    for each in read:
        each.leftovers = leftovers.threads[each.files.key]
    batch = Batch(_threads(read), problems=[*leftovers.quarantined])
    batch.skipped += [
        Skipped(path=file.path, reason="is no thread. Import it by itself, as a document")
        for each in read
        if not each.holds_a_thread
        for file in each.markdown
    ]
    lines = snapshot.read_journal(places)
    batch.journal = [record for _, record in lines.all_records if record.id not in lines.departed]
    batch.problems += lines.quarantined
    folder = places.tenant_folder if places.tenant_folder.is_dir() else path
    # Our own knowledge.json only repeats the evidence beside it.
    if not batch.journal or (folder / "memory.json").exists():
        theirs = [folder / "memory.json", folder / "knowledge.json"]
        batch.journal += riptide.read(theirs, context.known, batch.problems)
    return batch


def without_addresses(thread: Snapshot, graph: Graph) -> Snapshot:
    """Masks the records and not the files, as an entry that has no id gets one from its text."""
    whole = thread_plan.plan_ingest(
        StoredLog(thread.files.topic), thread, times.now(), thorough=True
    )
    lines = {key: addresses.masked_in(record.line) for key, record in whole.log.items()}
    lost = b"".join(each.data or b"" for each in whole.displaced).decode(errors="replace")
    if all(lines[key] == r.line for key, r in whole.log.items()) and addresses.masked(lost) == lost:
        return thread
    key = graph.routes.key(thread.files.key)
    known = stored.log if (stored := logs.load(graph, [key]).get(key)) else {}
    path = next(iter(thread.files.paths), thread.files.topic)
    held = [(path, known.get(name) or Record.of(line)) for name, line in lines.items()]
    return Snapshot(thread.files, {}, held, quarantined=whole.quarantined + whole.displaced)


def is_thread(path: Path) -> bool:
    return _has_suffix(path, ".md") and _read_page(path).holds_a_thread


def is_a_store(path: Path) -> bool:
    """Whether a folder is a store. Its files are then no documents, for any tenant."""
    signs = ("graph/baseline", "graph/threadgraph.json", "knowledge.json")
    tenants = [*path.glob("tenants/*/*.json"), *path.glob("tenants/*/*.jsonl")]
    return bool(tenants) or is_tenant_folder(path) or any((path / each).exists() for each in signs)


def is_tenant_folder(path: Path) -> bool:
    return path.is_dir() and path.parent.name == "tenants"


def _has_suffix(path: Path, suffix: str) -> bool:
    return path.is_file() and path.suffix.lower() == suffix


def _read_page(path: Path) -> Snapshot:
    return snapshot.read_thread(LogFiles(path.stem, [str(path)]))


def _in_written_order(held: list[tuple[str, Record]]) -> list[tuple[str, Record]]:
    """An entry that has only a date sorts after those of that day with a lower index."""
    entries = (record for _, record in held if record.kind == records.ENTRY)
    moved, previous = {}, 0
    for record in sorted(entries, key=lambda each: each.line["index"]):
        if place := markdown_parse.place_after(previous, record.instant):
            moved[record.id] = Record.of(records.in_key_order(record.line | place))
        previous = moved.get(record.id, record).instant
    return [(path, moved.get(record.id, record)) for path, record in held]


def _threads(read: list[Snapshot]) -> list[Snapshot]:
    for each in read:
        each.records = _in_written_order(each.records)
        if not each.all_records and each.markdown and (topic := each.markdown[0].stated_topic):
            each.files.topic = topic  # A copy, such as "api (1).md", is still the thread api.
    return [each for each in read if each.holds_a_thread]
