"""How often `may_replace` offers the decision that a later one changed, and how often it errs.

python benchmarks/decisions.py [--fit] [--held-out] [REPOSITORY ...]

Each repository has had `threadgraph init`. Its replaced records are the real pairs, with every line
cut out that links to a record or speaks of replacing. Half of the invented projects are held out.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

import threadgraph
from threadgraph.decisions import reading, scoring
from threadgraph.decisions.pool import Likeness, Pool
from threadgraph.decisions.reading import Reading
from threadgraph.enrich.inference.local import LocalEmbedder

DATA = Path(__file__).with_name("data")
GIVEAWAY = re.compile(r"super[sc]ede|replace[sd]|amend|\]\(.*\.(?:md|html)\)|:doc:|:ref:", re.I)
UNRECORDED = "changes of a choice that was never recorded"
UNRELATED_RECORDS = 12
FALSE_OFFERS = 0.17
# Which of `scoring.signals` each case weighs.
USED = {
    "short by meaning": (0, 3, 4),
    "short by words": (1, 2, 3),
    "long by meaning": (0, 1, 2),
    "long by words": (1, 2),
}
EMBEDDER = LocalEmbedder()
VECTORS = {}


class Case(NamedTuple):
    group: str
    project: str
    new: Reading
    right: int | None
    near: dict[bool, list[Likeness]]
    """With the model, and without."""


def vector(of, wanted=True):
    if wanted and of.passage not in VECTORS:
        VECTORS[of.passage] = EMBEDDER.embed([of.passage])[0]
    return VECTORS[of.passage] if wanted else None


def case(group, project, new, earlier, right):
    pool = Pool()
    for each in earlier:
        pool.set_vector(pool.add(each), vector(each))
    allowed = np.ones(len(earlier), bool)
    near = {has: pool.nearest(new, vector(new, has), allowed) for has in (True, False)}
    return Case(group, project, new, right, near)


def invented(held_out):
    """The cases, and each project's first decisions."""
    cases, firsts = [], {}
    for path in sorted(DATA.glob("decision_changes*.jsonl")):
        projects = defaultdict(list)
        for row in map(json.loads, path.read_text().splitlines()):
            name = path.stem + row.pop("project")
            projects[name].append({k: reading.read(v["title"], v["body"]) for k, v in row.items()})
        for name in list(projects)[held_out::2]:
            earlier = firsts[name] = [row["earlier"] for row in projects[name]]
            for at, row in enumerate(projects[name]):
                cases.append(case(path.stem, name, row["change"], earlier, at))
                cases.append(case(path.stem, name, row["unrelated"], earlier, None))
                others = earlier[:at] + earlier[at + 1 :]
                cases.append(case(UNRECORDED, name, row["change"], others, None))
    return cases, firsts


def real(repository):
    with threadgraph.open(Path(repository, "threads"), code_path=repository) as memory:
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
            right = earlier.index(old) if old else None
            yield case("real", "", read[new], [read[path] for path in earlier], right)


def ridge(rows, labels):
    centred, wanted = rows - rows.mean(0), labels - labels.mean()
    return centred.T @ np.linalg.solve(centred @ centred.T + np.eye(len(rows)), wanted)


def classifiers(texts):
    """From (reading, whether it changes a decision) pairs."""
    counts = Counter(word for each, _ in texts for word in each.words)
    words = sorted(word for word, count in counts.items() if count >= 4)
    bags = [[(w in e.words) / (len(e.words) + 1) ** 0.5 for w in words] for e, _ in texts]
    labels = np.array([is_change for _, is_change in texts], float)
    by_word = dict(zip(words, ridge(np.array(bags), labels).round(3).tolist(), strict=True))
    by_vector = ridge(np.array([vector(each) for each, _ in texts], float), labels)
    return scoring.Weights(EMBEDDER.name, by_word, by_vector.round(3).tolist(), {})


def logistic(rows, labels):
    scaled = np.c_[(rows - rows.mean(0)) / rows.std(0), np.ones(len(rows))]
    share = np.where(labels, 0.5 / labels.mean(), 0.5 / (1 - labels.mean()))
    weights, penalty = np.zeros(scaled.shape[1]), np.eye(scaled.shape[1])
    for _ in range(30):
        p = 1 / (1 + np.exp(-scaled @ weights))
        slope = scaled.T @ (share * (p - labels)) + weights
        weights -= np.linalg.solve((scaled.T * (share * p * (1 - p))) @ scaled + penalty, slope)
    return weights[:-1] / rows.std(0)


def fit(cases, firsts):
    texts = [
        (each.project, each.new, each.right is not None)
        for each in cases
        if each.project and each.group != UNRECORDED
    ]
    texts += [(name, each, False) for name in firsts for each in firsts[name]]
    # A project's signals come from classifiers that have not seen it.
    without = {n: classifiers([e[1:] for e in texts if e[0] != n]) for n in ["", *firsts]}
    weights = without[""]
    for name, used in USED.items():
        has, rows, labels, unrelated = name.endswith("meaning"), [], [], []
        for each in cases:
            if scoring.case_of(each.new, has_vector=has) == name:
                given = without[each.project], each.new, vector(each.new, has)
                found = {e.row: scoring.signals(*given, e) for e in each.near[has]}
                unrelated += [list(found.values())] * (
                    each.right is None and each.group != UNRECORDED
                )
                if name == "short by meaning":
                    # Likeness finds the subject well here. What is hard is whether it is changed.
                    nearest = sorted(found, key=lambda row: -found[row][0])[:3]
                    found = {row: found[row] for row in nearest if each.right in (row, None)}
                rows += found.values()
                labels += [row == each.right for row in found]
        factors = np.zeros(len(rows[0]))
        factors[[*used]] = logistic(np.array(rows)[:, used], np.array(labels))
        tops = [max((factors @ signals for signals in each), default=-99) for each in unrelated]
        weights.signals[name] = (
            np.r_[factors, -np.quantile(tops, 1 - FALSE_OFFERS)].round(2).tolist()
        )
    path = Path(scoring.__file__).with_name("weights.json")
    path.write_text(json.dumps(weights._asdict()) + "\n")
    print(weights.signals)


def report(cases):
    for group in dict.fromkeys(each.group for each in cases):
        for has in (True, False):
            offers = [
                (
                    e.right,
                    scoring.chosen(
                        scoring.ranked(scoring.fitted(), e.new, vector(e.new, has), e.near[has])
                    ),
                )
                for e in cases
                if e.group == group
            ]
            changes = [(right, rows) for right, rows in offers if right is not None]
            erred = [bool(rows) for right, rows in offers if right is None]
            print(
                f"{group}, by {'meaning' if has else 'words'}: "
                f"offered {sum(right in rows for right, rows in changes)} of {len(changes)}, "
                f"with {sum(len(set(rows) - {right}) for right, rows in changes)} others; "
                f"{sum(erred)} of {len(erred)} unrelated got an offer"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*")
    half = parser.add_mutually_exclusive_group()
    half.add_argument("--fit", action="store_true")
    half.add_argument("--held-out", action="store_true")
    arguments = parser.parse_args()
    cases, firsts = invented(arguments.held_out)
    cases += [each for repository in arguments.repositories for each in real(repository)]
    if arguments.fit:
        fit(cases, firsts)
    report(cases)


if __name__ == "__main__":
    main()
