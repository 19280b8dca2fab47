"""What the verbs that ask a question return."""

from typing import Any

from threadgraph.model.nodes import Entry, Result, Thread


class Hit(Result):
    node_type: str
    node_id: str
    score: float
    matched_fields: list[str]
    entry: Entry | None = None
    thread: Thread | None = None
    passage: str = ""
    """The part of the entry that answers best."""
    signals: dict[str, float] | None = None
    """Each signal's share of the score, when it was asked for."""


class SearchResults(Result):
    results: list[Hit]
    total: int
    mode: str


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


class Table(Result):
    columns: list[str]
    rows: list[list[Any]]


class GraphNode(Result):
    id: str
    kind: str
    label: str


class GraphEdge(Result):
    type: str
    source: str
    target: str
    why: str = ""
    """The mention or the quote that the edge comes from."""


class GraphPath(Result):
    nodes: list[GraphNode]
    edges: list[GraphEdge]


class Paths(Result):
    paths: list[GraphPath]
