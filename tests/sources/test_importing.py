"""Taking in a store in each form that Watercooler has written, with no set-up step."""

import json
import shutil

import pytest

from tests.stores import (
    bodies,
    entry_line,
    files_holding,
    mirror_files,
    read_jsonl,
    set_aside_text,
    thread_folder,
    write_jsonl,
    write_thread,
)
from threadgraph import FormatError

USUAL = """\
# mixer — Thread
Status: BLOCKED
Ball: Claude (dev)
Topic: mixer
Created: 2026-01-02T03:04:05.123456+00:00

---
Entry: Codex (dev) 2026-01-02T03:04:05.123456+00:00
Role: planner
Type: Plan
Title: Café sound

Use ALSA.

```
---
Entry: Quoted (dev) 2026-01-01T00:00:00Z
<!-- Entry-ID: quoted -->
```

<!-- Entry-ID: 01KE0000000000000000000001 -->

---
Entry: Claude (dev) 2026-01-03T03:04:05Z
Role: critic
Type: Note
Title: Open fence

```sh
aplay -l

<!-- Entry-ID: 01KE0000000000000000000002 -->

---
Entry: Codex (dev) 2026-01-04T03:04:05Z
Role: planner
Type: Decision
Title: Last

Done.

<!-- Entry-ID: 01KE0000000000000000000003 -->
"""
USUAL_BODIES = [
    USUAL[USUAL.index("Use ALSA") : USUAL.index("\n\n<!-- Entry-ID: 01")],
    "```sh\naplay -l",
    "Done.",
]
OTHER_FORMS = {
    "no-ids.md": (
        "# no-ids — Thread\nStatus: OPEN\nBall: x\n\n"
        + "---\nEntry: Codex:coding-agent (user) 2025-11-01T10:00:00Z\nType: analysis\n"
        "Title: Same\n\nsame\n\n" * 2 + "---\n",
        [("Codex:coding-agent (user)", "", "analysis", "Same", "same")] * 2,
    ),
    "closed/headless.md": (
        "---\nEntry: Dashboard 2025-11-01T10:00:00+02:00\nRole: Agent\nType: Note\nTitle: T\n"
        "<!-- Entry-ID: in-header -->\n\nbody\n",
        [("Dashboard", "Agent", "Note", "T", "body")],
    ),
    "threads/hosted.md": (
        "# hosted\n\nTopic: another-name\nStatus: open\nBall: x\n\n---\n"
        "Entry: Claude (web) 2025-11-01T10:00:00Z\nIndex: 4\nRole: pm\nType: Note\nTitle: T\n\nb\n",
        [("Claude (web)", "pm", "Note", "T", "b")],
    ),
    "reference/one-line.md": (
        "# one-line\nStatus: OPEN\nBall: x\n\n---\n\n"
        "Entry: Claude (dev) (critic) [Plan] - A - b (c) @ 2025-11-01T10:00:00Z\n\nbody\n",
        [("Claude (dev)", "critic", "Plan", "A - b (c)", "body")],
    ),
    "oldest.md": (
        "Title: The oldest\nStatus: done\nBall: x\nUpdated: 2025-10-02T10:00:00Z\n\n# oldest\n\n"
        "---\n\n- Updated: 2025-10-01T10:00:00Z\n\nfirst\n\n"
        "---\nEntry: Codex 2025-10-02T10:00:00Z\nType: Note\nTitle: T\n\nsecond\n",
        [("unknown", "", "Note", "", "first"), ("Codex", "", "Note", "T", "second")],
    ),
}
NOT_THREADS = {
    "notes.md": "# Ideas\n\nStatus: vague\n\n---\n\nBuy a mixer.\n",
    "index.md": "# Index\n\n- [mixer](mixer.md)\n",
    "_draft.md": USUAL,
    "_set-aside/old.md": USUAL,
    "tenants/acme/secret.md": USUAL,
}


