"""`init` and the clients' files."""

import json
import os
import subprocess
import tomllib

import pytest

from tests.running import PROGRAM, Cli
from tests.stores import git
from threadgraph import InputError
from threadgraph.api import settings

EVERY = ["claude", "codex", "cursor", "gemini"]
OWN_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint é"}]}
OWN = {
    ".claude/settings.json": json.dumps(
        {
            "model": "x",
            "permissions": {"allow": ["Bash(ls)"]},
            "hooks": {"PostToolUse": [OWN_HOOK]},
        },
        indent="\t",
        ensure_ascii=False,
    ),
    ".mcp.json": '\ufeff{\r\n    "mcpServers": {\r\n        "db": 1\r\n    }\r\n}\r\n',
    ".codex/config.toml": '# Ours\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db"',
    "AGENTS.md": "# Rules\r\n\r\nBe brief.\r\n",
    "GEMINI.md": "No end of line",
}


def contents(project):
    skipped = (".git", "threads")
    found = (p for p in project.rglob("*") if p.relative_to(project).parts[0] not in skipped)
    return {path: path.is_file() and path.read_bytes() for path in found}


def write(project, texts):
    for name, text in texts.items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_bytes(text.encode())


@pytest.mark.parametrize("own", [{}, OWN], ids=["new", "existing"])
def test_remove_gives_back_the_same_bytes(memory, project, own):
    write(project, own)
    before = contents(project)
    planned = memory.init(agent=EVERY, dry_run=True).setup
    assert contents(project) == before
    assert "+" in planned.diffs[".cursor/hooks.json"]

    assert memory.init(agent=EVERY).setup.diffs == planned.diffs
    assert memory.init(agent=EVERY).setup.diffs == {}
    assert memory.status().hooks.set_up == EVERY
    assert all(str(project).encode() not in (data or b"") for data in contents(project).values())
    servers = tomllib.loads((project / ".codex/config.toml").read_text())["mcp_servers"]
    assert set(servers) == {"threadgraph", *["db"] * bool(own)}
    hooks = json.loads((project / ".claude/settings.json").read_text())["hooks"]
    assert hooks["PostToolUse"][:-1] == [OWN_HOOK] * bool(own)

    memory.init(remove=True)
    assert contents(project) == before
    assert memory.read("keys").entries


def test_a_file_that_another_client_needs_stays(memory, project):
    memory.init(agent=["codex", "cursor"])
    memory.init(agent=["codex"], remove=True)
    assert "Threadgraph" in (project / "AGENTS.md").read_text()
    assert not (project / ".codex").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".gemini/settings.json", '{\n// a comment\n"a": 1}'),
        (".mcp.json", "[]"),
        (".mcp.json", '{"a": 1, "a": 2}'),
        (".cursor/hooks.json", '{"hooks": []}'),
        (".codex/config.toml", "model = "),
        (".codex/config.toml", "mcp_servers = {}"),
        ("CLAUDE.md", "<!-- threadgraph:start -->\nMy own words"),
    ],
)
def test_a_file_that_cannot_be_parsed_stops_everything(memory, project, name, text):
    write(project, {name: text})
    before = contents(project)
    with pytest.raises(InputError, match=name):
        memory.init(agent=EVERY)
    assert contents(project) == before


def test_a_link_is_followed_only_inside_the_project(memory, project, tmp_path):
    write(project, {"AGENTS.md": "Rules\n"})
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    memory.init(agent=["claude", "codex"])
    assert (project / "CLAUDE.md").is_symlink()
    assert (project / "AGENTS.md").read_text().count("threadgraph:start") == 1
    (project / "GEMINI.md").symlink_to(tmp_path / "outside.md")
    with pytest.raises(InputError, match="none of its files"):
        memory.init(agent=["gemini"])


def test_the_command_says_when_it_finds_no_agent(project):
    assert "No coding agent was found" in Cli(project)("init").stdout
    assert "No coding agent" not in Cli(project)("init", "--agent", "claude").stdout


