"""What a long thread and many segments cost, in whole commands inside a git repository.

python benchmarks/segments.py [--segments 10000] [--baseline PROGRAM]

The baseline is the same entries in format 1, read by PROGRAM, such as an earlier release.
"""

import argparse
import os
import random
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

from speed import stores
from speed.measuring import PROGRAM, in_turn, print_heading, report, seconds

import threadgraph
from threadgraph.domain import lines
from threadgraph.storage.mirror import formats, jsonl, segment_pages
from threadgraph.storage.mirror.layout import Layout

CLONES, RUNS = 5, 40


def run(folder, *command):
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def commit(folder):
    run(folder, "git", "init", "-q")
    run(folder, "git", "add", "--all")
    run(folder, "git", "-c", "user.name=B", "-c", "user.email=b@localhost", "commit", "-qm", "B")


def long_and_short_threads(scratch):
    folders = [scratch / "long", scratch / "short"]
    for folder, length in zip(folders, (5000, 50), strict=True):
        with mock.patch.object(stores, "THREAD_LENGTH", length):
            stores.write(folder / "threads", length)
        run(folder, PROGRAM, "upgrade")
        commit(folder)
    body = stores.prose(random.Random(1), 600)

    def command(folder, _):
        run(folder, PROGRAM, "say", "topic-0", "--title", "More", "--body", body)

    def call(memory, _):
        memory.say("topic-0", title="More", body=body)

    commands = [partial(command, folder) for folder in folders]
    calls = [partial(call, threadgraph.open(folder / "threads")) for folder in folders]
    for name, actions, before in (
        ("`threadgraph say`", commands, str),
        ("`say`", calls, str),
        ("`say` after a commit", calls, lambda _: [commit(folder) for folder in folders]),
    ):
        ours, theirs = in_turn(actions, range(RUNS), before=before)
        report(f"{name}, thread of 5,000", ours, "a thread of 50", theirs, 3)
    for folder in folders:
        run(folder, PROGRAM, "stop")


def write_a_segment_each(root, count):
    for number, line in enumerate(stores.entry_lines(count, 600)):
        path = root / "log" / line["thread_topic"] / f"20260101T000000Z-{number:010}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jsonl.render([line]))
        record = lines.entry_record(line, line["thread_topic"])
        Path(segment_pages.path_of(str(path))).write_bytes(
            segment_pages.OPENING + segment_pages.render([record])
        )
    layout = Layout(root, "default")
    formats.write(layout, 2)
    formats.complete(layout)


def many_segments(scratch, count, baseline):
    new, old = scratch / "format-2", scratch / "format-1"
    write_a_segment_each(new / "threads", count)
    stores.write(old / "threads", count)
    run(old, baseline, "sync")
    run(old, baseline, "stop")
    programs, firsts = {new: PROGRAM, old: baseline}, {new: [], old: []}
    for folder in programs:
        commit(folder)
    for _ in range(CLONES):
        for folder, program in programs.items():
            clone = folder.with_suffix(".clone")
            shutil.rmtree(clone, ignore_errors=True)
            run(scratch, "git", "clone", "-q", folder, clone)
            os.sync()
            firsts[folder].append(seconds(run, clone, program, "list"))
            run(clone, program, "stop")
    report(f"First command in a clone, {count:,} segments", firsts[new], "format 1", firsts[old], 2)

    def read(folder, verb, number):
        asked = {
            "read": stores.topic(number * 7919 % count),
            "search": stores.queries(RUNS)[number],
        }
        run(folder.with_suffix(".clone"), programs[folder], verb, asked[verb])

    for verb in ("read", "search"):
        ours, theirs = in_turn([partial(read, folder, verb) for folder in programs], range(RUNS))
        report(f"`threadgraph {verb}`, {count:,} segments", ours, "format 1", theirs, 1.5)
    for folder, program in programs.items():
        run(folder.with_suffix(".clone"), program, "stop")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=10_000)
    parser.add_argument("--baseline", default=PROGRAM)
    options = parser.parse_args()
    os.environ.update(THREADGRAPH_EMBEDDINGS="off", THREADGRAPH_BACKGROUND="off")
    print_heading()
    with tempfile.TemporaryDirectory() as scratch:
        long_and_short_threads(Path(scratch))
        many_segments(Path(scratch), options.segments, options.baseline)


main()
