"""Three primaries on loopback."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import stores
from tests.running import wait_until
from tests.storage.falkordb import servers
from tests.storage.falkordb.servers import HOST
from threadgraph.errors import EngineError


def test_tenants_spread_over_the_nodes_and_each_does_the_main_job(tmp_path, open_memory):
    with servers.cluster(tmp_path / "cluster", requirepass="pw") as nodes:
        url = f"redis://:pw@{HOST}:{nodes[0].port}"
        tenants = [f"team{number}" for number in range(4)]
        for tenant in tenants:
            memory = open_memory(url=url, graph="app", tenant=tenant)
            stores.write_thread(tmp_path / tenant, "older", ["The worker uses Celery."])
            memory.import_(tmp_path / tenant)
            entry = memory.say("cache", body=f"The API uses Redis. See `{tenant}.py`.")
            memory.build()
            memory.consolidate()
            assert [hit.node_id for hit in memory.search("redis").results] == [entry.entry_id]
            assert [fact.weight for fact in memory.facts("Redis").facts] == [1]
            assert memory.path("thread:cache", "entity:Redis").paths
            assert memory.cypher("MATCH (f:File) RETURN f.path").rows == [[f"{tenant}.py"]]
            assert memory.stats().entries == 2
            memory.sync()
            assert memory.check_health().findings == []

        held = [node.graphs() for node in nodes]
        assert all(held)
        assert sorted(itertools.chain(*held)) == [f"app:{tenant}" for tenant in tenants]

        for node in nodes:
            node.kill()
        with pytest.raises(EngineError, match="Start the server"):
            open_memory(url=url).list()


def test_every_acknowledged_entry_outlives_a_primary_killed_under_writes(tmp_path, open_memory):
    with servers.cluster(tmp_path / "cluster", replicas=True) as nodes:
        open_memory(url=nodes[0].url, graph="app").init_thread("busy")
        primary, replica = next(p for p in zip(nodes, nodes[3:], strict=False) if p[0].graphs())
        primary.client.wait(1, 0)
        # The writers know only the node that will die.
        writers = [open_memory(tmp_path / name, url=primary.url, graph="app") for name in "ab"]
        acknowledged, is_done = [], threading.Event()

        def write(place):
            for number in itertools.takewhile(lambda _: not is_done.is_set(), itertools.count()):
                acknowledged.append(writers[place].say("busy", body=f"{place}-{number}").body)

        def wait_for_more(count):
            wanted = len(acknowledged) + count
            wait_until(lambda: len(acknowledged) >= wanted or any(job.done() for job in jobs))

        with ThreadPoolExecutor(2) as pool:
            jobs = [pool.submit(write, place) for place in range(2)]
            try:
                wait_for_more(6)
                # The replica falls behind, so the failover does lose acknowledged writes.
                replica.client.config_set("masterauth", "wrong")
                primary.client.client_kill_filter(_type="replica")
                wait_for_more(6)
                primary.kill()
                wait_for_more(8)
            finally:
                is_done.set()
            for job in jobs:
                job.result()

        assert replica.client.info("replication")["role"] == "master"
        for memory in [*writers, writers[0]]:
            memory.sync()
        seeds = f"{primary.url},{HOST}:{replica.port}"
        newcomer = open_memory(tmp_path / "new", url=seeds, graph="app")
        assert sorted(stores.bodies(newcomer, "busy")) == sorted(acknowledged)
        first, *others = (stores.contents_of(memory.threads_dir) for memory in writers)
        assert others == [first] * len(others)
        assert writers[0].check_health().findings == []
