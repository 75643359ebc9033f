"""Jinja's sandbox, narrowed to plain data."""

import html
import json
import math
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from functools import partial, wraps
from itertools import islice
from typing import Any

from jinja2 import StrictUndefined, Undefined
from jinja2.filters import do_float, do_int
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment

from common.errors import FrontdeskError
from common.names import unknown

_FILTERS = (
    *("abs", "batch", "capitalize", "count", "dictsort", "first", "format", "groupby"),
    *("indent", "items", "join", "last", "length", "list", "lower", "map", "max", "min"),
    *("reject", "rejectattr", "replace", "reverse", "round", "select", "selectattr", "sort"),
    *("string", "sum", "title", "trim", "truncate", "unique", "upper", "wordcount"),
)
_METHODS: dict[type, tuple[str, ...]] = {
    dict: ("get", "items", "keys", "values"),
    str: (
        *("capitalize", "count", "endswith", "find", "isdigit", "join", "lower", "lstrip"),
        *("replace", "rstrip", "split", "splitlines", "startswith", "strip", "title", "upper"),
    ),
}


class SkippedError(FrontdeskError):
    """A template needs an output of a step that was skipped."""


class NoOutputs(dict[str, Any]):
    """The status and error of a step with no outputs. A template can still use `default`."""

    def __init__(self, step: str, **known: Any) -> None:
        super().__init__(known)
        self.step = step


class _Method(StrictUndefined):
    """A method is undefined unless it is called, so a missing field `items` is not misread."""

    __slots__ = ("bound",)
    bound: Callable[..., Any]


class _Sandbox(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, LoopContext | tuple):
            return super().getattr(obj, attribute)
        found = self.getitem(obj, attribute)
        if isinstance(found, Undefined) and attribute in _METHODS.get(type(obj), ()):
            found = _Method(_missing_field(obj, attribute))
            found.bound = partial(_strict(getattr(type(obj), attribute)), obj)
        return found

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Undefined):
            return obj
        try:
            return obj[str(argument) if isinstance(obj, dict) and argument not in obj else argument]
        except (TypeError, LookupError):
            if isinstance(obj, NoOutputs):
                needs = f"it needs '{obj.step}', which gave nothing"
                return StrictUndefined(needs, exc=SkippedError)  # type: ignore[arg-type]
            return StrictUndefined(_missing_field(obj, argument))

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(function, _Method):
            return function.bound(*args, **{k: v for k, v in kwargs.items() if k[0] != "_"})
        return super().call(context, function, *args, **kwargs)


def _missing_field(value: Any, field: Any) -> str:
    if isinstance(value, dict):
        return unknown("field", str(field)[:100], map(str, islice(value, 100)))
    what = {str: "text", list: "a shorter list", type(None): "nothing"}.get(type(value), "a value")
    return f"It reads '{field}' of {what}, which has no such field."


def _strict(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, changed to refuse undefined arguments and to return iterators as lists."""

    @wraps(function)
    def apply(*args: Any, **kwargs: Any) -> Any:
        for argument in (*args, *kwargs.values()):
            if isinstance(argument, Undefined):
                argument._fail_with_undefined_error()
        value = function(*args, **kwargs)
        is_lazy = isinstance(value, Iterator | ItemsView | KeysView | ValuesView)
        return list(value) if is_lazy else value

    return apply


def _default(value: Any, default_value: Any = "", boolean: bool = False) -> Any:
    """Like Jinja's filter, but null also counts as missing: an input that was left out is null."""
    missing = isinstance(value, Undefined) or value is None or (boolean and not value)
    return default_value if missing else value


def _number(convert: Callable[..., Any], value: Any, default: Any = None, **base: int) -> Any:
    """Jinja's `int` and `float`, which would make 0 of whatever they cannot read."""
    number = convert(value, None, **base)
    if number is None or (isinstance(number, float) and not math.isfinite(number)):
        number = default
    if number is None:
        raise FrontdeskError(f"{_to_json(value)[:60]} is not a number such as 1200 or 12.5.")
    return number


def _arithmetic(left: Any, sign: str, right: Any) -> Any:
    """Python would make '53' of '5' + '3', and '555' of '5' * 3."""
    texts = [side for side in (left, right) if isinstance(side, str)]
    if texts and all(do_float(text, None) is not None for text in texts):  # type: ignore[arg-type]
        raise FrontdeskError(
            f"{texts[0][:60]!r} is text. To count with it, add '| float', or give the input "
            "'type: number'. To join texts, write ~."
        )
    return left + right if sign == "+" else left * right


def _to_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2 if indent else None)


def _environment() -> _Sandbox:
    # Not optimized: Jinja would work constants out while it compiles, with no limit.
    environment = _Sandbox(
        undefined=StrictUndefined,
        optimized=False,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    own: dict[str, Any] = {
        "tojson": _to_json,
        "fromjson": json.loads,
        "escape": html.escape,
        "int": lambda value, default=None, base=10: _number(do_int, value, default, base=base),
        "float": partial(_number, do_float),
        "<arithmetic>": _arithmetic,
    }
    environment.globals = {"range": environment.globals["range"]}
    offered = {name: environment.filters[name] for name in _FILTERS} | own
    environment.filters = {name: _strict(function) for name, function in offered.items()}
    environment.filters["default"] = _default
    tests: dict[str, Any] = environment.tests
    del tests["filter"], tests["test"]
    for name in tests.keys() - {"defined", "undefined"}:
        tests[name] = _strict(tests[name])
    return environment


SANDBOX = _environment()
