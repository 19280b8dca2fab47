"""What the verbs that change or inspect a whole store report."""

from threadgraph.domain.nodes import Result


class Stats(Result):
    threads: int
    entries: int
    records: int
    facts: int
    entities: int
    files: int
    nodes: int
    edges: int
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
    came_in: Flow = Flow()
    went_out: Flow = Flow()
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
    """The format before."""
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
    """Worth knowing, but not a fault."""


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


class ImportReport(Result):
    entries: int = 0
    records: int = 0
    facts: int = 0
    tenants: list[str] = []
    set_aside: list[SetAside] = []


class Stopped(Result):
    stopped: bool