def put(root, texts):
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def test_every_markdown_form_is_read_alike_on_every_machine(open_memory, threads_dir, tmp_path):
    put(threads_dir, {name: text for name, (text, _) in OTHER_FORMS.items()} | NOT_THREADS)
    elsewhere = open_memory(shutil.copytree(threads_dir, tmp_path / "elsewhere"))
    memory, before = open_memory(), mirror_files(threads_dir)
    assert sorted(thread.path for thread in memory.list().threads) == sorted(OTHER_FORMS)
    for thread in memory.list().threads:
        entries = memory.read(thread.topic).entries
        read = [(e.agent, e.role, e.entry_type, e.title, e.body) for e in entries]
        assert read == OTHER_FORMS[thread.path][1]
    assert memory.read("oldest").thread.title == "The oldest"
    assert mirror_files(threads_dir) == before

    assert memory.sync().set_aside == elsewhere.sync().set_aside == []
    assert mirror_files(threads_dir) == mirror_files(elsewhere.threads_dir)
    assert {name: (threads_dir / name).read_text() for name in NOT_THREADS} == NOT_THREADS
    assert memory.stats().entries == 7


def test_markdown_as_people_save_it_reads_like_a_clean_file(memory, threads_dir):
    saved = {
        "clean": USUAL,
        "bom": "\ufeff" + USUAL,
        "crlf": USUAL.replace("\n", "\r\n"),
        "cr": USUAL.replace("\n", "\r"),
        "utf16": USUAL.encode("utf-16"),
        "padded": f"\n\n{USUAL}\n\n",
        "unended": USUAL.rstrip(),
        "case": USUAL.replace("Status: BLOCKED", "status: blocked").replace("Title:", "TITLE:"),
        "dates": USUAL.replace("2026-01-04T03:04:05Z", "4 January 2026 03:04:05"),
    }
    put(threads_dir, {f"{name}.md": text for name, text in saved.items()})
    for name in saved:
        page = memory.read(name)
        assert [entry.body for entry in page.entries] == USUAL_BODIES, name
        assert page.entries[0].title == "Café sound"
        assert page.entries[2].timestamp.startswith("2026-01-04T03:04:05")
        assert (page.thread.status, page.thread.ball) == ("BLOCKED", "Claude (dev)")


def test_jsonl_as_people_save_it_reads_like_a_clean_file(memory, threads_dir, notices):
    savings = {
        "bom": lambda text: ("\ufeff" + text).encode(),
        "crlf": lambda text: text.replace("\n", "\r\n").encode(),
        "blank": lambda text: text.replace("\n", "\n\n  \n").encode(),
        "unended": lambda text: text.rstrip().encode(),
        "raw": lambda text: text.replace("\\u00e9", "é").replace("\\u2028", "\u2028").encode(),
        "case": lambda text: text.replace('"entry"', '"Entry"').encode(),
        "utf16": lambda text: text.encode("utf-16"),
        "dates": lambda text: text.replace("T10:", " 10:").replace('Z"', '"').encode(),
    }
    for name, save in savings.items():
        write_thread(threads_dir, name, ["café", "a\u2028b"], status="done")
        for path in thread_folder(threads_dir, name).iterdir():
            path.write_bytes(save(path.read_text()))
    for name in savings:
        assert bodies(memory, name) == ["café", "a\u2028b"], name
        assert memory.read(name).thread.status == "DONE"
    assert notices == memory.sync().set_aside == []


@pytest.mark.parametrize("zone", ["UTC0", "CET-1"])
def test_a_time_reads_alike_in_every_zone(cold_cli, threads_dir, monkeypatch, zone):
    monkeypatch.setenv("TZ", zone)
    spellings = ["1 March 2026 10:00 CET", "1 March 2026 11:00 +0100", "1 March 2026 11:00 GMT"]
    write_thread(threads_dir, "api", [{"timestamp": each, "body": "b"} for each in spellings])
    done = cold_cli("read", "api", "--json")
    assert "entries.jsonl:1: has a timestamp that is ambiguous" in done.stderr
    assert cold_cli.json("sync")["set_aside"][0]["line"] == 1
    assert cold_cli.json("sync")["set_aside"] == []
    read = [entry["timestamp"][:16] for entry in json.loads(done.stdout)["entries"]]
    assert read == ["1970-01-01T00:00", "2026-03-01T10:00", "2026-03-01T11:00"]


