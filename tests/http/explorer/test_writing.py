"""Writing in the page: a decision, a reply, a status, and the drafts that come before them."""

import contextlib
import json

import pytest
from playwright.sync_api import expect

from tests import stores
from tests.http.explorer.conftest import ONERROR
from tests.http.serving import Site

RECORDS = {
    "0001-poll.md": "# 1. Poll for jobs\n\n## Status\n\nSuperseded by [ADR 2](0002-push.md)\n\n"
    "## Context\n\nJobs are few.\n\n## Decision\n\nWorkers poll the database.\n",
    "0002-push.md": "# 2. Push jobs through RabbitMQ\n\n## Status\n\nAccepted\n\n## Context\n\n"
    "Polling is slow.\n\n## Decision\n\nWe push jobs to the workers through RabbitMQ.\n",
}
WRAPPED = "The old way asked the database once a second, which kept it\nbusy all night."


@pytest.fixture(scope="module")
def site(tmp_path_factory, server_url):
    folder = tmp_path_factory.mktemp("writers")
    (folder / "docs/adr").mkdir(parents=True)
    for name, text in RECORDS.items():
        (folder / "docs/adr" / name).write_text(text)
    ann = ("-c", "user.name=Ann", "-c", "user.email=ann@example.invalid")
    message = f"Stop polling\n\n{WRAPPED}\nReviewed-by: Bo"
    for command in (("init",), ("add", "."), (*ann, "commit", "-m", message)):
        stores.git(folder, *command)
    stores.write_thread(folder / "threads", "long", [f"Step {n}." for n in range(47)])
    for topic in ("cache", "mail"):
        decided = {"entry_id": f"{topic}1", "title": f"Own {topic}", "entry_type": "Decision"}
        stores.write_thread(folder / "threads", topic, [decided | {"body": "We run it."}])
    with contextlib.closing(Site(folder, server_url)) as made:
        made.run("init", "--no-agents")
        made.ui = made.start("ui")
        yield made


def saving_a_draft(page):
    return page.expect_response(
        lambda reply: "/drafts" in reply.url and reply.request.method == "POST"
    )


def test_records_link_to_each_other_and_read_cleanly(tab, site):
    tab.page.goto(site.ui.page)
    tab.panel.get_by_label("Filter decisions").fill("rabbitmq")
    tab.page.reload()
    expect(tab.panel.locator(".title")).to_have_text(["2. Push jobs through RabbitMQ"])
    tab.panel.locator(".replaced a").click()
    expect(tab.reader.get_by_role("heading", name="Poll for jobs")).to_have_count(1)
    expect(tab.reader.locator(".badge.warning").first).to_have_text("SUPERSEDED")
    tab.reader.get_by_role("link", name="ADR 2").click()
    expect(tab.reader.locator(".content > h2")).to_have_text("2. Push jobs through RabbitMQ")

    tab.search("stop polling")
    tab.panel.locator(".row", has_text="Stop polling").first.click()
    expect(tab.reader.locator(".markdown p")).to_have_count(1)
    shown = tab.reader.locator(".markdown").inner_text()
    assert shown.splitlines() == [WRAPPED.replace("\n", " "), "Reviewed-by: Bo"]

    tab.search("rabbitmg")
    expect(tab.panel.locator(".notice", has_text="Searching for 'rabbitmq'")).to_be_visible()
    tab.open(f"{site.ui.page}#view=search&query=jobs&start_time=2017-02-30")
    expect(tab.panel.get_by_role("alert")).to_contain_text("'2017-02-30' is not a time")


def test_a_decision_replaces_another_and_stands_as_the_command_says(tab, site):
    title = f"Push jobs through NATS {ONERROR}"
    tab.page.goto(site.ui.page)
    tab.page.get_by_role("link", name="Write").click()
    expect(tab.panel.get_by_label("Title")).to_be_focused()
    tab.page.keyboard.type(title)
    tab.panel.get_by_label("Text").fill("Workers get their jobs from NATS. RabbitMQ is heavy.")
    tab.panel.get_by_label("Thread").fill("jobs")
    tab.page.keyboard.press("Enter")
    tab.panel.get_by_role("group", name="2. Push jobs").get_by_text("Replace").press("Enter")
    tab.panel.get_by_label("Find a decision").fill("own mail")
    tab.panel.get_by_role("group", name="Own mail").get_by_text("Amend").click()
    expect(tab.panel.locator(".retiring li")).to_have_text(["2. Push jobs through RabbitMQ"])
    tab.page.keyboard.press("Control+Enter")
    expect(tab.panel.get_by_text("The decision is saved")).to_be_focused()
    expect(tab.panel.locator(".replaced")).to_have_count(2)

    log = json.loads(site.run("decisions", "--retired", "--json"))["decisions"]
    standing = {each["entry"]["title"]: each["entry"]["standing"] for each in log}
    assert standing[title] == "current"
    assert (standing["2. Push jobs through RabbitMQ"], standing["Own mail"]) == (
        "superseded",
        "amended",
    )
    tab.open(f"{site.ui.page}#retired=1")
    expect(tab.panel.locator("section .title")).to_have_text(list(standing))
    marks = [each for each in standing.values() if each != "current"]
    expect(tab.panel.locator("section .badge.warning")).to_have_text(marks)


