"""Where a server listens, and which requests it accepts. The HTTP and MCP servers share it."""

import hmac
import ipaddress
import os
import re
import socket
from collections.abc import Callable
from dataclasses import dataclass, field

import uvicorn
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from common.errors import FrontdeskError, InputError
from frontdesk.serve.errors import HttpError

GRACE_SECONDS = 300  # that running turns get after SIGTERM
IDLE_SECONDS = 75  # longer than load balancers keep a connection, so that they are first to close
HEALTH_PATH = "/healthz"


@dataclass(frozen=True)
class Listener:
    host: str
    port: int
    token: str = field(repr=False)

    @classmethod
    def at(cls, host: str | None, port: int | None, variable: str) -> "Listener":
        """A listener whose bearer token is read from the environment variable `variable`."""
        host = host.strip("[]") if host else "127.0.0.1"
        token = os.environ.get(variable, "").strip()
        if not token and not _is_loopback(host):
            raise InputError(
                f"Other machines could reach {host}, so a bearer token is required. "
                f"Set {variable} to a long random text, or leave out --host."
            )
        if not (token.isascii() and token.isprintable()):
            raise InputError(f"{variable} must hold one line of ASCII text. Set it again.")
        return cls(host, 8000 if port is None else port, token)

    def serve(self, app: ASGIApp, announce: Callable[[str], None]) -> None:
        """Serve until a signal says stop. `announce` is told the URL once the port is open."""

        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            error = scope["type"] == "http" and self._check(Headers(scope=scope), scope["path"])
            await (error.response() if error else app)(scope, receive, send)

        config = uvicorn.Config(
            guarded,
            log_config=None,
            ws="none",
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        with self._listen() as server_socket:
            name = f"[{self.host}]" if ":" in self.host else self.host
            announce(f"http://{name}:{server_socket.getsockname()[1]}")
            uvicorn.Server(config).run([server_socket])

    def _check(self, headers: Headers, path: str) -> HttpError | None:
        # A web page can reach loopback too, by DNS rebinding. Its Host or Origin gives it away.
        host = headers.get("host", "").lower()
        if _is_loopback(self.host) and not _is_loopback(re.sub(r":\d+$", "", host).strip("[]")):
            return HttpError(421, "This server is on loopback. Send 'Host: localhost'.")
        if (origin := headers.get("origin")) and origin.lower().partition("://")[2] != host:
            return HttpError(403, "A web page of another origin may not call this server.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        valid = hmac.compare_digest(given.strip().encode(), self.token.encode())
        if self.token and path != HEALTH_PATH and not (scheme.lower() == "bearer" and valid):
            message = "This server needs its bearer token. Give it to your client as the API key."
            return HttpError(401, message, code="invalid_api_key")
        return None

    def _listen(self) -> socket.socket:
        try:
            family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
            server_socket = socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            raise FrontdeskError(
                f"Cannot listen on {self.host}, port {self.port}: {error.strerror}. "
                "Try another --port or --host."
            ) from error
        # Connections inherit this. Without it, each small write waits 40 ms for the one before.
        server_socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return server_socket


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