def test_markdown_that_agrees_with_its_jsonl_leaves_nothing_over(memory, threads_dir):
    write_thread(threads_dir, "api", ["b"], status="BLOCKED", ball="Vendor")
    put(threads_dir, {"api.md": "# api — Thread\nStatus: BLOCKED\nBall: Vendor\nTopic: api\n"})
    assert memory.sync().set_aside == []


def test_a_say_on_a_markdown_only_thread_keeps_its_history(memory, threads_dir):
    put(threads_dir, {"closed/mixer.md": USUAL})
    memory.say("mixer", body="new")
    written = read_jsonl(thread_folder(threads_dir, "mixer") / "entries.jsonl")
    assert [line["body"] for line in written] == [*USUAL_BODIES, "new"]
    assert "aplay -l" in (threads_dir / "closed/mixer.md").read_text()
    assert not (threads_dir / "mixer.md").exists()
    assert set_aside_text(threads_dir) == b""


def test_unknown_keys_annotations_and_stated_edges_are_kept(memory, threads_dir):
    odd = {"body": "first\n", "code_repo": "x/y", "nested": {"a": [1, None]}, "summary": "Short."}
    write_thread(threads_dir, "api", [odd, "second"], priority="high", summary="About the API.")
    write_thread(threads_dir, "db", ["third"])
    folder = thread_folder(threads_dir, "api")
    hosted = {"id": "follows:a:b", "type": "FOLLOWS", "source_id": "a", "target_id": "b"}
    stated = {"source": "entry:api-0", "target": "thread:db", "type": "references"}
    write_jsonl(folder / "edges.jsonl", [hosted, stated])
    on_entry = {"target_id": "api-1", "target_type": "entry", "timestamp": "2026-03-02T00:00:00Z"}
    notes = [
        on_entry | {"id": "n1", "kind": "tag", "value": "keep"},
        on_entry | {"id": "n2", "kind": "tag", "value": "drop"},
        on_entry | {"id": "n3", "kind": "tag_remove", "value": "drop"},
        on_entry | {"id": "n4", "kind": "xref", "value": "db-0"},
    ]
    write_jsonl(folder / "annotations.jsonl", notes)

    page = memory.read("api")
    assert (page.thread.summary, page.entries[0].summary) == ("About the API.", "Short.")
    assert page.entries[1].tags == ["keep"]
    references = memory.cypher("MATCH (a)-[:REFERENCES]->(b) RETURN a.id, b.id ORDER BY a.id").rows
    assert references == [["entry:api-0", "thread:db"], ["entry:api-1", "entry:db-0"]]

    shutil.rmtree(threads_dir / "graph")
    memory.project()
    assert read_jsonl(folder / "entries.jsonl")[0].items() >= odd.items()
    assert read_jsonl(folder / "annotations.jsonl") == notes
    assert json.loads((folder / "meta.json").read_text())["priority"] == "high"


def test_monolithic_files_are_read_and_lose_to_per_thread_files(memory, threads_dir):
    write_thread(threads_dir, "api", ["current", "later"], status="CLOSED")
    stale = {"type": "thread", "status": "OPEN", "last_updated": "2026-03-01T10:00:00Z"}
    nodes = [
        stale | {"id": "thread:api", "topic": "api"},
        entry_line("api", 0, "a stale and much longer body", summary="Only here."),
        stale | {"id": "thread:lone", "topic": "lone", "title": "Alone"},
        entry_line("lone", 0, "only in the monolith"),
    ]
    write_jsonl(threads_dir / "graph/baseline/nodes.jsonl", nodes)
    page = memory.read("api")
    assert (page.thread.status, page.entries[0].summary) == ("CLOSED", "Only here.")
    assert bodies(memory, "api") == ["current", "later"]
    assert memory.read("lone").thread.title == "Alone"
    memory.sync()
    assert "only in the monolith" in (threads_dir / "lone.md").read_text()
    assert read_jsonl(threads_dir / "graph/baseline/nodes.jsonl") == nodes


