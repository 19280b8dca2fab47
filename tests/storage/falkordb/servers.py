"""FalkorDB servers and clusters on loopback, started from the embedded engine's binaries."""

import contextlib
import os
import socket
import subprocess

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.running import wait_until
from threadgraph.daemon import binaries

HOST = "127.0.0.1"
_ENGINE = os.environ.get("THREADGRAPH_TEST_ENGINE")
_DURABLE = {"appendonly": "yes", "appendfsync": "always", "save": ""}
_SLOTS = 16384


def reserved_port():
    """A socket that keeps its port from other tests, and refuses connections to it.

    With SO_REUSEADDR on both, a server may listen on the port while it is held like this.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind((HOST, 0))
    return holder


class Server:
    """A context manager. `module` is the module's arguments, or None for a plain Redis."""

    def __init__(self, folder, *, module="", config="", **settings):
        folder.mkdir(parents=True)
        self._folder, self._holders, self._process = folder, [], None
        self._binaries = binaries.choose(folder, _ENGINE)
        self.port = self.another_port()
        self.url = f"redis://{HOST}:{self.port}"
        self.settings = {"bind": HOST, "port": self.port} | _DURABLE | settings
        if module is not None:
            # One way of logging writes, as the shared-server page asks of this engine.
            is_default = self._binaries.package == binaries.DEFAULT
            module += " EFFECTS_THRESHOLD 2000000000" * is_default
            config += f'\nloadmodule "{self._binaries.module}" THREAD_COUNT 2 {module}'
        self._config = config
        self.client = redis.Redis(
            HOST,
            self.port,
            password=settings.get("requirepass"),
            decode_responses=True,
            protocol=2,
            retry=Retry(NoBackoff(), 0),
        )

    def another_port(self):
        self._holders.append(reserved_port())
        return self._holders[-1].getsockname()[1]

    def start(self, *flags):
        lines = [f'{name.replace("_", "-")} "{value}"' for name, value in self.settings.items()]
        (self._folder / "server.conf").write_text("\n".join([*lines, self._config, ""]))
        with open(self._folder / "log", "ab") as log:
            self._process = subprocess.Popen(
                [self._binaries.server, "server.conf", *flags],
                cwd=self._folder,
                stdout=log,
                stderr=log,
                env=os.environ | {"LC_ALL": "C"},
            )
        wait_until(self._answers)
        return self

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def graphs(self):
        return sorted(self.client.execute_command("GRAPH.LIST"))

    def _answers(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        with contextlib.suppress(redis.ConnectionError):
            return self.client.ping()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.client.close()
        for holder in self._holders:
            holder.close()


@contextlib.contextmanager
def running(folder, **options):
    with Server(folder, **options) as server:
        yield server.start()


@contextlib.contextmanager
def cluster(folder, *, replicas=False, **settings):
    """Three primaries, followed by a replica of each if asked for."""
    settings |= {"cluster_enabled": "yes", "cluster_node_timeout": 1000}
    # A replica syncs at once, and may take over however long ago it heard from its primary.
    settings |= {"repl_diskless_sync_delay": 0, "cluster_replica_validity_factor": 0}
    with contextlib.ExitStack() as stack:
        nodes = [
            stack.enter_context(Server(folder / f"node{number}", **settings))
            for number in range(6 if replicas else 3)
        ]
        for node in nodes:
            node.settings["cluster_port"] = node.another_port()
            node.start()
        for number, node in enumerate(nodes[:3]):
            slots = number * _SLOTS // 3, (number + 1) * _SLOTS // 3 - 1
            node.client.execute_command("CLUSTER", "ADDSLOTSRANGE", *slots)
            node.client.execute_command("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for number, node in enumerate(nodes):
            for other in nodes[:number]:
                ports = other.port, other.settings["cluster_port"]
                node.client.execute_command("CLUSTER", "MEET", HOST, *ports)
        wait_until(lambda: all(_sees(node, len(nodes), "master") for node in nodes))
        for primary, replica in zip(nodes, nodes[3:], strict=False):
            name = primary.client.execute_command("CLUSTER", "MYID")
            replica.client.execute_command("CLUSTER", "REPLICATE", name)
        if replicas:
            wait_until(lambda: all(_sees(node, 3, "slave") for node in nodes))
            wait_until(lambda: all(map(_is_following, nodes[3:])))
        yield nodes


def _sees(node, count, role):
    is_whole = "cluster_state:ok" in node.client.execute_command("CLUSTER", "INFO")
    return is_whole and node.client.execute_command("CLUSTER", "NODES").count(role) == count


def _is_following(replica):
    return replica.client.info("replication").get("master_link_status") == "up"
