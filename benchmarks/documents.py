"""Shows that reading a page costs CPU time in step with its size.

python benchmarks/documents.py
"""

import tempfile
import time
from pathlib import Path

from threadgraph.sources.documents import reading, records
from threadgraph.sources.documents.authorship import Authorship, Stamp

SMALL, LARGE = 500_000, 5_000_000
PROSE = "Some words about [a part](part.md) of the app, and why it is so.\n" * 7
PAGES = {
    "guide.md": "## Part {n}\n\n" + PROSE + "\n",
    "CHANGELOG.md": "## 1.{n}.0 - 2024-03-01\n\n" + PROSE + "\n",
    "guide.rst": "Part {n}\n=============\n\n" + PROSE + "\n",
    "guide.adoc": "== Part {n}\n\n" + PROSE + "\n",
    "one-paragraph.adoc": PROSE,
}


def seconds(file: Path, size: int) -> float:
    part = PAGES[file.name]
    file.write_text("".join(part.format(n=n) for n in range(size // len(part))))
    start = time.process_time()
    page = reading.parse(file, file.name, None)
    assert page
    reading.document(page, records.Verdict(), Authorship(file.name, Stamp(0, "")))
    return time.process_time() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in PAGES:
            small = min(seconds(Path(folder, name), SMALL) for _ in range(3))
            large = seconds(Path(folder, name), LARGE)
            print(f"{name}: 0.5 MB in {small:.2f} s, 5 MB in {large:.1f} s, {large / small:.1f}x")
