"""What the history has to say to an agent that reads or edits a file."""

import contextlib
from collections.abc import Sequence

from threadgraph.agents.quoting import Section
from threadgraph.code import proposal
from threadgraph.code.checking import Checker
from threadgraph.code.checkout import Checkout
from threadgraph.domain import sources
from threadgraph.errors import GitError, LimitError
from threadgraph.history import hazards, indexing
from threadgraph.results.answers import ChangeFinding, RecallItem
from threadgraph.storage.sync.store import Store
from threadgraph.text import extracts

_MOST_FILES = 3
_TITLE_LENGTH = 120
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
            for commit, purpose, reason in found:
                title = extracts.shorten(commit.title, _TITLE_LENGTH)
                text = f"{_LABELS[purpose]}: {title}\n  {reason}"
                date, marks = commit.timestamp[:10], [f"about {path}"]
                items.append(
                    RecallItem(id=commit.entry_id, kind="entry", text=text, date=date, marks=marks)
                )
    return Section("From this file's history:", items)


def _with_history(store: Store) -> Checkout | None:
    """A user who left the history out of the sources is not told of it."""
    return Checkout.of(store.code_repository()) if indexing.head_of(store.graph) else None


def _of_finding(finding: ChangeFinding) -> RecallItem:
    first, last = finding.evidence[0], finding.evidence[-1]
    title = extracts.shorten(first.title, _TITLE_LENGTH)
    return RecallItem(
        id=last.id,
        kind="entry",
        text=f"{finding.path}:{finding.line} {finding.headline}: {title}\n  {finding.reason}",
        date=last.timestamp[:10],
    )
