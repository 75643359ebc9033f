"""Cancels a model call while another thread waits for its next word."""

import math
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any

import httpx2


class CancelToken:
    """Lets any thread cancel the model calls that are made for one caller."""

    def __init__(self) -> None:
        self.cancelled = False
        self._reading: list[socket.socket] = []
        self._lock = threading.Lock()

    def cancel(self) -> None:
        """End the calls that are under way, and let no more start."""
        with self._lock:
            self.cancelled = True
            for connection in self._reading:
                _shut_down(connection)

    def read(self, connection: socket.socket, read: Callable[[], bytes]) -> bytes:
        # The socket is tracked only during a read: afterwards the pool may give it to another.
        with self._lock:
            self._reading.append(connection)
        try:
            return b"" if self.cancelled else read()
        finally:
            with self._lock:
                self._reading.remove(connection)


CANCEL_TOKEN: ContextVar[CancelToken | None] = ContextVar("cancel_token", default=None)
"""Set it, and that token can cancel every model call in this context."""

_DEADLINE: ContextVar[float] = ContextVar("deadline", default=math.inf)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """One deadline for all reads. httpx times each read alone, so a trickle never times out."""
    before = _DEADLINE.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _DEADLINE.reset(before)


def make_cancellable(request: httpx2.Request) -> None:
    """An httpx request hook that puts the request under `CANCEL_TOKEN` and `within`."""
    if (token := CANCEL_TOKEN.get()) and token.cancelled:
        raise httpx2.ConnectError("the caller has left")
    request.extensions["trace"] = _wrap_reads


def _wrap_reads(event: str, details: dict[str, Any]) -> None:
    """Wrap the reads of a new connection. httpx exposes one only as it is made."""
    if event.endswith((".connect_tcp.complete", ".start_tls.complete")):
        stream = details["return_value"]
        stream.read = partial(_read, stream.get_extra_info("socket"), stream.read)


def _read(connection: socket.socket, read: Callable[..., bytes], *args: Any, **more: Any) -> bytes:
    if time.monotonic() > _DEADLINE.get():
        raise httpx2.ReadTimeout("it is too slow")
    token = CANCEL_TOKEN.get() or CancelToken()
    return token.read(connection, partial(read, *args, **more))


def _shut_down(connection: socket.socket) -> None:
    """Closing a socket does not end a connection that another thread is reading. This does."""
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class ClosingTransport(httpx2.HTTPTransport):
    """A transport whose `close` also ends the connections that other threads are reading."""

    def __init__(self) -> None:
        super().__init__(trust_env=False)
        self._sockets: list[socket.socket] = []
        self._closed = False
        self._lock = threading.Lock()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        if self._closed:
            raise httpx2.ConnectError("it has been stopped")
        request.extensions["trace"] = self._track
        return super().handle_request(request)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for connection in self._sockets:
                _shut_down(connection)
        super().close()

    def _track(self, event: str, details: dict[str, Any]) -> None:
        _wrap_reads(event, details)
        if event == "connection.connect_tcp.complete":
            with self._lock:
                self._sockets = [old for old in self._sockets if old.fileno() != -1]
                self._sockets.append(details["return_value"].get_extra_info("socket"))
