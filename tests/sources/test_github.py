"""Issues and pull requests, in the shapes that `gh` and the REST API give them."""

import json

from tests.sources.conftest import record, save
from tests.stores import contents_of, files_holding
from threadgraph.sources import github

SITE, API = "https://github.com/acme/shop", "https://api.github.com/repos/acme/shop"
TOKEN = "ghp_" + "a1" * 18


def remark(login, day, body, **more):
    return {
        "author": {"login": login},
        "createdAt": f"2024-01-{day:02}T10:00:00Z",
        "body": body,
    } | more


def issue(**more):
    named = {"number": 12, "title": "Carts vanish", "url": f"{SITE}/issues/12", "state": "OPEN"}
    return (
        remark("ada", 1, "After an hour.", comments=[remark("bo", 2, "Same here.")]) | named | more
    )


def pull(**more):
    named = {"number": 13, "title": "Keep carts", "url": f"{SITE}/pull/13", "state": "MERGED"}
    reviews = [
        remark("ada", 4, "Why a day?", state="COMMENTED"),
        remark("cy", 4, "", state="APPROVED"),
    ]
    return remark("bo", 3, "Fixes #12, not `#99`.", reviews=reviews) | named | more


def test_gh_output_becomes_threads_that_are_tied_to_commits(project, tmp_path):
    memory = project.memory
    project.commit("Keep carts for a day (#13)", {"cart.py": ""})
    memory.init()
    closed = pull(number=14, url=f"{SITE}/pull/14", state="CLOSED", body="Use cookies.", reviews=[])
    assert memory.import_(save(tmp_path / "any.txt", [issue(), pull(), closed])).entries == 5
    first, comment = memory.read(f"{SITE}/issues/12").entries
    assert (first.agent, first.timestamp[:10], first.source_kind) == ("ada", "2024-01-01", "issue")
    assert (comment.agent, comment.body) == ("bo", "Same here.")
    assert (f"{SITE}/pull/13", f"{SITE}/issues/12") in project.edges("REFERENCES")
    assert [e.source_kind for e in memory.why("cart.py").entries] == ["commit", "pull"]
    project.commit("Log it, for #12", {"log.py": ""})
    assert memory.path(project.git("rev-parse", "HEAD"), first.entry_id).paths
    assert project.found("cookies")[0].standing == "rejected"
    assert memory.list().threads == memory.inbox(agent="codex").threads == []
    assert memory.check_health().healthy


def test_another_repositorys_numbers_are_not_ours(project, tmp_path):
    project.git("remote", "add", "origin", "git@github.com:acme/other.git")
    project.commit("Keep carts (#13)", {"cart.py": ""})
    project.memory.init()
    project.memory.import_(save(tmp_path / "pulls.json", [pull()]))
    assert [e.source_kind for e in project.memory.why("cart.py").entries] == ["commit"]


def test_a_later_import_adds_only_what_is_new(memory, tmp_path, open_memory):
    old = save(tmp_path / "old.json", [issue(updatedAt="2024-01-02T10:00:00Z")])
    comments = [remark("bo", 2, "Same here, on Safari."), remark("cy", 5, "Fixed.")]
    new = save(
        tmp_path / "new.json",
        issue(updatedAt="2024-01-06T00:00:00Z", state="CLOSED", comments=comments),
    )
    other = open_memory(tmp_path / "other")
    assert [memory.import_(path).entries for path in (old, old, new, old)] == [2, 0, 1, 0]
    page = memory.read("gh-acme-shop-12")
    assert (page.thread.status, page.entries[1].body) == ("CLOSED", "Same here, on Safari.")
    assert [other.import_(path).entries for path in (old, new)] == [2, 1]
    assert contents_of(other.threads_dir) == contents_of(memory.threads_dir)
    memory.forget(page.entries[2].entry_id)
    assert memory.import_(new).entries == 0
    assert files_holding(memory.threads_dir, "Fixed.") == []


