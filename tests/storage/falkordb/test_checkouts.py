"""Several checkouts and projects on one server."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import stores
from tests.storage.falkordb import servers
from tests.stores import bodies, contents_of, git


def test_checkouts_see_each_others_writes_at_once(server, checkout):
    ann, bob = checkout("ann", server.url), checkout("bob", server.url)
    ann.say("cache", body="We use Redis for sessions.", agent="Planner", ball="Critic")
    assert [thread.topic for thread in bob.inbox(agent="Critic").threads] == ["cache"]
    assert not ann.search("eviction").results

    reply = bob.say("cache", body="Eviction logs users out.", agent="Critic")
    bob.remember("Test eviction first.", kind="procedural")
    bob.consolidate()
    assert ann.search("eviction").results[0].node_id == reply.entry_id
    assert "Test eviction first." in ann.recall("eviction").text
    assert ann.facts().facts == bob.facts().facts != []


def test_checkouts_that_write_at_once_end_with_identical_mirrors(server, checkout):
    team = [checkout(name, server.url) for name in ("ann", "bob", "eve")]

    def work(place):
        for number in range(8):
            team[place].say(f"topic-{number % 2}", body=f"Service{place} uses Queue{number}.")
        team[place].set_status("topic-0", f"status-{place}")
        team[place].remember(f"Lesson {place}.", kind="procedural")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    team[0].consolidate()
    for memory in team:
        memory.sync()

    written = bodies(team[0], "topic-0") + bodies(team[0], "topic-1")
    assert sorted(written) == [f"Service{p} uses Queue{n}." for p in range(3) for n in range(8)]
    first, *others = [contents_of(memory.threads_dir) for memory in team]
    assert others == [first, first]
    assert first["topic-0.md"].count(b"uses Queue") == 12
    assert [memory.check_health().findings for memory in team] == [[], [], []]


def test_clones_on_one_graph_still_merge_in_git(tmp_path, server, checkout):
    folders = stores.clones(tmp_path, 2)
    ann, bob = (checkout(folder.name, server.url) for folder in folders)
    ann.say("cache", body="First.")
    stores.commit_all(folders[0])
    git(folders[0], "push", "-q")
    bob.sync()
    assert bodies(bob, "cache") == ["First."]
    assert git(folders[1], "status", "--porcelain") == ""
    git(folders[1], "pull", "-q")

    for memory, folder, body in ((ann, folders[0], "From Ann."), (bob, folders[1], "From Bob.")):
        memory.say("cache", body=body)
        stores.commit_all(folder)
        git(folder, "pull", "-q", "--no-rebase", "--no-edit")
        memory.sync()
        stores.commit_all(folder)
        git(folder, "push", "-q")
    git(folders[0], "pull", "-q")
    ann.sync()

    assert bodies(ann, "cache") == ["First.", "From Ann.", "From Bob."]
    assert contents_of(ann.threads_dir) == contents_of(bob.threads_dir)
    assert git(folders[0], "status", "--porcelain") == ""


def test_what_one_checkout_forgets_is_gone_for_the_other(server, checkout):
    ann, bob = checkout("ann", server.url), checkout("bob", server.url)
    ann.say("cache", body="Harmless.")
    leak = ann.say("cache", body="The word is swordfish.")
    bob.sync()
    assert bob.search("swordfish").results
    ann.forget(leak.entry_id)
    assert not bob.search("swordfish").results
    bob.sync()
    assert stores.files_holding(bob.threads_dir, "swordfish") == []


def test_projects_and_tenants_share_a_server_but_no_graph(tmp_path, server, open_memory):
    places = [("one", "default"), ("two", "default"), ("one", "acme"), ("two", "acme")]
    memories = [
        open_memory(tmp_path / owner / "app" / "threads", url=server.url, tenant=tenant)
        for owner, tenant in places
    ]
    for number, memory in enumerate(memories):
        memory.say("notes", body=f"Note {number}.")
    for number, memory in enumerate(memories):
        assert bodies(memory, "notes") == [f"Note {number}."]
        assert memory.cypher("MATCH (e:Entry) RETURN e.body").rows == [[f"Note {number}."]]


def test_a_new_project_at_an_old_path_starts_empty(threads_dir, server, open_memory):
    open_memory(url=server.url).say("notes", body="The old project's.")
    shutil.rmtree(threads_dir)
    assert open_memory(url=server.url).list().threads == []


@pytest.mark.embedded
def test_a_store_moves_to_a_server_with_one_sync_and_back_with_none(server, checkout):
    def contents(memory):
        threads = [memory.read(thread.topic) for thread in memory.list().threads]
        return threads, memory.facts(retired=True), memory.recall("eviction").text

    embedded = checkout("ann", None)
    old = embedded.say("cache", body="The API uses Memcached.", entry_type="Decision")
    new = embedded.say("cache", body="The API uses Redis. See `app.py`.", entry_type="Decision")
    embedded.link(new.entry_id, "supersedes", old.entry_id)
    embedded.set_status("cache", "closed")
    embedded.remember("Test eviction first.", kind="procedural")
    embedded.consolidate()
    embedded.sync()
    before, files = contents(embedded), contents_of(embedded.threads_dir)
    embedded.stop()

    checkout("ann", server.url).sync()
    bob = checkout("bob", server.url)
    bob.sync()
    assert contents(bob) == before
    assert contents_of(embedded.threads_dir) == contents_of(bob.threads_dir) == files

    checkout("ann", server.url).say("cache", body="Written on the server.")
    assert bodies(embedded, "cache")[-1] == "Written on the server."


def test_a_checkout_that_was_deleted_is_written_again(server, checkout):
    ann = checkout("ann", server.url)
    ann.say("cache", body="Kept in the graph.")
    ann.sync()
    files = contents_of(ann.threads_dir)
    shutil.rmtree(ann.threads_dir)
    ann.sync()
    assert contents_of(ann.threads_dir) == files


def test_check_health_names_what_makes_a_server_durable(tmp_path, checkout):
    with servers.running(tmp_path / "server", appendonly="no", appendfsync="everysec") as server:
        memory = checkout("ann", server.url)
        memory.say("cache", body="At risk.")
        (finding,) = memory.check_health().findings
        assert finding.check == "durability"
        assert "appendonly yes" in finding.fix
        assert "appendfsync always" in finding.fix
        server.client.config_set("appendonly", "yes", "appendfsync", "always")
        assert memory.check_health().healthy

        server.client.config_set("maxmemory-policy", "allkeys-lru")
        assert "noeviction" in memory.check_health().findings[0].fix


@pytest.fixture
def pair(tmp_path, server, checkout):
    """Two clones on one graph, and a push from one that the other pulls only after a sync."""
    folders = stores.clones(tmp_path, 2)
    ann, bob = (checkout(folder.name, server.url) for folder in folders)

    def hand_over(giver, taker):
        giver.sync()
        stores.commit_all(giver.threads_dir.parent)
        git(giver.threads_dir.parent, "push", "-q")
        taker.sync()
        assert git(taker.threads_dir.parent, "status", "--porcelain") == ""
        git(taker.threads_dir.parent, "pull", "-q")
        taker.sync()
        assert git(taker.threads_dir.parent, "status", "--porcelain") == ""
        assert contents_of(giver.threads_dir) == contents_of(taker.threads_dir)

    return ann, bob, hand_over


def test_a_supersession_made_elsewhere_does_not_block_the_pull_that_brings_it(pair):
    ann, bob, hand_over = pair
    old = ann.say("cache", body="The API uses Memcached.", entry_type="Decision")
    ann.say("cache", body="The worker uses Celery.", entry_type="Decision")
    ann.consolidate()
    hand_over(ann, bob)
    bob.say("cache", body=f"Supersedes {old.entry_id}.", entry_type="Decision")
    hand_over(bob, ann)
    assert "Memcached" not in (ann.threads_dir / "tenants/default/facts.md").read_text()


def test_a_forgotten_fact_leaves_the_page_while_other_records_wait(pair):
    ann, bob, hand_over = pair
    leak = ann.say("cache", body="The API uses Swordfish.", entry_type="Decision")
    ann.consolidate()
    hand_over(ann, bob)
    bob.say("queue", body="Not pushed yet.")
    bob.forget(leak.entry_id)
    assert ann.sync().held_back
    assert stores.files_holding(ann.threads_dir, "Swordfish") == []


@pytest.mark.parametrize("mention", ["the rate-limits thread", "[[later-1]]"])
def test_a_target_made_elsewhere_does_not_block_the_pull_that_brings_it(pair, mention):
    ann, bob, hand_over = pair
    ann.say("cache", body=f"See {mention}.")
    hand_over(ann, bob)
    bob.say("rate-limits", body="At last.", entry_id="later-1")
    hand_over(bob, ann)
    assert (
        b'"references"' in contents_of(ann.threads_dir)["graph/baseline/threads/cache/edges.jsonl"]
    )


@pytest.mark.embedded
def test_a_forget_on_a_server_says_how_to_clear_the_engine_that_was_left(server, checkout, notices):
    embedded = checkout("ann", None)
    leak = embedded.say("cache", body="The word is swordfish.")
    embedded.stop()
    checkout("ann", server.url).forget(leak.entry_id)
    assert "THREADGRAPH_URL unset" in notices[-1]
    embedded.sync()
    assert stores.files_holding(embedded.threads_dir, "swordfish") == []
