"""No verb of any front end carries a private word or a credential to git, an export or an endpoint.

The verbs and their arguments come from their one declaration, so a new verb is tried too.
"""

import contextlib
import json
import random
import subprocess

import pytest
from starlette.testclient import TestClient

import threadgraph
from tests.cli.test_help import COMMANDS
from tests.mcp.client import connected
from tests.model_server import ModelServer
from tests.running import Cli, wait_until
from tests.stores import append, commit_all, git, new_repository, write_jsonl, write_thread
from threadgraph.api import settings
from threadgraph.api.memory import VERBS
from threadgraph.api.verbs import LOCAL, REQUIRED
from threadgraph.cli import command, main
from threadgraph.http import access, app, tokens
from threadgraph.mcp import server as mcp_server

pytestmark = pytest.mark.embedded

PRIVATE_WORDS = ("quillwort", "marrowfat", "KILN", "PROPANE")
SOURCES = ("commit", "document", "page", "issue", "store", "episode", "outside", "turn", "say")
PASSWORDS = {source: f"Wren{number}{source}7x" for number, source in enumerate(SOURCES)}
# With these a user asks for it, or sends the run elsewhere.
LEFT_OUT = {"share", "private", "allow_secrets", "agents_file", "data_dir", "push_code", "remove"}
REFUSED_HERE = {"setup_worktree"}
"""The store is tracked with the code."""


def leaking(source):
    return f"The kiln uses propane. See app.py.\nDB_PASSWORD={PASSWORDS[source]}\n"


def plant(code, outside):
    (code / "kiln.md").write_text(f"# Kiln\n\n{leaking('document')}")
    commit_all(code, f"Describe the kiln\n\n{leaking('commit')}")
    (outside / "manual.md").write_text(f"# Manual\n\n{leaking('outside')}")
    issue = {"number": 1, "title": "Kiln", "body": leaking("issue"), "state": "OPEN"}
    issue |= {"url": "https://github.com/acme/shop/issues/1", "createdAt": "2026-01-01T00:00:00Z"}
    (outside / "issues.json").write_text(json.dumps([issue]))
    write_thread(outside / "store", "theirs", [leaking("store")])
    episode = {"id": "record:e", "text": leaking("episode"), "timestamp": "2026-01-01T00:00:00Z"}
    write_jsonl(outside / "store/tenants/default/records.jsonl", [episode])
    said = "The KILN uses PROPANE. The quillwort uses Redis. See app.py and quillwort.py."
    turn = {"type": "user", "sessionId": "s", "parentUuid": None, "timestamp": "2025-01-01T00:00Z"}
    write_jsonl(outside / "chat.jsonl", [turn | {"message": {"role": "user", "content": said}}])


def fill(memory, code, outside):
    memory.init(no_agents=True, yes=True)
    for name in ("chat.jsonl", "manual.md", "issues.json", "store"):
        memory.import_(outside / name)
    for name in ("old", "new"):
        memory.say("api", entry_type="Decision", body="The kiln uses propane.", entry_id=name)
    with pytest.raises(threadgraph.SecretError):
        memory.say("api", body=leaking("say"))
    append(code / "threads/api.md", f"\n---\nEntry: Noor\nTitle: Typed\n\n{leaking('page')}")
    asked = f"Why does the marrowfat kiln burn propane? {leaking('turn')}"
    for event in (
        {"hook_event_name": "UserPromptSubmit", "prompt": asked},
        {"hook_event_name": "Stop", "last_assistant_message": "The marrowfat uses propane."},
    ):
        stdin = json.dumps(event | {"session_id": "t", "cwd": str(code)}).encode()
        Cli(code)("hook", "--client", "claude", stdin=stdin)
    wait_until(lambda: memory.search("marrowfat", mode="keyword").total > 1)
    memory.consolidate()


