"""`why`, `stale` and recall's marks, against real repositories."""

import os
import time

import pytest

from tests.stores import commit_all, git, new_repository, write_thread
from threadgraph.text import citations


@pytest.fixture
def repo(tmp_path, monkeypatch):
    folder = new_repository(tmp_path / "my repo")
    for name in ("src/auth.py", "src/db/pool.py", "src/db/café.py", "tests/auth.py", "src/old.py"):
        write(folder, name, "".join(f"# {name} {line}\n" for line in range(30)))
    commit_all(folder)
    monkeypatch.chdir(folder)
    return folder


def write(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)


def decide(memory, name, body):
    return memory.say("design", title=name, body=body, entry_type="Decision", entry_id=name)


def titles(found):
    return [entry.title for entry in found.entries]


def changes(memory, **options):
    found = memory.stale(**options).changes
    return {name: [(c.path, c.change, c.now) for c in each] for name, each in found.items()}


def marks(memory, query):
    return {item.id: item.marks for item in memory.recall(query).items}


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("See src/auth.py:42, and `lib/a.rs:10-20`.", ["src/auth.py", "lib/a.rs"]),
        ("[here](./docs/a.md#L3) or src\\win.c.", ["docs/a.md", "src/win.c"]),
        ("(app/(shop)/[id]/+page.svelte)", ["app/(shop)/[id]/+page.svelte"]),
        ("`pages/[...slug].tsx`, not rows[0].py", ["pages/[...slug].tsx"]),
        ("`go.mod` and `.env.example`", ["go.mod", ".env.example"]),
        ("In `Makefile` and (setup.py)", ["Makefile", "setup.py"]),
        ("e.g. Node.js 1.2.3, and/or https://example.com/a.html, response.json()", []),
    ],
)
def test_what_counts_as_a_cited_file(text, cited):
    assert citations.cited_files(text) == cited


def test_why_puts_standing_decisions_first_even_outside_a_repository(project):
    found = project.why("./src/auth.py:12")
    assert [entry.entry_id for entry in found.entries] == ["a3", "l1", "a2", "a1"]
    assert found.files["l1"] == ["auth.py"]
    assert project.why("auth.py").total == 4
    assert [entry.entry_id for entry in project.why("src/web/").entries] == ["l2"]
    assert (len(project.why("src", limit=2).entries), project.why("src", limit=2).total) == (2, 5)
    assert project.why("src/we").entries == []
    assert project.stale().entries == []
    assert all(item.marks == [] for item in project.recall("login tokens").items)


def test_why_knows_the_repositorys_files(repo, open_memory, monkeypatch):
    memory = open_memory()
    decide(memory, "whole", "In src/auth.py.")
    decide(memory, "short", "In `pool.py`.")
    decide(memory, "doubtful", "In `auth.py`.")
    assert titles(memory.why(repo / "src/auth.py")) == ["whole"]
    assert titles(memory.why("src/db")) == ["short"]
    assert titles(memory.why("tests/auth.py")) == []
    assert titles(memory.why("auth.py")) == ["doubtful", "whole"]
    assert memory.why(".").total == 3
    git(repo, "mv", "src/db", "src/store")
    commit_all(repo)
    git(repo, "mv", "src/auth.py", "src/login.py")
    assert titles(memory.why("src/login.py")) == titles(memory.why("src/auth.py")) == ["whole"]
    monkeypatch.chdir(repo / "src")
    assert titles(open_memory().why("store/pool.py")) == ["short"]


