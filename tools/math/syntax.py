"""Tokenizes and parses a formula. What could be read in two ways is refused, not guessed."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import TypeVar

from common.names import unknown
from tools.definition import ToolError

T = TypeVar("T")

MAX_LENGTH = 10_000
MAX_DEPTH = 50

_SUPERSCRIPTS = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
_SUBSCRIPTS = re.compile("[₀-₉]+")
_FRACTION_SIGNS = re.compile(r"(?:(?<![\d.,])(\d+) ?)?([¼-¾⅐-⅞])")
_FRACTION_AS_DIVISOR = re.compile(r"÷ ?(\d+/\d+)(?![\d.,^e])")  # 3/4 ÷ 1/2 is 1.5
_SYMBOLS = str.maketrans(
    dict.fromkeys("×✕✖·⋅∗", "*")
    | dict.fromkeys("÷∕⁄➗", "/")
    | dict.fromkeys("−–➖", "-")
    | dict.fromkeys("$€£¥\ufe0f\u200b\ufeff", "")
    | {"➕": "+", "【": "[", "】": "]", "π": " pi ", "∞": " infinity "}
)
_ALIASES = {
    "**": "^",
    "arccos": "acos",
    "arcsin": "asin",
    "arctan": "atan",
    "average": "mean",
    "avg": "mean",
    "binomial": "comb",
    "ceiling": "ceil",
    "deg": "°",
    "fabs": "abs",
    "inf": "infinity",
    "int": "trunc",
    "lg": "log10",
    "ncr": "comb",
    "npr": "perm",
    "oo": "infinity",
    "power": "pow",
    "==": "=",
}
_TOKEN = re.compile(
    r"""
      0x[0-9a-f]+ | 0b[01]+ | 0o[0-7]+
    | (?: [1-9]\d{0,2} (?:,\d{3})+ (?![\d_]) (?:\.\d*)? | \d+ (?:_\d+)* (?:\.\d*)? | \.\d+ )
      (?:e[-+]?\d+)?
    | [a-zα-ω] [a-z0-9_]*
    | \*\* | // | ==
    | (?<=\s) % (?=\s+-\S)          # 7 % -2 is a remainder, 7% - 2 is not
      (?P<remainder>)
    | (?<=\S) % (?=\s+[\d.(]|\()    # 15% 80 could be either
      (?P<unclear>)
    | [-+*/^%!°√∛()\[\]{},;=]
    | (?P<stray>\S)
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_POINT_OR_THOUSANDS = r"(?<![\d.,])([1-9]\d{0,2}\.\d{3})(?![.,]?\d)"
# Money has two decimals. Where the point is the decimal sign, a third is never a zero.
_UNCLEAR_AMOUNT = re.compile(
    rf"(?:€|\beur) ?{_POINT_OR_THOUSANDS}|{_POINT_OR_THOUSANDS} ?(?:€|eur|欧元)"
    rf"|[$£¥] ?{_POINT_OR_THOUSANDS}(?<=0)",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"""(?<![\w.,/-]) (?:
      (?:19|20)\d\d ([-/]) (?:0?\d|1[0-2]) \1 [0-3]?\d
    | [0-3]?\d ([-/]) [0-3]?\d \2 (?:19|20)\d\d
    ) (?![\d.])""",
    re.VERBOSE,
)

_ONE_ARGUMENT = (
    "sqrt cbrt isqrt exp ln log10 log2 sin cos tan cot sec csc asin acos atan sinh cosh tanh "
    "asinh acosh atanh degrees radians abs floor ceil trunc factorial"
)
FUNCTIONS: dict[str, tuple[int, float]] = {
    **dict.fromkeys(_ONE_ARGUMENT.split(), (1, 1)),
    **dict.fromkeys(["log", "round"], (1, 2)),
    **dict.fromkeys(["root", "mod", "comb", "perm", "atan2"], (2, 2)),
    "pow": (2, 3),
    **dict.fromkeys(["min", "max", "sum", "mean", "median", "gcd", "lcm", "hypot"], (2, math.inf)),
}
"""The fewest and the most arguments that each function takes."""

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_ROOTS = {"√": "sqrt", "∛": "cbrt"}
_POSTFIX = {"!": "factorial", "%": "percent", "°": "radians"}
_PRODUCTS = {"*": "*", "of": "*", "/": "/", "//": "//", "%": "mod", "mod": "mod"}


def unclear_amount(text: str) -> str | None:
    """A question, if the text has an amount such as €2.500, which half of Europe reads as 2500."""
    if not (found := _UNCLEAR_AMOUNT.search(text)):
        return None
    amount = found[1] or found[2] or found[3]
    return (
        f"Is the point in {amount} a thousands separator or a decimal point? Write "
        f"{amount.replace('.', '')}, or {float(amount):g} with no currency."
    )


def normalise(text: str) -> str:
    """The same formula in plain symbols. NFKC comes last, because it would turn 2² into 22."""
    fold = partial(unicodedata.normalize, "NFKC")
    text = _SUPERSCRIPTS.sub(lambda found: f"^({fold(found[0])})", text)
    text = _SUBSCRIPTS.sub(lambda found: f"_{fold(found[0])}", text)
    text = _FRACTION_SIGNS.sub(lambda found: f"({found[1] or 0}+{fold(found[2])})", text)
    text = _FRACTION_AS_DIVISOR.sub(r"÷ (\1)", fold(text))
    return text.translate(_SYMBOLS).strip()


def tokenise(text: str) -> list[str]:
    """A number that may hold thousands commas stays one token, for the parser to judge."""
    if len(text) > MAX_LENGTH:
        raise ToolError(f"The expression is over the limit of {MAX_LENGTH:,} characters. Split it.")
    if question := unclear_amount(text):
        raise ToolError(question)
    text = re.sub(r"\b(?:math|np|numpy|sympy)\.", "", normalise(text))
    if date := _DATE.search(text):
        raise ToolError(
            f"{date[0]} looks like a date: use the dates tool. For arithmetic, put spaces "
            "around the signs."
        )
    if re.search(r" / \d+/\d", text):
        raise ToolError("A form like a / b/c is ambiguous. Write a/(b/c) or (a/b)/c.")
    tokens = []
    for found in _TOKEN.finditer(text):
        if found.lastgroup == "stray":
            raise ToolError(f"Cannot read {found[0]!r}. Use numbers, operators and functions only.")
        if found.lastgroup == "unclear":
            raise ToolError("That % is ambiguous. Write 15% * 80 for a share, or 15 mod 4.")
        # One letter keeps its case, because r and R may be two variables.
        token = found[0].lower() if len(found[0]) > 1 else found[0]
        tokens.append("mod" if found.lastgroup == "remainder" else _ALIASES.get(token, token))
    return tokens


def is_number(token: str) -> bool:
    return token[:1].isdigit() or token.startswith(".")


def number(token: str) -> Fraction:
    if token[:2] in ("0x", "0b", "0o"):
        return Fraction(int(token, 0))
    if len(token.partition("e")[2].lstrip("+-0")) > 5:
        raise ToolError("A number's exponent is over the limit of 99,999.")
    return Fraction(Decimal(token.replace(",", "")))


@dataclass(frozen=True, eq=False)
class Node:
    """An operator or a function, with what it applies to."""

    operation: str
    operands: tuple["Tree", ...]


Tree = Fraction | str | Node
"""A number, a name, or an operation on smaller trees."""


def parse(text: str) -> Tree:
    """One expression. It may end in `=` or `= ?`."""
    parser = _Parser(tokenise(text.rstrip("=＝?？ \n")))
    tree = parser.sum()
    parser.expect("")
    return tree


def parse_equations(text: str) -> list[Tree]:
    """Expressions or equations, with a comma, a semicolon or a new line between them."""
    parser = _Parser(tokenise(re.sub(r"[,;]?[\r\n]+|\band\b", ";", text.strip())))
    trees = [parser.equation()]
    while parser.accept(",", ";") and parser.next:
        trees.append(parser.equation())
    parser.expect("")
    return trees


def walk(tree: Tree) -> list[Tree]:
    """Every part, operands before their operation. A long sum is too deep for recursion."""
    parts, waiting = [], [tree]
    while waiting:
        parts.append(part := waiting.pop())
        if isinstance(part, Node):
            waiting += part.operands
    return parts[::-1]


def fold(tree: Tree, leaf: Callable[[Fraction | str], T], apply: Callable[[str, list[T]], T]) -> T:
    """A tree's value, given the value of each leaf and of each operation."""
    values: list[T] = []
    for part in walk(tree):
        if isinstance(part, Node):
            count = len(part.operands)
            values[-count:] = [apply(part.operation, values[-count:])]
        else:
            values.append(leaf(part))
    return values[0]


class _Parser:
    """Recursive descent: one method for each level of precedence, the loosest first."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = [*tokens, "", ""]
        self.position = 0
        self.depth = 0

    @property
    def next(self) -> str:
        return self.tokens[self.position]

    def take(self) -> str:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, *tokens: str) -> str:
        return self.take() if self.next in tokens else ""

    def expect(self, token: str) -> None:
        if self.next != token:
            raise self.unexpected()
        self.take()

    def unexpected(self) -> ToolError:
        hints = {
            "": "The expression is incomplete. Check its brackets and its last operator.",
            ",": "A comma is out of place. Give one expression, and write decimals like 1.5.",
            "=": "Did not expect '='. Give one expression, not an equation.",
        }
        general = f"Did not expect '{self.next[:20]}'. Check the operators and the brackets."
        return ToolError(hints.get(self.next, general))

    def equation(self) -> Tree:
        left = self.sum()
        return Node("=", (left, self.sum())) if self.accept("=") else left

    def sum(self) -> Tree:
        tree = first = self.product()
        while sign := self.accept("+", "-"):
            term = self.product()
            # Pocket calculators make 80 + 15% into 92, and arithmetic into 80.15.
            if _is_percent(term) and not _is_percent(first) and first != 1:
                raise ToolError(
                    f"A number {sign} a percentage is ambiguous. "
                    f"Write it like 80 * (1 {sign} 15%), or like 80 {sign} 0.15."
                )
            tree = Node(sign, (tree, term))
        return tree

    def product(self) -> Tree:
        tree, operation = self.signed(), ""
        while self.next in _PRODUCTS or _starts_operand(self.next):
            if self.next in _PRODUCTS:
                operation = _PRODUCTS[self.take()]
            elif is_number(self.next):
                raise ToolError(f"An operator is missing before {self.next[:20]}. Add one.")
            elif operation not in ("", "*"):
                raise ToolError("A form like a/b(c) is ambiguous. Write a/(b*c) or (a/b)*c.")
            else:
                operation = "*"
            tree = Node(operation, (tree, self.signed()))
        return tree

    def signed(self) -> Tree:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ToolError(f"The expression is nested over the limit of {MAX_DEPTH} levels.")
        if prefix := self.accept("+", "-", *_ROOTS):
            operand = self.signed()
            tree = operand if prefix == "+" else Node(_ROOTS.get(prefix, "negate"), (operand,))
        else:
            tree = self.power()
        self.depth -= 1
        return tree

    def power(self) -> Tree:
        tree = self.operand()
        is_remainder = self.next == "%" and _starts_operand(self.tokens[self.position + 1])
        if self.next in _POSTFIX and not is_remainder:
            tree = Node(_POSTFIX[self.take()], (tree,))
        return Node("^", (tree, self.signed())) if self.accept("^") else tree

    def operand(self) -> Tree:
        if bracket := self.accept(*_BRACKETS):
            tree = self.sum()
            self.expect(_BRACKETS[bracket])
            return tree
        if is_number(self.next):
            return number(self.take())
        if not self.next[:1].isalpha():
            raise self.unexpected()
        name = self.take()
        if name in FUNCTIONS:
            return self.call(name)
        if self.next == "(" and len(name) > 1 and name != "pi":
            raise ToolError(unknown("function", name[:40], FUNCTIONS))
        return name

    def call(self, name: str) -> Node:
        if not self.accept("("):
            raise ToolError(f"{name} needs brackets, as in {name}(x).")
        fewest, most = FUNCTIONS[name]
        end = self.scan()[1]
        # Models write max([1, 2]) as often as max(1, 2).
        if self.next == "[" and self.scan(1)[1] == end - 1:
            del self.tokens[end - 1], self.tokens[self.position]
        self.resolve_commas(name)
        arguments = [self.sum()]
        while self.accept(","):
            arguments.append(self.sum())
        self.expect(")")
        if not fewest <= len(arguments) <= most:
            bound = f"at least {fewest}" if len(arguments) < fewest else f"at most {most}"
            raise ToolError(f"{name} was given {len(arguments)} argument(s), and takes {bound}.")
        return Node(name, tuple(arguments))

    def scan(self, ahead: int = 0) -> tuple[list[int], int]:
        """Where the commas of the open bracket are, and where it closes."""
        commas: list[int] = []
        depth = 0
        for index in range(self.position + ahead, len(self.tokens)):
            token = self.tokens[index]
            depth += (token in _BRACKETS) - (token in _BRACKETS.values())
            if depth < 0:
                return commas, index
            if depth == 0 and "," in token:
                commas.append(index)
        raise ToolError("A bracket is not closed. Close it.")

    def resolve_commas(self, name: str) -> None:
        """Read 1,234 as one argument or as two, if only one of the readings fits the function."""
        fewest, most = FUNCTIONS[name]
        commas = self.scan()[0]
        numbers = {index: self.tokens[index] for index in commas if self.tokens[index] != ","}
        joined = 1 + len(commas) - len(numbers)
        apart = joined + sum(token.count(",") for token in numbers.values())
        if not numbers or apart > most or any(",0" in token for token in numbers.values()):
            return
        if joined >= fewest:
            raise ToolError(
                f"In {name}(…), {next(iter(numbers.values()))} could be one number or several. "
                "Drop thousands commas, and put a space after each comma between arguments."
            )
        for index in reversed(numbers):
            self.tokens[index : index + 1] = re.split("(,)", numbers[index])


def _starts_operand(token: str) -> bool:
    if token in _PRODUCTS:
        return False
    return is_number(token) or token[:1].isalpha() or token in _BRACKETS or token in _ROOTS


def _is_percent(tree: Tree) -> bool:
    while isinstance(tree, Node) and tree.operation == "negate":
        tree = tree.operands[0]
    return isinstance(tree, Node) and tree.operation == "percent"
