"""The routes that only the explorer's page calls. The OpenAPI document leaves them out."""

from fastapi import APIRouter, Request

from threadgraph.http.drafts import Draft, DraftFile, Drafts
from threadgraph.http.routes import routing
from threadgraph.http.routes.routing import Arguments, Caller
from threadgraph.http.tokens import Grant


class Session(Grant):
    store: str
    """The page sends this back with each request, as `Threadgraph-Store`."""
    keeps_drafts: bool


class _Save(Arguments):
    name: str
    draft: Draft | None
    base: str | None


def router(drafts: DraftFile | None) -> APIRouter:
    """A server for others has no `drafts`: its callers' unsent words stay in their browsers."""
    routes = APIRouter(include_in_schema=False)

    @routes.get("/session")
    async def session(request: Request, caller: Caller) -> Session:
        store = routing.store_id(request, caller)
        return Session(**dict(caller), store=store, keeps_drafts=drafts is not None)

    if drafts:

        @routes.get("/drafts")
        def read(_: Caller) -> Drafts:
            return drafts.read()

        @routes.post("/drafts")
        def save(_: Caller, given: _Save) -> Drafts:
            return drafts.save(given.name, given.draft, base=given.base)

    return routes
