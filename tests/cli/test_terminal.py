"""The command in a real pseudo-terminal."""

import contextlib
import os
import pty
import re
import subprocess
import termios

import pytest
from rich.cells import cell_len

from tests.running import PROGRAM
from threadgraph.cli import grouping, main, markdown, output

ESCAPES = re.compile(r"\x1b\[[0-9;]*m|\x1b\]8;.*?\x1b\\")
BODY = (
    "Use **Redis** in `__init__`, or __main__ with <T>.\n\n| Store | ms |\n|---|--:|\n| Redis | 2 |"
)


def on_terminal(*arguments, columns=80, expect=0, **variables):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, columns))
    inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "NO_COLOR")}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = inherited | {"TERM": "xterm", "PAGER": "", "VISUAL": ""} | variables
    with subprocess.Popen([PROGRAM, *arguments], env=environment, **streams) as process:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while more := os.read(ours, 1 << 16):
                shown += more
    os.close(ours)
    assert process.returncode == expect, shown
    return shown.decode().replace("\r\n", "\n")


@pytest.fixture
def store(memory):
    title = "Sessions 会话 " + "of a long title " * 9
    memory.init_thread("session-storage", title=title)
    old = memory.say(
        "session-storage", title="Use Memcached", body="Cached \x1b[2J.", entry_type="Decision"
    )
    memory.say(
        "session-storage", title=title, body=BODY, entry_type="Decision", supersedes=[old.entry_id]
    )


@pytest.mark.parametrize(("cli", "columns"), [("cold", 80), ("warm", 140)], indirect=["cli"])
def test_it_fits_the_width(store, cli, columns):
    shown = {
        command: on_terminal(*command.split(), columns=columns)
        for command in ("list", "decisions", "read session-storage", "search caching", "status")
    }
    for command, text in shown.items():
        lines = [each for each in ESCAPES.sub("", text).splitlines() if str(cli.folder) not in each]
        assert max(map(cell_len, lines)) <= columns, command
        assert "\x1b" not in "".join(lines)
    listed, _, read, found, _ = shown.values()
    row = ESCAPES.sub("", listed).splitlines()[1]
    assert re.fullmatch(
        r"session-storage +Sessions 会话.*… +OPEN +Team \(dev\) +\w+ .*(now|ago)", row
    )
    assert columns - 2 <= cell_len(row)
    assert "\x1b[1mRedis\x1b[0m" in read
    assert all(each in ESCAPES.sub("", read) for each in ("__init__", "__main__ with <T>", "─"))
    assert "\x1b[1;33mCached\x1b[0m" in found
    assert "\x1b[31mSuperseded by" in found


def test_no_colour_and_the_pager_are_honoured(store, memory, cli, tmp_path):
    assert "\x1b" not in on_terminal("read", "session-storage", NO_COLOR="1")
    memory.say("long", body="\n\n".join(f"Line {number}." for number in range(60)))
    assert on_terminal("read", "long", PAGER="cat > paged") == ""
    assert "Line 59." in (tmp_path / "paged").read_text()
    assert "Line 59." in on_terminal("read", "long", PAGER="no-such-pager")
    assert "TOPIC" in on_terminal("list", PAGER="cat > paged")


def test_a_document_is_a_link(memory, tmp_path):
    (tmp_path / "guide.md").write_text("# Guide\n\nWombats dig.\n")
    subprocess.run("git init -q && git add guide.md", shell=True, check=True)
    memory.source_add("guide.md")
    assert f";file://{tmp_path}/guide.md#" in on_terminal("search", "wombats")


def test_the_editor_writes_and_edits_and_a_failed_save_keeps_the_text(memory, cli, tmp_path):
    on_terminal("say", "a", EDITOR=r"printf '#4 Title\n\nFirst.\n' >")
    (entry,) = memory.read("a").entries
    assert (entry.title, entry.body) == ("#4 Title", "First.")
    on_terminal("edit", entry.entry_id[:12], EDITOR="sed -i.old s/First/Second/", TMPDIR=tmp_path)
    assert memory.read_entry(entry.entry_id).body == "Second."
    assert "Nothing was changed" in on_terminal("edit", entry.entry_id, EDITOR="true")
    secret = f"echo AKIA{'A' * 16} >"
    said = on_terminal("say", "a", "--title", "T", EDITOR=secret, TMPDIR=tmp_path, expect=2)
    with open(re.search(r"kept in (\S+)\. ", said)[1]) as kept:
        assert kept.read().startswith("AKIA")
    assert "is empty" in on_terminal("say", "a", EDITOR="true", expect=2)


@pytest.mark.parametrize("text", ["2*3*4", "| a |\n|---|\n| b | wombat |"])
def test_markdown_drops_no_sign_and_no_cell(text):
    assert text.split("\n")[-1] in "".join(markdown.lines(text, 80, has_colour=False))


def test_help_starts_with_the_everyday_commands(capsys):
    main.run(["--help"])
    listed = re.findall(r"^  ([a-z][\w-]+)  ", capsys.readouterr().out, re.MULTILINE)
    assert listed[:10] == grouping.GROUPS["Every day"].split()
    assert sorted(listed) == sorted(main.program().commands)


def test_a_count_has_its_noun_in_the_right_number():
    counts = [(1, "entry"), (2, "entry"), (2, "day"), (1200, "fact")]
    expected = ["1 entry", "2 entries", "2 days", "1,200 facts"]
    assert [output.counted(*each) for each in counts] == expected
