"""Two clones write to one thread, and stock git merges them."""

import json
import random
import shutil

import pytest

from tests.stores import (
    append,
    bodies,
    clones,
    commit_all,
    contents_of,
    edit,
    git,
    mirror_files,
    set_aside_text,
    start_in_format,
    thread_folder,
)

markdown_in_git = pytest.mark.parametrize("mirror_format", [1])
COMMON = "Spec: planner\n\nThe same middle.\n\n"


@pytest.fixture
def pair(tmp_path, open_memory, mirror_format):
    """Two clones that share one entry."""
    one, other = clones(tmp_path, 2)
    start_in_format(one / "threads", mirror_format)
    memories = [open_memory(clone / "threads") for clone in (one, other)]
    memories[0].say("api", title="Start", body="start", entry_id="start")
    push(one)
    git(other, "pull", "-q")
    memories[1].list()
    return one, other, *memories


def push(clone):
    commit_all(clone)
    git(clone, "push", "-q")


def pull(clone, how):
    commit_all(clone)
    if how in ("merge", "rebase"):
        git(clone, "pull", "-q", "--rebase" if how == "rebase" else "--no-rebase")
        return
    # As on a host that ignores .gitattributes, whose conflicts someone commits as they are.
    (clone / ".git/info/attributes").write_text("* merge=text\n")
    git(clone, "-c", f"merge.conflictStyle={how.split()[1]}", "pull", "--no-rebase", check=False)
    has_segments = (clone / "threads/log").exists()
    assert ("<<<<<<<" in (clone / "threads/api.md").read_text()) != has_segments
    commit_all(clone)


def settle(pair, how):
    one, other, first, second = pair
    push(one)
    pull(other, how)
    reports = [second.sync()]
    push(other)
    git(one, "pull", "-q")
    reports.append(first.sync())
    assert mirror_files(one / "threads") == mirror_files(other / "threads")
    assert git(one, "status", "--porcelain") == ""
    assert first.check_health().healthy
    return reports


WAYS = ["merge", "rebase", "markers merge", "markers diff3"]


@pytest.mark.parametrize("how", WAYS)
def test_both_clones_end_with_every_entry_and_the_same_bytes(pair, how):
    _, other, first, second = pair
    first.say("api", title="Note", body=f"{COMMON}one", status="blocked", agent="Codex")
    second.say("api", title="Note", body=f"{COMMON}two", agent="Claude")
    first.say("api", title="Note", body=f"three\n{COMMON}")
    second.set_status("api", "closed")
    first.say("new", body="in one")
    second.say("new", body="in the other")
    assert [report.set_aside for report in settle(pair, how)] == [[], []]

    for memory in (first, second):
        assert bodies(memory, "api") == [
            "start",
            f"{COMMON}one",
            f"{COMMON}two",
            f"three\n{COMMON}",
        ]
        assert bodies(memory, "new") == ["in one", "in the other"]
        assert memory.read("api").thread.status == "CLOSED"
    events = (other / "threads/graph/events/api.jsonl").read_text()
    assert "hand edit" not in events
    assert "meta.json" not in events


@markdown_in_git
def test_a_committed_conflict_that_conflicts_again_is_still_read(pair):
    one, _, first, _ = pair
    paths = [one / "threads/api.md", thread_folder(one / "threads", "api") / "meta.json"]
    versions = [[path.read_text() for path in paths]]
    for status in ("blocked", "closed"):
        first.set_status("api", status)
        versions.append([path.read_text() for path in paths])
    for path, a, b, c in zip(paths, *versions, strict=True):
        start, end = ("{\n", "}\n") if path.suffix == ".json" else ("", "")
        a, b, c = (each.removeprefix(start).removesuffix(end) for each in (a, b, c))
        inner = f"<<<<<<< HEAD\n{b}=======\n{c}>>>>>>> two\n"
        path.write_text(f"{start}<<<<<<< HEAD\n{a}=======\n{inner}>>>>>>> three\n{end}")
    assert first.sync().set_aside == []
    assert (first.read("api").thread.status, bodies(first, "api")) == ("CLOSED", ["start"])


def test_a_pull_needs_no_further_step_and_leaves_git_quiet(pair):
    one, other, first, second = pair
    first.say("api", body="one", status="blocked")
    second.say("api", body="two", status="closed")
    push(one)
    pull(other, "merge")
    assert json.loads((thread_folder(other / "threads", "api") / "meta.json").read_text())
    assert bodies(second, "api") == ["start", "one", "two"]
    assert second.search("one", mode="keyword").total == 1
    assert second.check_health().findings == []
    assert git(other, "status", "--porcelain") == ""


