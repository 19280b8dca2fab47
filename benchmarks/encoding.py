"""What `plain_values` saves over the FalkorDB client's own encoding and decoding.

python benchmarks/encoding.py [ENTRIES]
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from speed import stores

import threadgraph
from threadgraph.storage.falkordb.connection import Connection


def row_by_client(self, graph, text, parameters, *, write):
    return next(iter(self.query(graph, text, parameters, write=write).result_set), [])


def timed(action, *arguments, **options):
    started = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - started


def one_turn(folder, size):
    stores.write(folder, size)
    with threadgraph.open(folder, tenant="other") as other:
        other.list()  # Starts the engine.
    with threadgraph.open(folder) as memory:
        found = {"import": timed(memory.list), "index": timed(memory.search, "first")}
        found["search"] = statistics.median(timed(memory.search, q) for q in stores.queries(50))
        found["say"] = statistics.median(
            timed(memory.say, stores.topic(number), body="More.") for number in range(20)
        )
        memory.stop()
    shutil.rmtree(folder)
    return found


def main(size):
    os.environ.update(THREADGRAPH_EMBEDDINGS="off", THREADGRAPH_BACKGROUND="off")
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for _ in range(3):
            ours.append(one_turn(Path(scratch) / "threads", size))
            with mock.patch.object(Connection, "row", row_by_client):
                theirs.append(one_turn(Path(scratch) / "threads", size))
    for name in ours[0]:
        own, other = (statistics.median(turn[name] for turn in turns) for turns in (ours, theirs))
        print(f"{name}: {own * 1000:.1f} ms, and {other / own:.2f}x that with the client's code")


main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