def test_rest_pages_and_separate_comments_meet_in_one_thread(memory, tmp_path):
    def rest(login, day, body, **more):
        return {
            "user": {"login": login},
            "created_at": f"2024-01-0{day}T10:00:00Z",
            "body": body,
        } | more

    folder = tmp_path / "export"
    on_issue = rest("bo", 2, "Same here.", issue_url=f"{API}/issues/12")
    on_code = rest("cy", 4, f"Key: {TOKEN}", pull_request_url=f"{API}/pulls/13", path="cart.py")
    save(folder / "comments.json", [on_issue], [on_code])
    opening = rest(
        "ada", 1, None, number=12, title="Carts vanish", state="open", url=f"{API}/issues/12"
    )
    (folder / "issues.json").write_text(json.dumps([opening], indent=1), "utf-16")
    (folder / "torn.json").write_text('[{"number": 1, "title": "x')
    (folder / "logo.png").write_bytes(b"\x89PNG")
    report = memory.import_(folder)
    assert (report.entries, report.masked) == (3, 1)
    assert [each.path for each in report.skipped] == [str(folder / "logo.png")]
    assert [each.file for each in report.set_aside] == [str(folder / "torn.json")]
    assert [entry.body for entry in memory.why("cart.py").entries] == ["Key: [masked]"]
    assert memory.import_(save(tmp_path / "gh.json", issue())).entries == 0


def test_a_folder_of_documents_is_copied_with_its_replacements(memory, tmp_path):
    folder = tmp_path / "wiki"
    folder.mkdir()
    (folder / "1-a.md").write_text(record("Use FTP", "Superseded by [B](2-b.md)"))
    (folder / "2-b.md").write_text(record("Use S3"))
    assert [memory.import_(folder).entries for _ in range(2)] == [2, 0]
    (folder / "2-b.md").write_text(record("Use S3", text="In Dublin."))
    memory.import_(folder)
    old, new = (memory.read(f"wiki/{name}.md").entries[0] for name in ("1-a", "2-b"))
    assert (old.standing_by, "In Dublin." in new.body) == ([new.entry_id], True)
    assert any(
        name.endswith(".jsonl") for name in files_holding(memory.threads_dir / "log", "Dublin")
    )


def test_the_memory_servers_relations_are_facts(memory, tmp_path):
    path = save(
        tmp_path / "memory.jsonl",
        {"type": "entity", "name": "Kiosk", "entityType": "device", "observations": ["Has no fan"]},
        {"type": "entity", "name": "Hub", "entityType": "service", "observations": []},
        {"type": "relation", "from": "Kiosk", "to": "Hub", "relationType": "reports_to"},
    )
    assert [memory.import_(path).entries for _ in range(2)] == [4, 0]
    assert [fact.text for fact in memory.facts().facts] == ["Kiosk reports to Hub"]
    assert memory.search("fan").results[0].entry.title == "Kiosk"


def test_say_takes_a_date(memory):
    memory.say("log", body="Now.", status="open")
    for body, date in (
        ("Second.", "2020-03-01"),
        ("Third.", "1 March 2020"),
        ("First.", "2019-01-01"),
    ):
        memory.say("log", body=body, date=date, status="blocked")
    page = memory.read("log")
    assert [entry.body for entry in page.entries] == ["First.", "Second.", "Third.", "Now."]
    assert (page.entries[1].timestamp[:19], page.thread.status) == ("2020-03-01T00:00:00", "OPEN")
    assert memory.check_health().healthy


def numbered(number, body, anchor="issuecomment-", **more):
    """A comment as the REST API gives it. All are of one second."""
    return {
        "html_url": f"{SITE}/pull/13#{anchor}{number}",
        "issue_url": f"{API}/issues/13",
        "user": {"login": "cy"},
        "created_at": "2024-01-05T10:00:00Z",
        "updated_at": "2024-01-05T10:00:00Z",
        "body": body,
    } | more


def said(memory, topic="gh-acme-shop-13"):
    entries = memory.read(topic).entries
    return sorted(e.body for e in entries if not e.superseded_by and e.agent != "Threadgraph")


def test_comments_of_one_second_stay_apart_in_any_export(memory, tmp_path):
    one, two, three = (numbered(n, "Typo.", "discussion_r", path="a.py") for n in (1, 2, 3))
    exports = [[two], [three, one], [one, two, three]]
    assert [memory.import_(save(tmp_path / "c.json", e)).entries for e in exports] == [1, 2, 0]
    by_nobody = two | {"user": None, "body": "A typo.", "updated_at": "2024-02-01T00:00:00Z"}
    assert memory.import_(save(tmp_path / "c.json", [by_nobody])).entries == 0
    assert said(memory) == ["A typo.", "Typo.", "Typo."]