def test_a_raw_topic_with_a_slash_or_a_space_is_one_thread(memory, threads_dir):
    write_thread(threads_dir, "a/b", ["nested"])
    write_thread(threads_dir, "a b", [{"body": "spaced", "entry_id": "other"}])
    memory.say("a-b", body="ours")
    assert sorted(bodies(memory, "a-b")) == ["nested", "ours", "spaced"]
    assert memory.stats().threads == 1
    assert memory.check_health().healthy


def test_what_watercooler_needs_is_in_our_files(memory, threads_dir):
    entry = memory.say("api", title="T", body="See `src/app.py`, #12 and 0123456789abcdef.")
    folder = thread_folder(threads_dir, "api")
    (line,), meta = (
        read_jsonl(folder / "entries.jsonl"),
        json.loads((folder / "meta.json").read_text()),
    )
    assert None not in [*line.values(), *meta.values()]
    assert (line["id"], line["type"], line["index"]) == (f"entry:{entry.entry_id}", "entry", 0)
    refs = line["file_refs"], line["pr_refs"], line["commit_refs"]
    assert refs == (["src/app.py"], [12], ["0123456789abcdef"])
    needed = {"id": "thread:api", "type": "thread", "topic": "api", "entry_count": 1}
    assert meta.items() >= (needed | {"last_updated": entry.timestamp}).items()
    assert read_jsonl(folder / "edges.jsonl") == [
        {
            "source": "thread:api",
            "target": entry.id,
            "type": "contains",
            "timestamp": entry.timestamp,
        }
    ]
    markdown = (threads_dir / "api.md").read_text()
    assert markdown.startswith("# api — Thread\nStatus: OPEN\nBall: Team (dev)\nTopic: api\n")
    assert markdown.endswith(
        f"\n---\nEntry: Team (dev) {entry.timestamp[:19]}Z\n"
        "Role: implementer\nType: Note\nTitle: T\n\n"
        f"{entry.body}\n\n<!-- Entry-ID: {entry.entry_id} -->\n"
    )


def test_a_newer_format_is_refused_untouched(memory, threads_dir):
    memory.say("api", body="b")
    (threads_dir / "graph/threadgraph.json").write_text('{"format": 3}')
    before = mirror_files(threads_dir)
    for verb in (memory.list, memory.sync, memory.project, lambda: memory.say("api", body="c")):
        with pytest.raises(FormatError, match="Upgrade Threadgraph"):
            verb()
    assert mirror_files(threads_dir) == before


def test_an_imported_page_hides_credentials_and_takes_a_cut(memory, tmp_path):
    key = f"AKIA{'A' * 16}"
    (page := tmp_path / "page.md").write_text(f"# Notes\n\n## Key {key}\n\nUse X. Or else Y.")
    memory.import_(page)
    assert files_holding(memory.threads_dir, key) == []
    page.write_text(page.read_text().removesuffix(" Or else Y."))
    memory.import_(page)
    assert memory.search("use").results[0].entry.body.endswith("Use X.")


@pytest.mark.parametrize("form", ["markdown", "jsonl"])
def test_an_entry_with_only_a_date_keeps_its_place(memory, tmp_path, form):
    stamps = ["2026-05-04T15:00:00Z", "2026-05-04", "4 May 2026", "2026-05-04T16:00:00Z"]
    if form == "jsonl":
        entries = [{"timestamp": each, "body": str(n)} for n, each in enumerate(stamps)]
        write_thread(tmp_path / "old", "trip", entries)
    else:
        blocks = (f"\n---\nEntry: Al {each}\nTitle: T\n\n{n}\n" for n, each in enumerate(stamps))
        put(tmp_path / "old", {"trip.md": f"# trip\nStatus: OPEN\nBall: x\n{''.join(blocks)}"})
    assert [memory.import_(tmp_path / "old").entries for _ in range(2)] == [4, 0]
    assert bodies(memory, "trip") == ["0", "1", "2", "3"]
    assert memory.sync().set_aside == []
    assert memory.check_health().healthy
