"""What programs may rely on. A line that was released is never removed from the list.

`python -m tests.test_public_surface` adds what is new to it.
"""

import enum
import inspect
from pathlib import Path

from pydantic import BaseModel

import threadgraph
import threadgraph.memory
from tests.cli.test_help import COMMANDS
from threadgraph.api import settings
from threadgraph.http import access, app
from threadgraph.mcp import server, watercooler

PINNED = Path(__file__).with_name("public_surface.txt")


def of_function(name, function):
    yield f"{name}()"
    for place, given in enumerate(inspect.signature(function).parameters.values()):
        if given.name != "self":
            where = "keyword" if given.kind is given.KEYWORD_ONLY else f"place {place}"
            default = "required" if given.default is given.empty else f"= {given.default!r}"
            yield f"{name}({given.name}) {where} {default}"


def of_class(name, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("threadgraph")]
    yield name
    if issubclass(kind, Exception):
        yield f"{name} is a {kind.__base__.__name__}"
    elif issubclass(kind, BaseModel):
        yield from (f"{name}.{field}" for field in kind.model_fields)
    elif issubclass(kind, enum.Enum):
        yield from (f"{name}.{each.name} = {each.value}" for each in kind)
    for member in {member for base in ours for member in vars(base)}:
        value = getattr(kind, member, None)
        is_public = member[0] != "_" or (member == "__init__" and kind is not threadgraph.Memory)
        if is_public and isinstance(value, property):
            yield f"{name}.{member}"
        elif is_public and (inspect.isfunction(value) or inspect.ismethod(value)):
            yield from of_function(f"{name}.{member}", value)


def of_library():
    for module in (threadgraph, threadgraph.memory):
        for name in module.__all__:
            value = getattr(module, name)
            describe = of_class if inspect.isclass(value) else of_function
            yield from describe(f"{module.__name__}.{name}", value)


def of_commands():
    for name, command in COMMANDS.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield from (f"command {name} argument {at} {a.name}" for at, a in enumerate(arguments))
        options = [each for each in command.params if each not in arguments]
        yield from (f"command {name} {flag}" for o in options for flag in o.opts + o.secondary_opts)


def of_tools():
    for name, tool in (server._TOOLS | watercooler.ADDED).items():
        yield f"tool {name}"
        yield from (f"tool {name} {field}" for field in tool.model_fields)
    yield from (f"tool {name} is also {other}" for name, other in watercooler.RENAMED.items())


def of_routes():
    built = app.build(
        settings.load("threads", tenant="default", notify=print),
        sites=access.Sites(on_loopback=True),
        callers=access.Callers(None, None),
    )
    document = built.openapi()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            yield route
            yield from (f"{route} {each['name']}" for each in operation.get("parameters", ()))
    for name, schema in document["components"]["schemas"].items():
        yield from (f"http {name}.{key}" for key in schema.get("properties", ()))


def surface():
    return {*of_library(), *of_commands(), *of_tools(), *of_routes()}


def test_the_surface_is_the_pinned_one():
    pinned, found = set(PINNED.read_text().splitlines()), surface()
    assert sorted(pinned - found) == [], "programs that use these would break"
    assert sorted(found - pinned) == [], "if these are meant to be public, pin them"


def test_every_result_is_a_public_name():
    names = threadgraph.__all__
    held = [getattr(threadgraph, name) for name in names]
    schemas = [
        k.model_json_schema() for k in held if inspect.isclass(k) and issubclass(k, BaseModel)
    ]
    assert sorted({name for schema in schemas for name in schema.get("$defs", ())} - {*names}) == []


if __name__ == "__main__":
    PINNED.touch()
    lines = surface().union(PINNED.read_text().splitlines())
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)))
