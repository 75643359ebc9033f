"""Typography that all formats share: headings, superscripts, symbols, links and list numbers."""

import re

# A line that only looks like a heading ranks below every real one.
GUESSED_LEVEL = 20
# Pictures are named as unread, except those under 20 cm², such as logos and icons.
PICTURES = "its pictures"
MIN_PICTURE_AREA = 16_000  # square points

_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)）]*\s*$")
_NO_HEADING = re.compile(r"[-*•·|]|.*[,;，；、]$|.*[:：\t].")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]"
)
_NO_ADDRESS = re.compile(r"#|javascript:|data:|NULL$", re.I)
_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ["ff", "fi", "fl", "ffi", "ffl", "st", "st"], strict=True))
_PLAIN = {"\u2010": "-", "\u2011": "-", "\xa0": " ", "\v": "\n", "\f": "\n", **_LIGATURES}
_VARIANTS = re.compile(f"[{''.join(_PLAIN)}]")
_RAISED = str.maketrans("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")

# Symbol fonts draw other things in the places of letters. By font: runs of codes, from the first.
# Of the picture fonts, these are the marks that carry meaning in a list or a table.
_SYMBOL_FONTS = {
    "symbol": {
        0x21: "!∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x60: "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~",
        0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
        0xF1: "〉∫",
    },
    "wingdings": {
        0x21: "✎✂✁👓🔔📖🕯☎✆✉✉",
        0x43: "👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄",
        0x6C: "●○■☐☐☐☐◆◆◆❖◆☒",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•▪○○○◉◎○▪☐✦✦★",
        0xD7: "◄►▲▼←→↑↓←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⇔⇕↖↗↙↘▭▫✗✓☒☑",
    },
    "wingdings 2": {0x4F: "✗✓☒☑☒☒☒☒⊘⊘", 0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0x95: "·•●●○○○◉◉▪▪■■☐"},
    "wingdings 3": {0x21: "←→↑↓↖↗↙↘", 0x66: "←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷◣◢◤◥◀▶▲", 0x80: "▼▲▼◀▶"},
    "webdings": {0x33: "◀▶▲▼", 0x61: "✓🚲☐", 0x67: "■", 0x6E: "●", 0x72: "✗"},
    "marlett": {0x61: "✓✓", 0x72: "✗"},
    **{name: {0x33: "✓✓✗✗✗✗"} for name in ("zapfdingbats", "zapf dingbats", "monotype sorts")},
}
_SYMBOLS = {
    font: {first + n: char for first, chars in runs.items() for n, char in enumerate(chars)}
    for font, runs in _SYMBOL_FONTS.items()
}

_ROMAN = "M 1000,CM 900,D 500,CD 400,C 100,XC 90,L 50,XL 40,X 10,IX 9,V 5,IV 4,I 1"
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}


def legible(text: str) -> str:
    """The text as it would be typed: no invisible characters, and no typesetter's variants."""
    return _VARIANTS.sub(lambda found: _PLAIN[found[0]], _INVISIBLE.sub("", text))


def in_font(text: str, font: str | None) -> str:
    """The characters that a font draws: `m` in Symbol is µ. One that is not known becomes �."""
    if not (known := _SYMBOLS.get((font or "").partition(",")[0].lower())):
        return text
    # Office moves a symbol's code into the private use area, or leaves it as it is.
    codes = "[!-\x9f\xa1-\xff\uf021-\uf0ff]"
    return re.sub(codes, lambda c: known.get(ord(c[0]) & 0xFF, "�"), text).replace("\uf020", " ")


def linked(text: str, address: str) -> str:
    """A link as Markdown writes it, unless it stays in the document or its text says it all."""
    words, address = text.strip(), address.strip().replace(" ", "%20")
    if not words or address in ("", words, f"mailto:{words}") or _NO_ADDRESS.match(address):
        return text
    return text.replace(words, f"[{words}]({address})")


def shifted(text: str, position: str | None) -> str:
    """Text at a position that Office names, such as `superscript`."""
    return {"superscript": raised, "subscript": lowered}.get(position or "", str)(text)


def raised(text: str) -> str:
    """A superscript, written so that 10³ never reads as 103."""
    return _small(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _small(text, _LOWERED, "_")


def _small(text: str, small: dict[int, int], sign: str) -> str:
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
