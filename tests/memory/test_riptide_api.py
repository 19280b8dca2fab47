"""`threadgraph.memory`: riptide's names and files."""

import asyncio
import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.facts import riptide_files
from tests.facts.beliefs import CountingExtractor
from threadgraph import InputError, MirrorError
from threadgraph.memory import (
    HashingEmbedding,
    JsonFileMemory,
    KnowledgeGraph,
    LexicalOverlapReranker,
    LLMTripleExtractor,
    MemoryRecord,
    MemoryType,
    RuleTripleExtractor,
    Triple,
    consolidate_memory,
    fact_record,
    lesson_record,
)

GRAPH = "data/tenants/default/knowledge.json"
MEMORY = "data/tenants/default/memory.json"


def episode(key, text, **metadata):
    return MemoryRecord(id=key, text=text, metadata={"type": MemoryType.EPISODIC, **metadata})


def holding(*texts, **options):
    memory = JsonFileMemory(MEMORY, **options)
    asyncio.run(memory.write([episode(f"e{at}", text) for at, text in enumerate(texts)]))
    return memory


def sleep(memory, extractor=None, **options):
    extractor = extractor or RuleTripleExtractor()
    return consolidate_memory(memory, extractor=extractor, kg_path=GRAPH, **options)


def saved():
    return {triple.as_text(): triple.weight for triple in KnowledgeGraph.load(GRAPH).triples}


class Gateway:
    def __init__(self, content):
        self.content, self.calls, self.loops = content, [], set()

    async def complete(self, *, model, messages):
        self.calls.append((model, [(each.role, each.content) for each in messages]))
        self.loops.add(asyncio.get_running_loop())
        return SimpleNamespace(content=self.content)


def test_the_sleep_cycle_runs_inside_an_event_loop(tmp_path):
    async def agent():
        memory = JsonFileMemory(MEMORY)
        await memory.write(
            [
                episode("a", "The kiln has a thermostat. The kiln uses propane.", task="inspect"),
                episode("b", "the kiln uses propane"),
                lesson_record("The glaze is fragile."),
            ]
        )
        return sleep(memory), await memory.retrieve("thermostat", k=2)

    report, found = asyncio.run(agent())
    assert (report.records_scanned, report.episodic_scanned) == (3, 2)
    assert (report.triples, report.facts_written, report.pruned) == (2, 2, 0)
    assert [item.record.metadata["type"] for item in found] == ["semantic", "episodic"]
    graph = KnowledgeGraph.load(GRAPH)
    assert graph.facts_about("Kiln") == ["kiln uses propane", "kiln has thermostat"]
    assert graph.entities() == ["kiln", "propane", "thermostat"]
    assert json.loads((tmp_path / GRAPH).read_text())[1] == {
        "subject": "kiln",
        "predicate": "uses",
        "object": "propane",
        "source": "inspect",
        "weight": 2.0,
    }
    assert not (tmp_path / "threads").exists()


def test_a_rerun_reads_only_what_is_new_and_facts_evict_nothing(tmp_path):
    memory = holding("The API uses Redis and Kafka.", "API uses Redis", max_records=2)
    extractor = CountingExtractor()
    sleep(memory, extractor)
    files = {path: path.read_bytes() for path in tmp_path.rglob("*.json")}
    sleep(memory, extractor)
    assert {path: path.read_bytes() for path in files} == files
    assert (len(extractor.texts), len(memory)) == (2, 4)

    asyncio.run(memory.write([episode("late", "The API uses Redis.")]))
    sleep(memory, extractor)
    assert "e0" not in [record.id for record in memory.all_records()]
    assert saved() == {"API uses Redis": 3, "API uses Kafka": 1}
    extractor.version = 1000
    sleep(memory, extractor)
    assert (len(extractor.texts), saved()["API uses Redis"]) == (5, 3)


def test_a_denial_or_a_rewording_retires_a_fact_and_a_person_s_own_triple_stays():
    KnowledgeGraph([Triple(subject="moon", predicate="is", object="far")]).save(GRAPH)
    memory = holding("The API uses Redis.", "The mailer uses SES.")
    sleep(memory)
    later = [episode("e1", "Nothing."), episode("a", "The API does not use Redis.")]
    asyncio.run(memory.write(later))
    assert sleep(memory).pruned == 2
    assert saved() == {"moon is far": 1, "API does not use Redis": 1}
    facts = [each.text for each in memory.all_records() if each.metadata["type"] == "semantic"]
    assert facts == list(saved())
    assert sleep(memory).pruned == 0


def test_lessons_are_read_only_when_asked_and_facts_never():
    memory = holding("The API uses Redis.")
    asyncio.run(memory.write([lesson_record("The API uses Redis.")]))
    for episodic_only, weight in ((True, 1), (False, 2), (False, 2)):
        assert sleep(memory, episodic_only=episodic_only).episodic_scanned == 1
        assert saved() == {"API uses Redis": weight}


@pytest.mark.parametrize("name", ["memory.json", "knowledge.json", "knowledge.evidence.json"])
@pytest.mark.parametrize("data", [b'[{"id": "a", "te', b"{}", b'[{"id": []}]', b'["\xff"]'])
def test_a_damaged_file_is_an_error_and_nothing_is_overwritten(tmp_path, name, data):
    memory = holding("The API uses Redis.")
    (tmp_path / MEMORY).with_name(name).write_bytes(data)
    files = {path: path.read_bytes() for path in tmp_path.rglob("*.json")}
    with pytest.raises(MirrorError, match=rf"{name}:1: .* left as it is"):
        sleep(memory)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.json")} == files


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_reads_the_same(tmp_path, encoding):
    records = holding("Tromsø uses ferries.").all_records()
    text = json.dumps(json.loads((tmp_path / MEMORY).read_text()), indent=1, ensure_ascii=False)
    (tmp_path / MEMORY).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert JsonFileMemory(MEMORY).all_records() == records


