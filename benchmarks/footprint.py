"""Cold starts, memory with many stores, and consolidation, on real text.

python benchmarks/footprint.py DATA_FOLDER [--baseline PROGRAM]

The store has 2,000 entries: SeaMonkey's bug reports, then turns of BEAM's chats.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import question_sets

from threadgraph.daemon import control
from threadgraph.system import user

PROGRAM = str(Path(sys.executable).with_name("threadgraph"))
ENTRIES, STORES, ROUNDS, LARGER = 2000, 10, 9, 10
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "b", "version": "1"},
}


def seconds_of(*command):
    start = time.perf_counter()
    subprocess.run([*map(str, command)], capture_output=True, check=True)
    return time.perf_counter() - start


def until_tools(store):
    start, command = time.perf_counter(), [PROGRAM, "mcp", "--threads-dir", store]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        for sent in (
            {"id": 1, "method": "initialize", "params": HELLO},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/list"},
        ):
            server.stdin.write(json.dumps({"jsonrpc": "2.0"} | sent).encode() + b"\n")
            server.stdin.flush()
            if "id" in sent:
                server.stdout.readline()
        return time.perf_counter() - start


def cold_starts(store):
    taken = {"python -c pass": [], "first search": [], "mcp": []}
    for _ in range(ROUNDS):
        seconds_of(PROGRAM, "stop", "--threads-dir", store)
        taken["python -c pass"].append(min(seconds_of(sys.executable, "-c", "pass") for _ in "123"))
        taken["mcp"].append(until_tools(store))
        taken["first search"].append(
            seconds_of(PROGRAM, "search", "why does mail crash?", "--threads-dir", store)
        )
    for name, each in taken.items():
        ratio = median(each) / median(taken["python -c pass"])
        print(f"{name}: {median(each) * 1000:.0f} ms, {ratio:.1f}x")


def memory_of_many(store, large):
    """The proportional set size of all our processes, once the background has gone quiet.

    The `large` stores are searched too, and then stop as idle ones do.
    """
    seconds_of(PROGRAM, "stop", "--threads-dir", store)
    stores = [shutil.copytree(store, f"{store}-{number}") for number in range(STORES)]
    for each in [*stores, *large, *large]:
        seconds_of(PROGRAM, "search", "why does mail crash?", "--threads-dir", each)
    for each in large:
        control.stop(each / ".threadgraph")
    time.sleep(5)
    for each in stores * 2:
        seconds_of(PROGRAM, "search", "why does mail crash?", "--threads-dir", each)
    time.sleep(20)
    states = [Path(user.state_folder()), *(Path(each, ".threadgraph") for each in stores)]
    sizes = {}
    for name, pid in (pair for state in states for pair in control.running_pids(state).items()):
        line = Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2]
        kind = name.replace("-", " ").split()[0]
        sizes[kind] = sizes.get(kind, 0) + int(line.split()[0]) // 1024
    print(f"{STORES} warm stores: {sum(sizes.values())} MB", sizes)
    for each in stores:
        seconds_of(PROGRAM, "stop", "--threads-dir", each)


def consolidation(collection, folder, program):
    question_sets.write_store(collection, folder)
    plain = ("env", "THREADGRAPH_BACKGROUND=off", "THREADGRAPH_WARM=off", program)
    seconds_of(*plain, "stats", "--threads-dir", folder)
    seconds = seconds_of(*plain, "consolidate", "--threads-dir", folder)
    print(f"consolidate, {program}: {seconds:.1f} s")
    seconds_of(*plain, "stop", "--threads-dir", folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has gitbugs/ and questions/")
    parser.add_argument("--baseline", help="another release's program, to consolidate with")
    parser.add_argument("--only", choices=["consolidate"])
    given = parser.parse_args()
    sets = question_sets.read_all(given.data)
    entries = [entry for each in sets["bugs"] + sets["beam"] for entry in each.entries]
    entries = [each | {"entry_id": f"e{at}"} for at, each in enumerate(entries[:ENTRIES])]
    collection = question_sets.Collection("real", entries)
    with tempfile.TemporaryDirectory() as scratch:
        for number, program in enumerate(filter(None, [PROGRAM, given.baseline])):
            consolidation(collection, Path(scratch, str(number)), program)
        if not given.only:
            seconds_of(PROGRAM, "build", "--threads-dir", store := Path(scratch, "0"))
            cold_starts(store)
            large = [Path(scratch, f"large-{number}") for number in range(2)]
            many = [e | {"entry_id": f"e{at}"} for at, e in enumerate(entries * LARGER)]
            for each in large:
                question_sets.write_store(question_sets.Collection("large", many), each)
            memory_of_many(store, large)


if __name__ == "__main__":
    main()