def test_a_comment_follows_its_edits_and_its_deletion(memory, tmp_path):
    def export(day, *comments):
        dated = {"updated_at": f"2024-02-0{day}T00:00:00Z"}
        opening = {"number": 13, "title": "T", "body": "B", "html_url": f"{SITE}/pull/13"}
        save(tmp_path / "gh/issues.json", [opening | dated | {"comments": len(comments)}])
        save(tmp_path / "gh/comments.json", [numbered(*each, **dated) for each in comments])
        memory.import_(tmp_path / "gh")
        return said(memory)

    memory.import_(save(tmp_path / "lines.json", [numbered(9, "Line", "discussion_r")]))
    assert export(2, (1, "Red"), (2, "Spam")) == ["B", "Line", "Red", "Spam"]
    assert export(1, (1, "Draft")) == ["B", "Line", "Red", "Spam"]
    assert export(3, (1, "Green"), (2, "Spam")) == ["B", "Green", "Line", "Spam"]
    assert export(4, (1, "Red")) == ["B", "Line", "Red"]
    assert export(3, (1, "Green"), (2, "Spam")) == ["B", "Line", "Red"]


def test_a_list_that_may_be_cut_short_removes_nothing(memory, tmp_path):
    comments = [remark(f"user{n}", 2, f"Vote {n}") for n in range(101)]
    memory.import_(save(tmp_path / "view.json", issue(comments=comments)))
    memory.import_(save(tmp_path / "list.json", [issue(comments=comments[:100])]))
    assert len(said(memory, "gh-acme-shop-12")) == 102


def test_a_pending_review_stays_out_with_its_comments(memory, tmp_path):
    draft = remark("cy", 4, "Unsent", state="PENDING", id=7, comments=[remark("cy", 4, "Unsent 2")])
    beside = numbered(1, "Unsent 3", "discussion_r", pull_request_review_id=7)
    alone = numbered(7, "Unsent 4", "pullrequestreview-", state="pending")
    export = save(tmp_path / "p.json", [pull(reviews=[draft], review_comments=[beside]), alone])
    assert memory.import_(export).entries == 1
    assert files_holding(memory.threads_dir, "Unsent") == []


def test_bots_and_deleted_users_are_told_apart(memory, tmp_path):
    authors = [
        ({"is_bot": True, "login": "app/"}, "ghost", "author"),
        (None, "ghost", "author"),
        ({"is_bot": True, "login": "app/triage"}, "triage", "bot"),
        ({"login": "Copilot", "type": "Bot"}, "Copilot", "bot"),
        ({"login": "codecov"}, "codecov", "bot"),
        ({"login": "talbot"}, "talbot", "author"),
    ]
    comments = [remark("", day, "Hi", author=who) for day, (who, *_) in enumerate(authors, 2)]
    memory.import_(save(tmp_path / "issues.json", issue(comments=comments)))
    read = [(e.agent, e.role) for e in memory.read("gh-acme-shop-12").entries[1:]]
    assert read == [each[1:] for each in authors]


def test_comments_under_a_releases_ids_are_not_copied(memory, tmp_path, monkeypatch):
    first, second = numbered(1, "Kept."), numbered(2, "Secret.", user={"login": "di"})
    with monkeypatch.context() as released:
        released.setattr(github, "_id_of", lambda _, e, place: github.former_id(place.name, e))
        memory.import_(save(tmp_path / "c.json", [first, second]))
    memory.forget(memory.read("gh-acme-shop-13").entries[1].entry_id)
    export = [numbered(3, "Lost before."), first, second | {"body": "Secret, reworded."}]
    assert memory.import_(save(tmp_path / "c.json", export)).entries == 1
    assert said(memory) == ["Kept.", "Lost before."]


def test_a_comment_without_an_author_is_by_its_reviews(memory, tmp_path):
    review = remark("cy", 4, "", comments=[{"body": "Why?", "createdAt": "2024-01-04T09:00:00Z"}])
    memory.import_(save(tmp_path / "archive.json", {"pulls": [pull(reviews=[review])]}))
    comment = memory.read("gh-acme-shop-13").entries[1]
    assert (comment.agent, comment.role) == ("cy", "reviewer")
