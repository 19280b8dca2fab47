"""The installed command, with events that real clients sent, and with everything going wrong."""

import contextlib
import json
import os
import random
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.agents.conftest import context_in
from tests.agents.scripted_model import ANSWER
from tests.agents.test_real_clients import PROMPT
from tests.running import PROGRAM, Cli, processes_of, wait_until
from tests.stores import git
from threadgraph.launcher import hooking
from threadgraph.system.filelock import FileLock
from threadgraph.values import ids

pytestmark = pytest.mark.embedded


@pytest.fixture
def warm(project, memory, monkeypatch):
    monkeypatch.delenv("THREADGRAPH_WARM")
    cli = Cli(project)
    cli.warm_up()
    return cli


@pytest.mark.parametrize("client", ["claude", "codex", "gemini"])
def test_a_real_conversation(client, memory, project):
    memory.brief(agent=client)
    contexts = []
    for line in Path(__file__).with_name("sent").joinpath(f"{client}.jsonl").open():
        replies = []
        event = json.loads(line.replace("$PROJECT", str(project)))
        memory.hook(event, client=client, send=replies.append)
        contexts.append(context_in(*replies))
    assert ["`say`" in each for each in contexts] == [True, False, False, False, False]
    assert ["origin ignores" in each for each in contexts] == [False, False, True, False, False]
    (thread,) = memory.list(source="conversation").threads
    prompt, answer = memory.read(thread.topic).entries
    assert (prompt.body, answer.body, answer.file_refs) == (PROMPT, ANSWER, ["src/retry.py"])
    (use,) = memory.status().hooks.uses
    assert (use.client, use.calls, use.tokens > 100) == (client, 5, True)


def test_bad_input_prints_nothing_and_shows_in_status(warm):
    for flags, sent in (
        (["--client", "claude"], b"\xff{"),
        (["--client", "claude"], b"[" * 100_000),
        (["--client", "claude"], b"null"),
        (["--client", "vim"], b"{}"),
        (["--client", "claude"], b'{"hook_event_name": "Stop", "cwd": "\\u0000", "text": 1}'),
        (["--nonsense"], b""),
    ):
        done = warm("hook", *flags, stdin=sent)
        assert (done.stdout, done.stderr) == ("", "")
    assert "not 'vim'" in warm("status").stdout


def test_outside_a_project_it_makes_nothing(tmp_path):
    (empty := tmp_path / "empty").mkdir()
    sent = json.dumps({"hook_event_name": "SessionStart", "cwd": str(empty)}).encode()
    assert Cli(empty)("hook", "--client", "claude", stdin=sent).stdout == ""
    assert list(empty.iterdir()) == []


def test_it_gives_up_and_the_turn_is_kept_all_the_same(warm, memory):
    lock = memory.threads_dir / ".threadgraph/locks" / ids.digest("default", "reading sources")
    sent = {"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": "Late."}
    with FileLock(lock) as held:
        assert held.acquire(timeout=5)
        assert warm("hook", "--client", "codex", stdin=json.dumps(sent).encode()).stdout == ""
    wait_until(lambda: memory.search("late").results)
    assert "within two seconds" in memory.status().hooks.last_failures[0].problem


def test_an_answer_does_not_overtake_a_prompt_that_is_slow_to_start(
    warm, memory, project, tmp_path
):
    def send(**event):
        warm("hook", "--client", "claude", stdin=json.dumps(event | {"session_id": "s"}).encode())

    # The prompt's own process hangs at its first big import, while a runner is free for the answer.
    (slow := tmp_path / "slow").mkdir()
    (slow / "sitecustomize.py").write_text(
        "import sys\n"
        f"sys.addaudithook(lambda e, a: e == 'import' and a[0] == 'typer' and open('{slow}/go'))"
    )
    os.mkfifo(slow / "go")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(slow))
        send(hook_event_name="UserPromptSubmit", prompt="Asked.")
    send(hook_event_name="Stop", last_assistant_message="Answered.")
    (slow / "sitecustomize.py").unlink()
    (slow / "go").write_text("")
    (thread,) = wait_until(lambda: memory.list(source="conversation").threads)
    wait_until(lambda: len(memory.read(thread.topic).entries) == 2)
    assert [each.body for each in memory.read(thread.topic).entries] == ["Asked.", "Answered."]
    wait_until(lambda: not [each for each in processes_of(project.parent) if " hook " in each])
    send(hook_event_name="Stop")
    assert not list(memory.threads_dir.glob(".threadgraph/*event-*"))


def test_eight_conversations_killed_at_random_lose_no_turn(warm, memory, project):
    def converse(number):
        """The turns whose hook had returned."""
        kept, chance = [], random.Random(number)
        last = chance.randrange(2, 6)
        for step in range(last + 1):
            text = f"words {number} {step}"
            event = {"session_id": f"s{number}", "cwd": str(project)}
            event["hook_event_name"] = "Stop" if step % 2 else "UserPromptSubmit"
            event["last_assistant_message" if step % 2 else "prompt"] = text
            command = [PROGRAM, "hook", "--client", "claude"]
            hook = subprocess.Popen(command, cwd=project, stdin=-1, stdout=-1, process_group=0)
            hook.stdin.write(json.dumps(event).encode())
            hook.stdin.close()
            if step == last:
                time.sleep(chance.random() / 5)
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(hook.pid, signal.SIGKILL)
            hook.wait()
            kept += [f"words {number} {step - 1}", text] * (step % 2) * (step < last)
        return kept

    with ThreadPoolExecutor(8) as pool:
        kept = {text for texts in pool.map(converse, range(8)) for text in texts}
    wait_until(
        lambda: kept <= {e.entry.body for e in memory.search("words", limit=99).results if e.entry}
    )
    wait_until(lambda: not [each for each in processes_of(project.parent) if " hook " in each])
    memory.stop()
    wait_until(lambda: not processes_of(project.parent))


def test_a_cold_hook_in_a_submodule_with_its_output_in_a_file(memory, project, tmp_path):
    git(tmp_path, "clone", "project", "library")
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", "../library", "deps/lib")
    event = {"hook_event_name": "Stop", "session_id": "s", "cwd": f"{project}/deps/lib/src"}
    with (tmp_path / "output").open("wb") as output:
        subprocess.run(
            [PROGRAM, "hook", "--client", "claude"],
            input=json.dumps(event | {"last_assistant_message": "Pinned the lexer."}).encode(),
            stdout=output,
            stderr=output,
            cwd=event["cwd"],
            env=os.environ | {"CLAUDE_PROJECT_DIR": str(project)},
        )
    wait_until(lambda: memory.search("lexer", source="conversation").results)
    wait_until(lambda: not [each for each in processes_of(project.parent) if " hook " in each])


def test_a_worktree_with_a_store_keeps_its_own_turns(memory, project, monkeypatch):
    git(project, "add", ".")
    git(project, "commit", "-m", "Store")
    git(project, "worktree", "add", worktree := f"{project}/.claude/worktrees/fix")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    assert hooking.project_of(worktree, "claude") == worktree
