"""A credential that arrives in a file reaches neither the graph nor a file that git tracks."""

import pytest

from tests.stores import (
    append,
    bodies,
    commit_all,
    edit,
    entry_line,
    git,
    set_aside_text,
    thread_folder,
    write_jsonl,
    write_thread,
)

PASSWORD = "Kestrel88quill"


def is_in_git(code):
    commit_all(code)
    return bool(git(code, "grep", "-l", PASSWORD, "HEAD", check=False))


def test_a_typed_credential_is_masked_and_its_line_is_kept_aside(on_main, code):
    edit(code / "threads/api.md", "uses Redis.", f"uses Redis.\nREDIS_PASSWORD={PASSWORD}")
    append(code / "threads/api.md", f"\n---\nEntry: Noor\nTitle: Bearer {PASSWORD}\n\nMine.\n")
    (kept,) = on_main.sync().set_aside
    assert "credential" in kept.reason
    assert set_aside_text(code / "threads").count(PASSWORD.encode()) == 2
    first, second = on_main.read("api").entries
    assert first.body == "The shop uses Redis.\nREDIS_PASSWORD=[masked]"
    assert second.title == "Bearer [masked]"
    assert not is_in_git(code)
    assert on_main.check_health().healthy


def test_an_allowed_credential_outlasts_an_edit_beside_it(on_main, code):
    on_main.say("api", body=f"In the sandbox,\n\nPASSWORD={PASSWORD}", allow_secrets=True)
    edit(code / "threads/api.md", "sandbox", "playground")
    assert on_main.sync().set_aside == []
    assert bodies(on_main, "api")[1] == f"In the playground,\n\nPASSWORD={PASSWORD}"


def test_another_tools_record_is_masked_on_its_way_to_the_log(code, open_memory):
    memory = open_memory(code / "threads")
    memory.say("api", body="first")
    line = entry_line("db", 0, f"PASSWORD={PASSWORD}")
    write_jsonl(thread_folder(code / "threads", "db") / "entries.jsonl", [line])
    assert bodies(memory, "db") == ["PASSWORD=[masked]"]
    assert not is_in_git(code)


@pytest.mark.parametrize("form", ["records", "markdown", "our own store"])
def test_an_imported_store_is_masked_and_a_repeat_adds_nothing(
    on_main, code, tmp_path, open_memory, form
):
    text, source = f"Use mysql://app:{PASSWORD}@db", tmp_path / "theirs"
    if form == "records":
        write_thread(source, "db", [text], title=text)
    else:
        open_memory(source).say("db", body=text, allow_secrets=True)
    source = source / "db.md" if form == "markdown" else source
    report = on_main.import_(source)
    assert (report.entries, bool(report.masked)) == (1, True)
    assert on_main.import_(source).entries == 0
    assert bodies(on_main, "db") == ["Use mysql://app:[masked]@db"]
    assert not is_in_git(code)
