"""What each operation is compared with."""

import os
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import stores

from threadgraph.enrich.inference.local_embedder import LocalEmbedder
from threadgraph.values.batching import batches

_TOP_TEN = "SELECT rowid, title, body FROM docs WHERE docs MATCH ? ORDER BY bm25(docs) LIMIT 10"
_CREATE_THREADS = "UNWIND $rows AS key CREATE (:Thread {key: key, revision: 1})"
_CREATE_ENTRIES = """UNWIND $rows AS row MATCH (t:Thread {key: row.thread_topic})
    CREATE (t)-[:CONTAINS]->(e:Entry) SET e = row, e.key = row.entry_id, e.revision = 1"""
_CREATE_EDGES = """UNWIND $rows AS row MATCH (a:Entry {key: row[0]}) MATCH (b:Entry {key: row[1]})
    CREATE (a)-[:%s]->(b)"""


class Search:
    def __init__(self, lines):
        self._database = sqlite3.connect(":memory:")
        self._database.execute("CREATE VIRTUAL TABLE docs USING fts5(title, body, tokenize=porter)")
        self._database.executemany("INSERT INTO docs VALUES (:title, :body)", lines)
        shape = len(lines), stores.DIMENSIONS
        self._vectors = np.random.default_rng(1).standard_normal(shape, np.float32)
        self._embedder = LocalEmbedder(None)

    def keyword(self, query):
        return self._database.execute(
            _TOP_TEN, [" OR ".join(f'"{w}"' for w in query.split())]
        ).fetchall()

    def hybrid(self, query):
        scores = self._vectors @ self._embedder.embed([query])[0]
        return np.argpartition(-scores, 10)[:10], self.keyword(query)


def bare_import(memory, lines):
    """Seconds to send ready-made nodes and edges to an empty graph that has our indexes."""
    memory.list()
    graph = memory._workspace.graph
    chain = [
        [earlier["entry_id"], later["entry_id"]]
        for earlier, later in pairwise(lines)
        if later["index"]
    ]
    cited = ((line, re.match(r"See (01\w+)", line["body"])) for line in lines)
    work = {
        _CREATE_THREADS: sorted({line["thread_topic"] for line in lines}),
        _CREATE_ENTRIES: lines,
        _CREATE_EDGES % "FOLLOWED_BY": chain,
        _CREATE_EDGES % "REFERENCES": [[line["entry_id"], to[1]] for line, to in cited if to],
    }
    started = time.perf_counter()
    for query, rows in work.items():
        for batch in batches(rows, 500):
            graph.connection.query(graph.name, query, {"rows": batch}, write=True)
    return time.perf_counter() - started


def mirror_files(folder):
    return [str(p) for p in folder.rglob("*") if p.is_file() and ".threadgraph" not in p.parts]


def stat_all(paths):
    for path in paths:
        os.stat(path)


def bare_embedding(texts):
    """Seconds that onnxruntime needs for texts that are already tokenised, using every core."""
    embedder = LocalEmbedder(None)
    encoder = embedder._encoder()
    tokens = [np.array([encoder._tokenizer.encode(text).ids], np.int64) for text in texts]
    inputs = [
        {"input_ids": t, "attention_mask": np.ones_like(t), "token_type_ids": np.zeros_like(t)}
        for t in tokens
    ]
    started = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for _ in pool.map(lambda given: encoder._session.run(None, given), inputs):
            pass
    return time.perf_counter() - started
