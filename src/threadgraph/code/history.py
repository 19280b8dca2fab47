"""What git knows of the files: which there are, what they held, and where they went."""

import bisect
import re
import shutil
import uuid
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from threadgraph.code.tree import Tree
from threadgraph.storage.git import Repository

MOST_COMMITS = 5000
"""How far back a rename is looked for."""
_MOST_FORKS = 200
_LARGEST_TEXT = 2_000_000
_COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")
_BLAMED = re.compile(r"^([0-9a-f]{40,64}) \d+ \d+", re.MULTILINE)
_BLAMED_PART = re.compile(r"^[0-9a-f]{40,64} \d+ \d+ (\d+)$.*?^filename ([^\n]+)", re.M | re.DOTALL)
_MANY_LINES = 20
_RAW = ("-M", "--raw", "--no-abbrev", "-z", "--diff-filter=ADR", "--no-ext-diff")


class Moves(NamedTuple):
    gone: dict[str, str | None]
    """For a path that was given up, its next name, or None if it was deleted."""
    added: dict[str, tuple[str, str]]
    """For a path that was created, the latest commit to do so and the content's id."""

    def follow(self, path: str, present: Tree) -> str | None:
        """What a file is called today."""
        met = set()
        name: str | None = path
        while name is not None and name not in present:
            met.add(name)
            name = self.gone.get(name)
            if name in met:
                return None
        return name


