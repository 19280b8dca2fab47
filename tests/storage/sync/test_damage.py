"""Damage is named and kept, and the rest carries on."""

import os
import resource
import shutil

import pytest

from tests.stores import (
    append,
    bodies,
    edit,
    mirror_files,
    set_aside_text,
    thread_folder,
    write_thread,
)
from threadgraph import MirrorError

ENTRIES = "graph/baseline/threads/api/entries.jsonl"
META = "graph/baseline/threads/api/meta.json"


@pytest.mark.parametrize(
    ("name", "damage", "line"),
    [
        (ENTRIES, b'{"id":"entry:torn","body":"half a li', 2),
        (ENTRIES, b'\n{"body":"caf\xe9"}\n', 3),
        (ENTRIES, b"[1, 2]\n", 2),
        (ENTRIES, b"\x00" * 64, 2),
        ("graph/events/api.jsonl", b'{"id":"event:x","type":"event","kind":"state"}\n', 2),
        (META, b"}}", 14),
    ],
)
def test_damage_is_named_and_kept_and_the_rest_syncs(memory, threads_dir, name, damage, line):
    memory.say("api", body="sound")
    before = mirror_files(threads_dir)
    append(threads_dir / name, damage)
    write_thread(threads_dir, "db", ["the rest"])
    assert bodies(memory, "api") == ["sound"]
    assert not memory.check_health().healthy

    report = memory.sync()
    assert [(a.file, a.line) for a in report.set_aside if a.is_damage] == [(name, line)]
    assert damage.strip() in set_aside_text(threads_dir)
    assert mirror_files(threads_dir).items() >= before.items()
    assert "the rest" in (threads_dir / "db.md").read_text()
    assert memory.check_health().healthy


def test_a_read_names_and_keeps_a_pages_damage(memory, threads_dir, notices):
    memory.say("api", body="sound")
    append(threads_dir / "api.md", b"\n\xff\xfe stray bytes\n")
    assert bodies(memory, "api") == ["sound"]
    assert notices[0].startswith("api.md:18: is not valid UTF-8")
    assert b"\xff\xfe stray bytes" in set_aside_text(threads_dir)


def test_an_entry_appended_after_a_torn_line_is_rescued(memory, threads_dir):
    write_thread(threads_dir, "api", ["one", "two", "three"])
    edit(threads_dir / ENTRIES, '"two","summary":""}\n', '"tw')
    assert bodies(memory, "api") == ["one", "three"]


def test_a_torn_line_is_made_good_from_the_markdown(memory, threads_dir):
    memory.say("api", title="T", body="whole text")
    memory.stop()
    shutil.rmtree(threads_dir / ".threadgraph")
    os.truncate(threads_dir / ENTRIES, 120)
    assert bodies(memory, "api") == ["whole text"]


def test_an_unreadable_file_is_left_alone_and_sync_exits_with_1(cold_cli, memory, threads_dir):
    memory.say("api", body="one")
    (threads_dir / ENTRIES).unlink()
    os.mkfifo(threads_dir / ENTRIES)
    assert f"{ENTRIES}:1: cannot be read" in cold_cli("sync", expect=1).stderr
    with pytest.raises(MirrorError, match="was saved in the graph"):
        memory.say("api", body="two")
    (threads_dir / ENTRIES).unlink()
    assert bodies(memory, "api") == ["one", "two"]
    assert '"two"' in (threads_dir / ENTRIES).read_text()


def test_a_mirror_that_cannot_be_written_says_that_the_entry_was_saved(memory, threads_dir):
    memory.say("db", body="first")
    thread_folder(threads_dir, "api").write_text("a file where the folder should be")
    with pytest.raises(MirrorError, match="was saved in the graph, so do not repeat it"):
        memory.say("api", body="saved")
    assert bodies(memory, "api") == ["saved"]
    memory.say("db", body="others carry on")
    thread_folder(threads_dir, "api").unlink()
    memory.list()
    assert "saved" in (threads_dir / "api.md").read_text()


def test_a_full_disk_leaves_the_old_files_whole(cold_cli, memory, threads_dir):
    memory.say("api", body="first")
    before = mirror_files(threads_dir)
    writer = cold_cli.start(
        *("say", "api", "--title", "T", "--body", "long " * 2000),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert b"was saved in the graph" in writer.communicate()[1]
    assert writer.returncode == 1
    assert mirror_files(threads_dir) == before
    assert len(bodies(memory, "api")) == 2
    assert "long long" in (threads_dir / "api.md").read_text()


def test_a_link_in_the_mirror_is_not_written_through(memory, threads_dir, tmp_path):
    memory.say("api", body="first")
    outside = tmp_path / "outside.txt"
    outside.write_text("private")
    (threads_dir / ".tmp_api.md").symlink_to(outside)
    (threads_dir / META).unlink()
    (threads_dir / META).symlink_to(outside)
    memory.say("api", body="second")
    assert outside.read_text() == "private"
    assert "second" in (threads_dir / "api.md").read_text()
