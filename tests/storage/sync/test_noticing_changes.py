"""A caller that stays open sees every change to the files, with or without the kernel's help."""

import os
import shutil
import sys

import pytest

from tests.stores import append, bodies, edit, entry_line, thread_folder, write_jsonl, write_thread
from threadgraph.storage.mirror import change_feed


@pytest.mark.parametrize("disk", ["local", "network"])
def test_each_kind_of_change_is_seen_by_the_next_read(memory, threads_dir, monkeypatch, disk):
    if disk == "network":
        monkeypatch.setattr(change_feed, "_LOCAL_DISKS", set())
    for number in range(25):
        write_thread(threads_dir, f"t{number}", ["first"])
    entries = thread_folder(threads_dir, "t0") / "entries.jsonl"

    def add_entry(index):
        write_jsonl(threads_dir.parent / "line", [entry_line("t0", index, "more")])
        append(entries, (threads_dir.parent / "line").read_bytes())

    def replace_folder(folder, index):
        folder.rename(threads_dir.parent / f"old{index}")
        shutil.copytree(threads_dir.parent / f"old{index}", folder)
        add_entry(index)

    def write_in_a_fork():
        if not (child := os.fork()):
            add_entry(6)
            memory._store.watcher._feed.touched()
            os._exit(0)
        os.waitpid(child, 0)

    changes = [
        lambda: add_entry(1),
        lambda: replace_folder(entries.parent, 2),
        lambda: add_entry(3),
        lambda: replace_folder(threads_dir / "graph", 4),
        lambda: add_entry(5),
        write_in_a_fork,
        lambda: write_thread(threads_dir, "new", ["b"]),
        lambda: memory.say("t1", body="ours"),
        lambda: (threads_dir / "closed").mkdir() or memory.say("t1", body="ours"),
        lambda: (threads_dir / "closed/x.md").write_text("Entry: A 2026-01-01T00:00:00Z\n\nb\n"),
    ]
    for count, change in enumerate(changes, 26):
        for _ in range(3):
            memory.list()
        change()
        assert memory.stats().entries == count


def test_an_edit_of_the_same_size_straight_after_idle_syncs_is_taken_in(memory, threads_dir):
    memory.say("api", body="aaaa")
    for old, new in (("aaaa", "bbbb"), ("bbbb", "cccc")):
        for _ in range(3):
            memory.sync()
        edit(threads_dir / "api.md", old, new)
        memory.sync()
        assert bodies(memory, "api") == [new]


@pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")
@pytest.mark.parametrize(("limit", "is_watched"), [(40_000, True), (8192, False)])
def test_many_folders_are_watched_where_the_system_allows_plenty(
    tmp_path, monkeypatch, limit, is_watched
):
    (tmp_path / "limit").write_text(f"{limit}\n")
    monkeypatch.setattr(change_feed, "_WATCH_LIMIT", tmp_path / "limit")
    feed = change_feed.ChangeFeed(tmp_path, [str(tmp_path)] * 10_000)
    feed.touched()
    (tmp_path / "new").touch()
    assert feed.touched() == ({str(tmp_path), str(tmp_path / "new")} if is_watched else None)
    feed.close()