def test_a_reply_shows_where_it_was_sent(tab, site):
    tab.page.goto(f"{site.ui.page}#view=threads&node=thread:long")
    box, button = tab.reader.get_by_label("Reply"), tab.reader.get_by_role("button", name="Reply")
    box.fill("   ")
    button.click()
    expect(tab.reader.get_by_role("alert")).to_contain_text("blank")
    box.fill("Agreed, **yes**.")
    tab.page.reload()
    tab.page.route("**/v1/ack", lambda route: route.abort(), times=1)
    button.click()
    expect(tab.reader.get_by_role("alert")).to_contain_text("does not answer")
    button.click()
    expect(tab.reader.get_by_text("Your reply is saved")).to_be_in_viewport()
    expect(tab.reader.locator(".markdown strong")).to_be_in_viewport()
    expect(tab.reader.get_by_role("heading", name="Agreed")).to_have_count(0)
    added = site.ui.get("read", site.ui.secret, topic="long", offset=47)["entries"]
    assert [entry["title"] for entry in added] == ["Agreed, yes."]


def test_a_status_and_a_reply_say_what_they_will_retire(tab, site):
    tab.page.goto(f"{site.ui.page}#view=threads&node=thread:cache")
    for status, retired in (("REJECTED", ["Own cache"]), ("OPEN", [])):
        tab.reader.get_by_label("Status").select_option(status)
        expect(tab.reader.locator(".status .notice")).to_contain_text("Own cache")
        expect(tab.reader.locator(".retiring li")).to_have_text(retired)
        tab.reader.get_by_text("Set status").click()
        expect(tab.reader.get_by_text(f"Saved. The status is {status}.")).to_be_visible()

    tab.reader.get_by_label("Reply").fill("Rent one. Supersedes [[cache1]].")
    expect(tab.reader.locator(".retiring li")).to_have_text(["Own cache"])
    tab.reader.get_by_role("button", name="Continue as a decision").click()
    tab.panel.get_by_label("Title").fill("Rented cache")
    ball = site.ui.get("read", site.ui.secret, topic="cache")["thread"]["ball"]
    tab.panel.get_by_text("Save the decision").click()
    expect(tab.panel.locator(".replaced")).to_have_text("Replaces Own cache")
    thread = site.ui.get("read", site.ui.secret, topic="cache")["thread"]
    assert (thread["entry_count"], thread["ball"]) == (2, ball)


def test_a_draft_outlasts_a_restart_and_keeps_the_words_of_two_tabs(tab, site):
    first = site.start("ui")
    tab.page.goto(f"{first.page}#view=write")
    tab.panel.get_by_label("Text").fill("A quokka.")
    second = tab.page.context.new_page()
    second.goto(f"{first.url}/#view=write")
    expect(second.get_by_label("Text")).to_have_value("A quokka.")

    tab.page.route("**/v1/drafts", lambda route: route.abort())
    tab.panel.get_by_label("Text").fill("A quokka, here.")
    expect(tab.panel.get_by_text("only in this tab")).to_be_visible()
    with saving_a_draft(second):
        second.get_by_label("Text").fill("A quokka, there.")
    tab.page.unroute("**/v1/drafts")
    both = "A quokka, here.\n\nA quokka, there."
    expect(second.get_by_label("Text")).to_have_value(both)
    second.close()

    first.stop()
    expect(tab.page.locator(".disconnected")).to_be_visible()
    expect(tab.panel.get_by_label("Text")).to_have_value(both)
    tab.page.goto(f"{site.ui.page}#view=write")
    expect(tab.panel.get_by_label("Text")).to_have_value(both)

    [file] = [e for e in site.folder.rglob("*") if e.is_file() and b"quokka" in e.read_bytes()]
    assert file.parent == site.folder / "home/.local/share/threadgraph/drafts"
    assert file.parent.stat().st_mode & 0o077 == 0
    assert "drafts" not in stores.git(site.folder, "status", "--porcelain", "--untracked-files=all")
    site.start("serve").get("drafts", expect=404)
    other = site.start("ui", "--tenant", "other")
    assert other.get("drafts", other.secret) == {"drafts": {}}
    store = {"Threadgraph-Store": site.ui.get("session", site.ui.secret)["store"]}
    assert other.request("GET", "/v1/drafts", other.secret, headers=store).status_code == 409

    tab.panel.get_by_text("Discard").click()
    with saving_a_draft(tab.page):
        tab.panel.get_by_text("Discard it for good?").click()
    assert not file.exists()
