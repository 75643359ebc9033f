"""Finds the arithmetic in an answer, through its words, units, Markdown and LaTeX."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise

from tools.definition import ToolError
from tools.math.calculator import evaluate
from tools.math.operations import as_fraction
from tools.math.plain import phrases_as_signs, plain_expression
from tools.math.syntax import FUNCTIONS, normalise, parse

# What a word after a number multiplies it by. The paragraphs are counts, and then time in hours,
# length in metres, mass in kilograms and volume in litres.
_UNITS = """
dollar euro 元 1 | cent penny pennies pence 1/100 | 角 折 1/10 | dozen 12 | thousand k 1000
万 10000 | million 1000000 | 亿 100000000 | billion 1000000000

second sec s 秒 1/3600 | minute min 分钟 分 1/60 | hour hr h 小时 1 | day 天 24 | week 周 168
month 个月 730 | year 年 8760

millimeter millimetre mm 毫米 1/1000 | centimeter centimetre cm 厘米 1/100 | 分米 1/10
meter metre m 米 1 | kilometer kilometre km 千米 公里 1000
inch inches 0.0254 | foot feet ft 0.3048 | yard 0.9144 | mile 1609.344

milligram mg 毫克 1/1000000 | gram g 克 1/1000 | kilogram kg 千克 公斤 1 | 斤 1/2 | tonne 吨 1000
ounce oz 0.028349523125 | pound lb 0.45359237

