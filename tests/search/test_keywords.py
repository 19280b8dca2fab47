import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.search.conftest import ids
from tests.stores import write_thread
from threadgraph import InputError, LimitError

MODES = ("keyword", "hybrid", "semantic")
AWKWARD = [
    *r"""C++ a:b @alice auth-redesign " "" "unclosed _ __ C:\repo\main.py a/b `cache` ??? * -x
    $since (a|b) \ ' % ~the =x 2025-13-45 İ""".split(),
    "",
    " \n",
    "the and of",
    '"the" "???"',
    "how many",
    "what did Alice and Bob say on 31 February 2025?",
    " ".join(f"word{number}" for number in range(200)),
    "x" * 10_000,
]


@pytest.mark.parametrize("mode", MODES)
def test_no_search_text_raises(by_meaning, mode):
    for query in AWKWARD:
        found = by_meaning.search(query, mode=mode, explain=True)
        assert found.total == len(found.results) <= 10


@settings(max_examples=120)
@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=40))
def test_no_unicode_raises(by_words, text):
    assert by_words.search(f'{text} Bob "{text}"').total <= 10
    assert by_words.search(text, mode="keyword").total <= 10


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Why did we pick GraphQL?", "graphql"),
        ("cafe", "aside"),
        ("CAFÉ", "aside"),
        ("用户身份", "chinese"),
        ("evaluating", "compare"),
        ("what breaks at midnight", "warm"),
        ("C++", "symbols"),
        (r"C:\repo\tool.py", "symbols"),
        ("main.py", "camel"),
        ("getusername", "camel"),
        ("`getUserName`", "camel"),
        ("who renamed getUserName?", "camel"),
        (" ".join(f"word{number}" for number in range(199)) + " locksmith", "lock"),
    ],
    ids=lambda value: value[:30],
)
def test_what_comes_first(by_words, mode, query, first):
    assert ids(by_words.search(query, mode=mode))[0] == first


def test_a_part_finds_an_identifier(by_words):
    assert set(ids(by_words.search("user", mode="keyword"))) == {"camel", "parts"}


def test_an_irregular_verb_finds_its_other_forms(by_words):
    assert set(ids(by_words.search("broken", mode="keyword"))) == {"warm", "apart"}


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
def test_an_identifier_matches_exactly_but_in_any_case(by_meaning, mode):
    assert ids(by_meaning.search("getUserName", mode=mode)) == ["camel"]
    assert set(ids(by_meaning.search("GraphQL", mode=mode))) == {"compare", "graphql", "lower"}


@pytest.mark.parametrize("mode", MODES)
def test_a_quoted_phrase_matches_exactly(by_meaning, mode):
    assert ids(by_meaning.search('"cache warming"', mode=mode)) == ["warm"]
    assert ids(by_meaning.search("where is the “GraphQL gateway”?", mode=mode)) == ["lower"]
    assert ids(by_meaning.search('"warming cache"', mode=mode)) == []


def test_a_phrase_that_is_nowhere_does_not_sink_a_longer_question(by_words, notices):
    query = 'why did "warming cache" fail at midnight?'
    assert ids(by_words.search(query, mode="keyword")) == []
    assert ids(by_words.search(query))[0] == "warm"
    assert "without the quotes" in notices[0]


def test_a_hit_names_the_fields_that_matched(by_words):
    hits = {hit.node_id: hit for hit in by_words.search("graphql", mode="keyword").results}
    assert {"title", "body"} <= set(hits["graphql"].matched_fields)
    assert "title" not in hits["lower"].matched_fields


def test_a_thread_is_returned_only_without_its_entries(by_words):
    assert [(hit.node_type, hit.node_id) for hit in by_words.search("facilities").results] == [
        ("thread", "facilities")
    ]
    assert ids(by_words.search("facilities locksmith", mode="keyword")) == ["lock"]
    assert ids(by_words.search("facilities", agent="Bob")) == []


def test_an_imported_summary_is_searched(memory, threads_dir):
    write_thread(threads_dir, "one", [{"body": "See the diff.", "summary": "Adopts zstandard."}])
    write_thread(threads_dir, "two", ["See the log."], summary="Covers the outage.")
    assert memory.search("zstandard").results[0].matched_fields == ["summary"]
    assert ids(memory.search("outage")) == ["two"]


def test_awkward_tenants_and_topics_are_found(open_memory):
    for name in ("my-group", "main", "_", "0b9c2f1e-7c1d-4b8e-9f55-3d2a6c1e8a47"):
        memory = open_memory(tenant=name)
        written = memory.say(name, body="The quota is raised.")
        assert ids(memory.search("quota")) == [written.entry_id]
        assert ids(memory.search("quota", thread_topic=name)) == [written.entry_id]


def test_an_empty_store_finds_nothing(memory):
    assert [memory.search("anything at all", mode=mode).total for mode in MODES] == [0, 0, 0]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"query": "x" * 10_001}, LimitError, "10,000"),
        ({"query": "a\0b"}, InputError, "NUL"),
        ({"query": "a", "mode": "fuzzy"}, InputError, "keyword, semantic or hybrid"),
        ({"query": "a", "limit": -1}, InputError, "limit"),
        ({"query": "a", "similar_to": "warm"}, InputError, "not both"),
        ({"start_time": "01/02/2025"}, InputError, "ambiguous"),
        ({"start_time": "2025-02-01", "end_time": "2025-01-01"}, InputError, "Swap"),
    ],
)
def test_bad_input_is_refused_by_name(by_words, options, error, words):
    with pytest.raises(error, match=words):
        by_words.search(**options)
