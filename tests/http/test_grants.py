"""Every route, with no token, a read token, and another tenant's token."""

from types import SimpleNamespace

import pytest

from tests import stores

PRIVATE = "zanzibar"
READS = {
    "whoami": {},
    "list": {},
    "inbox": {"agent": "Codex"},
    "read": {"topic": "plan"},
    "read-entry": {"entry_id": "first"},
    "search": {"query": "redis"},
    "recall": {"query": "redis"},
    "facts": {},
    "entities": {},
    "stats": {},
    "check-health": {},
    "path": {"a": "first", "b": "second"},
    "subgraph": {},
    "why": {"path": "src/cache.py"},
    "check": {},
    "history": {"target": "cache.py"},
    "related": {"a": "first"},
    "stale": {},
    "review": {},
    "brief": {"agent": "Newcomer"},
    "decisions": {},
    "files": {},
    "code-map": {},
    "revision": {},
    "preview": {"topic": "plan", "status": "REJECTED"},
    "export": {"format": "graphml"},
    "analyses": {},
    "analyze": {"name": "decisions"},
}
CODE = {
    "read-file": {"path": "src/cache.py"},
    "blame": {"path": "src/cache.py"},
    "diff": {"target": "src/cache.py", "commit": "1234567"},
}
GETS = (READS | CODE).keys() - {"subgraph", "analyze", "preview"}
WITHOUT_TEXT = {
    "whoami",
    "stats",
    "check-health",
    "list",
    "inbox",
    "stale",
    "analyses",
    "files",
    "revision",
}
WRITES = {
    "init-thread": {"topic": "fresh"},
    "say": {"topic": "said", "body": "hello"},
    "append-entry": {"topic": "said", "body": "hello", "agent": "Codex", "role": "critic"},
    "ack": {"topic": "plan"},
    "handoff": {"topic": "plan", "to": "Codex"},
    "set-status": {"topic": "plan", "status": "IN_REVIEW"},
    "set-ball": {"topic": "plan", "ball": "Codex"},
    "link": {"a": "second", "relation": "references", "b": "first"},
    "dismiss": {"newer": "second", "older": "first", "undo": True},
    "forget": {"target": "spare", "yes": True},
    "remember": {"text": "The build takes a minute."},
    "consolidate": {},
    "alias": {"alias": "the cache", "entity": "Redis"},
    "retract": {"fact": ["worker", "uses", "Postgres"]},
    "rename": {"old": "misnamed", "new": "renamed"},
    "move": {"entry_id": "stray", "topic": "said"},
    "edit": {"entry_id": "stray", "title": "Found"},
    "archive": {"topic": "plan", "undo": True},
    "sync": {},
    "project": {},
    "build": {},
}
CYPHER = {"cypher": {"query": "MATCH (e:Entry) RETURN e.title"}}
OPEN = {"/health", "/ready"}
EVERY = READS | WRITES | CYPHER | CODE


@pytest.fixture(scope="session")
def acme(team):
    """The tenant acme, with something for every route to find, and tokens for it."""
    site, server = team.site, team.server
    writer = site.token("acme-writer", "acme", write=True, cypher=True)
    body = f"The {PRIVATE} service uses Redis. The worker uses Postgres. See src/cache.py."
    for entry_id, topic in (("first", "plan"), ("second", "plan"), ("third", "spare")):
        entry = {"title": PRIVATE, "body": body, "agent": "Claude", "entry_id": entry_id}
        server.post("say", writer, topic=topic, entry_type="Decision", **entry)
    server.post("say", writer, topic="misnamed", body="Astray.", entry_id="stray")
    server.post("consolidate", writer)
    return SimpleNamespace(
        writer=writer,
        reader=site.token("acme-reader", "acme"),
        rival=site.token("rival", "rival", write=True, cypher=True, code=True),
        files=lambda: stores.mirror_files(site.threads_dir / "tenants" / "acme"),
    )


def call(server, verb, token):
    method, part = ("GET", "params") if verb in GETS else ("POST", "json")
    return server.request(method, f"/v1/{verb}", token, **{part: EVERY[verb]})


def test_every_route_is_listed_here(server):
    paths = server.request("GET", "/openapi.json").json()["paths"]
    assert set(paths) == {f"/v1/{verb}" for verb in EVERY} | OPEN
    assert all("security" in each for path in paths.keys() - OPEN for each in paths[path].values())


@pytest.mark.parametrize("verb", EVERY)
def test_a_route_serves_only_its_grant_and_its_tenant(server, acme, verb):
    before = acme.files()

    for token in (None, "tg_wrong"):
        refused = call(server, verb, token)
        assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
    readers = call(server, verb, acme.reader)
    if verb in CODE:
        assert readers.status_code == call(server, verb, acme.writer).status_code == 403
        return
    if verb in ("history", "check", "code-map"):
        assert "no git history" in readers.json()["error"]["message"]
        return
    assert readers.status_code == (200 if verb in READS else 403)
    rivals = call(server, verb, acme.rival)
    assert rivals.status_code in (200, 404)
    assert PRIVATE not in rivals.text
    assert acme.files() == before

    own = call(server, verb, acme.writer)
    assert own.status_code == 200, own.text
    if verb not in WRITES and verb not in WITHOUT_TEXT:
        assert PRIVATE in (readers if verb in READS else own).text


@pytest.mark.parametrize("verb", EVERY)
def test_no_route_lets_a_caller_name_a_tenant(server, acme, verb):
    method, body = ("GET", None) if verb in GETS else ("POST", EVERY[verb])
    arguments = (EVERY[verb] if verb in GETS else {}) | {"tenant": "acme"}
    response = server.request(method, f"/v1/{verb}", acme.rival, params=arguments, json=body)
    assert response.status_code == 400
    assert "tenant" in response.json()["error"]["message"]


def test_cypher_is_a_grant_apart_from_writing(team, server):
    writer = team.site.token("writes-only", write=True)
    analyst = team.site.token("queries-only", cypher=True)
    assert "--cypher" in server.post("cypher", writer, query="RETURN 1", expect=403)["message"]
    assert server.post("cypher", analyst, query="RETURN 1")["rows"] == [[1]]
    assert "read-only" in server.post("cypher", analyst, query="CREATE ()", expect=400)["message"]


def test_whoami_gives_the_grant_and_no_hash(server, acme):
    expected = {
        "name": "acme-reader",
        "tenant": "acme",
        "write": False,
        "cypher": False,
        "code": False,
    }
    assert server.get("whoami", acme.reader) == expected


@pytest.mark.parametrize("path", ["/mcp", "/v1/unknown", "/v1/list/", "/health/../v1/stats"])
def test_whatever_is_not_open_needs_a_token(server, path):
    assert server.request("POST", path, json={}).status_code == 401


@pytest.mark.parametrize("path", sorted(OPEN))
def test_probes_need_no_token(server, path):
    assert list(server.request("GET", path).raise_for_status().json()) == ["status"]


def test_a_revoked_token_stops_at_once(team, server):
    token = team.site.token("brief")
    server.get("list", token)
    team.site.tokens.revoke("brief")
    assert "revoked" in server.get("list", token, expect=401)["message"]
