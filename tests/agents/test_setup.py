"""`init` and the clients' files."""

import json
import subprocess
import tomllib

import pytest

from tests.running import Cli
from tests.stores import git
from threadgraph import InputError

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
