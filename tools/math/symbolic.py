"""Symbolic work. sympy is handed objects built from the parser's tree, and never text."""

import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy

from tools.definition import ToolError
from tools.math.operations import MAX_BITS, SHOWN_DIGITS, too_large
from tools.math.syntax import FUNCTIONS, Tree, fold, parse, parse_equations

Expr = Any

_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "I": sympy.I, "infinity": sympy.oo}
_DEFINITION = re.compile(r"\s*(?:y|[fgh]\(\w\))\s*=(?!=)")
_JOINED_CALL = re.compile(rf"[a-z]?({'|'.join(FUNCTIONS)})(\d*[xyztθ]|\d+)")

_SAME_NAME = (
    "sqrt exp ln log sin cos tan cot sec csc asin acos atan atan2 sinh cosh tanh asinh acosh "
    "atanh floor factorial"
)


def _power(base: Expr, exponent: Expr) -> Expr:
    if base.is_Rational and exponent.is_Rational:
        size = max(abs(base.p), base.q).bit_length() - 1
        if size * abs(exponent) > MAX_BITS:
            raise too_large()
    return base**exponent


_OPERATIONS: dict[str, Callable[..., Expr]] = {
    "+": operator.add,
    "-": operator.sub,
    "=": operator.sub,  # an equation is kept as the expression that must be zero
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "pow": _power,
    "negate": operator.neg,
    "percent": lambda x: x / 100,
    "radians": sympy.rad,
    "degrees": sympy.deg,
    "cbrt": lambda x: sympy.real_root(x, 3) if x.is_number else sympy.cbrt(x),
    "root": lambda x, n: sympy.real_root(x, n) if x.is_number else sympy.root(x, n),
    "log10": lambda x: sympy.log(x, 10),
    "log2": lambda x: sympy.log(x, 2),
    "abs": sympy.Abs,
    "ceil": sympy.ceiling,
    "comb": sympy.binomial,
    "min": sympy.Min,
    "max": sympy.Max,
    **{name: getattr(sympy, name) for name in _SAME_NAME.split()},
}


def work(*request: Any) -> str:
    """The result for the arguments of the `algebra` tool. Any failure is a `ToolError`."""
    try:
        return _result(*request)
    except ToolError:
        raise
    except Exception as error:  # sympy gives up in many ways
        name = type(error).__name__
        raise ToolError(f"Cannot work this out ({name}). Try a simpler form.") from error


def _result(
    operation: str, text: str, variable: str | None, lower: str | None, upper: str | None
) -> str:
    if operation != "solve" and (definition := _DEFINITION.match(text)):
        text = text[definition.end() :]
    expressions = [_build(tree) for tree in parse_equations(text)]
    chosen = [_build(tree) for tree in parse_equations(variable)] if variable else []
    if not all(symbol.is_Symbol for symbol in chosen):
        raise ToolError("`variable` must be a name such as x, or several with commas between.")
    present = sorted(set().union(*(each.free_symbols for each in expressions)), key=str)
    _refuse_joined_names([str(symbol) for symbol in present + chosen], operation)
    if (lower or upper) and not (lower and upper and operation == "integrate"):
        raise ToolError("`lower` and `upper` go together, and only with integrate.")
    if operation == "solve":
        return _solve(expressions, chosen or present)
    if len(expressions) > 1 or "=" in text.rstrip("= "):
        raise ToolError(f"{operation} takes one expression, with no '='.")
    if operation in ("simplify", "expand", "factor"):
        return _show(getattr(sympy, operation)(expressions[0]))
    symbols = chosen or present or [_leaf("x")]
    if len(symbols) > 1:
        raise ToolError(f"Name one `variable`: {' or '.join(map(str, symbols))}.")
    if operation == "differentiate":
        return _show(sympy.diff(expressions[0], symbols[0]))
    return _integrate(expressions[0], symbols[0], [_build(parse(b)) for b in (lower, upper) if b])


