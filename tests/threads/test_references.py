"""A mention of another thread or entry becomes an edge."""

import shutil
import uuid

import pytest

from tests.stores import read_jsonl, thread_folder
from threadgraph import InputError
from threadgraph.decision_rules import mentions

ENTRY = "01KPQN5GTGGEY0RC1AJ4G7SGPM"


def edges(memory):
    query = "MATCH (e:Entry)-[r:REFERENCES|SUPERSEDES]->(x) RETURN e.body, type(r), x.id, r.mention"
    return sorted(map(tuple, memory.cypher(query).rows))


def targets(text):
    return {pointer.target for pointer in mentions.references_in(text)}


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("See thread:api.", "thread:api"),
        ("See [the plan](../api.md#top).", "thread:api"),
        ("See `authentication`.", "thread:authentication"),
        ("See [[api]] and more.", "thread:api"),
        ("See [[Auth Redesign|the redesign]].", "thread:auth-redesign"),
        ("Use the JWT approach from auth-redesign thread.", "thread:auth-redesign"),
        ("As agreed in Auth-Redesign, we rotate keys.", "thread:auth-redesign"),
        ("As the auth redesign thread says.", "thread:auth-redesign"),
        ("As the api thread says.", "thread:api"),
        ("It is settled in thread api.", "thread:api"),
        (f"Follows {ENTRY}.", f"entry:{ENTRY}"),
        (f"Follows [[{ENTRY.lower()}]].", f"entry:{ENTRY}"),
    ],
)
def test_a_mention_is_found(text, target):
    assert target in targets(text)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("The api is slow, and the `api` package is large.", "thread:api"),
        ("The api thread-pool is full.", "thread:api"),
        ("See pre-auth-redesign-notes.", "thread:auth-redesign"),
        ("See [it](https://example.invalid/api.md).", "thread:api"),
    ],
)
def test_a_mere_use_of_the_word_is_no_mention(text, target):
    assert target not in targets(text)


@pytest.mark.parametrize(
    "text",
    [
        "Write `Supersedes [[d1]]` to retire it.",
        "Run this:\r\n\r\n    if [[ d1 ]]; then cat [x](d1.md); fi\r\n",
        "- Run this:\n\n\t\tSupersedes [[d1]].",
        "```sh\nif [[ d1 ]]; then cat [x](d1.md); fi\nSupersedes [[d1]].\n```",
        "~~~\nrows[[d1]]\n~~~",
    ],
)
def test_link_syntax_in_code_is_text(text):
    assert not targets(text) & {"entry:d1", "thread:d1"}


def test_a_link_in_an_indented_item_is_no_code():
    assert "thread:api" in targets("- Steps\n\n    - Read [[api]].")


@pytest.mark.parametrize("link", ["[[notes/api]]", "[[api.md]]", "[[notes/api#Top|the plan]]"])
def test_a_wiki_link_may_be_a_path(link):
    assert "thread:api" in targets(f"See {link}.")


def test_an_edge_appears_when_its_target_arrives(memory, threads_dir):
    body = f"First. Use the JWT approach from auth-redesign thread. Supersedes {ENTRY}."
    memory.say("api", body=body)
    assert edges(memory) == []
    memory.say("auth-redesign", body="In auth-redesign we use JWT.", entry_id=ENTRY)
    assert edges(memory) == [
        (body, "REFERENCES", f"entry:{ENTRY}", f"Supersedes {ENTRY}"),
        (
            body,
            "REFERENCES",
            "thread:auth-redesign",
            "Use the JWT approach from auth-redesign thread",
        ),
        (body, "SUPERSEDES", f"entry:{ENTRY}", f"Supersedes {ENTRY}"),
    ]
    memory.sync()
    written = read_jsonl(thread_folder(threads_dir, "api") / "edges.jsonl")
    assert [edge["type"] for edge in written if "mention" in edge].count("references") == 2


def test_link_records_a_relation_and_refuses_a_circle(memory):
    old, middle, new = (memory.say("api", body=body).entry_id for body in ("old", "middle", "new"))
    memory.link(middle, "supersedes", old)
    memory.link(new, "Supersedes", middle)
    memory.link(new, "supersedes", middle)
    assert [edge[:3] for edge in edges(memory)] == [
        ("middle", "SUPERSEDES", f"entry:{old}"),
        ("new", "SUPERSEDES", f"entry:{middle}"),
    ]
    assert memory.read_entry(old.lower()).superseded_by == [middle]
    for wrong in ((old, "supersedes", new), (old, "supersedes", old), (old, "likes", new)):
        with pytest.raises(InputError):
            memory.link(*wrong)


@pytest.mark.parametrize(
    ("text", "is_meant"),
    [
        ("Supersedes [[d1]].", True),
        ("- **Supersedes:** [[d1]]", True),
        ("Is it too slow? Yes. This decision supersedes [[d1]]. Any doubts?", True),
        ("Redis is not durable, so this supersedes [[d1]].", True),
        ("Do not use Redis (supersedes [[d1]])", True),
        ("```\ncode\n```\nWe use `pg`, which supersedes [[d1]]; ask if in doubt.", True),
        ("Should we write something that supersedes [[d1]]?", False),
        ("Nothing here supersedes [[d1]].", False),
        ("If approved, this supersedes [[d1]].", False),
        ("This supersedes [[d1]] once it ships.", False),
        ("> Supersedes [[d1]].", False),
        ("[[d2]] supersedes [[d1]].", False),
    ],
)
def test_only_an_entry_s_own_assertion_supersedes(text, is_meant):
    relations = {p.relation for p in mentions.references_in(text) if p.target == "entry:d1"}
    assert relations == ({"references", "supersedes"} if is_meant else {"references"})


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("Supersedes d1 and `d2`.", ["d1", "d2"]),
        ("Supersedes entry:d1, the first plan.", ["d1"]),
        (f"Plan v2 supersedes {uuid.UUID(int=0xA1)}.", [str(uuid.UUID(int=0xA1))]),
        ("This supersedes 3 drafts.", []),
        ("This supersedes everything.", []),
    ],
)
def test_a_caller_s_own_id_needs_no_brackets_to_be_superseded(text, targets):
    found = [p.target for p in mentions.references_in(text) if p.relation == "supersedes"]
    assert found == [f"entry:{target}" for target in targets]


@pytest.mark.parametrize("body", ["Supersedes [[old]].", "Linked."])
def test_a_link_can_be_taken_back_and_made_again(memory, threads_dir, body):
    memory.say("api", body="We use Redis.", entry_id="old")
    memory.say("api", body=body, entry_id="new")
    if body == "Linked.":
        with pytest.raises(InputError, match="no link"):
            memory.link("new", "supersedes", "old", undo=True)
        memory.link("new", "supersedes", "old")
    stale = (edges_file := thread_folder(threads_dir, "api") / "edges.jsonl").read_bytes()
    for _ in range(2):
        memory.link("new", "supersedes", "old", undo=True)
    assert b"supersedes" not in edges_file.read_bytes()
    assert [hit.node_id for hit in memory.search("redis", mode="keyword").results] == ["old"]

    edges_file.write_bytes(stale)
    memory.stop()
    shutil.rmtree(threads_dir / ".threadgraph")
    assert memory.sync().set_aside == []
    assert memory.read_entry("old").superseded_by == []
    memory.link("new", "supersedes", "old")
    assert memory.read_entry("old").superseded_by == ["new"]
