"""Our own config files, beside Watercooler's."""

import pytest

from threadgraph.api import settings

USERS, THEIRS = "home/.config/threadgraph/config.toml", "home/.watercooler/config.toml"
ADDRESS = 'api_base = "http://127.0.0.1:1/v1"'


@pytest.fixture
def load(tmp_path, notices, monkeypatch):
    for name in ("AGENT_TAG", "EMBEDDINGS", "BACKGROUND"):
        monkeypatch.delenv(f"THREADGRAPH_{name}")

    def with_files(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return settings.load(None, tenant="default", notify=notices.append)

    return with_files


def test_the_users_file_sets_the_author_the_switches_and_the_models(load, notices):
    text = (
        f'agent = "Ada"\nagent_tag = "lab"\ncapture = false\nbackground = "off"\n[llm]\n{ADDRESS}'
    )
    loaded = load({USERS: text})
    assert (loaded.agent, loaded.agent_tag) == ("Ada", "lab")
    assert (loaded.captures, loaded.background, loaded.embeddings_on) == (False, False, True)
    assert (loaded.llm.address, loaded.llm.watercooler_file) == ("http://127.0.0.1:1/v1", "")
    assert notices == []


def test_each_file_beats_the_one_before(load, monkeypatch):
    monkeypatch.setenv("THREADGRAPH_LLM_API_BASE", "http://127.0.0.1:1/v1")
    for name in (THEIRS, USERS, ".watercooler/config.toml", ".threadgraph.toml"):
        assert load({name: f'[llm]\nmodel = "{name}"'}).llm.model == name
    monkeypatch.setenv("WATERCOOLER_LLM_MODEL", "variable")
    assert load({}).llm.model == "variable"


def test_xdg_config_home_counts_only_if_it_is_absolute(load, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", "conf")
    assert load({"conf/threadgraph/config.toml": 'agent = "Ada"'}).agent is None
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "conf"))
    assert load({}).agent == "Ada"


def test_watercoolers_key_does_not_go_to_our_address(load):
    assert load({THEIRS: f'[llm]\n{ADDRESS}\napi_key = "theirs"'}).llm.api_key == "theirs"
    assert load({USERS: '[llm]\napi_base = "http://127.0.0.1:2/v1"'}).llm.api_key == ""


@pytest.mark.parametrize(
    "text",
    [
        f"[llm]\n{ADDRESS}",
        f"embedding_{ADDRESS}",
        f"[memory.llm]\n{ADDRESS}",
        '[llm]\napi_key = "k"',
        '[embedding]\nfolder = "/elsewhere"',
        'agent_registry = "/elsewhere"',
        'url = "redis://127.0.0.1:1"',
        'dir = "/elsewhere"',
        "capture = true",
        "mistyped = 1",
    ],
)
def test_what_a_projects_file_may_not_set_is_ignored_and_named(load, notices, text):
    before = load({USERS: 'capture = false\n[llm]\napi_base = "http://127.0.0.1:2/v1"'})
    assert load({".threadgraph.toml": text}) == before
    assert [".threadgraph.toml" in notice for notice in notices] == [True]


def test_a_project_may_turn_a_switch_off(load):
    assert not load({".threadgraph.toml": "capture = false"}).captures


def test_a_projects_file_that_links_elsewhere_is_not_read(load, notices, tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/.threadgraph.toml").symlink_to(tmp_path / "other.toml")
    monkeypatch.chdir(tmp_path / "project")
    assert load({"other.toml": "capture = false"}).captures
    assert "leads out of the project" in notices[0]
