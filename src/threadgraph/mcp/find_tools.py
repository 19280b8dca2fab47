"""The tools that search, recall and walk the graph."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import Field

from threadgraph.api.memory import Memory
from threadgraph.api.verbs import verb_of
from threadgraph.mcp import pages, render
from threadgraph.mcp.pages import Pageable, PagedTool
from threadgraph.mcp.render import Json
from threadgraph.mcp.tool import Caller, Tool
from threadgraph.results.answers import Hit
from threadgraph.results.nodes import Entry

_EXCERPTS = "These are excerpts. `read_entry` gives an entry whole."
_NO_FACT = "No fact is about that. These entries are:"
_WATERCOOLER_MODES = ("auto", "entries")
_USUAL_HITS, _USUAL_CHANGES = 10, 20
_COMMENT = 300
_LATEST_SOURCES = 3


class SearchTool(PagedTool):
    """Find entries and threads by words and meaning, best first. Times are ISO dates."""

    verb = verb_of(Memory.search)
    listed = "query thread_topic entry_type agent start_time end_time limit offset"
    omitted = ("explain",)
    ignored = (
        *("backend", "active_only", "combine", "semantic_threshold"),
        *("similarity_threshold", "use_embeddings"),
    )

    limit: int = Field(_USUAL_HITS, ge=1)
    mode: str = "auto"
    include_threads: bool = True
    include_entries: bool = True

    def listing(self, caller: Caller) -> Pageable:
        hits, note = self._hits(caller)
        return Pageable(
            key="results",
            items=map(_hit, hits[self.offset :]),
            show=render.hit,
            empty="Nothing matches. Try other words or fewer filters.",
            heading=render.brief(note),
            beside={"note": note} if note else {},
            gap="\n\n",
            footing=_EXCERPTS,
        )

    def _hits(self, caller: Caller) -> tuple[list[Hit], str]:
        """Find up to one more hit than the page needs, which shows whether there are more."""
        mode = "hybrid" if self.mode in _WATERCOOLER_MODES else self.mode
        needed = asked = self.offset + self.limit + 1
        while True:
            found = caller.memory.search(mode=mode, limit=asked, **self.given())
            hits = found.results
            kept = [h for h in hits if (self.include_threads if h.thread else self.include_entries)]
            if len(kept) >= needed or len(hits) < asked:
                return kept, found.note
            asked *= 4


class RecallTool(Tool):
    """Start a task here: current facts, lessons and passages on it, with their sources."""

    verb = verb_of(Memory.recall)
    listed = "query budget"

    def run(self, caller: Caller) -> str:
        found = caller.memory.recall(**self.given())
        return found.text or "Nothing on that was found within `budget`."


class FactsTool(PagedTool):
    """List what is believed about an entity, or about everything, with evidence."""

    verb = verb_of(Memory.facts)
    listed = "entity offset"

    def listing(self, caller: Caller) -> Pageable:
        answer = caller.memory.facts(**self.given())
        if not (found := answer.facts) and answer.entries:
            return _excerpts(answer.entries[self.offset :], _NO_FACT)
        facts = (fact.model_dump() for fact in found[self.offset :])
        return Pageable(
            key="facts",
            items=(fact | {"sources": fact["sources"][-_LATEST_SOURCES:]} for fact in facts),
            show=render.fact_line,
            empty="There are no such facts. `consolidate` distils them from what is new.",
        )


class WhyTool(PagedTool):
    """Before changing code: why it is as it is. Give a path, FILE:LINE or a function's name."""

    verb = verb_of(Memory.why)
    listed = "file offset"
    omitted = ("path", "committed")

    file: str

    def listing(self, caller: Caller) -> Pageable:
        found = caller.memory.why(self.file, limit=self.limit and self.offset + self.limit + 1)
        nearby = {
            each: ["[It changed other lines nearby.]", *found.reasons[each]]
            for each in found.nearby
        }
        listing = _excerpts(found.entries[self.offset :], reasons=found.reasons | nearby)
        if not self.limit and (left := found.total - len(found.entries)):
            footing = f"{left:,} that explain less are left out. With `limit`, they follow too."
            listing = replace(listing, footing=f"{footing} {listing.footing}".strip())
        said = [] if self.offset else [render.brief(each, _COMMENT) for each in found.comments[:3]]
        lines = [f"In the code: {each}" for each in said]
        if found.lacks_a_reason:
            lines.append("No reason is on record.")
        return replace(listing, heading="\n".join(lines), beside={"comments": said})


