"""The verbs that show the code itself, for the explorer. At a terminal, git does that."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from threadgraph.api.find import FindVerbs
from threadgraph.api.graph import GraphVerbs
from threadgraph.api.verbs import verb
from threadgraph.errors import InputError
from threadgraph.results.source_code import Blame, CodeMap, Diff, SourceFile
from threadgraph.values import limits

_OWNERS_SECONDS = 60

if TYPE_CHECKING:
    from threadgraph.code.source import Source


class SourceCodeVerbs(FindVerbs, GraphVerbs):
    @verb("read", command=False)
    def code_map(self, *, days: int | None = None, owners: bool = False) -> CodeMap:
        """Give each text file of HEAD with its lines, commits and decisions.

        Args:
            days: Count only the commits of the last so many days.
            owners: Also give each file's owner, which takes longer.
        """
        from threadgraph.code import code_map

        with self._source() as source:
            found = code_map.of(self._graph, source, days)
        if owners:
            every = limits.LARGEST_COUNT
            table = self.analyze(
                "owners",
                params={"days": days},
                limit=every,
                timeout=_OWNERS_SECONDS,
                built_in_only=True,
            )
            code_map.add_owners(found, table)
        else:
            self._code_targets().warn_of_missing_commits()
        return found

    @verb("code", command=False)
    def read_file(self, path: str) -> SourceFile:
        """Give a tracked file's lines and definitions as HEAD has them, and its decisions.

        Args:
            path: From the repository's root.
        """
        with self._source() as source:
            return source.file(self._graph, path)

    @verb("code", command=False)
    def blame(self, path: str) -> Blame:
        """Give the commit that last changed each line of a file, with its reason.

        Args:
            path: From the repository's root.
        """
        with self._source() as source:
            return source.blame(self._graph, path, self._store.notify)

    @verb("code", command=False)
    def diff(self, target: str, commit: str) -> Diff:
        """Give what one commit of a target's `history` did to it.

        Args:
            target: FILE, FILE:LINE, FILE:FIRST-LAST or FILE::NAME, as HEAD has it.
            commit: The commit's hash.
        """
        from threadgraph.code import source_diff

        with self._source() as source:
            return source_diff.of(self._graph, source, target, commit)

    @contextlib.contextmanager
    def _source(self) -> Iterator["Source"]:
        from threadgraph.code.checkout import Checkout
        from threadgraph.code.source import Source
        from threadgraph.git import objects

        self._catch_up()
        if not (checkout := Checkout.of(self._readable_code(), self.threads_dir)):
            raise InputError("There is no git history here. Run `init` in the code's repository.")
        with objects.needing_old_versions(checkout.repository):
            yield Source(checkout)
