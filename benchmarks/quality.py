"""Scores search, with its default settings, beside BM25. See docs/search.md for the method.

python benchmarks/quality.py DATA_FOLDER [--only locomo|bugs]
python benchmarks/quality.py --store THREADS_FOLDER --questions FILE [--misses]
"""

import argparse
import csv
import json
import math
import os
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import Stemmer

import threadgraph
from threadgraph.domain.text import terms

LIMIT = 10


@dataclass(frozen=True)
class Query:
    text: str
    relevant: set[str]
    end_time: datetime | None = None


@dataclass
class Collection:
    """Entries as the mirror's JSONL has them, and the queries to ask of one store of them."""

    name: str
    entries: list[dict[str, str]] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)

    def add(self, topic: str, entry_id: str, when: datetime, **fields: str) -> None:
        usual = {"agent": "Team", "role": "implementer", "entry_type": "Note", "title": ""}
        placed = {"thread_topic": topic, "entry_id": entry_id, "timestamp": when.isoformat()}
        self.entries.append(usual | placed | fields)


def read_conversation(path: Path) -> Collection:
    data = json.loads(path.read_text("utf-8"))
    chats, found = data.get("conversation", data), Collection(path.stem)
    for name, turns in chats.items():
        if session := re.fullmatch(r"session_(\d+)", name):
            start = datetime.strptime(chats[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
            for number, turn in enumerate(turns):
                found.add(
                    f"session-{session[1]}",
                    turn["dia_id"].replace(":", "-"),
                    start.replace(tzinfo=UTC) + timedelta(seconds=number),
                    agent=turn["speaker"],
                    body=f"{turn['text']} {turn.get('blip_caption', '')}".strip(),
                )
    for asked in data["qa"]:
        cited = re.findall(r"D:?(\d+):(\d+)", " ".join(asked.get("evidence", [])))
        if asked["category"] <= 4 and cited:
            relevant = {f"D{int(session)}-{int(turn)}" for session, turn in cited}
            found.queries.append(Query(asked["question"], relevant))
    return found


def read_bugs(links: Path) -> Collection:
    """The later of two duplicates asks for the earlier one, among the reports before it."""
    listed = links.with_name(links.name.replace("-combined", ""))
    reports = {row["Issue id"]: row for row in read_csv(listed)}
    created = {number: datetime.fromisoformat(row["Created"]) for number, row in reports.items()}
    found, earlier = Collection(listed.stem), defaultdict(set)
    for number, row in reports.items():
        body = row["Description"].strip() or row["Summary"]
        found.add(f"bug-{number}", number, created[number], title=row["Summary"], body=body)
    for row in read_csv(links):
        for other in re.findall(r"\d+", row["Duplicate id"]):
            if len(pair := {row["Issue id"], other} & reports.keys()) == 2:
                first, second = sorted(pair, key=created.__getitem__)
                earlier[second].add(first)
    for number, relevant in sorted(earlier.items()):
        before = created[number] - timedelta(seconds=1)
        found.queries.append(Query(reports[number]["Summary"], relevant, before))
    return found


def read_csv(path: Path) -> list[dict[str, str]]:
    csv.field_size_limit(1 << 24)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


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


def write_store(collection: Collection, folder: Path) -> None:
    for entry in collection.entries:
        thread = folder / "graph" / "baseline" / "threads" / entry["thread_topic"]
        thread.mkdir(parents=True, exist_ok=True)
        with (thread / "entries.jsonl").open("a", encoding="utf-8") as file:
            print(json.dumps({"id": f"entry:{entry['entry_id']}"} | entry), file=file)


def rankings(folder: Path, queries: list[Query]) -> Iterator[tuple[str, list[list[str]]]]:
    """Each method's first results for each query, on the store in a folder."""

    def ask(memory: threadgraph.Memory) -> list[list[str]]:
        found = (memory.search(each.text, end_time=each.end_time, limit=LIMIT) for each in queries)
        return [[hit.node_id for hit in each.results] for each in found]

    with threadgraph.open(folder) as memory:
        try:
            if problems := memory.build().problems:
                raise SystemExit("\n".join(problems))
            pages = (memory.read(thread.topic) for thread in memory.list().threads)
            baseline = Bm25([entry.model_dump() for page in pages for entry in page.entries])
            yield "BM25", [*map(baseline.search, queries)]
            with (
                patch.dict(os.environ, THREADGRAPH_EMBEDDINGS="off"),
                threadgraph.open(folder) as without_embedder,
            ):
                yield "Threadgraph, no embedder", ask(without_embedder)
            yield "Threadgraph", ask(memory)
        finally:
            memory.stop()


def recall(query: Query, found: list[str]) -> float:
    return len(query.relevant.intersection(found)) / len(query.relevant)


def reciprocal_rank(query: Query, found: list[str]) -> float:
    return next((1 / place for place, each in enumerate(found, 1) if each in query.relevant), 0)


MEASURES: dict[str, Callable[[Query, list[str]], float]] = {"R@10": recall, "MRR": reciprocal_rank}


def report(title: str, collections: list[Collection]) -> None:
    answers: dict[str, dict[str, list[tuple[Query, list[str]]]]] = defaultdict(dict)
    for collection in collections:
        with tempfile.TemporaryDirectory() as folder:
            write_store(collection, Path(folder))
            for method, found in rankings(Path(folder), collection.queries):
                answers[method][collection.name] = list(zip(collection.queries, found, strict=True))
    print(f"{title}, {sum(len(each.queries) for each in collections)} queries")
    for method, by_store in answers.items():
        pairs = [pair for each in by_store.values() for pair in each]
        line = [f"{name} {mean(of(*pair) for pair in pairs):.3f}" for name, of in MEASURES.items()]
        if len(by_store) > 1:
            line.append("R@10 by store:")
            line += [f"{name} {mean(recall(*p) for p in ps):.3f}" for name, ps in by_store.items()]
        print(f"  {method:<26}{'  '.join(line)}", flush=True)


def report_questions(store: Path, questions: Path, *, show_misses: bool) -> None:
    lines = [json.loads(line) for line in questions.read_text("utf-8-sig").splitlines() if line]
    queries = [Query(line["question"], set(line["answers"])) for line in lines]
    print(f"{questions.name}, {len(queries)} questions")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "threads"
        left_out = shutil.ignore_patterns(".threadgraph", ".git")
        shutil.copytree(store, copy, ignore=left_out, copy_function=shutil.copyfile)
        for path in [copy, *copy.rglob("*/")]:
            path.chmod(0o700)  # The original may be read-only.
        for method, found in rankings(copy, queries):
            ranks = [*map(reciprocal_rank, queries, found)]
            misses = [(q, rank) for q, rank in zip(queries, ranks, strict=True) if rank < 1 / 3]
            print(f"  {method:<26}top three {len(ranks) - len(misses)}  MRR {mean(ranks):.3f}")
            for query, rank in misses if show_misses else []:
                print(f"    {round(1 / rank) if rank else '-':>2}  {query.text}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores search beside BM25.")
    parser.add_argument("data", nargs="?", type=Path, help="a folder with locomo/ and gitbugs/")
    parser.add_argument("--only", choices=["locomo", "bugs"])
    parser.add_argument("--store", type=Path, help="a threads folder, which is copied")
    parser.add_argument("--questions", type=Path, help="JSONL: question, answers (entry ids)")
    parser.add_argument("--misses", action="store_true", help="list the questions that miss")
    given = parser.parse_args()
    if bool(given.store) != bool(given.questions) or not (given.data or given.store):
        parser.error("Give a data folder, or both --store and --questions.")
    if given.data:
        sets = {
            "locomo": ("LoCoMo", "locomo/*.json", read_conversation),
            "bugs": ("Duplicate bugs", "gitbugs/*-combined.csv", read_bugs),
        }
        for title, pattern, read in [sets[given.only]] if given.only else sets.values():
            if not (paths := sorted(given.data.glob(pattern))):
                parser.error(f"{given.data} has no {pattern}.")
            report(title, [*map(read, paths)])
    if given.store:
        report_questions(given.store, given.questions, show_misses=given.misses)


if __name__ == "__main__":
    main()
