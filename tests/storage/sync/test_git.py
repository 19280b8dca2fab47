"""`sync --git` in each layout, and living on branches."""

import pytest

from tests.stores import (
    bodies,
    clones,
    commit_all,
    contents_of,
    edit,
    git,
    is_clean,
    mirror_files,
    new_repository,
    start_in_format,
    write_thread,
)
from threadgraph import GitError, InputError


def set_up(layout, tmp_path, open_memory):
    if layout == "own repository":
        git(tmp_path, "init", "-q", "--bare", "origin.git")
        for name in "ab":
            git(tmp_path, "clone", "-q", "origin.git", name)
        return [open_memory(tmp_path / name) for name in "ab"]
    memories = [open_memory(clone / "threads") for clone in clones(tmp_path, 2)]
    for memory in memories if layout == "worktree" else ():
        memory.say("before", body=f"before the move in {memory.threads_dir.parent.name}")
        memory.setup_worktree()
    return memories


@pytest.mark.parametrize("layout", ["with the code", "own repository", "worktree"])
def test_two_clones_converge(layout, tmp_path, open_memory):
    first, second = set_up(layout, tmp_path, open_memory)
    first.say("api", body="one")
    second.say("api", body="two", status="closed")
    assert first.sync(git=True).git.pushed
    outcome = second.sync(git=True).git
    assert (outcome.committed, outcome.pulled, outcome.pushed) == (True, True, True)
    outcome = first.sync(git=True).git
    assert (outcome.committed, outcome.pulled, outcome.pushed) == (False, True, False)
    assert bodies(first, "api") == ["one", "two"]
    assert mirror_files(first.threads_dir) == mirror_files(second.threads_dir)
    assert is_clean(first.threads_dir)
    if layout == "worktree":
        code = first.threads_dir.parent
        assert len(bodies(first, "before")) == 2
        assert is_clean(code)
        assert git(code, "log", "--format=%s") == "start"
        git(code, "checkout", "-qb", "feature")
        assert first.say("api", body="three").code_branch == "feature"


def test_moving_to_a_worktree_keeps_every_tenants_unsynced_edits(tmp_path, open_memory):
    roots = [clone / "threads" for clone in clones(tmp_path, 2)]
    for root in roots:
        open_memory(root, tenant="acme").say("api", body=f"by {root.parent.name}")
        edit(root / "tenants/acme/api.md", "\nby ", "\nedited by ")
        assert open_memory(root).setup_worktree().set_aside == []
        open_memory(root).sync(git=True)
    for name in ("api.md", "graph/events/api.jsonl"):
        assert (roots[1] / "tenants/acme" / name).read_text().count("edited by") == 2


def test_staged_and_unstaged_work_is_left_alone(tmp_path, open_memory):
    first, second = set_up("with the code", tmp_path, open_memory)
    code = second.threads_dir.parent
    first.say("api", body="one")
    first.sync(git=True)
    (code / "staged.py").write_text("staged")
    git(code, "add", "staged.py")
    (code / "app.py").write_text("unstaged")
    before = git(code, "status", "--porcelain")
    second.say("api", body="two")
    second.sync(git=True)
    assert git(code, "status", "--porcelain") == before
    assert bodies(second, "api") == ["one", "two"]
    pushed = git(tmp_path / "origin.git", "ls-tree", "--name-only", "main")
    assert pushed.split() == ["app.py", "threads"]


def test_stray_files_in_the_folder_are_not_pushed(tmp_path, open_memory):
    memory, _ = set_up("with the code", tmp_path, open_memory)
    memory.say("api", body="one")
    memory.say("gone", body="two")
    memory.sync(git=True)
    strays = [".api.md.swp", ".env", "api.md~", "keys.json"]
    for name in strays:
        (memory.threads_dir / name).write_text("private")
    memory.forget("gone")
    assert memory.sync(git=True).git.pushed
    left = git(memory.threads_dir, "status", "--porcelain").splitlines()
    assert left == [f"?? threads/{name}" for name in strays]


