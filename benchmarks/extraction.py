"""Scores the rule extractor. docs/reference/quality.md has the method.

python benchmarks/extraction.py [DATA] [--errors] [--held-out] [--hostile] [--draw 50 --seed 1]

DATA holds notes.jsonl, benchie/ and watercooler-real/. Replace a held-out set once it has shaped
a rule.
"""

import argparse
import json
import random
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadgraph.domain.claims import Claim
from threadgraph.facts.extraction.rules import extract_claims

OWN_DATA = Path(__file__).parent / "data"
NEGATION = re.compile(r"\b(?:not|never|no|cannot)\b|n't")
HOSTILE_UNITS = (
    *("(", "[a", "`", '"', "> ", "_a ", "a - ", "a: ", "A and ", "A, which uses B, "),
    *("The API uses Redis. ", "A needs:\n- B\n- C\n\n"),
)

Cluster = list[list[re.Pattern[str]]]


@dataclass
class Score:
    right: int = 0
    wrong: int = 0
    labelled: int = 0

    def __str__(self) -> str:
        precision = self.right / max(1, self.right + self.wrong)
        recall = self.right / max(1, self.labelled)
        f1 = 2 * precision * recall / (precision + recall or 1)
        counts = f"{self.right} right, {self.wrong} wrong, {self.labelled} labelled"
        return f"precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}  ({counts})"


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def plain(name: str) -> str:
    # Not the product's entity_key: the measure must not move with what it measures.
    return re.sub(r"^(?:the|an?) ", "", name.lower().replace("`", "").strip())


def matches(claim: Claim, fact: dict[str, Any]) -> bool:
    return (
        plain(claim.subject) in map(plain, fact["subject"])
        and plain(claim.object) in map(plain, fact["object"])
        and any(stem in claim.predicate for stem in fact["predicate"])
        and bool(NEGATION.search(claim.predicate)) == fact["negated"]
    )


def score_notes(path: Path, *, show_errors: bool) -> Score:
    score = Score()
    for note in read_lines(path):
        missing, wrong = list(note["facts"]), []
        for claim in extract_claims(note["text"]):
            if fact := next((fact for fact in missing if matches(claim, fact)), None):
                missing.remove(fact)
            else:
                wrong.append(claim[:3])
        score.labelled += len(note["facts"])
        score.right += len(note["facts"]) - len(missing)
        score.wrong += len(wrong)
        if show_errors and (missing or wrong):
            missed = [(f["subject"][0], f["predicate"][0], f["object"][0]) for f in missing]
            print(f"  {note['text']!r}\n    wrong {wrong}  missed {missed}")
    return score


def optional_words(form: str) -> re.Pattern[str]:
    """A BenchIE form as a pattern over words that each end in a space."""
    pieces = [
        f"(?:{re.escape(optional.strip())} )?" if optional else re.escape(word) + " "
        for optional, word in re.findall(r"\[([^\]]+)\]|([^\s\[]+)", form.lower())
    ]
    return re.compile("".join(pieces))


