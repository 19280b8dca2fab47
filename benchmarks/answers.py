"""Scores what search and recall say of a repository. docs/reference/quality.md has the method.

python benchmarks/answers.py CHECKOUT QUESTIONS

The checkout has had `threadgraph init`. Each line of the questions has a `question` and a `kind`:
`absent`; `answerable`, with `answers`; or `reason`, with a `source` and the spans of its `reason`.
An answer or a source is a commit's hash or a document's path.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path

import threadgraph
from threadgraph.text import prose


def bare(text: str) -> str:
    return " ".join(re.findall(r"\w+", prose.plain(text).lower()))


def scores_of(memory: threadgraph.Memory, case: dict) -> dict[str, bool]:
    question, kind = case["question"], case["kind"]
    found = memory.search(question)
    hits = {hit.entry.source_ref: hit for hit in reversed(found.results) if hit.entry}
    scores = {"silent": not memory.recall(question).items, "says that none names it": found.note}
    if kind == "answerable":
        first = [hit.entry and hit.entry.source_ref for hit in found.results[:5]]
        scores["in the first five"] = any(each in first for each in case["answers"])
    if kind == "reason":
        scores["found"] = hit = hits.get(case["source"])
        if hit:
            shown = bare(f"{hit.entry.title} {hit.passage}")
            scores["excerpt holds it"] = any(bare(each) in shown for each in case["reason"])
    return {f"{kind}: {name}": bool(each) for name, each in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("questions", type=Path)
    given, scores = parser.parse_args(), defaultdict(list)
    with threadgraph.open(code_path=given.checkout, notify=lambda _: None) as memory:
        memory.build()
        for line in given.questions.read_text("utf-8-sig").splitlines():
            for name, score in scores_of(memory, json.loads(line)).items():
                scores[name].append(score)
    for name, each in sorted(scores.items()):
        print(f"{name}: {sum(each)} of {len(each)}")


if __name__ == "__main__":
    main()