@markdown_in_git
@pytest.mark.parametrize("how", WAYS[:3])
def test_edits_that_were_committed_without_a_sync_are_not_lost(pair, how):
    one, other, first, second = pair
    edit(one / "threads/api.md", "\nstart\n", "\nEdited in one.\n")
    append(one / "threads/api.md", "\n---\nEntry: Team\nTitle: Typed\n\nTyped in one.\n")
    second.say("api", body="two")
    settle(pair, how)
    kept = "\n".join(bodies(first, "api")) + set_aside_text(other / "threads").decode()
    assert "Edited in one." in kept
    assert "Typed in one." in kept
    assert "two" in bodies(first, "api")


@markdown_in_git
def test_entries_typed_in_two_clones_stay_two(pair):
    one, other, first, second = pair
    for clone in (one, other):
        typed = f"\n---\nEntry: {clone.name}\nTitle: By {clone.name}\n\nIn {clone.name}.\n"
        append(clone / "threads/api.md", typed)
    push(one)
    pull(other, "merge")
    assert "typed in two clones" in second.sync().set_aside[0].reason
    for memory in (second, first, second):
        assert memory.sync(git=True).set_aside == []
        assert sorted(bodies(memory, "api")) == ["In clone0.", "In clone1.", "start"]


@markdown_in_git
def test_an_edit_to_a_merged_file_is_set_aside_with_the_reason(pair):
    one, other, first, second = pair
    first.say("api", body="one")
    second.say("api", body="two")
    push(one)
    pull(other, "merge")
    edit(other / "threads/api.md", "\nstart\n", "\nEdited.\n")
    (aside,) = second.sync().set_aside
    assert "git merged this file" in aside.reason


def test_a_clone_that_converts_line_ends_stays_clean(pair, tmp_path, open_memory):
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", "origin.git", "windows")
    open_memory(tmp_path / "windows/threads").sync()
    assert git(tmp_path / "windows", "status", "--porcelain") == ""
    assert (
        mirror_files(tmp_path / "windows/threads")["api.md"]
        == (pair[0] / "threads/api.md").read_bytes()
    )


def test_two_edits_of_one_entry_keep_both_wordings(pair):
    one, other, first, second = pair
    for clone, memory in ((one, first), (other, second)):
        edit(clone / "threads/api.md", "\nstart\n", f"\nBy {clone.name}.\n")
        memory.sync()
    for report in settle(pair, "merge"):
        assert ["changed the same lines" in each.reason for each in report.set_aside] == [True]
    history = first.read_entry("start", history=True).history
    assert [version.body for version in history] == ["start", "By clone0.", "By clone1."]


def test_edits_of_different_lines_of_one_entry_both_stand(pair):
    one, other, first, second = pair
    first.say("api", body="Deploy on Monday.\n\nThe budget is 10k.", entry_id="plan")
    settle(pair, "merge")
    edit(one / "threads/api.md", "Monday", "Friday")
    edit(other / "threads/api.md", "10k.", "20k.\nIt is final.")
    for memory in (first, second):
        memory.sync()
    assert [report.set_aside for report in settle(pair, "merge")] == [[], []]
    assert first.read_entry("plan").body == "Deploy on Friday.\n\nThe budget is 20k.\nIt is final."
    assert first.search("monday", mode="keyword").results == []


def test_one_thread_started_in_two_spellings_is_one_thread(pair):
    _, _, first, second = pair
    first.say("Cache", body="upper")
    second.say("cache", body="lower")
    for memory in (first, second, first):
        memory.sync(git=True)
    pages = [path.read_text() for clone in pair[:2] for path in clone.glob("threads/?ache.md")]
    assert pages[1:] == pages[:-1] != []
    assert bodies(first, "CACHE") == bodies(second, "CACHE") == ["upper", "lower"]
    assert second.stats().threads == 2


def test_order_and_repetition_of_lines_make_no_difference(memory, open_memory, tmp_path):
    for number in range(6):
        memory.say("api", body=f"entry {number}", status=f"s{number}")
    copy = tmp_path / "copy"
    shutil.copytree(memory.threads_dir, copy, ignore=shutil.ignore_patterns(".threadgraph"))
    for path in copy.rglob("*.jsonl"):
        lines = path.read_text().splitlines(keepends=True) * 2
        random.Random(1).shuffle(lines)
        path.write_text("".join(lines))
    open_memory(copy).sync()
    assert contents_of(copy) == contents_of(memory.threads_dir)


def test_an_old_mirror_never_overwrites_newer_state(memory, threads_dir):
    memory.say("api", body="first")
    yesterday = mirror_files(threads_dir)
    memory.say("api", body="second", status="closed")
    today = contents_of(threads_dir)
    for name, data in yesterday.items():
        (threads_dir / name).write_bytes(data)
    assert memory.read("api").thread.status == "CLOSED"
    assert memory.sync().set_aside == []
    assert contents_of(threads_dir) == today
