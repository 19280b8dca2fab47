"""Whether an entry still holds. One rule, from its edges and its thread's status."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from threadgraph.domain import sources
from threadgraph.errors import InputError

CURRENT, PROPOSED, REJECTED = "current", "proposed", "rejected"
SUPERSEDED, AMENDED, UNMERGED = "superseded", "amended", "unmerged"
ALL = (CURRENT, PROPOSED, REJECTED, SUPERSEDED, AMENDED, UNMERGED)
DEAD = (REJECTED, SUPERSEDED)
IN_FORCE = (CURRENT, AMENDED)

_STATUSES = {
    CURRENT: "accepted approved active adopted agreed decided done final implementable implemented "
    "completed living",
    PROPOSED: "draft proposed proposal",
    REJECTED: "rejected withdrawn abandoned obsolete obsoleted deprecated reverted declined "
    "not_planned",
    SUPERSEDED: "superseded superceded replaced",
    AMENDED: "amended partly_superseded partially_superseded",
}
THREAD_STATUSES = " ".join(_STATUSES.values()).split()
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
    stated: str
    """What its thread's status says."""
    stated_by: Sequence[str] = ()
    """The entry that came with that status."""
    is_unmerged: bool = False
    superseded_by: Sequence[str] = ()
    amended_by: Sequence[str] = ()
    reverted_by: Sequence[str] = ()


def of_status(status: str, source_kind: str | None) -> str:
    spelling = " ".join(status.casefold().replace("_", " ").replace("-", " ").split())
    if source_kind == sources.PULL and spelling in _BY_PULL_STATUS:
        return _BY_PULL_STATUS[spelling]
    if source_kind == sources.DOCUMENT and status != sources.NO_STATUS:
        # A status that is not understood must not pass for an acceptance.
        return BY_DOCUMENT_STATUS.get(spelling, PROPOSED)
    return BY_STATUS.get(spelling, CURRENT)


def judge(causes: Causes) -> tuple[str, Sequence[str]]:
    """The standing, and the ids of the entries that caused it."""
    if causes.is_unmerged:
        return UNMERGED, ()
    if causes.superseded_by:
        return SUPERSEDED, causes.superseded_by
    if causes.reverted_by:
        return REJECTED, causes.reverted_by
    if causes.stated in DEAD:
        return causes.stated, causes.stated_by
    if causes.amended_by:
        return AMENDED, causes.amended_by
    return causes.stated, ()


def check(name: str) -> str:
    if (standing := name.strip().lower()) not in ALL:
        raise InputError(f"The standing must be one of {', '.join(ALL)}, not {name[:80]!r}.")
    return standing


def mark_of(properties: Mapping[str, Any]) -> str:
    """The mark, such as ` [rejected]`, that follows an entry or a fact that is not current."""
    return "" if (name := properties.get("standing", CURRENT)) == CURRENT else f" [{name}]"
