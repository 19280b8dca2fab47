"""Scores search and recall, with their default settings. See docs/reference/quality.md.

python benchmarks/quality.py DATA_FOLDER [--stores FOLDER] [--only SET] [--baselines]
python benchmarks/quality.py --store THREADS_FOLDER --questions FILE
"""

import argparse
import json
import math
import os
import random
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import question_sets
import Stemmer
from question_sets import Collection, Query

import threadgraph
from threadgraph.text import terms

LIMIT, BUDGET, OFF_TOPIC = 10, 1000, 30


class Bm25:
    """The baseline: stemmed words without stop words, k1 = 1.2, b = 0.75."""

    def __init__(self, entries: list[dict[str, str]]) -> None:
        self._entries, self._stemmer = entries, Stemmer.Stemmer("english")
        self._postings: dict[str, dict[int, int]] = defaultdict(dict)
        self._lengths = []
        for at, entry in enumerate(entries):
            stems = self._stems(f"{entry['title']} {entry['body']}")
            self._lengths.append(len(stems))
            for stem, count in Counter(stems).items():
                self._postings[stem][at] = count

    def search(self, query: Query) -> list[str]:
        scores: dict[int, float] = defaultdict(float)
        usual = mean(self._lengths)
        for stem in dict.fromkeys(self._stems(query.text)):
            having = self._postings[stem]
            rarity = math.log(1 + (len(self._entries) - len(having) + 0.5) / (len(having) + 0.5))
            for at, count in having.items():
                scores[at] += rarity * count / (count + 0.3 + 0.9 * self._lengths[at] / usual)
        best = (self._entries[at] for at in sorted(scores, key=lambda at: -scores[at]))
        return [
            entry["entry_id"]
            for entry in best
            if not query.end_time or datetime.fromisoformat(entry["timestamp"]) <= query.end_time
        ][:LIMIT]

    def _stems(self, text: str) -> list[str]:
        words = re.findall(r"[^\W_]+", text.lower())
        return self._stemmer.stemWords([word for word in words if word not in terms.STOP_WORDS])


def ask(memory, query):
    hits = memory.search(query.text, end_time=query.end_time, limit=LIMIT).results
    return [hit.node_id for hit in hits]


def score_set(name, collections, stores, off_topic, *, baselines):
    label, measure = question_sets.MEASURES[name]
    scores, chance = defaultdict(list), random.Random(1)
    for collection in collections:
        with question_sets.opened(collection, stores) as memory:
            for query in collection.queries:
                found, recalled = ask(memory, query), memory.recall(query.text, budget=BUDGET)
                scores[label].append(measure(query, found))
                scores["silent"].append(not recalled.items)
                if query.current:
                    first = next((each for each in found if each in query.relevant), None)
                    scores["update first"].append(first in query.current)
                if query.figures:
                    # Ids and dates have digits too.
                    shown = " ".join(item.text for item in recalled.items)
                    scores["figure shown"].append(all(each in shown for each in query.figures))
            for query in chance.sample(off_topic, OFF_TOPIC) if name == "beam" else ():
                scores["silent off topic"].append(not memory.recall(query.text).items)
            if baselines:
                bm25 = Bm25(collection.entries)
                scores["BM25"] += [measure(e, bm25.search(e)) for e in collection.queries]
                with (
                    patch.dict(os.environ, THREADGRAPH_EMBEDDINGS="off"),
                    threadgraph.open(memory.threads_dir) as plain,
                ):
                    scores["no model"] += [measure(e, ask(plain, e)) for e in collection.queries]
    print(
        f"{name}: "
        + ", ".join(f"{key} {mean(each):.3f} ({len(each)})" for key, each in scores.items()),
        flush=True,
    )


def score_questions(store, questions, stores):
    lines = [json.loads(line) for line in questions.read_text("utf-8-sig").splitlines() if line]
    if not (copy := stores / "own").exists():
        left_out = shutil.ignore_patterns(".threadgraph", ".git")
        shutil.copytree(store, copy, ignore=left_out, copy_function=shutil.copyfile)
        for path in [copy, *copy.rglob("*/")]:
            path.chmod(0o700)  # The original may be read-only.
    with question_sets.opened(Collection("own"), stores) as memory:
        queries = [Query(line["question"], set(line["answers"])) for line in lines]
        ranks = [question_sets.reciprocal_rank(each, ask(memory, each)) for each in queries]
        silent = sum(not memory.recall(each.text).items for each in queries)
    top = sum(rank >= 1 / 3 for rank in ranks)
    print(f"top three {top} of {len(ranks)}, MRR {mean(ranks):.3f}, silent {silent}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="has questions/, locomo/ and gitbugs/")
    parser.add_argument(
        "--stores", type=Path, help="keep the embedded stores here, for another run"
    )
    parser.add_argument("--only", choices=question_sets.MEASURES)
    parser.add_argument("--baselines", action="store_true", help="also BM25, and with no model")
    parser.add_argument("--store", type=Path, help="a threads folder, which is copied")
    parser.add_argument("--questions", type=Path, help="JSONL: question, answers (entry ids)")
    given = parser.parse_args()
    if bool(given.store) != bool(given.questions) or not (given.data or given.store):
        parser.error("Give a data folder, or both --store and --questions.")
    os.environ["THREADGRAPH_BACKGROUND"] = "off"
    with tempfile.TemporaryDirectory() as scratch:
        stores = given.stores or Path(scratch)
        if given.store:
            score_questions(given.store, given.questions, stores)
        if given.data:
            sets = question_sets.read_all(given.data) | {"updates": [question_sets.read_updates()]}
            off_topic = [
                q for each in sets["meetings"] for q in each.queries if q.kind == "product"
            ]
            for name in sets:
                if given.only in (None, name):
                    score_set(name, sets[name], stores, off_topic, baselines=given.baselines)


if __name__ == "__main__":
    main()
