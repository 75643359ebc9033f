"""The one path that every tool call takes: validate, approve, run under a time-out, cap."""

import inspect
import json
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, wait
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, TypeVar

from common.errors import FrontdeskError
from common.names import unknown
from tools.definition import Described, Tool, ToolError

T = TypeVar("T")

MAX_RESULT_CHARS = 20_000

Approve = Callable[[str, Mapping[str, Any]], bool]
"""Asks a person whether the named tool may run with these arguments."""


@dataclass(frozen=True)
class ToolCall:
    """A finished call. `result` is text for a model; `value` is what the function returned."""

    name: str
    arguments: Mapping[str, Any]
    result: str
    value: Any = None
    ok: bool = True

    @property
    def cut(self) -> bool:
        return len(self.result) > MAX_RESULT_CHARS


def call_tool(
    tools: Iterable[Tool],
    name: str,
    arguments: str | Mapping[str, Any],
    approve: Approve | None = None,
) -> ToolCall:
    """Call a tool by name. A failure is a result too, so that a model can read it and recover."""
    known = {tool.name: tool for tool in tools}
    given: Mapping[str, Any] = {}
    try:
        given = _parse(arguments)
        if name not in known:
            raise ToolError(unknown("tool", name, known))
        tool = known[name]
        checked = tool.validate(given)
        if tool.side_effects and not (approve and approve(name, given)):
            raise ToolError(f"The user has not approved '{name}', so it did not run.")
        value, text = within(tool.timeout, lambda: _run(tool, checked))
    except FrontdeskError as error:
        return ToolCall(name, given, _cap(f"Error: {error}"), ok=False)
    return ToolCall(name, given, _cap(text), value)


def within(seconds: float, work: Callable[[], T]) -> T:
    """The result of `work`, or a `ToolError` after `seconds`. A late thread cannot be stopped."""
    if not wait([outcome := in_thread(work)], seconds).done:
        raise ToolError(f"Timed out after {seconds:g} s.")
    return outcome.result()


def in_thread(work: Callable[[], T]) -> Future[T]:
    """Start `work` in a thread that sees the caller's context variables.

    Unlike an executor's threads, it does not keep the program from exiting.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # noqa: BLE001 - raised again in the waiting thread
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
    return outcome


def _parse(arguments: str | Mapping[str, Any]) -> Mapping[str, Any]:
    try:
        parsed = json.loads(arguments.strip() or "{}") if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError) as error:
        raise ToolError(f"The arguments are not valid JSON: {error}.") from error
    if not isinstance(parsed, Mapping):
        raise ToolError("The arguments must be a JSON object.")
    return parsed


def _run(tool: Tool, arguments: Mapping[str, Any]) -> tuple[Any, str]:
    try:
        value = tool.function(**arguments)
        if inspect.iscoroutine(value):
            import asyncio

            value = asyncio.run(value)
        return value, _as_text(value)
    except FrontdeskError:
        raise
    except (Exception, SystemExit) as error:
        raise ToolError(f"{type(error).__name__}: {error}") from error


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    from pydantic_core import to_json

    data = to_json(value, fallback=str, bytes_mode="base64").decode()
    return f"{value.words}\n{data}".lstrip() if isinstance(value, Described) else data


def _cap(text: str) -> str:
    shown = text[:MAX_RESULT_CHARS].encode(errors="replace").decode()
    if len(text) <= MAX_RESULT_CHARS:
        return shown
    return f"{shown}\n[Cut: the first {MAX_RESULT_CHARS:,} of {len(text):,} characters.]"
