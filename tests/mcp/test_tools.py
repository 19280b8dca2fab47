"""What the tools offer, do and say."""

import json
import re
from pathlib import Path

import pytest

from tests import stores
from tests.mcp.client import connected
from threadgraph.api.memory import Memory
from threadgraph.mcp import server

WRITERS = {"say", "ack", "handoff", "set_status", "remember", "consolidate", "link", "dismiss"}
DOCS = Path(__file__).parents[2] / "docs" / "reference" / "tools.md"


def offered(memory, **options):
    with connected(server.build(memory, **options)) as agent:
        return agent.tools()


def test_tools_are_the_librarys_verbs_and_say_whether_they_write(memory):
    tools = offered(memory)
    assert all(hasattr(Memory, tool.name) and tool.description for tool in tools)
    assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == WRITERS
    assert all(t.annotations.destructive_hint is False for t in tools if t.name in WRITERS)


@pytest.mark.parametrize("watercooler_names", [False, True])
def test_the_tool_list_is_short_and_documented(memory, watercooler_names):
    tools = offered(memory, watercooler_names=watercooler_names)
    sent = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    # JSON Schema runs to some four characters a token, so this leaves room under 2,400 tokens.
    assert len(json.dumps(sent, separators=(",", ":"))) < 2400 * 3.6
    assert [tool.name for tool in tools if f"`{tool.name}`" not in DOCS.read_text()] == []


def test_a_tool_that_is_withheld_cannot_be_called(memory):
    options = {"read_only": True, "allow_cypher": False, "watercooler_names": True}
    with connected(server.build(memory, **options)) as agent:
        for name in (*WRITERS, "watercooler_say", "cypher"):
            assert "may not use" in agent.error(name, topic="cache", body="No.")
    assert memory.list().threads == []


def test_finding_and_walking(agent, memory):
    body = "The API uses Redis. Sessions live in `src/cache.py`."
    agent("say", topic="cache", title="Use Redis", body=body, entry_type="Decision")
    entry_id = memory.read("cache").entries[0].entry_id
    agent("remember", text="Warm the Redis cache first.", kind="procedural", outcome="success")

    assert "`consolidate`" in agent("facts")
    assert json.loads(agent("consolidate"))["facts_written"] >= 1
    assert re.search(rf"API uses Redis \(weight 1\).*{entry_id}", agent("facts", entity="redis"))
    assert "Warm the Redis cache first." in agent("recall", query="redis")
    assert entry_id in agent("search", query="sessions", entry_type="decision")
    assert "Nothing matches" in agent("search", query="sessions", entry_type="plan")
    assert entry_id in agent("why", file="src/cache.py")
    assert body in agent("read_entry", entry_id=entry_id)
    assert "-CITES->" in agent("path", a="thread:cache", b="src/cache.py")
    query = "MATCH (e:Entry {title: $title})-[:CITES]->(f:File) RETURN f.path"
    assert agent("cypher", query=query, params='{"title": "Use Redis"}').endswith(
        '["src/cache.py"]'
    )


def test_text_is_kept_exactly_and_no_file_is_read(agent, memory, tmp_path):
    secret = tmp_path / "private.txt"
    secret.write_text("swordfish")
    texts = [f"@{secret}", "-", "null", '["a"]', "1.10", " 日本語 🎉\r\n\\n ' \" $x\n"]
    for text in texts:
        agent("say", topic="exact", title="Same", body=text, code_path=str(tmp_path / "other"))
    assert stores.bodies(memory, "exact") == texts
    assert [entry["body"] for entry in agent.json("read", topic="exact")["entries"]] == texts
    assert not (tmp_path / "other").exists()

    assert "`agents_file`" in agent.error("say", topic="exact", body="x", agents_file=str(secret))
    assert "LOAD CSV" in agent.error(
        "cypher", query=f"LOAD CSV FROM 'file://{secret}' AS r RETURN r"
    )
    assert "swordfish" not in agent("why", file=str(secret))


def test_tags_arrive_as_a_list_as_json_or_with_commas(agent, memory):
    for number, tags in enumerate([["ci", "flaky"], '["ci", "flaky"]', "ci, flaky,"]):
        agent("remember", text=f"Run {number} failed.", tags=tags)
    lines = stores.read_jsonl(memory.threads_dir / "tenants" / "default" / "records.jsonl")
    assert [line["tags"] for line in lines] == [["ci", "flaky"]] * 3


def test_a_retried_write_with_an_id_is_written_once(agent, memory):
    for _ in range(2):
        agent("say", topic="cache", body="Once.", entry_id="first", role=None, ball="")
    assert stores.bodies(memory, "cache") == ["Once."]


def test_the_author_is_the_calls_then_the_servers_then_the_clients(memory):
    for client_name, default, given, expected in [
        ("claude-code", None, {}, "Claude (dev)"),
        ("codex-mcp-client", None, {}, "Codex (dev)"),
        ("unheard-of", None, {}, "Team (dev)"),
        ("claude-code", "Critic", {}, "Critic (dev)"),
        ("claude-code", "Critic", {"agent": "Tester"}, "Tester (dev)"),
        ("claude-code", "Critic", {"agent_func": "Cursor:some-model:pm"}, "Cursor (dev)"),
    ]:
        with connected(server.build(memory, agent=default), client_name=client_name) as agent:
            assert f" as {expected}." in agent("say", topic="who", body="Me.", **given)


