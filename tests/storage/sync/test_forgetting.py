"""Forgotten text leaves every file, and stays gone."""

import json
import shutil

import pytest

from tests.stores import (
    append,
    bodies,
    clones,
    commit_all,
    edit,
    entry_line,
    files_holding,
    git,
    mirror_files,
    read_jsonl,
    thread_folder,
    write_jsonl,
    write_thread,
)
from threadgraph import InputError, NotFoundError

WORD = "zyxquux"
SECRET = f"The {WORD} service uses Redis, as in the db thread.\n\nSee `{WORD}/app.py`."


@pytest.mark.embedded
def test_an_entry_leaves_graph_mirror_summaries_facts_caches_and_log(with_model, memory):
    root = memory.threads_dir
    memory.say("db", body="The shop uses Postgres.")
    doomed = memory.say("api", title=f"About {WORD}", body=SECRET, entry_type="Decision")
    memory.say("api", body=f"Kept. It follows [[{doomed.entry_id}]].")
    edit(root / "api.md", "uses Redis", "uses Valkey")
    append(thread_folder(root, "api") / "entries.jsonl", f'{{"id":"{doomed.id}","body":"The {WORD}')
    memory.build()
    memory.consolidate()
    assert memory.search(WORD).results[0].entry.id == doomed.id
    assert memory.facts(f"{WORD} service").facts
    assert len(files_holding(root, WORD)) > 6

    assert "Git history" in memory.forget(doomed.entry_id).note
    assert files_holding(root, WORD) == []
    vectors = read_jsonl(root / "graph/baseline/search-index.jsonl")
    assert len({line["entry_id"] for line in vectors} - {doomed.entry_id}) == len(vectors) == 2
    assert WORD not in str(memory.cypher("MATCH (n) RETURN properties(n)").rows)
    assert memory.search(WORD, mode="keyword").total == 0
    assert [entry.index for entry in memory.read("api").entries] == [0]
    assert [fact.object for fact in memory.facts().facts] == ["Postgres"]
    assert memory.check_health().healthy


@pytest.mark.embedded
def test_a_fact_goes_with_its_source_after_a_restart(memory):
    doomed = memory.say("api", body=SECRET)
    memory.consolidate()
    memory._workspace.graph.rewrite_log()
    memory.stop()
    memory.forget(doomed.entry_id)
    assert WORD not in str(memory.cypher("MATCH (n) RETURN properties(n)").rows)


def test_a_thread_goes_whole_and_its_topic_can_be_used_again(memory, threads_dir):
    memory.init_thread("api", title=f"About {WORD}")
    memory.say("api", body=SECRET)
    memory.say("db", body="As in the api thread.")
    assert "entries (1)" in memory.forget("api", yes=False).note
    assert bodies(memory, "api") == [SECRET]
    memory.forget("thread:api")
    assert files_holding(threads_dir, WORD) == []
    with pytest.raises(NotFoundError):
        memory.read("api")
    memory.say("api", body="afresh")
    assert (bodies(memory, "api"), memory.read("api").thread.title) == (["afresh"], "api")
    assert memory.check_health().healthy


@pytest.mark.parametrize("target", ["doomed", "thread:api"])
@pytest.mark.parametrize("attribute", ["union", "text"])
def test_a_stale_clone_does_not_bring_it_back(tmp_path, open_memory, target, attribute):
    one, other = clones(tmp_path, 2)
    first, second = (open_memory(clone / "threads") for clone in (one, other))
    first.say("api", title=f"About {WORD}", body=SECRET, entry_id="doomed")
    for memory in (first, second):
        memory.sync(git=True)
    first.forget(target)
    first.sync(git=True)
    second.say("api", body="written meanwhile")
    commit_all(other)
    (other / ".git/info/attributes").write_text(
        f"*.jsonl merge={attribute}\n*.md merge={attribute}"
    )
    git(other, "pull", "--no-rebase", check=False)
    commit_all(other)
    assert bodies(second, "api") == ["written meanwhile"]

    for memory in (second, first, second):
        memory.sync(git=True)
    assert mirror_files(first.threads_dir) == mirror_files(second.threads_dir)
    assert files_holding(one, WORD) == files_holding(other, WORD) == []
    assert bodies(first, "api") == ["written meanwhile"]


def test_an_edit_that_the_forgetter_never_saw_goes_too(tmp_path, open_memory):
    first, second = (open_memory(clone / "threads") for clone in clones(tmp_path, 2))
    first.say("api", body="start", entry_id="doomed")
    for memory in (first, second):
        memory.sync(git=True)
    edit(second.threads_dir / "api.md", "\nstart\n", f"\nstart\n{WORD}\n")
    second.sync(git=True)
    first.say("api", body="start\nkept")
    first.forget("doomed")
    assert first.sync(git=True).set_aside == []
    assert files_holding(first.threads_dir, WORD) == []


def test_forgetting_the_only_entry_leaves_nothing_for_git_to_dispute(tmp_path, open_memory):
    one, other = clones(tmp_path, 2)
    first, second = (open_memory(clone / "threads") for clone in (one, other))
    first.say("api", body=SECRET, entry_id="doomed")
    first.consolidate()
    for memory in (first, second):
        memory.sync(git=True)
    first.forget("doomed")
    first.sync(git=True)
    second.say("api", body="The shop uses Postgres.")
    second.consolidate()
    commit_all(other)
    git(other, "pull", "--no-rebase")
    second.sync()
    assert files_holding(other, WORD) == []


