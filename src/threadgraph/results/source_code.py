"""What the verbs that show the code itself return."""

from threadgraph.results.nodes import Entry, Result


class MappedFile(Result):
    path: str
    lines: int
    commits: int = 0
    """How many commits in the window changed it."""
    explained: int = 0
    """How many of those have a message that goes beyond its subject."""
    decisions: int = 0
    """How many decisions in force cite it."""
    changed: str | None = None
    """When the last of those commits was made."""
    owner: str | None = None
    share: float | None = None
    """If they were asked for, these two are as the analysis `owners` gives them."""


class CodeMap(Result):
    files: list[MappedFile]


class Definition(Result):
    name: str
    """With the names of the definitions around it, as in `Client.send`."""
    kind: str
    first: int
    last: int


class SourceFile(Result):
    path: str
    commit: str
    """The commit whose version this is, which is HEAD."""
    lines: list[str]
    """Its lines, with any credential masked."""
    definitions: list[Definition]
    decisions: list[Entry]
    """Those in force about it or its folder, newest first."""
    is_edited: bool
    """Whether the work tree has changes to it that are not committed."""


class BlamedLines(Result):
    first: int
    last: int
    commit: str


class BlamedCommit(Result):
    title: str
    reason: str
    """The sentences of its message that say why, if there are any."""
    author: str
    timestamp: str
    standing: str = "current"


class Blame(Result):
    runs: list[BlamedLines]
    """In order. Lines from before the end of a shallow clone's history are in none."""
    commits: dict[str, BlamedCommit]
    """By full hash."""


class DiffLine(Result):
    old: int | None
    new: int | None
    """Its number before and after the commit. An added or a removed line has only one."""
    text: str


class Diff(Result):
    hunks: list[list[DiffLine]]
    truncated: bool
    """Whether lines past the limit were left out."""
