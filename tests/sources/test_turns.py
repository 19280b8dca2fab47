"""Each turn is kept once, with the person's words only, and a client's folder stays private."""

import json

import pytest

from tests.sources.conftest import save
from tests.sources.test_transcripts import AT, TRANSCRIPTS, claude, codex, read, text
from tests.stores import files_holding
from threadgraph import InputError
from threadgraph.sources.json_values import Json, zstd
from threadgraph.sources.transcripts import tools, words
from threadgraph.storage.mirror import private
from threadgraph.storage.mirror.layout import Layout

GEMINI = {"sessionId": "g1", "projectHash": "h"}
QUESTIONS = {"questions": [{"id": "port", "question": "Which port?"}]}
REPLIED = ["Serve it", "> Which port?\n8443", "Serving."]


def refusal(reason):
    said = f"The user doesn't want to proceed. To tell you how to proceed, the user said:\n{reason}"
    return [{"type": "tool_result", "tool_use_id": "t", "is_error": True, "content": said}]


def queue(operation, content=None, **more):
    return {"type": "queue-operation", "operation": operation, "content": content} | more


def header(name="c1", **more):
    return {"type": "session_meta", "payload": {"id": name, "cwd": "/w"} | more}


def says(role, *blocks, **more):
    return codex(type="message", role=role, content=[*map(text, blocks)], **more)


def gemini(key, kind, content, **more):
    return {"id": key, "type": kind, "content": [{"text": content}]} | AT | more


def all_bodies(memory):
    threads = memory.list(source="conversation").threads
    return sorted(entry.body for each in threads for entry in memory.read(each.topic).entries)


BEFORE_COMPRESSION = [
    *(GEMINI, gemini("1", "user", "Pack"), gemini("2", "gemini", "Done.")),
    *(gemini("3", "user", "Ship"), gemini("4", "gemini", "Done.")),
]
COMPRESSED = [
    gemini("5", "user", "It was packed."),
    gemini("6", "gemini", "Got it. Thanks for the additional context!"),
    *(gemini("7", "user", "Ship"), gemini("8", "gemini", "Done.")),
]
AGAIN = [gemini("9", "user", "Ship"), gemini("10", "gemini", "Done.")]
CASES = {
    "rows written again": (
        [claude("user", "Pack", uuid="a"), claude("assistant", "Packed.", uuid="b")] * 2,
        ["Pack", "Packed."],
    ),
    "a rewind": (
        [
            *(claude("user", "Pack"), claude("assistant", "Packed.", uuid="a")),
            *(claude("user", "By air", parentUuid="a"), claude("assistant", "Flown.")),
            claude("user", "By sea", parentUuid="a"),
        ],
        ["Pack", "Packed.", "By sea"],
    ),
    "the queue": (
        [
            *(claude("user", "Pack"), claude("assistant", "Packing.")),
            *(queue("enqueue", "Taken back"), queue("popAll", "Taken back")),
            *(queue("enqueue", "Use crates"), queue("enqueue", "/model"), *[queue("remove")] * 2),
            *(claude("assistant", "Packed."), queue("enqueue", "Label them")),
            queue("remove", "Label them", reason="absorbed_mid_turn"),
            {
                "type": "attachment",
                "attachment": {"type": "queued_command", "prompt": "Label them"},
            },
        ],
        ["Pack", "Use crates", "Packing.\n\nPacked.", "Label them"],
    ),
    "other senders": (
        [claude("user", "Pack"), claude("user", "I am done", origin={"kind": "peer"})],
        ["Pack"],
    ),
    "a question from Claude": (
        [
            claude("user", "Serve it"),
            claude("user", [], toolUseResult=QUESTIONS | {"answers": {"Which port?": "8443"}}),
            claude("assistant", "Serving."),
        ],
        REPLIED,
    ),
    "a question from Codex": (
        [
            *(header(), says("user", "Serve it")),
            codex(type="function_call", name="request_user_input", arguments=json.dumps(QUESTIONS)),
            codex(type="function_call_output", output='{"answers":{"port":{"answers":["8443"]}}}'),
            says("assistant", "Serving."),
        ],
        REPLIED,
    ),
    "a question from Gemini": (
        [
            *(GEMINI, gemini("1", "user", "Serve it")),
            gemini(
                "2",
                "gemini",
                "Serving.",
                toolCalls=[
                    {
                        "args": QUESTIONS,
                        "result": [
                            {
                                "functionResponse": {
                                    "response": {"output": '{"answers":{"0":"8443"}}'}
                                }
                            }
                        ],
                    }
                ],
            ),
        ],
        REPLIED,
    ),
    "a rollback": (
        [
            *(header(), says("user", "Pack"), says("assistant", "Packed.")),
            *(says("user", "By air"), says("user", "<turn_aborted>x</turn_aborted>")),
            *(says("user", "<private>By mule</private>"), says("assistant", "Sent.")),
            {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 2}},
        ],
        ["Pack", "Packed."],
    ),
    "Codex's summary and context": (
        [
            header(),
            says(
                "user",
                "A goal",
                "Pack",
                internal_chat_message_metadata_passthrough={
                    "content_item_kinds": ["goals.reminder", "user.text"]
                },
            ),
            *(says("assistant", "Packed."), says("assistant", "So far: packed.")),
            {"type": "compacted", "payload": {"message": "A summary:\nSo far: packed."}},
        ],
        ["Pack", "Packed."],
    ),
    "a compression as a patch": (
        [*BEFORE_COMPRESSION, *COMPRESSED, {"$patch": {"removeIds": [*"1234"]}}, *AGAIN],
        ["Pack", "Done.", *["Ship", "Done."] * 2],
    ),
    "a compression as a checkpoint": (
        [*BEFORE_COMPRESSION, *({"$set": {"messages": COMPRESSED + more}} for more in ([], AGAIN))],
        ["Pack", "Done.", *["Ship", "Done."] * 2],
    ),
    "a subagent of Codex": ([header(source={"subagent": "review"}), says("user", "Review")], []),
    "a subagent of Gemini": ([GEMINI | {"kind": "subagent"}, gemini("1", "user", "Look")], []),
}


