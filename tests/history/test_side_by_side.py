"""Work that is spread over processes gives what one process gives."""

import pytest

from tests.sources.conftest import Project
from tests.stores import git
from threadgraph.api import indexer
from threadgraph.history import indexing
from threadgraph.search import segment
from threadgraph.system import cores

CHANGES = "MATCH (c)-[e:CHANGED]->(s) RETURN c.title, e.kind, s.name ORDER BY c.title, s.name"


@pytest.fixture
def clones(project, tmp_path, open_memory):
    for number in range(6):
        project.commit(f"Add part{number}", {f"p{number}.py": f"def part{number}():\n    pass\n"})
    git(tmp_path, "clone", "-q", str(project.root), "other")
    return project, Project(tmp_path / "other", open_memory)


def test_diffs_are_read_alike(clones, monkeypatch):
    alone, spread = (each.memory for each in clones)
    alone.init()
    alone.build()
    monkeypatch.setattr(cores, "usable", lambda: 2)
    monkeypatch.setattr(indexing, "_COMMITS_A_PART", 2)
    spread.init()
    spread.build()
    assert len(rows := alone.cypher(CHANGES).rows) == 6
    assert spread.cypher(CHANGES).rows == rows


def test_another_process_saves_the_index_during_init(project, monkeypatch):
    for number in range(70):
        project.git("commit", "-q", "--allow-empty", "-m", f"Add part{number}")
    monkeypatch.setattr(cores, "usable", lambda: 2)
    monkeypatch.setattr(indexer, "_INDEXED_IN_A_MOMENT", 0)
    with monkeypatch.context() as here:
        here.setattr(segment, "build", None)
        project.memory.init()
    assert [*project.root.glob("threads/.threadgraph/cache/**/segment.json")]
    assert project.found("part7")[0].title == "Add part7"
