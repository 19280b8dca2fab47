"""What the answers about code say, and what they keep back."""

import pytest

from tests.sources.conftest import record
from tests.stores import git
from threadgraph import NotFoundError


def titles(project, query):
    return [hit.entry.title for hit in project.memory.search(query).results]


def test_a_commit_is_found_by_the_names_and_files_in_its_diff(project):
    project.commit("Start", {"net/upload.py": "def send(part):\n    post(part)\n"})
    project.commit("Be kind", {"net/upload.py": "def send(part):\n    post(part, backoff=2)\n"})
    project.commit("Tidy", {"mail/digest.py": "LIMIT = 3\n"})
    project.memory.init()
    assert titles(project, "when did uploads get a backoff")[0] == "Be kind"
    assert titles(project, "digest.py") == ["Tidy"]


def test_a_plan_whose_code_is_gone_is_marked_and_stands_below_the_removal(project):
    body = "Walking a huge tree hangs, so cap the watch: `count_folders` stops at `MOST_FOLDERS`."
    project.commit("Start", {"watch.py": "def watch():\n    pass\n"})
    project.memory.init()
    project.memory.say("hang", title="Cap the watch", body=body, date="2001-01-01")
    capped = "MOST_FOLDERS = 256\n\n\ndef count_folders(top):\n    return len(walk(top))\n"
    project.commit("Do it", {"cap.py": capped})
    question = "why does walking a huge tree hang?"
    plan = project.memory.search(question).results[0]
    assert (plan.entry.title, plan.note) == ("Cap the watch", "")
    gone = project.commit("Move the work to a thread", {"cap.py": ""})
    removal, plan, *_ = project.memory.search(question).results
    assert (removal.node_id, plan.entry.title) == (gone, "Cap the watch")
    assert plan.note.startswith(f"Code that it names was removed by {gone[:8]}")
    assert plan.note.endswith("MOST_FOLDERS, count_folders")
    assert plan.note in project.memory.recall(question).text


def test_a_lost_file_version_does_not_stop_a_build(project):
    project.commit("Start", {"a.py": "x = 1\n"})
    blob = git(project.root, "rev-parse", "HEAD:a.py").strip()
    project.commit("Go on", {"a.py": "x = 2\n"})
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    project.memory.init()
    report = project.memory.build(skip_embeddings=True)
    assert (report.entries, blob in report.problems[0]) == (3, True)


def test_history_and_why_name_no_file_of_the_store(project, open_memory, notices):
    project.memory.init()
    other = open_memory(project.memory.threads_dir, tenant="other")
    for topic in ("merger-talks", "layoffs"):
        other.say(topic, body="Keep it quiet.")
    project.commit("Save the threads", {})
    (stored, *_) = git(project.root, "ls-files", "threads/tenants").split()
    assert [each.title for each in project.memory.history(".").changes] == ["start"]
    for target in ("threads", "threads/tenants/other", stored, f"{stored}:1"):
        with pytest.raises(NotFoundError):
            project.memory.history(target)
    assert project.memory.why(f"{stored}:1").total == 0


def test_the_code_verbs_do_not_tell_which_files_a_store_has(project):
    other = {"old/graph/threadgraph.json": "{}\n", "old/threads/merger.md": "Quiet.\n"}
    project.memory.init()
    project.memory.say("plans", body="Keep it quiet.")
    project.commit("Save", other | {"a.py": "x = 1\n"})
    own = git(project.root, "ls-files", "threads").split()
    for path in (own[0], "threads/absent.md", *other):
        with pytest.raises(NotFoundError, match="Git tracks no file"):
            project.memory.read_file(path)
    mapped = {each.path for each in project.memory.code_map().files}
    assert "a.py" in mapped and mapped.isdisjoint([*own, *other])


def test_a_changed_credential_shows_as_a_change_but_not_what_it_is(project):
    project.commit("Set", {".env": "A=1\nDB_PASSWORD=hunter_Two22x9\n"})
    commit = project.commit("Rotate", {".env": "A=1\nDB_PASSWORD=hunter_Six66y7\n"})
    project.memory.init()
    (hunk,) = project.memory.diff(".env", commit).hunks
    assert [(each.old, each.new) for each in hunk] == [(1, 1), (2, None), (None, 2)]
    assert not any("hunter" in each.text for each in hunk)


def test_the_decision_log_masks_a_records_addresses(project):
    text = record("Use push", text="We will push, as ada@corp.example asked.")
    project.commit("Decide", {"adr/0001-push.md": text})
    project.memory.init()
    page = project.memory.export(decisions=True)
    assert "We will push" in page and "ada@" not in page


def test_why_prefers_the_record_to_later_commits_that_name_the_thing(project):
    text = record("Use RDS instead of our own servers", text="It spares us the backups.")
    project.commit("Decide", {"adr/0001-rds.md": text})
    for title in ("Add RDS networks", "Enable RDS insights"):
        project.commit(title, {"main.tf": title})
    project.memory.init()
    assert titles(project, "why RDS")[0] == "Use RDS instead of our own servers"
