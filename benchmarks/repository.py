"""Times the first minute, and cold and warm questions, on a repository, beside git and a peer.

python benchmarks/repository.py ADDRESS [--commits N ...] [--copies N ...]
    [--peer REPOWISE] [--baseline PROGRAM]

Each program gets a scratch clone and a scratch home. `--commits` cuts the history after that many,
and `--copies` repeats it so many times, each in a folder of its own. With two sizes, it says how
time and memory grow. `--baseline` is another release of Threadgraph.
"""

import argparse
import bisect
import contextlib
import io
import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

from threadgraph.enrich.inference import model_files
from threadgraph.enrich.inference.local_embedder import LocalEmbedder
from threadgraph.symbols import definitions, languages

PROGRAM = str(Path(sys.executable).with_name("threadgraph"))
FILES, ROUNDS = 5, 3
QUESTION = "why was the timeout changed?"
PYTHON, LOG, LINES = "python -c pass", "git log -p -U0", "git log -L"
BASELINES = {
    **dict.fromkeys(("init", "init and the first search", "reading diffs", "embedding"), LOG),
    **{f"{state} history": LINES for state in ("cold", "warm")},
    **{f"{state} why NAME": LINES for state in ("cold", "warm")},
}


def git(folder, *words):
    return subprocess.check_output(["git", "-C", folder, *words], text=True, errors="replace")


class Clone:
    """A clone, and what was measured in it: seconds, or megabytes where the name says memory."""

    def __init__(self, source, commit, scratch):
        self.home = Path(tempfile.mkdtemp(dir=scratch))
        self.root, self.found = self.home / "clone", defaultdict(list)
        git(scratch, "clone", "-q", "--shared", "--no-checkout", source, self.root)
        git(self.root, "checkout", "-qB", "main", commit)
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "HF_HUB_CACHE": str(model_files.hub_cache()),
            "DO_NOT_TRACK": "1",
            "REPOWISE_SKIP_EDITOR_SETUP": "1",
        }

    def run(self, *command, name=None):
        started = time.perf_counter()
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, cwd=self.root, env=self._environment, check=True, **quiet)
        if name:
            self.found[name].append(time.perf_counter() - started)

    def megabytes(self):
        """The proportional set size of every process that has this home."""
        total, mark = 0, f"HOME={self.home}\0".encode()
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError, TypeError):
                # The engine overwrites its environment, and is known by its folder.
                is_engine = self.root in (folder / "cwd").readlink().parents
                if is_engine or mark in (folder / "environ").read_bytes():
                    total += int(
                        re.search(r"Pss: +(\d+)", (folder / "smaps_rollup").read_text())[1]
                    )
        return total / 1024

    @contextlib.contextmanager
    def weighing(self, name):
        sizes, done = [0], threading.Event()

        def watch():
            while not done.wait(1):
                sizes.append(self.megabytes())

        (watcher := threading.Thread(target=watch)).start()
        try:
            yield
        finally:
            done.set()
            watcher.join()
        self.found[name].append(max(sizes))


