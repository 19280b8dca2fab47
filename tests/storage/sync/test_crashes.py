"""Writers, the daemon and the engine are killed at random, under failing queries.

`make test-long` sets THREADGRAPH_TEST_LONG, for 1,000 kills.
"""

import contextlib
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest

from tests.conftest import LONG
from tests.running import wait_until
from tests.stores import read_jsonl, set_aside_text, thread_folder
from threadgraph import ThreadgraphError
from threadgraph.daemon import control

TOPICS = ("api", "db", "ui")
# The parent forks a writer for each line that it reads, so that no time goes on imports.
WRITERS = f"""
import os, random, signal, sys, threadgraph
threadgraph.Memory
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for name in sys.stdin:
    if pid := os.fork():
        print(pid, flush=True)
        continue
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    log = os.open("acknowledged", os.O_WRONLY | os.O_APPEND)
    memory, chance = threadgraph.open("threads", notify=len), random.Random(name)
    for number in range(10**6):
        mark = f"{{name.strip()}}-{{number}}"
        try:
            topic, other = chance.sample({TOPICS}, 2)
            memory.say(topic, title=mark, body=f"See the {{other}} thread.", status=f"s{{number}}")
            os.write(log, f"{{mark}}\\n".encode())
            if number % 5 == 4:
                memory.sync()
        except threadgraph.EngineError:
            pass
"""
FAILING_WRITE = "MATCH (t:Thread) CREATE (t)-[:CONTAINS]->(:Entry {key: 'x'}) SET t.n = 1 / 0"


def send_failing_queries(memory, until):
    graph = memory._workspace.graph
    while not until.wait(0.05):
        with contextlib.suppress(ThreadgraphError):
            graph.connection.query(graph.name, FAILING_WRITE, {}, write=True)


@pytest.mark.embedded
def test_no_acknowledged_entry_is_lost_or_doubled(memory, threads_dir, tmp_path):
    log, chance, done = tmp_path / "acknowledged", random.Random(7), threading.Event()
    log.touch()
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    parent = subprocess.Popen([sys.executable, "-c", WRITERS], text=True, **pipes)

    def start_writer(name):
        print(name, file=parent.stdin, flush=True)
        return int(parent.stdout.readline())

    writers = [start_writer(f"first{number}") for number in range(4)]
    failing = threading.Thread(target=send_failing_queries, args=(memory, done))
    failing.start()
    try:
        for kill in range(1000 if LONG else 10):
            size = log.stat().st_size
            wait_until(lambda size=size: log.stat().st_size > size)
            time.sleep(chance.random() * 0.1)
            victim = ("writer", "engine", "daemon")[kill % 3]
            if victim == "writer":
                os.kill(writers.pop(chance.randrange(4)), signal.SIGKILL)
                writers.append(start_writer(f"after{kill}"))
            else:
                state = threads_dir / ".threadgraph"
                pid = wait_until(lambda s=state, v=victim: control.running_pids(s).get(v))
                os.kill(pid, signal.SIGKILL)
    finally:
        done.set()
        failing.join()
        for pid in writers:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        complaints = parent.communicate()[1]

    assert complaints == ""
    assert memory.check_health().findings == []
    in_graph = Counter(entry.title for topic in TOPICS for entry in memory.read(topic).entries)
    mirrored = (read_jsonl(thread_folder(threads_dir, t) / "entries.jsonl") for t in TOPICS)
    assert Counter(line["title"] for lines in mirrored for line in lines) == in_graph
    assert set(log.read_text().split()) <= in_graph.keys()
    assert set(in_graph.values()) == {1}
    assert set_aside_text(threads_dir) == b""
    assert not list(threads_dir.glob(".threadgraph/engine-unloadable-*"))
