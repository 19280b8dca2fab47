"""What a person types into the markdown is taken in, or set aside. It is never lost."""

import os

import mdformat
import pytest

from tests.stores import append, bodies, edit, mirror_files, set_aside_text, stamps_of

TYPED = "\n---\nEntry: Team (ops)\nTitle: Typed\n\nBy hand.\n"


@pytest.fixture
def page(memory, threads_dir):
    memory.say("api", title="Plan", body="Use REST.\n\nWith paging.", entry_id="one")
    memory.say("api", title="Review", body="Fine.\r\nShip it.  \n", entry_id="two")
    return threads_dir / "api.md"


@pytest.mark.parametrize("then", ["sync", "read", "say"])
def test_edits_become_events_and_earlier_wording_stays(memory, page, threads_dir, notices, then):
    edit(page, "Use REST.", "Use GraphQL, as in the db-choice thread.")
    edit(page, "Title: Review", "Title: Second review")
    edit(page, "Status: OPEN", "Status: blocked")
    edit(page, "Ball: Team (dev)", "Ball: Claude\nTitle: The API")
    append(page, TYPED)
    {"sync": memory.sync, "read": memory.list, "say": lambda: memory.ack("api")}[then]()
    assert b"By hand." in b"".join(path.read_bytes() for path in threads_dir.glob("log/*/*.jsonl"))
    assert notices == []

    read = memory.read("api")
    assert (read.thread.status, read.thread.ball) == ("BLOCKED", "Claude")
    assert read.thread.title == "The API"
    assert [(entry.title, entry.body) for entry in read.entries[:3]] == [
        ("Plan", "Use GraphQL, as in the db-choice thread.\n\nWith paging."),
        ("Second review", "Fine.\r\nShip it.  \n"),
        ("Typed", "By hand."),
    ]
    assert len(read.entries) == 3 + (then == "say")
    history = memory.read_entry("one", history=True).history
    assert [version.body[:8] for version in history] == ["Use REST", "Use Grap"]
    assert memory.search("graphql", mode="keyword").total == 1
    assert memory.search("rest", mode="keyword").total == 0
    assert set_aside_text(threads_dir) == b""
    assert memory.check_health().healthy


def test_a_typed_entry_can_be_superseded_by_its_id(memory, page):
    append(page, "\n---\nEntry: Ada\nTitle: Use REST\n\nIt is simpler.\n")
    memory.sync()
    typed = memory.read(page.stem).entries[-1]
    newer = memory.say("later", body=f"Supersedes {typed.entry_id}.")
    assert memory.read_entry(typed.entry_id).superseded_by == [newer.entry_id]


def test_an_edit_can_be_undone_and_made_again(memory, page):
    for old, new in (("REST", "SOAP"), ("SOAP", "REST"), ("REST", "SOAP")):
        edit(page, old, new)
        memory.sync()
        assert new in bodies(memory, "api")[0]
    assert len(memory.read_entry("one", history=True).history) == 4


def test_saving_by_rename_or_by_remove_and_create_is_an_edit(memory, page):
    swap = page.with_name("api.md~")
    swap.write_bytes(page.read_bytes().replace(b"REST", b"SOAP"))
    os.replace(swap, page)
    memory.sync()
    text = page.read_bytes()
    page.unlink()
    assert "SOAP" in bodies(memory, "api")[0]
    page.write_bytes(text.replace(b"SOAP", b"gRPC"))
    memory.sync()
    assert "gRPC" in bodies(memory, "api")[0]


def test_what_an_editor_changes_unasked_is_no_edit(memory, page, threads_dir):
    before = mirror_files(threads_dir)
    tidied = "\r\n".join(line.rstrip() for line in page.read_text().splitlines())
    page.write_bytes(b"\xef\xbb\xbf" + tidied.encode())
    report = memory.sync()
    assert (report.came_in.events, report.set_aside) == (0, [])
    assert mirror_files(threads_dir) == before


