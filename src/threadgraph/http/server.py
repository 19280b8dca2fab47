"""Listening on an address, and serving until told to stop."""

import errno
import ipaddress
import os
import signal
import socket

import uvicorn
from starlette.types import ASGIApp

from threadgraph.errors import InputError

# On stopping, requests under way get this long. A client that stalls must not hold the server up.
_DRAIN_SECONDS = 60
# This leaves room for a query of the longest allowed length, percent-encoded.
_LONGEST_HEAD = 256 * 1024


class ListeningAddress:
    def __init__(self, host: str, port: int) -> None:
        try:
            found = socket.getaddrinfo(
                host.strip("[]") or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"{host[:80]!r} is not an address to listen on. Try --host 127.0.0.1."
            ) from error
        ips = [str(place[0]) for *_, place in found]
        self._ip, self._port = next((ip for ip in ips if ":" not in ip), ips[0]), port

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self._ip).is_loopback

    def listen(self, *, or_any_port: bool = False) -> socket.socket:
        family = socket.AF_INET6 if ":" in self._ip else socket.AF_INET
        try:
            listener = socket.create_server((self._ip, self._port), family=family)
        except OSError as error:
            if or_any_port and error.errno == errno.EADDRINUSE:
                return ListeningAddress(self._ip, 0).listen()
            raise InputError(
                f"Cannot listen on {self._ip} port {self._port}: {os.strerror(error.errno or 0)}. "
                "Choose another --host or --port."
            ) from error
        # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener


def url_of(listener: socket.socket) -> str:
    ip, port = listener.getsockname()[:2]
    return f"http://[{ip}]:{port}" if ":" in ip else f"http://{ip}:{port}"


class HttpServer(uvicorn.Server):
    def __init__(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            ws="none",
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_DRAIN_SECONDS,
            h11_max_incomplete_event_size=_LONGEST_HEAD,
        )
        super().__init__(config)

    def stop_on_signals(self) -> None:
        """Stop quietly. uvicorn would raise the signal again at its end, as if it had crashed."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.handle_exit)
