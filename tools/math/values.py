"""Numbers: exact fractions for as long as possible, and 1,000 digits of mpmath after that."""

import math
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal, Inexact
from fractions import Fraction
from functools import cache
from typing import Any

from tools.definition import ToolError

MAX_DIGITS = 100_000
MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))
PRECISION = 1_000
TRUSTED_BITS = 3_000  # about 900 of those digits; rounding errors stay in the rest
MODEST_BITS = 330  # about 10^100
SHOWN_DIGITS = 12

Value = Any
"""A `Fraction`, which is exact, or an mpmath number, which is not."""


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


def settle(value: Value) -> Value:
    """The short fraction that a result equals in every trusted digit, as sqrt(2)^2 equals 2."""
    if not checked(value):
        return Fraction(0)
    if abs(mp().mag(value)) > MODEST_BITS:
        return value
    short = as_fraction(value).limit_denominator(2**MODEST_BITS)
    return short if is_noise(value - approximate(short), value) else value


def is_noise(value: Value, beside: Value) -> bool:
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
