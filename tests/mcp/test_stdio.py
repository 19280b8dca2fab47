"""The installed command, driven over standard input and output."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests import stores
from tests.mcp.client import over_stdio


def test_a_planner_and_a_critic_hand_a_thread_back_and_forth(memory):
    with (
        over_stdio("--agent", "Planner") as planner,
        over_stdio("--agent", "Critic", mode="legacy") as critic,
    ):
        planner("say", topic="cache", title="Plan", body="Cache sessions in Redis.", role="planner")
        assert "No thread waits for Critic" in critic("inbox")
        assert "ball: Critic (dev)" in planner("handoff", topic="cache", to="Critic", note="Sound?")

        assert "cache" in critic("inbox")
        assert "cache" not in planner("inbox")
        assert "Cache sessions in Redis." in critic("read", topic="cache")
        critic("say", topic="cache", body="Eviction logs users out.", role="critic", ball="Planner")

        assert "cache" in planner("inbox")
        assert "Eviction logs users out." in planner("search", query="eviction")
        planner("ack", topic="cache")
        assert "CLOSED" in planner("set_status", topic="cache", status="closed")
        assert "No thread waits" in planner("inbox")

    authors = [entry.agent for entry in memory.read("cache").entries]
    assert authors == ["Planner (dev)", "Planner (dev)", "Critic (dev)", "Planner (dev)"]


def test_four_servers_writing_one_thread_lose_nothing(memory, threads_dir):
    def write(writer):
        with over_stdio() as agent:
            for number in range(25):
                agent("say", topic="busy", title="Same title", body=f"{writer}-{number}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))

    expected = sorted(f"{writer}-{number}" for writer in range(4) for number in range(25))
    lines = stores.read_jsonl(stores.thread_folder(threads_dir, "busy") / "entries.jsonl")
    assert sorted(line["body"] for line in lines) == expected
    assert sorted(stores.bodies(memory, "busy")) == expected


def test_flags_choose_the_tenant_and_the_tools(open_memory):
    open_memory().say("ours", body="Default tenant.")
    open_memory(tenant="acme").say("theirs", body="Other tenant.")
    flags = ("--tenant", "acme", "--read-only", "--no-cypher", "--watercooler-names")
    with over_stdio(*flags) as agent:
        tools = agent.tools()
        assert all(tool.annotations.read_only_hint for tool in tools)
        assert "cypher" not in [tool.name for tool in tools]
        assert [t["topic"] for t in agent.json("watercooler_list_threads")["threads"]] == ["theirs"]
        assert "no argument `tenant`" in agent.error("read", topic="ours", tenant="default")


def test_standard_output_holds_only_replies_and_the_end_of_input_ends_the_server(cold_cli):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "plain", "version": "1"},
    }
    with cold_cli.start("mcp") as process:

        def send(**message):
            process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            process.stdin.flush()

        send(id=1, method="initialize", params=hello)
        assert json.loads(process.stdout.readline())["id"] == 1
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params={"name": "list"})
        assert "no such threads" in process.stdout.readline().decode()
        rest, warnings = process.communicate(timeout=60)
        assert (rest, warnings.count(b"\n"), b"no store" in warnings) == (b"", 1, True)
    assert process.returncode == 0
