import json
import shutil
import signal

import pytest

from tests.enrich.conftest import embedded_notes, first_id, notes
from tests.running import wait_until
from tests.stores import mirror_files, read_jsonl, write_thread


@pytest.fixture
def index_file(threads_dir):
    return threads_dir / "graph" / "baseline" / "search-index.jsonl"


@pytest.fixture
def clone(threads_dir, tmp_path):
    """Copies the files without the engine's data."""
    left_out = shutil.ignore_patterns(".threadgraph")
    return lambda: shutil.copytree(threads_dir, tmp_path / "clone", ignore=left_out)


def test_the_local_model_needs_no_configuration(with_model, open_memory, threads_dir, index_file):
    write_thread(threads_dir, "pump", notes(3))
    steps = []
    memory = open_memory(progress=lambda *step: steps.append(step))
    assert memory.stats().backlog == 3
    report = memory.build()
    assert (report.embedded, report.summarised, report.backlog, report.problems) == (3, 3, 0, [])
    assert {("Embedding", 0, 3), ("Embedding", 3, 3)} <= set(steps)
    assert (memory.stats().embeddings, memory.stats().backlog) == (3, 0)
    lines = read_jsonl(index_file)
    assert sorted(line["entry_id"] for line in lines) == ["pump-0", "pump-1", "pump-2"]
    assert all(len(line["embedding"]) == 384 and "MiniLM" in line["model"] for line in lines)
    assert json.loads(index_file.with_name("state.json").read_text())["entries"] == 3


def test_eight_new_entries_cost_eight_entries_work(
    embedding_server, chat_server, memory, threads_dir, index_file
):
    for topic in ("one", "two", "three"):
        write_thread(threads_dir, topic, notes(5, topic))
    memory.build()
    for number, body in enumerate(notes(8, "addition")):
        memory.say(("one", "two")[number % 2], body=body)
    chat_server.requests.clear()
    report = memory.build(incremental=True)
    assert (report.embedded, report.summarised) == (8, 8)
    assert sorted(embedded_notes(embedding_server)) == notes(8, "addition")
    assert sum("chat" in request.path for request in chat_server.requests) == 8 + 2
    assert len(read_jsonl(index_file)) == 23
    chat_server.requests.clear()
    memory.build()
    assert len(chat_server.requests) == 1  # Is it still the same model?


def test_a_new_graph_reuses_the_vectors_in_the_file(
    embedding_server, open_memory, threads_dir, clone
):
    write_thread(threads_dir, "pump", [*notes(3), "The pump hums. " * 200])
    memory = open_memory()
    memory.build()
    copy = open_memory(clone())
    embedding_server.requests.clear()
    report = copy.build()
    assert (report.embedded, report.reused, embedded_notes(embedding_server)) == (0, 4, [])
    assert copy.search("part1 hums", mode="semantic") == memory.search(
        "part1 hums", mode="semantic"
    )


def test_only_sound_lines_of_the_file_are_reused(
    embedding_server, open_memory, threads_dir, index_file, clone
):
    write_thread(threads_dir, "pump", notes(8))
    open_memory().build()
    lines = read_jsonl(index_file)
    compact = {"separators": (",", ":")}
    sound = [
        "\ufeff" + json.dumps(lines[0], **compact),
        json.dumps(lines[1]),
        json.dumps(lines[2], sort_keys=True, **compact),
    ]
    unsound = [
        json.dumps(lines[3] | {"model": "another"}),
        json.dumps(lines[4] | {"vectors": lines[4]["vectors"].replace("64:", "32:")}),
        json.dumps(lines[5] | {"vectors": "64:"}),
        json.dumps({"entry_id": lines[6]["entry_id"], "embedding": lines[6]["embedding"]}),
        json.dumps(lines[7])[:90],
        "",
        "[]",
    ]
    index_file.write_text("\r\n".join(sound + unsound))
    index_file.with_name("state.json").write_text("{")
    copy = open_memory(clone())
    report = copy.build()
    assert (report.reused, report.embedded) == (3, 5)
    assert first_id(copy, notes(8)[4], mode="semantic") == "pump-4"


def test_fresh_drops_only_what_is_derived(embedding_server, chat_server, memory, threads_dir):
    write_thread(threads_dir, "pump", notes(3))
    memory.build()
    page, files = memory.read("pump"), mirror_files(threads_dir)
    report = memory.build(fresh=True)
    assert (report.embedded, report.reused, report.backlog) == (3, 0, 0)
    assert (memory.read("pump"), mirror_files(threads_dir)) == (page, files)
    assert first_id(memory, "part1", mode="semantic") == "pump-1"


def test_flags_leave_work_in_the_backlog(embedding_server, chat_server, memory, threads_dir):
    for day, (topic, status) in enumerate({"a": "OPEN", "b": "OPEN", "c": "CLOSED"}.items(), 1):
        entry = {"body": f"The pump {topic} leaks.", "timestamp": f"2026-03-0{day}T00:00:00Z"}
        write_thread(threads_dir, topic, [entry], status=status)
    report = memory.build(skip_embeddings=True, extractive_only=True)
    assert (report.summarised, report.backlog, chat_server.requests) == (3, 3, [])
    assert memory.build(skip_closed=True, test_limit=1).backlog == 2
    assert embedded_notes(embedding_server) == ["The pump b leaks."]
    assert memory.build(skip_closed=True).backlog == 1
    assert "The pump c leaks." not in embedding_server.embedded
    assert memory.build().backlog == 0


def test_build_resumes_after_ctrl_c(embedding_server, cold_cli, memory, threads_dir):
    write_thread(threads_dir, "pump", notes(300))

    def stall_halfway(request):
        if len(embedding_server.embedded) > 150:
            embedding_server.hang()

    embedding_server.intercept = stall_halfway
    with cold_cli.start("build") as running:
        wait_until(lambda: len(embedding_server.embedded) > 190)
        running.send_signal(signal.SIGINT)
        assert b"Traceback" not in running.communicate()[1]
    assert running.returncode in (130, -signal.SIGINT)
    kept = memory.stats().embeddings
    assert 0 < kept < 300
    embedding_server.recover()
    report = cold_cli.json("build")
    assert (report["embedded"], report["backlog"]) == (300 - kept, 0)


def test_watercoolers_builds(embedding_server, chat_server, cold_cli, memory, monkeypatch):
    monkeypatch.setenv("WATERCOOLER_LLM_WORKERS", "8")
    monkeypatch.delenv("THREADGRAPH_WARM")
    for flags in ("", "--test-limit 5", "--fresh", "--incremental", "--skip-closed"):
        memory.say("api-design", body=f"The pump is built with {flags}.")
        cold_cli("baseline-graph", "build", "--threads-dir", "./threads", *flags.split())
        assert memory.stats().backlog == 0
    memory.say("api-design", body="One more pump.")
    cold_cli("baseline-graph", "build", "--threads-dir", "./threads", "--extractive-only")
    assert memory.read("api-design").entries[-1].summary == "One more pump."
    assert "Embeddings: 6" in cold_cli("baseline-graph", "stats", "--threads-dir=./threads").stdout
