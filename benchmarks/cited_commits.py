"""Scores search on commits that later commits describe, beside BM25 on the messages.

python benchmarks/cited_commits.py CHECKOUT LATER

The checkout is at an old commit and has had `threadgraph init`. LATER is a clone with the history
since. A paragraph there that cites one old commit is the question, without the hash and its title.
"""

import argparse
import re
import sqlite3
from pathlib import Path
from statistics import fmean

from history import run

import threadgraph

CITATION = re.compile(r'\b(?=\d*[a-f])([0-9a-f]{7,40})\b[ ,]*(?:\(".*?"\)|\(.*?\d\)|".*?")?')
FEWEST_WORDS, MOST_WORDS = 15, 80


def messages(repository: Path, commits: str) -> dict[str, str]:
    log = run("git", "-C", str(repository), "log", "--no-merges", "-z", "--format=%H%B", commits)
    return {row[:40]: row[40:] for row in log.split("\0") if row}


def cases(known: dict[str, str], later: dict[str, str]) -> dict[str, str]:
    by_start, found = {commit[:7]: commit for commit in known}, {}
    for message in later.values():
        for paragraph in message.split("\n\n") if "revert" not in message.lower() else ():
            text = " ".join(paragraph.split())
            cited = [by_start.get(each[:7]) for each in CITATION.findall(text)]
            words = re.findall(r"[\w./-]+", CITATION.sub("", text))
            if len(cited) == 1 and cited[0] and FEWEST_WORDS <= len(words) <= MOST_WORDS:
                found[" ".join(words)] = cited[0]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("later", type=Path)
    given = parser.parse_args()
    known = messages(given.checkout, "HEAD")
    head = run("git", "-C", str(given.checkout), "rev-parse", "HEAD").strip()
    asked = cases(known, messages(given.later, f"{head}..HEAD"))
    index = sqlite3.connect(":memory:")
    index.execute("CREATE VIRTUAL TABLE log USING fts5(hash UNINDEXED, text, tokenize=porter)")
    index.executemany("INSERT INTO log VALUES (?, ?)", known.items())

    def by_bm25(question: str) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
        rows = index.execute("SELECT hash FROM log(?) ORDER BY rank LIMIT 5", [words])
        return [commit for (commit,) in rows]

    with threadgraph.open(code_path=given.checkout, notify=lambda _: None) as memory:
        memory.build()

        def by_search(question: str) -> list[str]:
            return [hit.node_id for hit in memory.search(question, source="commit").results]

        for name, find in (("search", by_search), ("BM25", by_bm25)):
            found = [(find(question), commit) for question, commit in asked.items()]
            first, five = (
                fmean(commit in best[:most] for best, commit in found) for most in (1, 5)
            )
            print(f"{name}: first {first:.2f}, in the first five {five:.2f}, of {len(found)}")


if __name__ == "__main__":
    main()
