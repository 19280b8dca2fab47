"""The files that nearly always change with another. Pure."""

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

RECENT_COMMITS, MOST_FILES = 20, 30
"""How many of a file's commits count, and how many files such a commit may have."""
_LEAST_COMMITS, _NEARLY_ALWAYS = 5, 0.8
_MOST = 3
_CHANGELOG = re.compile(
    r"(?i)(?:^|/)(?:change(?:s|log)|news|release[-_]?notes|history)"
    r"(?:\.(?:md|markdown|rst|txt|adoc|rdoc|org))?$"
)


class Companion(NamedTuple):
    path: str
    of: str
    commits: list[str]
    """The recent commits that changed both."""
    out_of: int


def missing(
    recent: Mapping[str, Mapping[str, Sequence[str]]],
    changed: Container[str],
    present: Container[str],
) -> list[Companion]:
    """`recent` has, for each changed file, the files of each of its recent commits."""
    found = []
    for path, commits in recent.items():
        for other, count in Counter(each for files in commits.values() for each in files).items():
            is_usual = count >= max(_LEAST_COMMITS, _NEARLY_ALWAYS * len(commits))
            if is_usual and other not in changed and other in present:
                both = [commit for commit, files in commits.items() if other in files]
                found.append(Companion(other, path, both, len(commits)))
    # A changelog follows from no one file, and is often written last.
    found = [each for each in found if not _CHANGELOG.search(each.path)]
    found.sort(key=lambda each: (-len(each.commits) / (each.out_of + 1), each.path, each.of))
    best = {each.path: each for each in reversed(found)}
    return [each for each in found if best[each.path] is each][:_MOST]
