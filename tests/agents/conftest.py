import json

import pytest

from tests.stores import git

DECISION = "Keys are lower-cased, because the origin ignores case. See `src/cache.py`."


@pytest.fixture
def project(tmp_path):
    """A repository with a decision about one of its files."""
    root = tmp_path / "project"
    (root / "src").mkdir(parents=True)
    (root / "src/cache.py").write_text("def key(url):\n    return url.lower()\n")
    (root / "src/mail.py").write_text("SENDER = 'shop'\n")
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    return root


@pytest.fixture
def memory(open_memory, project):
    opened = open_memory(project / "threads", code_path=project)
    opened.say("keys", title="Lower-case the keys", body=DECISION, entry_type="Decision")
    return opened


@pytest.fixture
def hook(memory, project):
    """Sends an event through the library, and returns the context."""

    def send(name, session="s1", client="claude", **fields):
        event = {"hook_event_name": name, "session_id": session, "cwd": str(project), **fields}
        replies = []
        text = memory.hook(event, client=client, send=replies.append).text
        assert context_in("".join(replies)) == text
        return text

    return send


def context_in(reply):
    found = json.loads(reply or "{}")
    return found.get("hookSpecificOutput", {}).get("additionalContext") or found.get(
        "additional_context", ""
    )
