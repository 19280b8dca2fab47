"""The second release marked a decision `questioned` by a guess. Its stores open without the mark.

Each archive has the engine's data and the caches, and is never changed. They were made by running
this file with a release's Python: `write FOLDER` with the release that names the archive, and then
`pack FOLDER ARCHIVE` with the second.
"""

import json
import os
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

import threadgraph

ARCHIVES = sorted(Path(__file__).with_name("offers").glob("*.tar.gz"))
DECISIONS = {
    "mail": ("Mail queue", "We chose RabbitMQ for the mail queue. The mailer uses RabbitMQ."),
    "retries": ("Mail queue retries", "We chose RabbitMQ for the mail queue's retries too."),
    "fonts": ("Invoice fonts", "We chose Garamond for invoice fonts."),
    "totals": ("Invoice fonts for totals", "We chose Futura for invoice fonts in totals."),
}


def pairs(memory):
    return sorted([pair.newer.entry_id, pair.older.entry_id] for pair in memory.review().pairs)


@pytest.mark.embedded
@pytest.mark.parametrize("has_graph", [True, False])
@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_offers_stay_open_and_mark_nothing(archive, has_graph, tmp_path, open_memory, notices):
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path, filter="data")
    if not has_graph:
        shutil.rmtree(tmp_path / "threads/.threadgraph")
    then, memory = json.loads((tmp_path / "expected.json").read_text()), open_memory()
    assert then["questioned"] == ["mail"]

    hits = memory.search("mailer", standing="current", entry_type="Decision").results
    assert [hit.entry.entry_id for hit in hits] == ["mail"]
    entries = [memory.read_entry(entry_id) for entry_id in DECISIONS]
    assert [(each.title, each.body) for each in entries] == list(DECISIONS.values())
    assert {each.standing for each in entries + memory.facts().facts} == {"current"}
    assert "questioned" not in memory.recall("mail queue").text + memory.export(format="json")
    assert pairs(memory) == then["pairs"] == [["retries", "mail"]]

    memory.dismiss("totals", "fonts", undo=True)
    memory.link("retries", "amends", "mail")
    assert pairs(memory) == [["totals", "fonts"]]
    assert memory.check_health().healthy
    assert notices == []


def write(memory):
    for name, (title, body) in DECISIONS.items():
        memory.say(name, title=title, body=body, entry_type="Decision", entry_id=name)
    # A smaller store's search index is not saved.
    for number in range(70):
        memory.say("diary", body=f"Day {number}.")
    memory.consolidate()


def pack(memory, archive):
    memory.dismiss("totals", "fonts")
    expected = {"pairs": pairs(memory)}
    memory.sync()
    hits = memory.search("chose", standing="questioned").results
    expected["questioned"] = [hit.entry.entry_id for hit in hits if hit.entry]
    memory.stop()
    Path("expected.json").write_text(json.dumps(expected))
    for path in Path("threads/.threadgraph").iterdir():
        if path.name not in ("engine", "engine.json", "cache"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.make_archive(archive, "gztar")


if __name__ == "__main__":
    step, folder, *archive = sys.argv[1:]
    os.environ.update(THREADGRAPH_EMBEDDINGS="off", THREADGRAPH_BACKGROUND="off")
    os.environ["THREADGRAPH_AGENT_TAG"] = "dev"
    os.chdir(folder)
    with threadgraph.open("threads") as opened:
        {"write": write, "pack": pack}[step](opened, *archive)
        if step == "write":
            opened.stop()
