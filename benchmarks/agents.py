"""What hooks give on a first prompt, and how fast. docs/reference/quality.md has the method.

python benchmarks/agents.py DATA_FOLDER [--stores FOLDER] [--show]
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean, median

import question_sets

import threadgraph

QUOTED_WORDS, UNRELATED, ROUNDS = 8, 100, 30
STEERING = (
    "Thanks|go ahead|ok|yes please|Thanks, that looks good!|continue|commit and push|try again|"
    "What do you think?|Can you run the tests?|no, undo that|Sounds good, let's do the second one"
).split("|")


def build(folder, tasks, decoys):
    """A repository with the tasks' commits, and their chats as Claude Code's transcripts."""
    (folder / "chats").mkdir(parents=True)
    git = ["git", "-C", folder, "-c", "user.name=Dev", "-c", "user.email=dev@example.invalid"]
    subprocess.run([*git, "init", "-q"], check=True)
    chats = list(decoys)
    for number, task in enumerate(tasks):
        messages = [f"Add {task['module']}"]
        if "decision_rationale" in task:
            messages += [f"{task['decision_subject']}\n\n{task['decision_rationale']}"]
            messages += [task["cause_subject"]]
        for message in messages:
            (file := folder / task["module"]).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"# {number} {len(message)}\n")
            subprocess.run([*git, "add", task["module"]], check=True)
            subprocess.run([*git, "commit", "-qm", message], check=True)
        for place, turns in enumerate(chats_of(task)):
            chats.insert((number * 7) % 60 + place * 60, turns)
    for day, turns in enumerate(chats):
        start = datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=day)
        lines = (
            {"type": turn["role"], "sessionId": f"{day:08}", "parentUuid": None}
            | {"timestamp": (start + timedelta(minutes=at)).isoformat()}
            | {"message": {"role": turn["role"], "content": turn["text"]}}
            for at, turn in enumerate(turns)
        )
        (folder / f"chats/{day}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with threadgraph.open(code_path=folder) as memory:
        memory.init(no_agents=True)
        memory.import_(folder / "chats")
        memory.build()


def chats_of(task):
    chats = task.get("conversations", [])
    return chats if not chats or isinstance(chats[0], list) else [chats]


def first_place(text, context):
    """Of eight words in a row of the text, in words. None if the context has none."""
    wanted = set(runs(text))
    return next((at for at, run in enumerate(runs(context)) if run in wanted), None)


def runs(text):
    words = re.findall(r"\w+", text.lower())
    return [tuple(words[at : at + QUOTED_WORDS]) for at in range(len(words) - QUOTED_WORDS + 1)]


def event(name, session, folder, **fields):
    return {"hook_event_name": name, "session_id": session, "cwd": str(folder), **fields}


def score(folder, tasks, others, show):
    with threadgraph.open(code_path=folder, notify=lambda _: None) as memory:

        def given(prompt):
            session = uuid.uuid4().hex
            memory.hook(event("SessionStart", session, folder), client="claude")
            sent = event("UserPromptSubmit", session, folder, prompt=prompt)
            return memory.hook(sent, client="claude")

        quoted, tokens, ordered = [], [], []
        for task in tasks:
            context, chats = given(task["bug_report"]), chats_of(task)
            endings = [" ".join(t["text"] for t in chat[len(chat) * 2 // 3 :]) for chat in chats]
            place = first_place(task.get("decision_rationale") or endings[-1], context.text)
            quoted.append(place is not None)
            tokens.append(context.tokens)
            if len(chats) > 1:
                old, new = (
                    first_place(" ".join(t["text"] for t in c), context.text) for c in chats
                )
                ordered.append(new is not None and (old is None or new < old))
            if show and (place is None or len(chats) > 1):
                print(task["task_id"], task["bug_report"], context.text, sep="\n")
        print(
            f"{folder.name}: quoted {sum(quoted)} of {len(quoted)}, in {mean(tokens):.0f} tokens; "
            f"amendment first {sum(ordered)} of {len(ordered)}"
        )
        for name, prompts in others.items():
            answered = [each for each in prompts if given(each).text]
            print(
                f"  {name}: context for {len(answered)} of {len(prompts)}",
                *answered[:5] * show,
                sep="\n    ",
            )


def time_hooks(folder, tasks):
    """Whole commands on a warm store, in turn with their baseline."""
    os.environ["THREADGRAPH_CAPTURE"] = "on"
    hook = [Path(sys.executable).with_name("threadgraph"), "hook", "--client", "claude"]
    seconds = {}
    for number in range(ROUNDS):
        task, session = tasks[number % len(tasks)], uuid.uuid4().hex
        calls = {
            "baseline": None,
            "SessionStart": {"source": "startup"},
            "UserPromptSubmit": {"prompt": task["bug_report"]},
            "PostToolUse": {"tool_name": "Read", "tool_input": {"file_path": task["module"]}},
            "Stop": {"last_assistant_message": f"Done with part {number}."},
        }
        for name, fields in calls.items():
            sent = json.dumps(event(name, session, folder, **fields or {})).encode()
            time.sleep(0.2)  # A model thinks between events.
            start = time.perf_counter()
            command = hook if fields else [sys.executable, "-c", "pass"]
            subprocess.run(command, input=sent, cwd=folder, capture_output=True, check=True)
            seconds.setdefault(name, []).append(time.perf_counter() - start)
    for name, each in seconds.items():
        ratio = median(each) / median(seconds["baseline"])
        print(f"{name}: {median(each) * 1000:.0f} ms, {ratio:.1f}x")
    subprocess.run([hook[0], "stop"], cwd=folder, capture_output=True, check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has questions/")
    parser.add_argument("--stores", type=Path, help="keep the repositories here, for another run")
    parser.add_argument("--show", action="store_true", help="print the misses")
    parser.add_argument("--only", choices=["quality", "speed"])
    given = parser.parse_args()
    os.environ.update(THREADGRAPH_BACKGROUND="off", THREADGRAPH_CAPTURE="off")
    tasks = question_sets.read_lines(given.data / "questions/sde-tasks.jsonl.gz")
    decoys = question_sets.read_lines(given.data / "questions/sde-decoys.jsonl.gz")
    sets = question_sets.read_all(given.data)
    others = {"steering": STEERING} | {
        name: random.Random(1).sample([q.text for c in sets[name] for q in c.queries], UNRELATED)
        for name in ("meetings", "beam", "peps")
    }
    with tempfile.TemporaryDirectory() as scratch:
        stores = given.stores or Path(scratch)
        # One bug has a task of each kind, and their records would stand in for each other.
        for source in sorted({each["source"] for each in tasks}):
            own = [each for each in tasks if each["source"] == source]
            if not (folder := stores / source).exists():
                build(folder, own, [each["turns"] for each in decoys])
            if given.only != "speed":
                score(folder, own, others if len(own) > 1 else {}, given.show)
        if given.only != "quality":
            time_hooks(shutil.copytree(folder, Path(scratch) / "timed"), own)


if __name__ == "__main__":
    main()
