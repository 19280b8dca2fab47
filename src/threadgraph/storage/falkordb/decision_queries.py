"""Decisions, and the edges between them that are derived and are in no thread's records."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from threadgraph.decision_rules import mentions, replacing
from threadgraph.decision_rules.replacing import DerivedLink, Directory, Known
from threadgraph.decision_rules.supersessions import Supersession
from threadgraph.storage.falkordb.graph import Graph

_OPENING_CHARACTERS = 6000


class Stated(NamedTuple):
    said: dict[Known, list[tuple[Supersession, str]]]
    derived: set[DerivedLink]


class Decision(NamedTuple):
    key: str
    entry_id: str
    instant: int
    entry_type: str
    title: str
    opening: str
    source_kind: str | None
    content_hash: str
    vector_model: str | None
    vectors: str | None


class ChangedDecisions(NamedTuple):
    revision: int
    total: int
    decisions: list[Decision]


def stated(graph: Graph) -> Stated:
    rows, derived = graph.row("standing/statements")
    said = {
        Known(*speaker): [(Supersession(*each), mention) for each, mention in json.loads(text)]
        for speaker, text in rows
    }
    return Stated(said, {DerivedLink(*row) for row in derived})


def directory(graph: Graph, names: Iterable[str]) -> Directory:
    pairs = [name.partition(":") for name in set(names)]
    entry_ids, keys = ([name for kind, _, name in pairs if kind == k] for k in ("entry", "thread"))
    found = graph.value("standing/known", ids=entry_ids, threads=[*map(graph.routes.key, keys)])
    return Directory((Known(*row) for row in found), graph.routes.key)


def change_derived(
    graph: Graph, stale: Collection[DerivedLink], new: Collection[DerivedLink]
) -> None:
    relations = (mentions.SUPERSEDES, mentions.AMENDS, replacing.DISMISSES)
    by_relation = {
        name: sorted(each for each in new if each.relation == name) for name in relations
    }
    graph.write("standing/derive", stale=sorted(stale), **by_relation)


def changed_since(graph: Graph, revision: int) -> ChangedDecisions:
    now, total, rows = graph.row("standing/decisions", since=revision, most=_OPENING_CHARACTERS)
    return ChangedDecisions(now, total, [Decision(*row) for row in rows])


class Logged(NamedTuple):
    key: str
    paths: list[str]
    replaced: list[tuple[str, str, str]]
    """The node id, title and relation of each entry that this one replaced."""


def log(graph: Graph) -> list[Logged]:
    return [Logged(*row) for row in graph.value("standing/log")]
