"""The routes that need no token, as they tell nothing of what a store holds."""

from fastapi import APIRouter, Request
from pydantic import BaseModel

from threadgraph.errors import ThreadgraphError
from threadgraph.service.http import logs
from threadgraph.service.http.problems import Refusal

router = APIRouter(tags=["probes"])


class Status(BaseModel):
    status: str


@router.get("/health")
async def health() -> Status:
    """The process is serving."""
    return Status(status="ok")


@router.get("/ready")
def ready(request: Request) -> Status:
    """The engine answers and the mirror can be read. Otherwise the status is 503."""
    state = request.app.state
    try:
        state.tenants.memory(state.own_tenant).list(limit=1)
    except ThreadgraphError as error:
        logs.service.warning("Not ready: %s", error)
        raise Refusal(503, "store", "The store is not ready. See the server's log.") from None
    return Status(status="ready")
