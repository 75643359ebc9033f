"""Checks an answer: recomputes its equations, and asks whether its final figure follows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from tools.math.operations import show
from tools.math.prose import (
    DIMENSIONS,
    NUMBER,
    RESCALED,
    SCALES,
    UNIT,
    Side,
    plain_lines,
    sides,
    value_of,
)
from tools.units import is_conversion

TOLERANCE = Fraction(1, 100)  # how far off a result may be whose own operands were rounded

_EQUALS = re.compile(r" ?(==?|≈|≐) ?")
_ONE_NUMBER = re.compile(rf"-?{NUMBER}%?")
_ONE_QUANTITY = re.compile(rf"[(-]*{NUMBER}\)?(?:[/-]\(?{NUMBER})?[%)]*")  # 3/4 and 2-3 too
_ABOUT = re.compile(r"≈|约|\b(about|approx|roughly|round(ed|ing|s? up|s? down|s? to)|nearest)")
_UP_OR_DOWN = re.compile(
    rf"{_ABOUT.pattern}|need|whole|full|complete|at (least|most)|remainder|left over|\d ?r ?\d"
    r"|需要|至少|最多|余|\.\.\."
)
# Signs that what looks like an equation is part of something else: algebra, a clock, a quotation.
_DOUBTFUL_START = re.compile(
    r"([-+*/^] ?|[_a-z]|(?<![\w'’])[b-z] |\d[:,.]|\d [a-z]+ (of|at) "
    r"|[∛∜]|\b(sin|cos|tan|log|ln|not true that|you (wrote|said)|mistake is):? )\(?$"
)
_DOUBTFUL_END = re.compile(r" ?[-+*/^_]|[(?]")
# A result in two parts: 1:30, 5'10", 1 kg 200 g, or 1,5 with a decimal comma.
_TWO_PARTS = re.compile(
    rf"{NUMBER}(?:[:'′]\d\d?\b|,\d\d?$| ?{UNIT.pattern}(?: and)? ?\d+ ?(?:{UNIT.pattern}|in\b))"
)
_ANGLE = re.compile(r"pi\b|°|\b(deg|degrees?|rad|radians?|a(rc)?(sin|cos|tan))\b|度")
_DOUBTFUL_LABEL = re.compile(
    r"^[a-z]\b|^x[a-f]+$|^ (?![mgshlk])[a-z]$"  # 2x and 2 x, but not 2 m
    r"|\b([ap]\.?m|o.clock|mod|modulo|in base|boolean|xor|overflow|(integer|floor) division)\b"
    r"|\b(is (wrong|incorrect|false)|(is not|isn.t|were) (right|correct|true))\b|不对|是错"
)
_DOUBTFUL_INSIDE = re.compile(
    r"(%|/\d+\)*) of\b|\btimes (the|as|more|\w+['’]s)|\b(log|sin|cos|tan)\("
    r"|^(day|week|year|case|part) \d+ - |/ ?\d+\("
)
_BASES = {"binary|二进制": 2, "octal|八进制": 8, r"hex\b|hexadecimal|十六进制": 16}
_BASES |= {rf"\bbase[ -]{base}\b": base for base in range(2, 17) if base != 10}
# Between the units that `SCALES` lacks, such as quarts, hectares and bytes.
_USUAL_FACTORS = (4, 8, 12, 16, 24, 60, 3600, 1000, 10_000, 2**10, 2**20, 2**30)
_COINS = {"quarter", "dime", "nickel"}
_STATES_ANSWER = re.compile(r"^(answer|result)\W*(is|:|=|≈|\d)|^答")

MAX_FIGURES = 10  # of a conclusion, counted from its end

_CLAUSE_END = re.compile(
    r"[.!](?= |$)|[。;]|(?<=\?)"
    r"|(?=\b(?:so|therefore|thus|hence|because|answer)\b|因[为此]|所以|答)"
)
_ASIDE = re.compile(r"(?<=\S) ?\([^()]*[^\W\d_]{2}[^()]*\)")
# A minus is a sign, unless it is joined to what stands before it.
_SIGNED = re.compile(rf"(?:(?<![0-9a-z)])-)?{NUMBER}%?")
_MEANS_MINUS = re.compile(
    r"\b(los[set]|owe|debt|short|below|less|fewer|down|decreas|drop|fell|deficit|ago|earlier)"
    r"|亏|欠|少|降|零下"
)
_LETTER = r"(?<![a-z'’])[a-z](?![a-z'’])"
_ASKS_FOR_ROOTS = re.compile(r"sol[vu]|root|[解根]|(find|is|value of) [a-z]\b|^(?!.*[a-z]{3})")
_TRIAL = r"(?:\b(?:try\w*|if|test\w*|check\w*|when|let|suppose|at|for)|代入|[当若令]) ?[a-z] ?="
_SOLUTION = re.compile(
    rf"(?<![\d/*+^√)-])(?<![\d/*+)-] )({_LETTER}) ?[=≈] ?(?:[^=a-z\n]*[=≈≐] ?)?"
    rf"((?>-?{NUMBER}(?:/\d+)?))(?! ?[-+*/^=≐±]|[a-z]| is not)"
)


@dataclass(frozen=True)
class Equation:
    left: Side
    right: Side
    value: Fraction
    """Of the left side."""
    holds: bool
    unit: str = ""
    """Of the value, where it took a conversion."""


@dataclass(frozen=True)
class WrongStep:
    expression: str
    stated: str
    right: str


def wrong_steps(text: str, query: str = "") -> list[WrongStep]:
    """The false equations, and the query's own equation with each root that does not solve it."""
    lines, asked = plain_lines(text), plain_lines(query)
    wrong = [each for each in equations(lines, query) if not each.holds]
    claims = _stated_roots([re.sub(_TRIAL, "", line) for line in lines])
    # Of several unknowns, we cannot tell which values go together.
    rejects = re.search("(?i)reject|extraneous|discard|舍去|增根", text)
    if len(dict(claims)) == 1 and _ASKS_FOR_ROOTS.search(" ".join(asked)) and not rejects:
        for claim in claims:
            tests = _substituted(asked, dict([claim]), claim[0])
            if claim not in _stated_roots(asked) and not any(each.holds for each in tests):
                wrong += tests[:1]
    return list(dict.fromkeys(map(_described, wrong)))


