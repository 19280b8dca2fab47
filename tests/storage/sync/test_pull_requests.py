"""Format 2 on a host that has no merge drivers."""

import pytest

from tests.stores import (
    append,
    bodies,
    commit_all,
    edit,
    files_holding,
    git,
    is_clean,
    set_aside_text,
    turn_drivers_off,
)


@pytest.fixture
def memory(code, open_memory):
    turn_drivers_off(code)
    memory = open_memory(code / "threads")
    memory.say("api", body="top\n\nmiddle\n\nbottom", entry_id="first")
    memory.remember("The shop uses Redis.")
    memory.consolidate()
    commit_all(code)
    return memory


def segments(code, topic="api"):
    return sorted(code.glob(f"threads/log/{topic}/*.jsonl"))


def work_on_a_branch(memory, code, name, line, status):
    git(code, "checkout", "-qb", name, "main")
    memory.say("api", body=f"from {name}", entry_id=name)
    memory.say("new", body=f"The {name} uses Kafka.")
    edit(code / "threads/api.md", f"\n{line}\n", f"\n{line} by {name}\n")
    memory.link(name, "references", "first")
    memory.set_status("api", status)
    commit_all(code)
    memory.remember(f"The {name} needs ALSA.")
    memory.remember(f"Test the {name} first.", kind="procedural")
    memory.consolidate()
    memory.sync()
    commit_all(code)


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_branches_that_do_everything_in_one_thread_merge(how, memory, code, tmp_path, open_memory):
    work_on_a_branch(memory, code, "mixer", "top", "blocked")
    work_on_a_branch(memory, code, "player", "bottom", "closed")
    for name in ("mixer", "player"):
        if how == "rebase":
            git(code, "rebase", "-q", "main", name)
        git(code, "checkout", "-q", "main")
        git(code, "merge", "-q", "--squash" if how == "squash" else "--no-edit", name)
        commit_all(code)
        git(code, "branch", "-qD", name)
    git(tmp_path, "clone", "-q", code, "fresh")

    for each in (memory, open_memory(tmp_path / "fresh/threads")):
        assert each.check_health().findings == []
        merged = "top by mixer\n\nmiddle\n\nbottom by player"
        assert bodies(each, "api") == [merged, "from mixer", "from player"]
        assert each.read("api").thread.status == "CLOSED"
        assert each.cypher("MATCH ()-[r:REFERENCES]->(:Entry) RETURN count(r)").rows == [[2]]
        assert {fact.subject for fact in each.facts().facts} == {"shop", "mixer", "player"}
        for name in ("api.md", "graph/baseline/threads/api/entries.jsonl"):
            assert "from player" in (each.threads_dir / name).read_text()
        assert "ALSA" in (each.threads_dir / "tenants/default/facts.md").read_text()
        assert each.sync().set_aside == []
        assert is_clean(each.threads_dir)


def test_a_say_adds_one_file_to_read_and_one_marked_as_generated(memory, code):
    memory.say("api", title="Retry", body="Three times.\n<!-- not hidden", status="blocked")
    memory.say("api", body="And then give up.")
    git(code, "add", "--all")
    changes = [line.split() for line in git(code, "diff", "--cached", "--name-status").splitlines()]
    (how, records), (twin_how, twin) = changes
    assert (how, twin_how) == ("A", "A")
    assert git(code, "check-attr", "linguist-generated", records).endswith(": true")
    assert git(code, "check-attr", "linguist-generated", twin).endswith(": unspecified")
    for shown in ("## Retry", "> Three times.\n> &lt;!-- not hidden", "BLOCKED", "give up"):
        assert shown in (code / twin).read_text()


@pytest.mark.parametrize("seen", [["add", "--all"], ["stash", "-u"], ["checkout", "-b", "other"]])
def test_a_segment_that_git_has_seen_never_changes(seen, memory, code):
    memory.say("api", body="one")
    before = {path: path.read_bytes() for path in segments(code)}
    git(code, *seen)
    git(code, "stash", "pop", check=False)
    memory.say("api", body="two")
    assert {path: path.read_bytes() for path in before} == before
    assert bodies(memory, "api")[1:] == ["one", "two"]


def test_forgetting_empties_the_segments_of_every_clone(memory, code, tmp_path, open_memory):
    secret = memory.say("api", title="walrus", body="The walrus uses Kafka.")
    memory.say("api", body="kept")
    episode = memory.remember("The narwhal needs ALSA.")
    memory.consolidate()
    commit_all(code)
    git(tmp_path, "clone", "-q", code, "other")
    other = open_memory(tmp_path / "other/threads")
    other.list()
    edit(other.threads_dir / "api.md", "uses Kafka", "uses NATS")
    other.sync()
    commit_all(tmp_path / "other")

    memory.forget(secret.entry_id)
    memory.forget(episode.id)
    commit_all(code)
    turn_drivers_off(tmp_path / "other")
    git(tmp_path / "other", "pull", "-q", "--no-rebase", "--no-edit")
    other.sync()
    assert files_holding(tmp_path, "walrus") == files_holding(tmp_path, "narwhal") == []
    assert bodies(other, "api")[1:] == ["kept"]


def test_a_damaged_segment_is_named_and_loses_nothing(memory, code):
    (segment,) = segments(code)
    whole = segment.read_bytes()
    append(segment, '{"id":"entry:torn","body":"half a wo')
    (damage,) = memory.sync().set_aside
    assert damage.file == f"log/api/{segment.name}"
    assert b"half a wo" in set_aside_text(code / "threads")
    assert segment.read_bytes() == whole


@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n\r\n"),
        lambda data: data.rstrip(),
        lambda data: data.decode().encode("utf-16"),
    ],
    ids=["BOM", "CRLF and blank lines", "no last newline", "UTF-16"],
)
def test_a_segment_reads_alike_however_it_was_saved(save, memory, code, tmp_path, open_memory):
    git(tmp_path, "clone", "-q", code, "fresh")
    for path in tmp_path.glob("fresh/threads/log/*/*.jsonl"):
        path.write_bytes(save(path.read_bytes()))
    fresh = open_memory(tmp_path / "fresh/threads")
    assert fresh.read("api").entries == memory.read("api").entries
    assert fresh.facts().facts == memory.facts().facts
    assert fresh.check_health().findings == []