def read_benchie(folder: Path) -> list[tuple[str, list[Cluster]]]:
    sentences: list[tuple[str, list[Cluster]]] = []
    for path in sorted(folder.glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("sent_id:"):
                sentences.append((line.split("\t", 1)[1], []))
            elif re.match(r"\d+\s*--> ?Cluster", line):
                sentences[-1][1].append([])
            elif line.count(" --> ") == 2:
                sentences[-1][1][-1].append([optional_words(part) for part in line.split(" --> ")])
    return sentences


def states(claim: Claim, cluster: Cluster) -> bool:
    parts = [part.lower() + " " for part in claim[:3]]
    return any(all(map(re.Pattern.fullmatch, form, parts)) for form in cluster)


def score_benchie(sentences: list[tuple[str, list[Cluster]]], *, show_errors: bool) -> Score:
    score = Score()
    for sentence, clusters in sentences:
        claims = extract_claims(sentence)
        wrong = [c[:3] for c in claims if not any(states(c, cluster) for cluster in clusters)]
        score.right += sum(any(states(c, cluster) for c in claims) for cluster in clusters)
        score.wrong += len(wrong)
        score.labelled += len(clusters)
        if show_errors and (wrong or not claims):
            print(f"  {sentence}\n    wrong {wrong}")
    return score


def read_entries(store: Path) -> list[str]:
    files = sorted(store.glob("graph/baseline/threads/*/entries.jsonl"))
    return [f"{entry['title']}\n\n{entry['body']}" for f in files for entry in read_lines(f)]


def report_speed(name: str, texts: list[str]) -> None:
    started = time.perf_counter()
    claims = sum(len(extract_claims(text)) for text in texts)
    seconds = time.perf_counter() - started
    size = sum(map(len, texts)) / 1000
    rates = f"{len(texts) / seconds:,.0f} texts/s, {size / seconds:,.0f} kB/s"
    print(f"{name:12} {len(texts)} texts, {claims} claims, {rates}")


def report_growth() -> None:
    """Time is linear if eight times the text takes about eight times as long."""
    for unit in HOSTILE_UNITS:
        seconds = []
        for size in (2**17, 2**20):
            started = time.process_time()
            extract_claims(f"The API uses {unit * (size // len(unit))} .")
            seconds.append(time.process_time() - started)
        print(f"{unit!r:24} 1 MiB in {seconds[1]:5.1f} s, {seconds[1] / seconds[0]:.1f} x 128 KiB")


def print_draw(entries: list[str], count: int, seed: int) -> None:
    # Consolidation merges repeats, so each fact has one chance.
    facts = {str(c[:3]).lower(): c for entry in entries for c in extract_claims(entry)}
    print(f"{'real store':12} {len(facts)} distinct facts")
    drawn = random.Random(seed).sample(list(facts.values()), min(count, len(facts)))
    for number, claim in enumerate(drawn, 1):
        print(f"{number}. {' | '.join(claim[:3])}\n     {claim.quote!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the rule extractor.")
    parser.add_argument("data", type=Path, nargs="?", help="folder of outside data sets")
    parser.add_argument("--errors", action="store_true", help="print each mistake")
    parser.add_argument("--held-out", action="store_true", help="also score the held-out notes")
    parser.add_argument("--draw", type=int, default=0, help="print this many facts to judge")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--half", type=int, choices=(0, 1), help="draw from even or odd entries")
    parser.add_argument("--hostile", action="store_true", help="time 1 MiB of repetitive text")
    options = parser.parse_args()

    started = time.perf_counter()
    extract_claims("The tagger loads a lexicon.")
    print(f"first call   {time.perf_counter() - started:.2f} s")
    if options.hostile:
        report_growth()
    note_sets = {"development": OWN_DATA / "extraction_development.jsonl"}
    if options.held_out:
        note_sets["held out"] = OWN_DATA / "extraction_held_out.jsonl"
    if options.data:
        note_sets["notes"] = options.data / "notes.jsonl"
    for name, path in note_sets.items():
        print(f"{name:12} {score_notes(path, show_errors=options.errors)}")
    report_speed("short notes", [note["text"] for note in read_lines(note_sets["development"])])
    if options.data:
        benchie = read_benchie(options.data / "benchie")
        # Rules are developed on the odd sentences, so mistakes on the even ones stay unseen.
        print(f"{'BenchIE odd':12} {score_benchie(benchie[::2], show_errors=options.errors)}")
        print(f"{'BenchIE even':12} {score_benchie(benchie[1::2], show_errors=False)}")
        print(f"{'BenchIE':12} {score_benchie(benchie, show_errors=False)}")
        report_speed("BenchIE", [sentence for sentence, _ in benchie])
        entries = read_entries(options.data / "watercooler-real")
        report_speed("real store", entries)
        half = entries if options.half is None else entries[options.half :: 2]
        print_draw(half, options.draw, options.seed)


if __name__ == "__main__":
    main()