def unfounded_figure(text: str, query: str, results: Sequence[str]) -> str | None:
    """A figure given as the answer, if neither its own equations nor a tool's `results` give it."""
    lines = plain_lines(re.sub(r"\\boxed|####(?= *[-$\d][\d,.]*\s*$)", " answer: ", text))
    true = [each for each in equations(plain_lines(text), query) if each.holds]
    if base := _working_base(query):  # The tools work in decimal, and so may a step.
        true = [each for each in true if each.left.in_base(base) == each.right.in_base(base)]
        results = []
    known = {*_solutions(plain_lines(query), plain_lines(text)), *_results(results)}
    known |= {value for each in true for value in _proved_by(each)}
    # 35 may be given as 35%, unless it is a ratio.
    percentages = {value / 100 for value in known - {e.value for e in true if _is_ratio(e.left)}}
    # A conclusion may mention the problem's numbers beside its result.
    operands = [*plain_lines(query), *(each.left.bare for each in true), *results, "1"]
    operands += re.findall(r"base \d+", text)
    mentioned = {abs(value) for value in _values("\n".join(operands))}
    units = set(UNIT.findall("\n".join([*lines, *plain_lines(query)])))

    for clause, is_answer in _conclusions(lines):
        parts = re.split(r"(?:\bor|\band|[,或]) ?(?=[a-z] ?[=≈])", clause)
        figures = [side for part in parts for side in sides(re.split("[=≈≐]", part)[-1])]
        figures = figures[-MAX_FIGURES:]
        values = known | percentages if "%" in clause else known
        unknown = [side for side in figures if not _is_known(side, clause, values, units)]
        new = [side for side in unknown if not {*map(abs, _values(side.bare))} <= mentioned]
        if new or (is_answer and figures and len(unknown) == len(figures)):
            return (new or unknown)[-1].bare
    return None


