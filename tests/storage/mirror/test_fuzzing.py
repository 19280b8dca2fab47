"""Mangled files never crash the readers, and each word ends in a record or is set aside.

`make test-long` sets THREADGRAPH_TEST_LONG, for many more files.
"""

import json
import random
import re

import pytest

from tests.conftest import LONG
from tests.stores import entry_line
from tests.texts import LOOK_ALIKES, ODDITIES
from threadgraph.domain import fold, lines, records
from threadgraph.domain.routes import Routes
from threadgraph.storage.falkordb import changes
from threadgraph.storage.falkordb.logs import StoredLog
from threadgraph.storage.mirror import jsonl, markdown_render, meta, snapshot
from threadgraph.storage.mirror.layout import LogFiles
from threadgraph.storage.sync.thread_plan import plan_ingest

ROUNDS = 5000 if LONG else 300
KNOWN = [
    records.make_event("start", "state", "api", 1, set={"title": "The API", "status": "OPEN"}),
    *(lines.entry_record(entry_line("api", n, f"Body {n}.\n\nMore."), "api") for n in range(3)),
]
STATE = fold.fold("api", KNOWN)
OURS = markdown_render.render(STATE)
SEEDS = {
    "ours.md": OURS,
    "foreign.md": re.sub(rb"<!-- threadgraph.*\n", b"", OURS),
    "without-ids.md": re.sub(rb"<!--.*\n", b"", OURS),
    "entries.jsonl": jsonl.render(record.line for record in KNOWN[1:]),
    "events.jsonl": jsonl.render([KNOWN[0].line]),
    "meta.json": meta.render(STATE),
}
# Nobody's words: a conflict marker's label, a stamp, an id, the tail of a time, and
# values that meta.json derives.
BOOKKEEPING = re.compile(
    rb'(?m)^[<>|]{7} .*|<!-- (?:threadgraph: \w+ records,|Entry-ID:) +\S+ +-->|"id":"[^"]*"'
    rb"|\.\d{6} ?w\dq"
)
DERIVED = re.compile(rb'"(?:%s)":.*' % "|".join(meta.DERIVED_KEYS).encode())
JUNK = [
    *(f"\n{line}\n".encode() for line in LOOK_ALIKES),
    *(piece.encode() for piece in ODDITIES),
    *(b"\xff", b"\xc3", b"\x00", b"{", b"}", b"[", b",", b":", b"null", b"1e999", b"\\ud800"),
]
VALUES = [None, True, -1, 2**70, 1.5, "", " ", [], ["x"], {}, {"a": None}, "9999-12-31", "\ud800"]


def with_odd_value(data, chance):
    rows = data.split(b"\n")
    at = chance.randrange(len(rows))
    pairs = list(re.finditer(rb'(?<=":) ?(?:"[^"]*"|\d+)', rows[at]))
    if pairs:
        start, end = chance.choice(pairs).span()
        rows[at] = rows[at][:start] + json.dumps(chance.choice(VALUES)).encode() + rows[at][end:]
    return b"\n".join(rows)


def mangled(data, chance):
    for _ in range(chance.randrange(5)):
        at, other = sorted(chance.randrange(len(data) + 1) for _ in range(2))
        data = chance.choice(
            [
                data[:at] + chance.choice(JUNK) + data[at:],
                data[:at] + chance.choice(JUNK) + data[at:],
                data[:at] + data[at + chance.randrange(40) :],
                data[:other] + data[at:],
                data[:at],
                with_odd_value(data, chance),
            ]
        )
    for number in range(2):
        at = chance.randrange(len(data) + 1)
        data = (
            data[:at] + chance.choice([b"%s", b" %s ", b"\n%s\n"]) % (b"w%dq" % number) + data[at:]
        )
    return data


@pytest.mark.parametrize("known", [KNOWN, []], ids=["known thread", "new thread"])
@pytest.mark.parametrize("name", SEEDS)
def test_no_word_of_a_mangled_file_is_lost(tmp_path, name, known):
    path = tmp_path / name
    group = "markdown" if name.endswith(".md") else "events" if "events" in name else "data"
    for seed in range(ROUNDS):
        data = mangled(SEEDS[name], random.Random(seed))
        path.write_bytes(data)
        stored = StoredLog("api", log={record.id: record for record in known})
        read = snapshot.read_thread(LogFiles("api", **{group: [str(path)]}))
        ingest = plan_ingest(stored, read, 2 * 10**15, thorough=True)
        change = changes.plan_change(
            stored, ingest.log, ingest.state, changes.WriteContext(origin="", routes=Routes())
        )
        assert "\\u0000" not in json.dumps(change, ensure_ascii=False).encode().decode(), seed
        if ingest.state.exists:
            assert markdown_render.render(ingest.state)
            assert meta.parse("", meta.render(ingest.state), [])

        kept = jsonl.render(record.line for record in ingest.log.values())
        kept += b"".join(aside.data for aside in ingest.quarantined + ingest.displaced)
        prose = BOOKKEEPING.sub(b"", DERIVED.sub(b"", data) if name == "meta.json" else data)
        typed = re.findall(rb"w\dq", prose)
        assert [word for word in typed if word not in kept.lower()] == [], (seed, data)


def test_a_key_that_several_merges_repeated_keeps_every_value():
    data = b'{"title": "First", "title": "Middle", "title": "Last"}'
    titles = [version.values["title"] for version in meta.parse("", data, [])]
    assert titles == ["First", "Middle", "Last"]
