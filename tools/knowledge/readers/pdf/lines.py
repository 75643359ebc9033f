"""Gathers the characters on a page into lines, and mends words that a line break has split."""

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pypdfium2
import pypdfium2.raw as pdfium

from common.errors import InputError
from tools.knowledge.readers.typography import lowered, raised

T = TypeVar("T")

# Stands for a glyph that the file gives no character for. It is mostly a ligature.
UNKNOWN = "\0"

# Horizontal or vertical lines, by their distance from the page's edge: where each starts and ends.
_Rules = dict[int, list[tuple[float, float]]]

# PDFium must not be entered by two threads at once, even for different files.
_PDFIUM = threading.Lock()

_WIDE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
_HYPHENS = "-\u2010\xad"
_WORD = re.compile(rf"(?:[^\W\d_]|{UNKNOWN})+")
# Each ligature, and where English has it (at the _). The first that fits is the best guess.
_LIGATURES = {
    "ffl": r"^(o_ine|(ba|ra|shu|mu)_[ei])",
    "ffi": r"(^(un)?o|^(in|co)?e|su|di|tra)_c|^a_[lrdx]",
    "ff": r"_$|(^(in|un)?[aeo]|di|su|sta|tari|co|bu)_[aeiosu]",
    "fl": r"_([aouy]|e[xec]|i(ght|ct|p))",
    "fi": "",
}


@dataclass(frozen=True)
class TextLine:
    """Text on one baseline, up to a wide gap. It is measured in points, and `y` grows upward."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool


class _Font(NamedTuple):
    size: float
    bold: bool
    angle: float


class _Glyph(NamedTuple):
    char: str
    spaced: bool
    left: float
    right: float
    y: float
    font: _Font


def read_lines(path: Path) -> list[list[TextLine]]:
    """Each page's lines, in the order in which they were drawn."""
    with _PDFIUM, path.open("rb") as file:
        try:
            document = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pdfium.FPDF_ERR_PASSWORD:
                raise InputError(f"{path} is locked. Save a copy without the password.") from error
            raise
        with closing(document):
            return [_page_lines(page) for page in document]


def runs_of(items: Iterable[T], follows: Callable[[T, T], bool]) -> list[list[T]]:
    """The items in groups of neighbours. A group goes on while `follows(previous, item)`."""
    runs: list[list[T]] = []
    for item in items:
        if runs and follows(runs[-1][-1], item):
            runs[-1].append(item)
        else:
            runs.append([item])
    return runs


def _page_lines(page: Any) -> list[TextLine]:
    with closing(page), closing(page.get_textpage()) as text:
        paths = (path.get_bounds() for path in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], 1))
        rules: _Rules = {}
        borders: _Rules = {}
        for left, bottom, right, top in paths:
            if top - bottom < 2.5:
                rules.setdefault(round((top + bottom) / 2), []).append((left, right))
            else:
                for side in left, right:
                    borders.setdefault(round(side), []).append((bottom, top))
        runs = runs_of(_glyphs(text.raw), lambda last, glyph: _follows(last, glyph, borders))
    return [line for run in runs if (line := _line(run, rules)).text]


def _glyphs(text: Any) -> Iterator[_Glyph]:
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    fonts: dict[bytes, _Font] = {}
    spaced = False
    for index in range(pdfium.FPDFText_CountChars(text)):
        char = chr(pdfium.FPDFText_GetUnicode(text, index))
        if char in " \xa0\u3000\r\n\t":
            spaced = spaced or char not in "\r\n"
            continue
        if char < " " or char in "\ufffd\ufffe":
            char = "-" if pdfium.FPDFText_IsHyphen(text, index) else UNKNOWN
        owner = bytes(pdfium.FPDFText_GetTextObject(text, index))
        font = fonts.get(owner) or fonts.setdefault(owner, _font(text, index))
        quarters = round(font.angle / 90)
        if abs(font.angle - 90 * quarters) > 15:
            continue  # A watermark.
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
        # Measured along the text, so that a page on its side reads like any other.
        left, right, baseline = (
            (box.left, box.right, y.value),
            (box.bottom, box.top, -x.value),
            (-box.right, -box.left, -y.value),
            (-box.top, -box.bottom, x.value),
        )[quarters]
        yield _Glyph(char, spaced, left, right, baseline, font)
        spaced = False