milliliter millilitre ml 毫升 1/1000 | liter litre l 升 1
"""
_ROWS = [
    (name, Fraction(scale), Fraction(prime))
    for kind, prime in zip(_UNITS.strip().split("\n\n"), (1, 2, 3, 5, 7), strict=True)
    for *names, scale in map(str.split, re.split(r"[|\n]", kind))
    for name in names
]
SCALES = {name: scale for name, scale, _ in _ROWS}
RESCALED = {name: scale * prime for name, scale, prime in _ROWS}
"""The same in other base units. A ratio is equal in both only if its dimensions cancel."""
DIMENSIONS = {name: prime for name, _, prime in _ROWS}
UNIT = re.compile(rf"(?<![a-z])({'|'.join(sorted(SCALES, key=len, reverse=True))})s?(?![a-z])")

NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?"
_AHEAD = r"(?= *[-(√]* *\.?\d)"  # A number comes next.
_ARGUMENT = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
# Rewritings, in order: first of Markdown and LaTeX, and then of words into signs.
_MARKUP: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"<<([^<>]*)>>", ""),  # Some models repeat each step for a calculator.
    (r"(?m)^[ >#]*(?:(?:[-*+•]|\d+[.)]) +|\d+、)?", ""),
    (r"(?<=\d) \*\* (?=\d)", "^"),
    (r"(?i)\bstep \d+|第 ?\d+ ?步|\[\d+\]|(?<![\w)])\*\*|\*\*(?![\d(])|[`&]", ""),
    (r"\{,\}|(?<=\d)(?:\\,|[\u2009\u202f]| (?=000\b))", ""),
    (r"(?<=\d) ?¢", " cents"),
    # Currency signs are dropped later. Only a result that alone has one keeps it, as a word.
    (
        rf"[$€£¥]\d[^=:;\n]{{0,80}}?(?:=| is )|(=| is) ?(?:\\?[$€£¥]|(?=[\d.,]+ ?€))(?>({NUMBER}))"
        rf"(?=[.,;)。，\n]|$| ?€| (?!pi\b|{UNIT.pattern})[^\W\d_]{{2}})",
        lambda found: f"{found[1]} {found[2]} dollars" if found[1] else found[0],
    ),
    (r"\\(?:left|right|quad|[$,;!()\[\] ])|\\(?=%)", ""),
    (rf"\\(?:text|math)[a-z]* *{_ARGUMENT}", r" \1"),
    (rf"\\boxed *{_ARGUMENT}", r"\1"),
    (rf"\\sqrt *{_ARGUMENT}", r"√(\1)"),
    (r"(?<=\d) ?\\[dt]?frac\{(\d+)\}\{(\d+)\}", r" \1/\2"),
    *[(rf"\\[dt]?frac *{_ARGUMENT} *{_ARGUMENT}", r"((\1)/(\2))")] * 2,  # One may hold another.
    (r"\\times|\\cdot\b", "*"),
    (r"\\div", "÷"),
    (r"\\approx", "≈"),
    (r"\\pm", "±"),
    (r"[$€]([\d.]+)(?= ?[-+] ?\d+ cents)", r"\1 dollars"),
    (r"\^\{?\\circ\}?", "°"),
    (r"\\\\", ""),
    (r"\\", " "),
    (r"，", ", "),  # Or 15，200 would be read as one number.
]
_WORDING = [
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    (r"[ \t]+", " "),
    (r"\*\*", "^"),
    (r"(?<=[a-z]{2}|[ \d]m)\^\(?[23]\)?", ""),  # cm²
    (r"(?<![\d./^])(\d+) (\d+/\d+)", r"(\1+\2)"),
    (r"(?<=[\d)]) ?(pi\b|√)", r"*\1"),
    (r" ?(?:percent|per cent)\b", "%"),
    (r"(?:\bnegative|(?<=is )minus|负) ?(?=\d)", "-"),
    (rf"(?:\bplus|加上?){_AHEAD}", "+"),
    (rf"(?:\bminus|减去?){_AHEAD}", "-"),
    (rf"(?:\bdivided by|除以){_AHEAD}", "/"),
    (rf"(?:\btimes|\bmultiplied by|乘[以上]?){_AHEAD}", "*"),
    (rf"(?:(?<=[\w)%] )x(?= \(?\d)|(?<=\d)(?<!\b0)x(?=\d)){_AHEAD}", "*"),
    (rf"(%|/\(?\d+\)*) of{_AHEAD}", r"\1 *"),
    (r"(?:\b(?:is )?equal to|\bequals|等于)", "="),
    (r"约 ?=|~=|= ?(?:about|approximately|roughly|around|大?约|~)", "≈"),
    # ≐ stands for what may mean equals: "is", or a name given a value on two lines in a row.
    (
        rf"(?<=[\d)%])(?:,? which)? ?(?:is|gives|makes|是|得到?|为)"
        rf"(?: about| approximately)?{_AHEAD}",
        "≐",
    ),
    (r"(\b(?:and|but|or|while|whereas|so|then|since|because)|[而且和但或]) ?(?=-)", r"\1, "),
    (r"(?<![a-z])mph\b", "miles/h"),
    # Roots are written x₁ = 2, x = ±2 and x = 2 or 3.
    (r"(?<![a-z])([a-z])_?\(?[12]\)?(?= ?=)", r"\1"),
    (r"(?<![a-z])([a-z]) ?= ?± ?([\d./]+)", r"\1 = \2 or \1 = -\2"),
    (r"(?<![a-z])([a-z])( ?= ?-?[\d./]+) ?(?:or|或),? ?(?=-?\d)", r"\1\2 or \1 = "),
    (r"\n\s*(?=[=≈])", " "),
    *[(r"(?m)^(?!\w ?= ?[-\d./]+$) ?([^=\n]{1,80})=(.*)\n+ ?\1=", r"\1=\2 ≐")] * 3,
]
_HOURS_AND_MINUTES = re.compile(
    r"(?<![\d.])(\d{1,9}) ?(?:hours?|小时)(?:,| and)? ?(\d\d?) ?(?:minutes?|分钟?)"
)

# A side is operands with signs between. An operand is a number, and a label such as "km per hour".
_WORD = r"(?:[^\W\d_]|°)++(?:(?:['’-]| ?/ ?)[^\W\d_]++)*+(?!\(\d)"
_ASIDE = r"\((?:[^\W\d_][^()=≈+*]*|(?=[^()]*[^\W\d_]{3})[^()=≈]*)\)"
_LABEL = rf"(?: ?/?{_WORD}| ?{_ASIDE}){{0,8}}+"
_FUNCTION = rf"\b(?:{'|'.join(FUNCTIONS)})\("
_OPERAND = (
    rf"(?:\( ?|[-√]|{_FUNCTION}){{0,20}}+(?:{NUMBER}|\bpi\b)(?: ?[%)]|!(?= ?[-+*/=)]))*+{_LABEL}"
)
_SIDE = re.compile(
    rf"{_OPERAND}(?: ?\))*+(?:(?: ?[-+*/^] ?|(?<=[\d)])(?=\()){_OPERAND}(?: ?\))*+)*+"
)
_PART = re.compile(rf"({NUMBER}|\bpi\b)((?: ?[%)!])*)({_LABEL})")
_NOUN = re.compile(r" ?(?!(?:an?|in|at|are|as)\b)(\w+?)(?:(?<=\w\w)s)?\b")


@dataclass(frozen=True)
class Side:
    """A number or an expression, with its units, and what stands next to it on its line."""

    text: str
    before: str
    after: str
    """Up to the next side."""
    next: str
    """The text of that side, if there is one."""

    @cached_property
    def bare(self) -> str:
        """For `calc`: without its units."""
        degree = "°" if re.search(r"(sin|cos|tan)\(", self.text) else ""
        return _balanced(_PART.sub(lambda p: p[1] + p[2] + degree * ("°" in p[3]), self.text))

    @property
    def value(self) -> Fraction | None:
        return value_of(self.bare)

    def scaled(self, scales: Mapping[str, Fraction]) -> Fraction | None:
        """Its value with its units converted, so that 90 minutes equal 1.5 hours."""
        text = _PART.sub(lambda p: f"({p[1]}*{_scale(p[3], scales)}){p[2]}", self.text)
        return value_of(_balanced(text))

    def in_base(self, base: int) -> Fraction | None:
        try:
            return value_of(re.sub(NUMBER, lambda number: str(int(number[0], base)), self.bare))
        except ValueError:
            return None

    @cached_property
    def labels(self) -> list[str]:
        """The words after each number."""
        return [part[3] for part in _PART.finditer(self.text)]

    @cached_property
    def units(self) -> list[str]:
        """What each number counts or measures, in the singular. Empty if it does not say."""
        found = (UNIT.match(label.strip()) or _NOUN.match(label) for label in self.labels)
        return [each[1] if each else "" for each in found]


@lru_cache(1024)
def value_of(expression: str) -> Fraction | None:
    for reading in (str, plain_expression):  # Only the second knows what 80 + 15% is.
        try:
            return as_fraction(evaluate(parse(reading(expression) or "")))
        except ToolError:
            continue
    return None


@lru_cache(16)
def plain_lines(text: str) -> list[str]:
    """The text with its arithmetic in plain signs. A chain of equations is on one line."""
    for pattern, replacement in _MARKUP:
        text = re.sub(pattern, replacement, text)
    text = phrases_as_signs(normalise(text).lower())
    for pattern, replacement in _WORDING:
        text = re.sub(pattern, replacement, text)
    text = _HOURS_AND_MINUTES.sub(lambda time: f"{60 * int(time[1]) + int(time[2])} minutes", text)
    return [" ".join(line.split()) for line in text.splitlines()]


@lru_cache(1024)  # A streaming answer is checked again with each new line.
def sides(line: str) -> list[Side]:
    spans = [*(found.span() for found in _SIDE.finditer(line)), (len(line), len(line))]
    return [
        Side(line[start:end], line[max(0, start - 30) : start], line[end:a], line[a:b])
        for (start, end), (a, b) in pairwise(spans)
    ]


def _scale(label: str, scales: Mapping[str, Fraction]) -> Fraction:
    """What a label such as "km per hour" multiplies its number by."""
    top, *below = (UNIT.search(part) for part in re.split(r"/|\b(?:per|an?|each)\b|每", label))
    scale = scales[top[1]] if top else Fraction(1)
    for unit in filter(None, below):
        scale /= scales[unit[1]]
    return scale


def _balanced(expression: str) -> str:
    """Without the brackets that belong to the sentence around it."""
    extra = expression.count("(") - expression.count(")")
    surplus = rf"^(\( ?){{1,{extra}}}" if extra > 0 else rf"( ?\)){{0,{-extra}}}$"
    return re.sub(surplus, "", expression)
