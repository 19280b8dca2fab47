"""`may_replace`, `review` and `dismiss`."""

import re
import shutil

import pytest

from tests.decisions.conftest import standing
from tests.mcp.client import connected
from tests.stores import clones, commit_all, git, turn_drivers_off, write_jsonl, write_thread
from threadgraph.decisions.matching import Matcher
from threadgraph.mcp import server

POSTGRES, MYSQL = "We chose Postgres for billing.", "We chose MySQL for billing."


@pytest.fixture
def asked(decide):
    decide("d1", POSTGRES, title="Billing database")
    decide("logs", "Logs are JSON lines.")
    return decide("d2", MYSQL, title="Billing database again")


def test_a_decision_is_asked_about_the_one_on_its_subject(memory, asked):
    assert asked.may_replace == ["d1"]
    assert standing(memory, "d1") == ("current", [])
    assert [(p.newer.entry_id, p.older.entry_id) for p in memory.review().pairs] == [("d2", "d1")]


def test_at_most_three_are_shown_and_the_nearest_comes_first(decide):
    for name in ("exports", "audits", "refunds", "coupons"):
        decide(name, f"Billing keeps its {name} in Postgres.", title="Billing database")
    shown = decide("new", "Billing keeps refunds in MySQL.", title="Billing database").may_replace
    assert (len(shown), shown[0]) == (3, "refunds")


def test_an_unanswered_offer_changes_no_result(open_memory, monkeypatch):
    def results(tenant):
        memory = open_memory(tenant=tenant)
        for day, name in enumerate(("Postgres", "MySQL", "SQLite"), 1):
            body = f"We chose {name} for billing. The {name} importer uses Kafka. See db.py."
            given = {"entry_id": name, "entry_type": "Decision", "date": f"2026-01-0{day}"}
            offered = memory.say(name, title="Billing", body=body, **given).may_replace
        memory.consolidate()
        memory.review()
        found = [
            memory.search("postgres", explain=True),
            memory.recall("postgres"),
            memory.facts(),
            memory.why("db.py"),
            memory.path("entry:SQLite", "entry:Postgres", all=True),
            memory.related("entry:Postgres"),
            memory.subgraph(),
            memory.decisions(),
            memory.analyze("decisions"),
            memory.analyze("influence"),
        ]
        text = "".join(each.model_dump_json() for each in found) + memory.export(format="graphml")
        return offered, re.sub(r'"may_replace":\[.*?]', "", text)

    offered, with_offers = results("asked")
    monkeypatch.setattr(Matcher, "_offered", lambda *_: [])
    assert sorted(offered) == ["MySQL", "Postgres"]
    assert results("unasked") == ([], with_offers)


def test_a_private_decision_is_never_offered(memory, decide, tmp_path):
    turn = {
        "type": "user",
        "sessionId": "s",
        "parentUuid": None,
        "timestamp": "2026-01-01T00:00:00Z",
    }
    write_jsonl(
        tmp_path / "chat.jsonl", [turn | {"message": {"role": "user", "content": POSTGRES}}]
    )
    memory.import_(tmp_path / "chat.jsonl")
    # No reader makes a decision of a private turn today, and the guard must not rely on that.
    mark = "MATCH (e:Entry) SET e.decides = true, e.entry_type = 'Decision' RETURN e.entry_id"
    memory._graph.connection.query(memory._graph.name, mark, {}, write=True)
    assert memory.decisions().total == 1
    assert decide("d2", MYSQL, title="Billing").may_replace == []
    assert memory.review().total == 0


@pytest.mark.parametrize(
    ("relation", "then"), [("supersedes", "superseded"), ("amends", "amended")]
)
def test_a_link_answers_the_question(memory, asked, relation, then):
    memory.link("d2", relation, "d1")
    assert standing(memory, "d1") == (then, ["d2"])
    assert (memory.review().total, memory.read_entry("d2").may_replace) == (0, [])


def test_a_dismissal_outlasts_the_graph_and_can_be_undone(memory, asked, open_memory, threads_dir):
    memory.dismiss("d2", "d1")
    memory.stop()
    shutil.rmtree(threads_dir / ".threadgraph")
    memory = open_memory()
    assert (memory.review().total, standing(memory, "d1")) == (0, ("current", []))
    memory.dismiss("d2", "d1", undo=True)
    assert (memory.review().total, memory.read_entry("d2").may_replace) == (1, ["d1"])


