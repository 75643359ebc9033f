"""`@tool`: a typed function with a docstring becomes something a model can call."""

import hashlib
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, get_type_hints, overload

from common.errors import FrontdeskError, InputError
from common.lazy import lazy

if TYPE_CHECKING:
    from pydantic import BaseModel

DEFAULT_TIMEOUT = 30.0
MAX_NAME_CHARS = 64


class ToolError(FrontdeskError):
    """Raise this in a tool to tell the model, in plain words, why the call failed."""


class Described(dict[str, Any]):
    """A tool's data, with a text (`words`) that a model is shown before it."""

    words = ""


@dataclass(frozen=True)
class Example:
    """A whole exchange with a tool, for a model too small to use it from its description."""

    query: str
    arguments: Mapping[str, Any]
    result: str
    answer: str


@dataclass(frozen=True)
class Tool:
    """A function, and what a model and a user need to know about it. Still callable as it was."""

    function: Callable[..., Any]
    name: str
    description: str
    side_effects: bool = False
    timeout: float = DEFAULT_TIMEOUT
    examples: Sequence[Example] = field(default=(), kw_only=True, compare=False, repr=False)
    cue: str = field(default="", kw_only=True, compare=False, repr=False)  # a pattern, for `suits`

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def suits(self, query: str) -> bool:
        """Whether to offer it to a small model, which would misuse it in plain chat."""
        return bool(re.search(self.cue, query[-500:], re.IGNORECASE))

    @property
    def parameters(self) -> dict[str, Any]:
        """The arguments, as a JSON Schema."""
        return self._arguments.model_json_schema()

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        from pydantic import ValidationError

        try:
            checked = self._arguments.model_validate(arguments)
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ToolError(f"Bad arguments. {'; '.join(problems)}.") from error
        return {name: getattr(checked, f"{name}_") for name in self._signature}

    @property
    def _signature(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    @lazy
    def _arguments(self) -> "type[BaseModel]":
        from pydantic import ConfigDict, Field, create_model

        hints = get_type_hints(self.function, include_extras=True)
        # The underscore lets an argument be called `json` or `copy`, as pydantic's methods are.
        fields: dict[str, Any] = {
            f"{name}_": (hints[name], Field(... if p.default is p.empty else p.default, alias=name))
            for name, p in self._signature.items()
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        return create_model(self.name, __config__=config, **fields)


def plain_name(name: str) -> str:
    """A tool's name in the characters and length that services accept, and still unique."""
    allowed = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    if allowed == name and len(name) <= MAX_NAME_CHARS:
        return name
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
    return f"{allowed[: MAX_NAME_CHARS - len(digest) - 1]}_{digest}"


@overload
def tool(function: Callable[..., Any], /) -> Tool: ...
@overload
def tool(
    *,
    side_effects: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    examples: Sequence[Example] = (),
    cue: str = "",
) -> Callable[[Callable[..., Any]], Tool]: ...
def tool(
    function: Callable[..., Any] | None = None,
    /,
    *,
    side_effects: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    examples: Sequence[Example] = (),
    cue: str = "",
) -> Tool | Callable[[Callable[..., Any]], Tool]:
    """Make a tool of a function. One with `side_effects` runs only when the user approves."""

    def define(function: Callable[..., Any]) -> Tool:
        name, description = function.__name__, inspect.getdoc(function)
        if not description:
            raise InputError(
                f"Tool '{name}' needs a docstring: it tells the model when to call it."
            )
        for p in inspect.signature(function).parameters.values():
            named = p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
            if p.annotation is p.empty or not named:
                raise InputError(
                    f"Tool '{name}': write '{p}' with a name and a type, like 'x: str'."
                )
        return Tool(function, name, description, side_effects, timeout, examples=examples, cue=cue)

    return define if function is None else define(function)
