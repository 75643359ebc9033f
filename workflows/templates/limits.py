"""Bounds the time and the memory of one rendering.

Every value that a template builds is paid for from a budget. The few operations that can make
much from little are priced before they run.
"""

import re
import time
from collections.abc import Callable, Iterator, Sized
from contextvars import ContextVar
from typing import Any

from jinja2 import StrictUndefined

from common.errors import FrontdeskError

MAX_SECONDS = 2
MAX_CHARS = 30_000_000
MAX_BITS = 10_000
ITEM_CHARS = 20  # what one item of a list or a mapping costs, besides its text


class Budget:
    def __init__(self) -> None:
        self._left = MAX_CHARS
        self._deadline = time.thread_time() + MAX_SECONDS

    def expect(self, chars: float = 0) -> None:
        """Stop here if the time is up, or if so much more would be too much."""
        if chars > self._left:
            raise FrontdeskError(f"It builds over the limit of {MAX_CHARS:,} characters.")
        if time.thread_time() > self._deadline:
            raise FrontdeskError(f"It takes over the limit of {MAX_SECONDS} s.")

    def pay(self, value: Any) -> Any:
        """Charge for a value, and give it back. A lazy one comes back as a list."""
        if isinstance(value, Iterator):
            return [self.pay([item])[0] for item in value]
        self._left -= size(value)
        self.expect()
        return value


BUDGET: ContextVar[Budget] = ContextVar("budget")


def size(value: Any) -> int:
    """About how long a value is when written out. Counting stops at the limit."""
    total, waiting = 0, [value]
    while waiting and total <= MAX_CHARS:
        item = waiting.pop()
        if isinstance(item, str | StrictUndefined):
            total += len(item)  # an undefined name raises its error here
        elif isinstance(item, int):
            total += _bits(item.bit_length())
        elif isinstance(item, dict) and tuple in map(type, item):
            raise FrontdeskError("A key must be text or a number.")
        elif isinstance(item, list | tuple | dict):
            total += ITEM_CHARS * len(item)
            waiting += [*item, *item.values()] if isinstance(item, dict) else item
        elif not isinstance(item, float | None):
            raise FrontdeskError(f"It gives a {type(item).__name__}, which is not data.")
    return total


def price(operation: str, *args: Any, **kwargs: Any) -> float:
    """How much an operator, a filter, a test or a method may build from these arguments."""
    if operation in _PRICES:
        return _PRICES[operation](*args, **kwargs)
    spells_out = operation in _ITEM_BY_ITEM and isinstance(args[0], str)
    return ITEM_CHARS * len(args[0]) if spells_out else 0


def _bits(count: float) -> int:
    if count > MAX_BITS:
        raise FrontdeskError(f"It builds a number over the limit of {MAX_BITS * 3 // 10:,} digits.")
    return int(count) // 3


def _product(left: Any, right: Any) -> int:
    if isinstance(left, int):
        left, right = right, left
    return size(left) * right if isinstance(left, Sized) and isinstance(right, int) else 0


def _power(base: Any, exponent: Any) -> int:
    whole = isinstance(base, int) and isinstance(exponent, int)
    return _bits((base.bit_length() - 1) * exponent) if whole else 0


def _format(text: Any, *values: Any, **named: Any) -> int:
    if not isinstance(text, str):
        return 0
    if re.search(r"[%)][-#+ ]*+(\d{0,3}\.)?(\*|\d{4})", text):
        raise FrontdeskError("A width or a precision in a format is over the limit of 999.")
    return text.count("%") * (999 + size([values, named]))


def _replace(text: Any, old: Any, new: Any, count: Any = None) -> int:
    return str(text).count(str(old)) * size(new)


def _join(items: Any, d: Any = "", attribute: Any = None) -> int:
    # The filter takes the items first, and the method takes them second.
    return len(items) * size(d) + ITEM_CHARS * sum(len(v) for v in (items, d) if isinstance(v, str))


def _indent(text: str, width: Any = 4, first: Any = False, blank: Any = False) -> int:
    BUDGET.get().expect(_split(text))
    return (len(text.splitlines()) + 1) * (width if isinstance(width, int) else len(width))


def _split(text: str, sep: Any = None, maxsplit: Any = -1) -> int:
    return len(text) * 4


def _strip(text: Any, chars: Any = None) -> int:
    return size(text) * size(chars) // 100


_PRICES: dict[str, Callable[..., float]] = {
    "*": _product,
    "**": _power,
    **dict.fromkeys(["%", "format", "odd", "even", "divisibleby"], _format),
    **dict.fromkeys(["trim", "strip", "lstrip", "rstrip"], _strip),
    **dict.fromkeys(["split", "splitlines"], _split),
    "replace": _replace,
    "join": _join,
    "indent": _indent,
    "batch": lambda items, linecount, fill_with=None: ITEM_CHARS * (len(items) + linecount),
    "round": lambda number, precision=0, method="": precision**2,
    "sum": lambda items, attribute=None: 0,  # with a list to start from, it would be quadratic
}
_ITEM_BY_ITEM = {"groupby", "list", "max", "min", "reject", "sort", "title", "unique", "wordcount"}
