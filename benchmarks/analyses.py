"""Checks the analyses of code against counts made with plain git, and times them warm.

python benchmarks/analyses.py REPOSITORY [--days N]

REPOSITORY has a store, on which `build` has finished. Each analysis's first ten rows are worked
out again from `git log`, by the rules in docs/graph.md. Which commits are fixes is not checked, and
nor are functions, which benchmarks/history.py scores. It exits with 1 if a row differs.
"""

import argparse
import os
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from pathlib import Path
from statistics import median
from typing import NamedTuple

from history import ask, run, timed

import threadgraph

ROWS, REPEATS = 10, 5
A_BOT = re.compile(r"(?i)\[bot\]|\b(?:dependabot|renovate)\b|-bot\b")
A_CHANGELOG = re.compile(r"(?i)(?:^|/)(?:changelog|changes|news|release.notes)(?:\.(?:md|rst))?$")


class Commit(NamedTuple):
    age: float
    people: set[str]
    files: list[str]
    """By their names today."""


def history(days: float) -> Iterator[Commit]:
    """The commits that count: no merges, none of a bot's, and none of over fifty files."""
    fields = "%x1e%at%x1f%aN%x1f%B%x1f"
    log = run(
        "git", "log", "--topo-order", "--no-merges", "-M", "--name-status", f"--format={fields}"
    )
    co_author = re.compile(r"(?im)^co-authored-by: *([^<>\n]+<[^<>\n]*>)")
    contacts = sorted({*co_author.findall(log)})
    mapped = run("git", "check-mailmap", *contacts).splitlines() if contacts else []
    names = {each: name.partition(" <")[0] for each, name in zip(contacts, mapped, strict=True)}
    today = dict[str, str]()
    for record in log.split("\x1e")[1:]:
        seconds, author, message, listing = record.split("\x1f")
        changes = [line.split("\t")[1:] for line in listing.strip().splitlines()]
        files = [today.get(paths[-1], paths[-1]) for paths in changes]
        today |= {paths[0]: file for paths, file in zip(changes, files, strict=True) if paths[1:]}
        people = {author, *(names[each] for each in co_author.findall(message))}
        age = (time.time() - int(seconds)) / 86400
        if 0 < len(files) <= 50 and age <= days and not A_BOT.search(author):
            yield Commit(age, {e.partition("@")[0] for e in people if "[bot]" not in e}, files)


def knowing(commits: Iterable[Commit]) -> tuple[float, list[tuple[str, int, float]]]:
    """The work in these commits, and each person's name, commits and share, the greatest first."""
    weights = defaultdict[str, list[float]](list)
    for commit in commits:
        for person in commit.people:
            weights[person].append(0.5 ** (commit.age / 365) / len(commit.files) ** 0.5)
    work = {name: sum(each) * len(each) / (len(each) + 2) for name, each in weights.items()}
    total = sum(work.values())
    ranked = sorted(work, key=lambda name: (-work[name], name))
    return total, [(name, len(weights[name]), round(work[name] / total, 2)) for name in ranked]


def pairs(commits: list[Commit], files: set[str]) -> list[tuple]:
    small = [sorted(files & {*each.files}) for each in commits if len(each.files) <= 10]
    alone = Counter(file for each in small for file in each)
    both = Counter(pair for each in small for pair in combinations(each, 2))
    rows = [(a, b, n, n / (alone[a] + alone[b] - n)) for (a, b), n in both.items() if n > 1]
    rows.sort(key=lambda row: (-row[2] * row[3], row[:2]))
    return [(a, b, n, round(strength, 2)) for a, b, n, strength in rows]


def analysed(words: list[str], *names: str) -> list[tuple]:
    table = ask("analyze", *words)
    return [tuple(row[table["columns"].index(name)] for name in names) for row in table["rows"]]


