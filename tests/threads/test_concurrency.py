"""Many writers, one thread."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.stores import bodies, read_jsonl, thread_folder

WRITER = """
import sys, threadgraph
with threadgraph.open("threads") as memory:
    for number in range(25):
        memory.say("busy", body=f"writer {sys.argv[1]} entry {number}")
"""
CHAIN = """
MATCH (a:Entry)-[:FOLLOWED_BY]->(b:Entry) RETURN a.index, b.index ORDER BY a.index
"""


def test_eight_processes_that_start_at_once_make_one_chain(memory, threads_dir):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, str(n)]) for n in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8

    in_jsonl = read_jsonl(thread_folder(threads_dir, "busy") / "entries.jsonl")
    in_markdown = re.findall(r"^writer .*", (threads_dir / "busy.md").read_text(), re.MULTILINE)
    in_graph = bodies(memory, "busy")
    assert in_graph == in_markdown == [line["body"] for line in in_jsonl]
    for writer in range(8):
        own = [body for body in in_graph if body.startswith(f"writer {writer}")]
        assert own == [f"writer {writer} entry {number}" for number in range(25)]
    assert [line["index"] for line in in_jsonl] == list(range(200))
    assert memory.cypher(CHAIN).rows == [[at, at + 1] for at in range(199)]
    assert memory.check_health().healthy


def test_first_writes_that_meet_make_one_graph(open_memory):
    for number in range(20):
        memory = open_memory(tenant=f"new{number}")
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(memory.init_thread, "abcdefgh"))
        assert memory.cypher("MATCH (store:Store) RETURN count(store)").rows == [[1]]


def test_threads_may_share_one_memory(memory):
    def work(number):
        entry = memory.say(f"topic-{number % 3}", body=f"word{number} in topic-{number % 4}")
        return memory.search(f"word{number}", mode="keyword").results[0].entry.id == entry.id

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(36)))
    assert memory.stats().entries == 36
    assert memory.check_health().healthy
