"""The index is a cache: it may change the speed of a search and never its results."""

import random
import shutil

from tests.model_server import ModelServer
from tests.search.conftest import ids
from tests.stores import edit, write_thread

WORDS = "cache queue token schema deploy rollback latency index shard replica audit quota".split()
QUERIES = ("cache latency", "When did Bob deploy the schema?", '"audit quota"', "shard")


def answers(memory):
    return [
        memory.search(query, mode=mode, explain=True).model_dump()
        for query in QUERIES
        for mode in ("keyword", "hybrid", "semantic")
    ]


def test_a_grown_a_loaded_a_damaged_and_a_rebuilt_index_agree(
    with_model, open_memory, threads_dir, monkeypatch
):
    chance = random.Random(1)

    def text():
        return " ".join(chance.choices(WORDS, k=chance.choice([4, 9, 300])))

    for topic in ("one", "two", "three"):
        write_thread(threads_dir, topic, [text() for _ in range(150)])
    with ModelServer() as server:
        monkeypatch.setenv("THREADGRAPH_EMBEDDING_API_BASE", server.url)
        memory = open_memory()
        for topic in ("two", "four", "one", "two"):
            memory.search("cache", mode="semantic")
            memory.say(topic, body=text(), agent="Bob")
        memory.set_status("three", "CLOSED")
        memory.link("one-3", "supersedes", "two-5")
        memory.build()
        grown = answers(memory)
        assert all(answer["results"] for answer in grown)
        assert answers(open_memory()) == grown
        cache = memory._workspace.layout.cache
        memory.close()
        saved = list(cache.rglob("documents.npy"))
        assert saved
        for path in saved:
            path.write_bytes(path.read_bytes()[:200])
        assert answers(open_memory()) == grown
        shutil.rmtree(cache)
        assert answers(open_memory()) == grown


def test_an_entry_stays_its_own_nearest_neighbour(with_model, open_memory, threads_dir):
    memory = open_memory()
    bodies = ("Invoices are rounded to cents.", "The garden needs water.", "Trains run late.")
    first, *others = (memory.say("notes", title="Old heading", body=body) for body in bodies)

    def nearest(entry):
        found = memory.search(f"{entry.title}\n{entry.body}", mode="semantic")
        assert len(set(ids(found))) == found.total
        assert found.results[0].score > 0.999
        return ids(found)[0]

    assert nearest(first) == first.entry_id
    edit(threads_dir / "notes.md", "Title: Old heading", "Title: Money and arithmetic")
    memory.sync()
    retitled = memory.read("notes").entries[0]
    assert retitled.title == "Money and arithmetic"
    assert nearest(retitled) == first.entry_id
    memory.forget(first.entry_id)
    assert first.entry_id not in ids(memory.search(first.body, mode="semantic"))
    for entry in (memory.say("notes", title="Again", body="Invoices use whole cents."), *others):
        assert nearest(entry) == entry.entry_id


def test_another_process_s_write_is_found_at_once(memory, cold_cli):
    memory.say("log", body="First light.")
    assert memory.search("zeppelin").total == 0
    written = cold_cli.json("say", "log", "--title", "", "--body", "A zeppelin landed.")
    assert ids(memory.search("zeppelin")) == [written["entry_id"]]


def test_an_index_that_cannot_be_saved_warns_once(memory, threads_dir, notices):
    write_thread(threads_dir, "api", [f"Note {number}." for number in range(80)])
    memory.list()
    cache = threads_dir / ".threadgraph/cache/default"
    shutil.rmtree(cache, ignore_errors=True)
    cache.parent.mkdir(exist_ok=True)
    cache.write_text("A file is in the way.")
    for count in (80, 160):
        assert memory.search("note", mode="keyword", limit=200).total == count
        write_thread(threads_dir, "db", [f"Note {number}." for number in range(80)])
    assert ["cannot be saved" in each for each in notices] == [True]
