"""An escape code in anyone's text is spelt out wherever a terminal might show it."""

import re

from tests.mcp.client import connected
from tests.stores import commit_all, mirror_files, new_repository
from threadgraph.mcp import server

TEXT = "Use \x1b]0;title\x07 the \x1b[31mred\x9b2J pump"
CONTROL = re.compile("[\x07\x1b\x9b]")


def test_no_output_holds_an_escape_code(tmp_path, open_memory, cold_cli):
    code = new_repository(tmp_path)
    commit_all(code, TEXT)
    memory = open_memory(code / "threads")
    memory.init(no_agents=True)
    memory.say("api", entry_type="Decision", title=TEXT, body=TEXT, facts=[f"api|uses|{TEXT}"])
    memory.consolidate()
    shown = {name: data.decode() for name, data in mirror_files(code / "threads").items()}
    shown |= {each: memory.export(each) for each in ("json", "dot", "mermaid", "graphml")}
    shown["decisions"] = memory.export(decisions=True)
    shown["csv"] = cold_cli("cypher", "MATCH (e:Entry) RETURN e.body", "--format", "csv").stdout
    with connected(server.build(memory)) as agent:
        shown["tool"] = agent("read", topic="api")
    assert [name for name, text in shown.items() if CONTROL.search(text)] == []
    assert all("red" in shown[name] for name in ("api.md", "csv", "decisions", "tool", "dot"))
    assert memory.read("api").entries[0].body == TEXT