def test_what_is_dead_asks_nothing_and_is_not_offered(memory, asked, decide):
    memory.set_status("d2", "REJECTED")
    assert memory.review().total == 0
    third = decide(
        "d3", "We chose SQLite for billing.", title="Billing database", supersedes=["d1"]
    )
    assert (third.may_replace, standing(memory, "d1")) == ([], ("superseded", ["d3"]))


def test_a_forgotten_decision_is_not_offered(memory, asked, decide):
    memory.forget("d1")
    memory.forget("d2")
    assert decide("d3", POSTGRES, title="Billing database").may_replace == []


@pytest.mark.parametrize(
    ("body", "decides"),
    [
        (f"We talked.\n\n## Decision\n\n{POSTGRES}", True),
        (f"**Decision:** {POSTGRES}", True),
        (f"Decided: {POSTGRES}", True),
        (POSTGRES, False),
        ("Decision: TBD. Postgres for billing?", False),
        (f"```\nDecision: {POSTGRES}\n```", False),
    ],
)
def test_a_note_counts_if_it_says_that_it_decides(memory, decide, body, decides):
    assert decide("n", body, title="Billing", entry_type="Note").is_decision == decides
    assert len(memory.analyze("decisions").rows) == decides
    assert decide("d2", MYSQL, title="Billing").may_replace == ["n"] * decides


def test_review_compares_what_was_imported(memory, threads_dir):
    for name, body in (("d1", POSTGRES), ("d2", MYSQL)):
        entry = {"entry_id": name, "body": body, "title": "Billing", "entry_type": "Decision"}
        write_thread(threads_dir, name, [entry | {"timestamp": f"202{name[1]}-01-01T00:00:00Z"}])
    before = memory.revision()
    assert [pair.older.entry_id for pair in memory.review().pairs] == ["d1"]
    assert (memory.status().reviews, memory.revision()) == (1, before)
    memory.sync()
    assert memory.check_health().healthy
    memory.dismiss("d2", "d1")
    assert memory.status().reviews == 0


def test_an_offer_and_its_dismissal_merge(tmp_path, open_memory):
    folders = clones(tmp_path, 2)
    ours, theirs = (open_memory(each / "threads", code_path=each) for each in folders)
    for name, body in (("d1", POSTGRES), ("d2", MYSQL)):
        ours.say("db", title="Billing", body=body, entry_type="Decision", entry_id=name)
    ours.sync(git=True)
    theirs.sync(git=True)
    assert theirs.read_entry("d2").may_replace == ["d1"]
    theirs.dismiss("d2", "d1")
    ours.say("db", body="Meanwhile.")
    for folder in folders:
        turn_drivers_off(folder)
        commit_all(folder)
    git(folders[0], "pull", "-q", "--no-rebase", "--no-edit", folders[1])
    assert (standing(ours, "d1"), ours.review().total) == (("current", []), 0)


def test_the_model_finds_a_change_in_other_words(with_model, open_memory):
    memory = open_memory()
    for title, body in [
        ("Passwords are hashed with bcrypt", "It is well studied."),
        ("Thumbnails are JPEG", "Every browser shows them."),
        ("Deploy on Fridays too", "Small releases are safe."),
    ]:
        memory.say("old", title=title, body=body, entry_type="Decision", entry_id=title[:4])
    body = "The old format made preview pictures too heavy, so images are now WebP."
    assert memory.say(
        "new", title="Smaller previews", body=body, entry_type="Decision"
    ).may_replace == ["Thum"]


def test_the_command_and_the_tool_give_the_call_that_confirms(
    memory, decide, cold_cli, threads_dir
):
    decide("d1", POSTGRES, title="Billing")
    done = cold_cli(
        "say",
        "db",
        "--type",
        "Decision",
        "--title",
        "Billing",
        "--body",
        MYSQL,
        "--entry-id",
        "d2",
        "--threads-dir",
        threads_dir,
    )
    assert "threadgraph link d2 supersedes d1" in done.stderr
    listed = cold_cli("review", "--threads-dir", threads_dir)
    assert "threadgraph dismiss d2 d1" in listed.stdout
    assert "only by being on the same subject" in listed.stderr
    with connected(server.build(memory)) as agent:
        agent("link", a="d2", relation="supersedes", b="d1")
        said = agent("say", topic="db", title="Billing", body=POSTGRES, entry_type="Decision")
    assert "relation=supersedes, b=d2" in said
    assert "b=d1" not in said