def test_the_command_needs_consent(project, tmp_path):
    (tmp_path / "home/.codex").mkdir()
    cli = Cli(project)
    assert "were not set up" in cli("init").stderr
    assert "+++ .codex/hooks.json" in cli("init", "--dry-run").stdout
    assert not (project / ".codex").exists()
    assert "/hooks" in cli("init", "--yes").stdout
    assert ".codex/" in git(project, "status", "--short")


def test_a_teammate_without_the_program_notices_nothing(memory, project):
    memory.init(agent=["claude"])
    (item,) = json.loads((project / ".claude/settings.json").read_text())["hooks"]["Stop"]
    command = ["/bin/sh", "-c", item["hooks"][0]["command"]]
    done = subprocess.run(command, env={"PATH": "/nowhere"}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    ("before", "holder"),
    [
        ({}, "AGENTS.md"),
        ({"src/AGENTS.md": "Tabs.\n"}, "AGENTS.md"),
        (
            {"CLAUDE.md": "<!-- threadgraph:start -->\nOld.\n<!-- threadgraph:end -->\n"},
            "AGENTS.md",
        ),
        ({"CLAUDE.md": "Tabs.\n", "AGENTS.md": "Spaces.\n"}, "CLAUDE.md"),
        ({".claude/CLAUDE.md": "Tabs.\n"}, ".claude/CLAUDE.md"),
    ],
)
def test_no_claude_md_of_ours_hides_an_agents_md(memory, project, before, holder):
    write(project, before)
    memory.init(agent=["claude"])
    assert "Record each decision" in (project / holder).read_text()
    assert (project / "CLAUDE.md").exists() == (holder == "CLAUDE.md")


def test_the_server_is_passed_every_setting_by_name(memory, project, monkeypatch):
    asked, get = set(), os.environ.get
    with monkeypatch.context() as patch:
        for model in ("LLM", "EMBEDDING"):
            patch.setenv(f"WATERCOOLER_{model}_API_BASE", "https://api.openai.com/v1")
        patch.setattr(os.environ, "get", lambda name, *rest: asked.add(name) or get(name, *rest))
        settings.load(None, tenant="default", notify=print, code_path=project)
    asked = {name for name in asked if name.startswith(("THREADGRAPH", "WATERCOOLER", "OPENAI"))}
    assert "THREADGRAPH_LLM_API_KEY" in asked

    monkeypatch.setenv("THREADGRAPH_LLM_API_KEY", "wombat")
    adapted = {"command": "uvx", "env": {"THREADGRAPH_AGENT": "Kim"}}
    write(project, {".cursor/mcp.json": json.dumps({"mcpServers": {"threadgraph": adapted}})})
    memory.init(agent=EVERY)
    codex = tomllib.loads((project / ".codex/config.toml").read_text())["mcp_servers"]
    cursor, gemini = (
        json.loads((project / name).read_text())["mcpServers"]["threadgraph"]
        for name in (".cursor/mcp.json", ".gemini/settings.json")
    )
    assert asked <= set(codex["threadgraph"]["env_vars"]) == set(cursor["env"])
    assert (cursor["command"], cursor["env"]["THREADGRAPH_AGENT"]) == ("uvx", "Kim")
    assert {name for name in asked if "KEY" in name or "TOKEN" in name} <= set(gemini["env"])
    assert not any(b"wombat" in (data or b"") for data in contents(project).values())


def test_a_variable_that_the_client_could_not_fill_in_is_not_set(memory, project, monkeypatch):
    monkeypatch.setenv("THREADGRAPH_IDLE_SECONDS", "${env:THREADGRAPH_IDLE_SECONDS}")
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "cursor", "version": "1"}
    requests = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "recall", "arguments": {"query": "keys"}},
        },
    ]
    with subprocess.Popen([PROGRAM, "mcp"], cwd=project, stdin=-1, stdout=-1, text=True) as server:
        server.stdin.writelines(json.dumps(each | {"jsonrpc": "2.0"}) + "\n" for each in requests)
        server.stdin.flush()
        assert "ignores case" in server.stdout.readline() + server.stdout.readline()
