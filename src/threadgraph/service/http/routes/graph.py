"""Walking and querying the graph."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from threadgraph.model import limits
from threadgraph.model.answers import AnalysisList, Paths, Related, Stale, Subgraph, Table, Why
from threadgraph.service.http.routes.frame import (
    LARGEST_PAGE,
    LONGEST_QUERY_SECONDS,
    Analyst,
    Arguments,
    Page,
    Paging,
    Reader,
    no_query,
)

router = APIRouter(tags=["graph"])

_MOST_NODES = 10_000


class Ends(Arguments):
    a: str
    b: str
    via: str | None = None
    """Edge types, separated by commas."""
    max_hops: int = limits.PATH_HOPS
    all: bool = False


@router.get("/path")
def path(memory: Reader, given: Annotated[Ends, Query()]) -> Paths:
    """The shortest way between two threads, entries, entities or files."""
    return memory.path(**given.model_dump())


class Part(Arguments):
    around: str | None = None
    thread: str | None = None
    depth: int = 1
    overview: bool = False
    limit: int = Field(LARGEST_PAGE, ge=1, le=_MOST_NODES)


class PartOrNodes(Part):
    nodes: list[str] | None = Field(None, max_length=LARGEST_PAGE)
    """Exactly these ids."""


@router.post("/subgraph", dependencies=[Depends(no_query)])
def subgraph(memory: Reader, given: PartOrNodes) -> Subgraph:
    """Up to `limit` nodes, nearest first, and the edges among them."""
    return memory.subgraph(**given.model_dump())


class Export(Part):
    format: Literal["json", "graphml", "dot", "mermaid", "html"] = "json"


class ExportedText(BaseModel):
    text: str


@router.get("/export")
def export(memory: Reader, given: Annotated[Export, Query()]) -> ExportedText:
    """A subgraph in a format for another tool. No file is written."""
    return ExportedText(text=memory.export(**given.model_dump()))


class Near(Paging):
    a: str
    depth: int = 2
    via: str | None = None
    kind: str | None = None
    suggest: bool = False


class PagedRelated(Related, Page):
    pass


@router.get("/related")
def related(memory: Reader, given: Annotated[Near, Query()]) -> PagedRelated:
    """A node's neighbourhood, closest first, or with `suggest` like threads that are not linked."""
    found = memory.related(**given.others(), limit=given.enough)
    results, following = given.cut(found.results)
    return PagedRelated(node=found.node, results=results, next_offset=following)


class File(Paging):
    path: str
    """A file or folder, as entries cite it. It is looked up in the graph, and never opened."""


class PagedWhy(Why, Page):
    pass


@router.get("/why")
def why(memory: Reader, given: Annotated[File, Query()]) -> PagedWhy:
    """The decisions and the discussion behind a file or folder."""
    found = memory.why(given.path, limit=given.enough)
    entries, following = given.cut(found.entries)
    files = {entry.entry_id: found.files[entry.entry_id] for entry in entries}
    return PagedWhy(entries=entries, files=files, total=found.total, next_offset=following)


class OfType(Paging):
    entry_type: str = "Decision"


class PagedStale(Stale, Page):
    pass


@router.get("/stale")
def stale(memory: Reader, given: Annotated[OfType, Query()]) -> PagedStale:
    """Decisions whose cited files have changed or vanished in the server's checkout."""
    found = memory.stale(**given.others(), limit=given.enough)
    entries, following = given.cut(found.entries)
    changes = {entry.entry_id: found.changes[entry.entry_id] for entry in entries}
    return PagedStale(
        entries=entries,
        changes=changes,
        total=found.total,
        checked=found.checked,
        next_offset=following,
    )


class _Run(Paging):
    params: dict[str, Any] = Field({})
    timeout: float = Field(limits.CYPHER_SECONDS, gt=0, le=LONGEST_QUERY_SECONDS)


class Cypher(_Run):
    query: str


class Analyze(_Run):
    name: str


class PagedTable(Table, Page):
    pass


@router.post("/cypher", dependencies=[Depends(no_query)])
def cypher(memory: Analyst, given: Cypher) -> PagedTable:
    """Run a read-only Cypher query. It takes the cypher grant."""
    return _page_of(memory.cypher(**given.others()), given)


@router.get("/analyses")
def analyses(memory: Reader, _: Annotated[Arguments, Query()]) -> AnalysisList:
    """The built-in analyses. A store's own `.cypher` files are not served."""
    return memory.analyses(built_in_only=True)


@router.post("/analyze", dependencies=[Depends(no_query)])
def analyze(memory: Reader, given: Analyze) -> PagedTable:
    """Run a built-in analysis."""
    table = memory.analyze(**given.others(), limit=given.enough, built_in_only=True)
    return _page_of(table, given)


def _page_of(table: Table, paging: Paging) -> PagedTable:
    rows, following = paging.cut(table.rows)
    return PagedTable(columns=table.columns, rows=rows, next_offset=following)
