"""Git ignores the pages, yet what is typed into one outlasts a branch switch and `git clean`."""

import pytest

from tests.running import wait_until
from tests.stores import append, bodies, commit_all, edit, git, is_clean

TYPED = "\n---\nEntry: Noor\nTitle: Second thoughts\n\nThe heron objects.\n"


@pytest.fixture
def memory(code, open_memory):
    """On the branch `feature`, which has one entry more than main."""
    memory = open_memory(code / "threads")
    memory.say("api", body="Keys last a day.")
    commit_all(code)
    git(code, "switch", "-qc", "feature")
    memory.say("api", body="Tokens last an hour.")
    commit_all(code)
    return memory


def logged(code):
    return b"".join(path.read_bytes() for path in code.glob("threads/log/*/*.jsonl")).decode()


@pytest.mark.parametrize(
    "command",
    [
        lambda memory: memory.search("keys"),
        lambda memory: memory.say("another", body="b"),
        lambda memory: memory.remember("An episode."),
        lambda memory: memory.pause(),
        lambda memory: memory.stop(),
    ],
    ids=["search", "say elsewhere", "remember", "pause", "stop"],
)
def test_any_command_saves_an_edit(memory, code, command):
    edit(code / "threads/api.md", "a day", "a week")
    command(memory)
    assert "a week" in logged(code)


@pytest.mark.parametrize("cleaning", ["-fdX", "-fd", "-fdx"])
def test_a_saved_edit_outlasts_git_clean(memory, code, cleaning):
    append(code / "threads/api.md", TYPED)
    memory.list()
    git(code, "clean", "-q", cleaning)
    assert bodies(memory, "api")[2:] == ["The heron objects."]
    commit_all(code)
    memory.list()
    assert list(code.glob(".git/threadgraph-edits/*/*/*")) == []


def test_a_new_page_and_another_tools_record_are_saved(memory, code):
    (code / "threads/ideas.md").write_text(f"# ideas — Thread\nStatus: OPEN\n{TYPED}")
    line = '{"id":"entry:w","type":"entry","entry_id":"w","timestamp":"2026-03-01","body":"Otter"}'
    append(code / "threads/graph/baseline/threads/api/entries.jsonl", f"{line}\n")
    memory.list()
    assert "heron" in logged(code)
    assert "Otter" in logged(code)


def test_an_edit_stays_with_the_branch_where_it_was_typed(memory, code, notices):
    edit(code / "threads/api.md", "a day", "a week")
    edit(code / "threads/api.md", "an hour", "a minute")
    append(code / "threads/api.md", TYPED)
    git(code, "switch", "-q", "main")
    assert bodies(memory, "api") == ["Keys last a day."]
    assert notices == ["api was edited on the branch feature, which gets the edit on checkout."]
    assert is_clean(code)

    git(code, "clean", "-qfdx")
    git(code, "switch", "-q", "feature")
    typed = ["Keys last a week.", "Tokens last a minute.", "The heron objects."]
    assert bodies(memory, "api") == typed
    assert "a minute" in logged(code)


def test_an_edit_that_was_committed_on_the_wrong_branch_is_on_its_own_too(memory, code):
    edit(code / "threads/api.md", "an hour", "a minute")
    memory.list()
    git(code, "switch", "-q", "main")
    commit_all(code)
    git(code, "switch", "-q", "feature")
    assert bodies(memory, "api")[1] == "Tokens last a minute."


def test_an_edit_comes_along_to_a_new_branch(memory, code):
    edit(code / "threads/api.md", "a day", "a week")
    git(code, "switch", "-qc", "fix")
    assert bodies(memory, "api")[0] == "Keys last a week."


def test_an_edit_is_not_lost_with_its_merged_branch(memory, code):
    edit(code / "threads/api.md", "an hour", "a minute")
    git(code, "switch", "-q", "main")
    memory.list()
    git(code, "merge", "-q", "feature")
    git(code, "branch", "-qd", "feature")
    assert bodies(memory, "api")[1] == "Tokens last a minute."


def test_forget_reaches_an_edit_that_waits_for_its_branch(memory, code):
    edit(code / "threads/api.md", "a day", "a heron's life")
    git(code, "switch", "-q", "main")
    first = memory.read("api").entries[0]
    (backup,) = code.glob(".git/threadgraph-edits/*/*/*")
    assert "heron" in backup.read_text()
    memory.forget(first.entry_id)
    assert not backup.exists()


def test_the_daemon_saves_an_edit(code, open_memory, monkeypatch):
    monkeypatch.delenv("THREADGRAPH_BACKGROUND")
    memory = open_memory(code / "threads")
    for topic in ("api", "db"):
        memory.say(topic, body="Keys last a day.")
    append(code / "threads/db.md", "Half a thou")
    edit(code / "threads/api.md", "a day", "a week")
    wait_until(lambda: "a week" in logged(code))
    # Nobody would hear that this was set aside, so it waits for a command.
    assert (code / "threads/db.md").read_text().endswith("Half a thou")
