"""`check`, and the warnings that hooks give."""

import json

import pytest
from markdown_it import MarkdownIt

from tests.history.test_history import OTHER, UPLOAD, replace
from tests.stores import git
from threadgraph import InputError, LimitError
from threadgraph.values import limits

POST = "    reply = server.post(data, checksum, timeout=30)\n"
RETRY = """    for attempt in range(3):
        reply = server.post(data, checksum, timeout=30)
        if reply.status != TIMED_OUT or attempt == 2:
            break
"""
READ, WAIT = "    data = read_everything(path)\n", "    time.sleep(0.1)\n"
WHY_NOT = "The server does not deduplicate, so a retry stored <b>some</b> ``` files twice."
WHY = "Otherwise the scanner still holds the file."


@pytest.fixture
def past(project):
    (project.root / ".git/info/exclude").write_text("threads\n")
    project.commit("Add uploads", {"net.py": f"{UPLOAD}\n\n{OTHER}"})
    project.tried = replace(project, "Retry the upload on a timeout", "net.py", POST, RETRY)
    title = 'Revert "Retry the upload on a timeout"'
    message = f"{title}\n\nThis reverts commit {project.tried}.\n\n{WHY_NOT}"
    project.revert = replace(project, message, "net.py", RETRY, POST)
    project.fix = replace(
        project, f"Fix a race with the scanner\n\n{WHY}", "net.py", READ, WAIT + READ
    )
    return project


def edit(project, old, new):
    text = (project.root / "net.py").read_text()
    assert old in text
    project.write({"net.py": text.replace(old, new)})


def found(project, *arguments, **options):
    return [(e.kind, e.entry_ids) for e in project.memory.check(*arguments, **options).findings]


def retry_in_other_words(project):
    edit(project, POST, RETRY.replace("attempt", "n").replace(", ", ",  ") + "    # Try again.\n")


@pytest.mark.parametrize("has_store", [True, False])
def test_a_reverted_change_is_known_in_other_words_from_every_source(past, has_store, tmp_path):
    if has_store:
        past.memory.init()
    assert found(past) == []
    retry_in_other_words(past)
    (finding,) = past.memory.check().findings
    expected = [("repeats_revert", [past.tried, past.revert])]
    assert (finding.path, finding.line, finding.reason) == ("net.py", 5, WHY_NOT)
    assert (found(past), found(past, staged=True)) == (expected, [])
    patch = tmp_path / "saved.diff"
    patch.write_bytes(("\ufeff" + past.git("diff", "-U1") + "\n").replace("\n", "\r\n").encode())
    objects = past.git("count-objects")
    assert (found(past, patch=patch), past.git("count-objects")) == (expected, objects)
    past.git("add", "net.py")
    assert found(past, staged=True) == expected
    past.commit("Be more patient")
    assert found(past, "HEAD") == found(past, "HEAD~1..HEAD") == expected
    assert found(past, past.tried) == []
    with pytest.raises(InputError, match="does not apply"):
        past.memory.check(patch=patch)
    past.commit(f"Explain\n\nUnlike in {past.revert[:8]}, the server now deduplicates.")
    assert found(past, "HEAD~2..") == []
    assert (past.root / "threads").exists() == has_store


def test_a_fix_is_undone_by_taking_it_out_and_not_by_moving_or_rewriting_it(past):
    past.memory.init()
    for old, new, expected in (
        (WAIT, "", [("undoes_fix", [past.fix])]),
        (WAIT + READ, READ + WAIT, []),
        (WAIT, "    wait_until_unlocked(path, seconds=5)\n", []),
        (UPLOAD.replace(READ, WAIT + READ), "", []),
    ):
        edit(past, old, new)
        assert found(past) == expected, new
        past.git("checkout", "net.py")
    edit(past, WAIT, "")
    past.memory.say("t", body="No scanner now.", entry_type="Decision", supersedes=[past.fix])
    assert found(past) == []


