"""Text from outside the threads, in the one shape that every reader gives it.

Documents and commits that are read in place, and private conversations, are **local**: they are
in this checkout's graph and not in the mirror. What `import` shares becomes ordinary records.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from threadgraph.domain.claims import Claim
from threadgraph.errors import InputError
from threadgraph.values import ids, limits, topics

DOCUMENT, COMMIT, ISSUE, PULL = "document", "commit", "issue", "pull"
CONVERSATION, MEMORY = "conversation", "memory"
KINDS = (DOCUMENT, COMMIT, ISSUE, PULL, CONVERSATION, MEMORY)
THREAD = "thread"
"""The filter for what the team wrote here, which has no source kind."""
FILTERS = (*KINDS, THREAD)

NO_BALL = "nobody"
NO_STATUS = "UNSTATED"
BOT, MERGE, SWEEP = "bot", "merge", "sweep"
"""The roles of entries that seldom give a reason."""
REVERTS = "reverts"
FIX, REVERT = "fix", "revert"
"""The purposes of a commit that a later change should not undo unawares."""
ISSUE_PREFIX = "gh-"
COMMENT_PREFIX, REVIEW_PREFIX = "gh-comment-", "gh-review-"
"""These start the ids that follow from GitHub's own number for a comment or a part of a review."""
UPDATED = "source_updated"
"""An imported record's key for the time at which its source last changed."""
_NAME_BYTES = 100
_NOUNS = {DOCUMENT: "Document", ISSUE: "Issue", PULL: "Comment", CONVERSATION: "Turn"}


class Reference(NamedTuple):
    """A text's link to a thread or an entry, which may not exist yet."""

    relation: str
    target: str
    """`thread:<key>` or `entry:<id>`."""
    mention: str


@dataclass(slots=True, kw_only=True)
class SourceEntry:
    entry_id: str
    instant: int
    agent: str
    title: str
    body: str
    role: str = "author"
    entry_type: str = "Note"
    fields: dict[str, Any] = field(default_factory=dict)
    """More of an entry's optional fields, such as `source_line`."""
    files: list[str] = field(default_factory=list)
    """The files that it changed or links to, beyond those that its text cites."""
    links: list[Reference] = field(default_factory=list)
    co_authors: Sequence[str] = ()

    @property
    def digest(self) -> str:
        return ids.content_hash(self.title, self.body)


@dataclass(slots=True, kw_only=True)
class SourceThread:
    kind: str
    ref: str
    topic: str
    title: str | None
    """Its title, or None if only a part of the thread was read, such as its comments."""
    status: str | None = NO_STATUS
    entries: list[SourceEntry] = field(default_factory=list)
    status_at: int | None = None
    """When it got its status, if later than its first entry."""
    as_of: int | None = None
    """When it was last changed, if its format says. An older export changes nothing."""
    is_whole: bool = False
    """Whether an entry that it lacks was removed. Of a pull request, only plain comments count."""
    comment_count: int | None = None
    """How many plain comments an issue or a pull request has, if its export says."""
    file: Path | None = None
    """The document or memory file that it was read from. This is never stored in the mirror."""
    source_id: str | None = None
    """An id that tells that file from others of its name."""
    claims: dict[str, Claim] = field(default_factory=dict)
    """The facts that its entries state, by their bodies."""

    @property
    def key(self) -> str:
        return topics.topic_key(self.topic)


def stored_kind(name: str) -> str:
    """The source kind that a filter names, as the graph has it."""
    kind = limits.check_short("source", name).strip().lower()
    kind = kind if kind in FILTERS else kind.removesuffix("s")
    if kind not in FILTERS:
        raise InputError(f"The source must be one of {', '.join(FILTERS)}, not {name[:80]!r}.")
    return "" if kind == THREAD else kind


def topic_for(name: str, *identity: object) -> str:
    """A source's topic. Its digest keeps it apart from namesakes and from people's topics."""
    short = topics.slug(topics.slug(name).encode()[:_NAME_BYTES].decode(errors="ignore"))
    return f"{short}.{ids.digest(*identity)[:6]}"


def issue_name(repository: str, number: int) -> str:
    """The topic of an issue or a pull request, and the id of its first entry."""
    name = re.sub(r"[^a-z0-9._]+", "-", repository.lower())[:_NAME_BYTES]
    return f"{ISSUE_PREFIX}{name}-{number}" if name else f"{ISSUE_PREFIX}{number}"


def whereabouts(kind: str, ref: str) -> str:
    """Where a local thread's text really is."""
    places = {DOCUMENT: f"read in place from {ref}", COMMIT: "read in place from git's history"}
    return places.get(kind, "a private conversation")


def location(kind: str | None, ref: str | None, line: int | None) -> str:
    """Where to open an entry's original. Empty for the team's own."""
    if kind == COMMIT:
        return f"commit {(ref or '')[:12]}"
    if kind in (CONVERSATION, MEMORY):
        return f"{kind} {ref}"
    return f"{ref}:{line}" if ref and line else ref or ""


def noun(entry_type: str, kind: str | None) -> str:
    """What to call an entry. A source's plain note goes by its kind."""
    return _NOUNS.get(kind, entry_type) if kind and entry_type == "Note" else entry_type


def bare_title(title: str) -> str:
    """A commit's title without the number that a squashed pull request adds."""
    return re.sub(r"(?: *\(#\d+\))+\Z", "", title) or title
