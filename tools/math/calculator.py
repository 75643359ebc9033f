"""The `calc` and `algebra` tools, with worked examples for a small model.

sympy can run without end, so `algebra` runs it in a process that can be stopped.
"""

import re
import time
from contextlib import closing
from fractions import Fraction
from typing import Literal

from tools.definition import Example, ToolError, tool
from tools.math.operations import OTHERS, PAIRWISE, Value, checked, mp, show
from tools.math.syntax import Tree, fold, parse, parse_equations
from tools.worker import LimitError, Worker

# A small model cannot put a longer problem into one expression. It does better in steps, by itself.
ONE_STEP = r"(?s)\A.{0,90}\Z"
ALGEBRAIC = rf"{ONE_STEP}|[=^²]|\b(derivative|differentiate|integra|simplify|factori[sz])|导数|积分"

# A query, its expression, the result, and an answer.
_CALC = """
A shelf holds 14 jars. How many jars are on 6 shelves? | 14 * 6 | 84 | There are 84 jars.
A cyclist rides 18 km per hour. How far in 3 hours? | 18 * 3 | 54 | The distance is 54 km.
How many days are in 11 weeks? | 11 * 7 | 77 | There are 77 days.
There are 26 cats and 37 dogs. How many in total? | 26 + 37 | 63 | There are 63 animals.
She had $410 and spent $165. How much does she have left? | 410 - 165 | 245 | That leaves $245.
A pine is 37 m tall, an oak 26 m. How much taller is it? | 37 - 26 | 11 | It is 11 m taller.
A boy has 52 pins, loses 17 and gets 4 more. How many now? | 52 - 17 + 4 | 39 | There are 39 pins.
Split 91 pupils equally into 7 teams. How many in each? | 91 / 7 | 13 | Each team has 13 pupils.
A van takes 8 people. How many vans do 56 people need? | 56 / 8 | 7 | They need 7 vans.
He buys 2 pies at $11 each and a $5 tea. What does he pay? | 2 * 11 + 5 | 27 | The total is $27.
I buy 4 mugs for $6 each and pay with $50. What is my change? | 50 - 4 * 6 | 26 | You get $26.
She reads 9 pages twice a day. How many pages in 5 days? | 9 * 2 * 5 | 90 | That is 90 pages.
He has 7 hats. She has 3 times as many. How many together? | 7 + 7 * 3 | 28 | They have 28 hats.
A lamp costs $70. How much is the 8% tax on it? | 70 * 8% | 5.6 | The tax is $5.6.
A $90 ticket is 30% off. What is the price now? | 90 - 90 * 30% | 63 | The price is $63.
A fee of 250 increases by 6%. What is the new fee? | 250 + 250 * 6% | 265 | The new fee is 265.
21 out of 60 seats are taken. What percentage is that? | 21 / 60 * 100 | 35 | That is 35%.
What is the average of 8, 15 and 31? | (8 + 15 + 31) / 3 | 18 | The average is 18.
Find the area of a circle with radius 2. | pi * 2^2 | ≈ 12.5663706144 | It is about 12.57.
What is the square root of 529? | sqrt(529) | 23 | The square root is 23.
商店有63个杯子，卖了28个，还剩多少个？ | 63 - 28 | 35 | 还剩 35 个。
男生有21人，女生有17人，一共有多少人？ | 21 + 17 | 38 | 一共有 38 人。
一支笔3元，买16支要多少钱？ | 3 * 16 | 48 | 要 48 元。
每排有12棵树，5排共有几棵？ | 12 * 5 | 60 | 共有 60 棵。
把54张纸平均分给6个组，每组几张？ | 54 / 6 | 9 | 每组 9 张。
原价150元，打八折后是多少元？ | 150 * 0.8 | 120 | 是 120 元。
"""

# A query, its operation and expression, the result, and an answer.
_ALGEBRA = """
Solve 4x - 6 = 22 for x | solve | 4x - 6 = 22 | x = 7 | The solution is x = 7.
解方程 2x + 9 = 17 | solve | 2x + 9 = 17 | x = 4 | 解是 x = 4。
What is the derivative of x^2 + 5x? | differentiate | x^2 + 5x | 2*x + 5 | It is 2*x + 5.
Integrate 6x^2 | integrate | 6x^2 | 2*x^3 + C | The integral is 2*x^3 + C.
Factor x^2 - 49 | factor | x^2 - 49 | (x - 7)*(x + 7) | It is (x - 7)*(x + 7).
Simplify 3x + 2(x - 1) | simplify | 3x + 2(x - 1) | 5*x - 2 | It is 5*x - 2.
"""

