"""A decision about a file also bears on the files that were split off it."""

import pytest

from tests.sources.conftest import project as project
from threadgraph.history import progress

MOVED = "".join(f"def part_{n}(url):\n    return url.split('/')[{n}]\n" for n in range(20))
KEPT = "".join(f"SETTING_{n} = {n}\n" for n in range(40))
NEW = "".join(f"OTHER_{n} = {n}\n" for n in range(40))


@pytest.mark.parametrize("state", ["no history", "messages", "diffs"])
def test_it_is_found_whatever_has_been_read(project, state, monkeypatch):
    monkeypatch.setattr(progress, "SMALL", 0)
    project.commit("Add", {"cache.py": KEPT + MOVED, "mail.py": KEPT.lower()})
    indented = "class Parts:\n" + "".join(f"    {line}\n" for line in MOVED.splitlines())
    project.commit("Split", {"cache.py": KEPT, "parts.py": indented, "mail.py": "", "new.py": NEW})
    for old, new in (("cache.py", "store.py"), ("parts.py", "urls.py")):
        project.git("mv", old, new)
    project.commit("Rename")
    memory = project.memory
    for name in ("cache", "mail"):
        memory.say(name, title=f"About {name}", body=f"See `{name}.py`.", entry_type="Decision")
    if state != "no history":
        memory.init()
    if state == "diffs":
        memory.build()

    def decisions(path):
        return [each.title for each in memory.why(path).entries if each.is_decision]

    assert decisions("urls.py") == ["About cache"]
    assert decisions("new.py") == []
