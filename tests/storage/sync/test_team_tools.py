"""Hooks, signing, upstreams, locks and formatters."""

import subprocess

import mdformat
import pytest

from tests.running import PROGRAM, wait_until
from tests.stores import bodies, clones, commit_all, edit, git, is_clean, write_hook
from threadgraph import GitError, MirrorError
from threadgraph.storage.mirror import locks


@pytest.fixture
def team(tmp_path, open_memory):
    """A clone whose `sync --git` will have to commit, merge and push."""
    theirs, ours = (open_memory(clone / "threads") for clone in clones(tmp_path, 2))
    theirs.say("api", body="theirs")
    theirs.sync(git=True)
    ours.say("api", body="ours")
    return ours, ours.threads_dir.parent


def test_a_hook_sees_the_users_environment_and_can_refuse(team):
    memory, clone = team
    write_hook(clone, "pre-commit", '! git diff --cached -- "*.md" | grep -q ours')
    with pytest.raises(GitError, match="hook"):
        memory.sync(git=True)
    assert git(clone, "log", "--format=%s") == "start"


def test_a_merge_that_a_hook_refuses_is_undone(team):
    memory, clone = team
    hook = write_hook(clone, "pre-merge-commit", "echo not today; exit 1")
    with pytest.raises(GitError, match="not today"):
        memory.sync(git=True)
    assert is_clean(clone)
    hook.unlink()
    assert memory.sync(git=True).git.pushed


@pytest.mark.parametrize("name", ["pre-commit", "post-commit", "post-merge", "pre-push"])
def test_a_hook_may_call_us(name, team):
    memory, clone = team
    calls = f'"{PROGRAM}" sync --git && "{PROGRAM}" say hooks --title T --body called'
    write_hook(clone, name, f'rm "$0"; {calls}')
    assert memory.sync(git=True).git.pushed
    assert (bodies(memory, "api"), bodies(memory, "hooks")) == (["theirs", "ours"], ["called"])


def test_commits_and_merges_are_signed(team, tmp_path):
    memory, clone = team
    signer = tmp_path / "sign"
    signer.write_text(
        "#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\n"
        "printf -- '-----BEGIN PGP SIGNATURE-----\\nx\\n-----END PGP SIGNATURE-----\\n'\n"
    )
    signer.chmod(0o755)
    git(clone, "config", "commit.gpgSign", "true")
    git(clone, "config", "gpg.program", signer)
    memory.sync(git=True)
    merge = git(clone, "rev-list", "--merges", "HEAD")
    for commit in (merge, f"{merge}^"):
        assert "\ngpgsig " in git(clone, "cat-file", "commit", commit)


def test_the_upstream_is_followed_whatever_its_name(team, tmp_path):
    memory, clone = team
    git(clone, "checkout", "-qb", "work", "--track", "origin/main")
    assert memory.sync(git=True).git.pulled
    assert bodies(memory, "api") == ["theirs", "ours"]
    assert git(tmp_path / "origin.git", "branch", "--format=%(refname:short)") == "main"
    assert git(tmp_path / "origin.git", "rev-parse", "main") == git(clone, "rev-parse", "HEAD")


def test_commits_of_code_are_pushed_only_on_request(team, tmp_path, cold_cli):
    memory, clone = team
    (clone / "app.py").write_text("half done")
    git(clone, "commit", "-qm", "code", "app.py")
    assert "--push-code" in cold_cli("sync", "--git", cwd=clone, expect=1).stderr
    outcome = memory.sync(git=True).git
    assert (outcome.pushed, outcome.code_commits) == (False, 1)
    assert git(tmp_path / "origin.git", "show", "main:app.py") != "half done"
    assert memory.sync(git=True, push_code=True).git.pushed
    assert git(tmp_path / "origin.git", "show", "main:app.py") == "half done"


def test_a_wait_for_a_lock_is_announced_and_ends(team, notices, monkeypatch, tmp_path):
    memory, clone = team
    monkeypatch.setattr(locks, "_QUIET_SECONDS", 0.05)
    monkeypatch.setattr(locks, "_WRITE_SECONDS", 0.05)
    started, go = tmp_path / "started", tmp_path / "go"
    write_hook(clone, "pre-commit", f'touch "{started}"; until [ -e "{go}" ]; do sleep 0.1; done')
    with subprocess.Popen([PROGRAM, "sync", "--git"], cwd=clone, stdout=subprocess.DEVNULL):
        try:
            wait_until(started.exists)
            with pytest.raises(MirrorError, match="busy with `sync --git`"):
                memory.say("api", body="refused")
        finally:
            go.touch()
    assert "Waiting for another process" in notices[-1]
    assert bodies(memory, "api") == ["theirs", "ours"]


WORDS = "Export it from __init__.py.\n* one\n* two\n\n1) a  *b*\n\n|a|b|\n|-|-|\n|1|2|"


@pytest.mark.parametrize("options", [{}, {"wrap": 20, "end_of_line": "crlf", "number": True}])
def test_a_formatter_changes_no_entrys_words(options, on_main, code):
    on_main.say("api", title="Use *args and __all__", body=WORDS)
    on_main.consolidate()
    commit_all(code)
    before = on_main.read("api")
    for page in code.glob("threads/**/*.md"):
        mdformat.file(page, options=options)
    assert WORDS not in (code / "threads/api.md").read_text()
    on_main.sync()
    assert on_main.read("api") == before
    edit(code / "threads/api.md", "* two", "* three")
    on_main.sync()
    assert bodies(on_main, "api")[-1] == WORDS.replace("two", "three")
