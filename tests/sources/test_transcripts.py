"""Each client's transcript, and what keeps a conversation private."""

import contextlib
import json
import re
import shutil

import pytest

from tests.http.serving import Site
from tests.sources.conftest import save
from tests.storage.falkordb import servers
from tests.stores import files_holding, mirror_files
from threadgraph.sources import formats
from threadgraph.sources.reader import Context
from threadgraph.text import secrets
from threadgraph.values import limits

ASKED = "Why so slow? <private>a <private>b</private> c</private>"
ASKED += "<system-reminder>noise</system-reminder>"
ANSWER = "The exporter uses Zanzibar."
AT = {"timestamp": "2025-02-03T04:05:06Z"}
PATCH = "*** Begin Patch\n*** Update File: src/a.py\n+noise\n*** End Patch"


def claude(kind, content, **more):
    return (
        {
            "type": kind,
            "sessionId": "s1",
            "cwd": "/w",
            "message": {"role": kind, "content": content},
        }
        | AT
        | more
    )


def codex(**payload):
    return {"type": "response_item", "payload": payload} | AT


def text(words, kind="text"):
    return {"type": kind, "text": words}


def edit(call_id, name):
    return {
        "type": "tool_use",
        "id": call_id,
        "name": "Edit",
        "input": {"file_path": name, "new": "noise"},
    }


TRANSCRIPTS = {
    "Claude": [
        {"type": "summary", "summary": "noise", "leafUuid": "x"},
        claude("user", "<command-name>/noise</command-name>"),
        claude("user", "noise", isMeta=True),
        claude("user", [text(ASKED), text("- noise [entry:01A, 2025-01-01]")]),
        claude(
            "assistant",
            [
                {"type": "thinking", "thinking": "noise"},
                edit("1", "/w/src/a.py"),
                edit("2", "/w/no.py"),
            ],
        ),
        claude(
            "user",
            [{"type": "tool_result", "tool_use_id": "2", "is_error": True, "content": "noise"}],
        ),
        claude("user", "noise", isSidechain=True),
        claude("assistant", [text(ANSWER)]),
    ],
    "Codex": [
        {"type": "session_meta", "payload": {"id": "s1", "cwd": "/w"}},
        codex(type="message", role="developer", content=[text("noise", "input_text")]),
        codex(
            type="message",
            role="user",
            content=[text("<environment_context>noise</environment_context>")],
        ),
        codex(type="message", role="user", content=[text(ASKED, "input_text")]),
        {"type": "event_msg", "payload": {"type": "user_message", "message": "noise"}},
        codex(type="custom_tool_call", name="apply_patch", input=PATCH),
        codex(type="function_call_output", output="noise"),
        codex(type="message", role="assistant", content=[text(ANSWER, "output_text")]),
    ],
    "Gemini": [
        {"sessionId": "s1", "projectHash": "h"},
        {"id": "0", "type": "user", "content": "noise"} | AT,
        {"$rewindTo": "0"},
        {
            "id": "1",
            "type": "user",
            "content": [{"text": f"{ASKED}<hook_context>noise</hook_context>"}],
        }
        | AT,
        {"id": "2", "type": "gemini", "content": "noise"} | AT,
        {
            "id": "2",
            "type": "gemini",
            "content": ANSWER,
            "toolCalls": [
                {"name": "replace", "args": {"file_path": "src/a.py"}, "result": "noise"}
            ],
        }
        | AT,
    ],
    "Cursor": [
        {
            "role": "user",
            "message": {"content": [text(f"<files>noise</files><user_query>{ASKED}</user_query>")]},
        },
        {
            "role": "assistant",
            "message": {
                "content": [
                    text(f"{ANSWER}\n\n[REDACTED]"),
                    {"type": "tool_use", "name": "Write", "input": {"path": "src/a.py"}},
                ]
            },
        },
    ],
}


def read(path):
    context = Context(tenant="default", known={}, person="Ada", remotes=[], left_alone=())
    return next(formats.read(path, context, lambda *_: None))


