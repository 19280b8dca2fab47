"""Scores `check` on a repository's own commits.

python benchmarks/check.py REPOSITORY [--at COMMIT]

It works in a scratch clone, where each case is made in the work tree of an earlier commit.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from history import ask, run, sample, scratch_clone

ALARMS = ("repeats_revert", "undoes_fix")
A_FIX = re.compile(r"(?i)\bfix\b.*(?:crash|leak|race|overflow|regression|bug)")


def findings(base: str, wanted: str, paths: list[str]) -> list[dict]:
    """For the change that gives these paths their contents in another commit."""
    run("git", "checkout", "-qfB", "main", base)
    run("git", "restore", "--source", wanted, "--staged", "--worktree", "--", *paths)
    return ask("check").get("findings", [])


def score(commits: list[tuple[str, str, list[str]]]) -> None:
    """`commits` are oldest first, each with its subject and its files."""
    reverts = sample([each for each in commits if re.match(r'Revert "(?!Revert)', each[1])])
    fixes = sample([each for each in commits if A_FIX.search(each[1]) and each not in reverts])
    others = sample(
        [e for e in commits[len(commits) // 2 :] if not re.search("(?i)revert|reland", e[1])]
    )
    counts = Counter[str]()
    for case in commits:
        commit, _, paths = case
        for kind in ("reverted change", "undone fix"):
            if case in (reverts if kind == "reverted change" else fixes):
                found = findings(commit, f"{commit}^", paths)
                counts[f"{kind}: cases"] += 1
                counts[f"{kind}: warned"] += any(
                    commit in e["entry_ids"] for e in found if e["kind"] in ALARMS
                )
        if case not in others:
            continue
        kinds = {each["kind"] for each in findings(f"{commit}^", commit, paths)}
        counts["whole commit: cases"] += 1
        counts["whole commit: warned"] += not kinds.isdisjoint(ALARMS)
        counts["whole commit: a companion is asked for"] += "missing_companion" in kinds
        for left_out in paths[:6] if 1 < len(paths) <= 6 else ():
            for each in findings(f"{commit}^", commit, [e for e in paths if e != left_out]):
                if each["kind"] == "missing_companion":
                    counts["one file left out: findings"] += 1
                    counts["one file left out: named"] += each["path"] == left_out
    print(json.dumps(dict(sorted(counts.items())), indent=2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--at", default="HEAD")
    given = parser.parse_args()
    with scratch_clone(given.repository, given.at):
        listing = ("--no-merges", "--reverse", "--no-renames", "--name-only", "--format=%x00%H %s")
        rows = [row.strip().split("\n") for row in run("git", "log", *listing).split("\0")[2:]]
        commits = [(row[0][:40], row[0][41:], row[2:]) for row in rows if 0 < len(row[2:]) <= 30]
        score(commits)


if __name__ == "__main__":
    main()