def agrees(name: str, ours: list[tuple], gits: list[tuple]) -> bool:
    wrong = [(a, b) for a, b in zip(ours, gits, strict=False) if a != b]
    print(f"{name}: {min(len(ours), len(gits)) - len(wrong)} of {len(gits)} rows agree with git")
    for row, expected in wrong:
        print(f"  {row}, but git gives {expected}")
    return ours == gits


def check(days: int | None) -> tuple[bool, str]:
    """Whether all agree, and the busiest folder."""
    commits, by_file = [*history(days or float("inf"))], defaultdict[str, list[Commit]](list)
    files = {e for e in run("git", "ls-files", "-z").split("\0") if not A_CHANGELOG.search(e)}
    for commit in commits:
        for file in files.intersection(commit.files):
            by_file[file].append(commit)
    options = ["--limit", str(ROWS), *(["--param", f"days={days}"] if days else [])]
    known = {file: knowing(own) for file, own in by_file.items()}
    busiest = sorted(known, key=lambda file: -known[file][0])
    folders = Counter(e.partition("/")[0] for each in commits for e in each.files if "/" in e)
    folder = folders.most_common(1)[0][0]
    inside = (each for each in commits if any(e.startswith(f"{folder}/") for e in each.files))
    hot = analysed(["hotspots", *options], "file", "commits", "authors")
    results = [
        agrees(
            "owners",
            analysed(["owners", *options], "code", "owner", "commits", "share"),
            [(file, *known[file][1][0]) for file in busiest[:ROWS]],
        ),
        agrees(
            f"experts {folder}/",
            analysed(["experts", f"{folder}/", *options], "agent", "commits", "share"),
            knowing(inside)[1][:ROWS],
        ),
        agrees(
            "co-changes",
            analysed(["co-changes", *options], "file", "partner", "together", "strength"),
            pairs(commits, files)[:ROWS],
        ),
        agrees("hotspots", hot, [(e, len(by_file[e]), len(known[e][1])) for e, *_ in hot]),
        reverts_agree(),
    ]
    return all(results), folder


def reverts_agree() -> bool:
    """Each commit that git's words say was reverted is listed, unless it is itself a revert."""
    log = run("git", "log", "--format=%x1e%H%x1f%B")
    messages = dict(record.split("\x1f") for record in log.split("\x1e")[1:])
    undone = re.compile(r"(?m)^This reverts commit\s+([0-9a-f]{40})")
    stated = [
        (revert, tried)
        for revert, message in messages.items()
        for tried in undone.findall(message)
        if tried in messages and not undone.search(messages[tried])
    ]
    listed = {*analysed(["reverts", "--limit", "100000"], "revert", "commit")}
    return agrees("reverts", [each if each in listed else () for each in stated], stated)


def warm(task: Callable[[], object]) -> float:
    seconds = []
    for _ in range(1 + REPEATS):
        start = time.perf_counter()
        task()
        seconds.append(time.perf_counter() - start)
    return median(seconds[1:])


def measure(folder: str) -> None:
    ((symbol,),) = analysed(["hotspots", "--param", "functions=true", "--limit", "1"], "file")
    questions = [
        [name, target]
        for name in ("owners", "experts", "co-changes", "hotspots", "reverts")
        for target in (".", f"{folder}/", symbol.partition("::")[0], symbol)
    ]
    baseline = timed("git", "log", "--name-only", "--no-renames")[0]
    print(f"git log --name-only: {baseline:.2f} s")

    def report(name: str, seconds: float) -> None:
        print(f"{name}: {seconds:.2f} s, {seconds / baseline:.2f}x")

    for words in [*questions, ["hotspots", "--param", "functions=true"]]:
        report(" ".join(words), warm(lambda words=words: analysed(words)))
    with threadgraph.open() as memory:
        report("the graph's data", warm(lambda: memory.subgraph(coupling=True, limit=30)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--days", type=int, help="Check only this window of time.")
    given = parser.parse_args()
    os.chdir(given.repository)
    do_agree, folder = check(given.days)
    measure(folder)
    sys.exit(0 if do_agree else 1)


if __name__ == "__main__":
    main()
