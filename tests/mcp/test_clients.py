"""What real clients need of the server."""

import os
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters, types

from tests.mcp.client import connected
from tests.running import PROGRAM
from threadgraph.mcp import server
from threadgraph.results.recall_format import count_tokens

SAY = {"topic": "a", "body": "Here."}


def said(folder, roots=None, mode="auto", **variables):
    async def list_roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=each.as_uri()) for each in roots])

    async def call():
        env = dict(os.environ) | variables
        command = StdioServerParameters(command=PROGRAM, args=["mcp"], cwd=folder, env=env)
        async with Client(command, mode=mode, list_roots_callback=roots and list_roots) as client:
            return (await client.call_tool("say", SAY)).content[0].text

    return anyio.run(call)


@pytest.mark.parametrize("told_by", ["auto", "legacy", "variable", "nothing"])
def test_started_at_home_it_uses_the_clients_project(tmp_path, told_by):
    home, project = tmp_path / "home", tmp_path / "my project"
    project.mkdir()
    if told_by == "nothing":
        assert "which is no project" in said(home)
    elif told_by == "variable":
        assert "Saved" in said(home, CLAUDE_PROJECT_DIR=str(project))
    else:
        assert "Saved" in said(home, [project], told_by)
    assert not (home / "threads").exists()
    assert (project / "threads/a.md").exists() == (told_by != "nothing")


def test_a_handoff_never_goes_to_its_author_unasked(memory):
    memory.say("a", body="Mine.", agent="Claude")
    for _ in range(2):
        assert memory.handoff("a", agent="Claude").title == "Handoff to Codex (dev)"
    assert memory.handoff("a", agent="Claude", to="Claude").title == "Handoff to Claude (dev)"
    memory.say("b", body="Yours.", agent="Bob", ball="Ann")
    assert memory.handoff("b", agent="Ann").title == "Handoff to Bob (dev)"


def test_inbox_is_not_a_teammates_and_null_is_no_value(memory):
    memory.say("ours", body="null", agent="Codex")
    memory.say("bobs", body="Other.", agent="Codex (bob)")
    with connected(server.build(memory, agent="Claude")) as agent:
        assert all(tool.annotations.open_world_hint is False for tool in agent.tools())
        assert [each["topic"] for each in agent.json("inbox")["threads"]] == ["ours"]
        assert "ours" in agent("search", query="null", entry_type="null", limit="null")
        assert "ours" in agent("brief")


def test_codex_gets_no_more_than_it_shows(memory):
    memory.say("long", body="word " * 40_000)
    with connected(server.build(memory), client_name="codex-mcp-client") as agent:
        assert 8000 < count_tokens(agent("read", topic="long", budget=20_000)) <= 9000


@pytest.mark.embedded
def test_a_sandbox_without_sockets_is_named(tmp_path):
    denying = (
        "import sys, threadgraph.cli.main as main\n"
        "def deny(event, _):\n"
        "    if event == 'socket.connect': raise PermissionError(1, 'Operation not permitted')\n"
        "sys.addaudithook(deny)\n"
        "sys.exit(main.run(['say', 'a', '--title', 't', '--body', 'b']))"
    )
    done = subprocess.run([sys.executable, "-c", denying], capture_output=True, text=True)
    assert (done.returncode, "sandbox" in done.stderr, "MCP" in done.stderr) == (1, True, True)
