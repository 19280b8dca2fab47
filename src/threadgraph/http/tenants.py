"""One Memory for each tenant that has called."""

import dataclasses

from threadgraph.api.memory import Memory
from threadgraph.domain.settings import Settings
from threadgraph.http import logs

_NOTICE = "A call for the tenant %s gave a warning. `threadgraph check-health` shows any fault."


class Tenants:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._open: dict[str, Memory] = {}

    def memory(self, tenant: str) -> Memory:
        if tenant not in self._open:
            # A warning's own words may quote a query or a file's text.
            memory = Memory(
                dataclasses.replace(self._settings, tenant=tenant),
                notify=lambda _: logs.service.warning(_NOTICE, tenant),
            )
            self._open.setdefault(tenant, memory)
        return self._open[tenant]

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()
