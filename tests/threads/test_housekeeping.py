"""Renaming, moving, editing and archiving, ids by their start, and warnings of slips."""

import shutil

import pytest

from tests import stores
from tests.stores import commit_all, git
from threadgraph import InputError


def topics(memory, **options):
    return sorted(each.topic for each in memory.list(**options).threads)


@pytest.fixture
def pair(tmp_path, open_memory):
    """Two clones that share a thread, and a function that merges them."""
    one, other = (open_memory(each / "threads") for each in stores.clones(tmp_path, 2))
    one.say("api-desing", body="The API uses Wombat.", entry_id="first", entry_type="Decision")
    one.say("notes", body="See [[api-desing]].", entry_id="mention")
    one.consolidate()

    def merge():
        for memory in (one, other, one):
            memory.sync(git=True)
        for memory in (one, other):
            assert memory.check_health().findings == []
        assert stores.mirror_files(one.threads_dir) == stores.mirror_files(other.threads_dir)

    merge()
    return one, other, merge


def test_a_write_to_the_old_name_lands_in_the_renamed_thread(pair, notices):
    one, other, merge = pair
    one.search("wombat")
    assert one.rename("api-desing", "api-design").title == "api design"
    assert "Wombat" not in git(
        one.threads_dir, "grep", "--untracked", "", "log/api-design", check=False
    )
    assert [fact.text for fact in one.facts().facts] == ["API uses Wombat"]
    other.say("api-desing", body="Meanwhile.", status="blocked")
    other.edit("first", body="The API uses Wombat. Edited.")
    merge()
    one.say("api-desing", body="Later.")
    assert "is now called api-design" in notices[-1]
    merge()
    for memory in (one, other):
        assert topics(memory) == ["api-design", "notes"]
        page = memory.read("api-desing")
        assert [each.body[-7:] for each in page.entries] == ["Edited.", "nwhile.", "Later."]
        assert page.thread.status == "BLOCKED"
        assert sorted(each.name for each in memory.threads_dir.glob("api*.md")) == ["api-design.md"]
        (hit,) = memory.search("wombat", thread_topic="api-desing", mode="keyword").results
        assert hit.entry.thread_topic == "api-design"
        assert memory.path("mention", "api-desing").paths[0].edges[0].type == "REFERENCES"
    one.say("notes", body="Supersedes [[api-desing]].", entry_type="Decision")
    assert one.read_entry("first").standing == "superseded"


def test_two_renames_and_two_moves_converge_on_the_later(pair):
    one, other, merge = pair
    for memory, name in ((one, "a"), (other, "b")):
        memory.rename("api-desing", f"api-{name}")
        memory.move("mention", f"notes-{name}")
    merge()
    for memory in (one, other):
        assert topics(memory) == ["api-b", "notes", "notes-a", "notes-b"]
        assert memory.read("api-a").thread.topic == "api-b"
        assert [e.thread_topic for e in memory.read("notes-b").entries] == ["notes-b"]
        assert memory.stats().entries == 2
    assert one.rename("api-b", "api-desing").entry_count == 1
    with pytest.raises(InputError, match="already"):
        one.rename("notes", "api-a")


def test_a_rename_belongs_to_its_branch_and_outlives_the_graph_or_the_files(pair):
    memory, root = pair[0], pair[0].threads_dir
    git(root, "checkout", "-b", "tidy")
    memory.rename("api-desing", "api-design")
    commit_all(root.parent)
    git(root, "checkout", "main")
    assert memory.say("api-desing", body="On main.").thread_topic == "api-desing"
    assert len(memory.search("wombat", mode="keyword").results) == 1
    commit_all(root.parent)
    git(root, "merge", "--no-edit", "tidy")
    assert topics(memory) == ["api-design", "notes"]
    assert stores.is_clean(root.parent)
    shutil.rmtree(root / "log")
    memory.sync()
    memory.stop()
    shutil.rmtree(root / ".threadgraph")
    assert stores.bodies(memory, "api-design") == ["The API uses Wombat.", "On main."]


@pytest.mark.embedded
@pytest.mark.parametrize("who", [0, 1], ids=["the mover", "a clone that has not heard"])
@pytest.mark.parametrize("target", ["first", "api-desing"])
def test_forgetting_reaches_the_log_that_an_entry_came_from(pair, who, target):
    pair[0].rename("api-desing", "api-design")
    pair[who].forget(target)
    pair[2]()
    for memory in pair[:2]:
        assert stores.files_holding(memory.threads_dir, "Wombat") == []


