"""A synchronous connection to one server. The SDK is asynchronous, so it gets a thread."""

import asyncio
import logging
import os
import tempfile
import threading
from collections.abc import AsyncIterator
from concurrent.futures import CancelledError, Future
from contextlib import asynccontextmanager, suppress
from typing import Any, TextIO, cast

import anyio
import httpx2
from mcp import Client, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import (
    ConnectionClosedError,
    MCPError,
    RequestTimeoutError,
    SessionNotFoundError,
)

from common.errors import FrontdeskError
from common.proxies import client_for
from tools.definition import ToolError
from tools.mcp_client.settings import McpServer

_STDERR_TAIL_BYTES = 600

# Without a handler, the SDK prints a traceback for each line of a server's banner.
for _logger in ("mcp", "client"):
    logging.getLogger(_logger).addHandler(logging.NullHandler())


class Connection:
    """Starts connecting when it is made."""

    def __init__(self, name: str, server: McpServer) -> None:
        self.name = name
        self.server = server
        self.lost = False
        """It worked and then went away, so it is worth starting again."""
        self._ready: Future[Client] = Future()
        self._tools: list[types.Tool] = []
        self._tools_changed = False
        self._stderr = tempfile.TemporaryFile("a+b")  # noqa: SIM115 - closed in join()
        self._stray_output = False
        self._http_status = 0
        self._loop = asyncio.new_event_loop()
        self._stopping = asyncio.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def tools(self) -> list[types.Tool]:
        client = self._ready.result()
        if self._tools_changed and not self.lost:
            reading = asyncio.run_coroutine_threadsafe(self._read_tools(client), self._loop)
            try:
                reading.result(self.server.timeout)
            except (MCPError, CancelledError, TimeoutError, ValueError):  # the old list will do
                reading.cancel()
        return self._tools

    def call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        client = self._ready.result()
        if self.lost:
            raise ToolError(f"The MCP server '{self.name}' was stopped.")
        request = client.call_tool(tool, arguments, self.server.timeout)
        try:
            return asyncio.run_coroutine_threadsafe(request, self._loop).result()
        except (ConnectionClosedError, SessionNotFoundError, CancelledError) as error:
            self.lost = True
            self.stop()
            raise ToolError(
                f"The MCP server '{self.name}' went away during the call, which may have had its "
                f"effect. The next call will connect again.{self._clues()}"
            ) from error
        except MCPError as error:
            raise ToolError(
                f"The MCP server '{self.name}' failed. {self._explain(error)}"
            ) from error

    def stop(self) -> None:
        with suppress(RuntimeError):  # The loop has ended already.
            self._loop.call_soon_threadsafe(self._stopping.set)

    def join(self) -> None:
        """Wait until the server has gone. The SDK kills one that does not leave in 2 s."""
        self._thread.join()
        self._stderr.close()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            try:
                runner.run(self._until_stopped())
            except Exception as error:  # noqa: BLE001 - whatever a server does must not crash the desk
                self._fail(self._explain(error))
            self._fail("It was stopped while starting.")
            self.lost = self._ready.exception() is None

    async def _until_stopped(self) -> None:
        # Cancelled the anyio way, since asyncio's own would cut the SDK's clean-up short.
        async with anyio.create_task_group() as group:
            group.start_soon(self._connect)
            await self._stopping.wait()
            group.cancel_scope.cancel()

    async def _connect(self) -> None:
        def give_up() -> None:
            if not self._ready.done():
                self._fail(self._explain(TimeoutError()))
                self._stopping.set()

        self._loop.call_later(self.server.timeout, give_up)
        transport = self._http() if self.server.url else self._stdio()
        # We use no output schema, and a server's slip in one should not cost us its result.
        async with Client(
            transport, message_handler=self._on_message, validate_tool_results=False
        ) as client:
            await self._read_tools(client)
            self._ready.set_result(client)
            # Older servers announce a change unasked, and newer ones only to a listener.
            with suppress(MCPError, ListenNotSupportedError, SubscriptionLost, TimeoutError):
                if (offers := client.server_capabilities.tools) and offers.list_changed:
                    async with client.listen(tools_list_changed=True) as changes:
                        async for _ in changes:
                            self._tools_changed = True
            await anyio.sleep_forever()

    async def _read_tools(self, client: Client) -> None:
        self._tools_changed = False
        tools: dict[str, types.Tool] = {}
        cursors: list[str | None] = [None]
        while True:
            page = await client.list_tools(cursor=cursors[-1], cache_mode="bypass")
            tools |= {tool.name: tool for tool in page.tools}
            if not page.next_cursor or page.next_cursor in cursors:
                break
            cursors.append(page.next_cursor)
        self._tools = list(tools.values())

    def _stdio(self) -> Any:
        command, *args = map(os.path.expanduser, (self.server.command, *self.server.args))
        server = StdioServerParameters(command=command, args=args, env=self.server.environment())
        return stdio_client(server, cast(TextIO, self._stderr))  # It needs only fileno().

    @asynccontextmanager
    async def _http(self) -> AsyncIterator[Any]:
        async def note_status(response: httpx2.Response) -> None:
            if response.request.method == "POST":
                self._http_status = response.status_code

        async with (
            client_for(
                self.server.url,
                httpx2.AsyncClient,
                headers=self.server.request_headers(),
                timeout=None,
                event_hooks={"response": [note_status]},
            ) as http,
            streamable_http_client(
                self.server.url, http_client=http, keep_open_on_network_error=True
            ) as streams,
        ):
            yield streams

    async def _on_message(self, message: object) -> None:
        self._stray_output |= isinstance(message, Exception)
        self._tools_changed |= isinstance(message, types.ToolListChangedNotification)

    def _fail(self, reason: str) -> None:
        if not self._ready.done():
            message = f"The MCP server '{self.name}' is not available. {reason}"
            self._ready.set_exception(FrontdeskError(message))

    def _explain(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        return self._cause(error) + self._clues()

    def _cause(self, error: BaseException) -> str:
        match error:
            case FrontdeskError():
                return str(error)
            case TimeoutError() | RequestTimeoutError():
                return f"It gave no answer in {self.server.timeout:g} s. Try a longer 'timeout'."
            case OSError() if self.server.command:
                return (
                    f"Cannot run '{self.server.command}': {error.strerror}. Check that 'command' "
                    "names an installed program, with its arguments apart in 'args'."
                )
            case ConnectionClosedError() if self.server.command:
                return "It exited. Check its 'command' and 'args'."
            case ConnectionClosedError():
                return "The connection failed. Check its 'url', and that it is running."
            case _ if self._http_status in (401, 403):
                key = "headers" if self.server.headers else "token_env"
                return f"It refused access (HTTP {self._http_status}). Check its '{key}'."
            case _ if self._http_status >= 300:
                return f"It answered HTTP {self._http_status}: {error}. Check its 'url'."
        return str(error) or type(error).__name__

    def _clues(self) -> str:
        """What the server printed that may explain a failure."""
        clues = " It printed text that is not MCP among its messages." * self._stray_output
        with suppress(ValueError):  # The file is closed, and the server with it.
            log = self._stderr
            log.seek(max(0, log.seek(0, os.SEEK_END) - _STDERR_TAIL_BYTES))
            if tail := log.read().decode(errors="replace").strip():
                clues += f" Its last output:\n{tail}"
        return clues
