"""What the routes share: the caller's Memory under a grant, strict arguments, and paging."""

from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from threadgraph.api.memory import Memory
from threadgraph.http.problems import Refusal
from threadgraph.http.tenants import Tenants
from threadgraph.http.tokens import Grant

LARGEST_PAGE = 1000
# The guard checks the token. This puts it in the OpenAPI document.
_BEARER = Depends(HTTPBearer(auto_error=False))


async def _caller(request: Request, _: Annotated[object, _BEARER]) -> Grant:
    grant: Grant = request.auth
    return grant


Caller = Annotated[Grant, Depends(_caller)]


async def _reader(request: Request, caller: Caller) -> Memory:
    tenants: Tenants = request.app.state.tenants
    return tenants.memory(caller.tenant)


Reader = Annotated[Memory, Depends(_reader)]


async def _writer(memory: Reader, caller: Caller) -> Memory:
    if not caller.write:
        raise Refusal(
            403,
            "grant",
            "This caller may only read. Writing takes a token made with --write, "
            "on a server that is not read-only.",
        )
    return memory


async def _analyst(memory: Reader, caller: Caller) -> Memory:
    if not caller.cypher:
        raise Refusal(403, "grant", "Raw Cypher takes a token made with --cypher.")
    return memory


Writer = Annotated[Memory, Depends(_writer)]
Analyst = Annotated[Memory, Depends(_analyst)]


class Arguments(BaseModel):
    """A route's arguments. An unknown one is refused, and so is one that is only for local use."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Paging(Arguments):
    offset: int = Field(0, ge=0, le=2**30)
    limit: int = Field(100, ge=1, le=LARGEST_PAGE)


class Page(BaseModel):
    next_offset: int | None = Field(description="The next page's `offset`, or null on the last.")


async def no_query(_: Annotated[Arguments, Query()]) -> None:
    """An ignored `?dry_run=true` or `?tenant=other` would do what the caller did not mean."""
