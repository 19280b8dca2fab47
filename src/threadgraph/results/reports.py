"""What the verbs that change or inspect a whole store report."""

from pydantic import Field

from threadgraph.results.nodes import Result, Thread


class Stats(Result):
    threads: int
    entries: int
    records: int
    facts: int
    entities: int
    files: int
    nodes: int
    edges: int
    symbols: int
    people: int
    embeddings: int
    backlog: int
    """Entries that await a summary or an embedding."""
    storage_bytes: int
    statuses: dict[str, int]
    address: str
    """Where FalkorDB's own tools can connect."""
    graph: str
    versions: dict[str, str]


class SetAside(Result):
    file: str
    line: int
    reason: str
    kept_in: str | None
    is_damage: bool

    def __str__(self) -> str:
        kept = f"; kept in {self.kept_in}" if self.kept_in else ""
        return f"{self.file}:{self.line}: {self.reason}{kept}"


class Flow(Result):
    """Records that moved one way between graph and mirror."""

    entries: int = 0
    events: int = 0
    summaries: int = 0


class GitOutcome(Result):
    committed: bool = False
    pulled: bool = False
    pushed: bool = False
    remote: str | None = None
    code_commits: int = 0
    """Unpushed commits that change more than the threads, which kept it from pushing."""


class SyncReport(Result):
    dry_run: bool = False
    came_in: Flow = Field(default_factory=Flow)
    went_out: Flow = Field(default_factory=Flow)
    held_back: int = 0
    """Records of another branch or checkout, which only `project` writes here."""
    files: list[str] = []
    """Files written or removed."""
    set_aside: list[SetAside] = []
    git: GitOutcome | None = None

    @property
    def found_damage(self) -> bool:
        return any(item.is_damage for item in self.set_aside)


class UpgradeReport(Result):
    dry_run: bool = False
    was: int
    """The format that the store had before."""
    format: int
    moved: dict[str, str] = {}
    """The files that git stops tracking, each with its copy in log/."""
    set_aside: list[SetAside] = []


class BuildReport(Result):
    threads: int
    entries: int
    summarised: int
    embedded: int
    reused: int
    """Entries whose vectors came from the cache."""
    backlog: int
    model: str | None
    problems: list[str]
    sync: SyncReport


class Finding(Result):
    check: str
    problem: str
    fix: str


class HealthReport(Result):
    healthy: bool
    findings: list[Finding]
    notes: list[str]
    """What is worth knowing, but is not a fault."""


class ForgetReport(Result):
    forgotten: list[str]
    note: str = (
        "Git history and other clones still have the text. A clone drops it at its next sync. "
        "If it was a credential, replace the credential."
    )


class ConsolidationReport(Result):
    records_scanned: int = 0
    episodic_scanned: int = 0
    triples: int = 0
    facts_written: int = 0
    pruned: int = 0
    extracted: int = 0
    """Sources that were new, and so were read by the extractor."""
    failed: list[str] = []
    dry_run: bool = False


class Skipped(Result):
    """A file, or a part of one, that did not come in."""

    path: str
    reason: str

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


class SourceCount(Result):
    kind: str
    threads: int
    entries: int
    is_local: bool
    """Whether it is kept out of the mirror."""


class Sources(Result):
    documents: list[str]
    """The files and folders that are read in place, from the repository's root."""
    excluded: list[str]
    git: bool
    counts: list[SourceCount] = []
    decisions: int = 0
    """How many of the documents are decision records."""
    decision_folders: dict[str, int] = {}
    """How many of those each folder holds, the fullest first."""
    unknown_statuses: dict[str, str] = {}
    """By path, each record's status that could not be understood, as it is written."""
    skipped: list[Skipped] = []


class AgentSetup(Result):
    agents: list[str] = []
    diffs: dict[str, str] = {}
    """By path from the project's root, the change to each of their files."""
    notes: list[str] = []
    """What the user must still do."""


class InitReport(Result):
    dry_run: bool = False
    store: str
    repository: str | None
    documents: int
    """How many documents git tracks, apart from vendored ones."""
    commits: int
    """How many commits the history has."""
    is_shallow: bool = False
    files: list[str] = []
    """The files that were written, or with `dry_run` those that would be."""
    sources: Sources | None = None
    suggestions: list[str] = []
    """Commands that have an answer in this project."""
    setup: AgentSetup = Field(default_factory=AgentSetup)


class ImportReport(Result):
    entries: int = 0
    private: int = 0
    """How many of the entries stay out of git."""
    masked: int = 0
    """How many entries had a credential masked."""
    skipped: list[Skipped] = []
    records: int = 0
    facts: int = 0
    tenants: list[str] = []
    set_aside: list[SetAside] = []


class HookUse(Result):
    client: str
    last_ran: str
    last_event: str
    calls: int
    tokens: int
    """How many tokens its calls added to conversations."""


class HookFailure(Result):
    timestamp: str
    problem: str


class Hooks(Result):
    """What the hooks did over the last seven days."""

    set_up: list[str]
    captures: bool
    uses: list[HookUse]
    failures: int
    last_failures: list[HookFailure]


class Unshared(Result):
    """Records of the mirror that teammates do not have yet."""

    uncommitted: int = 0
    unpushed: int = 0


class Status(Result):
    store: str
    format: int
    threads: int
    entries: int
    """How many entries the team wrote, apart from sources."""
    sources: list[SourceCount]
    agent: str
    inbox: list[Thread]
    reviews: int
    unshared: Unshared | None
    """What teammates do not have yet. It is None outside git."""
    backlog: int
    """Entries that await a summary or an embedding."""
    unread_diffs: int
    """Commits whose diffs and definitions are not in the graph yet."""
    background: str
    """`working`, `idle`, `paused` or `off`."""
    hooks: Hooks


class Paused(Result):
    paused: bool


class Stopped(Result):
    stopped: bool
