"""The code that an analysis is about, and what the graph does not yet know of its history."""

from dataclasses import dataclass
from pathlib import Path

from threadgraph.code import targets, timeline
from threadgraph.code.checkout import Checkout
from threadgraph.errors import InputError, NotFoundError
from threadgraph.graph import naming
from threadgraph.history import lineage, progress
from threadgraph.storage.falkordb import walking
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text.notices import Notify

_FEW_UNREAD = 20


@dataclass(frozen=True)
class CodeTargets:
    graph: Graph
    checkout: Checkout | None
    working_dir: Path
    notify: Notify

    def target(self, given: str) -> str | None:
        """A file's or a folder's path, or a symbol's PATH::NAME. The root is None."""
        typed = targets.parse(given.removeprefix("symbol:"))
        if self.checkout is None:
            return None if typed.path == "." else typed.path or given
        with lineage.opened(self.checkout.repository, self.checkout.head) as opened:
            meant = timeline.resolve(self.graph, self.checkout, opened, self.working_dir, typed)
        if isinstance(meant, str):
            return None if meant == "." else self._path_today(self.checkout, meant)
        place = targets.enclosing(meant) if typed.lines else meant
        now = (place.removal and place.removal.after) or place.excerpt
        if not now.name:
            self.notify(f"That is no definition, so this is about all of {now.path}.")
            return now.path
        if (unread := self._unread()) > _FEW_UNREAD:
            raise InputError(
                f"The diffs of {unread:,} commits are not read yet, so the history of {now.name} "
                f"is not whole. `threadgraph build` reads them. Or ask about {now.path}."
            )
        return f"{now.path}::{now.name}"

    def node(self, given: str) -> str:
        """The id of any node. A folder's is that of a file, and code goes before an entity."""
        try:
            found = naming.resolve(self.graph, given)
        except NotFoundError:
            if code := self._as_code(given):
                return code
            raise
        is_sure = given.startswith(f"{found.kind}:") or found.kind in ("entry", "file")
        if is_sure or (found.kind == "thread" and not given.endswith("/")):
            return found.id
        return self._as_code(given) or found.id

    def warn_of_missing_commits(self) -> None:
        if not self.graph.counts().nodes["Commit"]:
            self.notify("The store has no commits. `threadgraph init` reads the history.")
        elif self.checkout and self.checkout.repository.shallow_commits():
            self.notify(timeline.CUT_OFF)

    def warn_of_unread_diffs(self) -> None:
        if unread := self._unread():
            self.notify(
                f"The diffs of {unread:,} commits are not read yet, so some functions, reverts "
                "and relands are missing. `threadgraph build` reads them."
            )

    def _path_today(self, checkout: Checkout, path: str) -> str:
        if checkout.files.holds(path):
            return path
        if (today := checkout.names_today([path])[path]) not in checkout.files:
            self.notify(f"The repository no longer has {today}.")
        return today

    def _as_code(self, given: str) -> str | None:
        if self.checkout is None and not given.endswith("/"):
            return None
        try:
            target = self.target(given) or "."
        except NotFoundError:
            return None
        return f"{'symbol' if '::' in target else 'file'}:{target}"

    def _unread(self) -> int:
        return 0 if progress.is_current(self.graph) else walking.unread_diffs(self.graph)
