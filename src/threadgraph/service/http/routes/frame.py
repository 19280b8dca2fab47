"""What the routes share: the caller's Memory under a grant, strict arguments, and paging."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from threadgraph.library import Memory
from threadgraph.service.http.problems import Refusal
from threadgraph.service.http.tenants import Tenants
from threadgraph.service.http.tokens import Grant

_T = TypeVar("_T")

LARGEST_PAGE = 1000
LONGEST_QUERY_SECONDS = 60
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
    """A route lists what it passes on, so none of the library's file arguments can be reached."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Paging(Arguments):
    offset: int = Field(0, ge=0, le=2**30)
    limit: int = Field(100, ge=1, le=LARGEST_PAGE)

    @property
    def enough(self) -> int:
        """How many to fetch, so as to fill the page and know whether another follows."""
        return self.offset + self.limit + 1

    def others(self) -> dict[str, Any]:
        return self.model_dump(exclude={"offset", "limit"})

    def cut(self, items: Sequence[_T]) -> tuple[list[_T], int | None]:
        """This page of everything up to `enough`, and the next page's offset."""
        end = self.offset + self.limit
        return list(items[self.offset : end]), end if len(items) > end else None


class Page(BaseModel):
    next_offset: int | None = Field(description="The next page's `offset`, or null on the last.")


async def no_query(_: Annotated[Arguments, Query()]) -> None:
    """An ignored `?dry_run=true` or `?tenant=other` would do what the caller did not mean."""
