"""The routes that need no token, as they tell nothing of what a store holds."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from pydantic import create_model

from threadgraph.errors import ThreadgraphError
from threadgraph.graph.export.page import ASSETS
from threadgraph.http import logs
from threadgraph.http.access import Owner
from threadgraph.http.problems import Refusal

router = APIRouter(tags=["probes"])


# The types are named here, as a machine's own table can be wrong and a browser then refuses a file.
_EXPLORER = {
    "/": ("index.html", "text/html"),
    "/assets/explorer.js": ("explorer.js", "text/javascript"),
    "/assets/highlighter.js": ("highlighter.js", "text/javascript"),
    "/assets/explorer.css": ("explorer.css", "text/css"),
    "/assets/icon.svg": ("icon.svg", "image/svg+xml"),
    "/assets/LICENSES.txt": ("LICENSES.txt", "text/plain"),
}


async def _explorer(request: Request) -> Response:
    owner: Owner | None = request.app.state.owner
    if owner and "secret" in request.query_params:
        return owner.sign_in(request)
    name, media_type = _EXPLORER[request.scope["path"]]
    return FileResponse(ASSETS / name, media_type=media_type)


for _path in _EXPLORER:
    router.add_api_route(_path, _explorer, include_in_schema=False)


# The OpenAPI document calls it Status, a name that the library has for another class.
_PROBE = create_model("Status", status=str)


@router.get("/health", response_model=_PROBE)
async def health() -> dict[str, str]:
    """The process is serving."""
    return {"status": "ok"}


@router.get("/ready", response_model=_PROBE)
def ready(request: Request) -> dict[str, str]:
    """The engine answers and the mirror can be read. Otherwise the status is 503."""
    state = request.app.state
    try:
        state.tenants.memory(state.own_tenant).list(limit=1)
    except ThreadgraphError as error:
        logs.service.warning("Not ready: %s", error)
        raise Refusal(503, "store", "The store is not ready. See the server's log.") from None
    return {"status": "ready"}
