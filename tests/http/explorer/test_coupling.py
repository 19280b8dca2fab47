"""The graph of coupling and people, and a query's rows as weighted edges, in a browser."""

import contextlib

import pytest
from playwright.sync_api import expect

from tests import stores
from tests.http.explorer.conftest import ONERROR
from tests.http.serving import Site

ODD = f"src/{ONERROR}.py"
NET, API, DOC = "file:src/net.py", "file:src/api.py", "file:guide.txt"
WIDTHS = "document.querySelector('.canvas')._cyreg.cy.edges().map((edge) => edge.width())"


@pytest.fixture(scope="module")
def ui(tmp_path_factory, server_url):
    folder = tmp_path_factory.mktemp("coupled")
    stores.git(folder, "init")
    (folder / "src").mkdir()
    changes = 6 * [("Ada", "src/net.py", "src/api.py")] + 2 * [("Bo", ODD, "guide.txt")]
    for turn, (name, *files) in enumerate(changes):
        for file in files:
            (folder / file).write_text(f"def run():\n    return {turn}\n")
        stores.git(folder, "add", "--all")
        stores.git(folder, "commit", "-m", f"Step {turn}", "--author", f"{name} <a@b.invalid>")
    with contextlib.closing(Site(folder, server_url)) as site:
        site.run("init", "--yes", "--no-agents")
        yield site.start("ui")


def test_coupling_is_drawn_by_weight_and_centred_by_keyboard(tab, ui):
    page = tab.page
    tab.open(f"{ui.page}#view=coupling")
    tab.drawn(NET, API, DOC, f"file:{ODD}", "person:Ada", "person:Bo")
    assert {(API, "CHANGES_WITH", NET), ("person:Bo", "KNOWS", DOC)} <= tab.edges()
    pairs = tab.panel.locator(".coupled li")
    expect(pairs).to_contain_text(["6 commits", ODD])

    tab.click_node("person:Ada")
    expect(tab.reader.locator(".connections li").first).to_contain_text("6 commits")
    assert len(tab.drawn(NET)) == 6
    tab.reader.get_by_text("Show alone").click()
    assert sum(each.startswith("entry:") for each in tab.drawn(without=[NET])) == 6

    page.keyboard.press("Escape")
    pairs.get_by_role("link", name="src/net.py").press("Enter")
    assert tab.drawn(NET, without=[DOC]) == {NET, API, "person:Ada"}
    expect(pairs.get_by_role("link").first).to_be_focused()
    tab.panel.get_by_label("Around").fill("net.py::run")
    tab.panel.get_by_label("Commits of").select_option("One year")
    page.reload()
    expect(tab.panel.get_by_label("Commits of")).to_have_value("365")
    tab.click_node("symbol:src/api.py::run")
    expect(tab.reader).to_contain_text("Step 5")

    tab.open(f"{ui.page}#view=coupling&target=nothing")
    expect(page.get_by_role("alert")).to_contain_text("nothing")


def test_rows_of_two_nodes_and_a_number_are_weighted_edges(tab, ui):
    tab.open(f"{ui.page}#view=cypher")
    box = tab.panel.get_by_role("textbox")
    box.fill("MATCH (n) DELETE n")
    box.press("Control+Enter")
    problem, example = tab.page.get_by_role("alert"), tab.panel.get_by_text("change together")
    assert problem.bounding_box()["y"] < example.bounding_box()["y"]

    example.click()
    tab.drawn(NET, DOC)
    assert tab.edges() == {(API, "WEIGHTED", NET), (DOC, "WEIGHTED", f"file:{ODD}")}
    heavy, light = tab.page.evaluate(WIDTHS)
    assert heavy > 1.5 * light
    assert tab.page.locator(".canvas").bounding_box()["height"] > 550

    box.fill("MATCH (p:Person)-->(c)-[:CITES]->(f) RETURN p.name, count(c), f.path")
    box.press("Control+Enter")
    tab.drawn("person:Ada")
    assert ("person:Ada", "WEIGHTED", NET) in tab.edges()
