"""Markup in an entry stays text. The `tab` fixture fails a test in which any of it ran."""

from playwright.sync_api import expect

from tests.http.explorer.conftest import ONERROR, SCRIPT


def assert_inert(tab, elsewhere):
    assert tab.page.locator("#app :is(script, img, iframe, [onerror], [onload])").count() == 0
    assert tab.page.locator("a[href^='javascript' i]").count() == 0
    assert elsewhere.seen == []


def test_titles_bodies_and_entity_names_stay_text_in_every_view(explorer, elsewhere):
    page, panel, reader = explorer.page, explorer.panel, explorer.reader
    panel.get_by_text(ONERROR + SCRIPT).click()
    expect(reader.locator("h2")).to_have_text(ONERROR + SCRIPT)
    expect(reader.locator(".timeline h3")).to_have_text([SCRIPT + ONERROR, "Reply"])
    expect(reader.locator(".markdown").last).to_have_text(f"Agreed with {SCRIPT}{ONERROR}")
    expect(reader.locator(".markdown p").nth(0)).to_have_text(SCRIPT)
    expect(reader.locator(".markdown p").nth(1)).to_have_text(ONERROR)
    image = reader.get_by_role("link", name="[image: pixel]")
    expect(image).to_have_attribute("href", f"{elsewhere.url}/pixel.png")
    assert_inert(explorer, elsewhere)
    reader.get_by_role("button", name="As written").first.click()
    expect(reader.locator(".written > pre")).to_contain_text(f"![pixel]({elsewhere.url}/pixel.png)")
    assert_inert(explorer, elsewhere)

    explorer.search(f"payload {ONERROR}")
    expect(panel.locator(".title").first).to_have_text(SCRIPT + ONERROR)
    assert_inert(explorer, elsewhere)

    page.get_by_role("link", name="Facts").click()
    panel.get_by_text(ONERROR, exact=True).click()
    expect(reader.locator("h2")).to_have_text(ONERROR)
    expect(reader.locator("blockquote")).to_contain_text(ONERROR)
    assert_inert(explorer, elsewhere)

    page.get_by_role("link", name="Cypher").click()
    panel.get_by_role("textbox").fill("MATCH (t:Thread {topic: 'hostile'}) RETURN t, t.ball")
    panel.get_by_text("Run").click()
    expect(panel.locator("td")).to_have_text([ONERROR + SCRIPT, SCRIPT])
    assert_inert(explorer, elsewhere)


def test_the_policy_would_stop_markup_that_got_through(explorer, elsewhere):
    markup = f"<img src='{elsewhere.url}/slipped.png' onerror='window.ran = true'>"
    explorer.page.evaluate(
        """(markup) => new Promise((done) => {
            document.body.insertAdjacentHTML('beforeend', markup);
            document.body.lastChild.addEventListener('error', done);
        })""",
        markup,
    )
    assert explorer.page.evaluate("window.ran") is None
    assert elsewhere.seen == []
    assert explorer.faults
    explorer.page.close()
    explorer.faults.clear()
    explorer.requests.clear()


def test_an_export_is_one_file_that_works_offline(tab, ui, elsewhere, tmp_path):
    file = tmp_path / "graph.html"
    file.write_text(ui.get("export", ui.secret, format="html")["text"], encoding="utf-8")
    tab.page.context.set_offline(True)
    tab.page.goto(file.as_uri())
    nodes = ui.post("subgraph", ui.secret)["nodes"]
    assert tab.drawn("entry:choice") == {node["id"] for node in nodes}

    tab.panel.get_by_text(SCRIPT + ONERROR, exact=True).click()
    expect(tab.reader.locator(".timeline > li > h3").first).to_have_text(SCRIPT + ONERROR)
    expect(tab.reader.locator(".markdown p").first).to_have_text(SCRIPT)
    assert_inert(tab, elsewhere)
    assert set(tab.requests) <= {file.as_uri()}
    assert "Cytoscape Consortium" in tab.page.locator("#licences").text_content()
