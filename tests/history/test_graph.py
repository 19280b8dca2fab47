"""Symbols, people, reverts and relands in the graph."""

import random
import subprocess
import sys

import pytest

from tests.history.test_history import OTHER, UPLOAD, replace
from tests.running import wait_until
from tests.sources.conftest import record
from tests.stores import git
from threadgraph.daemon import control
from threadgraph.history import progress


def rows(project, query):
    return sorted(map(tuple, project.memory.cypher(query).rows), key=str)


def links(project, kind):
    return rows(project, f"MATCH (a:Commit)-[:{kind}]->(b:Commit) RETURN a.title, b.title")


def test_labels_people_symbols_and_mentions(project):
    files = {"net.py": f"{OTHER}\n\n{UPLOAD}", "gen.py": "def made(): pass\n"}
    files |= {".gitattributes": "gen.py linguist-generated\n", "0001-a.md": record("Own client")}
    files |= {".mailmap": "Bo Li <bo@example.invalid>\n"}
    first = project.commit("Add\n\nCo-authored-by: bo <bo@example.invalid>", files)
    project.commit(
        f"Rename\n\nAs {first[:8]} promised.",
        {"net.py": "", "up.py": UPLOAD.replace("upload", "send_file")},
        by="renovate[bot] <r@example.invalid>",
    )
    project.memory.init()
    note = project.memory.say("t", title="Keep", body="Keep `upload` small.", entry_type="Decision")
    assert rows(project, "MATCH (e:Decision) RETURN e.title, e:Document") == [
        ("Keep", False),
        ("Own client", True),
    ]
    assert rows(
        project, "MATCH (p:Person)-[:AUTHORED]->(c:Commit) RETURN p.name, p.bot, c.title"
    ) == [
        ("Ada", False, "Add"),
        ("Bo Li", False, "Add"),
        ("Test", False, "start"),
        ("renovate[bot]", True, "Rename"),
    ]
    query = """MATCH (f:File)-[:DEFINES]->(s:Symbol)<-[c:CHANGED]-()
        RETURN f.path, s.name, s.kind, s.removed, c.kind"""
    assert rows(project, query) == [
        ("net.py", "ping", "function", True, "added"),
        ("net.py", "ping", "function", True, "removed"),
        ("up.py", "send_file", "function", None, "added"),
        ("up.py", "send_file", "function", None, "renamed"),
    ]
    query = "MATCH (:Commit)-[c:CITES]->(:File {path: 'net.py'}) RETURN c.added, c.removed"
    assert rows(project, query) == [(0, 9), (9, 0)]
    assert rows(project, "MATCH (e)-[:MENTIONS]->(s) RETURN e.title, s.name") == [
        ("Keep", "send_file")
    ]
    assert links(project, "REFERENCES") == [("Rename", "Add")]
    project.memory.edit(note.entry_id, body="Nothing to keep.", entry_type="Note")
    assert rows(project, "MATCH (e)-[:MENTIONS]->() RETURN e.title") == []
    assert rows(project, "MATCH (e:Decision) RETURN e.title") == [("Own client",)]
    project.memory.source_remove(git=True)
    assert rows(project, "MATCH (n) WHERE n:Symbol OR n.name = 'Bo Li' RETURN n.id") == []


def test_an_exact_inverse_is_a_revert_and_a_second_try_a_reland(project):
    project.commit("Start", {"a.py": f"{UPLOAD}\n\n{OTHER}"})
    project.memory.init()
    tried = replace(project, "Wait far longer", "a.py", "30", "900")
    replace(project, "Other work", "a.py", "'/'", "'/up'")
    replace(project, "Oops", "a.py", "900", "30")
    assert links(project, "REVERTS") == [("Oops", "Wait far longer")]
    assert project.memory.read_entry(tried).standing == "rejected"
    replace(project, 'Reland "Wait far longer"', "a.py", "30", "600")
    assert links(project, "RELANDS") == [('Reland "Wait far longer"', "Wait far longer")]
    project.git("reset", "-q", "--hard", "HEAD~2")
    assert links(project, "REVERTS|RELANDS") == []


def test_the_same_lines_at_another_place_are_no_revert(project):
    text = "cache:\n  enabled: {}\n\n\ntracing:\n  enabled: {}\n"
    for values in (("true", "false"), ("false", "false"), ("false", "true")):
        project.commit(" ".join(values), {"a.yml": text.format(*values)})
    project.memory.init()
    assert links(project, "REVERTS") == []


def test_reverts_of_a_merge_of_a_pull_request_and_of_a_revert(project):
    project.git("remote", "add", "origin", "https://example.invalid/acme/depot.git")
    project.commit("Start", {"a.txt": "1\n"})
    project.git("checkout", "-qb", "side")
    members = [project.commit(f"Step {n}", {f"{n}.txt": "x\n"}) for n in (1, 2)]
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--no-ff", "side", "-m", "Merge branch 'side'")
    squashed = project.commit("Cache labels (#10)", {"a.txt": "2\n"})
    project.memory.init()
    project.git("revert", "-m", "1", "--no-edit", "HEAD~1")
    project.commit("Follow upstream\n\nReverts other/lib#10", {"a.txt": "3\n"})

    def standings():
        return [project.memory.read_entry(each).standing for each in (*members, squashed)]

    assert standings() == ["rejected", "rejected", "current"]
    project.commit("Undo the cache (#11)\n\nReverts acme/depot#10", {"a.txt": "4\n"})
    project.git("revert", "--no-edit", "HEAD~2")
    assert standings() == ["current", "current", "rejected"]
    assert [older for _, older in links(project, "RELANDS")] == ["Step 1", "Step 2"]


