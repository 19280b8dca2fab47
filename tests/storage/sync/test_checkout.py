"""What holds in a checkout comes from its own records, whatever other branches did."""

import pytest

from tests.stores import bodies, commit_all, files_holding, git, is_clean, set_aside_text

FIRST = "The shop uses Redis."


def is_in_a_file_for_git(code, word):
    return bool(git(code, "grep", "--untracked", "-l", word, "--", "*.jsonl", check=False))


def spike(memory, code):
    git(code, "checkout", "-qb", "spike")
    text = "The shop no longer uses Redis. The shop uses Kafka."
    memory.say("api", title="Cache", body=text, entry_id="spiked", status="closed", ball="Zed")
    memory.link("spiked", "supersedes", "first")
    memory.say("only-there", body="A new thread.")
    memory.remember("The mixer needs ALSA.")
    memory.consolidate()
    memory.sync()
    commit_all(code)
    git(code, "checkout", "-q", "main")


def test_another_branch_changes_nothing_here(on_main, code):
    on_main.consolidate()
    on_main.sync()
    commit_all(code)
    before = on_main.read("api"), on_main.list(), on_main.facts().facts
    spike(on_main, code)
    assert on_main.read("api") == before[0]
    assert (on_main.list(), on_main.facts().facts) == before[1:]
    assert on_main.recall("mixer ALSA").items == []
    assert on_main.check_health().healthy
    assert on_main.sync().held_back > 0
    assert is_clean(code)

    git(code, "merge", "-q", "spike")
    assert on_main.read("api").thread.status == "CLOSED"
    assert {fact.object for fact in on_main.facts().facts} >= {"Kafka", "ALSA"}
    assert on_main.read_entry("spiked").standing == "current"


def test_its_entries_are_found_marked_and_ranked_lower(on_main, code, cold_cli):
    spike(on_main, code)
    hits = on_main.search("shop uses Redis Kafka cache").results
    assert [(hit.entry.entry_id, hit.entry.standing) for hit in hits if hit.entry] == [
        ("first", "current"),
        ("spiked", "unmerged"),
    ]
    for command in (["search", "Kafka"], ["read-entry", "spiked"]):
        assert "Unmerged" in cold_cli(*command, cwd=code).stdout


def test_a_write_that_another_branch_also_made_is_in_this_ones_files(on_main, code):
    def write():
        on_main.say("api", body="walrus", entry_id="same")
        on_main.link("same", "supersedes", "first")
        on_main.set_status("api", "blocked")
        on_main.init_thread("plan")
        on_main.remember("Feed the narwhal.", kind="procedural")

    git(code, "checkout", "-qb", "other")
    write()
    commit_all(code)
    git(code, "checkout", "-q", "main")
    write()
    for word in ("walrus", "supersedes", "BLOCKED", "plan", "narwhal"):
        assert is_in_a_file_for_git(code, word)


def test_an_entry_written_during_an_aborted_rebase_comes_back(on_main, code):
    for branch in (["-b", "feature"], ["main"]):
        git(code, "checkout", "-q", *branch)
        (code / "app.py").write_text(branch[-1])
        commit_all(code)
    git(code, "rebase", "main", "feature", check=False)
    on_main.say("api", body="walrus")
    git(code, "add", "threads")
    git(code, "rebase", "--abort")
    assert not on_main.check_health().healthy
    on_main.sync()
    assert is_in_a_file_for_git(code, "walrus")
    assert bodies(on_main, "api") == [FIRST, "walrus"]
    assert on_main.check_health().healthy


def assert_is_rescued(memory, code):
    (finding,) = memory.check_health().findings
    assert "no file or commit holds" in finding.problem
    memory.sync()
    assert b"walrus" in set_aside_text(code / "threads")
    assert bodies(memory, "api") == [FIRST]
    assert is_clean(code)
    memory.project("api")
    assert bodies(memory, "api") == [FIRST, "walrus"]
    assert is_in_a_file_for_git(code, "walrus")


def test_an_entry_of_a_deleted_branch_is_a_finding(on_main, code):
    git(code, "checkout", "-qb", "spike")
    on_main.say("api", body="walrus")
    commit_all(code)
    git(code, "checkout", "-q", "main")
    assert on_main.check_health().healthy
    git(code, "branch", "-qD", "spike")
    assert_is_rescued(on_main, code)


def test_an_entry_left_on_a_detached_head_is_a_finding(on_main, code):
    git(code, "checkout", "-q", "--detach")
    on_main.say("api", body="walrus")
    commit_all(code)
    git(code, "checkout", "-q", "main")
    assert_is_rescued(on_main, code)


def test_a_stashed_entry_waits_in_the_stash(on_main, code):
    on_main.say("api", body="walrus", status="closed")
    git(code, "stash", "-qu")
    assert (bodies(on_main, "api"), on_main.read("api").thread.status) == ([FIRST], "OPEN")
    assert on_main.check_health().healthy
    on_main.sync()
    assert is_clean(code)
    git(code, "stash", "pop", "-q")
    assert bodies(on_main, "api") == [FIRST, "walrus"]

    git(code, "stash", "-qu")
    on_main.sync()
    git(code, "stash", "drop", "-q")
    assert not on_main.check_health().healthy
    on_main.sync()
    assert is_in_a_file_for_git(code, "walrus")


def test_text_that_is_forgotten_on_one_branch_leaves_the_others(on_main, code):
    on_main.say("api", body="walrus", entry_id="secret")
    commit_all(code)
    git(code, "checkout", "-qb", "other")
    on_main.forget("secret")
    commit_all(code)
    git(code, "checkout", "-q", "main")
    assert bodies(on_main, "api") == [FIRST]
    on_main.sync()
    assert files_holding(code, "walrus") == []


@pytest.mark.parametrize("mirror_format", [1])
def test_a_graph_of_the_first_release_is_corrected_by_a_read(
    on_main, code, monkeypatch, open_memory
):
    with monkeypatch.context() as as_released:
        as_released.setattr(on_main._workspace.store, "has_own_graph", False)
        spike(on_main, code)
        assert on_main.read("api").thread.status == "CLOSED"
        on_main._workspace.graph.note_schema(1)
    (thread,) = open_memory(code / "threads").list().threads
    assert (thread.topic, thread.status) == ("api", "OPEN")
