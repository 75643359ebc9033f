"""Where a server listens, and which requests it accepts. The HTTP and MCP servers share it."""

import asyncio
import ipaddress
import json
import os
import re
import socket
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import uvicorn
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from common.database import StoreError
from common.errors import FrontdeskError, InputError
from frontdesk.desk import Frontdesk
from frontdesk.serve.errors import HttpError
from frontdesk.serve.people import Asker, identify

GRACE_SECONDS = 300  # how long running turns may go on after SIGTERM
IDLE_SECONDS = 75  # over a load balancer's usual 60, so that it never reuses a closed connection
OPEN_PATHS = ("/healthz", "/readyz")  # a load balancer has no token
CLIENT_LEFT = 499  # the status that nginx logs for it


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

    def serve(
        self,
        app: ASGIApp,
        desk: Frontdesk,
        announce: Callable[[str], None],
        count: Callable[[int], None] | None = None,
    ) -> None:
        """Serve until a signal says stop. `announce` is told the URL, and `count` each status."""
        _ = desk.tokens  # A faulty database URL should stop the start, not fail each request.

        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["type"] != "http":
                return await app(scope, receive, send)
            state, started = scope.setdefault("state", {}), time.perf_counter()
            state |= {"asker": Asker(), "status": CLIENT_LEFT}

            async def noting_status(message: Message) -> None:
                state["status"] = message.get("status", state["status"])
                await send(message)

            try:
                state["asker"] = await self._admit(desk, Headers(scope=scope), scope["path"])
                await _until_client_leaves(app, scope, receive, noting_status)
            except HttpError as error:
                await error.response()(scope, receive, noting_status)
            finally:
                if count:
                    count(state["status"])
                _log_access(scope, time.perf_counter() - started)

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

    async def _admit(self, desk: Frontdesk, headers: Headers, path: str) -> Asker:
        # A web page can reach loopback too, by DNS rebinding. Its Host or Origin gives it away.
        host = headers.get("host", "").lower()
        if _is_loopback(self.host) and not _is_loopback(re.sub(r":\d+$", "", host).strip("[]")):
            raise HttpError(421, "This server is on loopback. Send 'Host: localhost'.")
        if (origin := headers.get("origin")) and origin.lower().partition("://")[2] != host:
            raise HttpError(403, "A web page of another origin may not call this server.")
        is_open = not self.token or path in OPEN_PATHS
        try:
            asker = await identify(desk, headers.get("authorization", ""), self.token)
        except StoreError as error:
            if not is_open:
                raise HttpError(503, "Tokens cannot be checked now. Try again shortly.") from error
            asker = None
        if not (asker or is_open):
            message = "This server needs a bearer token. Give yours to your client as the API key."
            raise HttpError(401, message, code="invalid_api_key")
        return asker or Asker(is_operator=not self.token)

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


async def _until_client_leaves(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """Run the app, and cancel it if the client disconnects first. That ends its model call."""
    body_read, answered = asyncio.Event(), asyncio.Event()

    async def receiving() -> Message:
        if not (message := await receive()).get("more_body"):
            body_read.set()
        return message

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.body" and not message.get("more_body"):
            answered.set()
        await send(message)

    async def watch() -> None:
        await body_read.wait()
        await receive()  # after the body, the only message left is the disconnect
        if not answered.is_set():
            scope["state"]["status"] = CLIENT_LEFT
            handling.cancel()

    handling = asyncio.ensure_future(app(scope, receiving, sending))
    watching = asyncio.create_task(watch())
    try:
        await handling
    except asyncio.CancelledError:
        if not watching.done():  # the client is still there, so the server is shutting down
            raise
    finally:
        watching.cancel()


def _log_access(scope: Scope, seconds: float) -> None:
    """One line of JSON on stderr. It holds nothing of the body or the query string."""
    state = scope["state"]
    if scope["path"] in OPEN_PATHS and state["status"] == 200:
        return
    line = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "user": state["asker"].user,
        "method": scope["method"],
        "path": scope["path"][:100],
        "status": state["status"],
        "ms": round(seconds * 1000),
    }
    sys.stderr.write(f"{json.dumps(line)}\n")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
