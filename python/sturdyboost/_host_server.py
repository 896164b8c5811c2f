"""The listening socket that the engine asks of its host: see src/report/output/web_server.hpp."""

import contextlib
import socket
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from ._core import LOOPBACK, MOST_REQUEST_BYTES

Respond = Callable[[str, str, str, str, bytes], tuple[int, list[tuple[str, str]], bytes]]
"""From the method, target, host, origin and body to the status, headers and body."""


class _Handler(BaseHTTPRequestHandler):
    server: "Server"
    timeout = 10
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # A tab may be closed at any moment.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > MOST_REQUEST_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            return
        host, origin = (self.headers.get(name, "") for name in ("Host", "Origin"))
        sent = self.rfile.read(int(length))
        status, headers, body = self.server.respond(self.command, self.path, host, origin, sent)
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", str(len(body)))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Each line would show the token."""


class Server(ThreadingTCPServer):
    """Unlike `HTTPServer`, it does not ask a name server what this machine is called."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, port: int, respond: Respond) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.respond = respond
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self) -> None:
        self.shutdown()
        self.server_close()


def start(port: int, respond: Respond) -> Server | None:
    try:
        return Server(port, respond)
    except OSError:
        return None
