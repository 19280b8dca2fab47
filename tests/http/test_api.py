import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import stores
from threadgraph.values import limits

JSON = {"Content-Type": "application/json"}


def test_what_is_said_comes_back_to_the_letter_and_reaches_the_mirror(team, server, token, tenant):
    body = 'Línea "one"\r\n\t<b>二</b> \\ 🎉\u2028\n'
    said = server.post("say", token, topic="API design/v2", title="T", body=body, agent="Claude")
    page = server.get("read", token, topic="api design/v2")
    assert page["entries"] == [said]
    assert (said["body"], page["thread"]["ball"]) == (body, "Codex (dev)")
    folder = stores.thread_folder(team.site.threads_dir / "tenants" / tenant, "API-design-v2")
    assert stores.read_jsonl(folder / "entries.jsonl")[0]["body"] == body


def test_a_retried_write_with_its_own_id_is_written_once(server, token):
    entry = {"topic": "retry", "body": "once", "entry_id": "my-id-1"}
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: server.post("say", token, **entry), range(8)))
    assert replies == server.get("read", token, topic="retry")["entries"] * 8
    clash = server.post("say", token, **entry | {"body": "other"}, expect=400)
    assert "new id" in clash["message"]


def test_pages_hold_every_item_once(server, token):
    for number in range(5):
        body = f"Service{number} uses Redis. See src/app.py."
        server.post("say", token, topic="long", body=body, agent="Claude", entry_type="Decision")
        server.post("init-thread", token, topic=f"topic-{number}", ball="Codex")
    server.post("consolidate", token)
    for send, verb, key, arguments in [
        (server.get, "list", "threads", {}),
        (server.get, "inbox", "threads", {"agent": "Codex"}),
        (server.get, "read", "entries", {"topic": "long"}),
        (server.get, "search", "results", {"query": "redis"}),
        (server.get, "facts", "facts", {}),
        (server.get, "entities", "entities", {}),
        (server.get, "why", "entries", {"path": "src/app.py"}),
        (server.get, "related", "results", {"a": "long"}),
        (server.post, "analyze", "rows", {"name": "decisions"}),
        (server.post, "cypher", "rows", {"query": "UNWIND range(1, 6) AS n RETURN n"}),
    ]:
        whole, paged, offset = send(verb, token, **arguments)[key], [], 0
        while offset is not None:
            page = send(verb, token, **arguments, offset=offset, limit=2)
            assert 0 < len(page[key]) <= 2
            paged, offset = paged + page[key], page["next_offset"]
        assert len(whole) >= 5
        assert paged == whole, verb
    assert "limit" in server.get("list", token, limit=1001, expect=400)["message"]


def test_no_route_reads_or_writes_a_file_that_the_client_names(server, token, tmp_path):
    file = tmp_path / "agents.json"
    file.write_text('{"default_ball": "FromTheFile"}')
    said = server.post("say", token, topic="files", body=f"@{file}")
    assert said["body"] == f"@{file}"
    for verb, arguments in [
        ("say", {"topic": "files", "body": "x", "agents_file": str(file)}),
        ("consolidate", {"data_dir": str(tmp_path)}),
        ("sync", {"git": True}),
        ("analyze", {"name": "decisions", "built_in_only": False}),
    ]:
        assert "no such argument" in server.post(verb, token, **arguments, expect=400)["message"]
    server.post("import", token, path=str(tmp_path), expect=404)
    load = f"LOAD CSV FROM 'file://{file}' AS row RETURN row"
    assert "LOAD CSV" in server.post("cypher", token, query=load, expect=400)["message"]

    document = json.dumps(server.request("GET", "/openapi.json").json())
    for name in ("agents_file", "data_dir", "threads_dir", "code_path", "output"):
        assert f'"{name}"' not in document


def test_a_stores_own_analyses_are_not_served(team, server, token, tenant):
    file = team.site.threads_dir / "tenants" / tenant / "analyses" / "mine.cypher"
    file.parent.mkdir(parents=True)
    file.write_text("// Mine.\nRETURN 1")
    assert "mine" not in [each["name"] for each in server.get("analyses", token)["analyses"]]
    for name in ("mine", str(file), f"@{file}"):
        server.post("analyze", token, name=name, expect=404)


