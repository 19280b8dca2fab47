"""Either of graph and mirror restores the other, and `check-health` tells when they differ."""

import shutil

import pytest

from tests.stores import bodies, edit, mirror_files, write_thread


@pytest.fixture
def lived_in(memory, threads_dir):
    """A store with every kind of record."""
    write_thread(threads_dir, "imported", ["From elsewhere."], status="DONE", priority=1)
    (threads_dir / "closed").mkdir()
    (threads_dir / "closed/old.md").write_text("---\nEntry: A 2025-01-01T00:00:00Z\n\nOld.\n")
    memory.init_thread("empty", title="Nothing yet")
    old = memory.say("api", title="REST", body="The shop uses Redis. See the imported thread.")
    new = memory.say("api", title="SOAP", body="The shop uses Kafka.", status="blocked")
    memory.link(new.entry_id, "supersedes", old.entry_id)
    memory.forget(memory.say("api", body="A mistake.").entry_id)
    edit(threads_dir / "api.md", "Kafka", "NATS")
    memory.remember("The mixer needs ALSA.")
    memory.sync()
    memory.consolidate()
    memory.sync()
    return memory


def everything(memory):
    pages = [memory.read(thread.topic) for thread in memory.list().threads]
    edges = memory.cypher("MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id").rows
    return pages, sorted(edges), memory.facts(retired=True)


def remove_mirror(root):
    for path in root.iterdir():
        if path.name != ".threadgraph":
            shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.mark.embedded
def test_graph_and_mirror_restore_each_other(lived_in, threads_dir, notices):
    graph, mirror = everything(lived_in), mirror_files(threads_dir)
    shutil.rmtree(threads_dir / ".threadgraph")
    assert everything(lived_in) == graph
    lived_in.sync()
    assert mirror_files(threads_dir) == mirror

    remove_mirror(threads_dir)
    assert everything(lived_in)[1:] == graph[1:]
    lived_in.project()
    assert mirror_files(threads_dir) == mirror
    assert notices == []

    lived_in.stop()
    for path in (threads_dir / ".threadgraph/engine").rglob("*.rdb"):
        path.write_bytes(b"REDIS0012 not a snapshot")
    assert everything(lived_in) == graph
    assert "would not load" in notices[-1]
    assert len(list(threads_dir.glob(".threadgraph/engine-unloadable-*"))) == 1


def test_each_finding_names_a_command_that_mends_it(lived_in, threads_dir):
    graph = lived_in._workspace.graph
    faults = {
        "MATCH ()-[next:FOLLOWED_BY]->() DELETE next": "chain",
        "MATCH (:Thread {key: 'api'})-[held:CONTAINS]->({index: 0}) DELETE held": "edges",
        "MATCH (e:Entry {key: 'imported/imported-0'}) CREATE (e)-[:REFERENCES]->(:Odd)": "edges",
        "DROP INDEX FOR (n:File) ON (n.path)": "indexes",
        "MATCH (e:Entry {key: 'imported/imported-0'}) DETACH DELETE e": "chain",
    }
    before = mirror_files(threads_dir)
    for query, check in faults.items():
        assert lived_in.check_health().findings == []
        graph.connection.query(graph.name, query, {}, write=True)
        findings = {finding.check: finding.fix for finding in lived_in.check_health().findings}
        getattr(lived_in, findings[check].removeprefix("threadgraph "))()
        assert mirror_files(threads_dir) == before, query
    assert lived_in.check_health().findings == []
    assert bodies(lived_in, "imported") == ["From elsewhere."]

    for spoil in (lambda path: edit(path, "NATS", "AMQP"), lambda path: path.unlink()):
        spoil(threads_dir / "api.md")
        assert {finding.fix for finding in lived_in.check_health().findings} == {"threadgraph sync"}
        lived_in.sync()
        assert lived_in.check_health().healthy
