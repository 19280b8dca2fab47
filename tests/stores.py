"""Making stores as other tools write them, and looking at what is on disk."""

import json
import subprocess
from pathlib import Path

IGNORED = {
    ".threadgraph",
    "_set-aside",
    ".git",
    ".logged",
    "search-index.jsonl",
    "state.json",
    "knowledge.json",
}


def entry_line(topic, index, body, **fields):
    entry_id = fields.pop("entry_id", f"{topic.replace(' ', '_').replace('/', '_')}-{index}")
    return {
        "id": f"entry:{entry_id}",
        "type": "entry",
        "entry_id": entry_id,
        "thread_topic": topic,
        "index": index,
        "agent": "Codex (dev)",
        "role": "planner",
        "entry_type": "Note",
        "title": "",
        "timestamp": f"2026-03-01T10:{index // 60:02}:{index % 60:02}Z",
        "body": body,
        "summary": "",
    } | fields


def write_jsonl(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_bytes().split(b"\n") if line]


def thread_folder(root, topic):
    return root / "graph" / "baseline" / "threads" / topic


def write_thread(root, topic, entries, **meta):
    """A thread in Watercooler's per-thread form. An entry is a body, or a dict with one."""
    given = [{"body": each} if isinstance(each, str) else each for each in entries]
    lines = [entry_line(topic, index, **each) for index, each in enumerate(given)]
    write_jsonl(thread_folder(root, topic) / "entries.jsonl", lines)
    usual = {
        "id": f"thread:{topic}",
        "type": "thread",
        "topic": topic,
        "title": topic.replace("-", " "),
    }
    usual |= {
        "status": "OPEN",
        "ball": "codex",
        "last_updated": lines[-1]["timestamp"],
        "summary": "",
    }
    (thread_folder(root, topic) / "meta.json").write_text(json.dumps(usual | meta, indent=2))
    return lines


def mirror_files(root):
    return {
        str(path.relative_to(root)): path.read_bytes()
        for path in sorted(root.rglob("*"))
        if path.is_file() and IGNORED.isdisjoint(path.relative_to(root).parts)
    }


def contents_of(root):
    """What two mirrors share if they have the same records, in whichever segments."""
    found = {}
    for name, data in mirror_files(root).items():
        if "log" not in Path(name).parts:
            found[name] = data
        elif name.endswith(".jsonl"):
            found.setdefault(str(Path(name).parent), set()).update(data.splitlines())
    return found


def stamps_of(root):
    """Changes if a file of the mirror is so much as written again."""
    found = {name: (root / name).stat() for name in mirror_files(root)}
    return {name: (status.st_mtime_ns, status.st_ino) for name, status in found.items()}


def files_holding(root, word):
    """Everything counts here but git's own history: engine data, caches and logs too."""
    found = []
    for path in root.rglob("*"):
        try:
            if ".git" not in path.parts and path.is_file() and word.encode() in path.read_bytes():
                found.append(str(path.relative_to(root)))
        except FileNotFoundError:
            pass
    return found


def set_aside_text(root):
    return b"".join(path.read_bytes() for path in sorted((root / "_set-aside").glob("[!.]*")))


def edit(path, old, new):
    data = path.read_bytes()
    assert old.encode() in data
    path.write_bytes(data.replace(old.encode(), new.encode(), 1))


def append(path, text):
    with open(path, "ab") as file:
        file.write(text if isinstance(text, bytes) else text.encode())


def bodies(memory, topic):
    return [entry.body for entry in memory.read(topic).entries]


def git(folder, *arguments, check=True):
    done = subprocess.run(["git", *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def commit_all(folder, message="work"):
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "-qm", message)


def new_repository(folder):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q")
    (folder / "app.py").write_text("print('hello')\n")
    git(folder, "add", "app.py")
    git(folder, "commit", "-qm", "start")
    return folder


def clones(folder, count):
    """Clones of one bare repository that has a first commit."""
    git(folder, "clone", "-q", "--bare", new_repository(folder / "seed"), "origin.git")
    for number in range(count):
        git(folder, "clone", "-q", "origin.git", f"clone{number}")
    return [folder / f"clone{number}" for number in range(count)]


def start_in_format(root, number):
    """As the release of that format starts a store."""
    (root / "graph").mkdir(parents=True, exist_ok=True)
    (root / "graph/threadgraph.json").write_text(json.dumps({"format": number}, indent=2) + "\n")
    return root


def is_clean(folder):
    return git(folder, "status", "--porcelain") == ""


def turn_drivers_off(repository):
    """As on GitHub, which ignores `merge=union`."""
    (repository / ".git/info/attributes").write_text("* merge=text\n")


def write_hook(repository, name, script):
    hook = repository / ".git/hooks" / name
    hook.write_text(f"#!/bin/sh\n{script}\n")
    hook.chmod(0o755)
    return hook