class History:
    """One look at a repository. Each answer is asked for once, and only when it is needed."""

    def __init__(self, repository: Repository, head: str) -> None:
        self.repository = repository
        self.head = head
        self._ancestry: dict[tuple[str, str], bool] = {}

    @classmethod
    def of(cls, repository: Repository | None) -> "History | None":
        """None outside a repository, before its first commit, and without git."""
        head = repository and shutil.which("git") and repository.commit()
        return cls(repository, head) if repository and head else None

    @cached_property
    def files(self) -> Tree:
        """Those that are tracked and have not been deleted from the work tree."""
        listed = self.repository.run("ls-files", "-z", "-t", "--cached", "--deleted").split("\0")
        deleted = {line[2:] for line in listed if line.startswith("R ")}
        return Tree(line[2:] for line in listed if line and line[2:] not in deleted)

    def moves(self, since: Sequence[str] = ()) -> Moves:
        """Up to the work tree, from where these commits and HEAD parted or else from the start."""
        fork = None
        if 0 < len(since) <= _MOST_FORKS:
            fork = self.repository.ask("merge-base", "--octopus", self.head, *since)
        committed = _committed_moves(self.repository, self.head, fork)
        pending = _parse_moves(self.repository.run("diff", *_RAW, self.head, "--"))
        return Moves(committed.gone | pending.gone, committed.added)

    def names_today(self, cited: Collection[str]) -> dict[str, str]:
        """The file that each path stands for, though it may be a short name or an old one."""
        files = self.files
        meant = {path: files.locate(path) or path for path in cited}
        if lost := [path for path in cited if meant[path] not in files]:
            moves = self.moves()
            former = Tree(moves.gone)
            for path in lost:
                if not files.ending_in(path) and (old := former.locate(path)):
                    meant[path] = moves.follow(old, files) or old
        return meant

    def moved_from(self, path: str) -> set[str]:
        """The files that a good part of this one's lines were moved or copied out of."""
        return _moved_from(self.repository, self.head, path)

    def commits(self, names: Iterable[str | None]) -> dict[str, str]:
        """The full id of each of these commits that this clone has."""
        plausible = {f"{name}^{{commit}}" for name in names if name and _COMMIT.fullmatch(name)}
        return {name.partition("^")[0]: found for name, found in self.objects(plausible).items()}

    def commit_at(self, instant: int) -> str | None:
        """What HEAD's line of history had reached by then."""
        seconds, commits = self._timeline
        at = bisect.bisect_right(seconds, instant // 1_000_000)
        return commits[at - 1] if at else None

    def objects(self, names: Iterable[str]) -> dict[str, str]:
        """The ids of those that exist, for names such as `COMMIT:PATH`."""
        asked = sorted({name for name in names if name.isprintable()})
        if not asked:
            return {}
        lines = self.repository.run(
            "cat-file", "--batch-check=%(objectname)", stdin="\n".join(asked) + "\n"
        ).split("\n")
        return {name: line for name, line in zip(asked, lines, strict=True) if " " not in line}

    def contents(self, paths: Iterable[str]) -> dict[str, str]:
        """The id of each file's content as it is in the work tree."""
        root = self.repository.root
        known = {name[1:]: found for name, found in self.objects(f":{p}" for p in paths).items()}
        edited = self.repository.run("diff", "--name-only", "-z", "--no-ext-diff").split("\0")
        if edited := [path for path in edited if path in known and (root / path).is_file()]:
            hashed = self.repository.run("hash-object", "--stdin-paths", stdin="\n".join(edited))
            known |= dict(zip(edited, hashed.split(), strict=True))
        return known

    def texts(self, contents: Collection[str]) -> dict[str, str]:
        """By content id, apart from very large ones."""
        if not contents:
            return {}
        run, marker = self.repository.run, f"{uuid.uuid4()} "
        sizes = run(
            "cat-file", "--batch-check=%(objectname) %(objectsize)", stdin="\n".join(contents)
        )
        pairs = (line.split() for line in sizes.split("\n"))
        small = [name for name, size in pairs if size.isdecimal() and int(size) <= _LARGEST_TEXT]
        listed = run("cat-file", f"--batch={marker}%(objectname)", stdin="\n".join(small))
        return {
            name: text for name, _, text in (e.partition("\n") for e in listed.split(marker)[1:])
        }

    def text_now(self, path: str) -> str:
        file = self.repository.root / path
        if file.is_symlink() or not file.is_file():
            return ""
        with file.open("rb") as source:
            return source.read(2 * _LARGEST_TEXT).decode(errors="replace")

    def still_in_code(self, texts: Collection[str]) -> set[str]:
        """The names and lines that a tracked file has. Prose speaks of dead code too."""
        if not texts:
            return set()
        grep = (
            "--no-literal-pathspecs",
            "grep",
            "-IohwE",
            "--no-color",
            "--no-line-number",
            "--no-column",
        )
        prose = (f":!*.{ending}" for ending in ("md", "rst", "adoc", "txt", "jsonl"))
        # One pattern is many times quicker than a list of them.
        pattern = "|".join(re.sub(r"[][\\.*+?(){}|^$]", r"\\\g<0>", text) for text in sorted(texts))
        found = self.repository.ask(*grep, "-f", "-", "--", *prose, stdin=pattern)
        return set((found or "").split("\n"))

    def removed_by(
        self, since: str, paths: Collection[str], text: str | None
    ) -> tuple[str, str] | None:
        """The id and subject of the commit that took this text out, or with None the file."""
        what = "--diff-filter=D" if text is None else f"-S{text.partition(chr(0))[0]}"
        log = (
            "-c",
            "log.follow=false",
            "log",
            "-1",
            "-M",
            "-s",
            "--no-show-signature",
            "--format=%H %s",
        )
        found = self.repository.ask(*log, what, f"{since}..{self.head}", "--", *sorted(paths))
        commit, _, subject = (found or "").partition(" ")
        return (commit, subject) if commit else None

    def blame(self, path: str, first: int, last: int) -> list[str]:
        """The commits that last changed these lines, apart from spacing and moves."""
        span = f"{max(min(first, last), 1)},{max(first, last, 1)}"
        plain = ("blame", "--porcelain", "-w", "-M", "--no-textconv", "-L", span)
        ignoring = ("--ignore-revs-file", ".git-blame-ignore-revs")
        ask = self.repository.ask
        shown = ask(*plain, *ignoring, "--", path) or ask(*plain, "--", path)
        return list(dict.fromkeys(_BLAMED.findall(shown or "")))

    def is_ancestor(self, earlier: str, later: str) -> bool:
        if (earlier, later) not in self._ancestry:
            answer = self.repository.succeeds("merge-base", "--is-ancestor", earlier, later)
            self._ancestry[earlier, later] = answer
        return self._ancestry[earlier, later]

    @cached_property
    def _timeline(self) -> tuple[list[int], list[str]]:
        lines = self.repository.run("rev-list", "--first-parent", "--timestamp", self.head, "--")
        dated = [line.split() for line in reversed(lines.split("\n"))]
        dated.sort(key=lambda pair: int(pair[0]))
        return [int(seconds) for seconds, _ in dated], [commit for _, commit in dated]


@lru_cache(maxsize=16)
def _committed_moves(repository: Repository, head: str, fork: str | None) -> Moves:
    span = [head, f"^{fork}"] if fork else [head]
    order = ("--topo-order", "--reverse", f"--max-count={MOST_COMMITS}")
    commits = repository.run("rev-list", *order, *span, "--")
    return _parse_moves(repository.run("diff-tree", "--stdin", "-r", *_RAW, stdin=f"{commits}\n"))


@lru_cache(maxsize=64)
def _moved_from(repository: Repository, head: str, path: str) -> set[str]:
    blame = ("blame", "--incremental", "-w", "-C", "--no-textconv", head, "--", path)
    lines = Counter[str]()
    for count, origin in _BLAMED_PART.findall(repository.ask(*blame) or ""):
        lines[origin] += int(count)
    least = min(max(lines.total() // 5, 1), _MANY_LINES)
    return {origin for origin, count in lines.items() if count >= least} - {path}


def _parse_moves(raw: str) -> Moves:
    """From git's raw diff format, oldest commit first."""
    moves, commit = Moves({}, {}), ""
    fields: Iterator[str] = iter(raw.split("\0"))
    for field in fields:
        if not field.startswith(":"):
            commit = field.strip()
            continue
        *_, content, status = field.split()
        path = next(fields)
        if status == "A":
            moves.added[path] = commit, content
        else:
            moves.gone[path] = next(fields) if status.startswith("R") else None
    return moves
