"""`init`, and documents that follow the work tree with no command."""

import shlex
import shutil

import pytest

from tests.running import Cli
from tests.sources.conftest import record
from tests.stores import git, mirror_files, start_in_format
from threadgraph import InputError
from threadgraph.values import limits

RECORDS = {
    "adr/0001-poll.md": record(
        "Use polling", "Superseded by [push](0002-push.md)", "Poll the kiosk."
    ),
    "adr/0002-push.md": record(
        "Use push", text="The kiosk uses WebRTC. Or websockets? See `app.py`."
    ),
}


@pytest.fixture
def decided(project):
    project.commit("Record two decisions", RECORDS, on="2020-05-06")
    project.memory.init()
    return project


def test_a_folder_from_an_example_is_no_area(project):
    cites = {"adr/0001-a.md": "Such as `user/a.py`.", "adr/0002-b.md": "In `src/b.py`."}
    records = {path: record(path, text=text) for path, text in cites.items()}
    project.commit("Record two decisions", records | {"src/b.py": ""})
    project.memory.init()
    areas = {each.entry.source_ref: each.area for each in project.memory.decisions().decisions}
    assert areas == {"adr/0001-a.md": "adr/", "adr/0002-b.md": "src/"}


def test_init_says_what_it_found_and_its_questions_have_answers(project):
    project.commit("Record two decisions", RECORDS)
    cli = Cli(project.root)
    assert "2 documents and 2 commits" in cli("init", "--dry-run").stdout
    assert not (project.root / "threads").exists()
    shown = cli("init").stdout
    assert "2 documents (2 decision records)" in shown
    first = shlex.split(shown.partition("Try:\n")[2].splitlines()[0])
    assert first[2] == "why did we use push?"
    assert "1. Use push" in (answer := cli(*first[1:]).stdout) and "adr/0002-push.md:9" in answer
    before = mirror_files(project.root / "threads")
    assert project.memory.init().files == []
    assert mirror_files(project.root / "threads") == before
    assert len(before) < 10 and not any(b"kiosk" in data for data in before.values())
    assert cli.json("list")["threads"] == cli.json("inbox")["threads"] == []
    assert len(cli.json("list", "--source", "documents")["threads"]) == 2
    assert project.memory.check_health().healthy


def test_init_suggests_no_lock_file_and_counts_what_it_left_out(project):
    project.commit("Start the app", {"app.py": "run()", "empty.md": ""})
    for version in "123":
        files = dict.fromkeys(("Gemfile.lock", "package-lock.json", "go.sum"), version)
        project.commit(f"Move to version {version} of the parser", files)
    shown = Cli(project.root)("init").stdout
    assert "threadgraph why app.py" in shown
    assert "Left out: 1 empty file." in shown


def test_a_clone_needs_no_step_and_has_the_same_ids(decided, tmp_path, open_memory):
    [old] = decided.found("poll", source="document", entry_type="Decision")[1:]
    assert (old.standing, old.agent, old.timestamp[:10]) == ("superseded", "Ada", "2020-05-06")
    decided.commit("Add the store")
    git(tmp_path, "clone", "-q", decided.root, "clone")
    theirs = open_memory(tmp_path / "clone/threads").read_entry(old.entry_id)
    assert theirs == old


def test_edits_renames_deletions_and_branches_are_followed(decided):
    memory, [push] = decided.memory, decided.found("websockets")
    reply = memory.say("kiosk", body="Back to the radio.", entry_type="Decision")
    memory.link(reply.entry_id, "supersedes", push.entry_id)
    decided.commit("Add the store")
    decided.git("checkout", "-qb", "work")
    decided.git("mv", "adr/0002-push.md", "adr/0002-sockets.md")
    [moved] = decided.found("websockets", source="document")
    assert (moved.entry_id, moved.source_ref) == (push.entry_id, "adr/0002-sockets.md")
    assert moved.standing_by == [reply.entry_id]
    decided.write({"adr/0002-sockets.md": record("Use push", text="By pigeon.")})
    assert (decided.found("websockets"), len(decided.found("pigeon", source="document"))) == ([], 1)
    (decided.root / "adr/0001-poll.md").unlink()
    assert decided.found("polling", source="document") == []
    decided.commit("Rework")
    decided.git("checkout", "-q", "main~")  # From before sources.json.
    assert decided.found("pigeon") == []
    assert decided.edges("SUPERSEDES") == [("adr/0002-push.md", "adr/0001-poll.md")]


