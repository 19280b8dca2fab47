"""A proxy in front of a test's own server, to end TLS and to drop connections on cue."""

import contextlib
import select
import socket
import ssl
import subprocess
import threading

from tests.storage.falkordb.servers import HOST

_WRITE = b"\r\nGRAPH.QUERY\r\n"


class Proxy:
    def __init__(self, port, *, tls=None):
        self._target, self._tls = (HOST, port), tls
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self.url = f"redis://{HOST}:{self.port}"
        self.loses_reply = lambda request: False
        """Asked of each write. If so, the server runs it and the client hears nothing."""
        self.refuses = False
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            stack.enter_context(client)
            if self._tls:
                client = stack.enter_context(self._tls.wrap_socket(client, server_side=True))
            if not self.refuses:
                self._relay(client, stack.enter_context(socket.create_connection(self._target)))

    def _relay(self, client, server):
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        request = b""
        while True:
            source = select.select([client, server], [], [])[0][0]
            if not (data := source.recv(1 << 20)):
                return
            if source is client:
                request += data
                server.sendall(data)
            elif _WRITE in request and self.loses_reply(request):
                return
            else:
                request = b""
                client.sendall(data)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


def self_signed(folder, address=HOST):
    """A server's TLS context, and the certificate that a client must trust."""
    key, certificate = folder / f"{address}.key", folder / f"{address}.crt"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = ["-subj", "/CN=test", "-addext", f"subjectAltName=IP:{address}"]
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate
