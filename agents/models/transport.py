"""An HTTP transport whose connections all end when it is closed."""

import socket
import threading
from contextlib import suppress
from typing import Any

import httpx2


class HangUpTransport(httpx2.HTTPTransport):
    """Closing a socket does not end a connection that another thread is reading. This does."""

    def __init__(self) -> None:
        super().__init__(trust_env=False)
        self._sockets: list[socket.socket] = []
        self._closed = False
        self._lock = threading.Lock()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        if self._closed:
            raise httpx2.ConnectError("it has been stopped")
        request.extensions["trace"] = self._note
        return super().handle_request(request)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for connection in self._sockets:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
        super().close()

    def _note(self, event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            with self._lock:
                self._sockets = [old for old in self._sockets if old.fileno() != -1]
                self._sockets.append(details["return_value"].get_extra_info("socket"))
