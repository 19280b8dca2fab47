"""Moving a store from the default embedded engine to the newer one."""

import shutil

import pytest

from tests.stores import bodies
from threadgraph.daemon import binaries
from threadgraph.errors import EngineError

pytestmark = [
    pytest.mark.embedded,
    pytest.mark.skipif(
        not (binaries.installed(binaries.DEFAULT) and binaries.installed(binaries.NEWER)),
        reason="needs both engines: `make test-lite` installs them",
    ),
]


def test_a_store_opens_in_the_newer_engine_and_going_back_is_refused(
    open_memory, threads_dir, notices, monkeypatch
):
    def on(engine):
        monkeypatch.setenv("THREADGRAPH_ENGINE", engine)
        return open_memory()

    def contents(memory):
        # A graph that was rebuilt from the mirror would have a new id.
        graph_id = memory.cypher("MATCH (store:Store) RETURN store.id").rows
        return graph_id, memory.read("cache"), memory.facts(), memory.search("redis").results

    old = on(binaries.DEFAULT)
    old.say("cache", body="The API uses Redis.")
    old.consolidate()
    before, old_version = contents(old), old.stats().versions["engine"]
    old.stop()

    new = on(binaries.NEWER)
    assert contents(new) == before
    assert new.stats().versions["engine"] != old_version
    new.say("cache", body="Written by the newer engine.")
    assert new.check_health().healthy

    for _ in ("while it runs", "once it has stopped"):
        with pytest.raises(EngineError, match=r"upgraded to falkordblite.*to go back"):
            on(binaries.DEFAULT).list()
        new.stop()
    both = ["The API uses Redis.", "Written by the newer engine."]
    unchosen = on("")
    assert bodies(unchosen, "cache") == both
    assert unchosen.stats().versions["engine"] != old_version

    unchosen.project()
    unchosen.stop()
    shutil.rmtree(threads_dir / ".threadgraph")
    assert bodies(on(binaries.DEFAULT), "cache") == both
    assert [notice for notice in notices if "would not load" in notice] == []
