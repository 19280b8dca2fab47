import pytest

from tests.stores import commit_all, new_repository, start_in_format


@pytest.fixture
def code(tmp_path):
    """A repository of code, with the place for its threads in `threads/`."""
    return new_repository(tmp_path / "code")


@pytest.fixture
def on_main(code, mirror_format, open_memory):
    """A store in each format, with one entry committed on main."""
    memory = open_memory(start_in_format(code / "threads", mirror_format))
    memory.say("api", title="Cache", body="The shop uses Redis.", entry_id="first")
    commit_all(code)
    return memory
