"""Recognises a query that is plainly an expression. In any doubt it leaves it to the model."""

import re

from tools.definition import ToolError
from tools.math.calculator import with_times_signs
from tools.math.syntax import MAX_LENGTH, Node, normalise, parse, walk

_OPENING = re.compile(
    r"(?:(?:please|hey|hi|can you|could you|tell me|what is|what['’]?s|what does|how much is"
    r"|calculate|calc|compute|evaluate|work out|solve|find|the (?:value|result) of|the)\b[ ,:]*"
    r"|(?:请问|请|帮我|帮忙|你好|计算|算算|算|求|一下)[ ,:]*)*"
)
_CLOSINGS = (
    *"?。.=, ",
    *("please", "thanks", "equal to", "equals", "equal", "is what", "what"),
    *("等于", "是多少", "为多少", "得多少", "是几", "得几", "多少", "几"),
    *("的结果", "的值", "呢", "啊", "呀"),
)

_ENGLISH_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_NUMBER_WORDS = {word: str(value) for value, word in enumerate(_ENGLISH_NUMBERS.split())}
_CHINESE_DIGITS = "零一二三四五六七八九"

_N = r"(-?\d[\d,]*(?:\.\d+)?)"
# As on a pocket calculator. The answer shows the expression, and so how it was read.
_SURCHARGES = {
    f"{_N} ?(?:[+]|plus|加上?) ?{_N} ?(?:%|percent)": "{0} * (1 + {1}%)",
    f"{_N}(?: - | minus | ?减去? ?){_N} ?(?:%|percent)": "{0} * (1 - {1}%)",  # 10-15% is a range
}
_PHRASES = {
    f"{_N} ?(?:%|percent|per cent) of {_N}": "{0}% * {1}",
    f"{_N} ?的 ?{_N} ?%": "{0} * {1}%",
    f"{_N} ?的百分之 ?{_N}": "{0} * {1}%",
    f"{_N} ?(?:%|percent) off {_N}": "{1} * (1 - {0}%)",
    f"half of {_N}": "{0} / 2",
    f"{_N} ?的一半": "{0} / 2",
    f"(?:square root of|sqrt of|sqrt|根号) ?{_N}": "sqrt({0})",
    f"{_N} ?(?:的算术平方根|的平方根|开平方|开根号)": "sqrt({0})",
    f"cube root of {_N}": "cbrt({0})",
    f"{_N} ?的立方根": "cbrt({0})",
    f"{_N} ?(?:squared|的平方)": "{0}^2",
    f"{_N} ?(?:cubed|的立方)": "{0}^3",
    f"{_N} (?:raised )?to the power(?: of)? {_N}": "{0}^{1}",
    f"{_N} (?:raised )?to the {_N}(?:st|nd|rd|th)(?: power)?": "{0}^{1}",
    f"{_N} ?的 ?{_N} ?次[方幂]": "{0}^{1}",
    f"{_N} ?(?:factorial|的阶乘)": "{0}!",
    f"factorial of {_N}": "{0}!",
    f"(?:add|sum of) {_N} and {_N}": "{0} + {1}",
    f"subtract {_N} from {_N}": "{1} - {0}",
    f"(?:multiply|product of) {_N} (?:and|by) {_N}": "{0} * {1}",
    f"divide {_N} by {_N}": "{0} / {1}",
}
# 除 alone is missing on purpose: schools teach that 3 除 6 is 6 / 3, and many people mean 3 / 6.
_SPOKEN = {
    "+": re.compile(r" ?(?:\bplus\b|加上?) ?"),
    "-": re.compile(r" ?(?:\bminus\b|减去?) ?"),
    "*": re.compile(r" ?(?:\btimes\b|\bmultiplied by\b|乘[以上]?) ?"),
    "/": re.compile(r" ?(?:\bdivided by\b|除以) ?"),
}

_DIVISOR_BEFORE_BRACKET = re.compile(r"(/ ?[\d.]+) ?\(")  # 6/2(1+2) is read from left to right