def test_a_moved_entry_can_be_edited_by_hand_and_imported(pair, open_memory, tmp_path):
    memory = pair[0]
    memory.move("fir", "notes")
    stores.edit(memory.threads_dir / "notes.md", "Wombat", "Quokka")
    memory.sync()
    copy = open_memory(tmp_path / "copy")
    copy.import_(memory.threads_dir)
    for each in (memory, copy):
        assert stores.bodies(each, "notes")[0] == "The API uses Quokka."
        assert stores.bodies(each, "api-desing") == []


def test_format_1_is_told_to_upgrade(memory, threads_dir):
    stores.start_in_format(threads_dir, 1)
    entry = memory.say("a", body="One.")
    with pytest.raises(InputError, match="upgrade"):
        memory.rename("a", "b")
    assert memory.edit(entry.entry_id, title="T").title == "T"


def test_an_edit_keeps_history_and_merges_with_one_made_meanwhile(memory):
    entry = memory.say("a", body="One.\n\nTwo.\n")
    memory.edit(entry.entry_id, body="First.\n\nTwo.\n")
    assert memory.edit(entry.entry_id, body="One.\n\nSecond.\n", base=entry.body).body == (
        "First.\n\nSecond.\n"
    )
    assert memory.read_entry(entry.entry_id, history=True).history[0].body == entry.body


def test_an_archived_thread_is_found_and_returns_with_a_new_entry(memory):
    memory.say("old", body="Wombat.", status="rejected")
    assert memory.archive("old").archived
    assert (topics(memory), topics(memory, archived=True)) == ([], ["old"])
    assert memory.inbox().threads == []
    assert memory.search("wombat").results[0].entry.standing == "rejected"
    memory.say("old", body="Again.")
    assert topics(memory) == ["old"]


def test_an_id_is_known_by_a_start_that_is_its_own(memory):
    for entry_id in ("01ABCD1", "01ABCE2", "cache-1"):
        memory.say("cache", body=entry_id, entry_id=entry_id)
    assert memory.read_entry("01abcd").body == "01ABCD1"
    assert memory.link("01ABCE", "supersedes", "01ABCD").target == "entry:01ABCD1"
    assert memory.related("01ABCE").node.id == "entry:01ABCE2"
    with pytest.raises(InputError, match="01ABCD1, 01ABCE2"):
        memory.forget("01ABC")
    assert "the thread cache" in memory.forget("cache", yes=False).note


@pytest.mark.parametrize(
    ("first", "second", "options", "warning"),
    [
        ("api-design", "api-desing", {}, "one called api-design"),
        ("caching", "cachng", {}, "one called caching"),
        ("C++ style", "C# style", {}, "went into the thread C-style ('C++ style')"),
        ("a", "a", {"status": "clsoed"}, "Did you mean CLOSED?"),
        ("a", "a", {"entry_type": "Decison"}, "Did you mean Decision?"),
        ("C++ style", "c++ style", {}, None),
        ("sprint-1", "sprint-2", {"status": "in review", "entry_type": "Question"}, None),
        ("plan-a", "plan-b", {"status": "rejected"}, None),
    ],
)
def test_a_slip_gets_a_warning(memory, notices, first, second, options, warning):
    memory.say(first, body="One.")
    memory.say(second, body="Two.", **options)
    assert [warning in each for each in notices] == [True] * bool(warning)


def test_a_person_is_named_by_git_and_keeps_an_old_ball(memory, cold_cli):
    assert memory.say("old", body="From a program.").agent == "Team (dev)"
    assert cold_cli.json("say", "new", "--title", "T", "--body", "Mine.")["agent"] == "Test (dev)"
    memory.say("given", body="Yours.", agent="Bob (bob)", ball="Test (bob)")
    assert [each["topic"] for each in cold_cli.json("inbox")["threads"]] == ["given", "new", "old"]


def test_a_typed_entry_is_no_edit_of_a_like_one_that_was_moved_away(memory, threads_dir):
    memory.say("api", body="The start.")

    def type_in(words):
        stores.append(threads_dir / "api.md", f"\n---\nEntry: Ada\nTitle: Port\n\n{words}\n")
        memory.sync()

    type_in("The port is 80.")
    memory.move(memory.read("api").entries[-1].entry_id, "ops")
    type_in("The port is 81.")
    assert stores.bodies(memory, "ops") == ["The port is 80."]
    assert stores.bodies(memory, "api") == ["The start.", "The port is 81."]
