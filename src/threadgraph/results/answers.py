"""What the verbs that ask a question return."""

from typing import Any

from pydantic import Field

from threadgraph.results.nodes import Entry, Remembered, Result, Thread


class Hit(Result):
    node_type: str
    node_id: str
    score: float
    matched_fields: list[str]
    entry: Entry | None = None
    thread: Thread | None = None
    record: Remembered | None = None
    """An episode or a lesson."""
    passage: str = ""
    """The part of the entry that answers best."""
    section: str | None = None
    """In a document, the heading that the passage stands under."""
    line: int | None = None
    """In a document, where the passage is."""
    note: str = ""
    """What became of its code, or of a name in the query that it is about, if that is gone."""
    signals: dict[str, float] | None = None
    """Each signal's share of the score, when it was asked for."""


class SearchResults(Result):
    results: list[Hit]
    total: int
    mode: str
    is_only_near: bool = False
    """Whether the query names something that nothing on record does."""
    note: str = Field("", exclude=True)
    """That in words. The JSON leaves it out, as it holds only what the store has."""


class RecallItem(Result):
    id: str
    kind: str
    text: str
    date: str
    marks: list[str] = []


class Recall(Result):
    text: str
    tokens: int
    items: list[RecallItem]
    confidence: str = "good"
    """`none`, `weak` or `good`: how well the best of it matches. With `none` there are no items."""
    unknown_words: list[str] = []
    """The query's words that appear nowhere in the store."""


class Table(Result):
    columns: list[str]
    rows: list[list[Any]]


class GraphNode(Result):
    id: str
    kind: str
    label: str
    properties: dict[str, Any] = {}
    """Named as in the graph. A thread has `entry_count`, and an entry has `thread_topic`."""


class GraphEdge(Result):
    type: str
    source: str
    target: str
    why: str = ""
    """The mention or the quote that the edge comes from."""
    weight: int = 1
    """How many links between two threads it stands for, or in coupling how many commits."""
    properties: dict[str, Any] = {}
    """A commit's lines `added` and `removed` or `kind` of change; a `strength`; or a `share`."""


class Subgraph(Result):
    nodes: list[GraphNode]
    edges: list[GraphEdge]
    truncated: bool = False
    """Whether a limit left nodes out."""


class GraphPath(Result):
    nodes: list[GraphNode]
    edges: list[GraphEdge]


class Paths(Result):
    paths: list[GraphPath]


class Why(Result):
    target: str = ""
    """What the answer is about: a path, some lines, or a definition with its place."""
    entries: list[Entry]
    """The entries, best first."""
    reasons: dict[str, list[str]] = {}
    """By entry id, its sentences that say why. There are none if it gives no reason."""
    nearby: list[str] = []
    """The ids of the commits that changed the same definition, but not these lines."""
    comments: list[str] = []
    """The comments in the code there that explain it."""
    files: dict[str, list[str]] = {}
    """By entry id, the paths that made it match, as the entry wrote them."""
    total: int

    @property
    def lacks_a_reason(self) -> bool:
        """Whether it has entries, but neither they nor a comment say why the place is so."""
        own = (said for entry_id, said in self.reasons.items() if entry_id not in self.nearby)
        return bool(self.entries) and not (self.comments or any(own))


class Change(Result):
    commit: str
    """Its full hash."""
    kind: str
    """`added`, `changed`, `renamed`, `moved`, `removed` or `reformatted`."""
    name: str
    """The definition's name after this commit. Empty for lines, a file or a folder."""
    path: str
    old_name: str | None = None
    old_path: str | None = None
    """These two are given if the commit changed them."""
    timestamp: str
    author: str
    title: str
    reason: str
    """The sentences of its message that say why, if there are any."""
    standing: str = "current"
    standing_note: str = ""
    """Which commit reverted it, if one did."""


class History(Result):
    target: str
    """What the answer is about: a path, some lines, or a definition with its place."""
    changes: list[Change]
    """The changes, newest first."""
    truncated: bool
    """Whether the limit left earlier ones out."""


class Evidence(Result):
    id: str
    """A commit's hash, or a decision's entry id."""
    title: str
    timestamp: str


