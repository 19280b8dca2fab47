"""Times `init` and what follows it, beside git, and weighs a long transcript's import.

python benchmarks/sources.py REPOSITORY
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

PROGRAM = str(Path(sys.executable).with_name("threadgraph"))
TRANSCRIPT_BYTES = 100_000_000
ROUNDS = 9
COMMIT = ("git", "-c", "user.name=B", "-c", "user.email=b@example.invalid", "commit", "-q")


def seconds(*command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_history() -> None:
    log = median(seconds("git", "log", "--name-status") for _ in range(3))
    init = seconds(PROGRAM, "init", "--yes")
    commits = subprocess.check_output(["git", "rev-list", "--count", "HEAD"], text=True).strip()
    print(f"init, {commits} commits: {init:.1f} s, {init / log:.1f}x git log ({log:.2f} s)")
    search = (PROGRAM, "search", "why was it changed")
    print(f"first search: {seconds(*search):.1f} s")
    time.sleep(3)  # A runner is starting.
    warm, after = [], []
    for number in range(ROUNDS):
        seconds(*search)
        warm.append(seconds(*search))
        Path("benchmark.txt").write_text(str(number))
        seconds("git", "add", "benchmark.txt")
        seconds(*COMMIT, "-m", f"Change number {number}")
        after.append(seconds(*search))
    ratio = median(after) / median(warm)
    print(f"search after a commit: {ratio:.1f}x a warm one ({median(warm) * 1000:.0f} ms)")


def write_transcript(path: Path, *, share_of_words: float) -> None:
    """The rest is tool output, which is most of a real one."""
    words = int(20_000 * share_of_words) // 10
    with path.open("w") as file:
        while (at := file.tell()) < TRANSCRIPT_BYTES:
            output = {"type": "tool_result", "content": "some text " * (2_000 - words)}
            turns = [
                ("user", f"Step {at}."),
                ("user", [output]),
                ("assistant", "an answer " * words),
            ]
            for role, content in turns:
                line = {
                    "type": role,
                    "sessionId": path.stem,
                    "message": {"role": role, "content": content},
                }
                print(json.dumps(line), file=file)


def weigh_transcript(path: Path, share_of_words: float) -> None:
    write_transcript(path, share_of_words=share_of_words)
    start = time.perf_counter()
    process = subprocess.Popen([PROGRAM, "import", path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    took, peak = time.perf_counter() - start, usage.ru_maxrss / 1000
    print(f"100 MB transcript, {share_of_words:.0%} words: {peak:.0f} MB, {took:.0f} s")


def main(repository: str) -> None:
    os.environ.update(THREADGRAPH_EMBEDDINGS="off", THREADGRAPH_BACKGROUND="off")
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "-q", "--shared", "-n", repository, clone], check=True)
        os.chdir(clone)
        subprocess.run(["git", "reset", "-q"], check=True)
        # A partial copy of a repository may lack some files' contents.
        subprocess.run(["git", "checkout-index", "-aq"], check=False, stderr=subprocess.DEVNULL)
        subprocess.run(["git", "add", "--update"], check=True)
        subprocess.run([*COMMIT, "--allow-empty", "-m", "Start the benchmark"], check=True)
        try:
            time_history()
            for name, share in (("usual", 0.05), ("wordy", 1.0)):
                weigh_transcript(Path(folder, f"{name}.jsonl"), share)
        finally:
            seconds(PROGRAM, "stop")


if __name__ == "__main__":
    main(sys.argv[1])
