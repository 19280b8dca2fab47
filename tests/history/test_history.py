"""`history` and `why` on lines and definitions, in real repositories."""

import textwrap

import pytest

from tests.stores import git
from threadgraph import InputError, NotFoundError
from threadgraph.http.routes.differences import DIFFERENCES

UPLOAD = """def upload(path, server):
    data = read_everything(path)
    checksum = digest_of(data)
    reply = server.post(data, checksum, timeout=30)
    return reply.status
"""
OTHER = "def ping(server):\n    return server.head('/').status\n"
REASON = "Large files take a minute, because the proxy scans them."


def changes(project, target, **options):
    return [(each.title, each.kind) for each in project.memory.history(target, **options).changes]


def titles(why):
    return [each.title for each in why.entries]


def replace(project, message, path, old, new, **options):
    text = (project.root / path).read_text()
    assert old in text
    return project.commit(message, {path: text.replace(old, new)}, **options)


@pytest.fixture
def story(project):
    project.commit("Add uploads", {"net.py": f"{OTHER}\n\n{UPLOAD}"})
    replace(project, f"Wait longer\n\n{REASON}", "net.py", "30", "90")
    replace(project, "Ping the health page", "net.py", "'/'", "'/health'")
    replace(project, "Tidy", "net.py", "post(data, checksum,", "post(\n        data, checksum,")
    replace(project, "Rename things", "net.py", "upload(path, server)", "send_file(path, server)")
    text = (project.root / "net.py").read_text()
    cut = text.index("def send_file")
    project.commit("Split net", {"net.py": text[:cut], "files.py": text[cut:]})
    replace(project, "Rename checksum", "files.py", "checksum", "crc")
    project.memory.init()
    return project


def test_a_function_is_followed_through_a_rename_a_move_and_a_reformatting(story):
    expected = [
        ("Rename checksum", "changed"),
        ("Split net", "moved"),
        ("Rename things", "renamed"),
        ("Wait longer", "changed"),
        ("Add uploads", "added"),
    ]
    for target in ("send_file", "files.py::send_file", "files.send_file()", "files.py:3"):
        assert changes(story, target) == expected
    assert changes(story, "send_file", all=True)[3] == ("Tidy", "reformatted")
    assert changes(story, "upload") == expected[2:]
    assert changes(story, "files.py:2-2") == expected
    assert changes(story, "files.py:1-2") == [
        expected[1],
        ("Rename things", "changed"),
        expected[4],
    ]
    found = story.memory.history("send_file", limit=4)
    assert found.truncated
    assert [(e.name, e.path, e.old_name, e.old_path) for e in found.changes[1:3]] == [
        ("send_file", "files.py", None, "net.py"),
        ("send_file", "net.py", "upload", None),
    ]
    assert (found.changes[3].author, found.changes[3].reason) == ("Ada", REASON)


def test_why_leads_with_what_gave_a_line_its_meaning(story):
    found = story.memory.why("files.py:5")
    assert titles(found)[:2] == ["Wait longer", "Add uploads"]
    assert found.reasons[found.entries[0].entry_id] == [REASON]
    assert not {"Tidy", "Split net", "Ping the health page"} & {*titles(found)}
    assert not found.lacks_a_reason
    assert titles(story.memory.why("send_file"))[:2] == ["Add uploads", "Wait longer"]
    without = story.memory.why("ping")
    assert (titles(without), without.lacks_a_reason) == (
        ["Add uploads", "Ping the health page"],
        True,
    )
    beside = story.memory.why("files.py:2")
    assert "Wait longer" in [
        each.title for each in beside.entries if each.entry_id in beside.nearby
    ]
    assert beside.lacks_a_reason
    first = DIFFERENCES["why"].trim(dict(beside) | {"entries": beside.entries[:1]})
    assert first["nearby"] == []


def test_lines_are_those_of_the_work_tree(story, notices):
    text = (story.root / "files.py").read_text()
    story.write({"files.py": ("\ufeffimport os\n\n" + text).replace("\n", "\r\n")})
    assert titles(story.memory.why("files.py:7"))[0] == "Wait longer"
    assert (story.memory.why("files.py:1").entries, notices[-1]) == (
        [],
        "This is not committed yet.",
    )
    story.write({"files.py": ""})
    assert changes(story, "send_file")[-1] == ("Add uploads", "added")


def test_why_brings_what_was_written_about_the_place_and_nothing_else(story):
    def say(name, body, **options):
        story.memory.say("design", title=name, body=body, **options)

    waited = story.memory.history("send_file").changes[3].commit
    say("By name", "`send_file` must never retry.", entry_type="Decision")
    say("By line", "See files.py:5.")
    say("By hash", f"Support asked for {waited[:9]}.")
    say("Whole file", "files.py has no global state.", entry_type="Decision")
    say("Another line", "See files.py:2.")
    say("Another function", "`ping` is cheap.")
    story.commit("Document", {"README.md": "# Layout\n\nUploads are in files.py.\n"})
    found = titles(story.memory.why("files.py:5"))
    assert found[:3] == ["By name", "Wait longer", "By hash"]
    assert found[-2:] == ["By line", "Whole file"]
    assert not {"Another line", "Another function", "Layout"} & {*found}


