"""`import` of riptide's data and of other stores."""

import json

import pytest

from tests import stores
from tests.facts import riptide_files
from tests.facts.beliefs import journal_file, statuses, weights
from threadgraph import InputError
from threadgraph.sources import riptide


def test_riptide_s_folder_comes_in_without_its_defects(memory, open_memory, tmp_path):
    data = tmp_path / "data"
    folder = riptide_files.write_tenant(data)
    riptide_files.write_tenant(data, "bakery", {"episodic-1": ("", "Rye is a grain")}, [])
    source = stores.mirror_files(data)
    report = memory.import_(data)
    assert (report.records, report.facts, report.tenants) == (6, 2, ["default", "bakery"])
    assert weights(memory) == {"pump requires filter": 2, "Ålesund is harbour": 1}
    assert memory.facts("pump").facts[0].sources[0].quote == "The pump needs a filter"
    assert "Bleed the pump first" in memory.recall("pump").text
    first = stores.read_jsonl(journal_file(memory, "records.jsonl"))[0]
    assert (first["task"], first["timestamp"][:19]) == ("survey", "2026-02-02T02:40:00")

    memory.consolidate()
    assert weights(memory)["API does not use Redis"] == 1
    assert len(weights(memory, "filter")) == 1
    assert max(weights(memory).values()) == 2
    assert "Rye" not in str(weights(memory))
    assert open_memory(tenant="bakery").consolidate().triples == 1

    for number in (1, 2):
        memory.forget(f"episodic-{number}")
    before = stores.mirror_files(memory.threads_dir)
    again = memory.import_(data)
    assert (again.records, again.facts) == (0, 0)
    assert stores.mirror_files(memory.threads_dir) == before
    assert stores.files_holding(memory.threads_dir / "tenants", "filter") == []
    assert stores.mirror_files(data) == source

    stores.edit(folder / "memory.json", "Does the valve use Zigbee?", "The valve uses Matter.")
    assert [memory.import_(folder).records for _ in range(2)] == [1, 0]
    assert "use Zigbee?" in journal_file(memory, "records.jsonl").read_text()


def test_no_tenant_s_memory_comes_into_another_by_accident(memory, open_memory, tmp_path):
    data = tmp_path / "data"
    riptide_files.write_tenant(data)
    bakery = riptide_files.write_tenant(data, "bakery", {"episodic-1": ("", "Rye is a grain")}, [])
    assert memory.import_(bakery).tenants == ["bakery"]
    other = open_memory(tenant="bakry")
    with pytest.raises(InputError, match="bakery, default, and no bakry"):
        other.import_(data)
    assert (memory.stats().records, other.stats().records) == (0, 0)
    assert other.import_(bakery).records == 2


@pytest.mark.parametrize(
    ("stamp", "day", "kept"),
    [("1770000000.5", "2026-02-02", None), ("2026-02-02", "2026-02-02", None), ("?", "1970", "?")],
)
def test_a_record_s_time_is_read_or_else_kept_as_it_was(tmp_path, stamp, day, kept):
    path = tmp_path / "memory.json"
    path.write_text(json.dumps([{"id": "a", "text": "Hello.", "metadata": {"ts": stamp}}]))
    (record,) = riptide.read([path], {}, [])
    assert record.line["timestamp"].startswith(day)
    assert record.line.get("metadata", {}).get("ts") == kept


def test_a_damaged_file_is_named_and_the_rest_comes_in(memory, tmp_path):
    data = tmp_path / "data"
    folder = riptide_files.write_tenant(data)
    riptide_files.write_tenant(data, "not a name")
    (folder / "knowledge.json").write_text('[\n{"subject": ')
    items = json.loads((folder / "memory.json").read_text())
    twin = items[0] | {"text": "Another text under a used id."}
    (folder / "memory.json").write_text(json.dumps([*items, twin, {"text": None}]))
    report = memory.import_(data)
    assert report.records == 5
    assert [(each.file.rpartition("/")[2], each.line) for each in report.set_aside] == [
        ("memory.json", 1),
        ("knowledge.json", 2),
        ("not a name", 1),
    ]
    assert (folder / "knowledge.json").read_text() == '[\n{"subject": '

    (tmp_path / "empty").mkdir()
    for path, reason in (("gone", "not exist"), ("empty", "no threads"), ("threads", "this store")):
        with pytest.raises(InputError, match=reason):
            memory.import_(tmp_path / path)


def test_a_watercooler_store_joins_the_threads_that_are_here(memory, open_memory, tmp_path):
    other = tmp_path / "other"
    stores.write_thread(other, "api", ["The API uses Redis.", "Agreed."], status="CLOSED")
    stores.write_thread(other, "mail", ["Hello."])
    source = stores.mirror_files(other)
    memory.say("mail", title="Ours", body="Already here.")
    assert [memory.import_(other).entries for _ in range(2)] == [3, 0]
    assert stores.bodies(memory, "mail") == ["Hello.", "Already here."]
    assert memory.read("api").thread.status == "CLOSED"
    assert memory.consolidate().triples == 1
    assert stores.mirror_files(other) == source
    assert not (other / ".threadgraph").exists()

    guest = open_memory(tenant="guest")
    assert guest.import_(memory.threads_dir / "api.md").entries == 2
    assert [thread.topic for thread in guest.list().threads] == ["api"]


def test_another_threadgraph_store_brings_its_rulings_but_not_what_was_forgotten(
    memory, open_memory, tmp_path
):
    other = open_memory(tmp_path / "other")
    entry = other.say("api", title="Cache", body="The API uses Zorblatt.")
    other.remember("The kiosk uses `pg`. The mailer uses SES.")
    other.consolidate()
    other.alias("pg", "Postgres")
    other.retract("mailer uses SES")
    memory.import_(other.threads_dir)
    assert memory.facts(retired=True) == other.facts(retired=True)

    memory.forget(entry.entry_id)
    memory.import_(other.threads_dir)
    assert statuses(memory) == {"kiosk uses Postgres": "current", "mailer uses SES": "retracted"}
    assert stores.files_holding(memory.threads_dir, "Zorblatt") == []
