import contextlib
import shlex

import pytest
from playwright.sync_api import expect

from tests.http.explorer.conftest import FIREFOX
from tests.http.serving import Site

THREADS = {"thread:session-cache", "thread:login-flow", "thread:long", "thread:hostile"}


def test_a_click_expands_and_reads_a_thread(explorer):
    if not FIREFOX:
        explorer.page.emulate_media(reduced_motion="no-preference")
    assert explorer.drawn(*THREADS) == THREADS
    assert explorer.edges() == {("thread:session-cache", "REFERENCES", "thread:login-flow")}

    explorer.click_node("thread:session-cache")
    explorer.drawn("entry:options", "entry:choice")
    timeline = explorer.reader.locator(".timeline > li")
    expect(timeline.locator("> h3")).to_have_text(["Where to keep sessions", "Use Redis"])
    expect(timeline.locator(".markdown li strong")).to_have_text("Redis")
    expect(timeline.locator(".markdown td.right")).to_have_text("2")

    explorer.click_node("entry:choice")
    explorer.drawn("file:src/cache.py")
    kinds = ("thread:login-flow", "entry:options", "entry:choice", "file:src/cache.py")
    assert len({explorer.colour_of(node) for node in kinds}) == len(kinds)
    explorer.page.get_by_role("group", name="Legend").get_by_text("Thread").click()
    explorer.drawn("entry:choice", without=THREADS)


def test_a_view_has_a_url_and_back_undoes_a_step(explorer):
    explorer.panel.get_by_text("session cache").click()
    expanded = explorer.drawn("entry:choice")
    explorer.page.reload()
    assert explorer.drawn("entry:choice") == expanded
    expect(explorer.reader.get_by_text("Where to keep sessions").first).to_be_visible()
    explorer.page.go_back()
    assert explorer.drawn(without=["entry:choice"]) == THREADS
    expect(explorer.reader).to_have_count(0)


def test_search_with_filters_leads_to_the_entry(explorer):
    explorer.search("redis")
    expect(explorer.panel.locator(".title")).to_have_count(2)
    explorer.drawn("entry:options", "entry:choice", without=["thread:long"])

    explorer.panel.get_by_text("Filters").click()
    explorer.panel.get_by_label("Type").fill("decision")
    explorer.panel.get_by_text("Apply").click()
    expect(explorer.panel.locator(".title")).to_have_text(["Use Redis"])
    explorer.panel.get_by_text("Use Redis").click()
    expect(explorer.reader.locator("[aria-current=true]")).to_contain_text("The gateway uses")

    explorer.panel.get_by_label("From").fill("whenever")
    explorer.panel.get_by_text("Apply").click()
    expect(explorer.page.get_by_role("alert")).to_contain_text("is not a time")


def test_search_finds_what_was_remembered(explorer):
    explorer.search("kafka")
    expect(explorer.panel.locator(".title")).to_have_text(["Remembered"])


def test_a_long_thread_comes_a_page_at_a_time(explorer):
    explorer.panel.get_by_text("long").click()
    expect(explorer.reader.locator(".markdown")).to_have_count(20)
    explorer.reader.get_by_text("Show more").click()
    bodies = [f"Step number {number}." for number in range(25)]
    expect(explorer.reader.locator(".markdown")).to_have_text(bodies)


def test_an_entity_shows_its_facts_with_their_quotes(explorer):
    explorer.page.get_by_role("link", name="Facts").click()
    explorer.panel.get_by_text("Redis").click()
    fact = explorer.reader.locator(".facts > li", has_text="gateway")
    expect(fact.locator("p")).to_have_text("gateway uses Redis")
    expect(fact.locator("blockquote")).to_contain_text("The gateway uses Redis.")
    fact.locator("blockquote a").click()
    expect(explorer.reader.locator("h2")).to_have_text("session cache")

    explorer.panel.get_by_text("Kafka").click()
    expect(explorer.reader.locator("h2")).to_have_text("Kafka")
    explorer.reader.locator("blockquote a").click()
    expect(explorer.reader.locator(".markdown")).to_contain_text("That was all.")


def test_two_picked_nodes_give_the_path_between_them(explorer):
    explorer.click_node("thread:login-flow")
    explorer.drawn("entry:login")
    explorer.reader.get_by_text("Path from here").click()
    expect(explorer.reader).to_have_count(0)
    explorer.click_node("thread:session-cache")
    hops = explorer.panel.locator(".hops .title")
    expect(hops).to_have_text(["login flow", "Use Redis", "session cache"])
    expect(explorer.panel.locator(".hop").first).to_contain_text("referenced by")
    expect(explorer.panel.locator(".hop q")).to_contain_text("login-flow")
    assert len(explorer.drawn("entry:choice", without=["thread:long"])) == 3