@pytest.mark.parametrize("case", CASES)
def test_a_transcript_gives_what_was_said(tmp_path, case):
    rows, expected = CASES[case]
    threads = read(save(tmp_path / "chat.jsonl", *rows)).sourced
    assert [entry.body for thread in threads for entry in thread.entries] == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Here is the user's editor context as a JSON object.\n{}", ""),
        ("# Context from my IDE setup:\nTabs\n## My request for Codex:\nPack", "Pack"),
        ("User steering update:\n<user_input>\nPack\n</user_input>\nInternal instruction", "Pack"),
        ("Why is <user_query>x</user_query> here?", "Why is <user_query>x</user_query> here?"),
        ("<task-notification>x</task-notification>\nRead the output file", ""),
        ("<private><user_query>x</user_query></private>", ""),
    ],
)
def test_the_persons_words(message, expected):
    assert words.spoken(message) == expected


def test_a_plan_that_is_handed_back_is_the_agents(tmp_path):
    prompt = "Implement the following plan:\n\n# Crates\n\nIf you need specific details from before"
    (thread,) = read(save(tmp_path / "chat.jsonl", claude("user", prompt))).sourced
    assert [(each.agent, each.body) for each in thread.entries] == [("Claude", "# Crates")]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat > 'a b.py' <<'END'\nx > y\nrm z\nEND\ntouch c", ["a b.py", "c"]),
        (
            "cd web && sed -i '' -e 's/a/b/' -e 's/c/d/' app.js 2>&1 | tee -a log",
            ["web/app.js", "web/log"],
        ),
        (["bash", "-lc", "git mv old.c new.c; cp one two"], ["old.c", "new.c", "two"]),
        ("grep '>' a < b; sed -n 1p c; git commit -m 'x > y' # rm d", []),
        ("rm *.o $FILE .git/index.lock; cd $DIR; touch e", []),
    ],
)
def test_the_files_that_a_command_names(command, expected):
    assert tools.changed_by("shell", Json(command=command)) == expected


def test_a_subagents_folder_is_left_out(tmp_path):
    assert read(save(tmp_path / "subagents/a.jsonl", *TRANSCRIPTS["Cursor"])).sourced == []


def test_a_compressed_rollout(tmp_path):
    plain = save(tmp_path / "rollout.jsonl", header(), says("user", "Pack"))
    (path := tmp_path / "rollout.jsonl.zst").write_bytes(zstd.compress(plain.read_bytes()))
    assert read(path).sourced == read(plain).sourced != []
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="cannot be decompressed"):
        read(path)


def claude_session(name, *said):
    return [claude(("user", "assistant")[n % 2], e, sessionId=name) for n, e in enumerate(said)]


