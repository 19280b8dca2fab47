"""The real clients, after nothing but `init`. `make test-agents` runs these, with no network.

With THREADGRAPH_TEST_RECORD=1 it renews the events in `sent/`, which `test_replay.py` replays.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.agents.scripted_model import ANSWER, ScriptedModel
from tests.running import PROGRAM, Cli, wait_until
from tests.stores import commit_all, files_holding

CLIENTS = os.environ.get("THREADGRAPH_TEST_CLIENTS")
RECORDS = os.environ.get("THREADGRAPH_TEST_RECORD")
PROMPT = "Make the sender wait longer between its attempts."
SAY = {"topic": "retries", "title": "Double the delay", "body": "For the gateway."}
WHY_NOT = "The gateway hangs up, because it allows one second."

SETTINGS = {"THREADGRAPH_EMBEDDINGS": "off", "THREADGRAPH_LLM_API_KEY": "for-the-server"}

pytestmark = pytest.mark.skipif(not CLIENTS, reason="`make test-agents` installs the clients")


def claude(project, home, url):
    # What answering yes to the trust dialog saves.
    trusted = {"projects": {str(project): {"hasTrustDialogAccepted": True}}}
    (home / ".claude.json").write_text(json.dumps(trusted))
    variables = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none"}
    variables["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    calls = [
        ("Read", {"file_path": f"{project}/src/cache.py"}),
        ("Read", {"file_path": f"{project}/src/retry.py"}),
        ("Write", {"file_path": f"{project}/src/retry.py", "content": "DELAY = 2\n"}),
        ("mcp__threadgraph__say", SAY),
    ]
    return ["claude", "-p", PROMPT, "--permission-mode", "acceptEdits"], variables, calls


def codex(project, home, url):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(
        f'model = "m"\nmodel_provider = "scripted"\n[model_providers.scripted]\nname = "s"\n'
        f'base_url = "{url}/v1"\nwire_api = "responses"\n'
        f'[projects."{project}"]\ntrust_level = "trusted"\n'
    )
    patch = (
        "*** Begin Patch\n*** Update File: src/retry.py\n@@\n-DELAY = 1\n+DELAY = 2\n*** End Patch"
    )
    calls = [
        ("exec_command", {"cmd": "sed -n 1,80p src/cache.py"}),
        ("exec_command", {"cmd": f"apply_patch <<'EOF'\n{patch}\nEOF"}),
        ("mcp__threadgraph.say", SAY),
    ]
    # The flag stands in for the user's yes under /hooks.
    flags = ["--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"]
    return ["codex", "exec", *flags, PROMPT], {}, calls


def gemini(project, home, url):
    (home / ".gemini").mkdir()
    own = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
    own["privacy"] = {"usageStatisticsEnabled": False}
    (home / ".gemini/settings.json").write_text(json.dumps(own))
    (home / ".gemini/trustedFolders.json").write_text(json.dumps({str(project): "TRUST_FOLDER"}))
    calls = [
        ("read_file", {"file_path": "src/cache.py"}),
        ("write_file", {"file_path": "src/retry.py", "content": "DELAY = 2\n"}),
        ("mcp_threadgraph_say", SAY),
    ]
    command = ["gemini", "-m", "gemini-2.5-flash", "--approval-mode", "auto_edit", "-p", PROMPT]
    return command, {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none"}, calls


@pytest.mark.parametrize("client", [claude, codex, gemini])
def test_a_client_is_briefed_and_leaves_a_record(client, project, memory, tmp_path):
    name, home, cli = client.__name__, tmp_path / "home", Cli(project)
    # Five newer decisions keep the one about the file out of the briefing.
    for each in ("Postgres", "Kafka", "Stripe", "Sentry", "Terraform"):
        memory.say(each, title=f"Adopt {each}", body="Agreed.", entry_type="Decision")
    (project / "src/retry.py").write_text("DELAY = 1\n")
    commit_all(project)
    for delay, message in ((2, "Wait longer"), (1, f"Revert the longer wait\n\n{WHY_NOT}")):
        (project / "src/retry.py").write_text(f"DELAY = {delay}\n")
        commit_all(project, message)
    (project / "AGENTS.md").write_text("Never deploy on a Friday.\n")
    cli("init", "--yes", "--agent", name)

    sent, programs = tmp_path / "sent.jsonl", tmp_path / "bin"
    programs.mkdir()
    (programs / "node").symlink_to(shutil.which("node"))
    (programs / "threadgraph").write_text(
        f'#!/bin/sh\n[ "$1" = hook ] || {{ env > {tmp_path}/env; exec {PROGRAM} "$@"; }}\n'
        f'tee -a {sent} | {PROGRAM} "$@"\n'
        f"echo >> {sent}\n"
    )
    (programs / "threadgraph").chmod(0o755)
    with ScriptedModel([]) as model:
        command, variables, model.calls = client(project, home, model.url)
        variables |= {"HOME": str(home), "PATH": f"{programs}:{CLIENTS}:/usr/bin:/bin"}
        done = subprocess.run(
            command,
            cwd=project,
            env=variables | SETTINGS,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=150,
        )
        model.shutdown()
    assert ANSWER in done.stdout, done.stdout + done.stderr

    first, second, *_, last = model.requests
    assert {f"{key}={value}" for key, value in SETTINGS.items()} <= set(_lines(tmp_path / "env"))
    assert files_holding(project, "for-the-server") == []
    assert "Adopt Terraform" in first
    # Gemini CLI reads AGENTS.md only if its settings name it.
    assert ("on a Friday" in first, "Record each decision" in first) == (name != "gemini", True)
    assert "origin ignores case" not in first
    assert "origin ignores case" in second
    assert last.count("origin ignores case") == 1
    assert "Saved entry_id" in last
    # The request after the edit is the one that the last call answers.
    *_, before_the_edit, after_the_edit, _ = model.requests
    assert "Your edit goes against" not in before_the_edit
    assert "Your edit goes against" in after_the_edit and WHY_NOT in after_the_edit
    assert memory.read("retries").entries[0].agent.startswith(name.title())
    (hit, *_) = wait_until(lambda: memory.search("quokka gateway", source="conversation").results)
    assert [each.body for each in memory.read(hit.entry.thread_topic).entries] == [PROMPT, ANSWER]
    assert hit.entry.entry_id in [each.entry_id for each in memory.why("src/retry.py").entries]
    assert memory.status().hooks.failures == 0

    for transcript in {json.loads(line)["transcript_path"] for line in _lines(sent)} - {"", None}:
        assert memory.import_(transcript).entries == 0
    if RECORDS:
        text = "\n".join(_lines(sent)).replace(str(project), "$PROJECT").replace(str(home), "$HOME")
        scratch = str(project).replace("/", "-").replace("_", "-")
        Path(__file__).with_name("sent").joinpath(f"{name}.jsonl").write_text(
            text.replace(scratch, "project") + "\n"
        )


def _lines(path):
    return [line for line in path.read_text().splitlines() if line]
