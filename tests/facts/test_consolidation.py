"""Remembering, and the sleep cycle on the graph."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import stores
from tests.facts.beliefs import CountingExtractor, journal_file, rebuild, statuses, weights
from threadgraph import InputError, SecretError
from threadgraph.facts.extraction import rules
from threadgraph.memory import KnowledgeGraph, Triple, TripleExtractor
from threadgraph.storage.falkordb import journal_queries, templates


def episode_lines(count):
    return [
        {
            "id": f"record:e{number}",
            "type": "record",
            "kind": "episodic",
            "text": f"The relay{number} service uses Redis.",
            "timestamp": "2026-01-01T00:00:00Z",
        }
        for number in range(count)
    ]


def test_three_kinds_of_memory_live_in_the_graph_and_the_mirror(memory, notices):
    episode = memory.remember("The kiosk uses SQLite.", task="profile", outcome="Failure")
    lesson = memory.remember("The fix is a restart.", kind="procedural", tags="ops, kiosk")
    entry = memory.say("kiosk", title="Storage", body="We checked, and the kiosk uses `SQLite`.")
    assert (episode.kind, episode.task, episode.success) == ("episodic", "profile", False)
    assert lesson.tags == ["ops", "kiosk"]
    assert memory.remember("the fix is a restart. ", kind="procedural", task="again") == lesson
    assert "keeps its task" in notices.pop()
    assert "other capitals" in notices.pop()

    report = memory.consolidate()
    assert (report.records_scanned, report.episodic_scanned) == (3, 2)
    assert (report.triples, report.facts_written, report.pruned) == (1, 1, 0)
    (fact,) = memory.facts("The KIOSK").facts
    assert [source.id for source in fact.sources] == [episode.id, entry.entry_id]
    assert fact.sources[0].quote == "The kiosk uses SQLite."
    assert (fact.first_seen, fact.weight) == (episode.timestamp, 2)
    assert fact.last_seen > fact.first_seen

    lines = stores.read_jsonl(journal_file(memory, "records.jsonl"))
    assert [line["text"] for line in lines] == [episode.text, lesson.text]
    line = f"## kiosk\n\n- kiosk uses SQLite (2 sources, {fact.last_seen[:10]}, {fact.id})\n"
    assert line in journal_file(memory, "facts.md").read_text()
    triple = {"subject": "kiosk", "predicate": "uses", "object": "SQLite"}
    triple |= {"source": episode.id, "weight": 2.0}
    path = journal_file(memory, "knowledge.json")
    assert path.read_text() == json.dumps([triple], indent=2) + "\n"
    assert KnowledgeGraph.load(path).facts_about("kiosk") == ["kiosk uses SQLite"]

    before = stores.mirror_files(memory.threads_dir)
    for _ in range(3):
        assert memory.consolidate() == report.model_copy(update={"extracted": 0})
    assert memory.check_health().healthy
    rebuild(memory)
    assert memory.facts().facts == [fact]
    assert memory.consolidate().extracted == 0
    assert memory.sync().files == []
    assert stores.mirror_files(memory.threads_dir) == before
    assert notices == []


@pytest.mark.parametrize(
    ("text", "options", "error"),
    [
        (" \n", {}, "blank"),
        ("a\0b", {}, "NUL"),
        ("x" * (1 << 21), {}, "1 MiB"),
        ("fine", {"kind": "semantic"}, "episodic or procedural"),
        ("fine", {"outcome": "maybe"}, "success or failure"),
    ],
    ids=["blank", "NUL", "long", "kind", "outcome"],
)
def test_bad_input_is_refused_before_anything_starts(memory, text, options, error):
    with pytest.raises(InputError, match=error):
        memory.remember(text, **options)
    assert not memory.threads_dir.exists()


def test_an_episode_with_its_own_id_is_kept_once(memory):
    def retry(_):
        return memory.remember("The API uses Redis.", record_id="run-7")

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(retry, range(4))
    rebuild(memory)
    assert [*others, retry(4)] == [first] * 4
    kept = stores.read_jsonl(journal_file(memory, "records.jsonl"))
    assert [line["id"] for line in kept] == ["record:run-7"]
    with pytest.raises(InputError, match="other text"):
        memory.remember("The API uses Kafka.", record_id="run-7")
    with pytest.raises(InputError, match="200 characters"):
        memory.remember("The API uses Kafka.", record_id="run 8")
    memory.forget("run-7")
    with pytest.raises(InputError, match="was forgotten"):
        retry(5)


def test_a_secret_is_not_remembered(memory):
    with pytest.raises(SecretError):
        memory.remember("The token is ghp_" + "a1B2" * 9)


def test_a_dry_run_foretells_the_report_and_changes_nothing(memory):
    memory.remember("The API uses Redis. The API uses Kafka.")
    edited = memory.say("notes", title="Note", body="The mailer uses Postmark.")
    memory.consolidate()
    memory.retract("API uses Kafka")
    memory.remember("The API does not use Redis. The API uses Kafka. The API uses Postgres.")
    stores.edit(memory.threads_dir / "notes.md", "uses Postmark", "uses Mailgun")
    memory.sync()
    before = stores.mirror_files(memory.threads_dir), weights(memory)

    rehearsed = memory.consolidate(dry_run=True)
    assert (stores.mirror_files(memory.threads_dir), weights(memory)) == before
    assert rehearsed == memory.consolidate().model_copy(update={"dry_run": True})
    assert (rehearsed.triples, rehearsed.pruned) == (3, 1)
    assert set(weights(memory)) == {
        "API does not use Redis",
        "API uses Postgres",
        "mailer uses Mailgun",
    }
    assert memory.read_entry(edited.entry_id).body == "The mailer uses Mailgun."


def test_the_title_of_a_decision_is_read_as_one(memory):
    title = "Use Opus for the stream"
    memory.say("audio", title=title, body="It sounds better.", entry_type="Decision")
    memory.say("audio", title="Use Vorbis for the archive", body="To do.", entry_type="Plan")
    memory.say("db", title="Decision: Use Redis for the queue", body="Yes.", entry_type="Decision")
    memory.consolidate()
    assert {fact.text: fact.sources[0].quote for fact in memory.facts().facts} == {
        "stream uses Opus": title,
        "queue uses Redis": "Decision: Use Redis for the queue",
    }


def test_many_episodes_are_kept_and_a_rerun_reads_only_the_new(open_memory, monkeypatch):
    steps = []
    memory, extractor = open_memory(progress=lambda *step: steps.append(step)), CountingExtractor()
    stores.write_jsonl(journal_file(memory, "records.jsonl"), episode_lines(450))
    assert memory.consolidate(extractor=extractor).triples == 450
    assert [done for task, done, _ in steps if task == "Consolidating"] == [0, 200, 400, 450]
    assert memory.sync().files == []

    def whole_journal(_):
        raise AssertionError("the whole journal was loaded")

    monkeypatch.setattr(journal_queries, "load", whole_journal)
    memory.say("aside", title="Unrelated", body="Hello.")
    assert memory.sync().files == []
    memory.consolidate(extractor=extractor)
    new = [memory.remember(f"The pump{number} service uses Kafka.").text for number in range(10)]
    assert memory.sync().files == []
    extractor.texts.clear()
    report = memory.consolidate(extractor=extractor)
    assert (extractor.texts, report.episodic_scanned, report.triples) == (new, 461, 460)
    assert len(stores.read_jsonl(journal_file(memory, "records.jsonl"))) == 460
    assert memory.sync().files == []
    assert memory.facts(limit=7).facts == memory.facts().facts[:7]
    assert memory.facts("redis", limit=3).facts == memory.facts("redis").facts[:3]
    assert memory.recall("what does relay77 use?").items[0].text == "relay77 service uses Redis"


def test_a_new_version_of_an_extractor_replaces_what_the_old_one_found(memory, monkeypatch):
    memory.remember("The API uses Redis.")
    memory.consolidate()
    monkeypatch.setattr(rules, "RULES_VERSION", "1000")
    monkeypatch.setattr(rules, "extract_claims", lambda text: [])
    assert memory.consolidate().pruned == 1
    assert weights(memory) == {}
    assert memory.entities().entities == []
    memory.sync()
    assert len(stores.read_jsonl(journal_file(memory, "facts.jsonl"))) == 2


def test_an_interrupted_run_keeps_what_it_had_read(memory):
    class Tiring(TripleExtractor):
        reads = 0

        async def extract(self, text):
            self.reads += 1
            if self.reads == 205:
                raise RuntimeError("interrupted")
            return [Triple(subject=text.split()[1], predicate="uses", object="Redis")]

    stores.write_jsonl(journal_file(memory, "records.jsonl"), episode_lines(210))
    extractor = Tiring()
    with pytest.raises(RuntimeError):
        memory.consolidate(extractor=extractor)
    assert len(weights(memory)) == 200
    report = memory.consolidate(extractor=extractor)
    assert (report.extracted, report.triples) == (10, 210)


def test_writers_and_consolidators_at_once_lose_nothing_and_count_nothing_twice(open_memory):
    def work(memory):
        for _ in range(4):
            memory.remember("The API uses Redis.")
            memory.consolidate()

    memories = [open_memory() for _ in range(3)]
    memories[0].list()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, memories))
    assert weights(memories[0]) == {"API uses Redis": 12}
    assert statuses(memories[1]) == {"API uses Redis": "current"}
    assert memories[2].sync().files == []


def test_everyday_queries_scan_no_large_label(memory):
    whole_store = {"all_facts", "all_supersessions", "drop_sources", "entity_names", "lines"}
    whole_store |= {"weigh_again", "derive_again", "flag_overridden"}
    paths = [path for name in ("facts", "journal") for path in (templates.FOLDER / name).iterdir()]
    names = {f"{path.parent.name}/{path.stem}" for path in paths if path.stem not in whole_store}
    texts = dict.fromkeys(("key", "id", "source", "kind", "extractor", "model", "home"), "'x'")
    values = texts | dict.fromkeys(("most", "least", "since", "revision"), "1")
    values |= dict.fromkeys(("quoted", "unmerged"), "true")
    memory.say("api", title="Storage", body="The API uses Redis.")
    memory.remember("The API uses Redis.")
    memory.consolidate()
    graph, scans = memory._workspace.graph, {}
    for name in names:
        text = templates.text(name)
        given = " ".join(f"{p}={values.get(p, '[]')}" for p in set(re.findall(r"\$(\w+)", text)))
        plan = "\n".join(graph.command("GRAPH.EXPLAIN", graph.name, f"CYPHER {given} {text}"))
        if found := re.findall(r"Label Scan \| \(\w*:(?!Store|Pending).*|All Node Scan.*", plan):
            scans[name] = found
    assert scans == {}