MAX_SECONDS = 2
MAX_ALGEBRA_SECONDS = 15.0
MAX_ALGEBRA_MEGABYTES = 2048

_X_FOR_TIMES = re.compile(r"(?<=[\d)%])(?<!\b0)[xX](?=[\d(])|(?<=[\d)%]) [xX] (?=[\d($])")
_FRACTION_RESULT = re.compile(r"(?<![\d.,])(\d+/\d+) ≈ -?[\d.]+(?:e[-+]\d+)?")
_ROUNDED_RESULT = re.compile(r"(^|[-+*/^(,]) *≈")


def _examples(table: str, *parameters: str) -> tuple[Example, ...]:
    rows = (line.split(" | ") for line in table.strip().splitlines())
    return tuple(
        Example(query, dict(zip(parameters, values, strict=True)), result, answer)
        for query, *values, result, answer in rows
    )


CALC_EXAMPLES = _examples(_CALC, "expression")
ALGEBRA_EXAMPLES = _examples(_ALGEBRA, "operation", "expression")


@tool(examples=CALC_EXAMPLES, cue=ONE_STEP)
def calc(expression: str) -> str:
    """Calculate one arithmetic expression exactly, such as (120 - 15) * 8% or sqrt(2) / 3.

    It knows + - * / ^ mod ! %, pi, e, and functions such as round, min, max, gcd, comb, ln, log10
    and sin. Angles are radians, or degrees when written 30°. No variables, units or code.
    """
    return show(evaluate(parse(with_times_signs(_with_plain_results(expression)))))


@tool(examples=ALGEBRA_EXAMPLES, cue=ALGEBRAIC)
def algebra(
    operation: Literal["solve", "simplify", "expand", "factor", "differentiate", "integrate"],
    expression: str,
    variable: str | None = None,
    lower: str | None = None,
    upper: str | None = None,
) -> str:
    """Work with variables: solve x^2 = 4, or a system such as x + y = 3; x - y = 1, and more.

    Name the `variable` when there are several. `lower` and `upper` make an integral definite.
    """
    parse_equations(expression)  # a typing mistake need not wait for sympy to load
    request = operation, expression, variable, lower, upper
    try:
        with closing(Worker("tools.math.symbolic:work", MAX_ALGEBRA_MEGABYTES)) as worker:
            return str(worker.call(MAX_ALGEBRA_SECONDS, *request))
    except LimitError as error:
        raise ToolError(
            f"Stopped with no result. The limit is {MAX_ALGEBRA_SECONDS:g} s: try a simpler form."
        ) from error


def with_times_signs(expression: str) -> str:
    """Arithmetic has no variables, so the x of 3 x 4 can only mean times."""
    return _X_FOR_TIMES.sub(" * ", expression)


def _with_plain_results(expression: str) -> str:
    """Models and workflows put one result, such as `1/3 ≈ 0.333`, into the next expression."""
    return _ROUNDED_RESULT.sub(r"\1", _FRACTION_RESULT.sub(r"(\1)", expression))


def evaluate(tree: Tree) -> Value:
    deadline = time.thread_time() + MAX_SECONDS

    def within_limits(value: Value) -> Value:
        if time.thread_time() > deadline:
            raise ToolError(f"The calculation is over the limit of {MAX_SECONDS} s. Split it.")
        return checked(value)

    def apply(operation: str, operands: list[Value]) -> Value:
        if operation in OTHERS:
            return within_limits(OTHERS[operation](*operands))
        result = operands[0]
        for operand in operands[1:]:
            result = within_limits(PAIRWISE[operation](result, operand))
        return result / len(operands) if operation == "mean" else result

    try:
        return checked(fold(tree, _leaf, apply))
    except ZeroDivisionError as error:
        raise ToolError("Division by zero is undefined.") from error


def _leaf(leaf: Fraction | str) -> Value:
    if isinstance(leaf, Fraction):
        return checked(leaf)
    if leaf not in ("pi", "e", "E"):
        raise ToolError(
            f"Unknown name '{leaf[:40]}'. Use numbers only, with no variables or units."
        )
    return +(mp().pi if leaf == "pi" else mp().e)
