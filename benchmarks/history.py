"""Scores `history`, `why` and search on a repository's own history, beside git.

python benchmarks/history.py REPOSITORY [--at COMMIT] [--oracle FOLDER]

It works in a scratch clone. The oracle is a folder of CodeTracker's JSON files for that commit.
"""

import argparse
import contextlib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

PROGRAM = str(Path(sys.executable).with_name("threadgraph"))
SAMPLE = 60
BLAMING = re.compile(
    r"(?i)(?:regress\w*|introduc\w+|broke\w*|follow-?up|fixes:)\D{0,30}?\b([0-9a-f]{7,40})\b"
)
DEFINING = re.compile(r"-(?:\s*def |\w[\w *]* \**)(\w{8,})\([^;]*")
NEUTRAL = ("container change", "documentation change")


def run(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout


def timed(*command: str) -> tuple[float, str]:
    start = time.perf_counter()
    output = run(*command)
    return time.perf_counter() - start, output


@contextlib.contextmanager
def scratch_clone(repository: Path, at: str = "HEAD") -> Iterator[None]:
    """Work in a clone of the repository at a commit, with a new store."""
    commit = run("git", "-C", str(repository), "rev-parse", at).strip()
    os.environ |= {"THREADGRAPH_EMBEDDINGS": "off", "THREADGRAPH_BACKGROUND": "off"}
    with tempfile.TemporaryDirectory() as scratch:
        run("git", "clone", "--shared", "--no-checkout", str(repository), scratch)
        with contextlib.chdir(scratch):
            run("git", "checkout", "-qB", "main", commit)
            try:
                setup = [PROGRAM, "init", "--yes", "--no-agents"]
                subprocess.run(setup, check=True, capture_output=True)
                yield
            finally:
                run(PROGRAM, "stop")


def ask(*words: str) -> dict:
    return json.loads(run(PROGRAM, *words, "--json") or "{}")


def sample(items: list) -> list:
    return random.Random(0).sample(items, min(SAMPLE, len(items)))


def methods(folder: Path) -> None:
    """Each method's commits, against those that people confirmed."""
    counts = {who: [0, 0, 0, 0, 0.0] for who in ("history", "git log -L")}
    for file in sorted(folder.glob("*.json")):
        oracle = json.loads(file.read_text())
        known = [(each["commitId"], each["changeType"]) for each in oracle["expectedChanges"]]
        right = {commit for commit, kind in known if kind not in NEUTRAL}
        path, lines = (
            oracle["filePath"],
            Path(oracle["filePath"]).read_text(errors="replace").split("\n"),
        )
        heading = re.compile(rf"(?!\s*[*/]).*\b{oracle['functionName']}\s*\(")
        line = next(
            n for n in range(oracle["functionStartLine"], len(lines)) if heading.match(lines[n - 1])
        )
        seconds, output = timed(PROGRAM, "history", f"{path}:{line}", "--limit", "999", "--json")
        answer = json.loads(output)
        span = answer["target"].rpartition(":")[2].replace("-", ",")
        git_seconds, log = timed(
            "git", "log", "--no-merges", "-s", "--format=%H", f"-L{span}:{path}"
        )
        ours = [each["commit"] for each in answer["changes"]]
        for who, found, took in (
            ("history", ours, seconds),
            ("git log -L", log.split(), git_seconds),
        ):
            wrong, origin = {*found} - dict(known).keys(), (found[-1], "introduced") in known
            new = (len(right & {*found}), len(wrong), len(right), origin, took)
            counts[who] = [total + each for total, each in zip(counts[who], new, strict=True)]
    for who, (hit, wrong, wanted, origins, seconds) in counts.items():
        scores = f"precision {hit / (hit + wrong):.2f}, recall {hit / wanted:.2f}"
        print(f"methods, {who}: {scores}, {origins} origins, {seconds:.1f} s")


def removed_names() -> None:
    """Functions whose names are nowhere any more, and not in the message of their removal."""
    log = run(
        "git",
        "log",
        "--no-merges",
        "-3000",
        "-p",
        "-U0",
        "--format=%x00%H%n%B%x00",
        "--",
        "*.py",
        "*.c",
    )
    present, cases = {*re.findall(r"\w{8,}", run("git", "grep", "-hI", ""))}, {}
    parts = log.split("\0")
    for message, patch in zip(parts[1::2], parts[2::2], strict=False):
        for found in filter(None, map(DEFINING.fullmatch, patch.split("\n"))):
            cases.setdefault(found[1], message[:40] if found[1] not in message else None)
    gone = sample(
        [(name, commit) for name, commit in cases.items() if commit and name not in present]
    )
    answers = [ask("search", f"what happened to {name}?", "--limit", "3") for name, _ in gone]
    hits = [
        c in [e["node_id"] for e in a["results"]] for (_, c), a in zip(gone, answers, strict=True)
    ]
    print(f"removed: {sum(hits)} of {len(hits)} in the first three")


def blamed_lines() -> None:
    """A fix of one hunk names the commit at fault. `why` is asked about that hunk, just before."""
    cases = []
    for row in run("git", "log", "--no-merges", "-z", "--format=%H %B", "-8000").split("\0"):
        if len(named := BLAMING.findall(row)) == 1 and "revert" not in row.lower():
            patch = run("git", "show", "--format=", "-U0", row[:40])
            hunks = re.findall(r"(?m)^@@ -(\d+)(?:,([1-5]))? ", patch)
            if len(hunks) == patch.count("\n@@ ") == 1 and (
                path := re.search(r"(?m)^--- a/(.*)", patch)
            ):
                first, count = int(hunks[0][0]), int(hunks[0][1] or 1)
                cases.append((row[:40], path[1], first, first + count - 1, named[0]))
    chosen, places = sample(cases), {"why": [], "git blame": []}
    for fix, path, first, last, culprit in (each for each in cases if each in chosen):
        run("git", "checkout", "-qB", "main", f"{fix}^")
        entries = ask("why", f"{path}:{first}-{last}").get("entries", [])
        blame = re.findall(r"(?m)^\w{40}", run("git", "blame", "-wls", f"-L{first},{last}", path))
        ours = [each["entry_id"] for each in entries if each["source_kind"] == "commit"]
        for who, found in (("why", ours), ("git blame", [*dict.fromkeys(blame)])):
            places[who].append(
                next((at for at, e in enumerate(found) if e.startswith(culprit)), 99)
            )
    for who, found in places.items() if cases else ():
        first, five = (fmean(at < most for at in found) for most in (1, 5))
        print(f"lines, {who}: first {first:.2f}, in the first five {five:.2f}, of {len(found)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--at", default="HEAD")
    parser.add_argument("--oracle", type=lambda name: Path(name).resolve())
    given = parser.parse_args()
    with scratch_clone(given.repository, given.at):
        if given.oracle:
            methods(given.oracle)
        else:
            run(PROGRAM, "build")
            removed_names()
            blamed_lines()


if __name__ == "__main__":
    main()
