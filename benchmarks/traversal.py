"""How `path`, `related` and the overview grow with the store.

    python benchmarks/traversal.py [--entries 10000 100000] [--folder KEEP_STORES_HERE]

Threads have 50 entries. Three in ten link elsewhere at random, and as many cite README.md, which
makes it a hub. Times are of library calls, in milliseconds.
"""

import argparse
import json
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import threadgraph

THREAD_LENGTH = 50
RUNS = 21


def a_thread(chance, entries):
    return f"topic-{chance.randrange(entries // THREAD_LENGTH)}"


def an_entry(chance, entries):
    return f"{a_thread(chance, entries)}-{chance.randrange(THREAD_LENGTH)}"


def write_store(folder, entries):
    chance = random.Random(1)
    for number in range(entries // THREAD_LENGTH):
        topic, lines = f"topic-{number}", []
        for index in range(THREAD_LENGTH):
            sentences = {
                f"Work on src/m{chance.randrange(entries // 20)}.py.": 1,
                "See README.md.": 0.3,
                "See CHANGELOG.md.": 0.1,
                f"See [[{an_entry(chance, entries)}]].": 0.2,
                f"As in the {a_thread(chance, entries)} thread.": 0.1,
            }
            line = {
                "id": f"entry:{topic}-{index}",
                "type": "entry",
                "entry_id": f"{topic}-{index}",
                "thread_topic": topic,
                "index": index,
                "timestamp": f"2026-03-01T10:00:{index:02}Z",
                "body": " ".join(
                    text for text, odds in sentences.items() if chance.random() < odds
                ),
            }
            lines.append(json.dumps(line) + "\n")
        file = folder / "graph" / "baseline" / "threads" / topic / "entries.jsonl"
        file.parent.mkdir(parents=True)
        file.write_text("".join(lines))


def measure(memory, entries):
    chance = random.Random(2)

    def pair(pick):
        return pick(chance, entries), pick(chance, entries)

    calls = {
        "path, two threads": lambda: memory.path(*pair(a_thread)),
        "path, two entries": lambda: memory.path(*pair(an_entry)),
        "path, by links only": lambda: memory.path(*pair(a_thread), via="references,contains"),
        "path, hub to hub": lambda: memory.path("README.md", "CHANGELOG.md"),
        "related, depth 3": lambda: memory.related(a_thread(chance, entries), depth=3),
        "overview": lambda: memory.subgraph(overview=True),
    }
    return {
        name: statistics.median(timed(call) for _ in range(RUNS)) for name, call in calls.items()
    }


def timed(call):
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--entries", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    os.environ.update(THREADGRAPH_EMBEDDINGS="off", THREADGRAPH_BACKGROUND="off")
    medians = []
    with tempfile.TemporaryDirectory() as scratch:
        for entries in options.entries:
            folder = (options.folder or Path(scratch)) / f"s{entries}"
            if not folder.exists():
                write_store(folder, entries)
            with threadgraph.open(folder) as memory:
                memory.list(limit=1)
                medians.append(measure(memory, entries))
                memory.stop()
    print(f"{f'Median of {RUNS}':22}", *(f"{each:>9,}" for each in options.entries), "   growth")
    for name, first in medians[0].items():
        growth = medians[-1][name] / first
        print(f"{name:22}", *(f"{each[name]:9.1f}" for each in medians), f"{growth:8.1f}x")


if __name__ == "__main__":
    main()