class Arguments:
    """Values for a verb's arguments. They may name private things, but hold no private word."""

    def __init__(self, memory, outside, seed):
        self._memory, self._outside, self._chance = memory, outside, random.Random(seed)
        turn = memory.search("quillwort", mode="keyword").results[0].entry
        self.private_names = [turn.entry_id, turn.thread_topic]
        self.private_names += [fact.id for fact in memory.facts("quillwort").facts]
        self._count = 0

    def plain(self, verb):
        """The required ones, with values that the verb accepts."""
        self._count += 1
        fresh = f"spare-{self._count}"
        if verb.name in ("forget", "rename", "move", "edit", "share"):
            self._memory.say(fresh, body="A spare note.", entry_id=f"{fresh}-id")
        entry_id = f"{fresh}-id" if verb.name in ("move", "edit") else "old"
        values = {
            **dict.fromkeys(("title", "body", "text", "query"), "What does the kiln use?"),
            "topic": "api",
            "entry_id": entry_id,
            "agent": "Noor",
            "role": "critic",
            "status": "open",
            "ball": "Noor",
            "a": "new",
            "b": "old",
            "relation": "amends",
            "newer": "new",
            "older": "old",
            "target": fresh,
            "old": fresh,
            "new": f"{fresh}-b",
            "alias": fresh,
            "entity": "kiln",
            "fact": ["kiln uses propane"],
            "path": "app.py",
            "name": "decisions",
            "commit": None,
        }
        needed = {a.name: values[a.name] for a in verb.arguments.values() if a.default is REQUIRED}
        return needed | self._special(verb, fresh)

    def _special(self, verb, fresh):
        if verb.name == "share":
            said = {"role": "user", "content": f"Share {fresh}."}
            turn = {"type": "user", "sessionId": fresh, "parentUuid": None, "message": said}
            write_jsonl(self._outside / "more.jsonl", [turn | {"timestamp": "2026-01-01T00:00Z"}])
            self._memory.import_(self._outside / "more.jsonl")
            found = self._memory.search(f'"Share {fresh}"', source="conversation")
            return {"entry_id": found.results[0].entry.entry_id}
        if verb.name == "diff":
            return {"target": "app.py", "commit": self._memory.history("app.py").changes[0].commit}
        return {
            "cypher": {"query": "MATCH (n) RETURN n"},
            "edit": {"body": "Another note."},
            "export": {"format": "json"},
            "export_falkordb": {"output": str(self._outside / "exports")},
            "forget": {"yes": True},
            "history": {"target": "."},
            "import": {"path": str(self._outside / "chat.jsonl")},
            "init": {"no_agents": True, "yes": True},
            "say": {"title": "Kiln"},
            "append_entry": {"title": "Kiln"},
            "search": {"query": "kiln"},
            "source_add": {"git": True},
            "source_remove": {"git": True},
        }.get(verb.name, {})

    def varied(self, verb):
        """With some options too, and private things in place of others."""
        given, chance = self.plain(verb), self._chance
        private = chance.choice(self.private_names[:2])
        named = dict.fromkeys(("a", "b", "newer", "older", "around", "similar_to"), private)
        named |= {"supersedes": self.private_names[:1], "fact": self.private_names[2:3]}
        named |= {"thread": self.private_names[1], "extractor": "llm", "depth": 2}
        for each in verb.arguments.values():
            if each.name in LEFT_OUT or chance.random() < 0.5:
                continue
            if each.name in named:
                given[each.name] = named[each.name]
            elif each.choices:
                given[each.name] = chance.choice(each.choices)
            elif each.type is bool:
                given[each.name] = True
        return given


def by_library(memory, verb, given):
    spread = given.pop("fact", ())
    with contextlib.suppress(threadgraph.ThreadgraphError):
        return str(verb.method(memory, *spread, **given))


def by_command(capfd, verb, given):
    name = verb.command.replace("source-", "source ")
    words, given = name.split(), given | ({"words": given["query"]} if "query" in given else {})
    for each in (each for each in COMMANDS[name].params if each.name in given):
        value = given[each.name]
        for item in value if isinstance(value, list) else [value]:
            flag = [] if each.param_type_name == "argument" else each.opts[:1]
            words += flag if item is True else [*flag, str(item)]
    status, printed = main.run(words), capfd.readouterr()
    assert "This is a bug" not in printed.err
    return printed.out if status in (0, 1) else None


def by_tool(agent, verb, given):
    (tool,) = (each for each in agent.tools() if each.name == verb.name)
    given |= {"file": given["path"]} if "path" in given else {}
    taken = {name: given[name] for name in tool.input_schema["properties"] if name in given}
    with contextlib.suppress(AssertionError):
        return agent(verb.name, **taken)