def test_an_edit_to_a_stale_copy_keeps_what_came_since(memory, page):
    in_the_editor = page.read_bytes()
    memory.say("api", body="Meanwhile.", status="closed")
    page.write_bytes(in_the_editor.replace(b"Use REST.", b"Use SOAP."))
    memory.sync()
    read = memory.read("api")
    assert [entry.body[:9] for entry in read.entries] == ["Use SOAP.", "Fine.\r\nSh", "Meanwhile"]
    assert read.thread.status == "CLOSED"


def test_deleting_text_or_files_deletes_nothing(memory, page, threads_dir):
    before = mirror_files(threads_dir)
    text = page.read_bytes()
    for left in (text[: text.rindex(b"\n---\n")], b""):
        page.write_bytes(left)
        assert memory.sync().set_aside == []
        assert mirror_files(threads_dir) == before


def test_a_file_cut_short_is_not_taken_as_an_edit(memory, page, threads_dir):
    before = mirror_files(threads_dir)
    text = page.read_bytes()
    page.write_bytes(text[: text.index(b"With paging") + 4])
    memory.sync()
    assert mirror_files(threads_dir) == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Topic: api\n", "Topic: api\nA stray thought.\n"),
        ("<!-- Entry-ID: one -->\n", "<!-- Entry-ID: one -->\n\nA stray thought.\n"),
        ("<!-- Entry-ID: two -->\n", "<!-- Entry-ID: two -->\nA stray thought."),
        ("Title: Plan\n", "Title: Plan\nOwner: A stray thought.\n"),
    ],
)
def test_text_that_fits_nowhere_is_set_aside_and_reported(memory, page, threads_dir, old, new):
    before = mirror_files(threads_dir)
    edit(page, old, new)
    (aside,) = memory.sync().set_aside
    assert (aside.file, aside.is_damage) == ("api.md", False)
    assert "A stray thought." in (threads_dir / aside.kept_in).read_text()
    assert mirror_files(threads_dir) == before


def test_a_copied_entry_with_new_words_is_a_new_entry(memory, page):
    text = page.read_bytes().decode()
    append(page, text[text.rindex("\n---\n") :].replace("Fine.", "Copied."))
    memory.sync()
    assert sorted(body[:5] for body in bodies(memory, "api")) == ["Copie", "Fine.", "Use R"]


def test_the_unchanged_entry_keeps_its_id_when_a_copy_stands_above(memory, page):
    text = page.read_bytes().decode()
    start = text.rindex("\n---\n")
    copy = text[start:].replace("Fine.", "Copied.")
    page.write_bytes((text[:start] + copy + text[start:]).encode())
    memory.sync()
    assert memory.read_entry("two").body.startswith("Fine.")
    assert len(bodies(memory, "api")) == 3


def test_an_entry_that_is_saved_as_it_is_typed_stays_one(memory, page):
    buffer = page.read_bytes() + TYPED.encode()
    for more in (b"", b"", b"Mroe.\n", b"More.\n", b"More.\nAnd more.\n"):
        page.write_bytes(buffer + more)
        assert memory.sync().set_aside == []
    assert bodies(memory, "api")[2:] == ["By hand.\nMore.\nAnd more."]


def test_the_same_words_typed_again_are_another_entry(memory, page):
    for times in (2, 1):
        append(page, TYPED * times)
        memory.sync()
    assert bodies(memory, "api")[2:] == ["By hand."] * 3


def test_an_entry_typed_with_the_day_s_date_comes_last(memory, page):
    append(page, TYPED.replace("(ops)", memory.read_entry("two").timestamp[:10]))
    memory.sync()
    assert bodies(memory, "api")[2:] == ["By hand."]


def test_a_header_that_a_formatter_reflowed_changes_no_state(memory, page):
    memory.set_status("api", "done")
    edit(page, "DONE\nBall: Team (dev)\nTopic: api\n", "DONE Ball: Team\n(dev) Topic: api ")
    assert memory.sync().came_in.events == 0
    assert "Status: DONE\nBall: Team (dev)\n" in page.read_text()


