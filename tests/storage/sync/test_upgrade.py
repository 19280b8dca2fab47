"""From format 1 to format 2."""

import itertools
import json
import os
import shutil
import signal
import sys

import pytest

import threadgraph
from tests.stores import (
    bodies,
    commit_all,
    edit,
    git,
    is_clean,
    mirror_files,
    start_in_format,
    turn_drivers_off,
)
from threadgraph import InputError


@pytest.fixture
def memory(code, open_memory):
    root = start_in_format(code / "threads", 1)
    for tenant in ("acme", "default"):
        memory = open_memory(root, tenant=tenant)
        memory.say("api", body="The shop uses Redis.", entry_id="first", status="blocked")
        memory.remember("The mixer needs ALSA.")
        memory.consolidate()
        memory.sync()
    commit_all(code)
    return memory


def state_of(memory):
    page = memory.read("api")
    return page.thread.status, page.thread.ball, page.entries, memory.facts(retired=True).facts


def format_of(root):
    return json.loads((root / "graph/threadgraph.json").read_text())["format"]


def test_a_new_store_is_format_2_and_an_old_one_stays_as_it_is(memory, open_memory, threads_dir):
    for each in (memory, open_memory()):
        each.say("api", body="more")
        each.project()
    assert (format_of(memory.threads_dir), format_of(threads_dir)) == (1, 2)
    assert not (memory.threads_dir / "log").exists()


def test_a_dry_run_says_what_would_move(memory, code, cold_cli):
    before = mirror_files(code)
    said = cold_cli("upgrade", "--dry-run", cwd=code).stdout
    assert "api.md -> log/api/format-1.md" in said
    assert "tenants/acme/api.md -> tenants/acme/log/api/format-1.md" in said
    assert mirror_files(code) == before
    assert is_clean(code)


def test_everything_is_kept_and_every_old_path_stays(memory, code, tmp_path, open_memory):
    edit(code / "threads/api.md", "Redis.", "Redis, for now.")
    paths = mirror_files(code / "threads").keys()
    report = memory.upgrade()
    assert (report.was, report.format, report.set_aside) == (1, 2, [])
    assert paths <= mirror_files(code / "threads").keys()
    commit_all(code)
    assert not {"api.md", "tenants/default/facts.md"} & {*git(code / "threads", "ls-files").split()}
    assert memory.upgrade().moved == {}
    assert is_clean(code)

    git(tmp_path, "clone", "-q", code, "fresh")
    assert bodies(memory, "api") == ["The shop uses Redis, for now."]
    for tenant in ("default", "acme"):
        fresh = open_memory(tmp_path / "fresh/threads", tenant=tenant)
        assert state_of(fresh) == state_of(open_memory(code / "threads", tenant=tenant))
        assert fresh.check_health().findings == []
    assert is_clean(tmp_path / "fresh")


@pytest.mark.parametrize("how", ["into main", "main into it", "rebase"])
def test_a_branch_from_before_merges_with_nothing_lost(how, memory, code, tmp_path, open_memory):
    turn_drivers_off(code)
    git(code, "checkout", "-qb", "old")
    memory.say("api", body="late", status="closed")
    memory.say("db", body="a new thread")
    memory.remember("The player needs pg.")
    memory.consolidate()
    edit(code / "threads/api.md", "Redis.", "Redis, for now.")
    memory.sync()
    commit_all(code)
    git(code, "checkout", "-q", "main")
    memory.upgrade()
    memory.say("api", body="after")
    commit_all(code)

    if how != "into main":
        git(code, "checkout", "-q", "old")
    other = "old" if how == "into main" else "main"
    git(code, *(["rebase"] if how == "rebase" else ["merge", "--no-edit"]), "-q", other)
    git(tmp_path, "clone", "-q", code, "fresh")
    for each in (memory, open_memory(tmp_path / "fresh/threads")):
        assert bodies(each, "api") == ["The shop uses Redis, for now.", "late", "after"]
        assert bodies(each, "db") == ["a new thread"]
        assert "player" in {fact.subject for fact in each.facts().facts}
        assert each.sync().set_aside == []
        assert each.check_health().findings == []
        assert "db.md" not in git(each.threads_dir, "ls-files").split()


def upgrade_until_killed(root, renames):
    """In a child, which dies just before it puts one more file in place. False if it finished."""
    if not (pid := os.fork()):
        left = itertools.count(renames, -1)
        sys.addaudithook(
            lambda event, _: event == "os.rename" and not next(left) and signal.raise_signal(9)
        )
        try:
            threadgraph.open(root).upgrade()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(pid, 0)[1])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_it_survives_being_killed(memory, code, tmp_path, open_memory):
    expected, kills = state_of(memory), 0
    for renames in itertools.count(0, 8):
        copy = tmp_path / f"copy{renames}"
        shutil.copytree(code, copy, ignore=shutil.ignore_patterns(".threadgraph"))
        again = open_memory(copy / "threads")
        again.list()
        if not upgrade_until_killed(copy / "threads", renames):
            break
        kills += 1
        assert state_of(again) == expected
        assert again.upgrade().set_aside == []
        assert again.check_health().findings == []
        again.stop()
        commit_all(copy)
        git(copy, "clean", "-fdxq")
        assert state_of(again) == expected
        again.stop()
    assert kills >= 3


def test_a_folder_of_threads_named_log_is_in_the_way(memory, code):
    (code / "threads/log").mkdir()
    (code / "threads/api.md").rename(code / "threads/log/api.md")
    with pytest.raises(InputError, match="needs the folder"):
        memory.upgrade()
    assert format_of(code / "threads") == 1