def targets(root):
    """The most changed source files, each with its function of the median length."""
    changed = Counter(git(root, "log", "--name-only", "--format=").splitlines())
    for path, _ in changed.most_common():
        if languages.is_source(path) and (root / path).is_file():
            found = definitions.in_file(path, (root / path).read_text(errors="replace"))
            names = Counter(each.name for each in found)
            functions = [e for e in found if e.kind in definitions.CALLABLE and names[e.name] == 1]
            functions.sort(key=lambda each: each.last - each.first)
            if functions:
                yield path, functions[len(functions) // 2]


def first_minute(clone, program):
    clone.run(program, "stop")
    for made in ("threads", ".git/threadgraph"):
        shutil.rmtree(clone.root / made, ignore_errors=True)
    (clone.root / ".git/threadgraph-renames.json").unlink(missing_ok=True)
    shutil.rmtree(clone.home / ".cache", ignore_errors=True)
    started = time.perf_counter()
    clone.run(program, "init", "--yes", name="init")
    clone.run(program, "search", QUESTION)
    clone.found["init and the first search"].append(time.perf_counter() - started)
    clone.run(program, "stop")


def build(clone, program):
    with clone.weighing("memory at the peak"):
        # The rest is timed in the foreground, where its end can be seen.
        clone.run(program, "pause")
        clone.run(program, "build", "--skip-embeddings", name="reading diffs")
        clone.run(program, "build", name="embedding")
    clone.run(program, "search", QUESTION)
    clone.run(program, "stop")


def ask(clone, program, path, function):
    """Each question once with nothing running, and once when all is loaded."""
    name = f"{path}::{function.full_name}"
    asked = {"why FILE": ("why", path), "search": ("search", QUESTION)}
    if program == PROGRAM:
        asked |= {"why NAME": ("why", name), "history": ("history", name), "check": ("check",)}
        clone.run("git", "log", f"-L{function.first},{function.last}:{path}", name=LINES)
    for label, words in asked.items():
        clone.run(program, "stop")
        clone.run(sys.executable, "-c", "pass", name=PYTHON)
        clone.run(program, *words, name=f"cold {label}")
    time.sleep(2)  # A runner is starting.
    clone.run(program, "search", "anything")
    clone.run(program, "why", ".")
    for label, words in asked.items():
        clone.run(program, *words, name=f"warm {label}")
    clone.found["memory when warm"].append(clone.megabytes())
    clone.run(program, "stop")


def measure(source, commit, scratch, given):
    programs = filter(None, (PROGRAM, given.baseline))
    clones = {program: Clone(source, commit, scratch) for program in programs}
    ours = clones[PROGRAM]
    chosen = [each for each, _ in zip(targets(ours.root), range(FILES), strict=False)]
    try:
        for _ in range(ROUNDS):
            ours.run(*LOG.split(), name=LOG)
            for program, clone in clones.items():
                first_minute(clone, program)
        for program, clone in clones.items():
            build(clone, program)
        for path, function in chosen * ROUNDS:
            # `check` gets the file's last change in reverse.
            last = git(ours.root, "log", "-1", "--no-merges", "--format=%H", "--", path).strip()
            for program, clone in clones.items():
                git(clone.root, "restore", "--source", f"{last}^", "--", path)
                ask(clone, program, path, function)
                git(clone.root, "restore", "--", path)
    finally:
        for program, clone in clones.items():
            clone.run(program, "stop")
    columns = {"Threadgraph": ours} | (
        {"Baseline": clones[given.baseline]} if given.baseline else {}
    )
    if given.peer:
        peer = columns["repowise"] = Clone(source, commit, scratch)
        with peer.weighing("memory at the peak"):
            peer.run(given.peer, "init", "--yes", "--no-prose", name="init")
        for path, _ in chosen:
            peer.run(given.peer, "why", path, name="cold why FILE")
            peer.run(given.peer, "search", QUESTION, name="cold search")
    return {who: {k: median(v) for k, v in e.found.items()} for who, e in columns.items()}


def shown(name, amount):
    if amount is None:
        return ""
    if "memory" in name:
        return f"{amount:,.0f} MB"
    return f"{amount:.3g} s" if amount >= 1 else f"{amount * 1000:.0f} ms"


def report(columns):
    ours = columns["Threadgraph"]
    print("| | " + " | ".join(columns) + " | Ours over | Ratio |")
    for name, amount in ours.items():
        cells = [shown(name, each.get(name)) for each in columns.values()]
        base = (
            "" if "memory" in name or name in (PYTHON, LOG, LINES) else BASELINES.get(name, PYTHON)
        )
        print("|", " | ".join([name, *cells, base, base and f"{amount / ours[base]:.3g}"]), "|")


def commit_after(source, count):
    """The first commit on the main line that has so many behind it, or else the last."""
    line = git(source, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    at = bisect.bisect_left(line, count, key=lambda e: int(git(source, "rev-list", "--count", e)))
    return line[min(at, len(line) - 1)]


def repeated(source, commit, copies):
    """The last commit of a history that is `copies` times as long, and of like commits."""
    git(source, "update-ref", branch := "refs/heads/repeated", commit)
    export = ["git", "-C", source, "fast-export", "--no-data", "--reencode=yes", branch]
    once, stream = subprocess.check_output(export), []
    for copy in range(copies):
        for line in (lines := io.BytesIO(once)):
            if line.startswith(b"data "):
                # A message that was seen before would not be embedded again.
                message = b"%d: %s" % (copy, lines.read(int(line[5:])))
                stream.append(b"data %d\n%s\n" % (len(message), message))
            elif line != b"\n" and not line.startswith(b"reset "):
                stream.append(re.sub(rb'^(?:M \d+ \w+|D) "?', rb"\g<0>%d/" % copy, line))
    git(source, "update-ref", "-d", branch)
    subprocess.run(
        ["git", "-C", source, "fast-import", "--quiet"], input=b"".join(stream), check=True
    )
    return git(source, "rev-parse", branch).strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="of a repository, or its folder")
    parser.add_argument("--commits", type=int, nargs="+", default=[sys.maxsize])
    parser.add_argument("--copies", type=int, nargs="+", default=[0])
    parser.add_argument("--peer", type=os.path.abspath)
    parser.add_argument("--baseline", type=os.path.abspath)
    given, sizes = parser.parse_args(), []
    LocalEmbedder().fetch(progress=False)
    with tempfile.TemporaryDirectory() as scratch:
        git(".", "clone", "-q", "--bare", given.address, source := f"{scratch}/source")
        for count, copies in itertools.product(given.commits, given.copies):
            commit = commit_after(source, count)
            commit = repeated(source, commit, copies) if copies else commit
            print(
                f"\n{git(source, 'rev-list', '--count', commit).strip()} commits, to {commit[:10]}"
            )
            report(columns := measure(source, commit, scratch, given))
            sizes.append(columns["Threadgraph"])
    if len(sizes) > 1:
        print("\nGrowth from the first size to the last")
        for name, amount in sizes[-1].items():
            print(f"| {name} | {amount / sizes[0][name]:.1f} |")


if __name__ == "__main__":
    main()
