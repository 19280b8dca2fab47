"""Past a limit comes a refusal that names it, and nothing is written."""

import pytest

import threadgraph
from tests.stores import append, bodies, entry_line, set_aside_text, thread_folder, write_jsonl
from threadgraph import InputError, LimitError

MIB = 1024 * 1024


@pytest.mark.parametrize(
    ("given", "error", "named"),
    [
        ({"body": "é" * (MIB // 2 + 1)}, LimitError, "1 MiB"),
        ({"title": "t" * 1001}, LimitError, "1,000"),
        ({"topic": "é" * 101}, LimitError, "200 bytes"),
        ({"topic": "  "}, InputError, "blank"),
        ({"status": ""}, InputError, "blank"),
        ({"body": "a\x00b"}, InputError, "NUL at character 2"),
        ({"title": "\ud800"}, InputError, "lone surrogate"),
        ({"agent": "a\x00"}, InputError, "NUL"),
        ({"body": b"bytes"}, InputError, "must be text"),
    ],
)
def test_a_write_past_a_limit_starts_nothing(memory, threads_dir, given, error, named):
    with pytest.raises(error, match=named):
        memory.say(**{"topic": "api", "body": "b"} | given)
    assert not threads_dir.exists()


@pytest.mark.parametrize("tenant", ["", "../x", "a b", "é", "t" * 65, "a\n"])
def test_a_tenant_must_be_a_plain_name(threads_dir, tenant):
    with pytest.raises(InputError, match="1 to 64 characters"):
        threadgraph.open(threads_dir, tenant=tenant)


def test_a_write_at_the_limits_is_kept_whole(memory):
    topic, title, body = "é" * 100, "t" * 1000, "word \x01é" * (MIB // 8)
    memory.say(topic, title=title, body=body)
    memory.stop()
    assert [(entry.title, entry.body) for entry in memory.read(topic).entries] == [(title, body)]
    with pytest.raises(LimitError, match="10,000"):
        memory.search("q" * 10_001)
    with pytest.raises(LimitError, match="12"):
        memory.path(topic, topic, max_hops=13)


def test_a_line_past_a_limit_is_set_aside_and_the_rest_is_read(memory, threads_dir):
    path = thread_folder(threads_dir, "api") / "entries.jsonl"
    write_jsonl(
        path, [entry_line("api", 0, "long " * (17 * MIB // 5)), entry_line("api", 1, "fine")]
    )
    for depth in (70, 100_000):
        append(path, '{"body":"deep","x":' + "[" * depth + "]" * depth + "}\n")
    append(path, '{"body":"a\\u0000b\\ud800","timestamp":"2026-04-01T00:00:00Z"}\n')
    reasons = {aside.line: aside.reason for aside in memory.sync().set_aside}
    assert "16 MiB" in reasons[1]
    assert "64 levels" in reasons[3]
    assert "64 levels" in reasons[4]
    assert "U+FFFD" in reasons[5]
    assert bodies(memory, "api") == ["fine", "a\ufffdb\ufffd"]
    assert len(set_aside_text(threads_dir)) > 17 * MIB
