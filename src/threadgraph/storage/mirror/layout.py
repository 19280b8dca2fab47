"""Where a tenant's files are, and finding the ones that other tools put elsewhere."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from threadgraph.domain.journal import JOURNAL
from threadgraph.git.repository import repository_of
from threadgraph.settings import DEFAULT_TENANT
from threadgraph.system.address import STATE_FOLDER
from threadgraph.values import limits, topics

SET_ASIDE_FOLDER = "_set-aside"

META = "meta.json"
ENTRIES = "entries.jsonl"
EDGES = "edges.jsonl"
ANNOTATIONS = "annotations.jsonl"
_FOLDER_FILES = (ENTRIES, META, EDGES, ANNOTATIONS)

_NOT_THREAD_FOLDERS = {"graph", "tenants", "node_modules"}
_DEEPEST_FOLDER = 3

FileStat = tuple[int, int, int, int] | None
"""Changes whenever a file does. None for one that is missing."""


def stat_of(path: str | Path) -> FileStat:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def holds_records(path: str) -> bool:
    return path.endswith(".jsonl") and not path.endswith(EDGES)


def names_in(folder: str) -> int:
    try:
        return _hash_of_names(os.listdir(folder))
    except OSError:
        return _hash_of_names([])


def _hash_of_names(names: Iterable[str]) -> int:
    """Stands for a folder's names, without the locks and temporary files that every write makes."""
    return hash(frozenset(name for name in names if name[0] != "."))


@dataclass(slots=True)
class LogFiles:
    """Every file of one log. Two clones, or another tool, can give it several of a kind."""

    topic: str
    markdown: list[str] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    data: list[str] = field(default_factory=list)
    """The files under graph/baseline/threads."""
    log: str | None = None
    """The folder of its segments. Each append touches it, so its stat stands for theirs."""

    @property
    def key(self) -> str:
        return JOURNAL if self.topic == JOURNAL else topics.topic_key(self.topic)

    @property
    def paths(self) -> list[str]:
        return [*self.markdown, *self.events, *self.data, *filter(None, [self.log])]

    def joined_with(self, other: "LogFiles") -> "LogFiles":
        pairs = (self.markdown + other.markdown, self.events + other.events, self.data + other.data)
        markdown, events, data = (list(dict.fromkeys(paths)) for paths in pairs)
        return LogFiles(self.topic, markdown, events, data, self.log or other.log)

    def named(self, name: str) -> list[str]:
        return [path for path in self.data if os.path.basename(path) == name]


@dataclass(slots=True)
class Listing:
    threads: dict[str, LogFiles] = field(default_factory=dict)
    folders: dict[str, FileStat] = field(default_factory=dict)
    """Each folder that was listed, as it was just before."""
    names: dict[str, int] = field(default_factory=dict)

    def of(self, topic: str) -> LogFiles:
        key = topics.topic_key(topic)
        if key not in self.threads:
            self.threads[key] = LogFiles(topics.slug(topic))
        return self.threads[key]

    def read(self, folder: str) -> list[os.DirEntry[str]]:
        self.folders[folder] = stat_of(folder)
        try:
            with os.scandir(folder) as listed:
                found = sorted(listed, key=lambda each: each.name)
        except OSError:
            found = []
        self.names[folder] = _hash_of_names(each.name for each in found)
        return found