def test_old_files_of_any_form_do_not_bring_it_back(memory, threads_dir):
    write_thread(threads_dir, "api", [SECRET, "kept"], summary=f"On {WORD}.")
    nodes = [{"type": "thread", "topic": "api", "summary": WORD}, entry_line("api", 0, SECRET)]
    write_jsonl(threads_dir / "graph/baseline/nodes.jsonl", nodes)
    memory.sync()
    old = mirror_files(threads_dir)
    memory.forget("api-0")
    assert files_holding(threads_dir, WORD) == []
    for name, data in old.items():
        (threads_dir / name).write_bytes(data)
    memory.sync()
    assert files_holding(threads_dir, WORD) == []

    memory.stop()
    shutil.rmtree(threads_dir / ".threadgraph")
    without_ids = old["api.md"].split(b"<!-- Entry-ID")[0].replace(b"<!-- threadgraph", b"x")
    (threads_dir / "api.md").write_bytes(without_ids)
    memory.sync()
    assert files_holding(threads_dir, WORD) == []
    assert bodies(memory, "api") == ["kept"]


def test_other_text_that_was_set_aside_is_kept(memory, threads_dir):
    memory.say("api", body=f"{WORD}\n```", entry_id="1")
    memory.say("api", body="a longer wording, which wins the tie", entry_id="12")
    entries = thread_folder(threads_dir, "api") / "entries.jsonl"
    displaced = read_jsonl(entries)[1] | {"body": f"```\nmine\n{WORD}"}
    append(entries, json.dumps(displaced) + '\n{"id":"entry:13","body":"torn')
    memory.sync()
    (threads_dir / "_set-aside/done").mkdir()
    (threads_dir / "_set-aside/done/note.md").write_text(f"{WORD}\nmoved\n")
    memory.forget("1")
    assert files_holding(threads_dir, WORD) == []
    for word in ("mine", "torn", "moved"):
        assert any("_set-aside" in name for name in files_holding(threads_dir, word))


@pytest.mark.parametrize("target", ["doomed", "thread:api"])
def test_a_copy_of_the_file_does_not_keep_it_or_bring_it_back(memory, threads_dir, target):
    memory.say("api", body=SECRET, entry_id="doomed")
    memory.say("db", body="Kept.")
    data = (threads_dir / "api.md").read_bytes()
    for step in (lambda: memory.forget(target), memory.sync):
        (threads_dir / "api copy.md").write_bytes(data)
        step()
        assert files_holding(threads_dir, WORD) == []
    append(threads_dir / "db.md", data[data.index(b"\n---\n") :].decode())
    memory.sync()
    assert (bodies(memory, "db"), files_holding(threads_dir, WORD)) == (["Kept."], [])


def test_an_editor_that_still_holds_a_typed_entry_does_not_bring_it_back(memory, threads_dir):
    memory.say("api", body="Kept.")
    page = threads_dir / "api.md"
    buffer = page.read_text() + f"\n---\nEntry: Bob\nTitle: Access\n\n{SECRET}\n"
    page.write_text(buffer)
    memory.sync()
    memory.forget(memory.read("api").entries[-1].entry_id)
    page.write_text(buffer + "Typed since.\n")
    assert "words of a forgotten one" in memory.sync().set_aside[0].reason
    assert (bodies(memory, "api"), files_holding(threads_dir, WORD)) == (["Kept."], [])
    assert files_holding(threads_dir, "Typed since.")


def test_a_set_aside_edit_goes_with_its_entry_and_other_threads_text_stays(memory, threads_dir):
    memory.say("api", body=f"pasword is {WORD}\nmake deploy", entry_id="doomed")
    memory.say("ops", body="Kept.")
    edit(threads_dir / "api.md", "pasword", "password")
    edit(threads_dir / "api.md", "records, ", "records, 0")
    append(threads_dir / "ops.md", "\nA runbook:\nmake deploy\n")
    memory.sync()
    assert len(files_holding(threads_dir / "_set-aside", "make deploy")) == 2
    memory.forget("doomed")
    assert files_holding(threads_dir, WORD) == []
    assert len(files_holding(threads_dir / "_set-aside", "make deploy")) == 1


def test_an_id_that_two_threads_have_must_be_told_apart(memory, threads_dir):
    for topic in ("january", "february"):
        write_thread(threads_dir, topic, [{"body": topic, "entry_id": "same", "id": "entry:same"}])
    with pytest.raises(InputError, match="february/same, january/same"):
        memory.forget("same")
    memory.forget("january/same")
    assert (bodies(memory, "january"), bodies(memory, "february")) == ([], ["february"])


def test_a_thread_that_another_store_forgot_leaves_its_namesake_alone(
    memory, open_memory, tmp_path
):
    other = open_memory(tmp_path / "other")
    other.say("api", body="Theirs.")
    memory.say("api", body="Ours.", status="blocked")
    other.forget("api")
    memory.import_(other.threads_dir)
    assert memory.read("api").thread.status == "BLOCKED"


def test_the_command_asks_first(cold_cli):
    cold_cli("say", "api", "--title", "T", "--body", "b", "--entry-id", "doomed")
    assert "Nothing was forgotten" in cold_cli("forget", "doomed", expect=1).stderr
    assert "Git history" in cold_cli("forget", "doomed", stdin=b"y\n").stdout
    cold_cli("forget", "doomed", "--yes", expect=2)


@pytest.mark.embedded
def test_the_engine_wipes_freed_memory_as_its_snapshot_shows_some(memory):
    """A freed word reaches a snapshot too seldom to test for, so this asks the allocator."""
    memory.say("api", body=SECRET)
    graph = memory._workspace.graph
    if "jemalloc" not in graph.connection.info(graph.name, "memory")["mem_allocator"]:
        pytest.skip("Only jemalloc can be told to.")
    assert 'opt.junk: "free"' in str(graph.command("MEMORY", "MALLOC-STATS"))