REPEATS_REVERT, UNDOES_FIX = "repeats_revert", "undoes_fix"
DECISION, MISSING_COMPANION = "decision", "missing_companion"


class ChangeFinding(Result):
    kind: str
    """`repeats_revert`, `undoes_fix`, `decision` or `missing_companion`."""
    path: str
    """Where the change does it. For a missing companion, the file that is left out."""
    line: int
    entry_ids: list[str]
    reason: str
    """A quote from the revert, the fix or the decision, or how often two files changed together."""
    evidence: list[Evidence] = []

    @property
    def is_alarm(self) -> bool:
        return self.kind in (REPEATS_REVERT, UNDOES_FIX)

    @property
    def headline(self) -> str:
        return {
            REPEATS_REVERT: "This was tried, and reverted",
            UNDOES_FIX: "This undoes a fix",
            DECISION: "A decision bears on this",
            MISSING_COMPANION: "This file usually changes too",
        }[self.kind]


class Check(Result):
    findings: list[ChangeFinding]
    """Repeats and undone fixes first."""
    files: int
    """How many files the change has."""
    unread: list[str] = []
    """Those that are binary or too large, so that only their paths were checked."""


class Pair(Result):
    newer: Entry
    older: Entry


class Review(Result):
    pairs: list[Pair]
    """The open pairs, newest first."""
    total: int


class StandingChange(Result):
    entry: Entry
    """The entry as it stands now, without its body."""
    becomes: str


class Preview(Result):
    thread: Thread | None
    """The thread that the write would go to, unless it would start one."""
    entry_type: str
    """The type that the entry would be saved with."""
    standing: str
    """The standing that the thread's status would give a new entry."""
    changes: list[StandingChange]
    near: list[Entry]
    """The decisions in force that are on the same subject, nearest first, without their bodies."""


class Replaced(Result):
    id: str
    title: str
    relation: str
    """`supersedes` or `amends`."""


class LoggedDecision(Result):
    entry: Entry
    """The decision, without its body."""
    gist: str
    area: str
    """The top folder that it cites most, or else its thread or its document's folder."""
    replaced: list[Replaced]


class DecisionLog(Result):
    decisions: list[LoggedDecision]
    """The decisions, newest first."""
    total: int


class Person(Result):
    name: str
    commits: int


class TreeItem(Result):
    path: str
    is_folder: bool
    decisions: int
    """How many decisions in force cite it."""
    commits: int
    people: list[Person]
    """The three people with the most commits."""


class FileTree(Result):
    items: list[TreeItem]


class Revision(Result):
    revision: str


class FileChange(Result):
    path: str
    change: str
    """`changed` or `vanished`."""
    now: str | None = None
    """Its name today, if it was also renamed."""
    detail: str = ""
    """What of it is gone, such as `lines 10-20` or an identifier."""
    commit: str | None = None
    """The commit that did it, unless that is not committed yet."""
    commit_title: str = ""


class Stale(Result):
    entries: list[Entry]
    """The stale entries, the most outdated first."""
    changes: dict[str, list[FileChange]]
    """What changed in the files that each entry cites, by entry id."""
    scores: dict[str, float] = {}
    """How much of what each entry cites is gone, from 0 to 1, by entry id."""
    total: int
    checked: int
    """How many entries of the type cite any file."""


class Neighbour(GraphNode):
    score: float
    why: str = ""
    """The edge's mention or quote. For a suggestion, words that both threads use."""
    hops: int | None = None
    edge: GraphEdge | None = None
    """The strongest edge that leads to it. A suggestion has none."""


class Related(Result):
    node: GraphNode
    results: list[Neighbour]


class AnalysisParameter(Result):
    name: str
    description: str
    required: bool = False
    default: Any = None


class Analysis(Result):
    name: str
    description: str
    parameters: list[AnalysisParameter]
    built_in: bool
    source: str
    """Its Cypher, with the comments that describe it."""


class AnalysisList(Result):
    analyses: list[Analysis]


class Exported(Result):
    files: list[str]
    nodes: int | None = None
    edges: int | None = None
