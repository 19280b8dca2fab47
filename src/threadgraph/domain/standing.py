"""Whether an entry still holds. One rule, from its edges and its thread's status."""

from collections.abc import Sequence
from typing import NamedTuple

from threadgraph.domain import sources

CURRENT, PROPOSED, REJECTED = "current", "proposed", "rejected"
SUPERSEDED, AMENDED, UNMERGED = "superseded", "amended", "unmerged"
DEAD = (REJECTED, SUPERSEDED)

_STATUSES = {
    CURRENT: "accepted approved active adopted agreed decided done final implementable implemented "
    "completed living",
    PROPOSED: "draft proposed proposal",
    REJECTED: "rejected withdrawn abandoned obsolete obsoleted deprecated reverted declined "
    "not_planned",
    SUPERSEDED: "superseded superceded replaced",
    AMENDED: "amended partly_superseded partially_superseded",
}
# A thread of the team's that is in progress or in review holds decisions that stand.
_DOCUMENT_STATUSES = {
    PROPOSED: "pending provisional deferred postponed wip on_hold in_progress work_in_progress "
    "in_review under_review review to_be_reviewed needs_revision in_discussion discussion "
    "last_call stagnant",
    REJECTED: "removed retired cancelled canceled",
}


def _by_status(table: dict[str, str]) -> dict[str, str]:
    return {word.replace("_", " "): key for key, words in table.items() for word in words.split()}


BY_STATUS = _by_status(_STATUSES)
BY_DOCUMENT_STATUS = BY_STATUS | _by_status(_DOCUMENT_STATUSES)
_BY_PULL_STATUS = {"open": PROPOSED, "closed": REJECTED}


class Causes(NamedTuple):
    status: str
    """Of its thread."""
    source_kind: str | None
    is_unmerged: bool
    superseded_by: Sequence[str]
    amended_by: Sequence[str]
    reverted_by: Sequence[str]


def of_status(status: str, source_kind: str | None) -> str:
    spelling = " ".join(status.casefold().replace("_", " ").replace("-", " ").split())
    if source_kind == sources.PULL and spelling in _BY_PULL_STATUS:
        return _BY_PULL_STATUS[spelling]
    table = BY_DOCUMENT_STATUS if source_kind == sources.DOCUMENT else BY_STATUS
    return table.get(spelling, CURRENT)


def judge(causes: Causes) -> tuple[str, Sequence[str]]:
    """The standing, and the ids of the entries that caused it."""
    stated = of_status(causes.status, causes.source_kind)
    if causes.is_unmerged:
        return UNMERGED, ()
    if causes.superseded_by:
        return SUPERSEDED, causes.superseded_by
    if causes.reverted_by:
        return REJECTED, causes.reverted_by
    if causes.amended_by and stated not in DEAD:
        return AMENDED, causes.amended_by
    return stated, ()


def in_words(standing: str, caused_by: Sequence[str], source_kind: str | None) -> str:
    """Such as `superseded by ID`. Empty for a current entry."""
    word = "reverted" if (standing, source_kind) == (REJECTED, sources.COMMIT) else standing
    by = f" by {', '.join(caused_by)}" if caused_by else ""
    return "" if standing == CURRENT else word + by
