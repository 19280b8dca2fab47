"""Many clients reading and writing through `threadgraph serve`. See docs/reference/performance.md.

python benchmarks/load.py [--clients 32] [--seconds 60] [--entries 1000]
"""

import argparse
import contextlib
import http.client
import json
import math
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import threadgraph

TOPICS = [f"topic-{number}" for number in range(50)]
MIX = {"say": 25, "search": 35, "read": 25, "list": 15}
WORDS = (
    "cache queue retry timeout deploy schema index token session worker budget latency rollout "
    "replica backup config parser gateway invoice locale cursor batch socket ledger quota"
).split()


class Client:
    """One kept connection. The standard library's client leaves the most CPU to the server."""

    def __init__(self, url: str, token: str, name: str) -> None:
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._name, self._random = name, random.Random(name)
        self.acknowledged: dict[str, str] = {}
        self.seconds: dict[str, list[float]] = {verb: [] for verb in MIX}
        self.errors: list[str] = []

    def call(self, verb: str, **arguments: Any) -> Any:
        if verb in ("say", "build"):
            self._connection.request("POST", f"/v1/{verb}", json.dumps(arguments), self._headers)
        else:
            self._connection.request(
                "GET", f"/v1/{verb}?{urlencode(arguments)}", None, self._headers
            )
        response = self._connection.getresponse()
        body = response.read()
        if response.status != 200:
            raise http.client.HTTPException(f"{response.status} {body[:200]!r}")
        return json.loads(body)

    def say(self, topic: str) -> None:
        entry_id = f"{self._name}-{self._random.getrandbits(64):x}"
        body = f"{self._words(85)} {entry_id}"
        self.call("say", topic=topic, title=self._words(4), body=body, entry_id=entry_id)
        self.acknowledged[entry_id] = body

    def work_until(self, deadline: float) -> None:
        while (started := time.perf_counter()) < deadline:
            (verb,) = self._random.choices(list(MIX), list(MIX.values()))
            try:
                self._do(verb, self._random.choice(TOPICS))
            except (OSError, http.client.HTTPException) as error:
                self.errors.append(f"{verb}: {error}")
                self._connection.close()
            else:
                self.seconds[verb].append(time.perf_counter() - started)

    def served_entries(self) -> Iterator[dict[str, Any]]:
        self._connection.close()
        for topic in TOPICS:
            offset = 0
            while offset is not None:
                page = self.call("read", topic=topic, offset=offset)
                yield from page["entries"]
                offset = page["next_offset"]

    def _do(self, verb: str, topic: str) -> None:
        if verb == "say":
            self.say(topic)
        elif verb == "search":
            self.call("search", query=self._words(3))
        else:
            self.call(verb, limit=20, **({"topic": topic} if verb == "read" else {}))

    def _words(self, count: int) -> str:
        return " ".join(self._random.choices(WORDS, k=count))


class LibraryClient(Client):
    """The same mix with no HTTP."""

    def __init__(self, memory: threadgraph.Memory) -> None:
        super().__init__("http://unused", "", "library")
        self._memory = memory

    def call(self, verb: str, **arguments: Any) -> Any:
        return getattr(self._memory, verb)(**arguments)


def library_seconds(threads_dir: Path, entries: int, seconds: float) -> list[float]:
    with threadgraph.open(threads_dir) as memory:
        client = LibraryClient(memory)
        fill(client, entries)
        client.call("search", query=WORDS[0])
        client.work_until(time.perf_counter() + seconds)
        memory.stop()
    return [each for taken in client.seconds.values() for each in taken]


def fill(client: Client, entries: int) -> None:
    for number in range(max(entries, len(TOPICS))):
        client.say(TOPICS[number % len(TOPICS)])
    client.call("build")


@contextlib.contextmanager
def serving(folder: Path) -> Iterator[tuple[str, str]]:
    """The address and a token of a server on a new store, with the environment's settings."""

    def command(*words: str) -> list[str]:
        store = ("--threads-dir", str(folder / "threads"), "--json")
        return [sys.executable, "-m", "threadgraph", *words, *store]

    tokens = ("--tokens-file", str(folder / "tokens.json"))
    made = subprocess.run(
        command("create-token", "load", "--write", *tokens), check=True, capture_output=True
    )
    with (
        open(folder / "server.log", "wb") as log,
        subprocess.Popen(
            command("serve", "--port", "0", *tokens), stdout=subprocess.PIPE, stderr=log
        ) as server,
    ):
        try:
            printed = b"".join(takewhile(b"}\n".__ne__, server.stdout)) + b"}"
            yield json.loads(printed)["url"], json.loads(made.stdout)["token"]
        finally:
            server.terminate()
            server.wait()
            subprocess.run(command("stop"), check=True, capture_output=True)


def mirrored_entries(threads_dir: Path) -> Iterator[dict[str, Any]]:
    for file in threads_dir.glob("graph/baseline/threads/*/entries.jsonl"):
        yield from map(json.loads, file.read_bytes().splitlines())


def not_kept_once(acknowledged: dict[str, str], found: Iterator[dict[str, Any]]) -> int:
    counts = Counter((entry["entry_id"], entry["body"]) for entry in found)
    return sum(counts[written] != 1 for written in acknowledged.items())


def row(name: str, seconds: list[float], elapsed: float) -> str:
    ordered = sorted(seconds) or [math.nan]
    p50, p99 = (1000 * ordered[math.ceil(share * len(ordered)) - 1] for share in (0.5, 0.99))
    return f"| {name} | {len(seconds):,} | {len(seconds) / elapsed:.1f} | {p50:.0f} | {p99:.0f} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--entries", type=int, default=1000, help="written before timing starts")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        with serving(Path(scratch)) as (url, token):
            first = Client(url, token, "first")
            fill(first, options.entries)
            mode = first.call("search", query=WORDS[0])["mode"]

            clients = [Client(url, token, f"client{n}") for n in range(options.clients)]
            started = time.perf_counter()
            with ThreadPoolExecutor(len(clients)) as pool:
                list(pool.map(lambda each: each.work_until(started + options.seconds), clients))
            elapsed = time.perf_counter() - started
            written = {k: v for each in [first, *clients] for k, v in each.acknowledged.items()}
            lost = {"graph": not_kept_once(written, first.served_entries())}
        lost["mirror"] = not_kept_once(written, mirrored_entries(Path(scratch, "threads")))
        alone = library_seconds(Path(scratch, "alone"), options.entries, options.seconds)

    times = {verb: [s for each in clients for s in each.seconds[verb]] for verb in MIX}
    times["all"] = [s for seconds in times.values() for s in seconds]
    errors = Counter(error for each in clients for error in each.errors)
    print(f"{len(clients)} clients for {elapsed:.0f} s, with {mode} search\n")
    print("| Route | Requests | A second | p50 ms | p99 ms |\n|---|--:|--:|--:|--:|")
    print(*(row(name, seconds, elapsed) for name, seconds in times.items()), sep="\n")
    print(row("The library, on one thread", alone, options.seconds))
    print(f"\nErrors: {errors.total()}")
    for error, count in errors.most_common(5):
        print(f"  {count} x {error}")
    for place, count in lost.items():
        print(f"Lost, doubled or changed in the {place}: {count} of {len(written):,} writes")
    return int(bool(errors) or any(lost.values()))


if __name__ == "__main__":
    sys.exit(main())
