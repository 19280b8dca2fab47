"""Reading threads, searching, and what is known."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from threadgraph.model.answers import Recall, SearchResults
from threadgraph.model.nodes import EntityList, Entry, FactList, ThreadList, ThreadPage
from threadgraph.model.reports import HealthReport, Stats
from threadgraph.service.http.routes.frame import (
    LARGEST_PAGE,
    Arguments,
    Caller,
    Page,
    Paging,
    Reader,
)
from threadgraph.service.http.tokens import Grant

router = APIRouter(tags=["read"])


@router.get("/whoami")
async def whoami(caller: Caller, _: Annotated[Arguments, Query()]) -> Grant:
    """The caller's name, tenant and grants."""
    return caller


class List(Paging):
    open_only: bool = False
    closed: bool = False
    status: str | None = None


class PagedThreads(ThreadList, Page):
    pass


@router.get("/list", name="list")
def list_threads(memory: Reader, given: Annotated[List, Query()]) -> PagedThreads:
    """Threads, newest first."""
    threads, following = given.cut(memory.list(**given.others(), limit=given.enough).threads)
    return PagedThreads(threads=threads, next_offset=following)


class Inbox(Paging):
    agent: str | None = None


@router.get("/inbox")
def inbox(memory: Reader, given: Annotated[Inbox, Query()]) -> PagedThreads:
    """The unclosed threads whose ball is this agent's."""
    threads, following = given.cut(memory.inbox(**given.others(), limit=given.enough).threads)
    return PagedThreads(threads=threads, next_offset=following)


class Read(Paging):
    topic: str
    code_branch: str | None = None


class PagedThread(ThreadPage, Page):
    pass


@router.get("/read")
def read(memory: Reader, given: Annotated[Read, Query()]) -> PagedThread:
    """A thread and its entries, in order."""
    found = memory.read(**given.others(), offset=given.offset, limit=given.limit + 1)
    following = given.offset + given.limit if len(found.entries) > given.limit else None
    entries = found.entries[: given.limit]
    return PagedThread(thread=found.thread, entries=entries, next_offset=following)


class ReadEntry(Arguments):
    entry_id: str
    history: bool = False


@router.get("/read-entry")
def read_entry(memory: Reader, given: Annotated[ReadEntry, Query()]) -> Entry:
    """One entry, and with `history` its earlier wordings."""
    return memory.read_entry(**given.model_dump())


class Search(Paging):
    offset: int = Field(0, ge=0, le=10 * LARGEST_PAGE)
    limit: int = Field(10, ge=1, le=LARGEST_PAGE)
    query: str = ""
    mode: Literal["hybrid", "keyword", "semantic"] = "hybrid"
    similar_to: str | None = None
    thread_topic: str | None = None
    thread_status: str | None = None
    role: str | None = None
    entry_type: str | None = None
    agent: str | None = None
    start_time: str | None = None
    """A date, a time, or an age such as 7d."""
    end_time: str | None = None
    code_branch: str | None = None
    explain: bool = False


class PagedResults(SearchResults, Page):
    pass


@router.get("/search")
def search(memory: Reader, given: Annotated[Search, Query()]) -> PagedResults:
    """Entries and threads, best first. With no query, the filters alone choose them."""
    found = memory.search(**given.others(), limit=given.enough)
    hits, following = given.cut(found.results)
    return PagedResults(results=hits, total=len(hits), mode=found.mode, next_offset=following)


class Question(Arguments):
    query: str
    budget: int = Field(2000, le=1_000_000)


@router.get("/recall")
def recall(memory: Reader, given: Annotated[Question, Query()]) -> Recall:
    """Current facts, lessons and passages about a question, in at most `budget` tokens."""
    return memory.recall(**given.model_dump())


class Facts(Paging):
    entity: str | None = None
    as_of: str | None = None
    retired: bool = False


class PagedFacts(FactList, Page):
    pass


@router.get("/facts")
def facts(memory: Reader, given: Annotated[Facts, Query()]) -> PagedFacts:
    """What is believed, heaviest first."""
    found, following = given.cut(memory.facts(**given.others(), limit=given.enough).facts)
    return PagedFacts(facts=found, next_offset=following)


class PagedEntities(EntityList, Page):
    pass


@router.get("/entities")
def entities(memory: Reader, given: Annotated[Paging, Query()]) -> PagedEntities:
    """The things that facts are about."""
    found, following = given.cut(memory.entities(limit=given.enough).entities)
    return PagedEntities(entities=found, next_offset=following)


@router.get("/stats")
def stats(memory: Reader, _: Annotated[Arguments, Query()]) -> Stats:
    """How much the tenant's store holds."""
    return memory.stats()


@router.get("/check-health")
def check_health(memory: Reader, _: Annotated[Arguments, Query()]) -> HealthReport:
    """Compare graph and mirror, and check the graph."""
    return memory.check_health()
