"""Connections that drop at the worst moment: after a write, and before its reply."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import stores
from tests.storage.falkordb import servers
from tests.storage.falkordb.proxy import Proxy
from tests.stores import bodies
from threadgraph.errors import EngineError
from threadgraph.storage.falkordb import server as engine_server

NODES = "MATCH (n) RETURN labels(n)[0] AS kind, count(n) ORDER BY kind"
EDGES = "MATCH ()-[e]->() RETURN type(e) AS kind, count(e) ORDER BY kind"


@pytest.fixture
def proxy(server):
    with Proxy(server.port) as started:
        yield started


def every_kind_of_write(memory):
    """Returns what must not depend on whether replies were lost."""
    stores.write_thread(memory.threads_dir, "older", ["The worker uses Celery."])
    memory.init_thread("cache", title="Cache")
    old = memory.say("cache", body="The API uses Memcached. See `app.py`.", agent="Claude")
    new = memory.say("cache", body=f"The API uses Redis, unlike {old.entry_id}.", agent="Codex")
    memory.ack("cache")
    memory.handoff("cache")
    memory.set_status("cache", "blocked")
    memory.link(new.entry_id, "supersedes", old.entry_id)
    memory.remember("The deploy uses Docker.")
    memory.remember("Warm the cache first.", kind="procedural")
    report = memory.consolidate()
    memory.retract("worker", "uses", "Celery")
    memory.forget(memory.say("cache", body="A mistake.").entry_id)
    memory.build()
    page = memory.read("cache")
    return {
        "thread": (page.thread.status, page.thread.ball, [entry.title for entry in page.entries]),
        "facts": sorted((f.text, f.weight, f.status) for f in memory.facts(retired=True).facts),
        "report": report.facts_written,
        "graph": (memory.cypher(NODES).rows, memory.cypher(EDGES).rows),
        "lines": {
            path: data.count(b"\n")
            for path, data in stores.mirror_files(memory.threads_dir).items()
        },
        "health": memory.check_health().findings,
    }


def test_losing_the_reply_to_every_write_changes_nothing(tmp_path, server, proxy, open_memory):
    lost = []

    def lose_each_once(request):
        is_repeat = bool(lost) and lost[-1] == request
        lost.append(None if is_repeat else request)
        return not is_repeat

    proxy.loses_reply = lose_each_once
    calm = every_kind_of_write(open_memory(tmp_path / "calm", url=server.url))
    assert every_kind_of_write(open_memory(tmp_path / "rough", url=proxy.url)) == calm
    assert len(lost) > 60


def test_threads_that_share_a_memory_survive_each_others_drops(proxy, checkout):
    memory, writes = checkout("ann", proxy.url), itertools.count()
    memory.list()
    proxy.loses_reply = lambda _: next(writes) % 5 == 0
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: memory.say(f"topic-{n % 6}", body=str(n)), range(36)))
    written = [body for n in range(6) for body in bodies(memory, f"topic-{n}")]
    assert sorted(map(int, written)) == list(range(36))


def test_a_write_cut_off_for_good_says_so_and_is_finished_later(proxy, checkout, monkeypatch):
    monkeypatch.setattr(engine_server, "CONNECT_SECONDS", 0.2)
    memory = checkout("ann", proxy.url)

    def go_down(request):
        proxy.refuses = b"In doubt." in request
        return proxy.refuses

    proxy.loses_reply = go_down
    with pytest.raises(EngineError, match="may have been saved"):
        memory.say("cache", body="In doubt.", entry_id="once")
    proxy.refuses, proxy.loses_reply = False, lambda _: False

    assert bodies(memory, "cache") == ["In doubt."]
    assert "cache.md" in stores.files_holding(memory.threads_dir, "In doubt.")
    memory.say("cache", body="In doubt.", entry_id="once")
    assert bodies(memory, "cache") == ["In doubt."]


def test_writes_that_a_server_lost_come_back_from_the_mirror(tmp_path, checkout):
    """As after a failover to a replica that lagged: revisions are used a second time."""
    with servers.running(tmp_path / "server", appendonly="no") as server:
        ann, bob = checkout("ann", server.url), checkout("bob", server.url)
        ann.say("cache", body="Saved aardvark.")
        server.client.save()
        ann.say("cache", body="Lost badger.")
        assert ann.search("badger").results
        server.kill()
        server.start()
        for word in ("camel", "dingo", "egret"):
            bob.say(word + "s", body=f"Later {word}.")

        assert bodies(ann, "cache") == ["Saved aardvark.", "Lost badger."]
        for word in ("aardvark", "badger", "camel", "dingo", "egret"):
            assert [word in hit.entry.body for hit in ann.search(word).results] == [True]
