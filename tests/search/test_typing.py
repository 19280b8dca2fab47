"""What engineers type, and honest recall."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.mcp.client import connected
from threadgraph.mcp import server
from threadgraph.search import periods
from threadgraph.values import times

HASH = "9f3c2ab71d5e48c6a0b1f2e3d4c5b6a798012345"
ULID = "01KPQN5GTGGEY0RC1AJ4G7SGPM"
TEXTS = {
    "v": "Released v3.8.1 of the agent.",
    "bare": "Released 3.1.8 of the agent.",
    "long": f"The leak came with {HASH}.",
    "short": "Reverted b41e77d because the build hung.",
    "hyphen": "We re-index the catalogue nightly.",
    "joined": "The login page needs a prefetch.",
    "comma": "The quota is 25,000 requests.",
    "plain": "Keep 1000000 rows on Kubernetes.",
    "arabic": "قررنا نقل الخادم إلى المنطقة الجديدة",
    "hebrew": "העברנו את הקבצים לשרת החדש",
    ULID: "Lunch moved to the second floor.",
}


def found(memory, query, **options):
    return [hit.node_id for hit in memory.search(query, **options).results]


def test_another_spelling_finds_it(memory, notices):
    for name, text in TEXTS.items():
        memory.say(f"t{len(name)}-{name}", body=text, entry_id=name)
    for query, expected in {
        "3.8.1": "v",
        '"3.8.1"': "v",
        "v3.1.8": "bare",
        HASH[:7]: "long",
        HASH[:12].upper(): "long",
        "b41e77d0c9a8f7e6d5c4b3a291807f6e5d4c3b2a": "short",
        "reindexing": "hyphen",
        "pre-fetch": "joined",
        "log in": "joined",
        "25000": "comma",
        "1,000,000": "plain",
        "1_000_000": "plain",
        "خادم": "arabic",
        "للمنطقة": "arabic",
        "שרת": "hebrew",
        ULID.lower(): ULID,
        f"what is entry:{ULID}?": ULID,
        "kuberentes": "plain",
    }.items():
        for mode in ("keyword", "hybrid"):
            assert found(memory, query, mode=mode)[:1] == [expected], query
    assert "Searching for 'kubernetes'" in notices[-1]
    assert found(memory, "quote") == found(memory, '"kuberentes"') == []
    assert len(found(memory, "*", start_time="2d", limit=50)) == len(TEXTS)


@pytest.mark.parametrize(
    ("query", "first", "last"),
    [
        ("3 days ago", "06-07", "06-08"),
        ("two weeks ago", "05-24", "05-31"),
        ("in the last 5 days", "06-05", "06-10"),
        ("on Tuesday", "06-09", "06-10"),
        ("last Wednesday", "06-03", "06-04"),
        ("since March", "03-01", "06-10"),
        ("since yesterday", "06-09", "06-10"),
        ("on 2 May", "05-02", "05-03"),
        ("March 3rd, 2026", "03-03", "03-04"),
        ("2026-02", "02-01", "03-01"),
    ],
)
def test_a_time_is_read(query, first, last):
    now = times.parse("2026-06-10T12:00:00Z")
    (period,) = periods.named_in(f"what broke {query}?", range(2026, 2027), now).periods
    assert [times.to_text(each)[5:10] for each in period] == [first, last]


def test_a_date_brings_in_entries_only_when_it_is_all_that_is_asked(memory):
    now = datetime.now(UTC)
    memory.say("a", body="Upgraded the broker.", entry_id="broker", date=now - timedelta(days=3))
    memory.say(
        "b", body="The cache evicts by age. Protocol 2 fails.", entry_id="cache", date="2020-01-01"
    )
    memory.say("c", body="A party.", entry_id="party", date="2020-05-02")
    memory.say("d", body="Lunch is pizza.", entry_id="lunch")
    assert found(memory, "what did we do 3 days ago?") == ["broker"]
    for query in (
        "how does the cache evict today",
        "why protocol 2 may fail",
        "cache trouble on 2 May",
    ):
        assert found(memory, query) == ["cache"]


def test_an_episode_is_found_until_it_is_forgotten(memory, cold_cli, threads_dir):
    memory.say("office", body="The printer is on the second floor.", entry_id="where")
    episode = memory.remember("Restarting the label printer cleared the ZPL jam.", task="labels")
    assert found(memory, "printer ZPL jam")[0] == episode.id
    assert (
        found(memory, "ZPL", entry_type="Note") == found(memory, "ZPL", end_time="2020-01-01") == []
    )
    assert [(item.kind, item.id) for item in memory.recall("ZPL jam").items] == [
        ("episode", episode.id)
    ]
    assert "1. Episode: labels" in cold_cli("search", "ZPL", "--threads-dir", threads_dir).stdout
    with connected(server.build(memory)) as agent:
        assert "cleared the ZPL jam" in agent("search", query="ZPL")
    memory.forget(episode.id)
    assert found(memory, "ZPL jam") == memory.recall("ZPL jam").items == []


def test_recall_says_when_it_knows_nothing(with_model, memory):
    for name in ("Postgres for billing", "Redis for sessions"):
        memory.say("choices", body=f"We chose {name}.", entry_type="Decision")
    answer = memory.recall("Why did we choose Kafka?")
    assert (answer.confidence, answer.items, answer.unknown_words) == ("none", [], ["Kafka"])
    assert answer.text == "Nothing on record names Kafka."
    assert memory.recall("the colour of the remote control's buttons").confidence == "none"
    assert memory.recall("Why did we choose Postgres?").confidence == "good"


def test_a_fact_that_only_shares_a_word_is_left_out(memory):
    memory.say("a", body="The session cache uses Redis.")
    memory.say("b", body="The build cache needs Docker.")
    memory.consolidate()
    facts = [item.text for item in memory.recall("session cache size").items if item.kind == "fact"]
    assert facts == ["session cache uses Redis"]


def test_the_passage_is_from_the_section_that_was_asked_about(memory):
    filler = "It was weighed against the others at length. " * 18
    rows = "".join(f"| region-{n} | {n}00 ms | healthy and serving |\n" for n in range(40))
    body = "".join(
        f"## Option {n}\n\nWe rejected it because of {why}. {filler}\n\n"
        for n, why in enumerate(["cost", "latency", "licensing"], 1)
    )
    memory.say(
        "adr",
        title="Queues",
        body=f"{body}## Figures\n\n| Place | Delay | State |\n|---|---|---|\n{rows}",
    )
    assert "because of latency" in memory.search("Why did we reject option 2?").results[0].passage
    heading, said = memory.recall("Why did we reject option 2?").items[0].text.split("\n  ")
    assert "cost" not in said
    assert (heading[:16], said[:33]) == ("Queues: Option 2", "We rejected it because of latency")
    text = memory.recall("region-37").text
    assert "  | Place | Delay | State |\n" in text
    assert "\n  | region-37 | 3700 ms | healthy and serving |" in text


def test_a_conversation_comes_with_its_conclusion(memory):
    turns = [
        "The export job times out on large accounts.",
        "Let me raise the export job's timeout for large accounts.",
        "That only hid it.",
        "Perhaps an index.",
        "No change.",
        "Settled: the export streams its rows in pages.",
    ]
    for at, turn in enumerate(turns):
        memory.say("talk", body=turn, agent=("Ada", "Claude")[at % 2])
    assert (
        "streams its rows"
        in memory.recall("export job times out on large accounts", budget=200).text
    )


@pytest.mark.parametrize(
    "update",
    [
        "After the complaints we raised the upload size limit, which is now 50 MB.",
        "Support asked twice, and the upload limit went from 10 to 50 MB.",
        "Videos of a minute still fail, even with an upload limit of 50 MB.",
    ],
)
def test_an_update_ranks_above_what_it_updated(memory, update):
    memory.say("a", body="The upload size limit is 10 MB.", date="2026-01-05", entry_id="old")
    memory.say("b", body=update, entry_id="new", date="2026-02-05")
    memory.say("c", body="The upload page got 3 new icons.")
    assert found(memory, "What is the upload size limit?")[:2] == ["new", "old"]
    assert found(memory, "What was the upload size limit at first?")[0] == "old"