def test_what_was_tried_and_reverted_follows_the_reason(story):
    tried = replace(story, "Wait for ever", "files.py", "timeout=90", "timeout=None")
    story.git("revert", "--no-edit", "HEAD")
    found = story.memory.why("files.py:5")
    assert titles(found)[:4] == [
        "Wait longer",
        "Add uploads",
        'Revert "Wait for ever"',
        "Wait for ever",
    ]
    assert (found.entries[3].entry_id, found.entries[3].standing) == (tried, "rejected")
    assert story.memory.history("send_file").changes[1].standing == "rejected"


def test_both_sides_of_a_merge_count_and_the_merge_only_for_its_own_lines(project):
    project.commit("Start", {"a.py": UPLOAD + "\n\n" + OTHER * 1 + "# end\n" * 20})
    project.git("checkout", "-qb", "side")
    replace(project, "Side", "a.py", "reply.status\n", "reply.code\n")
    project.git("checkout", "-q", "main")
    project.git("mv", "a.py", "b.py")
    replace(project, "Main", "b.py", "read_everything", "read_all")
    project.git("merge", "-q", "side", "-m", "Clean merge")
    assert {title for title, _ in changes(project, "upload")} == {"Start", "Side", "Main"}
    project.git("checkout", "-qB", "side")
    replace(project, "Sixty", "b.py", "30", "60")
    project.git("checkout", "-q", "main")
    replace(project, "Ten", "b.py", "30", "10")
    text = (project.root / "b.py").read_text()
    git(project.root, "merge", "side", check=False)
    project.commit("Settle", {"b.py": text.replace("10", "45")})
    found = changes(project, "upload")
    assert (found[0], found[-1], len(found)) == (("Settle", "changed"), ("Start", "added"), 6)


def test_a_second_variant_does_not_take_the_history_of_the_first(project, notices):
    old = "def same_text(a, b):\n    return all(x == y for x, y in zip(a, b))\n"
    new = "def same_text(a, b):\n    return native.compare(a, b)\n"
    project.commit("Alias", {"a.py": "same_text = None\n"})
    project.commit("Old", {"a.py": old})
    both = f"if native:\n{textwrap.indent(new, '    ')}else:\n{textwrap.indent(old, '    ')}"
    project.commit("New", {"a.py": both})
    assert changes(project, "a.py:3") == [("New", "added")]
    assert changes(project, "a.py:6") == [("Old", "added")]
    assert "The name is older than this definition: a.py" in notices[-1]


def test_a_restored_function_keeps_its_past(story):
    story.commit("Drop it", {"files.py": ""})
    story.git("revert", "--no-edit", "HEAD")
    found = changes(story, "send_file")
    assert found[:2] == [('Revert "Drop it"', "added"), ("Drop it", "removed")]
    assert found[-1] == ("Add uploads", "added")
    assert titles(story.memory.why("files.py:5"))[0] == "Wait longer"


def test_an_explained_fix_is_no_rename_however_many_files_it_has(project):
    files = {f"m{n}.py": "def load(text):\n    return eval(text)\n" for n in range(6)}
    project.commit("Add", files)
    safe = {name: text.replace("eval", "literal_eval") for name, text in files.items()}
    project.commit("Parse literals\n\nOtherwise a caller can run code.", safe)
    project.commit("Sweep", {name: text.replace("text", "raw") for name, text in safe.items()})
    project.memory.init()
    assert titles(project.memory.why("m1.py:2")) == ["Parse literals", "Add", "Sweep"]


def test_short_definitions_are_paired_only_with_proof(project):
    check = "def is_admin(user):\n    return user.level > 9\n"
    project.commit("Add", {"a.py": f"MAX_RETRIES = 3\nOLD_WAIT = 5\n{check}"})
    renamed = check.replace("is_admin", "has_root")
    project.commit("Edit", {"a.py": f"{renamed}POOL_SIZE = 3\nWAIT = 5\n"})
    kinds = [changes(project, name)[0][1] for name in ("has_root", "WAIT", "POOL_SIZE")]
    assert kinds == ["renamed", "renamed", "added"]


def test_uncommitted_moves_and_edits_and_a_name_alone_in_a_decision(story, notices):
    story.memory.say("d", title="Keep", body="`ping` stays.", entry_type="Decision")
    story.git("mv", "files.py", "moved.py")
    assert changes(story, "send_file")[-1] == ("Add uploads", "added")
    story.write(
        {"moved.py": (story.root / "moved.py").read_text().replace("90", "1"), "net.py": ""}
    )
    assert titles(story.memory.why("moved.py:5"))[0] == "Wait longer"
    assert "not committed" in notices[-1]
    assert titles(story.memory.stale()) == ["Keep"]