def _build(tree: Tree) -> Expr:
    def apply(operation: str, operands: list[Expr]) -> Expr:
        if operation not in _OPERATIONS:
            raise ToolError(f"algebra does not know {operation}. Use calc for that.")
        return _defined(_OPERATIONS[operation](*operands))

    return fold(tree, _leaf, apply)


def _leaf(leaf: Fraction | str) -> Expr:
    if isinstance(leaf, Fraction):
        return sympy.Rational(leaf.numerator, leaf.denominator)
    return _CONSTANTS.get(leaf, sympy.Symbol(leaf, real=True))


def _defined(value: Expr) -> Expr:
    if value.has(sympy.zoo, sympy.nan):
        raise ToolError("The result is undefined, as after a division by zero.")
    return value


def _refuse_joined_names(names: list[str], operation: str) -> None:
    """The name cosx, or xy beside x, is almost surely a formula, and would count as a constant."""
    for name in names:
        if (call := _JOINED_CALL.fullmatch(name)) and (name, operation) != ("cost", "solve"):
            raise ToolError(f"'{name}' is ambiguous. Write {call[1]}({call[2]}), or another name.")
        if 1 < len(name) <= 3 and name.isalpha() and set(name) & set(names):
            raise ToolError(f"'{name}' is ambiguous. Write {'*'.join(name)}, or use a longer name.")


def _solve(equations: list[Expr], symbols: list[Expr]) -> str:
    if all(sympy.simplify(equation) == 0 for equation in equations):
        return "Always true, wherever it is defined."
    if len(equations) == 1 and len(symbols) > 1:
        raise ToolError(f"Name one `variable` to solve for: {' or '.join(map(str, symbols))}.")
    if len(equations) > len(symbols):
        symbols = sorted(set().union(*(each.free_symbols for each in equations)), key=str)
    first = equations[0]
    has_one_unknown = len(equations) == len(symbols) == 1 and first.free_symbols == {*symbols}
    if has_one_unknown and first.is_polynomial():
        return _roots(first, symbols[0])
    solutions = sympy.solve(equations, symbols, dict=True) if symbols else []
    lines = [", ".join(_equals(*pair) for pair in each.items()) for each in solutions]
    if not lines:
        return "No real solution was found."
    if any(equation.has(sympy.sin, sympy.cos, sympy.tan, sympy.cot) for equation in equations):
        lines.append("There may be more solutions: trigonometric functions repeat.")
    return "\n".join(lines)


def _roots(polynomial: Expr, symbol: Expr) -> str:
    """Every root, real or not. Past the second degree, formulas are too long to be of use."""
    poly = sympy.Poly(polynomial, symbol)
    found = sympy.roots(poly, cubics=False, quartics=False)
    if sum(found.values()) < poly.degree():
        found = poly.sqf_part().nroots(SHOWN_DIGITS, maxsteps=500)
    ordered = sorted(found, key=lambda root: (not root.is_real, sympy.default_sort_key(root.n())))
    return "\n".join(_equals(symbol, root) for root in ordered) or "No solution."


def _integrate(integrand: Expr, symbol: Expr, bounds: list[Expr]) -> str:
    result = sympy.integrate(integrand, (symbol, *bounds))
    if not result.has(sympy.Integral):
        if bounds and result.has(sympy.oo, -sympy.oo, sympy.nan, sympy.AccumBounds):
            return "The integral does not converge."
        return _show(result) if bounds else f"{_show(result)} + C"
    if bounds and (estimate := result.evalf(SHOWN_DIGITS, strict=True)).is_Float:
        return f"≈ {estimate}"
    raise ToolError("No closed form was found for that integral.")


def _equals(symbol: Expr, value: Expr) -> str:
    return f"{symbol} {'≈' if value.has(sympy.Float) else '='} {_show(value)}"


def _show(value: Expr) -> str:
    text = str(_defined(value).xreplace({sympy.E: sympy.Symbol("e")}))
    text = text.replace("**", "^").replace("log(", "ln(")
    if value.is_number and value.is_real and not (value.is_Integer or value.is_Float):
        return f"{text} ≈ {float(value):.{SHOWN_DIGITS}g}"
    return text
