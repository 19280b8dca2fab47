"""A large store with no index is searched by a scan, while the background builds the index."""

import pytest

from tests.running import wait_until
from tests.search.conftest import ids
from tests.stores import write_thread
from threadgraph.search import index, scan

pytestmark = pytest.mark.embedded

BODIES = ["We retry the UPLOAD twice.", "A café was built.", *["The upload is slow."] * 70]


@pytest.fixture
def memory(open_memory, threads_dir, monkeypatch):
    monkeypatch.setattr(index, "WORTH_THE_WAIT", 10)
    monkeypatch.setattr(scan, "_MOST_ENTRIES", 5)
    monkeypatch.delenv("THREADGRAPH_BACKGROUND")
    write_thread(threads_dir, "notes", BODIES)
    return open_memory()


def is_scanned(notices):
    return "still being built" in "".join(notices.pop() for _ in list(notices))


def test_it_says_so_and_ends_when_the_index_is_there(memory, notices):
    newer = memory.say("later", body="No more of that.")
    memory.link(newer.entry_id, "supersedes", "notes-0")
    found = memory.search("upload retries")
    assert (found.mode, found.total, is_scanned(notices)) == ("keyword", 5, True)
    first = found.results[0].entry
    assert (first.body, first.standing) == (BODIES[0], "superseded")
    wait_until(lambda: memory.search("upload retries") and not is_scanned(notices))
    assert memory.search("upload retries").total == 10


def test_the_word_is_found_as_it_was_typed(memory, notices):
    assert (ids(memory.search("built")), is_scanned(notices)) == (["notes-1"], True)


@pytest.mark.parametrize("asked", [{"query": "build"}, {"query": "built", "role": "planner"}])
def test_what_a_scan_cannot_answer_waits_for_the_index(memory, notices, asked):
    assert ids(memory.search(**asked))[0] == "notes-1"
    assert not is_scanned(notices)


def test_with_the_background_paused_the_search_builds_it(memory, notices):
    memory.pause()
    assert memory.search("upload").total == 10
    assert not is_scanned(notices)
