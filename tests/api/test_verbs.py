"""A verb is declared once, and every front end takes it from there."""

import inspect
import json
import subprocess
import sys

import docstring_parser
import pytest
from pydantic import BaseModel

import threadgraph
import threadgraph.memory
from threadgraph.api.memory import VERBS
from threadgraph.api.verbs import FILE, LOCAL
from threadgraph.cli import parameters
from threadgraph.text.messages import Arg, as_json_key, message, spelled

# In a process of its own, as the front ends read the verbs when they load.
WITH_A_NEW_VERB = """
import json, threadgraph
from threadgraph.api import memory, settings, verbs

@verbs.verb("read", "api", paged="threads", tool=True)
def named_like(self, part: str, *, limit: int | None = None) -> threadgraph.ThreadList:
    '''List the threads whose topic holds some text.

    Args:
        part: That text.
        limit: Show at most this many.
    '''
    found = [each for each in self.list().threads if part in each.topic]
    return threadgraph.ThreadList(threads=found[:limit])

memory.VERBS["named_like"] = verbs.verb_of(named_like)

from starlette.testclient import TestClient
from threadgraph.cli import main
from threadgraph.http import access, app, tokens
from threadgraph.mcp import tool, tools

main.run(["named-like", "api", "--limit", "1"])
made = tools.all_tools()["named_like"]
caller = tool.Caller(threadgraph.open(), None, {})
print(json.dumps([made.input_schema(), made.called_with({"part": "api"}).run(caller)]))
anyone = access.Callers(None, tokens.Grant(name="local", tenant="default"))
chosen = settings.load(None, tenant="default", notify=print)
service = app.build(chosen, sites=access.Sites(on_loopback=True), callers=anyone)
print(TestClient(service, "http://localhost").get("/v1/named-like?part=api&limit=1").text)
"""


def public_functions():
    for module in (threadgraph, threadgraph.memory):
        for value in (getattr(module, name) for name in module.__all__):
            for name, member in (
                inspect.getmembers(value) if inspect.isclass(value) else [("", value)]
            ):
                is_ours = str(getattr(member, "__module__", "")).startswith("threadgraph")
                is_public = name[:1] != "_" or (
                    name == "__init__" and value is not threadgraph.Memory
                )
                if inspect.isroutine(member) and is_ours and is_public:
                    yield member


@pytest.mark.parametrize("function", list(public_functions()), ids=lambda f: f.__qualname__)
def test_every_public_parameter_is_documented(function):
    documented = docstring_parser.parse(inspect.getdoc(function) or "").params
    taken = [name for name in inspect.signature(function).parameters if name != "self"]
    assert [each.arg_name.lstrip("*") for each in documented if each.description] == taken


def test_every_result_is_a_public_name():
    results = {verb.result for verb in VERBS.values() if issubclass(verb.result, BaseModel)}
    names = {each.__name__ for each in results}
    names |= {name for each in results for name in each.model_json_schema().get("$defs", ())}
    assert sorted(names - {*threadgraph.__all__}) == []
    assert all(hasattr(threadgraph, name) for name in threadgraph.__all__)
    assert not hasattr(threadgraph, "BaseModel")


def test_a_verb_has_the_shared_help_unless_it_has_its_own():
    assert "topic: The thread's name." in threadgraph.Memory.set_ball.__doc__
    assert "ball: Whose turn it is." in threadgraph.Memory.set_ball.__doc__
    assert VERBS["say"].arguments["ball"].help == "Give the ball to this agent."


def test_a_declaration_alone_makes_a_command_a_tool_and_a_route(memory):
    for topic in ("api-old", "cache", "api-new"):
        memory.say(topic, body="b")
    printed = subprocess.check_output([sys.executable, "-c", WITH_A_NEW_VERB], text=True)
    *command, tool, route = printed.splitlines()
    assert [each["topic"] for each in json.loads("".join(command))["threads"]] == ["api-new"]
    schema, answer = json.loads(tool)
    assert schema["properties"]["part"] == {"type": "string", "description": "That text."}
    assert [json.loads(line)["topic"] for line in answer.splitlines()] == ["api-new", "api-old"]
    page = json.loads(route)
    assert ([each["topic"] for each in page["threads"]], page["next_offset"]) == (["api-new"], 1)


def test_no_remote_caller_can_name_a_file():
    served = (verb for verb in VERBS.values() if verb.access != "local")
    marks = [
        each.marks for verb in served for each in verb.arguments.values() if FILE in each.marks
    ]
    assert marks
    assert all(LOCAL in each for each in marks)


def test_each_front_end_spells_an_argument_in_its_own_way():
    advice = message(", or pass ", Arg("allow_secrets", switched_on=True))
    error = threadgraph.InputError(message("Remove {x} --param", advice, "."))
    assert str(error) == "Remove {x} --param, or pass `allow_secrets=True`."
    assert spelled(error, parameters.spelling) == "Remove {x} --param, or pass --allow-secrets."
    assert spelled(error, as_json_key) == "Remove {x} --param, or pass `allow_secrets=true`."
    assert spelled(error, lambda _: None) == "Remove {x} --param."


def test_the_command_names_the_flag_in_errors_and_warnings(cli):
    leak = ("say", "api", "--title", "t", "--body", "ghp_" + "a1" * 18)
    assert "pass --allow-secrets if" in cli(*leak, expect=2).stderr
    cli(*leak, "--allow-secrets")
    assert "Raise --limit for" in cli("export", "--limit", 1).stderr