LATER = {"timestamp": "2025-03-01T00:00:00Z"}
OPENING = [says("user", "Pack"), says("assistant", "Packed in crates.")]
FORKS = {
    "Claude": (
        claude_session("one", "Pack", "Packed in crates.", "By air"),
        claude_session("two", "Pack", "Packed in crates.", "By sea"),
    ),
    "Codex": (
        [header("one"), *OPENING, says("user", "By air")],
        [
            header("two", forked_from_id="one"),
            header("one"),
            *(row | LATER for row in [*OPENING, says("user", "By sea")]),
        ],
    ),
}


@pytest.mark.parametrize(("step", "share"), [(1, False), (-1, False), (1, True)])
@pytest.mark.parametrize("client", FORKS)
def test_a_fork_adds_only_its_own_turns(memory, tmp_path, client, step, share):
    for rows in FORKS[client][::step] * 2:
        memory.import_(save(tmp_path / "in/chat.jsonl", *rows), share=share)
    assert all_bodies(memory) == ["By air", "By sea", "Pack", "Packed in crates."]


def test_a_fork_does_not_bring_back_what_was_forgotten(memory, tmp_path):
    parent, fork = FORKS["Claude"]
    memory.import_(save(tmp_path / "in/chat.jsonl", *parent))
    memory.forget(memory.read("one").entries[1].entry_id)
    memory.import_(save(tmp_path / "in/chat.jsonl", *fork))
    assert all_bodies(memory) == ["By air", "By sea", "Pack"]


def test_the_same_words_in_another_conversation_make_no_fork(memory, tmp_path):
    save(tmp_path / "in/1.jsonl", *claude_session("one", "Pack", "Done."))
    save(tmp_path / "in/2.jsonl", *claude_session("two", "Pack", "I cannot."))
    save(tmp_path / "in/3.jsonl", *(e | LATER for e in claude_session("three", "Pack", "Done.")))
    assert memory.import_(tmp_path / "in").entries == 6


def test_a_conversation_of_the_second_release_gains_no_copy(memory, tmp_path):
    """That release took the editor's context for a prompt, and so cut the answer in two."""
    editor = "Here is the user's editor context as a JSON object."
    said = [("user", "Pack"), ("gemini", "Packing."), ("user", editor), ("gemini", "Packed.")]
    stored = [{"format": 1, "topic": "gemini-g1.ea5ba2", "conversation": "g1"}]
    for entry_id, (kind, body) in zip(
        ["cdbd47482de98dac", "1c6f65ed8e29d7fc", "de03437bebd2fe9f", "c80fb39602ae2154"],
        said,
        strict=True,
    ):
        role = "user" if kind == "user" else "assistant"
        stored.append(
            {
                "type": "entry",
                "entry_id": f"chat-{entry_id}",
                "instant": 10**15,
                "agent": "Ada",
                "title": "",
                "body": body,
                "role": role,
            }
        )
    memory.say("start", body="A store.")
    save(private.path_of(Layout(memory.threads_dir, "default"), stored[0]["topic"]), *stored)
    rows = [gemini(str(number), *each) for number, each in enumerate(said)]
    assert memory.import_(save(tmp_path / "in/chat.jsonl", GEMINI, *rows)).entries == 0
    assert all_bodies(memory) == sorted(body for _, body in said)


@pytest.mark.parametrize(
    ("folder", "notes"),
    [
        (".claude/projects/p", "memory/me.md"),
        (".gemini/tmp/p", "plans/me.md"),
        (".cursor", "plans/me.md"),
        ("codex-home", "memories/me.md"),
        ("backup/projects/-w", "memory/me.md"),
    ],
)
def test_all_in_a_clients_folder_is_private(memory, tmp_path, monkeypatch, folder, notes):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "in/codex-home"))
    issue = {"number": 1, "title": "Wombat", "body": "", "url": "https://github.com/a/b/issues/1"}
    saved = save((own := tmp_path / "in" / folder) / "out/result.txt", issue)
    (own / notes).parent.mkdir()
    (own / notes).write_text("# Me\n\nMy wombat is ill.\n")
    (tmp_path / "in/guide.md").write_text("# Guide\n\nFeed the quokka.\n")
    for path in (tmp_path / "in", own, own / notes, (own / notes).parent):
        memory.import_(path)
    memory.import_(own, share=True)
    with pytest.raises(InputError, match="private file"):
        memory.import_(saved)
    assert all_bodies(memory) == ["# Me\n\nMy wombat is ill."]
    log = memory.threads_dir / "log"
    assert files_holding(log, "quokka") and not files_holding(log, "ombat")
