"""Clones on one machine embed a text once, and share nothing private or forgotten."""

import sqlite3

import pytest

from tests.enrich.conftest import embedded_notes
from tests.sources.conftest import Project, save
from tests.stores import git, new_repository
from threadgraph.text import passages


@pytest.fixture
def first(embedding_server, tmp_path, open_memory):
    project = Project(new_repository(tmp_path / "first"), open_memory)
    project.commit("Seal the pump", {"pump.py": "SEAL = 1\n"})
    project.memory.init(no_agents=True)
    project.memory.say("pump", body="The pump leaks.")
    project.git("add", "threads")
    project.git("commit", "-qm", "Threads")
    return project


@pytest.fixture
def second(first, tmp_path, open_memory):
    git(tmp_path, "clone", "-q", str(first.root), "second")
    return Project(tmp_path / "second", open_memory)


def cached(tmp_path):
    files = (tmp_path / "home/.cache/threadgraph/vectors").glob("*.sqlite")
    count = "SELECT count(*) FROM cache"
    return {each.stem: sqlite3.connect(each).execute(count).fetchone()[0] for each in files}


def test_a_second_clone_embeds_nothing_unless_it_is_told_to(first, second, embedding_server):
    assert (first.memory.build().embedded, second.memory.build().reused) == (3, 3)
    assert len(embedded_notes(embedding_server)) == 2
    assert second.memory.build(fresh=True).embedded == 3


def test_forgetting_drops_the_shared_vectors_of_all_but_commits(first, tmp_path):
    first.memory.build()
    assert cached(tmp_path) == {"commits": 2, "entries": 1}
    first.memory.forget("thread:pump")
    assert cached(tmp_path) == {"commits": 2}


def test_a_conversation_is_not_shared(with_model, tmp_path, open_memory):
    project = Project(new_repository(tmp_path / "project"), open_memory)
    turns = [("user", "Why does the pump leak?"), ("assistant", "Its seal is worn.")]
    lines = [{"type": r, "sessionId": "s", "message": {"role": r, "content": c}} for r, c in turns]
    project.memory.import_(save(tmp_path / "s.jsonl", *lines))
    assert project.memory.build().embedded == 2
    assert cached(tmp_path) == {}


def test_a_damaged_cache_costs_only_time(first, second, tmp_path):
    first.memory.build()
    for file in (tmp_path / "home/.cache/threadgraph/vectors").glob("*.sqlite"):
        file.write_bytes(b"no database" * 100)
    report = second.memory.build()
    assert (report.embedded, report.problems) == (3, [])


def test_of_a_commit_only_its_own_words_are_embedded():
    body = f"Pin it\n\nSee https://example.invalid/1 since {'a1' * 20}\nAcked-by: Ada\nIt broke."
    (embedded,) = passages.of_commit("Pin it", body, is_a_template=False)
    assert embedded.split() == "Pin it See since It broke.".split()
    assert (
        passages.of_commit("Bump x", "Bump x\n\n" + "Notes. " * 200, is_a_template=True)
        == ["Bump x"] * 2
    )