def test_the_threads_worktree_outlasts_a_move_a_deletion_and_further_worktrees(
    tmp_path, open_memory
):
    memory, _ = set_up("worktree", tmp_path, open_memory)
    memory.sync(git=True)
    memory.stop()
    code = memory.threads_dir.parent.rename(tmp_path / "moved")
    memory = open_memory(code / "threads")
    memory.say("api", body="one")
    assert memory.sync(git=True).git.pushed

    memory.stop()
    git(code, "clean", "-qffdx")
    memory.setup_worktree()
    git(code, "worktree", "add", "-q", "-b", "agent", tmp_path / "agent")
    agents = open_memory(None, code_path=tmp_path / "agent")
    assert agents.say("api", body="two").code_branch == "agent"
    assert bodies(memory, "api") == ["one", "two"]
    with pytest.raises(InputError, match="THREADGRAPH_DIR"):
        open_memory(tmp_path / "agent/threads").setup_worktree()


def test_moving_to_a_worktree_names_the_branches_that_would_overwrite_it(
    tmp_path, open_memory, notices
):
    code = new_repository(tmp_path / "code")
    memory = open_memory(code / "threads")
    memory.say("api", body="one")
    commit_all(code)
    git(code, "branch", "old")
    git(code, "rm", "-rq", "--cached", "threads")
    git(code, "commit", "-qm", "untrack")
    memory.setup_worktree()
    assert "still track the threads: old." in notices[-1]


def test_the_code_s_ignore_rules_keep_no_record_out_of_git(tmp_path, open_memory, mirror_format):
    memory, _ = set_up("with the code", tmp_path, open_memory)
    start_in_format(memory.threads_dir, mirror_format)
    (memory.threads_dir.parent / ".gitignore").write_text("build/\nlog/\n*.jsonl\n")
    for each in (memory, open_memory(memory.threads_dir, tenant="build")):
        each.say("build", body="one")
        each.remember("It happened.")
        each.build(skip_embeddings=True)
    memory.sync(git=True)
    records = {
        name for name in mirror_files(memory.threads_dir) if mirror_format == 1 or "log/" in name
    }
    assert len(records) >= 8
    assert records <= {*git(memory.threads_dir, "ls-files").splitlines()}


def test_a_lost_race_is_tried_again(tmp_path, open_memory):
    first, second = set_up("with the code", tmp_path, open_memory)
    rival = first.threads_dir.parent
    first.say("api", body="rival")
    commit_all(rival)
    hook = second.threads_dir.parent / ".git/hooks/pre-push"
    hook.write_text(f'#!/bin/sh\nrm "$0"\nunset GIT_DIR\ngit -C "{rival}" push -q\n')
    hook.chmod(0o755)
    second.say("api", body="ours")
    assert second.sync(git=True).git.pushed
    assert not hook.exists()
    first.sync(git=True)
    assert bodies(first, "api") == ["rival", "ours"]


def test_what_git_cannot_do_is_said_and_nothing_is_lost(tmp_path, open_memory):
    first, second = set_up("with the code", tmp_path, open_memory)
    one, other = first.threads_dir.parent, second.threads_dir.parent
    for clone in (one, other):
        (clone / "app.py").write_text(clone.name)
        commit_all(clone)
    git(one, "push", "-q")
    second.say("api", body="kept")
    with pytest.raises(GitError, match=r"conflict with yours in app\.py"):
        second.sync(git=True)
    assert is_clean(other)

    git(other, "remote", "set-url", "origin", tmp_path / "nowhere.git")
    second.say("api", body="also kept")
    with pytest.raises(GitError, match="committed here"):
        second.sync(git=True)
    assert git(other, "grep", "also kept", "HEAD")

    git(other, "checkout", "-q", "--detach")
    with pytest.raises(GitError, match="detached"):
        second.sync(git=True)
    with pytest.raises(InputError, match="not in a git repository"):
        open_memory(tmp_path / "loose").sync(git=True)


