"""Importing documents and memory files again, and what an import keeps out of git."""

import os
import shutil

import pytest

from tests.sources.conftest import record, save
from tests.stores import files_holding, git, new_repository, write_thread
from threadgraph.sources.origins import Origins
from threadgraph.text import addresses


def write(path, text, *, saved=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    if saved:
        os.utime(path, (saved, saved))
    return path


def handbook(*sections):
    def filler(name):
        return " ".join(f"{name.lower()}{n}" for n in range(400))

    return "# Handbook\n\n" + "".join(f"## {e}\n\n{e} word. {filler(e)}\n\n" for e in sections)


def entity(name, *observations):
    return {"type": "entity", "name": name, "entityType": "thing", "observations": observations}


def standings(memory, word):
    hits = memory.search(word, mode="keyword").results
    return sorted(hit.entry.standing for hit in hits if hit.entry and word in hit.entry.body)


def teammate(memory, open_memory, tmp_path):
    only_git = shutil.ignore_patterns(".threadgraph")
    return open_memory(shutil.copytree(memory.threads_dir, tmp_path / "clone", ignore=only_git))


def test_namesakes_stay_apart_even_if_they_began_alike(memory, tmp_path):
    one, two = (write(tmp_path / each / "ops/guide.md", handbook("Oak")) for each in "ab")
    assert [memory.import_(each).entries for each in (one, two)] == [1, 0]
    write(two, handbook("Oak") + "Also pine.")
    assert [memory.import_(each).entries for each in (one, two, one, two)] == [0, 1, 0, 0]
    assert standings(memory, "Oak word") == ["current", "current"]
    assert files_holding(memory.threads_dir / "log", str(tmp_path)) == []


def test_namesakes_on_two_machines_get_two_ids(memory, open_memory, tmp_path):
    other = open_memory(tmp_path / "other")
    memory.import_(write(tmp_path / "a/ops/guide.md", "# Guide\n\nWater the ferns."))
    other.import_(write(tmp_path / "b/ops/guide.md", "# Guide\n\nFeed the carp."))
    assert memory.import_(other.threads_dir).entries == 1


def test_two_projects_pages_from_one_template_stay_apart(memory, open_memory, tmp_path):
    for name in ("till", "shelf"):
        git(new_repository(tmp_path / name), "remote", "add", "origin", f"git@host.test:a/{name}")
        write(tmp_path / name / "ops/guide.md", handbook("Oak") + f"For the {name}.")
    memory.import_(tmp_path / "till/ops")
    assert teammate(memory, open_memory, tmp_path).import_(tmp_path / "shelf/ops").entries == 1


def test_a_move_or_a_teammate_adds_no_copy(memory, open_memory, tmp_path):
    write(tmp_path / "ops/guide.md", handbook("Oak", "Elm"))
    write(tmp_path / "ops/old.md", "# Old\n\nUse fax.")
    memory.import_(tmp_path / "ops")
    theirs = write(tmp_path / "home/ops/guide.md", handbook("Oak", "Elm") + "And ash.")
    other = teammate(memory, open_memory, tmp_path)
    assert other.import_(theirs.parent).entries == 0
    assert standings(other, "ash") == standings(other, "fax") == ["current"]
    moved = (tmp_path / "ops").rename(tmp_path / "operations")
    write(moved / "guide.md", handbook("Oak", "Elm") + "And yew.")
    (moved / "old.md").unlink()
    assert [memory.import_(each).entries for each in (moved, moved / "guide.md")] == [0, 0]
    assert (standings(memory, "yew"), standings(memory, "fax")) == (["current"], ["superseded"])


def test_an_edit_is_followed_back_even_to_a_file_with_an_old_time(memory, tmp_path):
    for colour, saved in (("teal", 1.6e9), ("plum", 1.7e9), ("teal", 1.6e9)):
        memory.import_(write(tmp_path / "w/paint.md", f"# Paint\n\nUse {colour}.", saved=saved))
    (entry,) = memory.read("w/paint.md").entries
    history = memory.read_entry(entry.entry_id, history=True).history
    assert [each.body[-5:-1] for each in history] == ["teal", "plum", "teal"]


def test_an_edit_made_here_stands_while_the_source_is_unchanged(memory, tmp_path):
    memory.import_(page := write(tmp_path / "w/paint.md", "# Paint\n\nUse teal."))
    shown = memory.threads_dir / memory.read("w/paint.md").thread.path
    shown.write_text(shown.read_text().replace("Use teal.", "Use jade."))
    memory.sync()
    page.touch()
    memory.import_(page)
    assert standings(memory, "jade") == ["current"]


def test_a_removed_section_or_file_is_superseded_until_it_returns(memory, tmp_path):
    page = tmp_path / "ops/guide.md"
    for _ in range(2):
        for sections, expected in ((["Oak", "Elm"], "current"), (["Oak"], "superseded")):
            memory.import_(write(page, handbook(*sections)).parent)
            assert standings(memory, "Elm word") == [expected]
    assert standings(memory, "Oak word") == ["current"]
    page.rename(tmp_path / "away.md")
    memory.import_(page.parent)
    assert standings(memory, "Oak word") == ["superseded"]
    memory.import_((tmp_path / "away.md").rename(page))
    assert standings(memory, "Oak word") == ["current"]
    assert memory.check_health().healthy


def test_a_replacement_that_is_taken_back_is_followed(memory, tmp_path):
    write(tmp_path / "adr/2-rail.md", record("Ship by rail"))
    replaced = "Superseded by [Rail](2-rail.md)"
    for status in (replaced, "Accepted", replaced):
        memory.import_(write(tmp_path / "adr/1-road.md", record("Ship by road", status)).parent)
        assert bool(memory.read("adr/1-road.md").entries[0].superseded_by) == (status == replaced)


def test_what_was_forgotten_does_not_return_with_a_teammate(memory, open_memory, tmp_path):
    page = write(tmp_path / "hr/pay.md", "# Pay\n\nA draft.")
    memory.import_(page)
    memory.import_(write(page, "# Pay\n\nBand nine."))
    memory.forget(memory.read("hr/pay.md").thread.topic)
    for each in (memory, teammate(memory, open_memory, tmp_path)):
        assert each.import_(page).entries == 0


def test_a_memory_file_is_followed_and_kept_apart_from_another(memory, tmp_path):
    owns = {"type": "relation", "from": "User", "to": "Boat", "relationType": "owns"}
    whole = [entity("User", "Rows", "Sails"), entity("Boat", "Leaks"), owns]
    memory.import_(ours := save(tmp_path / "a/memory.jsonl", *whole))
    memory.import_(save(tmp_path / "b/memory.jsonl", entity("User", "Knits")))
    memory.import_(save(ours, entity("User", "Rows")))
    found = [standings(memory, word) for word in ("Rows", "Knits", "Sails", "Leaks")]
    assert found == [["current"], ["current"], ["superseded"], ["superseded"]]
    assert memory.facts().facts == []
    assert memory.import_(save(ours, *whole)).entries == 0
    assert [fact.text for fact in memory.facts().facts] == ["User owns Boat"]
    ours.write_text(ours.read_text().replace('"Leaks"]', '"Lea'))
    assert memory.import_(ours).set_aside
    assert standings(memory, "Leaks") == ["current"]


def test_files_under_a_releases_ids_are_not_copied(memory, tmp_path, monkeypatch):
    page = write(tmp_path / "ops/guide.md", handbook("Oak", "Elm", "Fir"))
    save(tmp_path / "ops/memory.jsonl", entity("Boat", "Leaks", "Ask bo@example.org", "Is red"))
    with monkeypatch.context() as released:
        released.setattr(Origins, "place", lambda _, threads: threads)
        memory.import_(page.parent, keep_addresses=True)
    write(page, handbook("Oak", "Elm") + "And yew.")
    save(tmp_path / "ops/memory.jsonl", entity("Boat", "Ask bo@example.org", "Is red"))
    assert [memory.import_(page.parent).entries for _ in range(2)] == [0, 0]
    assert standings(memory, "Fir word") == standings(memory, "Leaks") == ["superseded"]
    assert standings(memory, "yew") == standings(memory, "Is red") == ["current"]


@pytest.mark.parametrize("keep", [False, True])
def test_addresses_reach_the_mirror_only_when_asked(memory, tmp_path, keep):
    folder, who = tmp_path / "in", "zelda@example.org"
    write(folder / f"{who}.md", f"---\nauthor: Z <{who}>\n---\n# Ask {who}\n\n[{who}](b.md)")
    write(folder / "b.md", "# B")
    mails = {"type": "relation", "from": "Al", "to": who, "relationType": "mails"}
    save(folder / "memory.jsonl", entity(who, f"Is {who}"), mails)
    save(folder / "issues.json", {"number": 1, "title": who, "body": who, "author": who})
    write_thread(tmp_path / "old", "api", [{"body": f"Ask {who}.", "agent": who}], ball=who)
    turn = {"type": "user", "sessionId": "s", "uuid": "u", "timestamp": "2026-01-01T00:00:00Z"}
    chat = save(tmp_path / "s.jsonl", turn | {"message": {"role": "user", "content": who}})
    assert memory.import_(chat).private == 1
    for path in (folder, tmp_path / "old", chat):
        counts = [memory.import_(path, share=True, keep_addresses=keep).entries for _ in range(2)]
        assert counts[0] > counts[1] == 0
    mirror = [e for e in memory.threads_dir.rglob("*") if ".threadgraph" not in e.parts]
    holding = [e for e in mirror if "zelda" in e.name or (e.is_file() and "zelda" in e.read_text())]
    assert bool(holding) == keep
    assert len(memory.facts().facts) == keep


@pytest.mark.parametrize(
    "text",
    [
        "<{}>, or mailto:{}.",
        "{}: hello",
        "请联系{}谢谢",
        "https://lists.example.org/by/{}/2024",
    ],
)
def test_an_address_is_masked_wherever_it_stands(text):
    for address in ("a.b+c@mail.example.co.uk", "12345@163.com", "josé@example.es", "a%40b.org"):
        assert addresses.masked(text.replace("{}", address)) == text.replace("{}", "[address]")


def test_what_only_looks_like_an_address_is_left():
    text = (
        "git@example.org:a/b.git ssh://deploy@example.org/x me@example.org:~/bin "
        "left-pad@1.2.3 lib@2.0.0-rc.final @scope/pkg@latest checkout@v4.x @ann "
        "ssh al@example.org @ann@social.example "
        "logo@2x.png getty@tty1.service HEAD@{1} https://al:[masked]@example.org"
    )
    assert addresses.masked(text) == text


def test_the_note_of_a_removal_is_no_decision(memory, tmp_path):
    write(tmp_path / "adr/2-rail.md", record("Ship by rail"))
    memory.import_((page := write(tmp_path / "adr/1-road.md", record("Ship by road"))).parent)
    page.unlink()
    memory.import_(page.parent)
    listed = {each.entry.title: each.entry.standing for each in memory.decisions().decisions}
    assert {title for title, standing in listed.items() if standing == "current"} == {
        "Ship by rail"
    }