def test_a_copy_of_the_file_doubles_nothing_and_is_set_aside(memory, page, notices):
    copy = page.with_name("api_BACKUP_12.md")
    copy.write_bytes(data := page.read_bytes())
    assert (memory.stats().entries, copy.read_bytes()) == (2, data)
    assert "is a copy of the thread api" in notices[0]
    (aside,) = memory.sync().set_aside
    assert (memory.threads_dir / aside.kept_in).read_bytes() == data
    assert (memory.stats().entries, copy.exists()) == (2, False)
    assert memory.check_health().healthy


def test_a_file_used_as_a_template_gives_entries_ids_of_their_own(memory, page):
    data = page.read_bytes().replace(b"api", b"db").replace(b"Use REST.", b"Use Postgres.")
    page.with_name("db.md").write_bytes(data)
    memory.list()
    assert memory.sync().set_aside == []
    copied = memory.read("db").entries
    assert copied[0].body.startswith("Use Postgres.")
    assert {entry.entry_id for entry in copied}.isdisjoint({"one", "two"})
    assert memory.stats().entries == 4


def test_a_typed_body_may_open_like_a_header(memory, page):
    append(page, "\n---\nEntry: Bob\nTitle: Rollout\nWarning: not on Friday\nAsk first.\n")
    memory.sync()
    assert bodies(memory, "api")[2] == "Warning: not on Friday\nAsk first."


def test_a_deletion_that_cannot_be_taken_in_is_reported(memory, page):
    buffer = page.read_bytes().replace(b"\n\nWith paging.", b"")
    memory.forget("two")
    page.write_bytes(buffer + b"\nStatus: legal signed off\n")
    assert "Edit it again" in str(memory.sync().set_aside)
    assert b"legal signed off" in set_aside_text(memory.threads_dir)


def test_a_say_keeps_a_note_that_has_its_topics_name(memory, threads_dir, notices):
    threads_dir.mkdir()
    (threads_dir / "ideas.md").write_text("Loose notes.\n")
    memory.say("ideas", body="b")
    assert set_aside_text(threads_dir) == b"Loose notes.\n"
    assert "ideas.md" in notices[0]


def test_a_dry_run_plans_and_an_idle_sync_touches_nothing(memory, page, threads_dir):
    edit(page, "REST", "SOAP")
    append(page, "A stray thought.\n")
    before = stamps_of(threads_dir)
    plan = memory.sync(dry_run=True)
    assert stamps_of(threads_dir) == before
    assert set_aside_text(threads_dir) == b""

    done = memory.sync()
    assert (plan.came_in, plan.went_out, plan.files) == (done.came_in, done.went_out, done.files)
    assert (plan.came_in.events, len(plan.set_aside), len(done.set_aside)) == (1, 1, 1)
    before = stamps_of(threads_dir)
    assert memory.sync().files == memory.project().files == []
    assert stamps_of(threads_dir) == before


def test_a_write_changes_only_its_own_threads_files(memory, page, threads_dir):
    memory.say("db", body="Soon there will be a cache-design thread.")
    before = stamps_of(threads_dir)
    memory.say("cache-design", body="As in the api thread.")
    changed = {name for name, stamp in stamps_of(threads_dir).items() if before.get(name) != stamp}
    assert changed
    assert all("cache-design" in name for name in changed)


def test_an_entry_typed_above_an_id_comment_is_new(memory, page):
    typed = "\n---\nEntry: Bob 2026-05-01\nTitle: Mine\n\nI disagree.\n"
    edit(page, "With paging.\n", f"With paging.\n{typed}")
    memory.sync()
    assert memory.read_entry("one").body == "Use REST.\n\nWith paging."
    assert "I disagree." in bodies(memory, "api")


def test_stray_words_are_set_aside_though_an_entry_has_them(memory, page, threads_dir):
    append(page, "\nWith paging.\n")
    memory.sync()
    assert set_aside_text(threads_dir).strip() == b"With paging."


@pytest.mark.parametrize("typed", ["x <= -1.5", "x >= 1.5", "x >= -15"])
def test_a_changed_sign_in_a_formatted_file_is_set_aside(memory, page, threads_dir, typed):
    memory.say("api", title="Bound", body="Keep x >= -1.5 here.")
    mdformat.file(page)
    edit(page, "x >= -1.5", typed)
    memory.sync()
    assert typed.encode() in set_aside_text(threads_dir)