class Layout:
    def __init__(self, root: Path, tenant: str, *, served: bool = False) -> None:
        """The `served` graph, which has no private conversations, has caches of its own."""
        self.root, self.tenant = root, tenant
        self.tenants = root / "tenants"
        self.tenant_folder = self.tenants / tenant
        self.base = root if tenant == DEFAULT_TENANT else self.tenant_folder
        self.state = root / STATE_FOLDER
        self.cache = self.state / "cache" / (f"{tenant}.served" if served else tenant)
        self.scrubbed = self.state / "scrubbed" / self.cache.name
        self.source_list = self.base / "sources.json"
        self.set_aside = self.base / SET_ASIDE_FOLDER
        self.format = 1
        self.has_log = False
        """Whether git tracks segments under log/, and ignores the projections.

        `formats.read` sets both before each command, as they can differ between branches.
        """
        self.log = self.base / "log"
        self.journal_log = self.log / "_journal"  # No topic starts with an underscore.
        self.logged_ids = root / "graph" / ".logged"
        self.analyses = self.base / "analyses"
        self.format_file = root / "graph" / "threadgraph.json"
        self.events = self.base / "graph" / "events"
        self.baseline = self.base / "graph" / "baseline"
        self.thread_folders = self.baseline / "threads"
        self.monolith = [str(self.baseline / "nodes.jsonl"), str(self.baseline / EDGES)]
        self.search_index = self.baseline / "search-index.jsonl"
        self.build_state = self.baseline / "state.json"
        self.records = self.tenant_folder / "records.jsonl"
        self.evidence = self.tenant_folder / "facts.jsonl"
        self.facts_page = self.tenant_folder / "facts.md"
        self.journal = [*map(str, (self.records, self.evidence, self.facts_page, self.journal_log))]
        self.knowledge = self.tenant_folder / "knowledge.json"

    def all_tenants(self) -> list[str]:
        named = (path.name for path in self.tenants.glob("*") if path.is_dir())
        return sorted({DEFAULT_TENANT, *filter(limits.TENANT.fullmatch, named)})

    def knowledge_is_riptides(self) -> bool:
        """Beside a memory.json, knowledge.json is riptide's own file and not our projection."""
        return self.knowledge.with_name("memory.json").exists()

    def events_file(self, topic: str) -> str:
        return f"{self.events}/{topic}.jsonl"

    def log_folder(self, key: str) -> str:
        return str(self.journal_log) if key == JOURNAL else f"{self.log}/{key}"

    def journal_files(self) -> LogFiles:
        """The page of facts is among them, as it follows from the journal."""
        lines = [str(path) for path in (self.records, self.evidence) if os.path.lexists(path)]
        pages = [str(self.facts_page)] if os.path.lexists(self.facts_page) else []
        log = str(self.journal_log)
        return LogFiles(JOURNAL, [], lines, pages, log if self.is_log(log) else None)

    def data_file(self, topic: str, name: str) -> str:
        return f"{self.thread_folders}/{topic}/{name}"

    def new_markdown_file(self, topic: str) -> str:
        structured = self.base / "threads"
        path = f"{structured if structured.is_dir() else self.base}/{topic}.md"
        # A tenant's page of facts stands among its threads, so a thread of that name steps aside.
        is_taken = path.casefold() == str(self.facts_page).casefold()
        return f"{self.base}/topics/{topic}.md" if is_taken else path

    def is_a_store(self) -> bool:
        """Whether we or Watercooler made the folder. A project may have its own `threads`."""
        marks = (self.format_file, self.root / "graph" / "baseline", self.state)
        return any(each.exists() for each in marks)

    def private_folders(self) -> list[Path]:
        """Where conversations are. New ones go to the first, which `git clean` spares."""
        beside = self.root / ".private" / self.tenant
        if (repository := repository_of(self.root)) is None:
            return [beside]
        # A repository may hold several stores, and each keeps its name in every worktree.
        tops = (repository.root, repository.common_dir.parent)
        top = next((top for top in tops if top in self.root.parents), self.root.parent)
        name = "%2F".join(self.root.relative_to(top).parts)
        return [repository.common_dir / "threadgraph" / name / self.tenant, beside]

    def relative(self, path: str | Path) -> str:
        return str(path).removeprefix(f"{self.root}/")

    def usual_files(self, topic: str, markdown: str) -> LogFiles:
        """A known thread's files, found without listing any folder."""
        data = [self.data_file(topic, name) for name in sorted(_FOLDER_FILES)]
        groups = ([markdown], [self.events_file(topic)], data)
        pages, events, data = ([p for p in group if os.path.lexists(p)] for group in groups)
        log = self.log_folder(topics.topic_key(topic))
        return LogFiles(topic, pages, events, data, log if self.is_log(log) else None)

    def scan(self, *, only: str | None = None) -> Listing:
        """Find the files of every thread, or of the one whose key is `only`."""
        listing = Listing()
        for topic, path in self._data_files(listing, str(self.thread_folders), "", only):
            listing.of(topic).data.append(path)
        for found in listing.read(str(self.events)):
            if found.name.endswith(".jsonl") and not found.name.startswith("."):
                listing.of(found.name.removesuffix(".jsonl")).events.append(found.path)
        for topic, path in self._markdown_files(listing, str(self.base), 0):
            if path != str(self.facts_page):
                listing.of(topic).markdown.append(path)
        for found in listing.read(str(self.log)) if self.is_log(str(self.log)) else ():
            if found.name == topics.topic_key(found.name) and found.is_dir(follow_symlinks=False):
                listing.of(found.name).log = found.path
        return listing

    def is_log(self, folder: str) -> bool:
        """A link arrives with a clone, and could lead out of the repository."""
        is_linked = os.path.islink(folder) or os.path.islink(self.log)
        return self.has_log and os.path.isdir(folder) and not is_linked

    def _data_files(
        self, listing: Listing, folder: str, topic: str, only: str | None
    ) -> Iterator[tuple[str, str]]:
        # Watercooler nests a folder for a topic with a slash in it.
        for found in listing.read(folder):
            if topic and found.name in _FOLDER_FILES:
                yield topic, found.path
            elif found.is_dir(follow_symlinks=False) and not found.name.startswith("."):
                inner = f"{topic}/{found.name}".lstrip("/")
                if only is None or only.startswith(topics.topic_key(inner)):
                    yield from self._data_files(listing, found.path, inner, only)

    def _markdown_files(
        self, listing: Listing, folder: str, depth: int
    ) -> Iterator[tuple[str, str]]:
        visible = [found for found in listing.read(folder) if found.name[0] not in "._"]
        for found in visible:
            if found.name.lower().endswith(".md") and not found.is_dir():
                yield found.name[:-3], found.path
        for found in visible:
            is_log = self.has_log and found.name == self.log.name
            is_reserved = depth == 0 and (found.name in _NOT_THREAD_FOLDERS or is_log)
            if depth < _DEEPEST_FOLDER and not is_reserved and found.is_dir(follow_symlinks=False):
                yield from self._markdown_files(listing, found.path, depth + 1)
