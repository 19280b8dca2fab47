"""Every command explains itself, and the shell can complete it."""

import shlex
from pathlib import Path

import pytest

from threadgraph.cli import main

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = "".join(page.read_text() for page in DOCS.rglob("*.md") if page.name != "commands.md")


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


COMMANDS = dict(commands(main.program()))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_parse(name, capsys):
    assert main.run([*name.split(), "--help"]) == 0
    shown = capsys.readouterr().out
    examples = [
        line.strip() for line in shown.partition("Example:")[2].splitlines() if line.strip()
    ]
    assert examples
    for example in examples:
        arguments = shlex.split(example.removeprefix(f"threadgraph {name}"))
        COMMANDS[name].make_context(name, arguments)
    assert all(flag in shown for flag in ("--threads-dir", "--tenant", "--json"))


@pytest.mark.parametrize("name", [name for name in COMMANDS if "baseline-graph" not in name])
def test_the_manual_names_the_command(name):
    assert f"`{name}" in MANUAL or f"threadgraph {name}" in MANUAL


def test_the_shell_completes_commands_and_topics(cold_cli, memory, monkeypatch):
    memory.say("auth-redesign", body="b")
    monkeypatch.setenv("_THREADGRAPH_COMPLETE", "complete_bash")
    for typed, expected in (("set-s", "set-status"), ("read au", "auth-redesign")):
        monkeypatch.setenv("COMP_WORDS", f"threadgraph {typed}")
        monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
        assert cold_cli().stdout.split() == [expected]
