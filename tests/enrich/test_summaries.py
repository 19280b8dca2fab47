import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.enrich.conftest import notes
from tests.model_server import chat_reply
from tests.stores import write_thread
from threadgraph.text import extracts, passages

REPORT = """Spec: implementer

# Findings

The upload worker stalls every night. Several people looked at it, e.g. Dana.
We read many logs over the week.

```
Decided by a log line.
```

The root cause is a lock that is never released. Lunch was late.
"""


def test_an_extract_has_the_opening_and_the_conclusion():
    assert extracts.entry_extract("Upload stall", REPORT) == (
        "The upload worker stalls every night. The root cause is a lock that is never released."
    )


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["word ", "x" * 900, "\n", "\n\n", "# H\n", ". ", "。", "```\n"])))
def test_passages_lose_nothing_and_extracts_are_short(pieces):
    body = "".join(pieces * 9)
    found = passages.split(body)
    assert "".join("".join(found).split()) == "".join(body.split())
    assert max(map(len, found)) <= 800
    assert len(extracts.entry_extract("", body)) <= 280


def test_a_thread_summary_leads_with_outcomes_that_still_stand(memory):
    memory.say("queue", title="Options", body="We need a queue.")
    old = memory.say("queue", title="RabbitMQ", body="It is familiar.", entry_type="Decision")
    memory.say("queue", title="Decision: Kafka", body="It replays.", entry_type="Decision")
    memory.link(memory.read("queue").entries[-1].entry_id, "supersedes", old.entry_id)
    memory.say("queue", title="Live", body="It runs in production.", entry_type="Closure")
    memory.build()
    assert memory.read("queue").thread.summary == (
        "Closed: Live. It runs in production. Decided: Kafka. It replays. Options. We need a queue."
    )


def test_a_model_writes_summaries_and_they_are_searched(chat_server, memory, threads_dir):
    chat_server.chat = lambda system, user: "Impeller." if "note" in system else "Plumbing."
    write_thread(threads_dir, "pump", notes(1))
    memory.build()
    page = memory.read("pump")
    assert (page.entries[0].summary, page.thread.summary) == ("Impeller.", "Plumbing.")
    assert memory.search("impeller").results[0].matched_fields == ["summary"]


def test_reasoning_is_removed_and_a_bad_answer_falls_back(chat_server, memory, threads_dir):
    replies = [
        "<think>Hmm.</think>Sound.",
        "Hmm.</think>Sound.",
        chat_reply("", reasoning_content="Sound."),
        chat_reply("Cut of", finish_reason="length"),
        "",
    ]
    chat_server.chat = lambda system, user: next(
        (reply for number, reply in enumerate(replies) if f"part{number}" in user), ""
    )
    write_thread(threads_dir, "pump", notes(5))
    assert memory.build().problems
    page = memory.read("pump")
    assert [entry.summary for entry in page.entries] == ["Sound."] * 3 + notes(5)[3:]
    assert page.thread.summary.startswith("Sound.")


def test_extracts_stand_in_until_the_server_is_back(chat_server, memory, threads_dir):
    write_thread(threads_dir, "pump", notes(30))
    chat_server.fail(503)
    report = memory.build()
    assert (report.backlog, len(report.problems)) == (30, 1)
    assert len(chat_server.requests) < 30
    assert [entry.summary for entry in memory.read("pump").entries] == notes(30)
    chat_server.recover()
    assert memory.build().backlog == 0
    assert {entry.summary for entry in memory.read("pump").entries} == {"A summary."}


@pytest.mark.parametrize(("setting", "workers"), [("", 4), ("6", 6)])
def test_workers_ask_at_once(chat_server, open_memory, threads_dir, monkeypatch, setting, workers):
    monkeypatch.setenv("WATERCOOLER_LLM_WORKERS", setting)
    together, connections = threading.Barrier(workers, timeout=30), set()

    def chat(system, user):
        connections.add(threading.get_ident())
        if "note" in system:
            together.wait()
        return "A summary."

    chat_server.chat = chat
    write_thread(threads_dir, "pump", notes(workers * 2))
    assert open_memory().build().problems == []
    assert len(connections) == workers
