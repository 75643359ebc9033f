"""The configured MCP servers, started on first need, with their tools translated into ours."""

import atexit
import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from common.errors import InputError, missing_extra
from common.names import unknown
from tools.definition import Described, Tool, ToolError, plain_name
from tools.mcp_client.settings import McpServer

if TYPE_CHECKING:
    from mcp.types import CallToolResult, ContentBlock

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


@dataclass(frozen=True)
class RemoteTool(Tool):
    """A tool whose arguments are given by a JSON Schema, not by a function's signature."""

    schema: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @property
    def parameters(self) -> dict[str, Any]:
        # OpenAI refuses an object without `properties`, which MCP allows.
        return {"type": "object", "properties": {}, **self.schema}

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        from jsonschema import Draft202012Validator, SchemaError
        from jsonschema.validators import validator_for
        from referencing import Registry
        from referencing.exceptions import Unresolvable

        schema, given = self.parameters, dict(arguments)
        kind = validator_for(schema, default=Draft202012Validator)
        try:
            kind.check_schema(schema)
            # With an empty registry, a `$ref` to another address is never fetched.
            errors = list(kind(schema, registry=Registry()).iter_errors(given))
        except (SchemaError, Unresolvable, RecursionError):
            return given  # Only the server can check against this schema.
        if errors:
            problems = (": ".join([*map(str, error.path), error.message]) for error in errors)
            raise ToolError(f"Bad arguments. {'; '.join(problems)}.")
        return given


def tool_name(server: str, tool: str) -> str:
    return plain_name(f"{server}__{tool}")


def result_value(result: "CallToolResult") -> Any:
    """The structured content, with any text that says more; or else the text."""
    texts = [_as_text(block) for block in result.content]
    data = result.structured_content
    if result.is_error:
        reason = "\n".join([*texts, json.dumps(data, ensure_ascii=False)] if data else texts)
        raise ToolError(reason or "The tool failed, and gave no reason.")
    if data is None:
        text = "\n".join(texts)
        return _parsed(text) if text.lstrip().startswith(("{", "[")) else text
    # Most servers repeat the data as text. A lone value or a list is wrapped as `result`.
    data = data if isinstance(data, dict) else {"result": data}
    lone = data.get("result")
    copies = [data, lone, *(lone if isinstance(lone, list) else ())]
    value = Described(data)
    value.words = "\n".join(t for t in texts if t not in copies and _parsed(t) not in copies)
    return value


def _parsed(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text


def _as_text(block: "ContentBlock") -> str:
    if block.type == "text":
        return block.text
    if block.type == "resource_link":
        return f"{block.name}: {block.uri}"
    if block.type == "resource":
        return getattr(block.resource, "text", f"[Binary data, not shown: {block.resource.uri}]")
    return f"[{block.mime_type}, not shown]"
