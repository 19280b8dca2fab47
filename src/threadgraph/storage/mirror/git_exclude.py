"""Hiding format 2's projections from git on branches that lack the store's .gitignore.

Git leaves ignored files behind on a checkout. On a branch from before the store, they would show
as new files, and `git add --all` would commit another branch's entries.
"""

import contextlib
import re

from threadgraph.errors import MirrorError
from threadgraph.git.repository import repository_of
from threadgraph.storage.mirror import files, scaffold
from threadgraph.storage.mirror.layout import Layout


def update(layout: Layout) -> None:
    """A format-1 branch tracks those same paths, so there the rules are taken out again."""
    repository = repository_of(layout.root)
    if repository is None or repository.root == layout.root:
        return
    folder = re.sub(r"[][*?\\]", r"\\\g<0>", str(layout.root.relative_to(repository.root)))
    rules = [*scaffold.PROJECTIONS, *scaffold.CACHES, *scaffold.KEPT_IN_2]
    lines = [f"# threadgraph: {folder}", *(_under(folder, rule) for rule in rules), ""]
    block, path = (
        "\n".join(["", *lines]).encode(errors="replace"),
        repository.common_dir / "info/exclude",
    )
    with contextlib.suppress(OSError, MirrorError):
        data = files.read_if_present(path) or b""
        if layout.format > 1 and block not in data:
            files.write(path, data + block)
        elif layout.format == 1 and block in data:
            files.write(path, data.replace(block, b""))


def _under(folder: str, rule: str) -> str:
    sign, pattern = ("!", rule[1:]) if rule.startswith("!") else ("", rule)
    anywhere = "" if pattern.startswith(("/", "**")) else "**/"
    return f"{sign}/{folder}/{anywhere}{pattern.lstrip('/')}"
