"""The writing verbs, and Watercooler's rules for the ball."""

import json
from functools import partial

import pytest

from tests.stores import (
    bodies,
    git,
    mirror_files,
    new_repository,
    read_jsonl,
    thread_folder,
    write_thread,
)
from threadgraph import InputError, NotFoundError, SecretError
from threadgraph.text.secrets import refuse_secrets


def state(memory, topic):
    thread = memory.read(topic).thread
    return thread.status, thread.ball


def test_each_verb_moves_the_ball_by_its_rule(memory):
    thread = memory.init_thread("api-design")
    assert (thread.title, thread.status, thread.ball) == (
        "api design",
        "OPEN",
        memory.say("mine", body="b").agent,
    )
    memory.append_entry("begun", body="b", agent="Claude", role="critic")
    assert state(memory, "begun") == ("OPEN", "Claude (dev)")

    entry = memory.say("api-design", title="Plan", body="b", agent="codex")
    assert (entry.agent, entry.role, entry.entry_type) == ("Codex (dev)", "implementer", "Note")
    assert state(memory, "api-design") == ("OPEN", "Claude (dev)")

    entry = memory.ack("api-design", agent="claude")
    assert (entry.title, entry.body) == ("Ack", "ack")
    memory.append_entry("api-design", body="b", agent="Codex", role="critic", status="in review")
    assert state(memory, "api-design") == ("IN REVIEW", "Claude (dev)")

    entry = memory.handoff("api-design")
    assert (entry.title, entry.body) == ("Handoff to Codex (dev)", "handoff to Codex (dev)")
    assert (entry.role, entry.agent) == ("pm", "Team (dev)")
    assert memory.handoff("api-design", to="Scribe (ops)", note="Yours.").body == "Yours."
    assert state(memory, "api-design") == ("IN REVIEW", "Scribe (ops)")

    memory.set_ball("api-design", "whoever")
    memory.set_status("api-design", "closed")
    assert state(memory, "api-design") == ("CLOSED", "whoever")
    assert [entry.index for entry in memory.read("api-design").entries] == [0, 1, 2, 3, 4]

    memory.say("api-design", body="b", agent="Gemini (ci)")
    assert state(memory, "api-design") == ("CLOSED", "Gemini (ci)")
    memory.say("api-design", body="b", agent="Claude (ci)", ball="Team")
    assert state(memory, "api-design") == ("CLOSED", "Team")


def test_an_agents_file_gives_spellings_counterparts_and_the_author(memory, tmp_path):
    agents = {
        "canonical": {"gpt": " GPT "},
        "counterpart": {"GPT": "Claude"},
        "default_ball": "gpt",
    }
    path = tmp_path / "agents.json"
    path.write_text("\ufeff" + json.dumps(agents, indent=2).replace("\n", "\r\n"))
    assert memory.say("api", body="b", agents_file=path).agent == "GPT (dev)"
    assert state(memory, "api") == ("OPEN", "Claude (dev)")
    path.write_text("[]")
    with pytest.raises(InputError, match=r"agents\.json"):
        memory.say("api", body="b", agents_file=path)


def test_starting_a_thread_twice_changes_nothing(memory, threads_dir):
    memory.init_thread("api", title="The API", status="blocked", ball="Claude")
    before = mirror_files(threads_dir)
    assert memory.init_thread("API", title="Other").title == "The API"
    assert mirror_files(threads_dir) == before


def test_topics_become_slugs_and_are_found_without_case(memory, threads_dir):
    slugs = {
        " Release plan ": "Release-plan",
        "a/b": "a-b",
        "../../escape": "escape",
        "設計 メモ": "設計-メモ",
        "हिन्दी नोट": "हिन्दी-नोट",
        "???": "thread",
        "graph": "graph",
        "0b9f1c2e-7d5a-4c11-9a55-1f2e3d4c5b6a": "0b9f1c2e-7d5a-4c11-9a55-1f2e3d4c5b6a",
    }
    for typed, slug in slugs.items():
        assert memory.say(typed, body=typed).thread_topic == slug
        assert (threads_dir / f"{slug}.md").exists()
    memory.say("RELEASE-PLAN", body="second")
    assert bodies(memory, "release plan") == [" Release plan ", "second"]
    assert len(memory.list().threads) == len(slugs)


def test_an_unknown_topic_suggests_near_ones_and_leaves_no_file(memory, threads_dir):
    memory.say("auth-redesign", body="b")
    before = mirror_files(threads_dir)
    for verb in (memory.read, memory.ack, memory.handoff, lambda t: memory.set_ball(t, "x")):
        with pytest.raises(NotFoundError, match="Did you mean auth-redesign"):
            verb("auth-redesing")
    assert mirror_files(threads_dir) == before


def test_list_and_inbox_choose_threads(memory):
    memory.say("open", body="b", agent="Codex")
    memory.say("blocked", body="b", agent="Codex (ci)", status="blocked")
    memory.say("done", body="b", agent="Codex", status="done")
    memory.say("mine", body="b", agent="Claude", ball="Team")

    def topics(found):
        return [thread.topic for thread in found.threads]

    assert topics(memory.list()) == ["mine", "done", "blocked", "open"]
    assert topics(memory.list(open_only=True, limit=1)) == ["mine"]
    assert topics(memory.list(closed=True)) == ["done", "blocked"]
    assert topics(memory.list(status="Blocked")) == ["blocked"]
    assert topics(memory.inbox(agent="claude")) == ["blocked", "open"]
    assert topics(memory.inbox(agent="Claude (ci)")) == ["blocked"]
    assert topics(memory.inbox(agent="Claude Code (ci)")) == ["blocked"]
    assert topics(memory.inbox()) == ["mine"]


