import pytest

from tests.enrich.conftest import first_id, notes
from tests.running import is_running, wait_until
from tests.stores import mirror_files, write_thread
from threadgraph.daemon import control


@pytest.fixture(autouse=True)
def background(environment, monkeypatch):
    monkeypatch.delenv("THREADGRAPH_BACKGROUND")


def test_the_daemon_enriches_after_the_writer_has_gone(with_model, cold_cli, memory, threads_dir):
    cold_cli("say", "pump", "--title", "", "--body", "The pump leaks.")
    files = mirror_files(threads_dir)
    wait_until(lambda: memory.stats().backlog == 0)
    assert memory.stats().embeddings == 1
    assert wait_until(lambda: memory.read("pump").thread.summary) == "The pump leaks."
    assert mirror_files(threads_dir) == files


def test_a_write_does_not_wait_for_a_hanging_model(
    embedding_server, chat_server, memory, threads_dir
):
    chat_server.hang()
    memory.say("pump", body="The pump leaks.")
    wait_until(lambda: chat_server.requests)
    written = memory.say("pump", body="The valve sticks.")
    assert first_id(memory, "valve", mode="keyword") == written.entry_id
    assert memory.stats().backlog == 2
    files = mirror_files(threads_dir)
    chat_server.recover()
    wait_until(lambda: memory.stats().backlog == 0)
    assert memory.read("pump").entries[1].summary == "A summary."
    assert mirror_files(threads_dir) == files
    memory.sync()
    assert any(b"A summary." in text for text in mirror_files(threads_dir).values())


def test_build_does_not_wait_for_the_background(embedding_server, memory):
    embedding_server.hang()
    memory.say("pump", body="The pump leaks.")
    wait_until(lambda: embedding_server.requests)
    state = memory.threads_dir / ".threadgraph"
    (worker,) = (pid for name, pid in control.running_pids(state).items() if "enrich" in name)
    memory.build(skip_embeddings=True)
    assert not is_running(worker)
    embedding_server.recover()
    wait_until(lambda: memory.stats().backlog == 0)


@pytest.mark.embedded
def test_the_backlog_outlives_the_daemon(embedding_server, open_memory, threads_dir, notices):
    write_thread(threads_dir, "pump", notes(250))
    embedding_server.hang()
    memory = open_memory()
    assert memory.stats().backlog == 250
    wait_until(lambda: embedding_server.requests)
    memory.stop()
    embedding_server.recover()
    assert first_id(memory, "part7 of the pump") == "pump-7"
    assert "250 of 250 entries are not embedded yet" in notices[0]
    wait_until(lambda: memory.stats().backlog == 0)
