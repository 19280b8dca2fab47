"""Tenants share nothing."""

import json

import pytest

from tests import stores
from tests.facts.beliefs import journal_file, weights
from tests.model_server import ModelServer
from threadgraph import InputError, NotFoundError

WORDS = {"default": "Quokka", "my-group": "Wombat"}


def everything_readable(memory, other_word):
    """The result of every read, asked about the other tenant's word where it takes a question."""
    entry_id = memory.read("plans").entries[0].entry_id
    recalled = memory.recall(f"service {other_word}")
    assert recalled.unknown_words == [other_word]
    results = [
        *(memory.list(), memory.read("plans"), memory.stats(), memory.check_health()),
        *(memory.facts(retired=True), memory.facts(other_word), memory.entities()),
        *(
            memory.search(f"service {other_word}", mode=m)
            for m in ("keyword", "semantic", "hybrid")
        ),
        *(memory.search(similar_to=entry_id), *recalled.items),
        *(memory.cypher("MATCH (n) RETURN n"), memory.subgraph(), memory.why("src/app.py")),
        *(memory.related("plans"), memory.path("plans", "src/app.py"), memory.export_falkordb()),
        *(memory.inbox(agent="codex"), memory.read_entry(entry_id), memory.sync()),
    ]
    exports = [memory.export(each) for each in ("json", "graphml", "dot")]
    return "\n".join([*exports, *(result.model_dump_json() for result in results)])


def test_interleaved_writes_show_no_word_of_the_other_tenant(
    open_memory, threads_dir, cold_cli, monkeypatch, notices
):
    with ModelServer() as server:
        monkeypatch.delenv("THREADGRAPH_EMBEDDINGS")
        monkeypatch.setenv("THREADGRAPH_EMBEDDING_API_BASE", server.url)
        memories = {tenant: open_memory(tenant=tenant) for tenant in WORDS}
        for number in range(25):
            for tenant, memory in memories.items():
                text = f"The relay{number} service uses {WORDS[tenant]}. See `src/app.py`."
                memory.say("plans", title=WORDS[tenant], body=text)
                memory.remember(text, kind="episodic" if number % 5 else "procedural")
        for tenant, memory in memories.items():
            memory.consolidate()
            memory.alias(f"{WORDS[tenant]}DB", WORDS[tenant])
            memory.build()
        for (tenant, word), other_word in zip(WORDS.items(), [*WORDS.values()][::-1], strict=True):
            shown = everything_readable(open_memory(tenant=tenant), other_word)
            assert word in shown
            assert other_word.lower() not in shown.lower()
            triples = json.loads(journal_file(memories[tenant], "knowledge.json").read_text())
            assert {triple["object"] for triple in triples} == {word}
    facts = cold_cli.json("facts", "--tenant", "my-group")["facts"]
    assert [fact["object"] for fact in facts] == ["Wombat"] * 25
    assert not any("Did you mean" in notice for notice in notices)

    for tenant, word in WORDS.items():
        holding = stores.files_holding(threads_dir, word) + stores.files_holding(
            threads_dir, word.lower()
        )
        # One engine holds the graphs of all tenants.
        own = [p for p in holding if not p.startswith(".threadgraph/") or "/cache/" in p]
        assert {"/my-group/" in path for path in own} == {tenant == "my-group"}
    theirs = memories["my-group"]
    for verb, target in (
        (memories["default"].retract, theirs.facts().facts[0].id),
        (memories["default"].forget, theirs.read("plans").entries[0].entry_id),
    ):
        with pytest.raises(NotFoundError):
            verb(target)


@pytest.mark.parametrize("tenant", ["../x", "a/b", "", ".", "a b", "é", "x" * 65, "a\n"])
def test_a_tenant_that_is_no_plain_name_is_refused(open_memory, tenant):
    with pytest.raises(InputError, match="tenant"):
        open_memory(tenant=tenant)


def test_odd_names_work_and_two_that_differ_in_case_cannot_both_exist(open_memory, threads_dir):
    for tenant in ("a", "_", "0b6f7c1e-52d4-4a0e-9d57-3f1c2a9e8b10"):
        memory = open_memory(tenant=tenant)
        memory.remember("The API uses Redis.")
        memory.consolidate()
        assert weights(memory) == {"API uses Redis": 1}
    for tenant in ("A", "Default"):
        with pytest.raises(InputError, match="only in case"):
            open_memory(tenant=tenant).remember("Hello.")
    assert open_memory(tenant="nobody").consolidate().records_scanned == 0
    assert len(list((threads_dir / "tenants").iterdir())) == 3
