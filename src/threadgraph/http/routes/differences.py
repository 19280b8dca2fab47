"""Where a route differs from its verb. A verb that is not named here needs nothing."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import BaseModel, Field

from threadgraph.api.memory import Memory
from threadgraph.http.routes.routing import LARGEST_PAGE, Arguments, Paging
from threadgraph.results.nodes import Fact

_Values = dict[str, Any]

BOUNDS = {
    "budget": Field(le=1_000_000),
    "nodes": Field(max_length=LARGEST_PAGE),
    "tags": Field(max_length=100),
    "timeout": Field(gt=0, le=60),
}
"""A server is shared, so it takes less than the library would."""

# Generated clients use the names in the OpenAPI document, so these and each `name` below stay.
PAGE_NAMES = {
    "EntityList": "PagedEntities",
    "FactList": "PagedFacts",
    "SearchResults": "PagedResults",
    "ThreadList": "PagedThreads",
    "ThreadPage": "PagedThread",
}


@dataclass(frozen=True, kw_only=True)
class Difference:
    own: type[Arguments] | None = None
    """Arguments that the route declares for itself."""
    omit: Collection[str] = ()
    name: str = ""
    """The name of its arguments' schema."""
    description: str = ""
    is_post: bool = False
    call: Callable[..., Any] | None = None
    result: type[BaseModel] | None = None
    trim: Callable[[_Values], _Values] | None = None
    """This makes a result's other fields agree with the page."""


class _Hits(Paging):
    offset: int = Field(0, ge=0, le=10 * LARGEST_PAGE)
    limit: int = Field(10, ge=1, le=LARGEST_PAGE)


class _Nodes(Arguments):
    limit: int = Field(LARGEST_PAGE, ge=1, le=10_000)


class _Confirmed(Arguments):
    yes: bool = False
    """Without it nothing is removed, and the note says what would be."""


class _NamedFact(Arguments):
    fact: str | tuple[str, str, str]
    """Its id, or its subject, predicate and object."""


class ExportedText(BaseModel):
    text: str


def _retract(memory: Memory, fact: str | tuple[str, str, str], undo: bool) -> Fact:
    return memory.retract(*([fact] if isinstance(fact, str) else fact), undo=undo)


def _export(memory: Memory, **given: Any) -> ExportedText:
    if given["decisions"] and given["limit"] == LARGEST_PAGE:
        given["limit"] = None  # The default is for nodes.
    return ExportedText(text=memory.export(**given))


def _of_shown_entries(fields: tuple[str, ...], page: _Values) -> _Values:
    shown = [entry.entry_id for entry in page["entries"]]
    return {field: {each: page[field][each] for each in shown} for field in fields}


def _of_shown_reasons(page: _Values) -> _Values:
    kept = _of_shown_entries(("files", "reasons"), page)
    return kept | {"nearby": [each for each in page["nearby"] if each in kept["files"]]}


DIFFERENCES = {
    "analyses": Difference(
        call=partial(Memory.analyses, built_in_only=True),
        description="The built-in analyses. A store's own `.cypher` files are not served.",
    ),
    "analyze": Difference(call=partial(Memory.analyze, built_in_only=True)),
    "export": Difference(own=_Nodes, call=_export, result=ExportedText),
    "forget": Difference(own=_Confirmed),
    "link": Difference(name="NewLink"),
    "preview": Difference(name="PlannedWrite", is_post=True),
    "retract": Difference(own=_NamedFact, call=_retract),
    "search": Difference(
        own=_Hits, omit=["semantic"], trim=lambda page: {"total": len(page["results"])}
    ),
    "stale": Difference(trim=partial(_of_shown_entries, ("changes", "scores"))),
    "subgraph": Difference(own=_Nodes, name="PartOrNodes", is_post=True),
    "why": Difference(trim=_of_shown_reasons),
}
