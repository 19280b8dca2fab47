"""What looking for the decisions that a new one may replace adds to `say`.

cd benchmarks && python -m speed.decisions
"""

import os
import random
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from speed import stores
from speed.measuring import PROGRAM, in_turn, print_heading, report

import threadgraph

ENTRIES, RUNS = 10_000, 40


def main():
    os.environ["THREADGRAPH_BACKGROUND"] = "off"
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        folder = Path("threads")
        stores.write_vectors(folder, stores.write(folder, ENTRIES))
        memory = threadgraph.open(folder)
        memory.build()

        def call(kind, _):
            title, body = stores.words(chance, 5), stores.prose(chance, 600)
            memory.say("topic-0", title=title, body=body, entry_type=kind)

        def command(kind, _):
            text = "--title", stores.words(chance, 5), "--body", stores.prose(chance, 600)
            given = [PROGRAM, "say", "topic-1", "--type", kind, *text]
            subprocess.run(given, check=True, capture_output=True)

        print_heading()
        for name, action in (("`threadgraph say`", command), ("`say`", call)):
            kinds = [partial(action, kind) for kind in ("Decision", "Note")]
            ours, theirs = in_turn(kinds, range(RUNS))
            report(f"{name} of a Decision", ours, "a Note", theirs, 2)
        memory.stop()


if __name__ == "__main__":
    main()
