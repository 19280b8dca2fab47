"""What follows from a private conversation stays as private as its words."""

import shutil

import pytest

from tests.stores import mirror_files, write_jsonl

pytestmark = pytest.mark.embedded


@pytest.fixture
def chat(memory, tmp_path):
    said = "The PUMP uses DIESEL. The otter uses Redis. Mail noor@shop.test about app.py."
    turn = {"type": "user", "sessionId": "s", "parentUuid": None, "timestamp": "2025-01-01T00:00Z"}
    write_jsonl(tmp_path / "chat.jsonl", [turn | {"message": {"role": "user", "content": said}}])
    memory.import_(tmp_path / "chat.jsonl")
    memory.consolidate()
    return memory.search("otter").results[0].entry


def test_an_export_is_as_it_would_be_without_the_conversation(memory, chat, open_memory, tmp_path):
    other = open_memory(tmp_path / "other")
    memory.say("pump", body="The pump uses diesel. See app.py.")
    other.import_(memory.threads_dir)
    for each in (memory, other):
        each.consolidate()
    for part in ({}, {"around": "file:app.py", "depth": 0}, {"around": "app.py", "limit": 2}):
        assert memory.export(**part) == other.export(**part)
    assert "DIESEL" in memory.export(private=True)


def test_a_private_fact_is_retracted_privately_and_for_good(memory, chat, threads_dir):
    before = mirror_files(threads_dir)
    memory.retract("otter uses Redis")
    after = mirror_files(threads_dir)
    assert [name for name in after if after[name] != before.get(name)] == [
        ".private/default/retractions.jsonl"
    ]
    memory.stop()
    shutil.rmtree(threads_dir / ".threadgraph")
    assert [each.status for each in memory.facts("otter", retired=True).facts] == ["retracted"]
    assert memory.retract("otter uses Redis", undo=True).status == "current"


def test_a_shared_turn_has_no_address(memory, chat):
    assert "Mail [address] about" in memory.share(chat.entry_id, "notes").body