@pytest.mark.parametrize("has_store", [True, False])
def test_what_was_relanded_is_no_repeat(past, has_store):
    replace(past, 'Reland "Retry the upload on a timeout"', "net.py", POST, RETRY.replace("3", "4"))
    replace(past, "Simplify", "net.py", RETRY.replace("3", "4"), POST.replace("30", "31"))
    replace(past, "Tune", "net.py", "31", "30")
    if has_store:
        past.memory.init()
    retry_in_other_words(past)
    assert found(past) == []


@pytest.mark.parametrize("has_history", [True, False])
def test_decisions_and_companions(project, has_history):
    for n in range(6):
        files = {"api.py": f"{OTHER}V = {n}\n", "history.py": f"{n}", "CHANGELOG.md": f"{n}"}
        project.commit(f"Version {n}", files | {"logo.png": b"\0" + bytes([n > 0])})
    if has_history:
        project.memory.init()
    for name, body in {
        "name": "`ping` is cheap.",
        "file": "See api.py.",
        "other": "`pong`",
    }.items():
        project.memory.say("t", body=body, entry_type="Decision", entry_id=name)
    project.write({"api.py": OTHER.replace("/", "/up"), "logo.png": b"\0\2"})
    checked = project.memory.check()
    assert [(e.kind, e.path) for e in checked.findings] == [
        *[("decision", "api.py")] * 2,
        ("missing_companion", "history.py"),
    ]
    assert [e.entry_ids for e in checked.findings[:2]] == [["name"], ["file"]]
    assert checked.unread == ["logo.png"]


def test_limits_and_a_shallow_clone(past, tmp_path, open_memory, notices):
    git(tmp_path, "clone", "-q", "--depth", "2", f"file://{past.root}", "shallow")
    open_memory(tmp_path / "shallow/threads", code_path=tmp_path / "shallow").check()
    assert "only 2 of its commits" in notices[-1]
    past.write({"net.py": "x = 1\n" * limits.DIFF_LINES})
    with pytest.raises(LimitError, match="50,000 lines"):
        past.memory.check()
    past.git("checkout", "net.py")
    past.write(dict.fromkeys(("a.py", "b.py"), "x = 1\n" * (limits.DIFF_LINES // 2 + 1)))
    with pytest.raises(LimitError, match="50,000 lines"):
        past.memory.check()
    with pytest.raises(InputError, match="no commit"):
        past.memory.check("--output=x")


def test_formats_keep_quoted_text_as_text(past, cold_cli):
    retry_in_other_words(past)
    done = cold_cli("check", "--strict", "--format", "markdown", cwd=past.root, expect=1)
    html = MarkdownIt().render(done.stdout)
    assert "&lt;b&gt;some&lt;/b&gt; ``` files twice" in html and html.count("<pre>") == 1
    (line,) = cold_cli("check", "--format", "github", cwd=past.root).stdout.splitlines()
    assert line.startswith("::warning file=net.py,line=5,title=This was tried%2C and reverted::")


def test_hooks_warn_at_the_prompt_the_read_and_once_at_the_edit(past):
    past.memory.init()

    def hook(name, session="s", send=len, **fields):
        event = {"hook_event_name": name, "session_id": session, "cwd": str(past.root), **fields}
        return past.memory.hook(event, client="claude", send=send).text

    def tool(name, **options):
        return hook("PostToolUse", tool_name=name, tool_input={"file_path": "net.py"}, **options)

    def too_late(reply):
        assert "Your edit" in json.loads(reply)["hookSpecificOutput"]["additionalContext"]
        raise BrokenPipeError

    assert len(hook("SessionStart").splitlines()) == 1
    assert hook("UserPromptSubmit", prompt="Fix the typo in the upload retry message") == ""
    asked = hook("UserPromptSubmit", "other", prompt="Make uploads retry when they hit a timeout")
    first, second = [line for line in asked.splitlines() if line.startswith(">")][:2]
    assert "tried, and reverted" in first and "does not deduplicate" in second
    on_reading = tool("Read")
    assert "does not deduplicate" in on_reading and WHY in on_reading
    retry_in_other_words(past)
    tool("Edit", send=too_late)
    assert "net.py:5 This was tried, and reverted" in tool("Read")
    assert tool("Edit") == ""
    hook("SessionStart", source="compact")
    assert "net.py:5 This was tried, and reverted" in tool("Edit")
