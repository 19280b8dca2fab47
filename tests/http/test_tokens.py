import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import stores
from threadgraph.errors import InputError, NotFoundError
from threadgraph.http.tokens import Grant, TokenFile


@pytest.fixture(autouse=True)
def own_data_folder(monkeypatch):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)


def grant(name="ada", **fields):
    return Grant(name=name, **{"tenant": "default"} | fields)


def test_the_commands_make_list_and_revoke_a_token(cold_cli, tmp_path, monkeypatch):
    file = tmp_path / "kept" / "tokens.json"
    monkeypatch.setenv("THREADGRAPH_TOKENS_FILE", str(file))
    token = cold_cli("create-token", "ada", "--write", "--tenant", "acme").stdout.strip()
    assert TokenFile(tmp_path, file).grant_of(token) == grant(tenant="acme", write=True)
    assert stores.files_holding(tmp_path, token) == []
    assert file.stat().st_mode & 0o777 == 0o600
    (listed,) = cold_cli.json("list-tokens")["tokens"]
    assert set(listed) == {"name", "tenant", "write", "cypher", "code", "created"}
    cold_cli("revoke-token", "ada")
    assert TokenFile(tmp_path, file).grant_of(token) is None


def test_the_usual_file_is_out_of_git_and_outlives_the_store(tmp_path):
    home = stores.new_repository(tmp_path / "home")
    threads = home / "threads"
    (threads / ".threadgraph").mkdir(parents=True)
    token = TokenFile(threads).create(grant()).token
    assert "tokens" not in stores.git(home, "status", "--porcelain", "--untracked-files=all")
    shutil.rmtree(threads)
    assert TokenFile(threads).grant_of(token) == grant()
    assert TokenFile(tmp_path / "another-store").grant_of(token) is None


def test_a_named_file_may_not_be_where_it_would_be_committed_or_deleted(tmp_path):
    project = stores.new_repository(tmp_path / "project")
    with pytest.raises(InputError, match="deleted at any time"):
        TokenFile(project, tmp_path / ".threadgraph" / "tokens.json").create(grant())
    tokens = TokenFile(project, project / "tokens.json")
    with pytest.raises(InputError, match="would be committed"):
        tokens.create(grant())
    assert not tokens.exists()
    (project / ".gitignore").write_text("tokens.json\n")
    assert tokens.grant_of(tokens.create(grant()).token)


def test_tokens_made_at_once_are_all_kept(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        made = list(pool.map(lambda n: TokenFile(tmp_path).create(grant(f"n{n}")), range(16)))
    assert all(TokenFile(tmp_path).grant_of(each.token).name == each.name for each in made)


def test_bad_names_are_refused(tmp_path):
    tokens = TokenFile(tmp_path)
    tokens.create(grant())
    for name, words in (("ada", "already named"), ("a\nb", "not a token name"), ("", "not a")):
        with pytest.raises(InputError, match=words):
            tokens.create(grant(name))
    with pytest.raises(NotFoundError, match="list-tokens"):
        tokens.revoke("bob")


def test_a_tenant_edited_by_hand_must_be_a_valid_one(tmp_path):
    tokens = TokenFile(tmp_path)
    token = tokens.create(grant()).token
    stores.edit(tokens.path, '"default"', '"../default"')
    with pytest.raises(InputError, match="not a valid tenant"):
        tokens.grant_of(token)


def test_a_file_saved_by_windows_is_read_and_a_damaged_one_is_not_overwritten(tmp_path):
    tokens = TokenFile(tmp_path)
    token = tokens.create(grant()).token
    text = tokens.path.read_text().replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        tokens.path.write_bytes(text.encode(encoding))
        assert TokenFile(tmp_path).grant_of(token) == grant()
    tokens.path.write_text(text[:50], newline="")
    with pytest.raises(InputError, match="Restore it"):
        tokens.create(grant("bob"))
    assert tokens.path.read_bytes() == text[:50].encode()
