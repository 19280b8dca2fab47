"""The commands, each in a process of its own and again through a warm runner."""

import json

from tests.stores import bodies


def test_write_read_search_walk_and_consolidate(cli, threads_dir):
    assert cli("init-thread", "db", "--title", "Storage").stdout == f"{threads_dir}/db.md\n"
    said = cli.json(
        *("say", "api", "--agent", "codex", "--type", "Decision", "--title", "Use GraphQL"),
        *("--body", "The gateway uses GraphQL. See the db thread."),
    )
    assert said.keys() >= {"id", "entry_id", "thread_topic", "index", "timestamp", "summary"}
    assert cli.json("handoff", "api", "--note", "Yours.")["title"] == "Handoff to Codex (dev)"

    rows = [line.split("\t") for line in cli("list").stdout.splitlines()]
    assert rows[0][1:] == ["OPEN", "Codex (dev)", "NEW", "api", f"{threads_dir}/api.md"]
    assert cli.json("read", "API")["entries"][0]["body"] == said["body"]
    hit = cli.json("search", "why graphql?")["results"][0]
    assert (hit["node_type"], hit["node_id"]) == ("entry", said["entry_id"])
    assert "See the db thread" in cli("path", "db", "api").stdout
    assert cli.json("consolidate")["facts_written"] >= 1
    assert "GraphQL" in cli("facts", "gateway").stdout


def test_a_body_is_literal_except_for_a_file_or_standard_input(cli, memory, tmp_path):
    (tmp_path / "note.md").write_bytes(b"\xef\xbb\xbfline\r\nends\r\n")
    for body in ("note.md", "@missing.md", "@note.md", "-"):
        done = cli("say", "api", "--title", "T", "--body", body, stdin=b"piped\r\n")
        assert ("There is no file missing.md" in done.stderr) == (body == "@missing.md")
    assert bodies(memory, "api") == ["note.md", "@missing.md", "line\r\nends\r\n", "piped\r\n"]


def test_bad_input_exits_with_2_and_a_sentence(cli, memory):
    memory.say("auth-redesign", body="b")
    say = ("say", "api", "--title", "T", "--body", "-")
    for arguments, stdin, named in [
        (("read", "auth-redesing"), b"", "Did you mean auth-redesign?"),
        (say, b"x" * 3_000_000, "1 MiB"),
        (say, b"caf\xe9", "not UTF-8"),
        (("list", "--nonsense"), b"", "No such option"),
    ]:
        done = cli(*arguments, stdin=stdin, expect=2)
        assert (done.stdout, named in done.stderr) == ("", True)
    assert memory.stats().entries == 1


def test_a_read_of_a_mistyped_folder_says_that_it_is_no_store(cli, tmp_path):
    done = cli("search", "graphql", "--threads-dir", "treads")
    assert f"There is no store at {tmp_path}/treads yet" in done.stderr


def test_text_cannot_drive_the_terminal_and_json_is_exact(cli, memory):
    text = "\x1b]0;title\x07\x1b[2J[bold]\x9b\u202e\rover"
    memory.say("api", title=text, body=text)
    shown = cli("read", "api").stdout
    assert "[bold]" in shown
    assert set(shown).isdisjoint("\x1b\x07\x9b\u202e\r")
    printed = cli("read", "api", "--json").stdout
    assert set(printed).isdisjoint("\x1b\x07\x9b\u202e\r")
    assert json.loads(printed)["entries"][0]["body"] == text


def test_a_closed_pipe_ends_the_command_quietly(cli, memory):
    memory.say("api", body="line\n" * 100_000)
    reader = cli.start("read", "api")
    reader.stdout.read(10)
    reader.stdout.close()
    assert (reader.stderr.read(), reader.wait()) == (b"", 141)