def equations(lines: list[str], query: str = "") -> Iterator[Equation]:
    """The equations in a text that are surely true or surely false. Unclear ones are left out."""
    context = "\n".join([query.lower(), *lines])
    bases = [base for name, base in _BASES.items() if re.search(name, context)]
    unrounded: dict[str, Fraction] = {}
    for line in lines:
        for left, right in pairwise(sides(line)):
            sign = _EQUALS.fullmatch(left.after)
            if not sign or (value := left.value) is None or (stated := right.value) is None:
                continue
            is_trivial = left.bare == right.bare and _ONE_NUMBER.fullmatch(left.bare)
            if is_trivial or _mixes_units(left, right):
                continue
            holds = _holds(left, right, unrounded)
            if holds and _ONE_NUMBER.fullmatch(right.bare) and agrees(right.bare, value):
                unrounded[right.bare] = value
            rebased = [(left.in_base(base), right.in_base(base)) for base in bases]
            if not holds and (fitting := [pair for pair in rebased if None not in pair]):
                if any(one == other for one, other in fitting):
                    yield Equation(left, right, stated, True)
            elif holds:
                yield Equation(left, right, value, True)
            elif not _in_doubt(left, right, sign[1]):
                needed = _needed_conversions(left, right) if all(left.labels) else {}
                unit, value = next(iter(needed.items()), ("", value))
                yield Equation(left, right, value, False, unit)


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
    if needed := _needed_conversions(left, right):
        values = [*needed.values()]
    elif (converted := _converted(left, right, SCALES)) is not None:
        values.append(converted)
    # People write 21 / 60 * 100 = 35%, and run on as in 3 + 4 = 7 * 2 = 14.
    claims = [right.bare, *_ONE_NUMBER.findall(right.bare)[:1]]
    if ("%" not in left.bare or "100" in left.bare) and not _is_ratio(left):
        claims.append(claims[-1].rstrip("%"))
    wording = left.before + left.after + right.text + right.after[:100]
    if any(agrees(claim, value, wording) for claim in claims for value in values):
        return True
    is_rough = "." in left.bare if "≈" in left.after else not _ONE_NUMBER.fullmatch(right.bare)
    off = abs((right.value or 0) - values[0])
    return is_rough and "." in right.bare and off <= abs(values[0]) * TOLERANCE


def _is_ratio(side: Side) -> bool:
    """Whether it is like 5 / 20, whose value is a share and not yet a percentage."""
    is_share = re.search(r"[*/]|^1 ?-|^0\.\d+$", side.bare) and -3 < (side.value or 0) < 3
    return bool(is_share) and not re.search(r"\* ?100\b(?!%)|\b100 ?\*|^100 ?/", side.bare)


def _working_base(query: str) -> int | None:
    """The base that the query names, if it asks for a sum of numbers in that base."""
    numbers = re.findall(r"\d+", rest := re.sub(r"in base[ -]\d+", "", query.lower()))
    if len(numbers) < 2 or re.search(r"\b(decimal|base|search|tree)|十进制", rest):
        return None
    named = (base for name, base in _BASES.items() if re.search(name, query.lower()))
    return next((base for base in named if int(max("".join(numbers))) < base), None)


def _converted(left: Side, right: Side, scales: Mapping[str, Fraction]) -> Fraction | None:
    """The left side's value in the unit of the right side."""
    scaled, stated, converted = left.scaled(scales), right.value, right.scaled(scales)
    return scaled * stated / converted if scaled is not None and stated and converted else None


def _needed_conversions(left: Side, right: Side) -> dict[str, Fraction]:
    """The left side's value by unit, where its numbers alone give another: 2 kg + 500 g."""
    bare, found = left.value, {}
    numbers = zip(re.findall(rf"{NUMBER}|pi", left.bare), left.units, strict=False)
    plain = [value_of(number) for number, unit in numbers if unit not in SCALES]
    targets = {right.units[-1]: right}
    if not targets.keys() <= SCALES.keys():  # With no unit, it may be in any of the left side's.
        targets = {unit: replace(right, text=f"{right.bare} {unit}") for unit in left.units}
    for unit, target in targets.items():
        value = _converted(left, target, SCALES)
        if not (unit in SCALES and bare and value) or value != _converted(left, target, RESCALED):
            return {}
        # A number with no unit may be the conversion itself: 2 hours * 60, or 3 days * 8.
        factors = (value / bare, bare / value)
        is_factor = any(n and abs(n / factor - 1) < 0.1 for n in plain for factor in factors)
        if (
            is_factor
            or plain[1:]
            or (plain and re.search("day|week|month|year|[天周月年]", left.text))
        ):
            return {}
        found[unit] = value
    return {} if bare in found.values() else found


