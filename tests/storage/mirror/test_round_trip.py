"""Any title and body survive the graph, the JSONL and the markdown."""

import itertools
import shutil

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.stores import read_jsonl, thread_folder
from tests.texts import hard_text
from threadgraph.domain import fold, records
from threadgraph.storage.mirror import markdown_parse, markdown_render
from threadgraph.values import limits

labels = hard_text.map(str.strip).filter(bool)
entries = st.fixed_dictionaries(
    {"title": hard_text, "body": hard_text, "role": labels, "entry_type": labels}
)


@settings(max_examples=200)
@given(st.lists(entries, min_size=1, max_size=3), labels, labels, labels)
def test_markdown_reads_back_exactly(written, agent, title, ball):
    written = [fields | {"agent": agent} for fields in written]
    made = [
        records.make_entry(f"e{at}", "api", at, "2026-03-01T10:00:00Z", **fields)
        for at, fields in enumerate(written)
    ]
    made.append(records.make_event("s", "state", "api", 0, set={"title": title, "ball": ball}))
    (document,) = markdown_parse.parse(markdown_render.render(fold.fold("api", made)).decode())
    assert [block.fields for block in document.blocks] == written
    assert [block.entry_id for block in document.blocks] == [f"e{n}" for n in range(len(written))]
    assert (document.header["title"], document.header["ball"]) == (title, ball)
    assert document.strays == []


def test_text_survives_every_form_of_the_store(open_memory, threads_dir, tmp_path, notices):
    memory, topics, written = open_memory(), itertools.cycle("abcdef"), {}

    @settings(max_examples=60)
    @given(entries.filter(lambda each: not limits.is_blank(each["title"] + each["body"])))
    def write(fields):
        entry = memory.say(next(topics), **fields)
        assert entry.model_dump(include=set(fields)) == fields
        written[entry.entry_id] = fields["title"], fields["body"]

    def held_by(store):
        pages = (store.read(thread.topic) for thread in store.list().threads)
        return {e.entry_id: (e.title, e.body) for page in pages for e in page.entries}

    write()
    lines = (read_jsonl(thread_folder(threads_dir, t) / "entries.jsonl") for t in "abcdef")
    assert {e["entry_id"]: (e["title"], e["body"]) for e in itertools.chain(*lines)} == written
    for left_out in ("*.md", "graph"):
        copy = tmp_path / f"without {left_out[-2:]}"
        shutil.copytree(threads_dir, copy, ignore=shutil.ignore_patterns(".threadgraph", left_out))
        assert held_by(open_memory(copy)) == written
    memory.stop()
    assert held_by(memory) == written
    assert notices == []
