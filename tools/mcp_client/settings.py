"""How to reach one MCP server, and how far to trust it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Annotated

from common.errors import InputError
from common.schema import between
from tools.definition import DEFAULT_TIMEOUT


@dataclass(frozen=True)
class McpServer:
    """One entry of `mcp:` in the settings: a command to start, or an address to call."""

    command: str = ""
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    url: str = ""
    token_env: str = ""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    timeout: Annotated[float, between(0.1, 3600)] = DEFAULT_TIMEOUT
    auto_approve: tuple[str, ...] = ()
    """The tools that run unasked: names, patterns such as `read_*`, or `true` for all."""

    def __post_init__(self) -> None:
        if bool(self.command) == bool(self.url):
            raise InputError("An MCP server needs either 'command' or 'url'. Give one of them.")
        if self.url and not re.match(r"https?://[^/\s]", self.url, re.IGNORECASE):
            raise InputError("'url' must start with http:// or https://.")
        if self.url and (self.args or self.env):
            raise InputError("'args' and 'env' go with 'command', not with 'url'. Remove them.")
        if self.command and self.token_env:
            raise InputError("'token_env' goes with 'url'. Give a command its secrets in 'env'.")
        if self.command and self.headers:
            raise InputError("'headers' goes with 'url'. Give a command its secrets in 'env'.")

    def needs_approval(self, tool: str) -> bool:
        # The server's own read-only hints are ignored: only the user can vouch for it.
        return not any(
            allowed.casefold() in ("true", "yes", "all") or fnmatchcase(tool, allowed)
            for allowed in self.auto_approve
        )

    def environment(self) -> dict[str, str]:
        return {name: _filled_in(value) for name, value in self.env.items()}

    def request_headers(self) -> dict[str, str]:
        headers = {name: _filled_in(value).strip() for name, value in self.headers.items()}
        if self.token_env:
            headers["Authorization"] = f"Bearer {_variable(self.token_env).strip()}"
        for name, value in headers.items():
            # An HTTP library would refuse it too, but with the secret in its message.
            if not (value.isascii() and value.isprintable()):
                raise InputError(f"The header {name} must be one line of ASCII text. Set it again.")
        return headers


def _filled_in(text: str) -> str:
    """The text with each `${NAME}` replaced, so that secrets can stay out of the settings."""
    return re.sub(r"\$\{(\w+)\}", lambda match: _variable(match[1]), text)


def _variable(name: str) -> str:
    if not (value := os.environ.get(name, "")).strip():
        raise InputError(f"The environment variable {name} is not set. Set it and start again.")
    return value
