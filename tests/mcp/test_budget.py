"""Long results come within a budget, and following their advice gets every word."""

import json
import re

from tests import stores
from threadgraph.mcp.pages import MOST_BUDGET, USUAL_BUDGET
from threadgraph.results.recall_format import count_tokens

_REST = re.compile(r"\n\n\[This entry is cut short.* entry_id=(\S+) and offset=(\d+)\..*\]\Z")


def test_a_long_thread_and_long_lists_come_in_pages(agent, threads_dir):
    stores.write_thread(
        threads_dir, "long", [f"Item{n} uses Redis. See `app.py`. Mark{n}x." for n in range(120)]
    )
    for number in range(25):
        stores.write_thread(threads_dir, f"short-{number}", ["Brief."])
    agent("consolidate")
    marks = [str(number) for number in range(120)]
    for tool, arguments, pattern, expected in [
        ("read", {"topic": "long", "from_entry": 0}, r"Mark(\d+)x", marks),
        ("read", {"topic": "long", "format": "json"}, r"Mark(\d+)x", marks),
        ("why", {"file": "app.py"}, r"entry_id long-(\d+)", marks),
        ("search", {"query": "redis", "limit": 99}, r"entry_id long-(\d+)", marks),
        ("facts", {}, r"- Item(\d+) uses", marks),
        ("cypher", {"query": "MATCH (e:Entry) RETURN e.body"}, r"Mark(\d+)x", marks),
        ("list", {"budget": 500}, r"- short-(\d+):", marks[:25]),
        ("inbox", {"agent": "codex", "budget": 500}, r"- short-(\d+):", marks[:25]),
    ]:
        arguments = {"budget": 2000} | arguments
        pages = agent.pages(tool, **arguments)
        assert len(pages) > 1
        assert max(map(count_tokens, pages)) <= arguments["budget"]
        assert sorted(re.findall(pattern, "".join(pages)), key=int) == expected
    assert "none from offset 500" in agent("read", topic="long", offset=500)


def test_a_huge_entry_comes_in_parts_that_join_up(agent, memory):
    body = "".join(f"Line {n}: 日本語 and more.\r\n" for n in range(2500))
    memory.say("huge", body=body)
    memory.say("huge", body="The end.")

    first, second = agent.pages("read", topic="huge")
    assert second.endswith("The end.")
    page, joined = first.split("\n\n", 1)[1], ""
    assert count_tokens(first) <= USUAL_BUDGET
    while rest := _REST.search(page):
        joined += page[: rest.start()].split("\n\n", 1)[1]
        page = agent("read_entry", entry_id=rest[1], offset=int(rest[2]), budget=10**9)
        assert count_tokens(page) <= MOST_BUDGET
    # A text result has no control characters, so CRLF arrives as LF.
    assert joined + page.split("\n\n", 1)[1] == body.replace("\r\n", "\n")

    as_json = agent.json("read", topic="huge")
    assert f"offset={len(as_json['entries'][0]['body'])}." in as_json["more"]


def test_one_huge_row_is_cut_and_says_so(agent):
    for query in (
        "RETURN range(1, 50000), 7",
        "RETURN reduce(s = 'ab', n IN range(1, 16) | s + s), 7",
    ):
        page = agent("cypher", query=query, format="json")
        assert count_tokens(page) <= USUAL_BUDGET
        assert json.loads(page)["rows"][0][1] == 7
        assert "cut short" in json.loads(page)["more"]
