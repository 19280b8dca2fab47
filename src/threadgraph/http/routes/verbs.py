"""A route for each verb, made from its declaration. `differences` has the exceptions."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import anyio
import anyio.to_thread
from fastapi import APIRouter, Body, Depends, Query
from pydantic import BaseModel, create_model

from threadgraph.api.memory import VERBS, Memory
from threadgraph.api.verbs import Verb
from threadgraph.http.routes import routing
from threadgraph.http.routes.differences import BOUNDS, DIFFERENCES, PAGE_NAMES, Difference
from threadgraph.http.routes.routing import Arguments, Caller, Paging
from threadgraph.http.tokens import Grant

# Many threads only fight for the interpreter, so these take turns. Others may run for minutes.
_QUICK = "search recall read read_entry list inbox say ack append_entry handoff remember".split()
_AT_ONCE = 2
_Queues = dict[tuple[str, str], anyio.CapacityLimiter]
"""Each tenant and grant has a queue, so that a slow store or a waiting write holds up no other."""


def router() -> APIRouter:
    routes = APIRouter()
    routes.add_api_route("/whoami", whoami, tags=["read"])
    queues: _Queues = defaultdict(lambda: anyio.CapacityLimiter(_AT_ONCE))
    for verb in VERBS.values():
        if verb.access != "local":
            _add(routes, verb, DIFFERENCES.get(verb.name, Difference()), queues)
    return routes


async def whoami(caller: Caller, _: Annotated[Arguments, Query()]) -> Grant:
    """The caller's name, tenant and grants."""
    return caller


def _add(routes: APIRouter, verb: Verb, differs: Difference, queues: _Queues) -> None:
    base = differs.own or (Paging if verb.paged else Arguments)
    name = differs.name or verb.name.title().replace("_", "")
    model = verb.model(name, base, omit=differs.omit, refine=BOUNDS)
    takes_json = any(each.type == dict[str, Any] for each in verb.arguments.values())
    is_post = verb.access == "write" or takes_json or differs.is_post
    call = differs.call or verb.method

    async def answer(memory: Memory, given: Arguments) -> Any:
        queue = queues[memory.tenant, verb.access] if verb.name in _QUICK else None
        return await anyio.to_thread.run_sync(work, memory, given, limiter=queue)

    def work(memory: Memory, given: Arguments) -> Any:
        if isinstance(given, Paging):
            return _page(verb, call, memory, given)
        return call(memory, **dict(given))

    needs_arguments = any(field.is_required() for field in model.model_fields.values())
    body = Body() if needs_arguments else Body(default_factory=model)
    place = body if is_post else Query()
    answer.__annotations__ = {
        "memory": routing.memory_under(verb.access),
        "given": Annotated[model, place],
    }
    routes.add_api_route(
        f"/{verb.command}",
        answer,
        methods=["POST" if is_post else "GET"],
        name=verb.name,
        description=differs.description or verb.summary,
        tags=[verb.access],
        dependencies=[Depends(routing.no_query)] if is_post else [],
        response_model=_paged(verb.result) if verb.paged else differs.result or verb.result,
    )


def _page(verb: Verb, call: Callable[..., Any], memory: Memory, given: Paging) -> BaseModel:
    """Give one page. One more item is fetched, which shows whether another page follows."""
    arguments = {name: value for name, value in given if name in verb.arguments}
    start = 0 if "offset" in arguments else given.offset
    end = start + given.limit
    if "limit" in arguments:
        arguments["limit"] = end + 1
    found = dict(call(memory, **arguments))
    items = found[verb.paged]
    found[verb.paged] = items[start:end]
    found["next_offset"] = given.offset + given.limit if len(items) > end else None
    if trim := DIFFERENCES.get(verb.name, Difference()).trim:
        found |= trim(found)
    return _paged(verb.result)(**found)


@cache
def _paged(result: type[BaseModel]) -> type[BaseModel]:
    name = PAGE_NAMES.get(result.__name__, f"Paged{result.__name__}")
    return create_model(name, __base__=(result, routing.Continued))
