"""The evaluation sets as stores and questions. The data stays outside the project."""

import argparse
import contextlib
import csv
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

import threadgraph


@dataclass(frozen=True)
class Query:
    text: str
    relevant: set[str]
    end_time: datetime | None = None
    current: frozenset[str] = frozenset()
    """Those of the relevant entries that update the others."""
    figures: tuple[str, ...] = ()
    kind: str = ""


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


def read_stores(path: Path) -> Iterator[Collection]:
    for store in read_lines(path):
        found = Collection(store["store"])
        for topic, entries in store["threads"].items():
            for entry in entries:
                when = datetime.fromisoformat(entry.pop("timestamp"))
                found.add(topic, entry.pop("entry_id"), when, **entry)
        for asked in store["questions"]:
            current, figures = frozenset(asked.get("current", ())), tuple(asked.get("figures", ()))
            relevant = set(asked["answers"])
            found.queries.append(
                Query(asked["question"], relevant, None, current, figures, asked["kind"])
            )
        yield found


def read_updates() -> Collection:
    """Model-written notes. A value is stated and changed, and a third note is beside the point."""
    lines = Path(__file__).with_name("data").joinpath("updates.jsonl").read_text("utf-8")
    found, start = Collection("updates"), datetime(2026, 1, 1, tzinfo=UTC)
    for number, case in enumerate(map(json.loads, lines.splitlines())):
        for month, key in enumerate(("old", "new", "other")):
            when = start + timedelta(days=60 * month + number)
            found.add(f"{key}-{number}", f"{key}-{number}", when, body=case[key])
        new = f"new-{number}"
        found.queries.append(
            Query(case["question"], {f"old-{number}", new}, None, frozenset([new]))
        )
    return found


def read_lines(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def fitting_arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--stores", type=Path, required=True, help="where to make and keep them")
    return parser.parse_args()


def read_all(data: Path) -> dict[str, list[Collection]]:
    return {
        "beam": [*read_stores(data / "questions/beam.jsonl.gz")],
        "meetings": [*read_stores(data / "questions/qmsum.jsonl.gz")],
        "peps": [*read_stores(data / "questions/peps.jsonl.gz")],
        "locomo": [*map(read_conversation, sorted(data.glob("locomo/*.json")))],
        "bugs": [*map(read_bugs, sorted(data.glob("gitbugs/*-combined.csv")))],
    }


def write_store(collection: Collection, folder: Path) -> None:
    for entry in collection.entries:
        thread = folder / "graph" / "baseline" / "threads" / entry["thread_topic"]
        thread.mkdir(parents=True, exist_ok=True)
        with (thread / "entries.jsonl").open("a", encoding="utf-8") as file:
            print(json.dumps({"id": f"entry:{entry['entry_id']}"} | entry), file=file)


@contextlib.contextmanager
def opened(collection: Collection, stores: Path) -> Iterator[threadgraph.Memory]:
    """Its store in that folder, which is made and embedded the first time."""
    if not (folder := stores / collection.name).exists():
        write_store(collection, folder)
    with threadgraph.open(folder, code_path=folder) as memory:
        try:
            if problems := memory.build().problems:
                raise SystemExit("\n".join(problems))
            yield memory
        finally:
            memory.stop()


def recall(query: Query, found: list[str]) -> float:
    return len(query.relevant.intersection(found)) / len(query.relevant)


def share_of_ten(query: Query, found: list[str]) -> float:
    """A question with more than ten right entries can still score 1."""
    return len(query.relevant.intersection(found)) / min(len(query.relevant), 10)


def reciprocal_rank(query: Query, found: list[str]) -> float:
    return next((1 / place for place, each in enumerate(found, 1) if each in query.relevant), 0)


MEASURES = {
    "beam": ("R@10", share_of_ten),
    "meetings": ("P@10", share_of_ten),
    "peps": ("MRR", reciprocal_rank),
    "locomo": ("R@10", recall),
    "bugs": ("R@10", recall),
    "updates": ("R@10", recall),
}
