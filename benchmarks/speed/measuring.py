"""Timing, the memory of all our processes, and printing the table."""

import contextlib
import re
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path

from threadgraph.daemon import control
from threadgraph.system import user

PROGRAM = str(Path(sys.executable).with_name("threadgraph"))
_ONE_VERB = """
import sys, time, threadgraph
memory = threadgraph.open(sys.argv[1])
started = time.perf_counter()
getattr(memory, sys.argv[2])()
print(time.perf_counter() - started)
"""


def seconds(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def in_turn(actions, inputs, *, before=lambda _: None):
    """Each action's times. They take turns, so a busy moment slows them all alike."""
    found = [[] for _ in actions]
    for given in inputs:
        before(given)
        for times, action in zip(found, actions, strict=True):
            times.append(seconds(action, given))
    return [times[len(times) // 10 :] for times in found]


def in_a_process(folder, verb):
    """The seconds that a verb takes, and the most megabytes that all our processes held."""
    command = [sys.executable, "-c", _ONE_VERB, folder, verb]
    peak, done = [0], threading.Event()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:

        def watch():
            while not done.wait(0.2):
                peak.append(megabytes(folder, process.pid))

        watcher = threading.Thread(target=watch)
        watcher.start()
        printed = process.stdout.read()
        done.set()
        watcher.join()
    return float(printed), max(peak)


def megabytes(folder, *others):
    """Proportional set size, which counts a page once however many processes share it."""
    states = (folder / ".threadgraph", Path(user.state_folder()))
    pids = {*others, *(pid for each in states for pid in control.running_pids(each).values())}
    total = 0
    for pid in list(pids):
        with contextlib.suppress(OSError):
            pids.update(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    for pid in pids:
        with contextlib.suppress(OSError, TypeError):
            total += int(
                re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]
            )
    return total / 1024


def print_heading():
    print("| Operation | Median | p95 | Baseline | Its median | Ratio | Target |")
    print("|---|--:|--:|---|--:|--:|--:|")


def report(operation, ours, baseline=None, theirs=None, target=None, *, show=None):
    """`ours` and `theirs` are lists of measurements. The target is the highest ratio allowed."""
    show, median = show or _duration, statistics.median(ours)
    p95 = show(statistics.quantiles(ours, n=20, method="inclusive")[-1]) if len(ours) > 9 else ""
    cells = [operation, show(median), p95, "", "", "", ""]
    if baseline:
        ratio = median / statistics.median(theirs)
        cells[3:6] = (
            baseline,
            show(statistics.median(theirs)),
            f"{ratio:.2g}" if ratio < 10 else f"{ratio:.1f}",
        )
        cells[6] = f"{target:g}" + " missed" * (ratio > target) if target else ""
    print(f"| {' | '.join(cells)} |", flush=True)


def as_megabytes(amount):
    return f"{amount:,.0f} MB"


def _duration(amount):
    return f"{amount:.3g} s" if amount >= 1 else f"{amount * 1000:.3g} ms"
