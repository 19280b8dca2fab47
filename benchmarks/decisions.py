"""How often `say` shows the decision that a new one changes, and how often it asks needlessly.

python benchmarks/decisions.py [--held-out] [REPOSITORY ...]

Each repository has had `threadgraph init`. Its replaced records are the real pairs, with every line
cut out that links to a record or speaks of replacing. Half of the invented projects are held out.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

import threadgraph
from threadgraph.decisions import reading
from threadgraph.decisions.pool import DecisionPool
from threadgraph.enrich.inference.local_embedder import LocalEmbedder

DATA = Path(__file__).with_name("data")
GIVEAWAY = re.compile(r"super[sc]ede|replace[sd]|amend|\]\(.*\.(?:md|html)\)|:doc:|:ref:", re.I)
UNRELATED_RECORDS = 12
EMBEDDER = LocalEmbedder()


@cache
def vector(passage):
    return EMBEDDER.embed([passage])[0]


def invented(held_out):
    """A case is its group, a new decision, the earlier ones, and the index of the right one."""
    for path in sorted(DATA.glob("decision_changes*.jsonl")):
        projects = defaultdict(list)
        for row in map(json.loads, path.read_text().splitlines()):
            name = row.pop("project")
            projects[name].append({k: reading.read(v["title"], v["body"]) for k, v in row.items()})
        for rows in list(projects.values())[held_out::2]:
            earlier = [row["earlier"] for row in rows]
            for at, row in enumerate(rows):
                yield "Invented changes", row["change"], earlier, at
                yield "Invented additions", row["unrelated"], earlier, None
                yield "Invented new subjects", earlier[at], earlier[:at] + earlier[at + 1 :], None


def real(repository):
    with threadgraph.open("threads", code_path=repository) as memory:
        records = memory.cypher(
            "MATCH (e:Entry {source_kind: 'document', entry_type: 'Decision'})"
            " RETURN e.source_ref, e.instant, e.title, left(e.body, 6000) ORDER BY e.source_ref"
        ).rows
        links = memory.cypher(
            "MATCH (a:Entry {source_kind: 'document'})-[r:SUPERSEDES|AMENDS]->(b)"
            " RETURN DISTINCT a.source_ref, type(r), b.source_ref"
        ).rows
    when = {path: instant for path, instant, *_ in records}
    read = {
        path: reading.read(title, "\n".join(e for e in body.split("\n") if not GIVEAWAY.search(e)))
        for path, _, title, body in records
    }
    others = sorted(set(read) - {path for link in links for path in link})
    pairs = [
        (new, old) for new, kind, old in links if kind == "SUPERSEDES" and {new, old} <= {*read}
    ]
    drawn = random.Random(1).sample(others, min(UNRELATED_RECORDS, len(others)))
    for new, old in [*pairs, *((each, None) for each in drawn)]:
        earlier = [path for path in read if when[path] < when[new]]
        if earlier and (old is None or old in earlier):
            group = "Real changes" if old else "Other real records"
            right = earlier.index(old) if old else None
            yield group, read[new], [read[path] for path in earlier], right


def report(cases):
    outcomes = defaultdict(list)
    for group, new, earlier, right in cases:
        pool = DecisionPool()
        for each in earlier:
            pool.set_vector(pool.add(each), vector(each.passage))
        for method, given in (("meaning", vector(new.passage)), ("words", None)):
            shown = pool.nearest(new, given, np.ones(len(earlier), bool))
            outcomes[group, method].append((right in shown, len(shown)))
    for (group, method), found in outcomes.items():
        hits, sizes = zip(*found, strict=True)
        print(
            f"{group}, by {method}: of {len(found)}, {sum(map(bool, sizes))} were asked and "
            f"{sum(hits)} were shown the one that they change. Mean shown: {np.mean(sizes):.1f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*")
    parser.add_argument("--held-out", action="store_true")
    arguments = parser.parse_args()
    report(invented(arguments.held_out))
    report(case for repository in arguments.repositories for case in real(repository))


if __name__ == "__main__":
    main()
