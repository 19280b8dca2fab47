"""A server that caps results or time, as FalkorDB's image does."""

import json

import pytest

from tests import stores
from tests.storage.falkordb import servers
from threadgraph.errors import EngineError

COUNT = 250


def test_results_are_whole_although_the_server_caps_them(tmp_path, checkout):
    with servers.running(tmp_path / "server", module="RESULTSET_SIZE 100") as server:
        stores.new_repository(tmp_path / "ann")
        memory = checkout("ann", server.url, code_path=tmp_path / "ann")
        texts = [f"Service{n} uses Redis. See `src/part{n}.py`." for n in range(COUNT)]
        stores.write_thread(memory.threads_dir, "long", texts[:140])
        for number in range(140, COUNT):
            stores.write_thread(memory.threads_dir, f"short-{number}", [texts[number]])
        threads = 1 + COUNT - 140
        memory.build()
        assert memory.consolidate().facts_written == COUNT
        every_entry = "MATCH (e:Entry) RETURN e.body AS body ORDER BY body"
        assert (
            len(server.client.execute_command("GRAPH.QUERY", *server.graphs(), every_entry)[1])
            == 100
        )

        assert len(memory.list().threads) == len(memory.inbox(agent="codex").threads) == threads
        assert stores.bodies(memory, "long") == texts[:140]
        assert memory.read_entry("long-139", history=True).history[0].body == texts[139]
        assert len(memory.search("redis", limit=999).results) == COUNT
        assert len(memory.search(role="planner", limit=999).results) == COUNT
        assert len(memory.why("src").entries) == COUNT
        assert len(memory.facts().facts) == len(memory.facts("Redis").facts) == COUNT
        assert len(memory.entities().entities) == COUNT + 1
        assert memory.recall("Service249").items
        assert memory.path("thread:long", "thread:short-249").paths
        assert len(memory.related("entity:Redis", depth=1, limit=999).results) == COUNT
        for nodes in (memory.subgraph().model_dump(), json.loads(memory.export("json"))):
            assert sum(node["kind"] == "entry" for node in nodes["nodes"]) == COUNT
        script = memory.export_falkordb().model_dump_json()
        assert all(text in script for text in texts)
        assert memory.stale(entry_type="*").checked == COUNT
        own = memory.analysis("bodies", source=every_entry)
        assert len(memory.analyze(own, limit=999).rows) == COUNT
        assert memory.cypher(every_entry).rows == [[text] for text in sorted(texts)]
        assert len(memory.cypher("MATCH (e:Entry) RETURN e.entry_id, e").rows) == COUNT
        stats = memory.stats()
        assert (stats.threads, stats.entries, stats.facts) == (threads, COUNT, COUNT)

        other = checkout("bob", server.url)
        assert other.sync().went_out.entries == COUNT
        assert other.check_health().findings == []


def test_the_images_time_limit_does_not_cut_our_own_reads(tmp_path, checkout):
    with servers.running(tmp_path / "server", module="TIMEOUT 1") as server:
        memory = checkout("ann", server.url)
        stores.write_thread(memory.threads_dir, "long", ["Many words. " * 500] * 300)
        assert len(memory.read("long").entries) == 300


def test_a_servers_own_highest_time_limit_is_kept(tmp_path, checkout):
    with servers.running(tmp_path / "server", module="TIMEOUT_MAX 5000") as server:
        memory = checkout("ann", server.url)
        assert memory.cypher("RETURN 1", timeout=10).rows == [[1]]
        server.client.execute_command("GRAPH.CONFIG", "SET", "TIMEOUT_MAX", 300)
        endless = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN count(a)"
        with pytest.raises(EngineError, match="time limit"):
            memory.cypher(endless, timeout=1000)
