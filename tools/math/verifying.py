"""Checks an answer: recomputes its equations, and asks whether its final figure follows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from tools.definition import ToolError
from tools.math.calculator import evaluate
from tools.math.operations import as_fraction, show
from tools.math.plain import plain_expression
from tools.math.prose import NUMBER, SCALES, UNIT, Side, plain_lines, sides
from tools.math.syntax import parse

ROUGHLY = Fraction(1, 100)  # how far off a result may be whose own operands were rounded

_EQUALS = re.compile(r" ?(==?|≈|≐) ?")
_ONE_NUMBER = re.compile(rf"-?{NUMBER}%?")
_ONE_QUANTITY = re.compile(rf"[(-]*{NUMBER}\)?(?:[/-]\(?{NUMBER})?[%)]*")  # 3/4 and 2-3 too
_ABOUT = re.compile(r"≈|约|\b(about|approx|roughly|round(ed|ing|s? up|s? down|s? to)|nearest)")
_UP_OR_DOWN = re.compile(
    rf"{_ABOUT.pattern}|need|whole|full|complete|at (least|most)|remainder|left over|\d ?r ?\d"
    r"|需要|至少|最多|余|\.\.\."
)
# Signs that what looks like an equation is part of something else: algebra, a clock, a quotation.
_ODD_START = re.compile(r"([-+*/^] ?|[_a-z]|(?<![\w'’])[b-z] |\d[:,.]|\d [a-z]+ (of|at) )\(?$")
_ODD_END = re.compile(r" ?[-+*/^_]|[:,]\d|\(")
_ODD_LABEL = re.compile(
    r"^[a-z]\b|^ (?![mgshlk])[a-z]$"  # 2x and 2 x, but not 2 m
    r"|\b([ap]\.?m|mod|modulo|in base|in binary|is (wrong|incorrect|false))\b|不对|是错"
)
_ODD_INSIDE = re.compile(
    r"(%|/\d+\)*) of\b|\btimes (the|as|more|\w+['’]s)|\b(log|sin|cos|tan)\("
    r"|^(day|week|year|case|part) \d+ - "
)

MAX_FIGURES = 10  # of a conclusion, counted from its end

_CLAUSE_END = re.compile(
    r"[.!](?= |$)|[。;]|(?<=\?)|(?=\b(?:so|therefore|thus|hence|answer)\b|所以|因此|答)"
)
_ASIDE = re.compile(r"(?<=\S) ?\([^()]*[^\W\d_]{2}[^()]*\)")
# A minus is a sign, unless it is joined to what stands before it.
_SIGNED = re.compile(rf"(?:(?<![0-9a-z)])-)?{NUMBER}%?")
_MEANS_MINUS = re.compile(
    r"\b(los[set]|owe|debt|short|below|less|fewer|down|decreas|drop|fell|deficit|ago|earlier)"
    r"|亏|欠|少|降|零下"
)
_LETTER = r"(?<![a-z'’])[a-z](?![a-z'’])"
_SOLUTION = re.compile(
    rf"(?<![\d/*+-])(?<![/*+-] )({_LETTER}) ?[=≈] ?(?:[^=a-z\n]*[=≈≐] ?)?"
    rf"((?>-?{NUMBER}(?:/\d+)?))(?! ?[-+*/^=≐]|[a-z])"
)


@dataclass(frozen=True)
class Equation:
    left: Side
    right: Side
    value: Fraction
    """Of the left side."""
    holds: bool


@dataclass(frozen=True)
class WrongStep:
    expression: str
    stated: str
    right: str


def wrong_steps(text: str) -> list[WrongStep]:
    wrong = (each for each in equations(plain_lines(text)) if not each.holds)
    return list(dict.fromkeys(map(_described, wrong)))


def unfounded_figure(text: str, query: str, results: Sequence[str]) -> str | None:
    """The answer's final figure, if neither its own equations nor a tool's `results` give it."""
    lines = plain_lines(text)
    true = [each for each in equations(lines) if each.holds]
    known = {*_solutions(plain_lines(query) + lines), *_results(results)}
    known |= {value for each in true for value in _shown_by(each)}
    # A conclusion may mention the problem's numbers beside its result.
    operands = [*plain_lines(query), *(each.left.bare for each in true), *results, "1"]
    mentioned = {abs(value) for value in _values("\n".join(operands))}
    units = {SCALES[unit] for unit in UNIT.findall("\n".join([*lines, *plain_lines(query)]))}

    clause = _conclusion(lines)
    figures = sides(re.split("[=≈≐]", clause)[-1])[-MAX_FIGURES:]
    unknown = [side for side in figures if not _is_known(side, clause, known, units)]
    new = [side for side in unknown if not {*map(abs, _values(side.bare))} <= mentioned]
    if new or (figures and len(unknown) == len(figures)):
        return (new or unknown)[-1].bare
    return None


def equations(lines: list[str]) -> Iterator[Equation]:
    """The equations in a text that are surely true or surely false. Unclear ones are left out."""
    unrounded: dict[str, Fraction] = {}
    for line in lines:
        for left, right in pairwise(sides(line)):
            sign = _EQUALS.fullmatch(left.after)
            value = sign and value_of(left.bare)
            if not sign or value is None or value_of(right.bare) is None:
                continue
            if left.bare == right.bare and _ONE_NUMBER.fullmatch(left.bare):
                continue
            holds = _holds(left, right, unrounded)
            if holds and _ONE_NUMBER.fullmatch(right.bare) and agrees(right.bare, value):
                unrounded[right.bare] = value
            if holds or not _in_doubt(left, right, sign[1]):
                yield Equation(left, right, value, holds)


@lru_cache(1024)
def value_of(expression: str) -> Fraction | None:
    for reading in (str, plain_expression):  # Only the second knows what 80 + 15% is.
        try:
            return as_fraction(evaluate(parse(reading(expression) or "")))
        except ToolError:
            continue
    return None


def agrees(stated: str, value: Fraction, wording: str = "") -> bool:
    """Whether a number is the value, or the value rounded in a way that the wording allows."""
    number = value_of(stated)
    if number is None or not _ONE_NUMBER.fullmatch(stated):
        return number == value
    whole, _, decimals = stated.replace(",", "").rstrip("%").partition(".")
    step = Fraction(10) ** -(len(decimals) + 2 * stated.endswith("%"))
    if _ABOUT.search(wording) and not decimals:
        step *= 10 ** (len(whole) - len(whole.rstrip("0")) if number else 0)
    if abs(number - value) >= step:
        return False
    # 6.25 buses are 7, and 6.666… may be cut to 6.66, but 7.5 is not simply 7.
    excess = abs(number) - abs(value)
    is_cut = decimals and excess < 0 and (value * 10**12).denominator > 1
    return bool(-step < 2 * excess <= step or is_cut or _UP_OR_DOWN.search(wording))


def _holds(left: Side, right: Side, unrounded: Mapping[str, Fraction]) -> bool:
    """Whether it is true on any reading that a careful person might mean."""

    def exactly(number: re.Match[str]) -> str:
        return f"({unrounded[number[0]]})" if number[0] in unrounded else number[0]

    readings = (left.bare, re.sub(NUMBER, exactly, left.bare), left.bare.replace("pi", "3.14"))
    values = [value for value in map(value_of, dict.fromkeys(readings)) if value is not None]
    if (scaled := value_of(left.scaled)) is not None:
        stated, converted = value_of(right.bare), value_of(right.scaled)
        if stated and converted:
            values.append(scaled * stated / converted)  # in the unit of the right side
    # People write 21 / 60 * 100 = 35%, and run on as in 3 + 4 = 7 * 2 = 14.
    claims = [right.bare, *_ONE_NUMBER.findall(right.bare)[:1]]
    if "%" not in left.bare or "100" in left.bare:
        claims.append(claims[-1].rstrip("%"))
    wording = left.before + left.after + right.text + right.after[:100]
    if any(agrees(claim, value, wording) for claim in claims for value in values):
        return True
    is_rough = "." in left.bare if "≈" in left.after else not _ONE_NUMBER.fullmatch(right.bare)
    off = abs((value_of(right.bare) or 0) - values[0])
    return is_rough and "." in right.bare and off <= abs(values[0]) * ROUGHLY


def _in_doubt(left: Side, right: Side, sign: str) -> bool:
    is_an_amount = _ONE_QUANTITY.fullmatch(left.bare) and (left.labels[-1] or sign == "≐")
    return bool(
        _ONE_NUMBER.fullmatch(left.bare)  # Total for week 2 = 5 * 3
        or is_an_amount
        or _ODD_START.search(left.before)
        or _ODD_END.match(right.after)
        or _ODD_INSIDE.search(" ".join([*left.before.split()[-1:], left.text]))
        or any(map(_ODD_LABEL.search, left.labels + right.labels))
    )


def _described(equation: Equation) -> WrongStep:
    right = show(equation.value).rpartition(" ≈")
    return WrongStep(equation.left.bare, equation.right.bare, "".join(right[1:]).strip())


def _conclusion(lines: list[str]) -> str:
    """The last clause that has a figure and is not a question."""
    clauses = [_ASIDE.sub("", part) for line in lines for part in _CLAUSE_END.split(line)]
    return next((c for c in reversed(clauses) if sides(c) and not c.endswith("?")), "")


def _is_known(side: Side, clause: str, known: set[Fraction], units: set[Fraction]) -> bool:
    if _MEANS_MINUS.search(clause):
        known = known | {-value for value in known}
    if re.search(r"\d ?[ap]\.?m\b", clause):
        known = known | {value % 12 or Fraction(12) for value in known}
    if unit := UNIT.search(side.labels[-1]):  # It may give in hours what was found in minutes.
        scales = {Fraction(1), *units}
        known = known | {v * scale / SCALES[unit[1]] for v in known for scale in scales}

    def is_known(number: str) -> bool:
        return any(agrees(n, v, clause) for v in known for n in {number, number.rstrip("%")})

    return is_known(side.bare) or all(map(is_known, _SIGNED.findall(side.bare)))


def _values(text: str) -> Iterator[Fraction]:
    for number in _SIGNED.findall(text):
        if (value := value_of(number.rstrip("%"))) is not None:
            yield value


def _shown_by(equation: Equation) -> Iterator[Fraction]:
    yield equation.value
    yield value_of(equation.right.bare) or equation.value
    if re.fullmatch(r"\d+ ?/ ?\d+", equation.left.bare):  # The remainder may be told as well.
        yield value_of(equation.left.bare.replace("/", " mod ")) or Fraction(0)


def _results(results: Sequence[str]) -> Iterator[Fraction]:
    for line in plain_lines("\n".join(results)):
        if fraction := re.match(r"(-?\d+/\d+) ≈", line):
            yield value_of(fraction[1]) or Fraction(0)
        # In "5 km = 3.1 miles", only the right side is a result.
        yield from _values(re.sub(r"^-?\d[^=≈]*[=≈]", "", line))


def _solutions(lines: list[str]) -> Iterator[Fraction]:
    """The values given for unknowns, such as x = 4, that satisfy the first equation to use them."""
    found = list(dict.fromkeys(_SOLUTION.findall("\n".join(lines))))[-MAX_FIGURES:]
    for letter, number in found:
        values = dict(found) | {letter: number}
        uses = [_filled_in(line, values) for line in lines if letter in re.findall(_LETTER, line)]
        mark = f"({number})"
        tests = (
            each.holds
            for each in equations(uses)
            if mark in each.left.bare + each.right.bare and mark != each.left.bare
        )
        if next(tests, False) and (value := value_of(number)) is not None:
            yield value


def _filled_in(line: str, values: Mapping[str, str]) -> str:
    return re.sub(_LETTER, lambda x: f"({values[x[0]]})" if x[0] in values else x[0], line)
