"""Commits as entries, and `why` with them."""

from tests.sources.conftest import record
from tests.stores import git

REASON = (
    "Retry twice\n\nThe gateway drops one call in fifty under load, and a third try never helped."
)


def titles(why):
    return [entry.title for entry in why.entries]


def graph_of(memory):
    query = """MATCH (t:Thread)-[:CONTAINS]->(e:Entry) OPTIONAL MATCH (e)-[r]->(o)
        RETURN t.topic, t.entry_count, e.entry_id, e.index, e.pr_refs, type(r), o.id"""
    return sorted(memory.cypher(query).rows, key=str)


def test_why_gives_decisions_and_then_the_commits_that_explain_most(project):
    project.commit("Add the client", {"old.py": "a\nb\nc\nd\n" * 5})
    retry = project.commit(
        REASON, {"old.py": "a\nb\nc\nd\n" * 5 + "retry\n"}, by="bo <b@old.invalid>"
    )
    project.git("mv", "old.py", "net.py")
    project.commit("Rename", {".mailmap": "Bo Li <b@new.invalid> <b@old.invalid>\n"})
    text = (project.root / "net.py").read_text()
    project.commit(
        f"Bump x\n\n{'Notes. ' * 99}", {"net.py": f"#\n{text}"}, by="dependabot[bot] <d@x.invalid>"
    )
    many = {f"m/{n}.py": "" for n in range(60)} | {"net.py": f"##\n{text}"}
    project.commit(f"Reformat\n\n{'Style. ' * 99}", many)
    project.commit("Decide", {"0001-net.md": record("Own client", text="It is [here](net.py).")})
    project.memory.init()
    found = project.memory.why("net.py")
    assert titles(found)[:4] == ["Own client", "Retry twice", "Add the client", "Rename"]
    assert set(titles(found)[4:]) == {"Bump x", "Reformat"}
    assert (found.entries[1].source_ref, found.entries[1].agent) == (retry, "Bo Li")
    assert titles(project.memory.why("net.py:22")) == ["Retry twice", "Own client"]
    assert titles(project.memory.why("net.py:999")) == titles(found)
    experts = project.memory.analyze("experts", params={"node": "net.py"})
    assert {row[0]: row[experts.columns.index("commits")] for row in experts.rows} == {
        "Ada": 2,
        "Bo Li": 1,
    }


def test_a_revert_rejects_a_commit_until_it_is_reverted_itself(project):
    project.memory.init()
    cache = project.commit("Add a cache", {"cache.py": "x"})
    project.git("revert", "--no-edit", "HEAD")
    entry = project.memory.read_entry(cache)
    assert (entry.standing, entry.standing_by) == ("rejected", [project.git("rev-parse", "HEAD")])
    project.git("revert", "--no-edit", "HEAD")
    assert project.memory.read_entry(cache).standing == "current"
    project.commit(f"Revert {cache[:7]}", {"cache.py": "y"})
    assert project.memory.read_entry(cache).standing_note.startswith("reverted by")


def test_a_version_is_no_pull_request(project):
    def merge(subject):
        project.git("checkout", "-qB", "side")
        project.commit(f"Prepare for {len(subject)}")
        project.git("checkout", "-q", "main")
        project.git("merge", "-q", "--no-ff", "side", "-m", f"{subject}\n\nFor the parser's fix.")
        return project.git("rev-parse", "HEAD")

    project.commit("Start")
    merges = [merge("Merge 3.11 into main"), merge("Merged PR 311: Parser")]
    project.memory.init()
    assert [project.memory.read_entry(each).pr_refs for each in merges] == [[], [311]]


def test_a_surname_makes_no_bot(project):
    roles = {
        "Marijke de Bot <m.bot@example.invalid>": "author",
        "Yann Le Bot <yann@example.invalid>": "author",
        "Abbot <abbot@example.invalid>": "author",
        "Release Bot <eng@example.invalid>": "bot",
        "Acme Bot <acme-bot@example.invalid>": "bot",
        "l10n-bot <l10n@example.invalid>": "bot",
        "Prow Robot <prow@example.invalid>": "bot",
    }
    made = {by: project.commit("Tidy", by=by) for by in roles}
    project.memory.init()
    assert {by: project.memory.read_entry(made[by]).role for by in roles} == roles


