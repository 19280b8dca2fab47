"""Git as people really have it: set up their way, and in shallow, partial and sparse clones."""

import pytest

from tests.stores import commit_all, git, new_repository
from threadgraph import GitError, InputError
from threadgraph.git import diff, log, objects, renames
from threadgraph.git.repository import repository_of

LINES = "".join(f"value_{number} = {number}\n" for number in range(30))


@pytest.fixture
def code(tmp_path):
    code = new_repository(tmp_path / "code")
    (code / "lib").mkdir()
    (code / "lib/first.py").write_text(f"RETRY_LIMIT = 3\n{LINES}")
    commit_all(code, "Add the limit für Zoë")
    git(code, "mv", "lib/first.py", "lib/second.py")
    (code / "lib/second.py").write_text(f"RETRY_LIMIT = 3\n{LINES}more = 1\n")
    commit_all(code, "Rename and extend")
    git(code, "config", "uploadpack.allowFilter", "true")
    return code


def clone(code, *options):
    git(code.parent, "clone", "-q", *options, f"file://{code}", "copy")
    return code.parent / "copy"


def test_a_commit_has_its_parents_and_both_paths_whatever_the_settings(code, tmp_path):
    before = list(log.commits(repository_of(code), "HEAD"))
    for name, value in {
        "i18n.logOutputEncoding": "ISO-8859-1",
        "color.ui": "always",
        "diff.renames": "false",
        "diff.orderFile": str(tmp_path / "missing"),
        "diff.external": "false",
        "log.showRoot": "false",
    }.items():
        git(code, "config", name, value)
    renamed, added, root = log.commits(repository_of(code), "HEAD")
    assert [renamed, added, root] == before
    assert (renamed.parents, added.subject) == ([added.hash], "Add the limit für Zoë")
    assert renamed.changes[0][:3] == (diff.RENAMED, "lib/second.py", "lib/first.py")
    assert root.changes[0].old_blob is None


def test_a_failure_quotes_git(code):
    with pytest.raises(GitError, match=r"`git log` failed.*bad revision 'nowhere'"):
        list(log.commits(repository_of(code), "nowhere"))


def test_a_refused_repository_is_not_taken_for_a_lost_branch(code, open_memory):
    memory = open_memory(code / "threads")
    memory.say("api", body="On main.")
    commit_all(code)
    git(code, "switch", "-qc", "side")
    memory.say("api", body="On the side.")
    commit_all(code)
    git(code, "switch", "-q", "main")
    git(code, "config", "core.repositoryFormatVersion", "99")
    with pytest.raises(GitError, match="99"):
        memory.sync()
    assert not (code / "threads/_set-aside").exists()


def test_listed_commits_count_as_formatting_despite_a_bad_list(code, open_memory):
    origin = git(code, "rev-parse", "HEAD~")
    (code / "lib/second.py").write_text(f"RETRY_LIMIT = (3)\n{LINES}")
    commit_all(code, "Format")
    formatting = git(code, "rev-parse", "--short", "HEAD")
    (code / ".git-blame-ignore-revs").write_text(
        f"\ufeff{formatting} # Style\r\nnonsense\n{'0' * 40}"
    )
    git(code, "config", "blame.ignoreRevsFile", "not-in-this-repository")
    found = open_memory(code / "threads", code_path=code).history("lib/second.py:1-1").changes
    assert [each.commit for each in found if each.kind != "moved"] == [origin]


def test_a_file_is_followed_through_renames_and_a_reused_name(code):
    git(code, "mv", "lib/second.py", "lib/third.py")
    commit_all(code)
    repository = repository_of(code)
    known = renames.up_to(repository, repository.commit())
    assert known.name_today("lib/first.py", {"lib/third.py"}) == "lib/third.py"

    git(code, "rm", "-q", "lib/third.py")
    commit_all(code)
    (code / "lib").mkdir()
    (code / "lib/second.py").write_text("Another file.\n")
    commit_all(code)
    known = renames.up_to(repository, repository.commit())
    assert known.name_today("lib/first.py", {"lib/second.py"}) is None
    assert known.by_name["lib/second.py"].commit == repository.commit()


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_downloads_nothing(code, open_memory, notices, left_out):
    open_memory(code / "threads").say("api", entry_type="Decision", body="See lib/first.py.")
    commit_all(code)
    copy = clone(code, f"--filter={left_out}")
    packs = set(copy.glob(".git/objects/pack/*"))
    memory = open_memory(copy / "threads", code_path=copy)
    memory.init(no_agents=True)
    assert memory.search("extend").results[0].entry.title == "Rename and extend"
    memory.why("lib/second.py:1")
    assert "about the whole file" in notices[-1]
    assert memory.status().unshared.unpushed == 0
    if left_out == "blob:none":
        assert memory.stale().checked == 1
    else:
        with pytest.raises(GitError, match="promisor remote"):
            memory.stale()
    assert objects.texts(repository_of(copy), [git(code, "rev-parse", "HEAD~2:lib/first.py")]) == {}
    assert set(copy.glob(".git/objects/pack/*")) == packs


def test_a_file_outside_a_sparse_checkout_is_read_from_git(code, open_memory):
    memory = open_memory(code / "threads", code_path=code)
    memory.say("api", entry_type="Decision", body="`RETRY_LIMIT` in `lib/second.py` stays.")
    (code / "lib/second.py").write_text(f"RETRY_LIMIT = 3\n{LINES}")
    commit_all(code)
    git(code, "sparse-checkout", "set", "--cone", "threads")
    assert memory.stale().entries == []
    assert memory.history("lib/second.py:1").changes[-1].kind == "added"


def test_a_store_outside_a_sparse_checkout_is_named(code, open_memory):
    open_memory(code / "threads").say("api", body="b")
    commit_all(code)
    with pytest.raises(InputError, match="git sparse-checkout add threads"):
        open_memory(clone(code, "--sparse") / "threads").say("api", body="Not in a new store.")


def test_a_replaced_commit_is_read_again(code, open_memory):
    memory = open_memory(code / "threads", code_path=code)
    memory.init(no_agents=True)
    assert memory.search('"limit"', source="commit").total == 1
    git(code, "replace", "--graft", "HEAD")
    assert memory.search('"limit"', source="commit").total == 0


def test_refs_in_a_reftable(tmp_path, open_memory):
    git(tmp_path, "init", "-q", "--ref-format=reftable", "tables", check=False)
    if not (code := tmp_path / "tables").exists():
        pytest.skip("needs git 2.45")
    memory = open_memory(code / "threads", code_path=code)
    for branch, text in (("main", "base"), ("side", "theirs"), ("mine", "ours")):
        git(code, "switch", "-qC", branch, *([] if branch == "main" else ["main"]))
        (code / "a.txt").write_text(text)
        assert memory.say(branch, body=text).code_branch == branch
        commit_all(code)
    git(code, "cherry-pick", "side", check=False)
    with pytest.raises(GitError, match="under way"):
        memory.sync(git=True)