def _mixes_units(left: Side, right: Side) -> bool:
    """Whether it adds unlike units, or multiplies unlike lengths, that `SCALES` cannot convert."""
    is_sum = not re.search("[*/]", left.bare)
    for a, b in pairwise(filter(None, left.units)):
        is_known = a in SCALES and b in SCALES
        if SCALES.get(a, a) == SCALES.get(b, b) or not (is_sum or _same_dimension(a, "meter")):
            continue
        if (is_known and is_sum) or _same_dimension(a, b):
            varies = {a, b} & {"month", "个月"} and {a, b} & {"day", "week", "天", "周"}
            return bool(varies) or not _needed_conversions(left, right)
    return False


def _changes_units(left: Side, right: Side) -> bool:
    """Whether it may rest on a conversion that cannot be checked here: 2 GB / 4 = 512 MB."""
    given, result = left.units, right.units[-1]
    if not result or result in given:
        return False
    value = left.value or Fraction(0)
    for converted in (value * factor for factor in _unwritten_factors(given, result)):
        is_rounded = "." in right.bare and agrees(right.bare, converted)
        if is_rounded or converted == right.value:
            return True  # 8 * 45 = 6 hours, 25 * 4 = 1 dollar
    if result in ("dollar", "cent") and _COINS & {*given}:
        return True
    if result in SCALES and _converted(left, right, SCALES) == _converted(left, right, RESCALED):
        return "" in given and agrees(right.bare, value)
    return _is_unit(result) and any(map(_is_unit, given))


def _unwritten_factors(given: list[str], result: str) -> list[Fraction]:
    """What would convert the left side to the result's unit, if its own unit is left unsaid."""
    if result not in SCALES:
        return [Fraction(1, n) for n in _USUAL_FACTORS if not any(given) and _is_unit(result)]
    alike = {unit for unit in SCALES if DIMENSIONS[unit] == DIMENSIONS[result]}
    powers = (1, 2, 3) if "meter" in alike else (1,)  # `plain_lines` drops the ² of m²
    factors = {(SCALES[unit] / SCALES[result]) ** power for unit in alike for power in powers}
    # A factor of ten is far more often a slip than a conversion.
    return [] if alike & {*given} else [*factors - {1, 10, Fraction(1, 10)}]


def _changes_angles(left: Side, right: Side) -> bool:
    """Whether it holds once degrees and radians are told apart: 180/2 = pi/2, asin(1) = 90."""
    if not _ANGLE.search(f"{left.text} {right.text}"):
        return False
    first, second = (value_of(side.bare.replace("pi", "180")) for side in (left, right))
    converted = (value_of(f"{unit}({left.bare})") for unit in ("degrees", "radians"))
    return first == second or any(value and agrees(right.bare, value) for value in converted)


def _is_unit(word: str) -> bool:
    return _same_dimension(word, word)


def _same_dimension(unit: str, other: str) -> bool:
    return bool(unit) and is_conversion(f"1 {unit} to {other}")


def _in_doubt(left: Side, right: Side, sign: str) -> bool:
    """Whether a step that does not hold may mean something else, and so is not called wrong."""
    is_an_amount = _ONE_QUANTITY.fullmatch(left.bare) and (left.labels[-1] or sign == "≐")
    return bool(
        _ONE_NUMBER.fullmatch(left.bare)  # Total for week 2 = 5 * 3
        or is_an_amount
        or _DOUBTFUL_START.search(left.before)
        or _DOUBTFUL_END.match(right.after)
        or _TWO_PARTS.match(right.text + right.after + right.next)
        or _DOUBTFUL_INSIDE.search(" ".join([*left.before.split()[-1:], left.text]))
        or any(map(_DOUBTFUL_LABEL.search, left.labels + right.labels))
        or _changes_units(left, right)
        or _changes_angles(left, right)
        or left.in_base(2) == right.in_base(2) is not None
    )


def _described(equation: Equation) -> WrongStep:
    right = show(equation.value).rpartition(" ≈")
    value = f"{''.join(right[1:])} {equation.unit}".strip()
    if equation.unit:
        return WrongStep(equation.left.text, equation.right.text, value)
    return WrongStep(equation.left.bare, equation.right.bare, value)