def test_a_long_document_is_quoted_by_section_and_line(project):
    filler = "".join(f"## Part {n}\n\n{'Some words. ' * 60}\n\n" for n in range(6))
    text = f"# Guide\n\n{filler}## Backups\n\nFirst this.\nTapes go to the vault.\n"
    project.commit("Add pages", {"guide.md": text, "0003-x.md": record("Storage", text=text[9:])})
    project.memory.init()
    hits = project.memory.search("tapes vault", mode="keyword").results
    assert len(hits) == 2
    for hit in hits:
        lines = (project.root / hit.entry.source_ref).read_text().split("\n")
        assert (hit.section, lines[hit.line - 1]) == ("Backups", "Tapes go to the vault.")
        assert "First this. Tapes go to the vault." in hit.passage


def test_what_is_left_out_is_named_and_the_rest_comes_in(project, tmp_path):
    (tmp_path / "secret.md").write_text("marker")
    (project.root / "link.md").symlink_to(tmp_path / "secret.md")
    pages = dict.fromkeys(["vendor/x/README.md", "made/api.md", "kept.md"], "marker")
    pages |= {"gen.md": "<!-- Code generated by x. DO NOT EDIT. -->\nmarker", "nul.md": b"marker\0"}
    pages |= {
        "big.md": "marker " * limits.DOCUMENT_BYTES,
        ".gitattributes": "made/** linguist-generated",
    }
    project.commit("Add pages", pages)
    project.write({"untracked.md": "marker"})
    skipped = {each.path: each.reason for each in project.memory.init().sources.skipped}
    assert skipped.keys() == {
        "link.md",
        "vendor/x/README.md",
        "made/api.md",
        "gen.md",
        "nul.md",
        "big.md",
    }
    assert "limit" in skipped["big.md"]
    assert {each.path: each.reason for each in project.memory.source_list().skipped} == skipped
    project.memory.source_add("vendor/x")
    assert {each.source_ref for each in project.found("marker")} == {
        "kept.md",
        "vendor/x/README.md",
    }


def test_sources_can_be_removed_and_init_leaves_that_choice(decided):
    memory = decided.memory
    memory.source_remove("adr/0001-poll.md", git=True)
    assert [(each.kind, each.threads) for each in memory.init().sources.counts] == [("document", 1)]
    assert memory.source_add("adr").excluded == []
    assert len(decided.found("kiosk")) == 2
    for path in ("..", "app.py"):
        with pytest.raises(InputError, match="threadgraph import"):
            memory.source_add(path)


def test_a_broken_list_of_sources_warns_and_removes_nothing(decided, notices):
    decided.write({"threads/sources.json": "<<<<<<< HEAD\n"})
    assert len(decided.found("kiosk")) == 2
    assert "sources.json" in notices[-1]


def test_a_source_cannot_be_written_to_or_forgotten(decided):
    [push], [commit] = decided.found("websockets"), decided.found("two", source="commit")
    with pytest.raises(InputError, match=r"adr/0002-push\.md"):
        decided.memory.forget(push.entry_id)
    with pytest.raises(InputError, match="git's history"):
        decided.memory.forget(commit.entry_id)
    with pytest.raises(InputError, match="read in place"):
        decided.memory.say(push.thread_topic, body="A comment.")
    assert decided.memory.read("adr/0002-push.md").entries == [push]


def test_a_documents_facts_add_nothing_to_git_and_go_with_it(project, mirror_format):
    start_in_format(project.root / "threads", mirror_format)
    project.commit("Record", RECORDS)
    memory = project.memory
    memory.init()
    memory.say("shop", body="The shop uses Redis.")
    memory.consolidate()
    memory.sync()
    assert {fact.object for fact in memory.facts().facts} == {"Redis", "use push"}
    assert not any(
        b"use push" in data.lower() for data in mirror_files(memory.threads_dir).values()
    )
    assert memory.check_health().healthy
    shutil.rmtree(project.root / "adr")
    assert [fact.object for fact in memory.facts(retired=True).facts] == ["Redis"]


def test_recall_marks_a_rejected_record_and_leaves_out_a_replaced_one(decided):
    decided.commit("Add", {"adr/0003-sms.md": record("Use SMS", "Rejected", "Text the kiosk.")})
    marks = {item.text.split(" (")[0]: item.marks for item in decided.memory.recall("kiosk").items}
    assert marks == {"Decision: Use push": [], "Decision: Use SMS": ["rejected"]}