def test_entries_record_branch_and_commit(open_memory, tmp_path):
    repository = new_repository(tmp_path / "code")
    memory = open_memory(repository / "threads")
    head = git(repository, "rev-parse", "HEAD")
    on_main = memory.say("api", body="on main")
    assert (on_main.code_branch, on_main.code_commit) == ("main", head)
    git(repository, "checkout", "-qb", "feature/x")
    git(repository, "pack-refs", "--all")
    assert memory.say("api", body="on the branch").code_commit == head
    git(repository, "checkout", "-q", "--detach")
    assert memory.say("api", body="on none").code_branch is None
    read = memory.read("api", code_branch="feature/x")
    assert [entry.body for entry in read.entries] == ["on the branch", "on none"]
    assert git(repository, "rev-parse", "HEAD") == head


def test_a_write_with_its_own_id_may_be_repeated(memory, threads_dir):
    first = memory.say("api", body="once", entry_id="retry-1")
    assert memory.say("api", body="once", entry_id="retry-1") == first
    assert len(read_jsonl(thread_folder(threads_dir, "api") / "entries.jsonl")) == 1
    handoffs = [memory.handoff("api", entry_id="retry-2") for _ in range(2)]
    assert handoffs[0] == handoffs[1]
    for topic, body in (("api", "other text"), ("other", "once")):
        with pytest.raises(InputError, match="Use a new id"):
            memory.say(topic, body=body, entry_id="retry-1")


def test_a_new_entry_is_later_than_one_from_a_clock_that_runs_ahead(open_memory, threads_dir):
    write_thread(threads_dir, "api", [{"body": "future", "timestamp": "2099-01-01T00:00:00Z"}])
    memory = open_memory()
    memory.say("api", body="now", status="closed")
    assert bodies(memory, "api") == ["future", "now"]
    assert state(memory, "api")[0] == "CLOSED"


PEM_HEADER, KEY_DATA = "-----BEGIN OPENSSH " + "PRIVATE KEY-----", "b3BlbnNzaC1rZXkt" * 4


@pytest.mark.parametrize(
    "between",
    [
        "",
        " ",
        "\r\n",
        "\\n",
        "\\r\\n",
        "\n>     ",
        '\\n"\n    "',
        "\nVersion: GnuPG v2\nComment: work laptop\n\n",
        "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0F1E\n\n",
        "\\nProc-Type: 4,ENCRYPTED\\nDEK-Info: AES-128-CBC,0F1E\\n\\n",
    ],
)
def test_a_private_key_is_known_however_it_was_pasted(between):
    with pytest.raises(SecretError, match="a private key"):
        refuse_secrets(body=f"key: {PEM_HEADER}{between}{KEY_DATA}")


def test_prose_may_name_a_private_keys_header(memory):
    for body in (
        f"The file must start with `{PEM_HEADER}`, or the deploy fails.",
        f"{PEM_HEADER}\n<your key here>\n{PEM_HEADER.replace('BEGIN', 'END')}",
        f"{PEM_HEADER}\nNote: commit {'9f' * 20} checks for this line.",
    ):
        assert memory.say("keys", body=body).body == body


def test_every_label_is_checked_for_credentials(memory):
    memory.say("keys", body="b")
    secret = "ghp_" + "a1" * 18
    for write in (
        partial(memory.set_status, "keys", secret),
        partial(memory.set_ball, "keys", secret),
        partial(memory.handoff, "keys", to=secret),
        partial(memory.say, "keys", body="b", role=secret),
        partial(memory.ack, "keys", entry_type=secret),
    ):
        with pytest.raises(SecretError):
            write()
    assert secret.casefold() not in memory.read("keys").model_dump_json().casefold()
    assert memory.set_ball("keys", secret, allow_secrets=True).ball == secret


def test_a_credential_is_refused_unless_allowed(memory):
    secrets = [
        "AKIA" + "Q7" * 8,
        "ghp_" + "a1" * 18,
        f"{PEM_HEADER}\n{KEY_DATA}",
        "postgres://app:" + "hunter2hunter2@db/app",
    ]
    for secret in secrets:
        for fields in ({"body": f"first\n{secret}"}, {"body": "b", "title": secret}):
            with pytest.raises(SecretError, match="`allow_secrets=True`") as refusal:
                memory.say("keys", **fields)
            assert secret not in str(refusal.value)
    assert memory.list().threads == []
    memory.say("keys", body=secrets[0], allow_secrets=True)
    harmless = "Set redis://:$PASSWORD@db. See 01KPQN5GTGGEY0RC1AJ4G7SGPM and " + "9f" * 20
    assert memory.say("keys", body=harmless).body == harmless


def test_a_padded_type_is_that_type(memory):
    assert memory.say("api", body="Use REST.", entry_type="Decision ").is_decision
