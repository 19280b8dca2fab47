import contextlib
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from tests import stores
from tests.http.explorer.browsing import Tab
from tests.http.serving import Site

FIREFOX = os.environ.get("THREADGRAPH_TEST_FIREFOX")
SCRIPT = "</script><script>alert('script')</script>"
HOSTILE_ID = "01KGHFEEYGF8EKSX8EJCH3G72Z"
ONERROR = "<img src=x onerror=alert('onerror')>"


# Playwright holds an event loop while it is open, which would break other tests' asyncio.run.
@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = FIREFOX or next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        if FIREFOX:
            calm = {"firefox_user_prefs": {"ui.prefersReducedMotion": 1}}
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program, **calm)
        else:
            yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser, request):
    """Whatever a test does, no script of an entry's runs and the page breaks no policy."""
    screen = {"viewport": {"width": 1200, "height": 700}, "reduced_motion": "reduce"}
    if FIREFOX:  # It cannot be told what media to emulate, so it is left as it is.
        screen |= dict.fromkeys(
            ("reduced_motion", "color_scheme", "forced_colors", "contrast"), "null"
        )
    with browser.new_context(**screen | getattr(request, "param", {})) as context:
        opened = Tab(context.new_page())
        yield opened
    assert opened.faults == []


@pytest.fixture(scope="session")
def elsewhere():
    """Another site, which notes every request that it gets."""
    seen = []

    class Noting(BaseHTTPRequestHandler):
        def log_message(self, *_):
            seen.append(self.requestline)

    with ThreadingHTTPServer(("127.0.0.1", 0), Noting) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", seen=seen)
        server.shutdown()


def write_store(root, remote):
    def entry(entry_id, title, body, **fields):
        return {"entry_id": entry_id, "title": title, "body": body} | fields

    options = "## Options\n\n- **Redis**\n- Memcached\n\n| Store | ms |\n|---|--:|\n| Redis | 2 |"
    decision = "The gateway uses Redis. It is in `src/cache.py`. See thread:login-flow."
    stores.write_thread(
        root,
        "session-cache",
        [
            entry("options", "Where to keep sessions", options),
            entry("choice", "Use Redis", decision, entry_type="Decision", agent="Claude (dev)"),
        ],
    )
    stores.write_thread(root, "login-flow", [entry("login", "Login steps", "A cookie is set.")])
    stores.write_thread(root, "long", [f"Step number {number}." for number in range(25)])
    hostile = (
        f"{SCRIPT}\n\n{ONERROR}\n\n![pixel]({remote}/pixel.png) <img src='{remote}/tag.png'>\n\n"
        f"[run](javascript:alert('link')) [visit]({remote}/page)\n\n"
        f'![a"onload="alert(1)]({remote}/quote.png)\n\n```"><script>alert(2)</script>\ncode\n```\n\n'
        f"The payload uses `{ONERROR}`."
    )
    stores.write_thread(
        root,
        "hostile",
        [
            entry(HOSTILE_ID, SCRIPT + ONERROR, hostile, agent=ONERROR, entry_type=ONERROR),
            entry("reply", "Reply", f"Agreed with [[{HOSTILE_ID}]]"),
        ],
        title=ONERROR + SCRIPT,
        ball=SCRIPT,
    )


@pytest.fixture(scope="session")
def store(tmp_path_factory, server_url, elsewhere):
    with contextlib.closing(Site(tmp_path_factory.mktemp("explored"), server_url)) as site:
        write_store(site.threads_dir, elsewhere.url)
        site.run("remember", f"{'A slow start. ' * 30}The importer uses Kafka. That was all.")
        site.run("consolidate")
        yield site


@pytest.fixture(scope="session")
def ui(store):
    return store.start("ui")


@pytest.fixture
def explorer(tab, ui):
    """A tab on the view of threads, which may ask nothing of any other server."""
    tab.page.goto(f"{ui.page}#view=threads")
    yield tab
    assert all(url.startswith(f"{ui.url}/") for url in tab.requests)
