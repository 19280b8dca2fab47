"""What is kept of a conversation."""

import time

import pytest

from tests import stores
from tests.running import wait_until
from tests.sources.conftest import save
from tests.sources.test_transcripts import claude
from tests.sources.test_turns import refusal
from tests.stores import git
from threadgraph.values import times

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


def test_a_prompt_is_kept_at_once_and_without_its_attachment(memory, hook):
    attached = "\n--- Content from referenced files ---\nContent from @a.txt:\nwombat"
    hook("BeforeAgent", client="gemini", prompt=f"Sort @a.txt{attached}")
    assert bodies(memory) == ["Sort @a.txt"]


def test_what_a_command_wrote_is_noted_with_its_turn(memory, hook, project):
    (project / "earlier.txt").write_text("Mine.")
    hook("UserPromptSubmit", prompt="Regenerate")
    time.sleep(0.02)  # A file's time is coarser than the clock's.
    (project / "src/schema.py").write_text("")
    memory.say("schema", body="Generated.")
    hook("PostToolUse", tool_name="Bash", tool_input={"command": "make && git rm src/mail.py"})
    time.sleep(0.02)
    (project / "later.txt").write_text("Mine.")
    hook("Stop", last_assistant_message="Regenerated.")
    assert memory.read("s1").entries[1].file_refs == ["src/mail.py", "src/schema.py"]


def test_a_refusal_comes_from_the_transcript_and_only_once(memory, hook, tmp_path):
    path, now = tmp_path / "s1.jsonl", times.to_text(times.now())
    hook("UserPromptSubmit", prompt="Tidy up", transcript_path=str(path))
    rows = [claude("user", "Tidy up"), claude("user", refusal("Keep the logs"), timestamp=now)]
    save(path, *rows, claude("assistant", "Tidied."))
    hook("Stop", last_assistant_message="Tidied.", transcript_path=str(path))
    assert memory.import_(path).entries == 0
    assert bodies(memory) == ["Tidy up", "Keep the logs", "Tidied."]


def test_gemini_is_briefed_again_after_it_compresses_by_itself(memory, hook, tmp_path):
    sent = {"client": "gemini", "transcript_path": str(path := tmp_path / "s1.jsonl")}
    assert "`say`" in hook("SessionStart", **sent)
    assert hook("BeforeAgent", prompt="go on", **sent) == ""
    save(path, {"id": "1", "type": "user", "content": "<state_snapshot>a</state_snapshot>"})
    assert "`say`" in hook("BeforeAgent", prompt="go on", **sent)


@pytest.mark.parametrize("forgotten", [None, "Linted."])
def test_importing_captured_turns_adds_only_what_hooks_missed(memory, hook, tmp_path, forgotten):
    """The hooks begin late, and see a prompt twice and an answer in two parts."""
    for prompt, *answers in (["yes", "Shipped."], ["Build"], ["Build", "Built.", "Linted."]):
        hook("UserPromptSubmit", prompt=prompt)
        for answer in answers:
            hook("Stop", last_assistant_message=answer)
    if forgotten:
        memory.forget(memory.read("s1").entries[-1].entry_id)
    said = "yes|>Planned.|yes|>Shipping.|>Shipped.|Build|Build|>Built.|>Linted.".split("|")
    rows = [claude("assistant" if each[0] == ">" else "user", each.lstrip(">")) for each in said]
    path = save(tmp_path / "s1.jsonl", *rows)
    assert [memory.import_(path).entries for _ in range(2)] == [2, 0]
    expected = ["yes", "Planned.", "yes", "Shipping.\n\nShipped.", "Build", "Built.", "Linted."]
    assert bodies(memory) == [each for each in expected if each != forgotten]


def test_importing_cursors_transcript_repeats_no_captured_turn(memory, hook, tmp_path):
    hook("beforeSubmitPrompt", client="cursor", prompt="Build")
    hook("afterAgentResponse", client="cursor", text="Built.")
    said = [("user", "<user_query>Build</user_query>"), ("assistant", "Building.\n\nBuilt.")]
    rows = [{"role": role, "message": {"content": content}} for role, content in said]
    assert memory.import_(save(tmp_path / "s1.jsonl", *rows)).entries == 0


def test_sharing_a_captured_answer_with_an_address_makes_no_copy(memory, hook, tmp_path):
    answer = "Ask kim@example.org."
    hook("UserPromptSubmit", prompt="Who?")
    hook("Stop", last_assistant_message=answer)
    rows = [claude("user", "Who?"), claude("assistant", f"Looking.\n\n{answer}")]
    memory.import_(save(tmp_path / "s1.jsonl", *rows), share=True)
    assert bodies(memory) == ["Who?", "Looking.\n\nAsk [address]."]