def test_importing_tracked_documents_reads_them_in_place(project):
    project.commit("Record", RECORDS)
    assert project.memory.import_(project.root / "adr").entries == 2
    assert not any(b"kiosk" in data for data in mirror_files(project.root / "threads").values())


def test_a_page_about_generated_things_is_read(project):
    project.commit("Add", {"ids.md": "# Auto-generated IDs for orders\n\nThey are wombats."})
    project.memory.init()
    assert project.found("wombats", source="document")


def test_init_names_the_folders_of_records_and_each_status_that_it_could_not_read(project):
    project.commit("Record", RECORDS | {"web/rfcs/7-tabs/README.md": record("Tabs", "On ice")})
    shown = Cli(project.root)("init").stdout
    assert "  2 in adr/\n  1 in web/rfcs/\n" in shown
    assert "  web/rfcs/7-tabs/README.md: On ice\n" in shown
    assert project.memory.read("web/rfcs/7-tabs/README.md").thread.status == "On ice"
    assert [each.title for each in project.found("*", standing="proposed")] == ["Tabs"]


def test_an_unchanged_page_is_read_again_when_its_siblings_change(project):
    page = "# Kuyruk\n\nDate: 2/3/2021\n\n## Bağlam\n\n## Karar\n\n## Sonuçlar\n"
    project.commit("Add one", {"k/1-a.md": page}, on="2021-02-04")
    project.memory.init()
    [alone] = project.memory.read("k/1-a.md").entries
    assert (alone.entry_type, alone.timestamp[:10]) == ("Note", "2021-02-03")
    project.commit("Add another", {"k/2-b.md": page.replace("2/3", "28/3")})
    [joined] = project.memory.read("k/1-a.md").entries
    assert (joined.entry_type, joined.timestamp[:10]) == ("Decision", "2021-03-02")
    assert joined.entry_id == alone.entry_id


def test_imported_records_are_known_by_their_company_too(project, tmp_path):
    (folder := tmp_path / "kararlar").mkdir()
    for name in ("001-a.md", "002-b.md"):
        (folder / name).write_text("# Kuyruk\n\n## Bağlam\n\n## Karar\n\n## Sonuçlar\n")
    project.memory.import_(folder)
    assert len(project.memory.decisions().decisions) == 2


def test_a_section_has_the_date_and_author_of_the_commit_that_wrote_it(project):
    first, second = (f"## {name}\n\n{f'About {name}. ' * 300}\n\n" for name in ("Tapes", "Disks"))
    old, new = "## 1.0 (2020-01-01)\n\nBorn.\n", "## 2.0\n\nGrown.\n\n"
    project.commit("Start", {"old.md": first, "NEWS.md": old}, on="2020-01-02")
    project.git("mv", "old.md", "the güide.md")
    project.commit("Rename", by="Cy <cy@example.invalid>", on="2021-01-01")
    later = {"the güide.md": first + second, "NEWS.md": new + old}
    project.commit("Add", later, by="Bo <bo@example.invalid>", on="2022-03-04")
    project.write({"NEWS.md": f"## Unreleased\n\nSoon.\n\n{new}{old}"})
    project.memory.init()
    guide, news = (
        [(each.agent, each.timestamp[:10]) for each in project.memory.read(path).entries]
        for path in later
    )
    assert guide == [("Ada", "2020-01-02"), ("Bo", "2022-03-04")]
    assert (news[0][0], news[1:]) == ("Unknown", [("Bo", "2022-03-04"), ("Ada", "2020-01-01")])


@pytest.mark.parametrize("follows_history", [True, False])
def test_text_that_was_read_before_its_commit_gets_that_author_and_date(project, follows_history):
    first = "# Changelog\n\n## 1.0\n\nOtters.\n"
    project.commit("Release", {"CHANGELOG.md": first}, on="2020-01-02")
    project.memory.source_add(".", git=follows_history)
    project.write({"CHANGELOG.md": f"{first}\n## 1.1\n\nBadgers and more.\n"})
    project.write({"zoo.md": "---\nauthor: Cy\n---\n# Zoo\n\nHerons."})
    project.git("add", "zoo.md")
    assert [each.agent for each in project.found("Badgers")] == ["Unknown"]
    project.commit("Release again", by="Bo <bo@example.invalid>", on="2021-03-04")
    found = [each for word in ("Otters", "Badgers", "Herons") for each in project.found(word)]
    assert [(each.agent, each.timestamp[:10]) for each in found] == [
        ("Ada", "2020-01-02"),
        ("Bo", "2021-03-04"),
        ("Cy", "2021-03-04"),
    ]
