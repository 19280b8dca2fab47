import json

import pytest

from tests.stores import git, new_repository


class Project:
    """A repository with a store in it."""

    def __init__(self, root, open_memory):
        self.root, self.memory = root, open_memory(root / "threads", code_path=root)

    def git(self, *arguments):
        return git(self.root, *arguments)

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def commit(self, message, files=None, *, by="Ada <ada@example.invalid>", on=None):
        self.write(files or {})
        self.git("add", "--all")
        dated = ["--date", f"{on}T12:00:00Z"] if on else []
        self.git("commit", "-q", "--allow-empty", "-m", message, "--author", by, *dated)
        return self.git("rev-parse", "HEAD")

    def found(self, query, **filters):
        hits = self.memory.search(query, mode="keyword", **filters).results
        return [hit.entry for hit in hits if hit.entry]

    def edges(self, kind):
        query = f"MATCH (a)-[:{kind}]->(b) RETURN DISTINCT a.source_ref, b.source_ref"
        return sorted(map(tuple, self.memory.cypher(query).rows))


@pytest.fixture
def project(tmp_path, open_memory):
    return Project(new_repository(tmp_path / "project"), open_memory)


def record(title, status="Accepted", text="We do it."):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\nWhy.\n\n## Decision\n\n{text}\n"


def save(path, *values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(value) + "\n" for value in values))
    return path
