"""Knowledge through real git merges."""

import pytest

from tests import stores
from tests.facts.beliefs import journal_file, rebuild, statuses, weights
from tests.stores import commit_all, git


@pytest.fixture
def pair(tmp_path, open_memory, mirror_format):
    """Two clones that share an episode and an entry, and have not consolidated."""
    one, other = (open_memory(each / "threads") for each in stores.clones(tmp_path, 2))
    stores.start_in_format(one.threads_dir, mirror_format)
    one.remember("The API uses Redis. The kiosk uses `pg`.")
    one.say("api", title="Queue", body="The queue uses Zorblatt. The API uses Redis.")
    share(one)
    share(other)
    return one, other


def share(memory):
    folder = memory.threads_dir.parent
    commit_all(folder)
    git(folder, "pull", "-q", "--no-rebase", "--no-edit")
    git(folder, "push", "-q")


def converge(one, other):
    share(one)
    share(other)
    other.sync()
    share(other)
    share(one)
    one.sync()
    assert git(one.threads_dir, "status", "--porcelain") == ""
    assert stores.mirror_files(one.threads_dir) == stores.mirror_files(other.threads_dir)
    assert one.facts(retired=True) == other.facts(retired=True)
    assert one.entities() == other.entities()


def test_two_clones_that_both_consolidate_end_with_the_same_bytes(pair, notices):
    one, other = pair
    for memory in pair:
        memory.consolidate()
    assert stores.contents_of(one.threads_dir) == stores.contents_of(other.threads_dir)

    one.remember("The API uses Redis. The mailer uses SES.")
    other.remember("The api uses Redis. The billing job needs Stripe.")
    for memory in pair:
        memory.remember("Seed before you test.", kind="procedural")
        memory.consolidate()
    converge(one, other)
    assert weights(one)["API uses Redis"] == 4
    assert len(stores.read_jsonl(journal_file(one, "records.jsonl"))) == 4
    for memory in pair:
        assert memory.consolidate().extracted == 0
        assert git(memory.threads_dir, "status", "--porcelain") == ""
        assert stores.set_aside_text(memory.threads_dir) == b""
    assert notices == []


def test_a_retraction_an_alias_and_a_forgetting_survive_a_merge_and_a_rebuild(pair):
    one, other = pair
    one.consolidate()
    one.retract("kiosk uses pg")
    one.forget(one.read("api").entries[0].entry_id)
    other.remember("The kiosk uses Postgres. The mailer uses `pg`.")
    other.consolidate()
    other.alias("pg", "Postgres")
    converge(one, other)

    expected = {
        "API uses Redis": "current",
        "kiosk uses Postgres": "retracted",
        "mailer uses Postgres": "current",
    }
    before = stores.mirror_files(one.threads_dir)
    rebuild(one)
    for memory in pair:
        memory.consolidate()
        assert statuses(memory) == expected
        assert weights(memory)["API uses Redis"] == 1
        assert stores.files_holding(memory.threads_dir, "Zorblatt") == []
        assert stores.mirror_files(memory.threads_dir) == before


def test_another_branch_s_episodes_stay_out_of_this_one_s_files(
    tmp_path, open_memory, mirror_format
):
    folder = stores.new_repository(tmp_path / "project")
    memory = open_memory(stores.start_in_format(folder / "threads", mirror_format))
    memory.remember("The API uses Redis.")
    memory.consolidate()
    commit_all(folder)
    git(folder, "checkout", "-qb", "feature")
    memory.remember("The API uses Kafka.")
    memory.consolidate()
    commit_all(folder)
    git(folder, "checkout", "-q", "main")
    assert len(weights(memory)) == 1
    assert memory.sync().held_back == 2
    assert memory.consolidate().triples == 1
    assert git(folder, "status", "--porcelain") == ""
    git(folder, "merge", "-q", "feature")
    assert len(weights(memory)) == 2
    memory.sync()
    assert git(folder, "status", "--porcelain") == ""
