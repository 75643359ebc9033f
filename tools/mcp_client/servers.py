"""The configured servers: each is started on first need and stopped on exit."""

import atexit
import threading
from collections.abc import Mapping
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from common.errors import InputError, missing_extra, unknown
from tools.definition import Tool
from tools.mcp_client.remote_tool import RemoteTool, result_value, tool_name
from tools.mcp_client.settings import McpServer

if TYPE_CHECKING:
    from tools.mcp_client.connection import Connection

# The connection's own time-out should come first, since it also tells the server to stop.
_GRACE_SECONDS = 5


class McpServers:
    """Safe to use from any thread."""

    def __init__(self, servers: Mapping[str, McpServer]) -> None:
        self._servers = dict(servers)
        self._current: dict[str, Connection] = {}
        self._opened: list[Connection] = []
        self._lock = threading.Lock()

    @property
    def names(self) -> list[str]:
        return list(self._servers)

    def tools(self, name: str) -> list[Tool]:
        """A server's tools. One that could not start raises the same error again, at once."""
        if name not in self._servers:
            raise InputError(unknown("MCP server", name, self._servers))
        server = self._servers[name]
        return [
            RemoteTool(
                function=partial(self._call, name, offered.name),
                name=tool_name(name, offered.name),
                description=offered.description or offered.title or offered.name,
                side_effects=server.needs_approval(offered.name),
                timeout=server.timeout + _GRACE_SECONDS,
                schema=offered.input_schema,
            )
            for offered in self._connection(name).tools()
        ]

    def close(self) -> None:
        """Stop every server, those still starting too, and forget their failures."""
        with self._lock:
            self._current.clear()
            for connection in self._opened:
                connection.stop()
            for connection in self._opened:
                connection.join()
            # Only now: if Ctrl-C cuts the wait short, it is taken up again on exit.
            self._opened.clear()
            atexit.unregister(self.close)

    def _call(self, server: str, tool: str, /, **arguments: Any) -> Any:
        return result_value(self._connection(server).call(tool, arguments))

    def _connection(self, name: str) -> "Connection":
        if find_spec("mcp") is None:
            raise missing_extra(f"The MCP server '{name}'", "mcp")
        from tools.mcp_client.connection import Connection

        with self._lock:
            if not self._opened:
                atexit.register(self.close)
            if name not in self._current or self._current[name].lost:
                self._current[name] = Connection(name, self._servers[name])
                self._opened.append(self._current[name])
            return self._current[name]
