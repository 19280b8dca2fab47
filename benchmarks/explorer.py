"""Times the explorer's views in Chromium, from opening an address to the view being drawn.

python benchmarks/explorer.py REPOSITORY [--file PATH] [ADDRESS ...]

REPOSITORY has a store, on which `build` has finished. An ADDRESS is what follows the `#` of one
more view, such as `view=threads`. Each view gets a new `ui` and is then opened again in new tabs.
"""

import argparse
import contextlib
import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from urllib.parse import quote

from history import PROGRAM
from playwright.sync_api import Browser, sync_playwright

AT_REST = "main:not(:has([aria-busy=true], .waiting))"
VIEWS = {
    "map": ("view=map", ".tile"),
    "map, by owner": ("view=map&colour=owner", ".tile.owner-0"),
    "file, highlighted": ("view=source&file={file}", ".line span"),
    "file, with its margin": ("view=source&file={file}", ".remark"),
}
"""Each view's address, and the element that shows it to be drawn."""
BASELINE = ("view=path", AT_REST)
REPEATS = 5


@contextlib.contextmanager
def served(repository: Path) -> Iterator[str]:
    command = [PROGRAM, "ui", "--port", "0", "--no-open", "--json"]
    with subprocess.Popen(command, cwd=repository, stdout=subprocess.PIPE) as ui:
        try:
            yield json.loads(b"".join(ui.stdout.readline() for _ in range(4)))["page"]
        finally:
            ui.terminate()


def seconds(browser: Browser, url: str, drawn: str) -> float:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page, start = context.new_page(), time.perf_counter()
        page.goto(url, wait_until="commit")
        is_there = "(drawn) => document.querySelector(`${drawn}, .problem`)"
        page.wait_for_function(is_there, arg=drawn, timeout=120_000)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        took = time.perf_counter() - start
        page.wait_for_selector(AT_REST, timeout=120_000)  # Or its requests would slow the next.
        if problems := page.locator(".problem").all_inner_texts():
            raise SystemExit(problems[0])
        return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("addresses", nargs="*")
    parser.add_argument("--file", default="lib/vtls/openssl.c", help="By default, curl's longest.")
    given = parser.parse_intermixed_args()
    views = {"an empty view": BASELINE} | VIEWS | {e: (e, AT_REST) for e in given.addresses}
    subprocess.run([PROGRAM, "status"], cwd=given.repository, check=True, capture_output=True)
    with sync_playwright() as playwright:
        browser, baseline = playwright.chromium.launch(executable_path=shutil.which("chromium")), 0
        for name, (address, drawn) in views.items():
            with served(given.repository) as page:
                url = f"{page}#{address.replace('{file}', quote(given.file))}"
                first, *later = (seconds(browser, url, drawn) for _ in range(1 + REPEATS))
            again = median(later)
            baseline = baseline or again
            print(f"{name}: first {first:.2f} s, again {again:.2f} s, {again / baseline:.1f}x")


if __name__ == "__main__":
    main()
