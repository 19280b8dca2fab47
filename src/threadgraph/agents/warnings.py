"""What the history has to say to an agent that reads or edits a file."""

import contextlib
from collections.abc import Sequence

from threadgraph.agents.quoting import Section
from threadgraph.code import proposal
from threadgraph.code.checking import Checker
from threadgraph.code.checkout import Checkout
from threadgraph.domain import sources
from threadgraph.errors import GitError, LimitError
from threadgraph.history import hazards, progress
from threadgraph.results import recall_format
from threadgraph.results.answers import ChangeFinding, RecallItem
from threadgraph.storage.sync.store import Store

_MOST_FILES = 3
_LABELS = {sources.REVERT: "Tried and undone", sources.FIX: "A fix that may look needless"}


def about_edits(store: Store, paths: Sequence[str]) -> Section:
    """The whole work tree is compared, so that code which moved to another file is no loss."""
    found = list[ChangeFinding]()
    if paths and (checkout := _with_history(store)):
        with contextlib.suppress(GitError, LimitError):
            change = proposal.of_work_tree(checkout.repository, checkout.head)
            found = Checker.of(store, checkout.repository, change).alarms()
    heading = "Your edit goes against the history. Keep it only if this reason no longer holds:"
    return Section(heading, [_of_finding(each) for each in found if each.path in paths])


def about_files(store: Store, paths: Sequence[str]) -> Section:
    items = []
    if paths and (checkout := _with_history(store)):
        for path in paths[:_MOST_FILES]:
            found = hazards.of_file(store.graph, checkout.repository, store.layout.state, path)
            items += [_of_hazard(each, path) for each in found]
    return Section("From this file's history:", items)


def _with_history(store: Store) -> Checkout | None:
    """A user who left the history out of the sources is not told of it."""
    return Checkout.of(store.code_repository()) if progress.head_of(store.graph) else None


def _of_finding(finding: ChangeFinding) -> RecallItem:
    first, last = finding.evidence[0], finding.evidence[-1]
    label = f"{finding.path}:{finding.line} {finding.headline}"
    return recall_format.commit_warning(
        label, first.title, finding.reason, commit=last.id, timestamp=last.timestamp
    )


def _of_hazard(hazard: hazards.Hazard, path: str) -> RecallItem:
    commit, purpose, reason = hazard
    return recall_format.commit_warning(
        _LABELS[purpose],
        commit.title,
        reason,
        commit=commit.entry_id,
        timestamp=commit.timestamp,
        marks=[f"about {path}"],
    )
