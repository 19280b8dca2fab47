"""Putting the service together."""

import contextlib
from collections.abc import AsyncIterator

from fastapi import FastAPI
from starlette.routing import Route

from threadgraph.http import mcp_endpoint, problems
from threadgraph.http.access import Callers, Owner, Sites
from threadgraph.http.drafts import DraftFile
from threadgraph.http.guard import RequestGuard
from threadgraph.http.mcp_endpoint import McpEndpoint
from threadgraph.http.routes import explorer, public, verbs
from threadgraph.http.tenants import Tenants
from threadgraph.settings import Settings
from threadgraph.version import __version__

_OPENAPI = "/openapi.json"
_VERSION = "/v1"


def build(
    settings: Settings,
    *,
    sites: Sites,
    callers: Callers | Owner,
    watercooler_names: bool = False,
) -> FastAPI:
    owner = callers if isinstance(callers, Owner) else None
    tenants = Tenants(settings, shows_private=owner is not None)
    mcp = McpEndpoint(tenants, watercooler_names=watercooler_names)

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with contextlib.closing(tenants):
            async with mcp.running():
                yield

    app = FastAPI(
        title="Threadgraph",
        summary="Shared memory for teams of people and coding agents.",
        version=__version__,
        openapi_url=_OPENAPI,
        # FastAPI's own pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        responses=problems.DOCUMENTED,
        lifespan=lifespan,
    )
    app.state.tenants, app.state.own_tenant, app.state.owner = tenants, settings.tenant, owner
    app.state.threads_dir = settings.threads_dir
    problems.handle_in(app)
    app.include_router(public.router)
    app.router.routes.append(Route(mcp_endpoint.PATH, mcp))
    drafts = DraftFile(settings.threads_dir, settings.tenant) if owner else None
    paths = {mcp_endpoint.PATH}
    for router in (verbs.router(), explorer.router(drafts)):
        app.include_router(router, prefix=_VERSION)
        paths |= {_VERSION + route.path for route in router.routes if isinstance(route, Route)}
    open_paths = {route.path for route in public.router.routes if isinstance(route, Route)}
    app.add_middleware(
        RequestGuard, sites=sites, callers=callers, open_paths=open_paths | {_OPENAPI}, paths=paths
    )
    return app
