"""Where the store is, and which setting wins."""

import pytest

from tests.stores import new_repository
from threadgraph import InputError
from threadgraph.api import settings

CONFIG = '[llm]\napi_base = "http://127.0.0.1:1/v1"\nmodel = "users"\ntimeout = 7\n'


def load(notices=None, folder=None):
    return settings.load(
        folder, tenant="default", notify=[].append if notices is None else notices.append
    )


def write_config(folder, data):
    (folder / ".watercooler").mkdir(exist_ok=True)
    (folder / ".watercooler/config.toml").write_bytes(data)


def test_the_store_is_found_by_flag_variable_git_root_or_current_folder(tmp_path, monkeypatch):
    assert load().threads_dir == tmp_path / "threads"
    deep = new_repository(tmp_path / "code") / "src/deep"
    deep.mkdir(parents=True)
    monkeypatch.chdir(deep)
    assert load().threads_dir == tmp_path / "code/threads"
    for variable in ("WATERCOOLER_DIR", "THREADGRAPH_DIR"):
        monkeypatch.setenv(variable, f"~/{variable}")
        assert load().threads_dir == tmp_path / "home" / variable
    assert load(folder="flag").threads_dir == deep / "flag"
    with pytest.raises(InputError, match="is a file"):
        load(folder=tmp_path / "code/app.py")


def test_variables_beat_the_project_which_beats_the_user(tmp_path, monkeypatch):
    write_config(tmp_path / "home", CONFIG.encode())
    assert load().llm.model == "users"
    write_config(tmp_path, b'[memory.llm]\nmodel = "projects"')
    assert (load().llm.model, load().llm.timeout) == ("projects", 7)
    for variable in ("WATERCOOLER_LLM_MODEL", "THREADGRAPH_LLM_MODEL"):
        monkeypatch.setenv(variable, variable)
        assert load().llm.model == variable


def test_a_projects_file_cannot_name_an_endpoint(tmp_path, notices):
    write_config(tmp_path, (CONFIG + CONFIG.replace("llm", "embedding")).encode())
    loaded = load(notices)
    assert (loaded.llm, loaded.embedding) == (None, None)
    assert ["Ignoring" in notice for notice in notices] == [True, True]


@pytest.mark.parametrize(
    "saved",
    [
        CONFIG.encode("utf-8-sig"),
        CONFIG.encode("utf-16"),
        CONFIG.replace("\n", "\r\n\r\n").encode(),
        CONFIG.replace("llm", "LLM").replace("model", "Model").replace("= 7", '= "7"').encode(),
    ],
)
def test_a_config_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    write_config(tmp_path / "home", CONFIG.encode())
    clean = load()
    write_config(tmp_path / "home", saved)
    assert load() == clean


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[llm\nmodel = 1", r"config\.toml.*line 1"),
        (CONFIG.replace("= 7", '= "soon"'), r"\[llm\] timeout in .* positive number"),
        (CONFIG.replace("http://", ""), "must start with http"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, named):
    write_config(tmp_path / "home", text.encode())
    with pytest.raises(InputError, match=named):
        load()