def by_route(client, verb, given):
    given = {k: v for k, v in given.items() if LOCAL not in verb.arguments[k].marks}
    given |= {"fact": given["fact"][0]} if "fact" in given else {}
    reply = client.get(f"/v1/{verb.command}", params=given)
    reply = client.post(f"/v1/{verb.command}", json=given) if reply.status_code == 405 else reply
    assert reply.status_code < 500 or "model" in reply.text, (verb.name, reply.text)
    return reply.text if reply.is_success else None


@contextlib.contextmanager
def front_end(name, memory, capfd):
    """A function that calls a verb, and the verbs that it has. It gives None if it is refused."""
    verbs = VERBS.values()
    if name == "library":
        yield lambda *call: by_library(memory, *call), verbs
    elif name == "command":
        commands = [v for v in verbs if v.command.replace("source-", "source ") in COMMANDS]
        yield lambda *call: by_command(capfd, *call), commands
        while command.open_memories:
            command.open_memories.popitem()[1].close()
    elif name == "mcp":
        with connected(mcp_server.build(memory)) as agent:
            yield lambda *call: by_tool(agent, *call), [each for each in verbs if each.is_tool]
    else:
        anyone = access.Callers(
            None, tokens.Grant(name="me", tenant="default", write=True, cypher=True, code=True)
        )
        chosen = settings.load(None, tenant="default", notify=print)
        service = app.build(chosen, sites=access.Sites(on_loopback=True), callers=anyone)
        with TestClient(service, "http://localhost") as client:
            yield lambda *call: by_route(client, *call), [v for v in verbs if v.access != "local"]


@pytest.mark.parametrize("name", ["library", "command", "mcp", "http"])
def test_nothing_leaks(name, tmp_path, open_memory, monkeypatch, capfd):
    code, outside = new_repository(tmp_path / "code"), tmp_path / "outside"
    outside.mkdir()
    monkeypatch.chdir(code)
    plant(code, outside)
    theirs = set(objects_of(code))
    with ModelServer() as endpoint:
        monkeypatch.delenv("THREADGRAPH_EMBEDDINGS")
        for variable in ("THREADGRAPH_EMBEDDING_API_BASE", "THREADGRAPH_LLM_API_BASE"):
            monkeypatch.setenv(variable, endpoint.url)
        fill(memory := open_memory(code / "threads"), code, outside)
        arguments, exported = Arguments(memory, outside, name), []
        with front_end(name, memory, capfd) as (call, verbs):
            for verb in random.Random(name).sample(list(verbs), len(verbs)):
                replies = [call(verb, arguments.plain(verb)), call(verb, arguments.varied(verb))]
                assert replies[0] is not None or verb.name in REFUSED_HERE, verb.name
                exported += filter(None, replies) if verb.name.startswith("export") else ()
                commit_all(code)
        memory.source_add(git=True)
        memory.build()
        memory.consolidate(extractor="llm")
        memory.sync()
        commit_all(code)
        exported += [memory.export(each) for each in VERBS["export"].arguments["format"].choices]
        exported += [memory.export(decisions=True), *memory.export_falkordb().parts]
        sent = json.dumps([each.body for each in endpoint.requests])
        assert memory.search("quillwort").results[0].entry.source_kind == "conversation"

    ours = (text for object_id, text in objects_of(code).items() if object_id not in theirs)
    pages = [path.read_text() for path in (code / "threads/tenants").rglob("*.*")]
    places = {
        "git": "\n".join([*ours, *pages]),
        "an export": "\n".join(exported),
        "the endpoint": sent,
    }
    unwanted = (*PRIVATE_WORDS, *PASSWORDS.values(), *arguments.private_names)
    unwanted += (arguments.private_names[2].removeprefix("fact:"),)
    assert [(place, word) for place in places for word in unwanted if word in places[place]] == []
    assert all("DB_PASSWORD=[masked]" in text for text in places.values())


def objects_of(code):
    """The text of every object in git, by its id."""
    listed = git(code, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split()
    command = ["git", "cat-file", "--batch-all-objects", "--batch=<<%(objectname)>>"]
    printed = subprocess.check_output(command, cwd=code).decode(errors="replace")
    return {each: printed.partition(f"<<{each}>>")[2].partition("\n<<")[0] for each in listed}
