"""Draws current facts at random from some repositories, as JSON lines to be labelled.

python benchmarks/facts.py REPOSITORY... [--count 100] [--seed 1]

Each is read in a scratch clone. They take turns, so that a large one does not fill the sample.
"""

import argparse
import json
import random
import sys
from itertools import chain, zip_longest
from pathlib import Path

from history import scratch_clone

import threadgraph
from threadgraph.facts import beliefs

AROUND = 600


def facts_of(repository: Path) -> list[dict]:
    rows = []
    with scratch_clone(repository), threadgraph.open("threads") as memory:
        memory.consolidate()
        for fact in sorted(memory.facts().facts, key=lambda each: each.id):
            source = fact.sources[-1]
            entry = memory.read_entry(source.id)
            start = max(entry.body.find(source.quote) + (len(source.quote) - AROUND) // 2, 0)
            row = {
                "repository": repository.name,
                **fact.model_dump(include={"subject", "predicate", "object"}),
                "negated": beliefs.is_denial(fact.id),
                "reason": fact.reason,
                "quote": source.quote,
                "path": entry.source_ref,
                "title": entry.title,
                "in_record": entry.is_decision,
                "source": entry.body[start : start + AROUND],
            }
            rows.append(row)
    print(f"{repository.name}: {len(rows)} facts", file=sys.stderr)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=lambda name: Path(name).absolute(), nargs="+")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    chance = random.Random(given.seed)
    shuffled = [chance.sample(rows, len(rows)) for rows in map(facts_of, given.repositories)]
    drawn = [row for row in chain(*zip_longest(*shuffled)) if row][: given.count]
    for number, row in enumerate(drawn, 1):
        print(json.dumps({"n": number} | row, ensure_ascii=False))


if __name__ == "__main__":
    main()