def test_writers_that_share_a_file_lose_nothing():
    def write(number):
        return asyncio.run(JsonFileMemory(MEMORY).write([episode(f"e{number}", "Hello.")]))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write, range(20))) == [[f"e{number}"] for number in range(20)]
    assert len(JsonFileMemory(MEMORY)) == 20


def test_records_have_riptide_s_ids_and_metadata():
    digest = hashlib.sha1(b"check twice").hexdigest()[:12]
    lesson = lesson_record(" Check Twice ", task="t", success=False)
    assert lesson.id == f"procedural-{digest}"
    assert lesson.metadata == {"type": "procedural", "task": "t", "success": False, "tags": []}
    assert fact_record("check twice", source="s").id == f"semantic-{digest}"
    assert Triple(subject="A", predicate="Is", object="B").key() == ("a", "is", "b")


def test_retrieval_ranks_every_record():
    options = {"embedding": HashingEmbedding(), "reranker": LexicalOverlapReranker()}
    memory = holding("tide tables", "bread recipes", "tide gauges and tide tables", **options)
    found = asyncio.run(memory.retrieve("tide gauges"))
    assert [item.record.id for item in found] == ["e2", "e0", "e1"]
    assert len(found[0].record.embedding) == 256
    assert isinstance(found[0].record.metadata["ts"], float)
    assert asyncio.run(memory.reflect("e0")) == []


def test_tidying_drops_duplicates_and_old_failures_only_when_called():
    memory = holding("Same.", "same.")
    failures = [episode(f"f{at}", f"Failure {at}", success=False, ts=at) for at in range(7)]
    asyncio.run(memory.write(failures))
    sleep(memory)
    assert (len(memory), memory.consolidate()) == (9, 3)
    assert [each.id for each in memory.all_records()] == ["e0", "f2", "f3", "f4", "f5", "f6"]


def test_a_graph_merges_on_add_and_keeps_the_first_spelling():
    first = Triple(subject="The Kiosk", predicate="uses", object="SQLite", source="one")
    graph = KnowledgeGraph([Triple(subject="kiosk", predicate="has", object="a screen"), first])
    graph.add(Triple(subject="kiosk", predicate="USES", object="`sqlite`", source="two", weight=2))
    assert (len(graph), first.weight) == (2, 1)
    assert graph.neighbors("sqlite") == [first.model_copy(update={"weight": 3})]
    assert graph.facts_about("kiosk", limit=1) == ["The Kiosk uses SQLite"]
    assert graph.to_records()[1] == fact_record("The Kiosk uses SQLite", source="one")
    assert len(KnowledgeGraph.load("missing.json")) == 0


def test_a_model_s_triples_need_support_in_the_text():
    triples = [{"subject": "kiln", "predicate": "burns", "object": o} for o in ("propane", "coal")]
    gateway = Gateway(f"```json\n{json.dumps(triples)}\n```")
    memory = holding(*["The kiln runs on propane."] * 201)
    assert sleep(memory, LLMTripleExtractor(gateway, model="small")).triples == 1
    assert saved() == {"kiln burns propane": 201}
    model, messages = gateway.calls[0]
    assert (model, messages[1]) == ("small", ("user", "The kiln runs on propane."))
    assert len(gateway.loops) == 1


def test_a_model_s_bad_answer_is_not_taken_for_no_facts():
    extractor = LLMTripleExtractor(Gateway("Sorry."), model="small")
    assert asyncio.run(extractor.extract("The kiln uses propane.")) == []
    memory = holding("The kiln uses propane.")
    assert [len(sleep(memory, extractor).failed) for _ in range(2)] == [1, 1]


def test_consolidate_works_in_riptide_s_folder_without_a_store(open_memory, tmp_path):
    folder = riptide_files.write_tenant(tmp_path / "data", "acme")
    memory, before = open_memory(tenant="acme"), (folder / "knowledge.json").read_bytes()
    rehearsed = memory.consolidate(data_dir="data", dry_run=True)
    assert (folder / "knowledge.json").read_bytes() == before
    assert memory.consolidate(data_dir="data").triples == rehearsed.triples
    graph = KnowledgeGraph.load(folder / "knowledge.json")
    assert graph.facts_about("API") == ["API does not use Redis"]
    assert max(triple.weight for triple in graph.neighbors("pump")) <= 2
    assert open_memory(tenant="nobody").consolidate(data_dir="data").records_scanned == 0
    with pytest.raises(InputError, match="not a folder"):
        memory.consolidate(data_dir="missing")
    assert not memory.threads_dir.exists()


def test_a_bare_file_name_is_in_the_current_folder(tmp_path):
    KnowledgeGraph([Triple(subject="API", predicate="uses", object="Redis")]).save("kg.json")
    asyncio.run(JsonFileMemory("memory.json").write([lesson_record("Seed first.")]))
    assert KnowledgeGraph.load(tmp_path / "kg.json").facts_about("API") == ["API uses Redis"]
    assert [r.text for r in JsonFileMemory(tmp_path / "memory.json").all_records()] == [
        "Seed first."
    ]
