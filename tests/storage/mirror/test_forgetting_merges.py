"""Whichever records two branches forget in one segment, git merges the files, with none left."""

import random

import pytest

from tests.stores import commit_all, git, new_repository, turn_drivers_off
from threadgraph.domain import lines, records
from threadgraph.storage.mirror import files, segments
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.segments import SegmentWriter

BODIES = ["ok", "Agreed.\n\nShip it.", "One\nTwo\n\nThree", ""]
CASES = 60


def forget(folder, gone):
    found = segments.read(folder, lambda line: lines.thread_record(line, "api"), [])
    for path, data in segments.repairs(found, lambda each: each.entry_id in gone, ()).items():
        files.write(path, data)


@pytest.mark.parametrize("drivers", ["on", "off"])
def test_two_branches_merge(tmp_path, drivers):
    chance, code = random.Random(drivers), new_repository(tmp_path / "code")
    (code / ".gitattributes").write_text("*.jsonl merge=union\n*.md merge=union\n")
    if drivers == "off":
        turn_drivers_off(code)
    layout, ids, choices = Layout(code / "threads", "default"), {}, {}
    for case in range(CASES):
        writer = SegmentWriter(layout, f"t{case}")
        ids[writer.folder] = names = [f"id{case}x{at}x" for at in range(chance.randint(2, 12))]
        for at, name in enumerate(names):
            body = chance.choice(BODIES)
            writer.append([records.make_entry(name, "api", at, "2026-03-01T10:00:00Z", body=body)])
        choices[writer.folder] = [chance.sample(names, chance.randint(1, len(names))) for _ in "ab"]
    git(code, "add", ".gitattributes", "threads/log")
    git(code, "commit", "-qm", "Write")
    for side, branch in enumerate("ab"):
        git(code, "switch", "-qc", branch, "main")
        for folder, chosen in choices.items():
            for name in chosen[side]:
                forget(folder, {name})
        commit_all(code)

    git(code, "merge", "-q", "--no-edit", "a")
    for folder, (ours, theirs) in choices.items():
        for path in (layout.log / folder).iterdir():
            left = [name for name in ids[folder] if name in path.read_text()]
            assert left == [name for name in ids[folder] if name not in ours + theirs]