def test_stale_finds_changed_and_vanished_files_and_follows_renames(repo, open_memory):
    memory = open_memory()
    decide(memory, "edited", "In src/auth.py:3 and app.py.")
    decide(memory, "deleted", "In `old.py`.")
    decide(memory, "moved", "In src/db/café.py.")
    decide(memory, "untouched", "In tests/auth.py, unlike never/was.py.")
    memory.say("design", body="Only a note on src/auth.py.", entry_id="note")
    assert changes(memory) == {}

    write(repo, "src/auth.py", "new\n")
    (repo / "src/old.py").unlink()
    git(repo, "mv", "src/db/café.py", "src/db/tea room.py")
    expected = {
        "edited": [("src/auth.py", "changed", None)],
        "deleted": [("src/old.py", "vanished", None)],
    }
    assert changes(memory) == expected
    commit_all(repo)
    assert changes(memory) == expected
    assert set(changes(memory, entry_type="*")) == {"edited", "deleted", "note"}

    git(repo, "mv", "src/db/tea room.py", "src/bar.py")
    commit_all(repo)
    write(repo, "src/bar.py", "nothing like it was\n")
    commit_all(repo)
    assert changes(memory)["moved"] == [("src/db/café.py", "changed", "src/bar.py")]

    decide(memory, "again", "Supersedes [[edited]]. In src/auth.py, now that src/old.py is gone.")
    assert titles(memory.stale()) == ["moved", "deleted"]
    assert (titles(memory.stale(limit=1)), memory.stale(limit=1).total) == (["moved"], 2)


def test_work_that_a_decision_describes_does_not_make_it_stale(repo, open_memory):
    memory = open_memory()
    write(repo, "src/auth.py", "edited first\n")
    os.utime(repo / "src/auth.py", (time.time() - 60,) * 2)
    decide(memory, "both", "Done in src/auth.py, and src/new.py is to come.")
    write(repo, "src/new.py", "first\n")
    commit_all(repo)
    assert changes(memory) == {}
    write(repo, "src/new.py", "second\n")
    assert changes(memory) == {"both": [("src/new.py", "changed", None)]}


def test_an_entry_with_no_known_commit_is_compared_by_date(
    tmp_path, threads_dir, open_memory, monkeypatch
):
    repo = tmp_path / "dated"
    git(tmp_path, "init", "-q", repo)
    monkeypatch.chdir(repo)
    dated = {"before": "2019", "between": "2021", "after": "2023"}
    entries = [
        {"entry_id": name, "timestamp": f"{year}-01-01T00:00:00Z", "code_commit": commit}
        | {"body": "In app.py.", "entry_type": "Decision"}
        for (name, year), commit in zip(dated.items(), [None, "f" * 40, "--help"], strict=True)
    ]
    write_thread(threads_dir, "old", entries)
    memory = open_memory()
    assert memory.stale().checked == 0
    for year in ("2020", "2022"):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{year}-01-01T00:00:00Z")
        write(repo, "app.py", year)
        commit_all(repo)
    assert changes(memory) == {"between": [("app.py", "changed", None)]}


def test_recall_marks_what_is_stale_or_from_an_unmerged_branch(repo, open_memory):
    memory = open_memory()
    decide(memory, "trunk", "Tokens expire hourly, in src/auth.py.")
    for branch in ("feature/pool", "abandoned"):
        git(repo, "checkout", "-qb", branch, "main")
        write(repo, "src/db/pool.py", branch)
        commit_all(repo)
        memory.say(branch, body=f"Tokens, as {branch} has them in pool.py.", entry_id=branch[-4:])
    assert marks(memory, "tokens")["oned"] == []
    git(repo, "checkout", "-q", "main")
    git(repo, "branch", "-D", "abandoned")
    write(repo, "src/auth.py", "changed")
    found = marks(memory, "tokens")
    assert found["trunk"] == ["stale: src/auth.py changed"]
    assert found["pool"] == ["unmerged branch feature/pool"]
    assert found["oned"][0] == "unmerged or squashed branch abandoned"
    assert "pool" not in changes(memory, entry_type="*")
    assert ", stale: src/auth.py changed]" in memory.recall("tokens").text

    git(repo, "merge", "-q", "feature/pool")
    assert marks(memory, "tokens")["pool"] == []
    git(repo, "branch", "-D", "feature/pool")
    assert marks(memory, "tokens")["pool"] == []


