"""The manual's examples run, its commands and flags exist, and its links lead somewhere.

Each page starts in a fresh copy of the example project, and its blocks run in order. A `sh` or
`python` block must succeed. A `console` block runs on a terminal and must print what it shows.
"""

import io
import os
import re
import shlex
import shutil
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.cli.test_help import COMMANDS
from tests.running import PROGRAM
from threadgraph.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

CANNOT_RUN = {
    "installs or builds": r"^(pip|make) ",
    "needs GitHub or Docker": r"^(gh|docker) ",
    "runs until it is stopped": r"^threadgraph (serve|ui)\b",
    "needs a server": r"THREADGRAPH_URL=|_API_BASE=",
    "needs a remote": r"^threadgraph sync --git",
    "needs an agent's transcripts": r"^threadgraph (import ~/|share )",
    "is a part of the source": r"^@verb",
}
# The command reference's examples are parsed by `tests/cli/test_help.py`.
NOT_RUN = {"commands.md"}
# Only this page starts from the example's own format. The others start as a new store would.
IN_FORMAT_1 = {"migrating.md"}

SHELL_SYNTAX = {"|", "&&", ";", ")", ">", "<"}
CHANGING = re.compile(r"\b(01[0-9A-Z]{24}|[0-9a-f]{6,40}|\d{4}-\d\d-\d\d)\b")
ESCAPE_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\].*?\x1b\\")


def name_of(page):
    return str(page.relative_to(ROOT))


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def blocks_of(page):
    fences = [token for token in tokens_of(page) if token.type == "fence"]
    return [(fence.info, fence.content.replace("\\\n", "")) for fence in fences]


def runnable_blocks_of(page):
    return [
        (language, text)
        for language, text in blocks_of(page)
        if language in ("sh", "console", "python")
        and page.name not in NOT_RUN
        and not any(re.search(rule, text, re.MULTILINE) for rule in CANNOT_RUN.values())
    ]


def inline_tokens_of(page):
    return [child for token in tokens_of(page) for child in token.children or ()]


def exit_code_of(line):
    """A plain command runs in this process, which saves it a second of imports."""
    words = shlex.split(line, comments=True)
    if words[0] == "threadgraph" and not SHELL_SYNTAX.intersection(words):
        return main.run(words[1:])
    return subprocess.call(line, shell=True, stdin=subprocess.DEVNULL)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def run_on_terminal(command):
    with redirect_stdout(Terminal()) as screen, redirect_stderr(screen):
        code = exit_code_of(command)
    assert code == 0, f"$ {command}\n{screen.getvalue()}"
    return ESCAPE_CODE.sub("", screen.getvalue())


def shows(shown, printed):
    """Whether they agree, apart from spacing, ids and dates. `...` stands for any text."""

    def plain(text):
        return " ".join(CHANGING.sub("ID", text).split())

    pattern = ".*".join(re.escape(plain(part)) for part in shown.split("..."))
    return re.fullmatch(pattern, plain(printed)) is not None


def unknown_parts(line):
    """The commands and flags in a line of shell that `threadgraph` does not have."""
    for call in re.findall(r"(?:^|[\s(])threadgraph +([a-z].*)", line):
        lexer = shlex.shlex(call, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = list(lexer)
        command = COMMANDS.get(" ".join(words[:2])) or COMMANDS.get(words[0])
        if command is None:
            yield words[0]
            continue
        flags = flags_of(command)
        for word in words:
            if word in SHELL_SYNTAX:
                break
            if re.match(r"--?[a-z]", word) and word.partition("=")[0] not in flags:
                yield f"{words[0]} {word}"


def flags_of(command):
    return {"--help", *(flag for p in command.params for flag in p.opts + p.secondary_opts)}


@pytest.mark.parametrize("page", [*filter(runnable_blocks_of, PAGES)], ids=name_of)
def test_the_examples_run(page, tmp_path, monkeypatch, open_memory):
    project = tmp_path / "lockers"
    project.mkdir()
    monkeypatch.chdir(project)
    monkeypatch.setenv("PATH", f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}")
    for name, value in {"TERM": "xterm", "PAGER": "", "NO_COLOR": "1", "COLUMNS": "100"}.items():
        monkeypatch.setenv(name, value)
    subprocess.run(ROOT / "examples" / "repository", check=True)
    shutil.copytree(ROOT / "examples" / "threads", "threads")
    memory = open_memory(project / "threads")
    if page.name not in IN_FORMAT_1:
        memory.upgrade()
    memory.init(no_agents=True)

    for language, text in runnable_blocks_of(page):
        if language == "sh":
            for line in filter(None, text.splitlines()):
                assert exit_code_of(line) == 0, line
        elif language == "python":
            exec(text, {"__name__": "example"})
        else:
            for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                command, _, shown = step.partition("\n")
                printed = run_on_terminal(command)
                assert shows(shown, printed), f"$ {command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_command_and_flag_exists(page):
    lines = [line for _, text in blocks_of(page) for line in text.splitlines()]
    spans = [token.content for token in inline_tokens_of(page) if token.type == "code_inline"]
    # In a sentence, a command is often written without the program's name.
    bare = [f"threadgraph {span}" for span in spans if span.partition(" ")[0] in COMMANDS]
    assert [part for line in lines + spans + bare for part in unknown_parts(line)] == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_leads_somewhere(page):
    for token in inline_tokens_of(page):
        link = token.attrGet("href") or token.attrGet("src")
        if link and "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], (
                    link
                )


def test_a_wrong_example_is_noticed():
    assert shows(
        "Wrote 01KD1PAST000000000000000AA ... now", "Wrote 01KD2NEW0000000000000000AA\nit now"
    )
    assert not shows("1 stale", "2 stale")
    assert not shows("1 stale", "1 stale, and more")
    assert list(unknown_parts("A=$(threadgraph serach x)")) == ["serach"]
    assert list(unknown_parts("threadgraph source add --svn --git | cut -f1")) == ["source --svn"]