class HistoryTool(PagedTool):
    """The commits that changed a function, FILE:LINE or a file, with reasons. Knows old names."""

    verb = verb_of(Memory.history)
    listed = "target offset"
    omitted = ("committed",)

    limit: int = Field(_USUAL_CHANGES, ge=1)

    def listing(self, caller: Caller) -> Pageable:
        found = caller.memory.history(limit=self.offset + self.limit + 1, **self.given())
        return Pageable(
            key="changes",
            items=(change.model_dump() for change in found.changes[self.offset :]),
            show=render.change_lines,
            empty="No commit has changed it yet.",
            heading=render.brief(found.target),
            beside={"target": found.target},
        )


class CheckTool(PagedTool):
    """After editing: was this change tried and reverted, or does it undo a fix or a decision?"""

    verb = verb_of(Memory.check)
    listed = "revision"

    def listing(self, caller: Caller) -> Pageable:
        found = caller.memory.check(**self.given()).findings[self.offset :]
        return Pageable(
            key="findings",
            items=(each.model_dump() | {"headline": each.headline} for each in found),
            show=render.finding_lines,
            empty="Nothing was found.",
        )


class PathTool(PagedTool):
    """Show how two topics, entry ids, entities or files are connected."""

    verb = verb_of(Memory.path)
    listed = "a b"

    def listing(self, caller: Caller) -> Pageable:
        found = caller.memory.path(**self.given())
        return Pageable(
            key="paths",
            items=(path.model_dump() for path in found.paths[self.offset :]),
            show=render.path_lines,
            empty="There is no path between them.",
            gap="\n\n",
        )


class CypherTool(PagedTool):
    """Run read-only Cypher. Thread(topic, status, ball) CONTAINS Entry(entry_id, title, body,
    agent); Entry FOLLOWED_BY, REFERENCES or SUPERSEDES Entry, CITES File(path), ASSERTS
    Fact(predicate); Fact SUBJECT or OBJECT Entity(name); Commit CHANGED Symbol(name)."""

    verb = verb_of(Memory.cypher)
    listed = "query params offset"
    omitted = ("timeout",)

    def listing(self, caller: Caller) -> Pageable:
        table = caller.memory.cypher(**self.given()).model_dump(mode="json")
        return Pageable(
            key="rows",
            items=map(tuple, table["rows"][self.offset :]),
            show=pages.as_json,
            empty="There are no rows.",
            heading=pages.as_json(table["columns"]),
            beside={"columns": table["columns"]},
        )


def _excerpts(
    entries: list[Entry], heading: str = "", reasons: Mapping[str, list[str]] | None = None
) -> Pageable:
    said = {key: " ".join(sentences) for key, sentences in (reasons or {}).items()}
    return Pageable(
        key="entries",
        items=(render.excerpted(e.model_dump(), said.get(e.entry_id, "")) for e in entries),
        show=render.entry_excerpt,
        empty="Nothing is on record about that. Try `search` with its name.",
        heading=heading,
        beside={"facts": []} if heading else {},
        gap="\n\n",
        footing=_EXCERPTS,
    )


def _hit(hit: Hit) -> Json:
    shown = hit.model_dump(include={"node_type", "node_id", "score", "matched_fields", "thread"})
    shown |= {"note": hit.note} if hit.note else {}
    entry = hit.entry and hit.entry.model_dump() | {"source_line": hit.line}
    if hit.record:
        shown["record"] = hit.record.model_dump() | {"text": hit.passage}
    return shown | {"entry": entry and render.excerpted(entry, hit.passage)}