@pytest.fixture
def transcript(tmp_path):
    return save(tmp_path / "outside" / "s1.jsonl", *TRANSCRIPTS["Claude"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("client", TRANSCRIPTS)
def test_only_the_words_and_the_changed_files_are_kept(tmp_path, client, encoding):
    path = save(tmp_path / "s1.log", *TRANSCRIPTS[client])
    recased = re.sub(
        r'(?<="type": )"\w+"|(?<="role": )"\w+"', lambda m: m[0].upper(), path.read_text()
    )
    saved = path.read_text() if encoding == "utf-8" else recased
    path.write_text(saved.replace("\n", "\r\n\r\n"), encoding)
    batch = read(path)
    [thread] = batch.sourced
    turns = [(each.agent, each.body, each.files) for each in thread.entries]
    assert turns == [("Ada", "Why so slow?", []), (client, ANSWER, ["src/a.py"])]
    assert (thread.ref, batch.problems) == ("s1", [])


def test_bad_and_overlong_lines_are_named_and_the_rest_is_read(transcript):
    first, *rest = transcript.read_text().splitlines()
    transcript.write_text("\n".join([first, "x" * (limits.LINE_BYTES + 1), "[1]", *rest, '{"torn']))
    batch = read(transcript)
    assert [(each.line, "limit" in each.reason) for each in batch.problems] == [
        (2, True),
        (11, False),
    ]
    assert len(batch.sourced[0].entries) == 2


def test_a_whole_key_and_only_a_urls_password_are_masked():
    key = f"-----BEGIN RSA PRIVATE KEY-----\n{'A' * 64}\n{'B' * 64}\nCC==\n"
    key += "-----END RSA PRIVATE KEY-----"
    masked = secrets.masked(f"Use\n{key}\nat redis://app:hunter2222@db/1 now.")
    assert masked == "Use\n[masked]\nat redis://app:[masked]@db/1 now."


@pytest.mark.embedded
def test_a_conversation_and_its_facts_stay_out_of_git_and_exports(project, transcript, open_memory):
    memory = project.memory
    memory.say("shop", body="The shop uses Redis.")
    assert memory.import_(transcript).private == 2
    memory.consolidate()
    memory.build()
    assert [entry.body for entry in memory.why("src/a.py").entries] == [ANSWER]
    assert not any(b"Zanzibar" in data for data in mirror_files(memory.threads_dir).values())
    for exported in (memory.export("json"), memory.export("html"), *memory.export_falkordb().parts):
        assert (
            "Redis" in exported
            and "zanzibar" not in exported.lower()
            and "src/a.py" not in exported
        )
    assert "Zanzibar" in memory.export("json", private=True)
    memory.stop()
    project.commit("Everything")
    project.git("clean", "-xdfq")
    again = open_memory(memory.threads_dir)
    assert {fact.object for fact in again.facts().facts} == {"Redis", "Zanzibar"}
    assert again.check_health().healthy


@pytest.mark.embedded
def test_forgetting_a_private_entry_lasts(project, transcript):
    memory = project.memory
    memory.import_(transcript)
    memory.consolidate()
    [answer] = project.found("zanzibar")
    assert "still has it" in memory.forget(answer.entry_id).note
    assert memory.import_(transcript).entries == 0
    assert memory.import_(transcript, share=True).entries == 1
    assert (project.found("zanzibar"), memory.facts().facts) == ([], [])
    private = shutil.copytree(project.root / ".git/threadgraph", project.root.parent / "private")
    assert files_holding(project.root, "Zanzibar") + files_holding(private, "Zanzibar") == []


@pytest.mark.embedded
def test_a_growing_conversation_can_be_shared_later(memory, transcript, tmp_path):
    memory.import_(transcript)
    more = [claude("assistant", "And Kafka."), claude("user", "Thanks.")]
    longer = save(tmp_path / "longer.jsonl", *TRANSCRIPTS["Claude"], *more)
    assert [memory.import_(path).entries for path in (longer, transcript)] == [1, 0]
    expected = ["Why so slow?", f"{ANSWER}\n\nAnd Kafka.", "Thanks."]
    assert [entry.body for entry in memory.read("s1").entries] == expected
    memory.import_(transcript, share=True)
    assert [entry.body for entry in memory.read("s1").entries] == expected
    assert files_holding(memory.threads_dir / "log", "Kafka")
    assert (memory.stats().entries, memory.check_health().healthy) == (3, True)


@pytest.mark.embedded
def test_serve_shows_no_private_conversation_even_to_cypher(tmp_path, transcript, open_memory):
    with contextlib.closing(Site(tmp_path, None)) as site:
        memory, token = open_memory(site.threads_dir), site.token("all", cypher=True)
        memory.say("shop", body="The shop uses Redis.")
        server = site.serve_with_tokens()
        everything = {"query": "MATCH (n) RETURN n"}
        assert "Redis" in str(server.post("cypher", token, **everything))
        memory.import_(transcript)
        memory.consolidate()
        shown = str(server.post("cypher", token, **everything))
        assert "Redis" in shown and "Zanzibar" not in shown
        assert "Zanzibar" not in str(server.get("search", token, query="exporter"))


def test_a_server_never_gets_a_private_conversation(tmp_path, transcript, open_memory, notices):
    with servers.running(tmp_path / "server") as server:
        memory = open_memory(url=server.url, graph="team")
        assert memory.import_(transcript).private == 2
        assert memory.stats().entries == 0
        assert "never enter a server" in notices[-1]


def test_words_typed_while_the_agent_works_are_kept(tmp_path):
    queued = {"type": "queued_command", "prompt": "Caveat: The table is large."}
    lines = [claude("user", "Migrate."), {"type": "attachment", "attachment": queued}]
    (path := tmp_path / "s.jsonl").write_text("".join(json.dumps(e) + "\n" for e in lines))
    assert [e.body for e in read(path).sourced[0].entries] == ["Migrate.", queued["prompt"]]