def test_a_cypher_result_is_drawn_and_nothing_can_be_written(explorer, ui):
    explorer.page.get_by_role("link", name="Cypher").click()
    box = explorer.panel.get_by_role("textbox")
    box.fill("MATCH (e:Entry)-[:CITES]->(f:File) RETURN e, f.id, [6 * 7]")
    box.press("Control+Enter")
    expect(explorer.panel.locator("td")).to_have_text(["Use Redis", "file:src/cache.py", "[42]"])
    explorer.drawn("file:src/cache.py")
    assert explorer.edges() == {("entry:choice", "CITES", "file:src/cache.py")}

    box.fill("RETURN 9007199254740993, {nodes: [1], b: 'x'}")
    box.press("Control+Enter")
    expect(explorer.panel.locator("td")).to_have_text(["9007199254740993", '{"nodes":[1],"b":"x"}'])
    assert explorer.panel.bounding_box()["width"] > 1000
    box.fill("MATCH (n RETURN n")
    box.press("Control+Enter")
    expect(explorer.page.get_by_role("alert")).to_contain_text("at line 1, column 10, in: MATCH")
    box.fill("MATCH (e:Entry) DELETE e")
    box.press("Control+Enter")
    expect(explorer.page.get_by_role("alert")).to_contain_text("read-only")
    ui.post("say", topic="long", body="No.", expect=401)


def test_it_works_by_keyboard_alone(explorer):
    keyboard = explorer.page.keyboard
    explorer.drawn(*THREADS)
    keyboard.press("/")
    keyboard.type("cookie")
    keyboard.press("Enter")
    assert explorer.drawn("entry:login") == {"entry:login", "thread:login-flow"}

    keyboard.press("Tab")
    keyboard.press("g")
    keyboard.press("ArrowRight")
    expect(explorer.page.get_by_role("status")).to_have_text("login flow")
    keyboard.press("Enter")
    expect(explorer.reader).to_contain_text("A cookie is set.")
    explorer.drawn("entry:choice")

    reached = set()
    for direction in ("Left", "Right", "Right", "Up", "Down", "Down"):
        keyboard.press(f"Arrow{direction}")
        reached.add(explorer.page.get_by_role("status").inner_text())
    assert len(reached) > 1
    keyboard.press("Escape")
    expect(explorer.reader).to_have_count(0)


@pytest.mark.skipif(bool(FIREFOX), reason="Firefox cannot be told the system's theme")
def test_the_theme_follows_the_system_until_it_is_switched(explorer):
    page, root = explorer.page, explorer.page.locator("html")
    explorer.drawn(*THREADS)
    light = explorer.colour_of("thread:long")
    page.emulate_media(color_scheme="dark")
    expect(root).to_have_css("color-scheme", "dark")
    explorer.click_node("thread:login-flow")
    explorer.drawn("entry:login")
    assert explorer.colour_of("thread:long") != light
    page.get_by_label("Switch light and dark").click()
    page.reload()
    explorer.drawn(*THREADS)
    expect(root).to_have_css("color-scheme", "light")


def test_a_server_with_tokens_asks_for_one(tab, store):
    token = store.token("visitor")
    tab.page.goto(f"{store.serve_with_tokens().url}/#view=threads")
    tab.page.get_by_label("Token").fill("tg_wrong")
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("unknown or revoked")
    tab.page.get_by_label("Token").fill(token)
    tab.page.keyboard.press("Enter")
    tab.drawn(*THREADS)
    expect(tab.page.get_by_role("link", name="Cypher")).to_have_count(0)
    assert not any(token in url for url in [*tab.requests, tab.page.url])
    store.tokens.revoke("visitor")
    expect(tab.page.get_by_role("alert")).to_contain_text("unknown or revoked")
    tab.page.get_by_role("button", name="Sign out").click()
    expect(tab.page.get_by_role("alert")).to_have_count(0)
    expect(tab.page.get_by_label("Token")).to_be_visible()


def test_the_command_that_an_empty_store_suggests_starts_a_thread(tab, tmp_path, server_url):
    with contextlib.closing(Site(tmp_path, server_url)) as site:
        tab.page.goto(f"{site.start('ui').page}#view=threads")
        _, *arguments = shlex.split(tab.panel.locator("code").inner_text())
        site.run(*arguments)
        assert tab.drawn("thread:TOPIC") == {"thread:TOPIC"}