def test_a_revert_is_partial_only_if_it_says_so_of_itself(project):
    standings = {
        "Revert partial index on orders": "rejected",
        "Revert the spare part list": "rejected",
        'Revert "Partially revert the cache"': "rejected",
        "Partially revert the cache": "amended",
        "Revert the Linux parts of the cache": "amended",
        'Revert "Add a cache" in part': "amended",
    }
    made = {}
    for subject in standings:
        made[subject] = project.commit("Change it")
        project.commit(f"{subject}\n\nThis reverts commit {made[subject]}.")
    project.memory.init()
    assert {each: project.memory.read_entry(made[each]).standing for each in made} == standings


def test_step_by_step_gives_the_same_graph_as_reading_afresh(project, tmp_path, open_memory):
    memory = project.memory
    memory.init()
    project.commit("Add the store")
    project.git("checkout", "-qb", "feature")
    project.commit("Add a", {"a.py": "one\ntwo\n"}, on="2019-01-01")
    assert project.found("add", source="commit")
    project.git("commit", "-q", "--amend", "-m", "Create a")
    project.git("mv", "a.py", "b.py")
    moved = project.commit("Move a")
    assert [e.title for e in project.found("add create", source="commit")] == ["Create a"]
    project.git("checkout", "-q", "main")
    project.commit("Unrelated (#3)", {"c.py": ""})
    project.git("merge", "-q", "--no-ff", "feature", "-m", "Merge pull request #7 from x/feature")
    assert memory.read_entry(moved).pr_refs == [7]
    assert sorted(titles(memory.why("b.py"))) == ["Create a", "Move a"]
    assert project.found("merge") == []
    git(tmp_path, "clone", "-q", project.root, "clone")
    assert graph_of(memory) == graph_of(open_memory(tmp_path / "clone/threads"))
    project.git("reset", "-q", "--hard", "feature~")
    assert titles(memory.why("a.py")) == ["Create a"]
    assert memory.check_health().healthy


def test_a_shallow_clone_blames_no_file_on_its_first_commit(project, tmp_path, open_memory):
    project.commit("Second", {"b.py": ""})
    project.commit("Third", {"c.py": ""})
    git(tmp_path, "clone", "-q", "--depth", "2", f"file://{project.root}", "shallow")
    memory = open_memory(tmp_path / "shallow/threads", code_path=tmp_path / "shallow")
    assert memory.init().is_shallow
    assert (titles(memory.why("app.py")), titles(memory.why("c.py"))) == ([], ["Third"])
    git(tmp_path / "shallow", "fetch", "-q", "--unshallow")
    assert titles(memory.why("app.py")) == ["start"]


def test_history_is_read_without_old_contents(project, tmp_path, open_memory):
    lines = "".join(f"line {number}\n" for number in range(30))
    project.commit("Add", {"old.py": lines})
    lost = git(project.root, "rev-parse", "HEAD:old.py").strip()
    project.git("mv", "old.py", "new.py")
    project.commit("Rename and edit", {"new.py": lines + "more\n"})
    project.git("config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", f"file://{project.root}", "partial")
    partial = open_memory(tmp_path / "partial/threads", code_path=tmp_path / "partial")
    partial.init()
    assert f"?{lost}" in git(tmp_path / "partial", "rev-list", "--objects", "--missing=print", "@")
    (project.root / ".git/objects" / lost[:2] / lost[2:]).unlink()
    project.memory.init()
    for memory in (partial, project.memory):
        assert memory.search("rename").results[0].entry.title == "Rename and edit"


def test_any_message_path_and_git_setting_is_read(project):
    for setting in (
        "log.showSignature=true",
        "log.showRoot=false",
        "color.ui=always",
        "diff.renames=copies",
    ):
        project.git("config", *setting.split("="))
    name, message = "dir/\"ü\n\t'.py", f'>{"a" * 40}\n\nM\n\\ " }}) ☕'
    commit = project.commit(message, {name: ""})
    project.memory.init()
    found = project.memory.why("dir")
    assert (found.entries[0].body, found.files) == (message, {commit: [name]})
    assert titles(project.memory.why("app.py")) == ["start"]


def test_commits_of_one_month_are_not_connected_by_it(project):
    first, second = project.commit("One", {"a.py": ""}), project.commit("Two", {"b.py": ""})
    project.memory.init()
    assert project.memory.path(first, second).paths == []
