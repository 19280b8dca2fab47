"""The map of the code and a file's source, in a browser and over the routes behind them."""

import contextlib
import re

import pytest
from playwright.sync_api import expect

from tests import stores
from tests.http.explorer.conftest import ONERROR
from tests.http.serving import Site

PHONE = {"viewport": {"width": 390, "height": 760}, "color_scheme": "dark"}
REASON = "In frost a latch takes five seconds, so working doors were reported as jammed."
DOORS = "# Doors.\ndef unlock(door):\n    wait = {}\n    return door.open(wait)\n\n\nLIMIT = 3\n"
KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
KEY = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", *[KEY_LINE] * 3, "-----END PRIVATE KEY-----"])
ODD = f"odd/{ONERROR} #1&é.js"
UNSHOWN = {
    "logo.png": "is binary or over the limit",
    "huge.txt": "over the limit of 50,000 lines",
    "outside": "is a link",
    "outside/word.txt": "Git tracks no file",
    "untracked.txt": "Git tracks no file",
    "../word.txt": "Git tracks no file",
    ".git/config": "Git tracks no file",
    "two\nlines.txt": "has a line break",
    "threads/sources.json": "Git tracks no file",
    "old/tenants/acme/plan.md": "Git tracks no file",
}


def commit(folder, author, message, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    stores.git(folder, "add", "--all")
    who = ("-c", f"user.name={author}", "-c", f"user.email={author}@example.invalid")
    stores.git(folder, *who, "commit", "-m", message)
    return stores.git(folder, "rev-parse", "HEAD").strip()


@pytest.fixture(scope="module")
def site(tmp_path_factory, server_url):
    around = tmp_path_factory.mktemp("code")
    (around / "word.txt").write_text("wombat")
    (folder := around / "repository").mkdir()
    stores.git(folder, "init")
    (folder / "outside").symlink_to(around)
    first = {
        ".gitignore": "home\ntokens.json\n",
        "server/gate.py": DOORS.format(2),
        "server/keys.py": f'\ufeffKEY = """\n{KEY}\n"""\nAFTER = 1\n'.replace("\n", "\r\n"),
        "logo.png": "\0",
        "huge.txt": "\n" * 50_001,
        "two\nlines.txt": "text\n",
        "old/graph/threadgraph.json": "{}",
        "old/tenants/acme/plan.md": "wombat\n",
    }
    added = commit(folder, "Ann", "Open the doors", first)
    stores.git(folder, "mv", "server/gate.py", "server/doors.py")
    commit(folder, "Bea", "Call it doors", {})
    waited = commit(folder, "Bea", f"Wait longer\n\n{REASON}", {"server/doors.py": DOORS.format(6)})
    stores.git(folder, "checkout", "-b", "aside")
    aside = commit(folder, "Bea", "Try", {"server/doors.py": DOORS.format("wombat")})
    stores.git(folder, "checkout", "-")
    with contextlib.closing(Site(folder, server_url)) as made:
        made.run("init", "--no-agents")
        commit(folder, "Ann", ONERROR, {ODD: f'"{ONERROR}"\u202e\n'})
        (folder / "untracked.txt").write_text("wombat")
        (folder / "server/doors.py").write_text("# wombat\n" * 9 + DOORS.format(6))
        made.added, made.waited, made.aside, made.ui = added, waited, aside, made.start("ui")
        yield made


def test_with_no_threads_it_opens_on_the_map_which_leads_down_to_a_file(tab, site):
    tab.page.goto(site.ui.page)
    tab.panel.locator(".rows a", has_text="server/").press("Enter")
    expect(tab.panel.locator(".rows a").first).to_be_focused()
    expect(tab.panel.locator(".key li")).to_have_text(["3 or more1 file", "1 to 21 file"])
    doors, keys = (tab.panel.locator(".tile", has_text=name) for name in ("doors", "keys"))
    areas = [box["width"] * box["height"] for box in (doors.bounding_box(), keys.bounding_box())]
    assert areas[0] / areas[1] == pytest.approx(7 / 8, abs=0.02)

    tab.panel.get_by_role("link", name="Reasons").click()
    expect(doors).to_have_class("tile reasons-1")
    expect(keys).to_have_class("tile unexplained")
    tab.panel.get_by_role("link", name="Age").click()
    expect(doors).to_have_class("tile age-0")
    tab.panel.get_by_role("link", name="Owner").click()
    expect(tab.panel.locator(".key .cut")).to_have_text(["Ann", "Bea"])
    asked = {"name": "owners", "params": {"target": "server/doors.py"}}
    [(_, owner, share, *_)] = site.ui.post("analyze", site.ui.secret, **asked)["rows"]
    doors.hover()
    expect(tab.page.get_by_role("tooltip")).to_contain_text(f"{owner} did {share:.0%}")
    doors.click()
    expect(tab.panel.locator("h1")).to_have_text("doors.py")


def test_a_line_gives_its_reason_and_a_function_its_changes_as_committed(tab, site):
    tab.open(f"{site.ui.page}#view=source&file=server/doors.py")
    aside = tab.panel.locator("aside")
    expect(tab.panel.locator(".hljs-keyword")).to_have_text(["def", "return"])
    expect(tab.panel.locator(".remark.explained[data-lines='3-3']")).to_contain_text(REASON)
    expect(tab.panel).to_contain_text("As last committed")
    expect(tab.panel).not_to_contain_text("wombat")
    tab.panel.get_by_text("wait = 6").click()
    expect(aside.locator("h2")).to_have_text("Line 3 in unlock")
    expect(aside.locator(".row").first).to_contain_text(REASON)

    tab.page.keyboard.press("ArrowUp")
    tab.page.keyboard.press("Enter")
    expect(aside.locator("h2")).to_have_text("unlock")
    aside.get_by_role("button", name="History").click()
    expect(aside.locator(".order")).to_contain_text("newest first")
    aside.locator("li", has_text=REASON).get_by_role("button", name="Diff").click()
    expect(tab.page).to_have_url(re.compile(site.waited))
    tab.open(tab.page.url)
    expect(aside.locator("del[data-lines='3']")).to_have_text("    wait = 2")
    expect(aside.locator("ins[data-lines='3']")).to_have_text("    wait = 6")
    expect(aside.locator(".diff")).not_to_contain_text("LIMIT")
    tab.page.evaluate("document.activeElement.blur()")
    tab.page.keyboard.press("Escape")
    expect(aside.locator("h2")).to_have_text("This file")


@pytest.mark.parametrize("tab", [PHONE], indirect=True)
def test_on_a_phone_odd_files_stay_text_or_say_why_they_are_not_shown(tab, site):
    tab.open(f"{site.ui.page}#view=files")
    tab.panel.get_by_role("link", name="odd/").press("Enter")
    expect(tab.panel.locator("tbody a").first).to_be_focused()
    tab.page.keyboard.press("Enter")
    expect(tab.panel.locator(".line")).to_have_text(f'"{ONERROR}"<U+202e>')
    tab.panel.locator(".line").click()
    expect(tab.panel.locator("aside .title")).to_have_text(ONERROR)
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390
    tab.open(f"{site.ui.page}#view=source&file=logo.png")
    expect(tab.panel.locator(".unshown")).to_contain_text(UNSHOWN["logo.png"])
    expect(tab.panel.locator("aside h3")).to_have_text("Open the doors")


def test_only_tracked_text_of_this_branch_is_read_and_credentials_are_masked(site):
    def ask(verb, **given):
        return site.ui.request("GET", f"/v1/{verb}", site.ui.secret, params=given)

    for path, said in UNSHOWN.items():
        assert said in ask("read-file", path=path).json()["error"]["message"]
        assert ask("blame", path=path).is_client_error
        assert ask("diff", target=path, commit=site.added).is_client_error
    for commit in (site.aside, "HEAD", "--all"):
        assert ask("diff", target="server/doors.py", commit=commit).status_code == 404
    assert "threads" not in ask("code-map").text + ask("files").text
    assert ask("files", folder="threads").json()["items"] == []

    lines = ask("read-file", path="server/keys.py").json()["lines"]
    assert lines == ['KEY = """', "[masked]", "", "", "", "", '"""', "AFTER = 1"]
    for target in ("server/keys.py", "server/keys.py:3-4"):
        assert KEY_LINE not in ask("diff", target=target, commit=site.added).raise_for_status().text
    [under_its_old_name] = ask("diff", target="server/doors.py", commit=site.added).json()["hunks"]
    assert [line["text"] for line in under_its_old_name] == DOORS.format(2).splitlines()


def test_serve_gives_source_only_to_a_token_that_was_made_for_it(site):
    server, asked = site.start("serve"), {"path": "server/doors.py"}
    assert "--code" in server.get("read-file", expect=403, **asked)["message"]
    server.stop()
    others = site.token("all-else", write=True, cypher=True)
    reader, stranger = site.token("reader", code=True), site.token("stranger", "rival", code=True)
    server = site.serve_with_tokens()
    server.get("read-file", others, expect=403, **asked)
    assert server.get("code-map", others)["files"]
    assert server.get("read-file", reader, **asked)["lines"][2] == "    wait = 6"
    assert "no git history" in server.get("read-file", stranger, expect=400, **asked)["message"]
    server.get("code-map", stranger, expect=400)
    assert server.get("files", stranger)["items"] == []