def test_a_variable_and_a_prototype_are_found_as_they_are_spelt(project):
    project.commit("Add", {"a.js": "var maxAge = 1\nView.prototype.show = function () {}\n"})
    replace(project, "Raise", "a.js", "= 1", "= 2")
    assert changes(project, "maxAge") == [("Raise", "changed"), ("Add", "added")]
    assert changes(project, "View.prototype.show") == [("Add", "added")]


def test_overloads_and_a_new_signature(project):
    one = "  void put(int a) {\n    store(a);\n  }\n"
    two = "  void put(String s) {\n    parse(s, RADIX, STRICT);\n  }\n"
    project.commit("One", {"Box.java": f"class Box {{\n{one}}}\n"})
    project.commit("Two", {"Box.java": f"class Box {{\n{two}{one}}}\n"})
    replace(project, "Widen", "Box.java", "int a", "long a")
    assert changes(project, "Box.java:6") == [("Widen", "changed"), ("One", "added")]
    assert changes(project, "Box.java:2") == [("Two", "added")]
    assert len(changes(project, "Box")) == 3
    with pytest.raises(InputError, match=r"Box.java:2  Box.put\n  Box.java:5  Box.put"):
        project.memory.history("put")


@pytest.mark.parametrize("is_read", [True, False], ids=["by the graph", "by git alone"])
def test_a_removed_name(project, is_read):
    project.commit("Add", {"net.py": f"{OTHER}\n\n{UPLOAD}"})
    gone = project.commit("Simplify", {"net.py": OTHER})
    project.commit("Later", {"net.py": f"{OTHER}# No upload here.\n"})
    if is_read:
        project.memory.init()
        hits = project.memory.search("what happened to upload?").results
        assert [(each.entry.title, each.note) for each in hits] == [
            ("Simplify", "upload was removed from net.py by this commit"),
            ("Add", f"upload was removed from net.py by {gone[:8]} (Simplify)"),
        ]
        assert titles(project.memory.why("upload")) == ["Simplify", "Add"]
    assert changes(project, "upload") == [("Simplify", "removed"), ("Add", "added")]
    with pytest.raises(NotFoundError, match="never_was"):
        project.memory.history("never_was")


def test_files_folders_and_the_lines_of_any_language(project):
    odd = 'conf/a "b" é.yml'
    project.commit("Add", {"conf/app.yml": "name: x\npool_size: 5\nlog: true\n", "x.bin": b"\0\1"})
    replace(project, "More", "conf/app.yml", "size: 5", "size: 50")
    replace(project, "Spacing", "conf/app.yml", "log: true", "log:   true")
    project.git("mv", "conf/app.yml", odd)
    project.commit("Move")
    project.commit("Reuse the name", {"conf/app.yml": "other: thing\n"})
    project.memory.init()
    assert changes(project, odd) == [("Move", "renamed"), ("More", "changed"), ("Add", "added")]
    assert changes(project, f"{odd}:2") == [
        ("Move", "moved"),
        ("More", "changed"),
        ("Add", "added"),
    ]
    assert len(changes(project, "conf", all=True)) == 5
    assert project.found("pool_size")[0].title == "Add"
    for target, cause in {"x.bin:1": "binary", f"{odd}:9": "no line 9"}.items():
        with pytest.raises(InputError, match=cause):
            project.memory.history(target)


def test_a_shallow_clone_claims_no_origin(story, tmp_path, open_memory, notices):
    git(tmp_path, "clone", "-q", "--depth", "2", f"file://{story.root}", "shallow")
    memory = open_memory(tmp_path / "shallow/threads", code_path=tmp_path / "shallow")
    assert [each.title for each in memory.history("send_file").changes] == ["Rename checksum"]
    assert "shallow" in notices[-1]


def test_at_the_terminal(story, cold_cli):
    lines = cold_cli("history", "send_file", cwd=story.root).stdout.splitlines()
    assert lines[0] == "send_file in files.py:1-6"
    assert lines[6].endswith("Ada · moved from net.py")
    assert f"  > {REASON}" in lines
    assert "No reason is on record." in cold_cli("why", "ping", cwd=story.root).stdout


def test_another_tenant_is_shown_no_code_until_it_follows_the_history(project, open_memory):
    project.commit("Add", {"net.py": f"# Uploads are capped, because disks fill.\n{UPLOAD}"})
    other = open_memory(project.root / "threads", code_path=project.root, tenant="other")
    assert [other.why(each).comments for each in ("net.py", "net.py:2", "upload")] == [[], [], []]
    with pytest.raises(InputError, match="no git history"):
        other.history("upload")
    other.init()
    assert other.why("upload").comments == ["Uploads are capped, because disks fill."]