@pytest.mark.parametrize(
    ("content", "headers", "status", "words"),
    [
        (b'{"topic": "t", "body": ', JSON, 400, "not JSON"),
        (b"\xff\xfe\xfd", JSON, 400, "not JSON"),
        (b"[" * 100_000, JSON, 400, "nested"),
        (b"[]", JSON, 400, "The request body"),
        (b"", JSON, 400, "The request body"),
        (b'{"topic": "t"}', JSON, 400, "body: Field required"),
        (b'{"topic": "t", "body": 7}', JSON, 400, "body: Input should be a valid string"),
        (b'{"topic": "t", "body": "a\\u0000"}', JSON, 400, "NUL"),
        (b'{"topic": "t", "body": "a\\ud800"}', JSON, 400, "surrogate"),
        (b'{"topic": "t", "body": "a", "\\ud800": 1}', JSON, 400, ""),
        (b'{"topic": "t", "body": "a"}', {"Content-Type": "text/plain"}, 415, "Content-Type"),
        (b'{"topic": "t", "body": "%s"}' % (b"a" * (limits.BODY_BYTES + 1)), JSON, 400, "1 MiB"),
        (b" " * (limits.HTTP_BODY_BYTES + 1), JSON, 413, "8 MiB"),
        ([b" " * limits.BODY_BYTES] * 9, JSON, 413, "8 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_by_name(team, server, content, headers, status, words):
    token = team.site.token(f"bad-{len(team.site.tokens.listed().tokens)}", "bad", write=True)
    sent = iter(content) if isinstance(content, list) else content
    response = server.request("POST", "/v1/say", token, content=sent, headers=headers)
    assert response.status_code == status
    assert words in response.json()["error"]["message"]
    assert len(response.content) < 400
    assert server.get("list", token)["threads"] == []


def test_a_body_saved_by_windows_is_read(server, token):
    content = '\ufeff{\r\n"topic": "t",\r\n"body": "é"\r\n}\r\n'.encode()
    assert server.request("POST", "/v1/say", token, content=content, headers=JSON).is_success
    assert [each["body"] for each in server.get("read", token, topic="t")["entries"]] == ["é"]


def test_a_route_whose_arguments_are_all_optional_needs_no_body(server, token):
    for verb in ("sync", "consolidate", "project", "build"):
        assert server.request("POST", f"/v1/{verb}", token).status_code == 200


def test_forget_removes_nothing_without_yes(server, token):
    server.post("say", token, topic="keep", body="still here")
    assert server.post("forget", token, target="keep")["forgotten"] == []
    assert server.get("read", token, topic="keep")["entries"][0]["body"] == "still here"


def test_errors_have_codes(server, token):
    key = "AKIA" + "Q" * 16
    assert server.get("read", token, topic="absent", expect=404)["code"] == "not_found"
    assert server.post("say", token, topic="t", body=key, expect=400)["code"] == "secret"
    assert server.get("search", token, query="é" * 10_001, expect=400)["code"] == "limit"
    slow = {"query": "UNWIND range(1, 9999) AS a UNWIND range(1, 9999) AS b RETURN sum(a * b)"}
    assert server.post("cypher", token, **slow, timeout=0.001, expect=400)["code"] == "limit"
    assert server.get("say", token, expect=405)["code"] == "method"


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "rebound.example"}, "host"),
        ({"Host": "localhost.rebound.example:80"}, "host"),
        ({"Host": "rebound.example@localhost"}, "host"),
        ({"Host": "[broken"}, "host"),
        ({"Origin": "http://other.example"}, "origin"),
        ({"Origin": "http://127.0.0.1:1"}, "origin"),
        ({"Origin": "null"}, "origin"),
    ],
)
def test_another_site_is_refused_even_with_a_token(team, server, headers, code):
    for path in ("/", "/v1/list", "/mcp"):
        response = server.request("GET", path, team.reader, headers=headers)
        assert (response.status_code, response.json()["error"]["code"]) == (403, code)


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "[::1]:9000", "127.0.0.1"])
def test_loopback_is_served_by_any_of_its_names(team, server, host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    response = server.request("GET", "/v1/list", team.reader, headers=headers)
    assert response.status_code == 200
    assert "Access-Control-Allow-Origin" not in response.headers


def test_the_log_names_callers_and_routes_but_no_text_or_token(server, token, tenant):
    word = "quetzalcoatl"
    server.post("say", token, topic=word, title=word, body=word)
    server.post("say", token, topic=word, body=[word], expect=400)
    server.post("cypher", token, query=word, expect=400)
    server.get("search", token, query=word, thread_topic=f"{word}s")
    server.get(f"{word}/{token}", token, expect=404)
    server.request("POST", "/mcp", token, json={"jsonrpc": "2.0", "id": 1, "params": word})
    server.get("list", word, expect=401)
    server.get("list", token)
    log = server.log()
    assert f"{tenant} {tenant} POST /v1/say 200" in log
    assert word not in log
    assert token not in log


def test_a_warning_reaches_the_caller_whose_request_met_it(team, server, token, tenant):
    server.post("say", token, topic="caché", body="Whole.")
    (entries,) = (team.site.threads_dir / "tenants" / tenant).rglob("entries.jsonl")
    with open(entries, "a") as file:
        file.write("not a record\n")
    first, second = (server.request("GET", "/v1/list", token) for _ in range(2))
    (warning,) = json.loads(first.headers["Threadgraph-Warnings"])
    assert "entries.jsonl" in warning
    assert "Threadgraph-Warnings" not in second.headers


def test_the_decision_log_can_be_exported(server, token):
    server.post("say", token, topic="log", title="Use REST", body="So.", entry_type="Decision")
    assert "Use REST" in server.get("export", token, decisions="true")["text"]
