"""A team at work in the page: decisions, files, changes while it is open, and its own writes."""

import contextlib

import pytest
from playwright.sync_api import expect

from tests import stores
from tests.http.serving import Site

OLD, NEW = "01KGHFEEYGF8EKSX8EJCH3G7AA", "01KGHFEEYGF8EKSX8EJCH3G7BB"
PHONE = {"viewport": {"width": 390, "height": 760}}


@pytest.fixture(scope="module")
def site(tmp_path_factory, server_url):
    folder = tmp_path_factory.mktemp("team")
    (folder / "src").mkdir()
    (folder / "src/billing.py").write_text("DB = 1\n")
    ann = ("-c", "user.name=Ann", "-c", "user.email=ann@example.invalid")
    for command in (
        ("init",),
        ("add", "."),
        (*ann, "commit", "-m", "Bill by the month, not the day"),
    ):
        stores.git(folder, *command)
    decided = {"entry_type": "Decision", "timestamp": "2026-03-02T03:00:00+00:00"}
    links = " ".join(f"[link {n}](https://example.invalid/{n})\n\n" for n in range(30))
    stores.write_thread(
        folder / "threads",
        "billing",
        [
            decided | {"entry_id": OLD, "title": "Use MySQL", "body": "Billing uses MySQL."},
            decided
            | {"entry_id": NEW, "title": "Use Postgres"}
            | {"body": f"For `src/billing.py`. Supersedes {OLD}. See `{OLD}`."},
        ],
        title="Money matters",
    )
    stores.write_thread(
        folder / "threads", "long", [f"{links}End {n} wombat{n}." for n in range(25)]
    )
    with contextlib.closing(Site(folder, server_url)) as made:
        made.run("init", "--no-agents")
        made.run("consolidate")
        made.ui = made.start("ui")
        yield made


def say(site, topic, title, body, *more):
    site.run("say", topic, "--title", title, "--body", body, *more)


def test_it_opens_on_what_stands_and_files_lead_to_their_reasons(tab, site):
    tab.page.goto(site.ui.page)
    row = tab.panel.locator(".row", has_text="Use Postgres")
    expect(row.locator("+ .replaced")).to_have_text("Replaces Use MySQL")
    expect(tab.panel.locator(".title", has_text="Use MySQL")).to_have_count(0)
    tab.panel.get_by_text("By area").click()
    expect(tab.panel.locator("section", has_text="Use Postgres").locator("h2")).to_have_text("src/")
    row.click()
    expect(tab.reader.locator(".markdown a")).to_have_text(["[superseded] Use MySQL"] * 2)

    tab.page.get_by_role("link", name="Files").click()
    tab.panel.get_by_text("src/").click()
    expect(tab.panel.locator("tbody td")).to_have_text(["billing.py", "1", "1", "Ann (1)"])
    tab.panel.get_by_label("1 commit to src/billing.py").click()
    expect(tab.reader.locator(".title")).to_have_text(
        ["Use Postgres", "Bill by the month, not the day"]
    )
    expect(tab.reader.locator(".badge")).to_have_text("commit")
    tab.open(f"{site.ui.page}#node=garbage")
    expect(tab.reader).to_contain_text("Not found")
    tab.open(f"{site.ui.page}#view=path&a=Money+matters&b={OLD}")
    expect(tab.panel.locator(".hops .title")).to_have_text(
        ["Money matters", "[superseded] Use MySQL"]
    )


def test_it_follows_the_store_and_keeps_the_readers_place(tab, site):
    tab.open(f"{site.ui.page}#view=threads&node=thread:long")
    tab.reader.get_by_text("Show more").click()
    expect(tab.reader.locator(".timeline > li")).to_have_count(25)
    tab.reader.evaluate("(pane) => pane.scrollTo(0, 1500)")
    say(site, "long", "Fresh", "Just in.", "--status", "blocked")
    expect(tab.reader.locator(".timeline > li")).to_have_count(26)
    expect(tab.panel.locator(".row", has_text="26 entries")).to_contain_text("BLOCKED")
    assert tab.reader.evaluate("(pane) => pane.scrollTop") == 1500

    tab.panel.get_by_text("Money matters").click()
    expect(tab.reader).to_contain_text("Use MySQL")
    tab.page.go_back()
    tab.page.wait_for_function("() => document.querySelector('.reader').scrollTop === 1500")
    tab.search("wombat7")
    tab.panel.locator(".row").first.click()
    expect(tab.reader.locator("mark")).to_be_in_viewport()


def test_an_answer_is_given_once_confirmed_and_undone(tab, site):
    for name in ("Nginx", "Caddy", "Envoy"):
        text = f"We chose {name} as the reverse proxy."
        say(site, "proxy", f"{name} as the reverse proxy", text, "--type", "Decision")

    def superseded():
        entries = site.ui.get("read", site.ui.secret, topic="proxy")["entries"]
        return [each["title"] for each in entries if each["standing"] == "superseded"]

    tab.page.goto(site.ui.page)
    tab.panel.get_by_text("3 pairs to review").click()
    first = tab.panel.locator(".pair").first
    box = first.get_by_role("button", name="Replaces it").bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tab.page.mouse.dblclick(*place)
    expect(first.get_by_role("status")).to_contain_text("The older one is superseded")
    expect(tab.panel.get_by_text("1 pair to review")).to_be_visible()
    tab.page.mouse.click(*place)
    expect(tab.panel.get_by_role("button", name="Undo")).to_have_count(1)
    expect(tab.panel.get_by_text("No longer open")).to_have_count(1)
    assert superseded() == [first.locator(".title").last.inner_text()]

    first.get_by_role("button", name="Undo").click()
    expect(tab.panel.get_by_text("3 pairs to review")).to_be_visible()
    assert superseded() == []
    first.get_by_role("button", name="Both stand").click()
    expect(tab.panel.get_by_text("2 pairs to review")).to_be_visible()
    first.get_by_role("button", name="Undo").click()
    expect(tab.panel.get_by_text("3 pairs to review")).to_be_visible()


