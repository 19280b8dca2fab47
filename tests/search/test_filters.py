from datetime import UTC, date, datetime, timedelta

import pytest

from tests.search.conftest import ids
from tests.stores import write_thread
from threadgraph import InputError


@pytest.mark.parametrize("mode", ["keyword", "hybrid", "semantic"])
@pytest.mark.parametrize(
    ("query", "chosen", "expected"),
    [
        ("graphql staging", {"entry_type": "decision"}, "graphql"),
        ("picked graphql fields", {"role": "IMPLEMENTER"}, "lower"),
        ("picked graphql fields", {"agent": "bob"}, "lower"),
        ("picked graphql at lunch in the café", {"thread_status": "closed"}, "aside"),
        ("billing export", {"thread_topic": "Release-January"}, "january"),
        ("billing export", {"end_time": "2025-01-10"}, "january"),
        ("cache warming job at midnight, office", {"start_time": "2025-06-02"}, "apart"),
    ],
)
def test_filters_apply_before_the_limit(by_meaning, mode, query, chosen, expected):
    assert ids(by_meaning.search(query, mode=mode, limit=1, **chosen)) == [expected]


def test_filters_apply_to_similar_entries(by_meaning):
    assert ids(by_meaning.search(similar_to="compare", agent="Bob", limit=1)) == ["lower"]


def test_filters_alone_give_the_newest_first(by_words):
    found = by_words.search(agent="Alice", start_time="2025-03-02", end_time="2025-05-01")
    assert ids(found) == ["jwt", "ask", "graphql"]
    assert ids(by_words.search(thread_topic="caching")) == ["apart", "warm"]


@pytest.mark.parametrize(
    ("moment", "is_found"),
    [
        ("2025-01-10", True),
        ("2025-01-09", False),
        ("2025-01-10T12:00:00", True),
        ("2025-01-10 11:59", False),
        ("2025-01-10T13:00:00+02:00", False),
        ("2025-01-10T07:00:00-05:00", True),
        ("10 January 2025", True),
        (date(2025, 1, 10), True),
        (datetime(2025, 1, 10, 11), False),
    ],
)
def test_ways_to_write_a_time(by_words, moment, is_found):
    assert ids(by_words.search("export", end_time=moment)) == ["january"] * is_found


def test_a_time_may_be_an_age(memory, threads_dir):
    moments = (datetime.now(UTC) - timedelta(days=days) for days in (9, 5))
    write_thread(threads_dir, "log", [{"body": "ok", "timestamp": f"{at}"} for at in moments])
    assert ids(memory.search("ok", start_time="7d")) == ["log-1"]
    assert ids(memory.search("ok", end_time="1w")) == ["log-0"]
    with pytest.raises(InputError, match="ambiguous"):
        memory.search("ok", start_time="3M")


def test_time_filters_apply_to_threads(by_words):
    assert ids(by_words.search("facilities", start_time="2025-07-05")) == ["facilities"]
    assert ids(by_words.search("facilities", start_time="2025-07-06")) == []


def test_a_branch_filter_keeps_entries_of_no_branch(memory, threads_dir):
    branches = [{"code_branch": "main"}, {"code_branch": "spike"}, {}]
    write_thread(threads_dir, "log", [{"body": "ok"} | branch for branch in branches])
    assert set(ids(memory.search("ok", code_branch="main"))) == {"log-0", "log-2"}


def test_an_unknown_topic_suggests_a_near_one(by_words, notices):
    assert ids(by_words.search("graphql", thread_topic="api-desing")) == []
    assert "api-design" in notices[0]
