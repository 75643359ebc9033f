"""Numbers and what each operator does to them. Each checks its result's size beforehand.

Numbers are exact fractions for as long as possible, and 1,000 digits of mpmath after that.
"""

import math
import operator
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal, Inexact
from fractions import Fraction
from functools import cache, partial
from typing import Any

from tools.definition import ToolError

MAX_DIGITS = 100_000
MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))
PRECISION = 1_000
TRUSTED_BITS = 3_000  # about 900 of those digits; rounding errors stay in the rest
MAX_SNAP_BITS = 330  # about 10^100; past that, too few trusted digits are left to `snap` a result
SHOWN_DIGITS = 12

Value = Any
"""A `Fraction`, which is exact, or an mpmath number, which is not."""

MAX_MODULAR_BITS = 4_096
HALF = Fraction(1, 2)

_INVERSE_AND_HYPERBOLIC = "asin acos atan atan2 sinh cosh tanh asinh acosh atanh"


@cache
def mp() -> Any:
    """An mpmath context of our own, so that no other user of mpmath sees our precision."""
    import mpmath

    context = mpmath.mp.clone()
    context.dps = PRECISION
    return context


def too_large() -> ToolError:
    return ToolError(f"The result is too large: it needs over {MAX_DIGITS:,} digits.")


def is_exact(*values: Value) -> bool:
    return all(isinstance(value, Fraction) for value in values)


def approximate(value: Value) -> Value:
    return mp().mpf(value.numerator) / value.denominator if is_exact(value) else value


def as_fraction(value: Value) -> Fraction:
    if isinstance(value, Fraction):
        return value
    mantissa, exponent = value.man_exp
    size: Fraction = abs(int(mantissa)) * Fraction(2) ** int(exponent)
    return -size if value < 0 else size


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def checked(value: Value) -> Value:
    """The value, if it is a real number within the limit of size."""
    if not is_exact(value) and not (isinstance(value, mp().mpf) and mp().isfinite(value)):
        raise ToolError("The result is undefined, or not a real number.")
    if value and (bits(value) if is_exact(value) else abs(mp().mag(value))) > MAX_BITS:
        raise too_large()
    return value


def snap(value: Value) -> Value:
    """The short fraction that a result equals in every trusted digit, as sqrt(2)^2 equals 2."""
    if not checked(value):
        return Fraction(0)
    if abs(mp().mag(value)) > MAX_SNAP_BITS:
        return value
    short = as_fraction(value).limit_denominator(2**MAX_SNAP_BITS)
    return short if is_rounding_error(value - approximate(short), value) else value


def is_rounding_error(value: Value, beside: Value) -> bool:
    """Whether a value is no more than the rounding error in another."""
    return bool(abs(value) <= mp().ldexp(abs(beside), -TRUSTED_BITS))


def show(value: Value) -> str:
    """In full if it is exact and of a readable length, and otherwise rounded after a ≈."""
    fraction = as_fraction(value)
    top, bottom = Decimal(fraction.numerator), Decimal(fraction.denominator)
    if is_exact(value):
        if bottom == 1 and top.adjusted() < 4_000:
            return str(top)
        text, rounded = _decimal(top, bottom, 60)
        if not rounded:
            return text
    # A large amount keeps its whole part and its cents.
    whole_digits = top.adjusted() - bottom.adjusted() + 1
    digits = max(SHOWN_DIGITS, whole_digits + 3) if whole_digits < 30 else SHOWN_DIGITS
    text = f"≈ {_decimal(top, bottom, digits)[0]}"
    return f"{fraction} {text}" if is_exact(value) and bits(fraction) <= 100 else text


def _decimal(top: Decimal, bottom: Decimal, digits: int) -> tuple[str, bool]:
    """The quotient as text, and whether it had to be rounded."""
    context = Context(digits, ROUND_HALF_UP, MIN_EMIN, MAX_EMAX, flags=[], traps=[])
    quotient = context.normalize(context.divide(top, bottom))
    style = "f" if -20 < quotient.adjusted() < digits else "e"
    return format(quotient, style), context.flags[Inexact]


def _imprecise() -> ToolError:
    return ToolError("That needs more digits of precision than the calculator keeps.")