_DOUBTFUL = re.compile(
    r"""
      (?<![\d.,]) 0\d                                          # 555-0100, 2024-03-05
    | ^ \d\d? ([-/]) \d\d? \1 (?:\d\d|\d{4}) $                 # 25/12/2024
    | ^ (?:19|20)\d\d ([-/]) \d\d? \2 \d\d? $                  # 2024-12-25
    | \b log \( [^,]* $                                        # base 10, or e?
    | \b (?:sin|cos|tan|cot|sec|csc) \( (?![^)]*(?:°|deg|pi))  # degrees, or radians?
    | ^ (?!.*(?:sin|cos|tan|cot|sec|csc)) .* (?:°|deg)         # 30° + 45° would come in radians
    | \d e $ | ^ e -                                           # 5e and e-4 are names of things
    | ^ (?=.*[-+*/^]) [^!]* \d ! $                             # a factorial, or excitement?
    """,
    re.VERBOSE,
)
_ASKS_FOR_ARITHMETIC = re.compile(r"calc|compute|evaluate|equal|=|算|等于")
_LOOKS_LIKE_A_NAME = re.compile(
    r"""
      20[1-3]\d [-/] 1[0-2] | (?:19|20)\d\d / (?:19|20)\d\d    # 2024-12, 2023/2024
    | [+]? (?:\d+-)* \d{2,5} - \d{4,} (?:-\d+)*                # phone numbers, 1914-1918
    | (?:\+\d+|97[89]) (?:-\d+){2,}                            # +44-20-123, ISBNs
    | 24/7 | 24/7/365 | 9/11 | 7-11 | 9-5 | 50/50 | 50-50 | 20/20
    """,
    re.VERBOSE,
)


def plain_expression(query: str) -> str | None:
    """The expression for `calc`, if the query asks for its value and for nothing else."""
    if len(query) > MAX_LENGTH or "\n" in query.strip():
        return None
    query = " ".join(normalise(query).lower().split())
    text = _without_courtesies(query)
    expression = _from_words(_with_digits(text)) or with_times_signs(text)
    expression = _DIVISOR_BEFORE_BRACKET.sub(r"\1*(", expression)
    is_name = _LOOKS_LIKE_A_NAME.fullmatch(expression) and not _ASKS_FOR_ARITHMETIC.search(query)
    if is_name or _DOUBTFUL.search(expression):
        return None
    try:
        parts = walk(parse(expression))
    except ToolError:
        return None
    names = {part for part in parts if isinstance(part, str)}
    operations = {part.operation for part in parts if isinstance(part, Node)}
    is_calculation = operations - {"negate", "percent", "radians"}
    return expression if is_calculation and names <= {"pi", "e"} else None


def phrases_as_signs(text: str) -> str:
    """A longer text, with each phrase such as "half of 10" replaced by its expression."""
    for phrase, template in _PHRASES.items():
        text = re.sub(rf"(?<![\d.,]){phrase}", template.format(r"\1", r"\2"), text)
    return text


def _without_courtesies(text: str) -> str:
    text = _OPENING.sub("", text, count=1)
    end = len(text)
    while closing := next((word for word in _CLOSINGS if text.endswith(word, 0, end)), ""):
        end -= len(closing)
    return text[:end].strip("`")


def _with_digits(text: str) -> str:
    """Small numbers in words become digits. Larger ones become text that no phrase matches."""

    def chinese(found: re.Match[str]) -> str:
        tens, ten, ones = found[0].rpartition("十")
        value = _CHINESE_DIGITS.index(ones or "零")
        if ten:
            value += 10 * _CHINESE_DIGITS.index(tens or "一")
        return f" {value} "

    text = re.sub(r"(?<![-\w])[a-z]+(?![-\w])", lambda w: _NUMBER_WORDS.get(w[0], w[0]), text)
    digit = f"[{_CHINESE_DIGITS}]"
    text = re.sub(f"{digit}?十{digit}?|{digit}(?!半)", chinese, text)
    return " ".join(text.split())


def _from_words(text: str) -> str | None:
    for phrase, template in (_PHRASES | _SURCHARGES).items():
        if found := re.fullmatch(phrase, text):
            if found[1].startswith("-") and template.startswith(("{0}^", "{0}!")):
                return None  # -3 squared is 9 to some and -9 to others
            return template.format(*(f"({n})" if n.startswith("-") else n for n in found.groups()))
    for sign, words in _SPOKEN.items():
        text = words.sub(f" {sign} ", text)
    parts = text.split(" ")
    signs = set(parts[1::2])
    # Speech has no brackets, so "2 plus 3 times 4" could be 14 or 20.
    one_reading = signs <= {"+", "-"} or signs == {"*"} or (signs == {"/"} and len(parts) == 3)
    return text if one_reading and all(re.fullmatch(_N, part) for part in parts[::2]) else None
