"""Loading what an entry's standing follows from, and judging it by the one rule."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import extracts

_SETTLING = ("SUPERSEDES", "AMENDS", "DISMISSES")
_TITLE_LENGTH, _REASON_LENGTH, _MOST_NAMED = 80, 160, 3


class Judged(NamedTuple):
    entry_id: str
    standing: str
    by: Sequence[str]
    note: str
    since: int
    """When it was superseded, or else 0."""
    superseded_by: list[str]
    may_replace: list[str]


class _Link(NamedTuple):
    type: str
    is_inward: bool
    entry_id: str
    instant: int
    title: str


class _Row(NamedTuple):
    key: str
    entry_id: str
    status: str
    source_kind: str | None
    status_by: str | None
    is_unmerged: bool
    links: list[_Link]

    @property
    def stated(self) -> str:
        return standing.of_status(self.status, self.source_kind)

    def others(self, kind: str, *, inward: bool = True) -> list[str]:
        return sorted({e.entry_id for e in self.links if (e.type, e.is_inward) == (kind, inward)})

    def is_open_with(self, older: "_Row") -> bool:
        """Whether it is still worth asking if this replaces the older entry."""
        is_settled = any(e.type in _SETTLING and e.entry_id == older.entry_id for e in self.links)
        return not is_settled and not any(
            each.stated in standing.DEAD or each.is_unmerged or each.others("SUPERSEDES")
            for each in (self, older)
        )


def by_key(graph: Graph, entry_ids: Iterable[str], *, status: str = "") -> dict[str, Judged]:
    """With `status`, the entries are judged as if their threads had it."""
    rows = [row._replace(status=status) if status else row for row in _rows(graph, entry_ids)]
    named = {each for row in rows for each in row.others("MAY_REPLACE", inward=False)}
    others = {row.entry_id: row for row in _rows(graph, named)}
    closing = sorted(
        {row.status_by for row in rows if row.status_by and row.stated in standing.DEAD}
    )
    found = graph.value("standing/reasons", ids=closing) if closing else []
    reasons = {entry_id: body or title for entry_id, title, body in found}
    return {row.key: _judge(graph, row, others, reasons) for row in rows}


def not_current(graph: Graph, entry_ids: Iterable[str] | None = None) -> dict[str, Judged]:
    """The entries that are not current, by node id. None checks all that assert a fact."""
    if entry_ids is None:
        kinds = (None, sources.DOCUMENT, sources.PULL)
        spelt = (status for status, _ in graph.value("threads/statuses", kinds=None) if status)
        marked = [
            s for s in spelt if any(standing.of_status(s, k) != standing.CURRENT for k in kinds)
        ]
        entry_ids = {
            *graph.value("standing/contested"),
            *graph.value("standing/asserting", statuses=marked),
        }
    judged = by_key(graph, entry_ids).values()
    return {f"entry:{each.entry_id}": each for each in judged if each.standing != standing.CURRENT}


def offers(graph: Graph) -> list[tuple[str, str]]:
    """The keys of each newer and older entry, whether or not the offer is settled."""
    return [(newer, older) for newer, older in graph.value("standing/open_pairs")]


def unsettled(graph: Graph, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """The pairs of keys that nobody has answered, and in which neither entry is dead."""
    entry_ids = (key.partition("/")[2] for pair in pairs for key in pair)
    rows = {row.key: row for row in _rows(graph, entry_ids)}
    there = (pair for pair in pairs if rows.keys() >= {*pair})
    return [(new, old) for new, old in there if rows[new].is_open_with(rows[old])]


def _rows(graph: Graph, entry_ids: Iterable[str]) -> list[_Row]:
    found = graph.in_batches("standing/causes", 2000, ids=sorted({*entry_ids}))
    return [_Row(*row)._replace(links=[_Link(*link) for link in row[-1]]) for row in found]


def _judge(
    graph: Graph, row: _Row, others: Mapping[str, _Row], reasons: Mapping[str, str]
) -> Judged:
    causes = standing.Causes(
        stated=row.stated,
        stated_by=[row.status_by] if row.status_by in reasons and row.status_by else [],
        is_unmerged=row.is_unmerged,
        superseded_by=row.others("SUPERSEDES"),
        amended_by=row.others("AMENDS"),
        # A revert that was itself reverted undoes nothing.
        reverted_by=[each for each in row.others("REVERTS") if not not_current(graph, [each])],
    )
    verdict, by = standing.judge(causes)
    offered = row.others("MAY_REPLACE", inward=False)
    return Judged(
        entry_id=row.entry_id,
        standing=verdict,
        by=by,
        note=_note(row, verdict, by, reasons, is_reverted=bool(by) and by == causes.reverted_by),
        since=min(
            (e.instant for e in row.links if e.type == "SUPERSEDES" and e.is_inward), default=0
        ),
        superseded_by=list(causes.superseded_by),
        may_replace=[e for e in offered if e in others and row.is_open_with(others[e])],
    )


def _note(
    row: _Row, verdict: str, by: Sequence[str], reasons: Mapping[str, str], *, is_reverted: bool
) -> str:
    if verdict == standing.CURRENT:
        return ""
    if by and by[0] == row.status_by and by[0] in reasons:
        reason = extracts.shorten(reasons[by[0]], _REASON_LENGTH)
        return verdict if by[0] == row.entry_id else f"{verdict}: {reason}"
    word = "reverted" if is_reverted else verdict
    titles = {each.entry_id: extracts.shorten(each.title, _TITLE_LENGTH) for each in row.links}
    named = [f"{each} ({titles[each]})" if titles.get(each) else each for each in by[:_MOST_NAMED]]
    more = f" and {len(by) - _MOST_NAMED} more" if len(by) > _MOST_NAMED else ""
    return f"{word} by {', '.join(named)}{more}" if by else word
