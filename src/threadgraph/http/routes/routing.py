"""What the routes share: the caller's Memory under a grant, strict arguments, and paging."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from threadgraph.api.memory import Memory
from threadgraph.api.verbs import Access
from threadgraph.http.problems import Refusal
from threadgraph.http.tenants import Tenants
from threadgraph.http.tokens import Grant
from threadgraph.values import ids

LARGEST_PAGE = 1000
_NOT_GRANTED = {
    "write": "This caller may only read. Writing takes a token made with --write, "
    "on a server that is not read-only.",
    "cypher": "Raw Cypher takes a token made with --cypher.",
    "code": "Source code and diffs take a token made with --code.",
}
# The guard checks the token. This puts it in the OpenAPI document.
_BEARER = Depends(HTTPBearer(auto_error=False))


async def _caller(request: Request, _: Annotated[object, _BEARER]) -> Grant:
    grant: Grant = request.auth
    meant = request.headers.get("threadgraph-store")
    if meant and meant != store_id(request, grant):
        raise Refusal(409, "other_store", "This address now serves another store.")
    return grant


def store_id(request: Request, caller: Grant) -> str:
    """A page can outlive its server, and must not write to the next store on the same port."""
    return ids.digest(str(request.app.state.threads_dir), caller.tenant, caller.name)


Caller = Annotated[Grant, Depends(_caller)]


def memory_under(access: Access) -> Any:
    """Make the dependency that gives the caller's Memory, or refuses one who lacks `access`."""

    async def memory(request: Request, caller: Caller) -> Memory:
        if access != "read" and not getattr(caller, access):
            raise Refusal(403, "grant", _NOT_GRANTED[access])
        tenants: Tenants = request.app.state.tenants
        return tenants.memory(caller.tenant)

    return Annotated[Memory, Depends(memory)]


class Arguments(BaseModel):
    """A route's arguments. An unknown one is refused, and so is one that is only for local use."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Paging(Arguments):
    offset: int = Field(0, ge=0, le=2**30)
    limit: int = Field(100, ge=1, le=LARGEST_PAGE)


class Continued(BaseModel):
    next_offset: int | None = Field(description="The next page's `offset`, or null on the last.")


async def no_query(_: Annotated[Arguments, Query()]) -> None:
    """Refuse a query string. Ignoring `?dry_run=true` would do what the caller did not mean."""
