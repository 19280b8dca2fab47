"""One Memory for each tenant that has called."""

import dataclasses

from threadgraph.api import settings as reading
from threadgraph.api.memory import Memory
from threadgraph.http import logs
from threadgraph.settings import Settings

_NOTICE = "A call for the tenant %s gave a warning. `threadgraph check-health` shows any fault."


class Tenants:
    def __init__(self, settings: Settings, *, shows_private: bool) -> None:
        self._settings, self._shows_private = settings, shows_private
        self._open: dict[Settings, Memory] = {}

    def memory(self, tenant: str) -> Memory:
        settings = dataclasses.replace(self._settings, tenant=tenant)
        settings = settings if self._shows_private else reading.for_others(settings)
        if settings not in self._open:
            # A warning's own words may quote a query or a file's text.
            memory = Memory(settings, notify=lambda _: logs.service.warning(_NOTICE, tenant))
            self._open.setdefault(settings, memory)
        return self._open[settings]

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()
