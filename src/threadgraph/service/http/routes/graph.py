"""Walking and querying the graph."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from threadgraph.model import limits
from threadgraph.model.answers import Paths, Subgraph, Table, Why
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
    """Exactly these ids. Repeat the argument for each."""


@router.get("/subgraph")
def subgraph(memory: Reader, given: Annotated[PartOrNodes, Query()]) -> Subgraph:
    """Up to `limit` nodes, nearest first, and the edges among them."""
    return memory.subgraph(**given.model_dump())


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


class Cypher(Paging):
    query: str
    params: dict[str, Any] = Field({})
    timeout: float = Field(limits.CYPHER_SECONDS, gt=0, le=LONGEST_QUERY_SECONDS)


class PagedTable(Table, Page):
    pass


@router.post("/cypher", dependencies=[Depends(no_query)])
def cypher(memory: Analyst, given: Cypher) -> PagedTable:
    """Run a read-only Cypher query. It takes the cypher grant."""
    return _page_of(memory.cypher(**given.others()), given)


def _page_of(table: Table, paging: Paging) -> PagedTable:
    rows, following = paging.cut(table.rows)
    return PagedTable(columns=table.columns, rows=rows, next_offset=following)
