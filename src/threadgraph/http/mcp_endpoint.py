"""MCP over streamable HTTP. A caller gets the server whose tools fit its grant."""

import contextlib
from collections.abc import AsyncIterator

import anyio
from anyio.abc import TaskGroup, TaskStatus
from starlette.applications import Starlette
from starlette.types import Receive, Scope, Send

from threadgraph.api.memory import Memory
from threadgraph.http.tenants import Tenants
from threadgraph.http.tokens import Grant
from threadgraph.values import limits

PATH = "/mcp"


class McpEndpoint:
    _tasks: TaskGroup

    def __init__(self, tenants: Tenants, *, watercooler_names: bool) -> None:
        self._tenants, self._watercooler_names = tenants, watercooler_names
        self._servers: dict[tuple[Memory, bool, bool], Starlette] = {}
        self._starting = anyio.Lock()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with anyio.create_task_group() as self._tasks:
            yield
            self._tasks.cancel_scope.cancel()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        grant: Grant = scope["auth"]
        memory = self._tenants.memory(grant.tenant)
        key = memory, grant.write, grant.cypher
        async with self._starting:
            if key not in self._servers:
                # The first one imports the SDK, and other routes must not wait for that.
                server = await anyio.to_thread.run_sync(self._build, memory, grant)
                await self._tasks.start(_keep_running, server)
                self._servers[key] = server
        await self._servers[key](scope, receive, send)

    def _build(self, memory: Memory, grant: Grant) -> Starlette:
        from mcp.server.transport_security import TransportSecuritySettings

        from threadgraph.mcp.server import build

        server = build(
            memory,
            read_only=not grant.write,
            allow_cypher=grant.cypher,
            watercooler_names=self._watercooler_names,
        )
        # With no sessions, a revoked token stops at once and a restart drops no client.
        return server.streamable_http_app(
            streamable_http_path=PATH,
            stateless_http=True,
            json_response=True,
            max_request_body_size=limits.HTTP_BODY_BYTES,
            # The guard has checked Host and Origin.
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )


async def _keep_running(server: Starlette, *, task_status: TaskStatus[None]) -> None:
    async with server.router.lifespan_context(server):
        task_status.started()
        await anyio.sleep_forever()
