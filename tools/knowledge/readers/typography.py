"""Typography that all formats share: headings, superscripts and list numbers."""

import re

# A line that only looks like a heading ranks below every real one.
GUESSED_LEVEL = 20

_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)）]*\s*$")
_NO_HEADING = re.compile(r"[-*•·|]|.*[,;，；、]$|.*[:：\t].")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]"
)
_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ["ff", "fi", "fl", "ffi", "ffl", "st", "st"], strict=True))
_PLAIN = {"\u2010": "-", "\u2011": "-", "\xa0": " ", "\v": "\n", "\f": "\n", **_LIGATURES}
_VARIANTS = re.compile(f"[{''.join(_PLAIN)}]")
_RAISED = str.maketrans("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")

_ROMAN = "M 1000,CM 900,D 500,CD 400,C 100,XC 90,L 50,XL 40,X 10,IX 9,V 5,IV 4,I 1"
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}


def legible(text: str) -> str:
    """The text as it would be typed: no invisible characters, and no typesetter's variants."""
    return _VARIANTS.sub(lambda found: _PLAIN[found[0]], _INVISIBLE.sub("", text))


def raised(text: str) -> str:
    """A superscript, written so that 10³ never reads as 103."""
    return _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, small: dict[int, int], sign: str) -> str:
    if all(ord(char) in small or char.isspace() for char in text):
        return text.translate(small)
    # Without figures, as in 1st, nothing can be misread.
    return text.replace(text.strip(), f"{sign}({text.strip()})") if re.search(r"\d", text) else text


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-20:]))


def guessed_level(line: str) -> int:
    """The level of a line that looks like a heading, or else 0."""
    short = len(line.encode(errors="replace")) <= 48 and len(line.split()) <= 6
    worded = short and any(map(str.isalpha, line)) and not line[0].islower()
    is_heading = worded and not ends_sentence(line) and not _NO_HEADING.match(line)
    return GUESSED_LEVEL if is_heading else 0


def numeral(number: int, style: str) -> str:
    """A style that is unknown, or cannot write the number, gives plain digits."""
    if style == "none":
        return ""
    if not 0 < number < 4000:
        return str(number)
    if style.endswith(("Letter", "Roman")):
        rounds, letter = divmod(number - 1, 26)
        upper = _roman(number) if "Roman" in style else chr(ord("A") + letter) * (rounds + 1)
        return upper.lower() if style.startswith("lower") else upper
    if "Counting" in style:
        return _chinese(number)
    series = _SERIES.get(style.removesuffix("Chinese"), "")
    if number <= len(series):
        return series[number - 1]
    return f"{number:02}" if style == "decimalZero" else str(number)


def _roman(number: int) -> str:
    written = ""
    for letters, value in map(str.split, _ROMAN.split(",")):
        times, number = divmod(number, int(value))
        written += letters * times
    return written


def _chinese(number: int) -> str:
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    written = "".join("零一二三四五六七八九"[int(d)] + unit * (d != "0") for d, unit in places)
    written = written.strip("零").replace("零零", "零")
    return written.removeprefix("一") if 10 <= number < 20 else written
