"""The tools that search, recall and walk the graph."""

from pydantic import Field

from threadgraph.model import limits
from threadgraph.model.answers import Hit
from threadgraph.service.mcp import pages, wording
from threadgraph.service.mcp.pages import Listing, PagedTool
from threadgraph.service.mcp.tool import Caller, JsonObject, Tool, Words
from threadgraph.service.mcp.wording import Json

_EXCERPTS = "These are excerpts. `read_entry` gives an entry whole."
_WATERCOOLER_MODES = ("auto", "entries")
_USUAL_HITS = 10
_LATEST_SOURCES = 3


class Search(PagedTool):
    """Find entries and threads by words and meaning, best first. Times are ISO dates."""

    listed = "query thread_topic entry_type agent start_time end_time limit offset"
    ignored = (
        *("backend", "active_only", "combine", "semantic_threshold"),
        *("similarity_threshold", "use_embeddings"),
    )

    query: str = ""
    thread_topic: str | None = None
    entry_type: str | None = None
    agent: str | None = None
    start_time: str | None = None
    end_time: str | None = None
    limit: int = Field(_USUAL_HITS, ge=1)
    mode: str = "auto"
    similar_to: str | None = None
    thread_status: str | None = None
    role: str | None = None
    code_branch: str | None = None
    semantic: bool = False
    include_threads: bool = True
    include_entries: bool = True

    def run(self, caller: Caller) -> str:
        listing = Listing(
            key="results",
            items=map(_hit, self._hits(caller)[self.offset :]),
            show=wording.hit,
            empty="Nothing matches. Try other words or fewer filters.",
            gap="\n\n",
            footing=_EXCERPTS,
        )
        return self.page(caller, listing)

    def _hits(self, caller: Caller) -> list[Hit]:
        """Up to one more than the page needs, which shows whether there are more."""
        needed = asked = self.offset + self.limit + 1
        while True:
            hits = caller.memory.search(
                self.query,
                mode="hybrid" if self.mode in _WATERCOOLER_MODES else self.mode,
                semantic=self.semantic,
                limit=asked,
                similar_to=self.similar_to,
                thread_topic=self.thread_topic,
                thread_status=self.thread_status,
                role=self.role,
                entry_type=self.entry_type,
                agent=self.agent,
                start_time=self.start_time,
                end_time=self.end_time,
                code_branch=self.code_branch,
            ).results
            kept = [h for h in hits if (self.include_entries if h.entry else self.include_threads)]
            if len(kept) >= needed or len(hits) < asked:
                return kept
            asked *= 4


class Recall(Tool):
    """Start a task here: current facts, lessons and passages on it, with their sources."""

    listed = "query budget"

    query: str
    budget: int = 2000

    def run(self, caller: Caller) -> str:
        found = caller.memory.recall(self.query, budget=min(self.budget, pages.MOST_BUDGET))
        return found.text or "Nothing on that was found within `budget`."


class Facts(PagedTool):
    """List what is believed about an entity, or about everything, with evidence."""

    listed = "entity offset"

    entity: str | None = None
    as_of: str | None = None
    retired: bool = False

    def run(self, caller: Caller) -> str:
        found = caller.memory.facts(self.entity, as_of=self.as_of, retired=self.retired).facts
        facts = (fact.model_dump() for fact in found[self.offset :])
        listing = Listing(
            key="facts",
            items=(fact | {"sources": fact["sources"][-_LATEST_SOURCES:]} for fact in facts),
            show=wording.fact_line,
            empty="There are no such facts. `consolidate` distils them from what is new.",
        )
        return self.page(caller, listing)


class Why(PagedTool):
    """Before changing a file: the entries that explain it. Give its path in the repository."""

    listed = "file offset"

    file: str

    def run(self, caller: Caller) -> str:
        entries = caller.memory.why(self.file).entries[self.offset :]
        listing = Listing(
            key="entries",
            items=(wording.excerpted(entry.model_dump()) for entry in entries),
            show=wording.entry_excerpt,
            empty="No entry cites that file. Try `search` with its name.",
            gap="\n\n",
            footing=_EXCERPTS,
        )
        return self.page(caller, listing)


class Path(PagedTool):
    """Show how two topics, entry ids, entities or files are connected."""

    listed = "a b"

    a: str
    b: str
    via: Words | None = None
    max_hops: int = limits.PATH_HOPS
    all: bool = False

    def run(self, caller: Caller) -> str:
        found = caller.memory.path(
            self.a, self.b, via=self.via, max_hops=self.max_hops, all=self.all
        )
        listing = Listing(
            key="paths",
            items=(path.model_dump() for path in found.paths[self.offset :]),
            show=wording.path_lines,
            empty="There is no path between them.",
            gap="\n\n",
        )
        return self.page(caller, listing)


class Cypher(PagedTool):
    """Run read-only Cypher. Thread(topic, status, ball) CONTAINS Entry(entry_id, title, body,
    agent); Entry FOLLOWED_BY, REFERENCES or SUPERSEDES Entry, CITES File(path), ASSERTS
    Fact(predicate); Fact SUBJECT or OBJECT Entity(name)."""

    listed = "query params offset"

    query: str
    params: JsonObject = Field(default_factory=dict)

    def run(self, caller: Caller) -> str:
        table = caller.memory.cypher(self.query, params=self.params).model_dump(mode="json")
        listing = Listing(
            key="rows",
            items=map(tuple, table["rows"][self.offset :]),
            show=pages.as_json,
            empty="There are no rows.",
            heading=pages.as_json(table["columns"]),
            beside={"columns": table["columns"]},
        )
        return self.page(caller, listing)


def _hit(hit: Hit) -> Json:
    shown = hit.model_dump(include={"node_type", "node_id", "score", "matched_fields", "thread"})
    return shown | {"entry": hit.entry and wording.excerpted(hit.entry.model_dump(), hit.passage)}
