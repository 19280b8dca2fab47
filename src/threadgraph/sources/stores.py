"""Readers of a Watercooler or Threadgraph store, and of one thread's markdown."""

from pathlib import Path

from threadgraph.domain.reports import Skipped
from threadgraph.domain.settings import DEFAULT_TENANT
from threadgraph.sources import riptide
from threadgraph.sources.reader import Batch, Candidate, Context
from threadgraph.storage.mirror import journal_files, monolith, scaffold, snapshot
from threadgraph.storage.mirror.layout import Layout, ThreadFiles
from threadgraph.storage.mirror.segments import SegmentWriter
from threadgraph.storage.mirror.snapshot import Snapshot


class MarkdownThread:
    def recognises(self, candidate: Candidate) -> bool:
        return candidate.path.is_file() and candidate.path.suffix.lower() == ".md"

    def read(self, path: Path, context: Context) -> Batch:
        scaffold.read_format(Layout(path.parent, DEFAULT_TENANT))
        return Batch(_threads([snapshot.read_thread(ThreadFiles(path.stem, [str(path)]))]))


class StoreFolder:
    """riptide's data folder has the same `tenants/`, so it is read here too."""

    def recognises(self, candidate: Candidate) -> bool:
        return candidate.path.is_dir()

    def read(self, path: Path, context: Context) -> Batch:
        tenant = context.tenant
        places = Layout(path, tenant if (path / "tenants" / tenant).is_dir() else DEFAULT_TENANT)
        if is_tenant_folder(path):
            places = Layout(path.parent.parent, path.name)
        scaffold.read_format(places)
        leftovers = monolith.read(places)
        listed = {key: ThreadFiles(topic) for key, topic in leftovers.topics.items()}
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
        lines = journal_files.read(places)
        departed = lines.departed
        batch.journal = [record for record in lines.all_records if record.id not in departed]
        batch.problems += lines.quarantined
        folder = places.tenant_folder if places.tenant_folder.is_dir() else path
        # Our own knowledge.json only repeats the evidence beside it.
        if not batch.journal or (folder / "memory.json").exists():
            theirs = [folder / "memory.json", folder / "knowledge.json"]
            batch.journal += riptide.read(theirs, context.known, batch.problems)
        return batch


def is_thread(path: Path) -> bool:
    is_markdown = path.is_file() and path.suffix.lower() == ".md"
    return is_markdown and snapshot.read_thread(ThreadFiles(path.stem, [str(path)])).holds_a_thread


def is_a_store(path: Path) -> bool:
    """Even if it has nothing for this tenant, its files are no documents."""
    signs = ("graph/baseline", "graph/threadgraph.json", "knowledge.json")
    tenants = [*path.glob("tenants/*/*.json"), *path.glob("tenants/*/*.jsonl")]
    return bool(tenants) or is_tenant_folder(path) or any((path / each).exists() for each in signs)


def is_tenant_folder(path: Path) -> bool:
    return path.is_dir() and path.parent.name == "tenants"


def _threads(read: list[Snapshot]) -> list[Snapshot]:
    for each in read:
        if not each.all_records and each.markdown and (topic := each.markdown[0].stated_topic):
            each.files.topic = topic  # A copy, such as "api (1).md", is still the thread api.
    return [each for each in read if each.holds_a_thread]
