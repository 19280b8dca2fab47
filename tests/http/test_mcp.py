"""MCP over streamable HTTP, driven by the SDK's own client."""

import contextlib

import httpx2
import pytest
from mcp.client.streamable_http import streamable_http_client

from tests.mcp.client import connected


@pytest.fixture
def connect(server):
    @contextlib.asynccontextmanager
    async def transport(token):
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
            streamable_http_client(f"{server.url}/mcp", http_client=http) as streams,
        ):
            yield streams

    with contextlib.ExitStack() as stack:
        yield lambda token, **options: stack.enter_context(connected(transport(token), **options))


def test_a_planner_and_a_critic_hand_a_thread_back_and_forth(team, server, connect, token, tenant):
    planner = connect(token)
    critic = connect(team.site.token("critic", tenant, write=True), mode="legacy")

    planner("say", topic="cache", body="Cache sessions in Redis.", agent="Planner", role="planner")
    assert "cache" not in critic("inbox", agent="Critic")
    planner("handoff", topic="cache", to="Critic", note="Sound?", agent="Planner")

    assert "cache" in critic("inbox", agent="Critic")
    assert "Cache sessions in Redis." in critic("read", topic="cache")
    critic("say", topic="cache", body="Eviction logs users out.", agent="Critic", ball="Planner")

    assert "cache" in planner("inbox", agent="Planner")
    assert "Eviction logs users out." in planner("search", query="eviction")
    authors = [entry["agent"] for entry in server.get("read", token, topic="cache")["entries"]]
    assert authors == ["Planner (dev)", "Planner (dev)", "Critic (dev)"]


def test_the_tools_follow_the_token(team, connect, token, tenant):
    owner = connect(token)
    owner("say", topic="private", body="The zanzibar plan.")
    assert "zanzibar" in owner("cypher", query="MATCH (e:Entry) RETURN e.body")

    reader = connect(team.site.token("mcp-reader", tenant))
    assert "zanzibar" in reader("read", topic="private")
    assert all(tool.annotations.read_only_hint for tool in reader.tools())
    assert "may not use" in reader.error("say", topic="private", body="No.")
    assert "may not use" in reader.error("cypher", query="RETURN 1")

    rival = connect(team.site.token("mcp-rival", "mcp-rival", write=True, cypher=True))
    store = team.site.threads_dir / "tenants" / tenant
    assert "no thread" in rival.error("read", topic="private", code_path=str(store))
    assert "zanzibar" not in rival("cypher", query="MATCH (e:Entry) RETURN e.body")
