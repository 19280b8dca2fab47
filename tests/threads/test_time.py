"""One wrong date stays one wrong date."""

import pytest

from tests.stores import append, bodies, edit, write_thread
from threadgraph.values import times

FUTURE = "2062-03-01T10:00:00Z"


def is_now(timestamp):
    return abs(times.parse(timestamp) - times.now()) < times.DAY


def typed(memory, threads_dir, monkeypatch):
    memory.say("api", body="first")
    append(threads_dir / "api.md", f"\n---\nEntry: Bob {FUTURE}\nTitle: T\n\nwrong\n")
    memory.sync()


def imported(memory, threads_dir, monkeypatch):
    write_thread(threads_dir, "api", ["first", {"body": "wrong", "timestamp": FUTURE}])


def by_a_wrong_clock(memory, threads_dir, monkeypatch):
    memory.say("api", body="first")
    with monkeypatch.context() as patched:
        patched.setattr(times, "now", lambda: times.parse(FUTURE))
        memory.say("api", body="wrong", status="blocked")


@pytest.mark.parametrize("misdate", [typed, imported, by_a_wrong_clock])
def test_later_entries_keep_their_time_and_it_can_be_corrected(
    misdate, memory, threads_dir, monkeypatch
):
    misdate(memory, threads_dir, monkeypatch)
    assert is_now(memory.say("api", body="next", status="closed").timestamp)
    assert is_now(memory.say("api", body="last").timestamp)
    assert bodies(memory, "api") == ["first", "wrong", "next", "last"]
    assert memory.read("api").thread.status == "CLOSED"
    assert any("2062-03-01" in note for note in memory.check_health().notes)

    edit(threads_dir / "api.md", FUTURE, "2026-03-01T10:00:05Z")
    assert memory.sync().set_aside == []
    page = memory.read("api")
    assert [entry.body for entry in page.entries] == ["first", "wrong", "next", "last"]
    assert page.entries[1].timestamp.startswith("2026-03-01T10:00:05")
    assert is_now(page.thread.last_updated)
    assert not any("2062" in note for note in memory.check_health().notes)