def _font(text: Any, index: int) -> _Font:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(200)
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    size = abs(pdfium.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    bold = any(mark in name.value.lower() for mark in (b"bold", b"black", b"-medi", b"cmbx"))
    return _Font(round(size, 1) or 1, bold, math.degrees(math.atan2(matrix.b, matrix.a)))


def _follows(last: _Glyph, glyph: _Glyph, borders: _Rules) -> bool:
    em, gap = max(last.font.size, glyph.font.size), glyph.left - last.right
    # Only smaller type is raised or lowered, and a justified line may stretch its spaces far.
    drift = 0.2 if last.font.size == glyph.font.size else 0.7
    if abs(glyph.y - last.y) > drift * em or gap > 1.3 * em or glyph.left < last.left - em:
        return False
    between = range(round(last.right), round(glyph.left) + 1) if gap > em / 2 else ()
    return not any(low < glyph.y < high for x in between for low, high in borders.get(x, ()))


def _rules_through(glyph: _Glyph, rules: _Rules) -> Iterator[tuple[float, float]]:
    low, high = (round(glyph.y + share * glyph.font.size) for share in (0.2, 0.4))
    for height in range(low, high + 1):
        for start, end in rules.get(height, ()):
            if start < (glyph.left + glyph.right) / 2 < end:
                yield start, end


def _line(run: list[_Glyph], rules: _Rules) -> TextLine:
    size = Counter(glyph.font.size for glyph in run).most_common(1)[0][0]
    y = next(glyph.y for glyph in run if glyph.font.size == size)
    left, right = min(glyph.left for glyph in run), max(glyph.right for glyph in run)
    kept, gap = [], False
    for glyph in run:
        # A rule that runs far past the line is part of a drawing.
        through = _rules_through(glyph, rules) if rules else ()
        struck = any(left - size < start and end < right + size for start, end in through)
        if not struck:
            kept.append(glyph._replace(spaced=True) if gap else glyph)
        gap = struck and (gap or glyph.spaced)

    def shift(glyph: _Glyph) -> Any:
        rise = (glyph.y - y) / size
        small = glyph.font.size < size
        return raised if rise > 0.2 else lowered if small and rise < -0.07 else str

    text = "".join(
        write("".join(" " * glyph.spaced + glyph.char for glyph in same))
        for write, same in groupby(kept, shift)
    )
    # PDFium gives a rare character as the two halves of its UTF-16 form.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    bold = all(glyph.font.bold for glyph in run if glyph.char.isalpha())
    return TextLine(text.strip(), left, right, y, size, bold and any(map(str.isalpha, text)))


class Spelling:
    """Mends hyphenated words and lost ligatures, by how the rest of the document spells them."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join(lines).casefold()
        whole = re.sub(rf"\b\w+[{_HYPHENS}]\n\w+", " ", text)
        self._words = {*re.findall(r"\w+", whole), *re.findall(r"\b\w+-\w+", whole)}

    def joined(self, lines: Iterable[str]) -> str:
        """The lines of one paragraph as one line."""
        parts: list[str] = []
        for line in lines:
            if parts:
                parts[-1] = self._ending(parts[-1], line)
            parts.append(line)
        return _WORD.sub(self._with_ligature, text) if UNKNOWN in (text := "".join(parts)) else text

    def _ending(self, line: str, following: str) -> str:
        if line[-1] not in _HYPHENS or line[-2:-1] in ("", " "):
            return line if _WIDE.match(line[-1]) or _WIDE.match(following) else f"{line} "
        head, tail = re.search(r"[^\W\d]+$", line[-40:-1]), re.match(r"[^\W\d]+", following)
        if not (head and tail):
            return line
        first, second = head[0].casefold(), tail[0].casefold()
        compound = f"{first}-{second}" in self._words or {first, second} <= self._words
        compound = compound or (tail[0][0].isupper() and not head[0].isupper())
        return line if compound and first + second not in self._words else line[:-1]

    def _with_ligature(self, found: re.Match[str]) -> str:
        word = found[0]
        if not re.search("[a-z]", word):
            return word.replace(UNKNOWN, " ")
        gapped = word.casefold().replace(UNKNOWN, "_")
        known = [each for each in _LIGATURES if gapped.replace("_", each) in self._words]
        likely = (each for each, where in _LIGATURES.items() if re.search(where, gapped))
        return word.replace(UNKNOWN, known[0] if known else next(likely))