def _arithmetic(operation: Callable[[Value, Value], Value], a: Value, b: Value) -> Value:
    if is_exact(a, b):
        return operation(a, b)
    result = operation(approximate(a), approximate(b))
    # With one exact side the result is as irrational as the other, however round it looks.
    return result if result and (is_exact(a) or is_exact(b)) else snap(result)


multiply = partial(_arithmetic, operator.mul)
divide = partial(_arithmetic, operator.truediv)


def add(a: Value, b: Value) -> Value:
    if is_exact(a, b) or not is_rounding_error(approximate(a) + approximate(b), approximate(a)):
        return _arithmetic(operator.add, a, b)
    if is_exact(a) or is_exact(b) or mp().mag(a) > MAX_SNAP_BITS:
        raise _imprecise()
    return Fraction(0)


def power(base: Value, exponent: Value) -> Value:
    if not base:
        if exponent < 0:
            raise ZeroDivisionError
        return Fraction(0 if exponent else 1)
    if is_exact(exponent) and base < 0 and exponent.denominator % 2:
        return power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    if base < 0:
        raise ToolError("An even root of a negative number is not a real number.")
    if is_exact(base, exponent) and (exact := _exact_power(base, exponent)):
        return exact
    logarithm = mp().log1p(approximate(base - 1)) if HALF < as_fraction(base) < 2 else _ln(base)
    growth = logarithm * approximate(exponent)
    if abs(growth) > MAX_BITS:
        raise too_large()
    return mp().exp(growth) if is_exact(base, exponent) else snap(mp().exp(growth))


def _exact_power(base: Fraction, exponent: Fraction) -> Fraction | None:
    """None if the power is irrational, or too long to keep as a fraction."""
    top, bottom = (_whole_root(part, exponent.denominator) for part in base.as_integer_ratio())
    if not top or not bottom:
        return None
    if abs(exponent.numerator) * Fraction(math.log2(max(top, bottom))) > MAX_BITS - 1:
        return None
    return Fraction(top, bottom) ** exponent.numerator if top != bottom else Fraction(1)


def _whole_root(number: int, degree: int) -> int | None:
    if degree == 1 or number == 1:
        return number
    if degree == 2:
        root = math.isqrt(number)
    elif degree < number.bit_length() < degree * TRUSTED_BITS:
        root = int(mp().nint(mp().exp(mp().ln(number) / degree)))
    else:
        return None
    return root if root**degree == number else None


def _pow(base: Value, exponent: Value, modulus: Value = None) -> Value:
    if modulus is None:
        return power(base, exponent)
    numbers = _whole("pow with a modulus", base, exponent, modulus)
    if max(number.bit_length() for number in numbers) > MAX_MODULAR_BITS:
        raise ToolError(f"pow with a modulus takes numbers of up to {MAX_MODULAR_BITS:,} bits.")
    try:
        return Fraction(pow(numbers[0], numbers[1], numbers[2]))
    except ValueError as error:
        raise ToolError(f"The result is undefined: {error}.") from error


def _ln(value: Value) -> Value:
    if value <= 0:
        raise ToolError("A logarithm needs a number above zero.")
    return mp().ln(approximate(value))


def _log(value: Value, base: Value = None) -> Value:
    if value != 1 and is_rounding_error(_ln(value), 1):
        raise _imprecise()
    return snap(_ln(value) if base is None else _ln(value) / _ln(base))


def _transcendental(name: str, *values: Value) -> Value:
    if name in ("sinh", "cosh", "tanh") and abs(values[0]) > MAX_BITS:
        raise too_large()
    result = checked(getattr(mp(), name)(*map(approximate, values)))
    # At a fraction other than 0 these functions are irrational, unless they give 0.
    return result if result and all(values) and is_exact(*values) else snap(result)


def _sine_or_cosine(name: str, angle: Value) -> Value:
    if abs(angle) > 2**MAX_SNAP_BITS:
        raise _imprecise()
    result = _transcendental(name, angle)
    return Fraction(0) if is_rounding_error(approximate(result), approximate(angle)) else result


sin = partial(_sine_or_cosine, "sin")
cos = partial(_sine_or_cosine, "cos")


def _ratio(top: Value, bottom: Value) -> Value:
    if not bottom:
        raise ToolError("The function is undefined at that angle.")
    return divide(top, bottom)


