"""The Python examples in docs/knowledge.md run."""

import asyncio
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "knowledge.md"


def test_the_examples_run():
    names = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL):
        exec(example, names)
    assert names["report"].triples == 1
    (triple,) = asyncio.run(names["Arrows"]().extract("kiosk -> billing"))
    assert triple.as_text() == "kiosk calls billing"
