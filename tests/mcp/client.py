"""The SDK's own client, made synchronous."""

import contextlib
import json
import os
import re

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types

from tests.running import PROGRAM


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def __call__(self, tool, /, **arguments):
        return self._call(tool, arguments, fails=False)

    def error(self, tool, /, **arguments):
        return self._call(tool, arguments, fails=True)

    def json(self, tool, /, **arguments):
        return json.loads(self(tool, format="json", **arguments))

    def pages(self, tool, /, **arguments):
        """Every page, got by doing what the one before says."""
        pages = [self(tool, **arguments)]
        while more := re.search(r"call again with offset=(\d+)", pages[-1]):
            pages.append(self(tool, **arguments | {"offset": int(more[1])}))
        return pages

    def _call(self, tool, arguments, *, fails):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        content, *rest = result.content
        self.warnings = "".join(block.text for block in rest)
        assert result.is_error == fails, content.text
        assert "This is a bug" not in content.text
        return content.text


@contextlib.contextmanager
def connected(server, *, client_name="test", **options):
    info = types.Implementation(name=client_name, version="1")
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, client_info=info, **options)) as client,
    ):
        yield Agent(portal, client)


def over_stdio(*flags, **options):
    """A `threadgraph mcp` process in the current folder."""
    command = StdioServerParameters(command=PROGRAM, args=["mcp", *flags], env=dict(os.environ))
    return connected(command, **options)