def test_a_credential_in_a_diff_is_no_name(project):
    code = 'api_key = "sk_live_51Hx9QpLm2Vt8"  # or old_Pass_9912x\n'
    project.commit("Start", {"a.py": "x = 1\n", ".env": "A=1\n"})
    project.commit("Configure", {"a.py": code, ".env": "DB_PASSWORD=hunter_Two22\n"})
    project.memory.init()
    query = "MATCH (c:Commit {title: 'Configure'}) RETURN c.names"
    assert {*rows(project, query)[0][0].split()} == {"a.py", ".env", "api_key", "DB_PASSWORD"}


class Author:
    """Makes random commits that add, change, rename, move and remove functions and files."""

    def __init__(self, project, seed):
        self.project, self.chance, self.count = project, random.Random(seed), 0

    def commit(self):
        chance, root = self.chance, self.project.root
        files = {e.name: e.read_text().split("\n\n")[:-1] for e in sorted(root.glob("*.py"))}
        self.count += 1
        name = chance.choice([*files, f"m{self.count}.py"])
        own = files.setdefault(name, [])
        step = (
            chance.choice(["add", "add", "change", "rename", "move", "remove", "mv"])
            if own
            else "add"
        )
        at = chance.randrange(len(own) or 1)
        if step == "add":
            words = ", ".join(f"w{chance.randrange(10**6)}" for _ in range(12))
            own.append(f"def f_{self.count}():\n    return {words}")
        elif step == "change":
            own[at] += f", {self.count}"
        elif step == "rename":
            own[at] = own[at].replace("():", f"_{self.count}():")
        elif step == "mv":
            (root / name).unlink()
            files[f"r{self.count}.py"] = files.pop(name)
        else:
            taken = own.pop(at)
            files[chance.choice([*files])] += [taken] if step == "move" else []
        texts = {path: "".join(f"{each}\n\n" for each in parts) for path, parts in files.items()}
        message = f"{step} {self.count}, after f_{chance.randrange(self.count)}"
        self.project.commit(message, texts, by=f"P{chance.randrange(9)} <p@example.invalid>")


def whole(memory):
    query = """MATCH (a)-[r:AUTHORED|CITES|DEFINES|CHANGED|MENTIONS|REVERTS|RELANDS]->(b)
        RETURN a.id, labels(a), a.names, type(r), properties(r), b.id, b.names, b.removed"""
    nodes = "MATCH (n) WHERE n:Symbol OR n:Person RETURN n.id"
    return sorted(map(str, memory.cypher(query).rows + memory.cypher(nodes).rows))


def fresh(project, folder, open_memory):
    git(folder.parent, "clone", "-q", project.root, folder)
    memory = open_memory(folder / "threads", code_path=folder)
    memory.init()
    return whole(memory)


@pytest.mark.parametrize("seed", range(2))
def test_any_way_to_a_head_gives_the_same_graph(project, seed, tmp_path, open_memory):
    author = Author(project, seed)
    (project.root / ".git/info/exclude").write_text("threads\n")
    author.commit()
    project.memory.init()
    for number in range(6):
        for _ in range(4):
            author.commit()
        whole(project.memory)
        if number % 3 == 0:
            project.git("revert", "--no-edit", "HEAD")
        elif number % 3 == 1:
            project.git("checkout", "-qb", f"side{number}", "HEAD~3")
        else:
            project.git(
                "rebase", "-q", "--force-rebase", "--committer-date-is-author-date", "HEAD~2"
            )
    project.git("checkout", "-q", "side1")
    found = whole(project.memory)
    assert any("CHANGED" in row for row in found)
    assert found == fresh(project, tmp_path / "fresh", open_memory)


KILLED_BEFORE_A_WRITE = """
import os, sys, threadgraph
from threadgraph.history import indexing, progress
from threadgraph.storage.falkordb.graph import Graph

indexing._BATCH = indexing._COMMITS_A_PART = 4
write, left = Graph.write, [0]
def dying(*arguments, **parameters):
    left[0] -= 1
    return os.kill(os.getpid(), 9) if left[0] == 0 else write(*arguments, **parameters)
Graph.write = dying
for writes in sys.argv[1:]:
    if not os.fork():
        left[0] = int(writes)
        indexing.update(threadgraph.open("threads")._store)
        os._exit(0)
    print(os.wait()[1])
"""


@pytest.mark.embedded
def test_kills_while_diffs_are_read_lose_nothing(project, tmp_path, open_memory):
    author = Author(project, 5)
    for _ in range(20):
        author.commit()
    project.memory.init()
    assert project.memory.status().unread_diffs == 21
    command = [sys.executable, "-c", KILLED_BEFORE_A_WRITE, "3", "4", "4", "3", "4"]
    assert subprocess.check_output(command, cwd=project.root).split() == [b"9"] * 5
    assert not progress.is_current(project.memory._graph)
    project.memory.build()
    control.stop(project.root / "threads/.threadgraph")
    assert project.memory.status().unread_diffs == 0
    assert whole(project.memory) == fresh(project, tmp_path / "fresh", open_memory)


@pytest.mark.embedded
def test_the_background_reads_them(project, monkeypatch, open_memory):
    project.commit("Add", {"net.py": UPLOAD})
    monkeypatch.delenv("THREADGRAPH_BACKGROUND")
    memory = open_memory(project.root / "threads", code_path=project.root)
    memory.init()
    wait_until(lambda: memory.status().unread_diffs == 0)
    wait_until(lambda: memory.stats().symbols == 1)
