"""Threadgraph beside its baselines, in one run. Linux only, for the memory figures.

python benchmarks/speed [--sizes 10000 100000] [--skip-model] [--only-search | --only-growth]
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from functools import cached_property, partial
from pathlib import Path

import baselines
import stores
from measuring import (
    PROGRAM,
    as_megabytes,
    in_a_process,
    in_turn,
    megabytes,
    print_heading,
    report,
    seconds,
)

import threadgraph
from threadgraph.daemon import control
from threadgraph.enrich.inference.local_embedder import LocalEmbedder
from threadgraph.text import passages

RUNS, LOADS = 100, 3
LONG_ENTRIES, LONG_BYTES = 500, 6600


class Store:
    """Imported, built and consolidated, each in a process of its own."""

    def __init__(self, folder, size):
        self.folder, self.size, self.name = folder, size, f"{size:,}"
        self.lines = stores.write(folder, size)
        self.memory = threadgraph.open(folder)
        self.bare_imports, self.costs = [], {"import": [], "build": [], "consolidate": []}

    def load(self):
        """Into an empty graph, so that it can be timed again."""
        self.bare_imports.append(self._bare_import())
        self.costs["import"].append(self._first_import())
        self.embed()

    def embed(self):
        self.memory.sync()
        stores.write_vectors(self.folder, self.lines)
        self.costs["build"].append(in_a_process(self.folder, "build"))

    def finish(self):
        self.costs["consolidate"].append(in_a_process(self.folder, "consolidate"))
        self.memory.sync()

    @cached_property
    def baseline(self):
        assert self.memory.stats().embeddings == self.size
        return baselines.Search(self.lines)

    def _first_import(self):
        self._start_afresh()
        with threadgraph.open(self.folder, tenant="other") as other:
            other.list()  # Starts the engine, as the baseline's is.
        return in_a_process(self.folder, "list")

    def _bare_import(self):
        self._start_afresh()
        with threadgraph.open(self.folder, tenant="other") as empty:
            return baselines.bare_import(empty, self.lines)

    def _start_afresh(self):
        self.memory.stop()
        shutil.rmtree(self.folder)
        self.lines = stores.write(self.folder, self.size)

    def why(self, number):
        assert self.memory.why(stores.cited_file(number * 7919 % self.size)).total == 20

    def say(self, number):
        body = stores.prose(random.Random(number), 600)
        self.memory.say(stores.topic(number * 7919 % self.size), title="More", body=body)


def bulk_work(small, large):
    for store in [small, large] * LOADS:
        store.load()
    for store in (small, large):
        store.finish()
        imports = [time for time, _ in store.costs["import"]]
        report(f"First import, {store.name}", imports, "bare UNWIND", store.bare_imports, 3)
    baseline, growth = f"at {small.name}", 1.2 * large.size / small.size
    for verb in large.costs:
        (time, memory), (small_time, small_memory) = (
            zip(*store.costs[verb], strict=True) for store in (large, small)
        )
        name = f"{verb}, {large.name}"
        report(name, time, baseline, small_time, growth)
        report(f"{name}, memory", memory, baseline, small_memory, growth, show=as_megabytes)


def without_an_index(store, query):
    store.memory.close()
    shutil.rmtree(store.folder / ".threadgraph/cache", ignore_errors=True)
    with threadgraph.open(store.folder) as memory:
        report(f"First search with no index, {store.name}", [seconds(memory.search, query)])


def searches(store):
    queries, memory, baseline = stores.queries(RUNS), store.memory, store.baseline
    by_words = partial(memory.search, mode="keyword")
    without_an_index(store, queries[0])
    ours, theirs = in_turn([by_words, baseline.keyword], queries)
    report(f"Keyword search, {store.name}", ours, "FTS5", theirs, 5)
    for name, before in (("", len), (" after a write", lambda q: store.say(queries.index(q)))):
        ours, theirs = in_turn([memory.search, baseline.hybrid], queries, before=before)
        target = 2.5 if name else 3
        report(f"Hybrid search{name}, {store.name}", ours, "embedding, scan, FTS5", theirs, target)


def idle_sync(store):
    store.memory.sync()
    paths = baselines.mirror_files(store.folder)
    ours, theirs = in_turn([lambda _: store.memory.sync(), baselines.stat_all], [paths] * 30)
    report(f"Idle sync, {store.name}", ours, "stat of each file", theirs, 3)


def questions(small, large):
    def path(store, query):
        ends = random.Random(query).sample(range(store.size), 2)
        store.memory.path(*map(stores.entry_id, ends))

    def facts(store, query):
        store.memory.facts(stores.service(random.Random(query).randrange(store.size)))

    def recall(store, query):
        store.memory.recall(f"{query} redis")

    for ask in (path, facts, recall):
        actions = [partial(ask, large), partial(ask, small), large.baseline.hybrid]
        ours, at_small, hybrid = in_turn(actions, stores.queries(40))
        report(f"{ask.__name__}, {large.name}", ours, f"at {small.name}", at_small, 10)
        report(f"{ask.__name__}, {large.name}", ours, "embedding, scan, FTS5", hybrid, 20)


def writes(large, scratch):
    tiny = Store(scratch / "tiny", 1000)
    tiny.load()
    tiny.finish()
    ours, theirs = in_turn([large.say, tiny.say], range(RUNS))
    report(f"say, {large.name}", ours, "at 1,000", theirs, 1.5)
    tiny.memory.stop()


def whole_commands(store):
    """With the default settings, so the background is embedding what `say` writes."""
    environment = {k: v for k, v in os.environ.items() if k != "THREADGRAPH_BACKGROUND"}
    run = partial(subprocess.run, check=True, capture_output=True, env=environment)
    queries, body = stores.queries(40), stores.prose(random.Random(1), 600)
    commands = {
        "search": lambda number: [queries[number]],
        "list": lambda _: [],
        "read": lambda number: [stores.topic(number * 7919 % store.size)],
        "say": lambda number: [*commands["read"](number), "--title", "More", "--body", body],
    }

    def command(name, number):
        run([PROGRAM, name, *commands[name](number), "--threads-dir", store.folder])

    for name in commands:
        actions = [partial(command, name), lambda _: run([sys.executable, "-c", "pass"])]
        ours, theirs = in_turn(actions, range(40))
        report(f"`threadgraph {name}`, {store.name}", ours, "`python -c pass`", theirs, 5)
    report(f"Warm processes, {store.name}", [megabytes(store.folder)], show=as_megabytes)
    control.stop(store.folder / ".threadgraph")
    report(f"`threadgraph list` after idling, {store.name}", [seconds(command, "list", 0)])
    control.stop(store.folder / ".threadgraph")


def with_the_model(size, scratch):
    with threadgraph.open(scratch / "model") as memory:
        stores.write(memory.threads_dir, size)
        full, later = seconds(memory.build), []
        for turn in range(5):
            for number in range(8):
                body = stores.prose(random.Random(f"{turn} {number}"), 600)
                memory.say(f"topic-{number % 2}", title="More", body=body)
            later.append(seconds(memory.build))
        report(f"build after 8 new entries, {size:,}", later, "a full build", [full], 0.01)
        memory.stop()
    with threadgraph.open(scratch / "long") as memory:
        lines = stores.write(memory.threads_dir, LONG_ENTRIES, LONG_BYTES)
        memory.build(skip_embeddings=True)
        texts = [text for e in lines for text in passages.to_embed(e["title"], e["body"])]
        ours, theirs = [seconds(memory.build)], [baselines.bare_embedding(texts)]
        report(f"Embedding {LONG_ENTRIES} long entries", ours, "onnxruntime alone", theirs, 1.2)
        (ours,) = in_turn([memory.search], stores.queries(RUNS))
        report(f"Hybrid search, {LONG_ENTRIES} long entries", ours)
        memory.stop()


def only_search(small, large):
    for store in (large, small):
        store.embed()
        searches(store)
        store.memory.build()
        store.memory.stop()
    whole_commands(small)


def growth(small, large):
    """Each step once, for sizes too large to repeat."""
    for verb in ("list", "build", "search"):
        for store in (small, large):
            if verb == "build":
                stores.write_vectors(store.folder, store.lines)
            store.costs[verb] = in_a_process(store.folder, verb)
        name = {"list": "import", "search": "indexing"}.get(verb, verb) + f", {large.name}"
        for at, show in enumerate((None, as_megabytes)):
            ours, theirs = [large.costs[verb][at]], [small.costs[verb][at]]
            report(name, ours, f"at {small.name}", theirs, 1.2 * large.size / small.size, show=show)
    for store in (small, large):
        store.memory.search("warm")
    ours, theirs = in_turn([large.memory.search, large.baseline.hybrid], stores.queries(40))
    report(f"Hybrid search, {large.name}", ours, "embedding, scan, FTS5", theirs, 2)
    for verb in (Store.why, Store.say):
        ours, theirs = in_turn([partial(verb, large), partial(verb, small)], range(RUNS))
        report(f"{verb.__name__}, {large.name}", ours, f"at {small.name}", theirs, 2)
    small.memory.stop()
    whole_commands(large)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--skip-model", action="store_true", help="leave out the real embedding")
    parser.add_argument("--only-search", action="store_true", help="searches and whole commands")
    parser.add_argument("--only-growth", action="store_true", help="one size against the other")
    options = parser.parse_args()
    os.environ.pop("THREADGRAPH_URL", None)
    os.environ["THREADGRAPH_BACKGROUND"] = "off"
    LocalEmbedder(None).fetch(progress=False)
    print_heading()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        small, large = (Store(scratch / str(size), size) for size in options.sizes)
        if options.only_search or options.only_growth:
            (only_search if options.only_search else growth)(small, large)
            return
        bulk_work(small, large)
        for store in (small, large):
            searches(store)
            idle_sync(store)
        questions(small, large)
        writes(large, scratch)
        for store in (large, small):
            store.memory.build()
        large.memory.stop()
        report(f"list after idling, {large.name}", in_a_process(large.folder, "list")[:1])
        large.memory.stop()
        whole_commands(small)
        if not options.skip_model:
            with_the_model(small.size, scratch)


main()