def test_recall_marks_a_fact_that_only_an_unmerged_branch_states(repo, open_memory):
    memory = open_memory()
    memory.say("pool", body="The pool uses Redis.")
    git(repo, "checkout", "-qb", "feature")
    write(repo, "src/db/pool.py", "new")
    commit_all(repo)
    memory.say("pool", body="The pool uses Redis. The pool uses Kafka.")
    memory.consolidate()
    git(repo, "checkout", "-q", "main")
    facts = {item.text: item.marks for item in memory.recall("pool").items if item.kind == "fact"}
    assert facts == {"pool uses Redis": [], "pool uses Kafka": ["unmerged branch feature"]}


def test_why_and_stale_at_the_terminal(repo, cold_cli, open_memory, monkeypatch):
    memory = open_memory(repo / "threads")
    decide(memory, "Hourly", "Intro.\n\n- Tokens expire in `src/auth.py:7`.")
    write(repo, "src/auth.py", "changed")
    assert "  > Tokens expire in `src/auth.py:7`." in cold_cli("why", "src", cwd=repo).stdout
    done = cold_cli("stale", cwd=repo)
    assert done.stdout.splitlines()[::3] == ["Hourly", "  changed   src/auth.py: line 7"]
    assert "1 stale, of 1 entry checked." in done.stderr
    monkeypatch.setenv("PATH", "")
    assert (memory.why("src/auth.py").total, memory.stale().total) == (1, 0)
    assert marks(memory, "tokens") == {"Hourly": []}


MODULE = """TOKEN_TTL = 3600


def rotate_keys(store):
    for key in store.keys_that_have_expired_by_now():
        store.replace(key)


def helper():
""" + "".join(f"    step({number})\n" for number in range(20))


@pytest.mark.parametrize(
    ("old", "new", "flagged"),
    [
        ("step(3)", "step(33)", {}),
        ("TOKEN_TTL", "import os\n\nTOKEN_TTL", {}),
        (" = 3600", "=3600", {}),
        ("3600", "60", {"line": "line 1", "constant": "TOKEN_TTL"}),
        ("rotate_keys", "renew_keys", {"function": "rotate_keys"}),
        ("store.replace(key)", "store.revoke(key)", {"function": "rotate_keys"}),
        ("step", "stride", {"file": ""}),
    ],
)
def test_only_what_was_cited_counts(repo, open_memory, old, new, flagged):
    write(repo, "src/keys.py", MODULE)
    commit_all(repo)
    memory = open_memory()
    decide(memory, "line", "An hour, in src/keys.py:1.")
    decide(memory, "constant", "`TOKEN_TTL` in src/keys.py is an hour.")
    decide(memory, "function", "`rotate_keys()` of src/keys.py runs daily.")
    decide(memory, "file", "All is in src/keys.py.")
    write(repo, "src/keys.py", MODULE.replace(old, new))
    commit_all(repo, "The cause")
    write(repo, "src/keys.py", MODULE.replace(old, new) + "# Later.\n")
    commit_all(repo, "A later commit")
    found = memory.stale().changes
    assert {name: each.detail for name, (each,) in found.items()} == flagged
    assert all(each.commit_title == "The cause" for (each,) in found.values())


def test_code_that_moved_holds_and_the_most_outdated_comes_first(repo, open_memory):
    write(repo, "src/keys.py", MODULE)
    commit_all(repo)
    memory = open_memory()
    decide(memory, "whole", "In src/old.py.")
    decide(memory, "half", "In src/old.py and src/auth.py.")
    decide(memory, "moved", "`rotate_keys` in src/keys.py:4-6.")
    write(repo, "src/keys.py", MODULE[MODULE.index("def helper") :])
    write(repo, "src/rotation.py", MODULE[: MODULE.index("def helper")])
    git(repo, "rm", "-q", "src/old.py")
    commit_all(repo, "Tidy")
    found = memory.stale()
    assert list(found.scores.items()) == [("whole", 1), ("half", 0.5)]
    assert found.changes["whole"][0].commit == git(repo, "rev-parse", "HEAD")
