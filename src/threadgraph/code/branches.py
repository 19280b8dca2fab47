"""Whether the branch that an entry was written on has been merged."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from threadgraph.code.checkout import Checkout
from threadgraph.git import diff, index, objects

UNMERGED = "unmerged"
UNTRACEABLE = "unmerged or squashed"
"""The branch is gone and its commit is not in the history. Git cannot tell which happened."""

_USUAL_TRUNKS = ("main", "master", "trunk")


class _Refs(NamedTuple):
    tips: dict[str, list[str]]
    """Each branch's commits, here and on remotes."""
    trunks: list[str]


class Branches:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._current = checkout.repository.branch()

    def is_unmerged(self, branch: str | None) -> bool:
        """Whether it has commits that neither this checkout nor the trunk has."""
        if not self._is_another(branch):
            return False
        return any(not self._is_merged(tip) for tip in self._refs.tips.get(branch or "", ()))

    def standing(self, branch: str | None, commit: str | None) -> str | None:
        if self.is_unmerged(branch):
            return UNMERGED
        if not commit or not self._is_another(branch) or branch in self._refs.tips:
            return None
        known = objects.commits(self._checkout.repository, [commit]).get(commit)
        return None if known and self._is_merged(known) else UNTRACEABLE

    def changed_files(self, threads_dir: Path) -> list[str]:
        """The files changed since this branch left the trunk. On the trunk, since the last push."""
        repository, head = self._checkout.repository, self._checkout.head
        is_on_trunk = self._current in self._refs.trunks
        bases = [tip for tip in self._trunk_tips() if tip != head or not is_on_trunk] or [head]
        fork = head if head in bases else repository.merge_base([head, *bases]) or head
        changed = [each.path for each in diff.uncommitted(repository, since=fork)]
        paths = changed + index.untracked(repository)
        return [
            each for each in paths if not f"{repository.root}/{each}".startswith(f"{threads_dir}/")
        ]

    def _is_another(self, branch: str | None) -> bool:
        return branch not in (None, "", "*", self._current) and branch not in self._refs.trunks

    def _is_merged(self, commit: str) -> bool:
        bases = [self._checkout.head, *self._trunk_tips()]
        return any(self._checkout.is_ancestor(commit, base) for base in bases)

    def _trunk_tips(self) -> list[str]:
        return [tip for name in self._refs.trunks for tip in self._refs.tips.get(name, ())]

    @cached_property
    def _refs(self) -> _Refs:
        tips: dict[str, list[str]] = {}
        trunks = list(_USUAL_TRUNKS)
        for commit, ref, target in self._checkout.repository.refs("refs/heads", "refs/remotes"):
            if target:
                trunks.append(_branch_name(target))
            else:
                tips.setdefault(_branch_name(ref), []).append(commit)
        return _Refs(tips, trunks)


def _branch_name(ref: str) -> str:
    return ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1]