def floor(value: Value) -> Fraction:
    fraction = as_fraction(value)
    if not is_exact(value) and is_rounding_error(approximate(fraction - round(fraction)), value):
        raise _imprecise()
    return Fraction(math.floor(fraction))


def _round(value: Value, places: Value = Fraction(0)) -> Value:
    """Halves go away from zero, as in school and in spreadsheets."""
    if abs(digits := _whole("round", places)[0]) > MAX_DIGITS:
        raise too_large()
    scale = Fraction(10) ** digits
    return floor(add(multiply(abs(value), scale), HALF)) / scale * (-1 if value < 0 else 1)


def _whole(name: str, *values: Value) -> list[int]:
    if not all(is_exact(value) and value.denominator == 1 for value in values):
        raise ToolError(f"{name} needs whole numbers.")
    return [value.numerator for value in values]


def _count(name: str, *values: Value) -> Fraction:
    """factorial(n), perm(n, k) or comb(n, k): each multiplies some factors of up to n."""
    numbers = _whole(name, *values)
    if min(numbers) < 0:
        raise ToolError(f"{name} needs numbers that are not negative.")
    n, k = numbers[0], numbers[-1]
    factors = min(k, n - k) if name == "comb" else k
    if k > n or not factors:
        return Fraction(k <= n)
    least_bits = math.log2(n) - (math.log2(factors) if name == "comb" else math.log2(math.e))
    if factors > MAX_BITS or factors * least_bits > MAX_BITS:
        raise too_large()
    return Fraction(math.comb(n, k) if name == "comb" else math.perm(n, k))


def _lcm(a: Value, b: Value) -> Value:
    if sum(bits(Fraction(number)) for number in _whole("lcm", a, b)) > MAX_BITS:
        raise too_large()
    return Fraction(math.lcm(a.numerator, b.numerator))


def _median(*values: Value) -> Value:
    ordered = sorted(values, key=as_fraction)
    return add(ordered[len(values) // 2], ordered[(len(values) - 1) // 2]) / 2


PAIRWISE: dict[str, Callable[[Value, Value], Value]] = {
    "+": add,
    "-": lambda a, b: add(a, -b),
    "*": multiply,
    "/": divide,
    "//": lambda a, b: floor(divide(a, b)),
    "^": power,
    "mod": lambda a, b: add(a, -multiply(b, floor(divide(a, b)))),
    "root": lambda a, b: power(a, divide(Fraction(1), b)),
    "sum": add,
    "mean": add,  # divided afterwards
    "min": partial(min, key=as_fraction),
    "max": partial(max, key=as_fraction),
    "gcd": lambda a, b: Fraction(math.gcd(*_whole("gcd", a, b))),
    "lcm": _lcm,
    "hypot": lambda a, b: power(add(multiply(a, a), multiply(b, b)), HALF),
}
"""These take their operands two at a time, from the left."""
OTHERS: dict[str, Callable[..., Value]] = {
    "negate": operator.neg,
    "percent": lambda x: x / 100,
    "abs": abs,
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "trunc": lambda x: floor(x) if x >= 0 else -floor(-x),
    "round": _round,
    "pow": _pow,
    "sqrt": lambda x: power(x, HALF),
    "cbrt": lambda x: power(x, Fraction(1, 3)),
    "isqrt": lambda x: Fraction(math.isqrt(int(floor(x)))) if x >= 0 else power(x, HALF),
    "exp": lambda x: power(+mp().e, x),
    "ln": _log,
    "log": _log,
    "log10": lambda x: _log(x, Fraction(10)),
    "log2": lambda x: _log(x, Fraction(2)),
    "sin": sin,
    "cos": cos,
    "tan": lambda x: _ratio(sin(x), cos(x)),
    "cot": lambda x: _ratio(cos(x), sin(x)),
    "sec": lambda x: _ratio(Fraction(1), cos(x)),
    "csc": lambda x: _ratio(Fraction(1), sin(x)),
    "radians": lambda x: multiply(x, mp().pi / 180),
    "degrees": lambda x: divide(x, mp().pi / 180),
    "median": _median,
    **{name: partial(_count, name) for name in ("factorial", "comb", "perm")},
    **{name: partial(_transcendental, name) for name in _INVERSE_AND_HYPERBOLIC.split()},
}
