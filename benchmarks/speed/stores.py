"""Seeded stores, as Watercooler would have written them."""

import itertools
import json
import random
from functools import cache
from importlib.resources import files

import numpy as np

from threadgraph.domain import records
from threadgraph.enrich import packed_vectors
from threadgraph.enrich.inference.local_embedder import LocalEmbedder
from threadgraph.text import passages
from threadgraph.values import ids, times

THREAD_LENGTH = 100
DIMENSIONS = 384
_START = times.parse("2026-01-01T00:00:00Z")
_PRODUCTS = "Redis Postgres Kafka SQLite Nginx GraphQL Envoy Vault Consul Memcached".split()


@cache
def vocabulary():
    """English words, commonest first, and their summed frequencies. TextBlob ships the list."""
    rows = (files("textblob") / "en/en-spelling.txt").read_text().splitlines()
    counted = [row.split() for row in rows if not row.startswith(";")]
    counted.sort(key=lambda pair: -int(pair[1]))
    return [word for word, _ in counted], list(itertools.accumulate(int(n) for _, n in counted))


def words(chance, count):
    known, frequencies = vocabulary()
    return " ".join(chance.choices(known, cum_weights=frequencies, k=count))


def prose(chance, size):
    text = ""
    while len(text) < size:
        text += words(chance, 14).capitalize() + chance.choice([". ", ". ", ". ", ".\n\n"])
    return text[:size].rpartition(" ")[0] + "."


def queries(count):
    """Three words each, from the 100th to the 5,000th commonest."""
    chance = random.Random(2)
    return [" ".join(chance.sample(vocabulary()[0][100:5000], 3)) for _ in range(count)]


def topic(number):
    return f"topic-{number // THREAD_LENGTH}"


def entry_id(number):
    return ids.stable_id(_START + number * 60 * times.SECOND, number)


def service(number):
    """A name that about twenty entries make a statement about."""
    return f"Svc{number // THREAD_LENGTH} gateway"


def cited_file(number):
    """Twenty entries cite each."""
    return f"src/part{number // 1000}.py"


def entry_lines(count, body_bytes):
    """Every third entry refers to an earlier one, every fifth states a fact, some cite a file."""
    chance = random.Random(1)
    for number in range(count):
        lead = ""
        if number % 3 == 2:
            lead += f"See {entry_id(chance.randrange(number))}. "
        if number % 5 == 0:
            lead += f"The {service(chance.randrange(count))} uses {chance.choice(_PRODUCTS)}. "
        if number % 50 == 1:
            lead += f"It is in `{cited_file(number)}`. "
        yield records.make_entry(
            entry_id(number),
            topic(number),
            number % THREAD_LENGTH,
            times.to_text(_START + number * 60 * times.SECOND),
            agent=chance.choice(["Codex (dev)", "Claude (dev)"]),
            role=chance.choice(["planner", "critic", "implementer"]),
            entry_type=chance.choice(["Note", "Note", "Plan", "Decision"]),
            title=words(chance, 5),
            body=lead + prose(chance, body_bytes - len(lead)),
        ).line


def write(folder, count, body_bytes=600):
    lines = list(entry_lines(count, body_bytes))
    for name, group in itertools.groupby(lines, lambda line: line["thread_topic"]):
        _write_thread(folder, name, list(group))
    return lines


def write_vectors(folder, lines):
    """Random vectors in the cache that `build` reads, so that it need not run the model."""
    chance, model = np.random.default_rng(1), f"{LocalEmbedder(None).name}#{passages.VERSION}#"
    with open(folder / "graph/baseline/search-index.jsonl", "w") as file:
        for line in lines:
            shape = len(passages.split(line["body"])), DIMENSIONS
            cached = {
                "entry_id": line["entry_id"],
                "model": model,
                "wording": ids.content_hash(line["title"], line["body"]),
                "vectors": packed_vectors.pack(chance.standard_normal(shape, np.float32)),
                "embedding": [],
            }
            print(records.encode(cached), file=file)


def _write_thread(folder, name, lines):
    data = folder / "graph/baseline/threads" / name
    data.mkdir(parents=True)
    meta = {"id": f"thread:{name}", "type": "thread", "topic": name, "title": lines[0]["title"]}
    meta |= {"status": "OPEN", "ball": "codex", "last_updated": lines[-1]["timestamp"]}
    edges = [{"source": meta["id"], "target": line["id"], "type": "contains"} for line in lines]
    edges += [
        {"source": earlier["id"], "target": later["id"], "type": "followed_by"}
        for earlier, later in itertools.pairwise(lines)
    ]
    (data / "meta.json").write_text(json.dumps(meta, indent=2))
    for file, rows in (("entries.jsonl", lines), ("edges.jsonl", edges)):
        (data / file).write_text("".join(records.encode(row) + "\n" for row in rows))
    page = f"# {name} — Thread\nStatus: OPEN\nBall: codex\nTopic: {name}\n"
    page += f"Created: {lines[0]['timestamp']}\n"
    shown = "\n---\nEntry: {agent} {timestamp}\nRole: {role}\nType: {entry_type}\nTitle: {title}\n"
    shown += "\n{body}\n\n<!-- Entry-ID: {entry_id} -->\n"
    (folder / f"{name}.md").write_text(page + "".join(shown.format(**line) for line in lines))