def test_errors_say_what_to_do_next(agent, memory):
    agent("say", topic="cache", body="First.")
    key = "ghp_" + "a1B2" * 9
    for tool, arguments, advice in [
        ("read", {"topic": "cahce"}, "Did you mean cache?"),
        ("ack", {"topic": "zzz"}, "`list` shows the threads"),
        ("read_entry", {"entry_id": "zzz"}, "`search` and `read` show entry ids"),
        ("read_entry", {}, "Give `entry_id`"),
        ("read_entry", {"topic": "cache", "index": 1}, "Indexes start at 0"),
        ("say", {"topic": "cache", "content": "x"}, "`body` is missing"),
        ("say", {"topic": "cache", "body": "x", "tags": []}, "arguments: topic, title, body"),
        ("say", {"topic": "cache", "body": 1.10}, "`body` should be a valid string"),
        ("say", {"topic": "cache", "body": "a\0b"}, "Remove it"),
        ("say", {"topic": "cache", "body": key}, "allow_secrets=true"),
        ("read", {"topic": "cache", "limit": 0}, "`limit` should be greater"),
        ("search", {"query": "x", "start_time": "soonish"}, "start time"),
        ("cypher", {"query": "CREATE (:Thing)"}, "read-only"),
        ("forget", {"target": "cache"}, "Use one of: say, ack"),
    ]:
        said = agent.error(tool, **arguments)
        assert advice in said
        assert "threadgraph " not in said
        assert key not in said
    assert stores.bodies(memory, "cache") == ["First."]
    agent("say", topic="cache", body=key, allow_secrets=True)


def test_watercoolers_names_and_arguments(memory):
    me = {"agent_func": "Codex:some-model:planner", "code_path": "."}
    with connected(server.build(memory, watercooler_names=True)) as agent:
        names = {tool.name for tool in agent.tools()}
        assert "say" not in names
        assert {"watercooler_say", "recall"} <= names
        for word in ("apple", "banana", "cherry"):
            said = {"title": word, "body": f"Fruit: {word}.", "create_if_missing": False}
            agent("watercooler_say", topic="fruit", role="planner", entry_type="Plan", **said, **me)
        agent("watercooler_ack", topic="fruit", title="", body="", **me)
        agent("watercooler_handoff", topic="fruit", note="Yours.", target_agent="Claude", **me)
        agent("watercooler_set_status", topic="fruit", status="IN_REVIEW", **me)

        assert "`watercooler_list_threads` shows" in agent.error("watercooler_ack", topic="zzz")
        assert "`watercooler_get_thread_entry` gives" in agent("watercooler_search", query="apple")

        listed = agent("watercooler_list_threads", limit=50, cursor=None, scan=False)
        assert "IN_REVIEW, ball: Claude (dev)" in listed
        assert "no such threads" in agent("watercooler_list_threads", open_only=True)

        def titles(tool, **arguments):
            return [e["title"] for e in agent.json(tool, topic="fruit", **arguments)["entries"]]

        assert titles("watercooler_read_thread", from_entry=2, limit=2) == ["cherry", "Ack"]
        assert titles("read", code_branch="*", limit=1) == ["apple"]
        span = {"start_index": 1, "end_index": 2}
        assert titles("watercooler_get_thread_entry_range", **span) == ["banana", "cherry"]
        headers = json.loads(agent("watercooler_list_thread_entries", topic="fruit"))["entries"]
        assert ["body" in header for header in headers] == [False] * 5
        banana = agent.json("watercooler_get_thread_entry", topic="fruit", index=1)
        assert (banana["agent"], banana["body"]) == ("Codex (dev)", "Fruit: banana.")

        usual = {"semantic": False, "combine": "AND", "mode": "auto", "backend": "auto"}
        found = agent.json("watercooler_search", query="banana", role="planner", **usual)
        assert found["results"][0]["node_id"] == banana["entry_id"]
        only_threads = agent.json("watercooler_search", query="banana", include_entries=False)
        assert all(hit["node_type"] == "thread" for hit in only_threads["results"])
        similar = agent.json("watercooler_find_similar", entry_id=banana["entry_id"], limit=2)
        assert {hit["entry"]["title"] for hit in similar["results"]} == {"apple", "cherry"}


def test_a_warning_reaches_the_agent_whose_call_met_it(agent, memory):
    agent("say", topic="cache", title="T", body="Whole.")
    assert agent.warnings == ""
    with open(memory.threads_dir / "graph/baseline/threads/cache/entries.jsonl", "a") as file:
        file.write("not a record\n")
    assert "Whole." in agent("read", topic="cache")
    assert re.match(r"Warning: .*entries.jsonl", agent.warnings)
    agent("list")
    assert agent.warnings == ""


def test_several_facts_in_one_string_are_refused(agent):
    facts = "API|uses|Redis, Web|uses|React"
    assert "as a list" in agent.error("say", topic="a", body="b", facts=facts)
