"""A store of each released format, with its engine's data, opens whole.

An archive is never changed. For a new format, `python -m tests.releases.test_released_stores NAME`
makes one more.
"""

import json
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest

import threadgraph
from tests.stores import edit, start_in_format, write_jsonl, write_thread
from threadgraph.storage.mirror import formats

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.gz"))
TENANTS = ("default", "acme")


def contents(memory):
    entries = [e for thread in memory.list().threads for e in memory.read(thread.topic).entries]
    results = [
        *memory.list().threads,
        *(memory.read_entry(entry.entry_id, history=True) for entry in entries),
        *memory.facts(retired=True).facts,
        *memory.recall("migrations").items,
    ]
    edges = memory.cypher("MATCH (a)-[r]->(b) WHERE NOT a:Person RETURN a.id, type(r), b.id").rows
    return [*(each.model_dump(mode="json") for each in results), {"edges": sorted(edges)}]


@pytest.mark.embedded
@pytest.mark.parametrize("kept", ["both", "graph", "mirror"])
@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_it_opens_whole(archive, kept, tmp_path, threads_dir, open_memory, notices):
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path, filter="data")
    for path in threads_dir.iterdir():
        if kept == ("mirror" if path.name == ".threadgraph" else "graph"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    for tenant, expected in json.loads((tmp_path / "expected.json").read_text()).items():
        memory = open_memory(tenant=tenant)
        assert memory.project().set_aside == []
        for then, now in zip(expected, contents(memory), strict=True):
            # A later version may add keys.
            assert {key: now[key] for key in then} == then
        assert memory.check_health().healthy
        authored = memory.cypher("MATCH (e:Entry) RETURN indegree(e, 'AUTHORED')").rows
        assert authored == [[1]] * len(authored) != []
    assert notices == []


def fill(memory, root):
    """With every kind of record."""
    write_thread(root, "imported", [{"body": "From elsewhere.", "own_key": 1}], summary="Old.")
    tag = {"id": "n1", "target_id": "imported-0", "target_type": "entry", "kind": "tag"}
    tag |= {"value": "keep", "timestamp": "2026-03-02T00:00:00Z"}
    write_jsonl(root / "graph/baseline/threads/imported/annotations.jsonl", [tag])
    old = memory.say("api", title="Cache", body="The shop uses Redis. See the imported thread.")
    new = memory.say("api", title="Café\n☕", body="The shop uses Kafka, in `app.py`.\r\n```")
    memory.link(new.entry_id, "supersedes", old.entry_id)
    memory.forget(memory.say("api", body="A mistake.", status="blocked").entry_id)
    edit(root / "api.md", "Kafka", "NATS")
    memory.remember("The mixer needs ALSA. The mixer uses pg.", task="audio")
    memory.remember("Run migrations first.", kind="procedural")
    memory.sync()
    memory.consolidate()
    memory.alias("pg", "Postgres")
    memory.retract("mixer needs ALSA")
    memory.sync()


def make_archive(name):
    os.environ.update(THREADGRAPH_EMBEDDINGS="off", THREADGRAPH_BACKGROUND="off")
    os.environ["THREADGRAPH_AGENT_TAG"] = "dev"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        root, expected = start_in_format(Path("threads"), formats.FORMAT), {}
        for tenant in TENANTS:
            with threadgraph.open(root, tenant=tenant) as memory:
                fill(memory, root if tenant == "default" else root / "tenants" / tenant)
                expected[tenant] = contents(memory)
                memory.stop()
        for path in (root / ".threadgraph").iterdir():
            if path.name not in ("engine", "engine.json"):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        Path("expected.json").write_text(json.dumps(expected, indent=2))
        shutil.make_archive(str(Path(__file__).with_name(name)), "gztar")


if __name__ == "__main__":
    make_archive(sys.argv[1])
