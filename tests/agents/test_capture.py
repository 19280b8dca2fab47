"""What is kept of a conversation."""

import pytest

from tests import stores
from tests.running import wait_until
from tests.stores import git

KEY = "ghp_" + "a1B2" * 9


def bodies(memory):
    threads = memory.list(source="conversation").threads
    return [entry.body for each in threads for entry in memory.read(each.topic).entries]


def test_a_turn_is_kept_without_what_must_not_be(memory, hook, project):
    git(project, "add", ".")
    git(project, "commit", "-m", "Store")
    context = hook("SessionStart")
    hook("UserPromptSubmit", prompt=f"{context}Use {KEY}<private>wombat</private> now")
    hook("Stop", last_assistant_message=f"Used.\n{context}\n<private>wombat")
    assert bodies(memory) == ["Use [masked] now", "Used."]
    assert git(project, "status", "--short") == ""
    for word in (KEY, "wombat"):
        assert stores.files_holding(project, word) == []


def test_no_order_of_events_loses_or_doubles_a_word(memory, hook):
    for said in "Stop:early Ask:one Ask:one Ask:two Stop:a Stop:a Stop:b Ask:two Stop:b".split():
        name, _, text = said.partition(":")
        if name == "Ask":
            hook("UserPromptSubmit", prompt=text)
        else:
            hook("Stop", last_assistant_message=text)
    assert bodies(memory) == ["early", "one", "two", "a", "b", "two", "b"]


def test_it_can_be_switched_off(monkeypatch, open_memory, memory, project):
    monkeypatch.setenv("THREADGRAPH_CAPTURE", "off")
    quiet = open_memory(project / "threads")
    for fields in ({"prompt": "wombat one two"}, {"last_assistant_message": "wombat"}):
        name = "UserPromptSubmit" if "prompt" in fields else "Stop"
        quiet.hook({"hook_event_name": name, "session_id": "s", **fields}, client="codex")
    assert stores.files_holding(project, "wombat") == []


def test_a_turn_can_be_shared_and_another_forgotten(memory, hook, project):
    hook("UserPromptSubmit", prompt="Which queue?")
    hook("PostToolUse", tool_name="Edit", tool_input={"file_path": f"{project}/src/mail.py"})
    hook("Stop", last_assistant_message="SQS, for its retries.")
    hook("UserPromptSubmit", prompt="My wombat is ill")
    hook("Stop", last_assistant_message="Sorry.")
    (thread,) = memory.list(source="conversation").threads
    prompt, answer, private, _ = memory.read(thread.topic).entries
    shared = memory.share(answer.entry_id, "queues", entry_type="Decision")
    assert shared.body == "> Test: Which queue?\n\nSQS, for its retries.\n\nFiles: `src/mail.py`"
    assert memory.share(prompt.entry_id, "queues").entry_id == shared.entry_id
    assert stores.files_holding(project / "threads/log", "SQS")
    memory.forget(private.entry_id)
    assert stores.files_holding(project, "wombat") == []


@pytest.mark.embedded
def test_facts_come_by_themselves_and_reach_git_with_a_sync(
    monkeypatch, open_memory, project, mirror_format
):
    monkeypatch.delenv("THREADGRAPH_BACKGROUND")
    stores.start_in_format(project / "threads", mirror_format)
    memory = open_memory(project / "threads")
    memory.say("kiosk", body="The kiosk uses SQLite.")
    git(project, "add", ".")
    git(project, "commit", "-m", "Store")
    turn = {"hook_event_name": "Stop", "last_assistant_message": "The mailer uses Wombat."}
    memory.hook(turn | {"session_id": "s"}, client="claude")
    wait_until(lambda: len(memory.facts().facts) == 2)
    assert memory.check_health().healthy
    assert git(project, "status", "--short") == ""

    memory.sync()
    git(project, "add", ".")
    git(project, "commit", "-m", "Facts")
    git(project.parent, "clone", "project", "clone")
    cloned = open_memory(project.parent / "clone/threads").facts().facts
    assert [fact.text for fact in cloned] == ["kiosk uses SQLite"]
    assert memory.consolidate().extracted == 0


def test_a_conversation_that_is_resumed_much_later_keeps_its_old_turns(memory, hook, project):
    for answer in ("Long ago.", "Now."):
        hook("UserPromptSubmit", prompt="yes")
        hook("Stop", last_assistant_message=answer)
        next(project.glob(".git/threadgraph/*/*/sessions/*.json")).unlink()
    assert bodies(memory) == ["yes", "Long ago.", "yes", "Now."]


def test_two_stores_in_one_repository_keep_their_conversations_apart(hook, open_memory, project):
    hook("Stop", last_assistant_message="Ours.")
    assert bodies(open_memory(project / "other/threads")) == []
