"""The verb that checks a change."""

from pathlib import Path

from threadgraph.api.find import FindVerbs
from threadgraph.api.verbs import LocalPath, verb
from threadgraph.errors import InputError
from threadgraph.results.answers import Check
from threadgraph.text.messages import Arg, message


class CheckVerbs(FindVerbs):
    @verb(
        "read",
        "",
        "--staged --strict",
        "origin/main..HEAD",
        "--patch fix.diff",
        paged="findings",
        tool=True,
    )
    def check(
        self, revision: str | None = None, *, staged: bool = False, patch: LocalPath = None
    ) -> Check:
        """Say whether a change was tried before, undoes a fix, or touches a decision.

        Args:
            revision: A commit, or a range such as A..B. By default, the work tree against HEAD.
            staged: Check what is staged.
            patch: Check this patch file against HEAD.
        """
        from threadgraph.code import proposal
        from threadgraph.code.checking import Checker
        from threadgraph.code.checkout import Checkout

        if sum(map(bool, (revision, staged, patch))) > 1:
            raise InputError(
                message("Give one of a revision, ", Arg("staged"), " and ", Arg("patch"), ".")
            )
        if self._store.layout.is_a_store():
            self._catch_up()
        if not (checkout := Checkout.of(self._readable_code())):
            raise InputError("There is no git history here. Run `check` in the code's repository.")
        repository, head = checkout.repository, checkout.head
        if revision:
            change = proposal.of_commits(repository, revision)
        elif patch:
            change = proposal.of_patch(
                repository, head, self._workspace.settings.working_dir / Path(patch)
            )
        else:
            change = (proposal.of_index if staged else proposal.of_work_tree)(repository, head)
        return Checker.of(self._store, repository, change).report(self._store.notify)