def test_the_secret_becomes_a_cookie_for_its_own_port(tab, site, tmp_path):
    tab.page.goto(site.ui.url)
    expect(tab.page.locator(".entrance")).to_contain_text("Open the whole address")
    opener = tmp_path / "opener.html"
    opener.write_text(f'<meta http-equiv="refresh" content="0;url={site.ui.page}">')
    tab.page.goto(opener.as_uri())
    expect(tab.panel).to_contain_text("Use Postgres")
    assert site.ui.secret not in tab.page.url + tab.page.evaluate(
        "document.cookie + document.referrer"
    )

    say(site, "proxy", "Timeouts", "How long?")
    other = site.start("ui")
    tab.page.goto(other.url)
    expect(tab.page.locator(".entrance")).to_be_visible()
    tab.page.goto(other.page)
    expect(tab.panel).to_contain_text("Use Postgres")
    second = tab.page.context.new_page()
    second.goto(f"{site.ui.url}/#view=threads&node=thread:proxy")
    second.get_by_label("Reply").fill("From a *second* tab.")
    second.get_by_role("button", name="Reply").click()
    expect(second.locator(".markdown em")).to_have_text("second")


def test_a_forged_write_is_refused(tab, site, elsewhere):
    secret, note = site.ui.secret, {"topic": "forged", "body": "No."}
    for token in (None, secret[:-1]):
        site.ui.post("say", token, expect=401, **note)
    foreign = {"Origin": elsewhere.url}
    assert site.ui.request("POST", "/v1/say", secret, headers=foreign, json=note).status_code == 403
    tab.page.goto(site.ui.page)
    tab.page.goto(elsewhere.url)
    # The browser sends the cookie, as the other page has the same host.
    tab.page.evaluate(
        "([url, body]) => fetch(url, {method: 'POST', mode: 'no-cors', body,"
        " credentials: 'include'}).catch(() => {})",
        [f"{site.ui.url}/v1/say", '{"topic": "forged", "body": "No."}'],
    )
    elsewhere.seen.clear()
    site.ui.get("read", secret, topic="forged", expect=404)


def test_a_failed_search_is_sent_again(tab, site):
    tab.page.goto(site.ui.page)
    tab.page.route("**/v1/search?*", lambda route: route.abort(), times=1)
    tab.search("postgres")
    expect(tab.page.get_by_role("alert")).to_contain_text("does not answer")
    tab.search("postgres")
    expect(tab.panel.locator(".title").first).to_have_text("Use Postgres")


@pytest.mark.parametrize("tab", [{"timezone_id": "America/Los_Angeles"}], indirect=True)
def test_a_typed_day_is_the_one_that_rows_show(tab, site):
    days = "start_time=2026-03-01&end_time=2026-03-01"
    tab.open(f"{site.ui.page}#view=search&query=postgres&{days}")
    expect(tab.panel.locator("time").first).to_have_text("Mar 1, 2026")


@pytest.mark.parametrize("tab", [PHONE], indirect=True)
def test_a_phone_has_room_to_read(tab, site):
    for view in ("decisions", "files", "write", "threads&node=thread:billing"):
        tab.open(f"{site.ui.page}#view={view}")
        pane = tab.reader if "node" in view else tab.panel
        # Another test may have left pairs to review, whose list is folded.
        expect(pane.locator("li:not(details li), td, h1").first).to_be_visible()
        assert pane.bounding_box()["height"] > 600
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 390
    for link in tab.page.get_by_role("navigation", name="Views").get_by_role("link").all():
        expect(link).to_be_in_viewport(ratio=1)
    tab.page.get_by_role("button", name="Graph").click()
    expect(tab.page.locator(".canvas")).to_be_visible()


def test_every_stop_of_the_keyboard_is_visible_and_escape_goes_back(tab, site):
    tab.open(f"{site.ui.page}#view=threads")
    row = tab.panel.locator(".row", has_text="long")
    row.focus()
    tab.page.keyboard.press("Enter")
    expect(tab.reader.locator(".folded").first).to_be_visible()
    tab.page.keyboard.press("r")
    is_seen = """() => {
        const [box] = document.activeElement.getClientRects();
        const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return document.activeElement.contains(top);
    }"""
    for _ in range(20):
        tab.page.keyboard.press("Tab")
        tab.page.wait_for_function(is_seen)
    tab.page.keyboard.press("Escape")
    expect(row).to_be_focused()


def test_exports_read_as_a_thread_and_as_a_log(tab, site, tmp_path):
    say(site, "gossip", "Aside", f"A quokka said of {NEW} and [[billing]].")
    site.run("export", "--thread", "billing", "-o", tmp_path / "thread.html")
    site.run("export", "--decisions", "-o", tmp_path / "log.html")
    assert "quokka" not in (tmp_path / "thread.html").read_text()
    tab.page.goto((tmp_path / "thread.html").as_uri())
    expect(tab.page).to_have_title("Money matters")
    expect(tab.reader.locator(".timeline h3")).to_have_text(["Use MySQL", "Use Postgres"])
    tab.page.goto((tmp_path / "log.html").as_uri())
    dead = tab.page.locator("article.dead", has_text="Billing uses MySQL")
    expect(dead.locator(".standing")).to_contain_text("Use Postgres")
