"""Watercooler writes into the same folder. These tests change the files as it does."""

import json
import threading
import time

from tests.stores import (
    bodies,
    entry_line,
    mirror_files,
    read_jsonl,
    thread_folder,
    write_jsonl,
)
from threadgraph.values import times


def write_as_watercooler(root, topic, body=None, **changes):
    folder, now = thread_folder(root, topic), times.to_text(times.now())
    lines = read_jsonl(folder / "entries.jsonl")
    if body:
        lines.append(entry_line(topic, len(lines), body, timestamp=now))
    write_jsonl(folder / "entries.jsonl", lines)
    meta = json.loads((folder / "meta.json").read_text()) | changes | {"last_updated": now}
    (folder / "meta.json").write_text(json.dumps(meta, indent=2))
    text = f"# {topic} — Thread\nStatus: {meta['status']}\nBall: {meta['ball']}\nTopic: {topic}\n"
    text += f"Created: {lines[0]['timestamp']}\n"
    for e in lines:
        text += f"\n---\nEntry: {e['agent']} {e['timestamp']}\nRole: {e['role']}\n"
        text += (
            f"Type: {e['entry_type']}\nTitle: {e['title']}\n\n{e['body'].removesuffix(chr(10))}\n"
        )
        text += f"\n<!-- Entry-ID: {e['entry_id']} -->\n"
    (root / f"{topic}.md").write_text(text)


def test_its_entries_and_status_changes_are_taken_in(memory, threads_dir):
    quoting = "As in:\n\n---\nEntry: Codex (dev) 2099-01-01T00:00:00Z\nRole: pm\nTitle: x\n\nquoted"
    memory.say("api", body=quoting)
    write_as_watercooler(threads_dir, "api", "theirs", ball="Claude (w)")
    assert bodies(memory, "api") == [quoting, "theirs"]
    assert memory.read("api").thread.ball == "Claude (w)"

    for status in ("BLOCKED", "OPEN", "BLOCKED"):
        write_as_watercooler(threads_dir, "api", status=status)
        assert memory.read("api").thread.status == status
    memory.say("api", body="ours", status="closed")
    write_as_watercooler(threads_dir, "api", status="OPEN")
    assert memory.sync().set_aside == []
    assert memory.read("api").thread.status == "OPEN"
    assert bodies(memory, "api") == [quoting, "theirs", "ours"]


def test_a_summary_that_it_fills_in_later_is_merged(memory, threads_dir):
    memory.say("api", body="ours")
    path = thread_folder(threads_dir, "api") / "entries.jsonl"
    (line,) = read_jsonl(path)
    write_jsonl(path, [line | {"summary": "Filled in."}, line])
    memory.sync()
    assert memory.read("api").entries[0].summary == "Filled in."
    assert read_jsonl(path) == [line | {"summary": "Filled in."}]


def test_its_rewrite_of_a_hand_edited_entry_does_not_undo_the_edit(memory, threads_dir):
    memory.say("api", body="first wording")
    page = threads_dir / "api.md"
    page.write_text(page.read_text().replace("first wording", "second wording"))
    memory.sync()
    write_as_watercooler(threads_dir, "api", "theirs")
    assert memory.sync().set_aside == []
    assert bodies(memory, "api") == ["second wording", "theirs"]


def test_we_wait_for_its_lock_and_leave_none(memory, threads_dir):
    memory.say("api", body="first")
    lock, before = threads_dir / ".api.lock", mirror_files(threads_dir)
    lock.write_text("pid=1 time=now user=them cwd=/\n")
    writer = threading.Thread(target=memory.say, args=["api"], kwargs={"body": "second"})
    writer.start()
    time.sleep(0.3)
    assert mirror_files(threads_dir) == before | {lock.name: lock.read_bytes()}
    lock.unlink()
    writer.join()
    assert bodies(memory, "api") == ["first", "second"]
    assert not lock.exists()
