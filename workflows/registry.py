"""`@step_kind` and `@validator`: how kinds of step and validators are registered."""

import inspect
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints, is_typeddict, overload

from common.errors import InputError
from common.plugins import RUNNING, Plugins
from workflows.context import Resources

F = TypeVar("F", bound=Callable[..., Any])

DEFAULT_TIMEOUT = 300.0

ValidatorFunction = Callable[[Any], str | bool | None]

Check = Callable[[Mapping[str, Any], Resources], Iterable[tuple[str, str]]]
"""Given a step's arguments before the run, yields each faulty one's name and what is wrong.

An argument that depends on the run's data is a `Template`, or holds one.
"""


@dataclass(frozen=True)
class Kind:
    name: str
    function: Callable[..., Mapping[str, Any]]
    parameters: Mapping[str, Any] | None  # each argument's type; None if any name will do
    required: tuple[str, ...]
    outputs: tuple[str, ...] | None  # None if only the run can tell
    check: Check | None
    timeout: float
    secrets: bool


KINDS: dict[str, Kind] = {}
VALIDATORS: dict[str, ValidatorFunction] = {}


def kinds_of(plugins: Plugins | None) -> MutableMapping[str, Kind]:
    """A desk's own kinds, in front of those that are built in or that the program registered."""
    return ChainMap(plugins.registered["kinds"], KINDS) if plugins else KINDS


def validators_of(plugins: Plugins | None) -> MutableMapping[str, ValidatorFunction]:
    return ChainMap(plugins.registered["validators"], VALIDATORS) if plugins else VALIDATORS


@overload
def step_kind(function: F, /) -> F: ...
@overload
def step_kind(
    *,
    name: str = "",
    check: Check | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    secrets: bool = False,
) -> Callable[[F], F]: ...
def step_kind(
    function: F | None = None,
    /,
    *,
    name: str = "",
    check: Check | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    secrets: bool = False,
) -> F | Callable[[F], F]:
    """Make a kind of step of `function(context, argument: type, …) -> outputs`.

    If it returns a `TypedDict`, templates are checked against its keys before a run.
    With `secrets`, its arguments may read `{{ env.NAME }}`.
    """

    def register(function: F) -> F:
        key, kinds = (name or function.__name__).casefold(), kinds_of(RUNNING.get())
        if key in kinds and kinds[key].function.__module__ != function.__module__:
            raise InputError(f"There is a step kind '{key}' already. Choose another name.")
        hints = get_type_hints(function, include_extras=True)
        arguments = list(inspect.signature(function).parameters.values())[1:]
        named = [p for p in arguments if p.kind is not p.VAR_KEYWORD]
        parameters = {p.name: _without_none(hints.get(p.name, Any)) for p in named}
        returns = hints.get("return")
        kinds[key] = Kind(
            key,
            function,
            parameters if named == arguments else None,
            tuple(p.name for p in named if p.default is p.empty),
            tuple(returns.__annotations__) if returns and is_typeddict(returns) else None,
            check,
            timeout,
            secrets,
        )
        return function

    return register if function is None else register(function)


def validator(function: F) -> F:
    """Make a validator of `function(value)`. To reject, it returns the reason or False."""
    validators_of(RUNNING.get())[function.__name__.casefold()] = function
    return function


def file_of(function: Callable[..., Any]) -> Path:
    return Path(inspect.getfile(inspect.unwrap(function)))


def _without_none(hint: Any) -> Any:
    if get_origin(hint) in (Union, UnionType):
        return next(choice for choice in get_args(hint) if choice is not NoneType)
    return hint
