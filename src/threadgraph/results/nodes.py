"""Threads, entries, episodes and facts as callers see them. `--json` prints these."""

from enum import Enum
from typing import Annotated

from pydantic import BaseModel, ConfigDict

from threadgraph.domain import agents, fold


class Result(BaseModel):
    # A command needs few of the models, so each is built on first use.
    model_config = ConfigDict(defer_build=True)


class Thread(Result):
    id: str
    type: str = "thread"
    topic: str
    title: str
    status: str
    ball: str
    created: str
    last_updated: str
    entry_count: int
    summary: str = ""
    last_agent: str = ""
    tags: list[str] = []
    path: str | None = None
    """Its markdown file, from the threads folder."""
    source_kind: str | None = None
    source_ref: str | None = None
    archived: bool = False

    @property
    def is_closed(self) -> bool:
        return self.status.upper() in fold.CLOSED_STATUSES

    @property
    def has_news(self) -> bool:
        """Whether it is unclosed, and someone other than the ball's holder wrote last."""
        if not self.last_agent or self.source_kind or self.is_closed:
            return False
        return not agents.same_agent(self.last_agent, self.ball)

    def is_waiting_for(self, agent: str) -> bool:
        """Whether it is unclosed, and its ball is this agent's.

        Args:
            agent: A name. One without a tag fits any tag.
        """
        return not self.is_closed and agents.same_agent(self.ball, agent)


class Version(Result):
    """An entry's text, as written or after an edit."""

    timestamp: str
    title: str
    body: str


class Match(Enum):
    """Marks a field of `Entry` as a search filter, and says how a value is compared."""

    EQUAL = "ignoring case"
    PART = "anywhere in it, ignoring case"
    BRANCH = "exactly, and an entry with none fits any"


OPTIONAL = "optional"
"""Marks a field of `Entry` that its line may have. The graph stores and returns each of these."""


class Entry(Result):
    id: str
    type: str = "entry"
    entry_id: str
    thread_topic: str
    index: int
    agent: Annotated[str, Match.PART]
    role: Annotated[str, Match.EQUAL]
    entry_type: Annotated[str, Match.EQUAL]
    title: str
    body: str
    timestamp: str
    summary: str = ""
    code_branch: Annotated[str | None, OPTIONAL, Match.BRANCH] = None
    code_commit: Annotated[str | None, OPTIONAL] = None
    file_refs: Annotated[list[str], OPTIONAL] = []
    pr_refs: Annotated[list[int], OPTIONAL] = []
    commit_refs: Annotated[list[str], OPTIONAL] = []
    source_kind: Annotated[str | None, OPTIONAL, Match.EQUAL] = None
    """document, commit, issue, pull, conversation or memory. None for what the team wrote here."""
    source_ref: Annotated[str | None, OPTIONAL] = None
    """A document's path, a commit's hash, an issue's URL, or a conversation's id."""
    source_line: Annotated[int | None, OPTIONAL] = None
    """Where in its document it starts."""
    source_headings: Annotated[list[str], OPTIONAL] = []
    """Its headings, each as its line, a space and its text."""
    tags: list[str] = []
    superseded_by: list[str] = []
    standing: str = "current"
    """It is `current`, `proposed`, `rejected`, `superseded`, `amended` or `unmerged`."""
    standing_by: list[str] = []
    """The ids of the entries that caused its standing."""
    standing_note: str = ""
    """Its standing in words, with those entries' titles or the reason. Empty if it is current."""
    is_decision: bool = False
    """Whether it is of the type Decision, or states one under a heading or a label."""
    may_replace: list[str] = []
    """The ids of earlier decisions on the same subject, until someone links or dismisses each."""
    history: list[Version] | None = None
    """Every version, oldest first, when it was asked for."""


OPTIONAL_FIELDS = {
    name: field.annotation
    for name, field in Entry.model_fields.items()
    if OPTIONAL in field.metadata
}
FILTER_FIELDS = {
    name: mark
    for name, field in Entry.model_fields.items()
    for mark in field.metadata
    if isinstance(mark, Match)
}


class ThreadList(Result):
    threads: list[Thread]


class ThreadPage(Result):
    thread: Thread
    entries: list[Entry]


class Link(Result):
    type: str
    source: str
    target: str


class Remembered(Result):
    """An episode or a lesson."""

    id: str
    kind: str
    text: str
    task: str = ""
    success: bool | None = None
    tags: list[str] = []
    timestamp: str


class Source(Result):
    id: str
    quote: str
    timestamp: str


class Fact(Result):
    id: str
    subject: str
    predicate: str
    object: str
    weight: int
    sources: list[Source]
    first_seen: str
    last_seen: str
    status: str = "current"
    """It is `current`, `contradicted`, `superseded`, `rejected`, `proposed` or `retracted`."""
    standing: str = "current"
    """The standing of its latest source. A current fact may come from an `amended` entry."""
    is_given: bool = False
    """Whether a writer gave it, and it was not only extracted."""
    reason: str = ""
    """Why it is so, in the words of the latest source that says. Empty if none does."""

    @property
    def text(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"


class FactList(Result):
    facts: list[Fact]
    entries: list[Entry] = []
    """If no fact is about the name that was asked for, the entries that are."""


class Entity(Result):
    id: str
    name: str
    facts: int
    aliases: list[str] = []


class EntityList(Result):
    entities: list[Entity]
