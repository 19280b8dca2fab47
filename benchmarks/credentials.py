"""What the credential guard masks in real commit messages and documents.

    python benchmarks/credentials.py REPOSITORY... [--each 500] [--seed 1]

It samples each repository's messages and pages, and prints every match with its line, to be read
and judged. If detect-secrets is installed, its matches are counted too, without its entropy rules.
"""

import argparse
import importlib.util
import random
import subprocess
import tempfile
import time

from threadgraph.text import secrets


def git(repository, *arguments):
    done = subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


def sample(repository, count, chance):
    messages = git(repository, "log", "-z", "--format=%B").split("\0")
    paths = git(repository, "ls-tree", "-rz", "--name-only", "HEAD").split("\0")
    pages = [path for path in paths if path.endswith((".md", ".rst", ".adoc"))]
    yield from chance.sample(messages, min(count, len(messages)))
    for path in chance.sample(pages, min(count, len(pages))):
        yield git(repository, "show", f"HEAD:{path}")


def lines_flagged_by_detect_secrets(texts):
    from detect_secrets.core import scan
    from detect_secrets.settings import default_settings

    with default_settings() as settings, tempfile.NamedTemporaryFile("w", suffix=".md") as file:
        settings.disable_plugins(
            "Base64HighEntropyString", "HexHighEntropyString", "IPPublicDetector"
        )
        lines = [line for text in texts for line in text.splitlines()]
        print(*lines, sep="\n", file=file, flush=True)
        return [lines[each.line_number - 1] for each in scan.scan_file(file.name)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--each", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    chance = random.Random(given.seed)
    texts = [text for each in given.repositories for text in sample(each, given.each, chance)]
    started = time.process_time()
    found = [(text, each) for text in texts for each in secrets.find(text)]
    seconds = time.process_time() - started
    for text, (start, end, kind) in found:
        before = text[max(start - 60, 0) : start].rpartition("\n")[2]
        print(f"{kind}: {before}«{text[start:end][:60]}»")
    megabytes = sum(map(len, texts)) / 1e6
    print(f"{len(found)} matches in {len(texts):,} texts, {megabytes:.1f} MB, in {seconds:.1f} s")
    if importlib.util.find_spec("detect_secrets"):
        flagged = lines_flagged_by_detect_secrets(texts)
        print(*(f"detect-secrets: {line.strip()[:140]}" for line in flagged), sep="\n")
        print(f"detect-secrets flags {len(flagged)} lines")


if __name__ == "__main__":
    main()