def _conclusions(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """The clauses that may give the result, each with whether it surely does.

    These are the last with a figure, any called the answer, and the first if working ends the text.
    """
    text = re.sub(r"(answer\W*(?:is)?\W*?)\n+", r"\1 ", "\n".join(lines))
    text = re.sub(
        rf"((?:answer|答案)\D{{0,6}}(?>{NUMBER})[a-z% ]*?)(?:[,(]| since )(?=.*=)", r"\1\n", text
    )
    parts = (_ASIDE.sub("", p) for line in text.split("\n") for p in _CLAUSE_END.split(line))
    clauses = [
        part for part in parts if sides(part) and not re.search(r"\?$|^(because|因为)[^=]*$", part)
    ]
    yield from ((c, True) for c in [*clauses[-1:], *filter(_STATES_ANSWER.search, clauses)])
    if clauses and "=" in clauses[-1] and "=" not in clauses[0]:
        yield clauses[0], False


def _is_known(side: Side, clause: str, known: set[Fraction], units: set[str]) -> bool:
    """Whether a figure is a known value, as its clause may put it: as a loss, or in other units."""
    if _MEANS_MINUS.search(clause):
        known = known | {-value for value in known}
    if re.search(r"\d ?[ap]\.?m\b", clause):
        known = known | {value % 12 or Fraction(12) for value in known}
    if unit := UNIT.search(side.labels[-1]):  # It may give in hours what was found in minutes.
        scales = {Fraction(1), *(SCALES[u] for u in units if DIMENSIONS[u] == DIMENSIONS[unit[1]])}
        known = known | {v * scale / SCALES[unit[1]] for v in known for scale in scales}

    def is_known(number: str) -> bool:
        return any(agrees(number, v, clause) for v in known)

    return is_known(side.bare) or all(map(is_known, _SIGNED.findall(side.bare)))


def _values(text: str) -> Iterator[Fraction]:
    for number in _SIGNED.findall(text):
        if (value := value_of(number.rstrip("%"))) is not None:
            yield value


def _proved_by(equation: Equation) -> Iterator[Fraction]:
    yield equation.value
    yield equation.right.value or equation.value
    if re.fullmatch(r"\d+ ?/ ?\d+", equation.left.bare):  # The remainder may be told as well.
        yield value_of(equation.left.bare.replace("/", " mod ")) or Fraction(0)


def _results(results: Sequence[str]) -> Iterator[Fraction]:
    for line in plain_lines(re.sub("; (start )?read as .*", "", "\n".join(results))):
        if fraction := re.match(r"(-?\d+/\d+) ≈", line):
            yield value_of(fraction[1]) or Fraction(0)
        # In "5 km = 3.1 miles", only the right side is a result.
        yield from _values(re.sub(r"^-?\d[^=≈]*[=≈]", "", line))


def _stated_roots(lines: list[str]) -> list[tuple[str, str]]:
    """Each unknown that is given a value, as in x = 4, with that value."""
    return list(dict.fromkeys(_SOLUTION.findall("\n".join(lines))))[-MAX_FIGURES:]


def _solutions(asked: list[str], lines: list[str]) -> Iterator[Fraction]:
    """The values of unknowns that satisfy the first equation to use them, and a system in full."""
    for letter, number in (claims := _stated_roots(asked + lines)):
        values = dict(claims) | {letter: number}
        tests = _substituted(asked + lines, values, letter)[:1]
        tests += _substituted(asked, values, letter) if len(values) > 1 else []
        if tests and all(each.holds for each in tests) and (value := value_of(number)) is not None:
            yield value


def _substituted(lines: list[str], values: Mapping[str, str], letter: str) -> list[Equation]:
    """The equations that use the letter, with the values put in."""

    def tests(number: str) -> list[Equation]:
        filled = {**values, letter: number}
        uses = [_filled_in(line, filled) for line in lines if letter in re.findall(_LETTER, line)]
        found = ((each, each.left.bare, each.right.bare) for each in equations(uses))
        return [each for each, a, b in found if f"({number})" in a + b and f"({number})" != a]

    def error(equation: Equation) -> Fraction:
        return equation.value - (equation.right.value or 0)

    number = values[letter]
    if "." not in number or "/" in number:
        return tests(number)
    # A rounded root is right if the two sides cross within its last digit.
    step = f"1e-{len(number.partition('.')[2])}"
    near = zip(tests(number), tests(f"{number}-{step}"), tests(f"{number}+{step}"), strict=False)
    return [replace(e, holds=not error(e) or error(a) * error(b) < 0) for e, a, b in near]


def _filled_in(line: str, values: Mapping[str, str]) -> str:
    return re.sub(_LETTER, lambda x: f"({values[x[0]]})" if x[0] in values else x[0], line)
