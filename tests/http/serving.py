"""Running the installed `serve` and `ui` on a store of their own, which may outlive one test."""

import json
import os
import signal
import subprocess

import httpx

from tests.conftest import ENGINE
from tests.running import PROGRAM
from threadgraph.daemon import control
from threadgraph.http.tokens import Grant, TokenFile


class Server:
    def __init__(self, process, log, url, page):
        self.process, self.url, self.page, self._log = process, url, page, log
        self.secret = page.partition("secret=")[2]
        self._client = httpx.Client(base_url=url, timeout=120, trust_env=False)

    def request(self, method, path, token=None, *, headers=None, **options):
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        return self._client.request(method, path, headers=bearer | (headers or {}), **options)

    def get(self, verb, token=None, /, *, expect=200, **arguments):
        return _checked(self.request("GET", f"/v1/{verb}", token, params=arguments), expect)

    def post(self, verb, token=None, /, *, expect=200, **arguments):
        return _checked(self.request("POST", f"/v1/{verb}", token, json=arguments), expect)

    def log(self):
        return self._log.read_text()

    def stop(self):
        self._client.close()
        self.process.send_signal(signal.SIGTERM)
        self.process.communicate(timeout=120)
        return self.process.returncode


def _checked(response, expect):
    assert response.status_code == expect, response.text
    return response.json() if expect == 200 else response.json()["error"]


class Site:
    """A folder with a store, a home of its own, and the servers started in it."""

    def __init__(self, folder, server_url):
        self.folder, self.threads_dir, self._url = folder, folder / "threads", server_url
        self.tokens = TokenFile(self.threads_dir, folder / "tokens.json")
        self._servers = []
        ours = ("THREADGRAPH_", "WATERCOOLER_", "GIT_", "XDG_")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)} | {
            "HOME": str(folder / "home"),
            "THREADGRAPH_AGENT_TAG": "dev",
            "THREADGRAPH_EMBEDDINGS": "off",
            "THREADGRAPH_BACKGROUND": "off",
            "THREADGRAPH_WARM": "off",
            "THREADGRAPH_IDLE_SECONDS": "120",
            "THREADGRAPH_URL": server_url or "",
            "THREADGRAPH_ENGINE": ENGINE or "",
        }

    def token(self, name, tenant="default", **grants):
        return self.tokens.create(Grant(name=name, tenant=tenant, **grants)).token

    def run(self, *arguments):
        return subprocess.check_output([PROGRAM, *arguments], cwd=self.folder, env=self.environment)

    def start(self, *arguments, **variables):
        log = self.folder / f"server-{len(self._servers)}.log"
        with open(log, "wb") as stderr:
            process = subprocess.Popen(
                [PROGRAM, *map(str, arguments), "--port", "0", "--json"],
                cwd=self.folder,
                env=self.environment | variables,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        printed = b"".join(process.stdout.readline() for _ in range(4))
        assert printed, log.read_text()
        self._servers.append(Server(process, log, **json.loads(printed)))
        return self._servers[-1]

    def serve_with_tokens(self, *arguments, **variables):
        return self.start("serve", "--tokens-file", self.tokens.path, *arguments, **variables)

    def close(self):
        for server in self._servers:
            if server.process.returncode is None:
                server.stop()
        control.stop(self.threads_dir / ".threadgraph")