def test_switching_branches_loses_nothing_and_blocks_nothing(code, open_memory, mirror_format):
    memory = open_memory(start_in_format(code / "threads", mirror_format))
    memory.say("api", body="on main")
    commit_all(code)
    git(code, "checkout", "-qb", "feature")
    memory.say("api", body="on the branch", status="blocked")
    memory.say("branch-only", body="new thread, about the api thread")
    commit_all(code)

    git(code, "checkout", "-q", "main")
    assert memory.sync().held_back > 0
    assert is_clean(code)
    assert bodies(memory, "api") == ["on main"]
    assert memory.check_health().healthy
    memory.say("api", body="on main again")
    assert "on the branch" not in (code / "threads/api.md").read_text()
    commit_all(code)

    git(code, "checkout", "-q", "feature")
    memory.sync()
    assert is_clean(code)
    git(code, "checkout", "-q", "main")
    git(code, "merge", "-q", "feature", "-m", "merge")
    report = memory.sync()
    assert (report.held_back, report.set_aside) == (0, [])
    assert "on the branch" in (code / "threads/api.md").read_text()


def test_a_branch_from_before_the_threads_stays_empty_until_project(tmp_path, open_memory):
    code = new_repository(tmp_path / "code")
    memory = open_memory(code / "threads")
    memory.list()
    git(code, "checkout", "-qb", "feature")
    memory.say("api", body="on the branch")
    commit_all(code)
    git(code, "checkout", "-q", "main")
    memory.sync()
    assert is_clean(code)
    assert memory.list().threads == []
    memory.project()
    assert "on the branch" in (code / "threads/api.md").read_text()


def test_uncommitted_entries_come_back_after_a_hard_reset(code, open_memory, mirror_format):
    memory = open_memory(start_in_format(code / "threads", mirror_format))
    memory.say("api", body="committed")
    commit_all(code)
    memory.say("api", body="not committed")
    before = contents_of(code / "threads")
    git(code, "add", "--all")
    git(code, "reset", "-q", "--hard")
    assert memory.sync().went_out.entries == 1
    assert contents_of(code / "threads") == before


def test_no_other_command_commits_or_makes_a_worktree(tmp_path, open_memory):
    clones(tmp_path, 0)
    bare = tmp_path / "origin.git"
    git(bare, "worktree", "add", "-q", tmp_path / "linked", "main")
    before = git(bare, "for-each-ref"), git(bare, "worktree", "list")
    memory = open_memory(None, code_path=tmp_path / "linked")
    assert memory.say("api", body="b").code_branch == "main"
    for verb in (memory.sync, memory.project, memory.build, memory.consolidate):
        verb()
    assert memory.threads_dir == tmp_path / "linked/threads"
    assert (git(bare, "for-each-ref"), git(bare, "worktree", "list")) == before
    assert git(tmp_path / "linked", "diff", "--cached") == ""


def test_joining_watercoolers_branch_says_what_it_rewrites(code, open_memory, notices):
    git(code, "switch", "-q", "--orphan", "watercooler/threads")
    write_thread(code, "api", ["theirs"])
    commit_all(code)
    git(code, "switch", "-q", "main")
    memory = open_memory(code / "threads")
    memory.say("api", body="ours")
    memory.setup_worktree(branch="watercooler/threads")
    assert any("Rewriting 2 files of watercooler/threads" in notice for notice in notices)
    assert bodies(memory, "api") == ["theirs", "ours"]
    assert not (code / "threads/log").exists()


def test_a_store_of_format_1_joins_a_branch_of_format_2(tmp_path, open_memory):
    first, second = clones(tmp_path, 2)
    ours, theirs = (
        open_memory(start_in_format(first / "threads", 1)),
        open_memory(second / "threads"),
    )
    for memory, body in ((theirs, "theirs"), (ours, "ours")):
        memory.say("api", body=body)
        memory.setup_worktree()
        memory.sync(git=True)
    theirs.sync(git=True)
    assert bodies(ours, "api") == bodies(theirs, "api") == ["theirs", "ours"]
    assert "2" in (theirs.threads_dir / "graph/threadgraph.json").read_text()


def test_a_conflict_in_what_people_write_is_left_to_them(tmp_path, open_memory):
    first, second = set_up("with the code", tmp_path, open_memory)
    for number, memory in enumerate((first, second)):
        memory.say("api", body="words")
        (memory.threads_dir / "analyses").mkdir()
        (memory.threads_dir / "analyses/own.cypher").write_text(f"RETURN {number}\n")
    first.sync(git=True)
    with pytest.raises(GitError, match=r"own\.cypher"):
        second.sync(git=True)
    assert (second.threads_dir / "analyses/own.cypher").read_text() == "RETURN 1\n"
