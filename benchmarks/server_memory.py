"""Measures a FalkorDB server's memory for each entry. See docs/reference/performance.md.

python -m benchmarks.server_memory THREADS_FOLDER [--entries 1000] [--cut 600]
"""

import argparse
import itertools
import os
import statistics
import tempfile
from pathlib import Path

import threadgraph
from tests import stores
from tests.storage.falkordb import servers

ENTRIES_A_THREAD = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a store whose entries are repeated")
    parser.add_argument("--entries", type=int, default=1000)
    parser.add_argument("--cut", type=int, help="keep so many characters of each body")
    arguments = parser.parse_args()
    os.environ["THREADGRAPH_BACKGROUND"] = "off"
    files = sorted(arguments.folder.rglob("entries.jsonl"))
    texts = [line["body"][: arguments.cut] for path in files for line in stores.read_jsonl(path)]
    repeated = itertools.islice(itertools.cycle(texts), arguments.entries)
    bodies = [f"{text}\n\nNote {number}." for number, text in enumerate(repeated)]
    print(f"{len(bodies):,} entries, {statistics.mean(len(b.encode()) for b in bodies):,.0f} bytes")

    with (
        tempfile.TemporaryDirectory() as scratch,
        servers.running(Path(scratch, "server"), module="CMD_INFO no") as server,
        threadgraph.open(Path(scratch, "threads"), url=server.url) as memory,
    ):

        def used() -> int:
            """After a restart from a snapshot, which leaves out cached queries and buffers."""
            server.client.save()
            server.kill()
            server.settings["appendonly"] = "no"
            server.start()
            return server.client.info("memory")["used_memory"]

        empty = used()
        memory.say("first", body="The graph's fixed cost.")
        fixed = used()
        print(f"server {empty / 1e6:.1f} MB, and {(fixed - empty) / 1e6:.1f} MB for a new graph")
        for start in range(0, len(bodies), ENTRIES_A_THREAD):
            entries = bodies[start : start + ENTRIES_A_THREAD]
            stores.write_thread(memory.threads_dir, f"thread-{start}", entries)
        for step in (memory.sync, memory.build, memory.consolidate):
            step()
            live = server.client.info("memory")["used_memory"]
            each, each_live = ((size - fixed) / len(bodies) / 1e3 for size in (used(), live))
            print(f"after {step.__name__}: {each:.1f} kB an entry ({each_live:.1f} before restart)")
        stats = memory.stats()
        print(f"{stats.embeddings:,} embeddings, {stats.facts:,} facts")


if __name__ == "__main__":
    main()
