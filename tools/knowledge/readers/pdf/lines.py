"""Gathers the characters on a page into lines, and mends words that a line break has split."""

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple, TypeVar

import pypdfium2
import pypdfium2.raw as pdfium

from common.errors import InputError
from common.text import english_word_list
from tools.knowledge.readers.typography import ends_sentence, lowered, raised

T = TypeVar("T")

# Stands for a glyph that the file gives no character for. It is mostly a ligature.
UNKNOWN = "\0"

# Horizontal or vertical lines, by their distance from the page's edge: where each starts and ends.
Rules = dict[int, list[tuple[float, float]]]

# PDFium must not be entered by two threads at once, even for different files.
_PDFIUM = threading.Lock()

MARKER = r"[-–•·▪◦*\uf000-\uf0ff]|\(?(\d{1,3}|[a-z]|[ivx]{2,4})[.)]|第\w{1,6}[章节条]"
ITEM = re.compile(rf"({MARKER})\s|（?[\d一二三四五六七八九十]{{1,3}}[、）]")
FIGURE = re.compile(r"[-−+(]?[$€£¥]? ?\d([\d.,:/ -]*\d)? ?[%)€]?")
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
    order: int  # in which the page's lines were drawn
    table: int = 0  # for a cell, a number that only its table has

    @property
    def wide(self) -> bool:
        """A shorter line is a cell or a label, and was not broken for lack of room."""
        return self.right - self.left > 10 * self.size

    def is_like(self, last: "TextLine") -> bool:
        weight = last.bold == self.bold or self.text[0].islower()
        apart = ITEM.match(self.text) or " | " in last.text + self.text
        return abs(last.size - self.size) < 0.6 and weight and not apart

    def continues(self, last: "TextLine") -> bool:
        """Whether the words alone suggest that a sentence goes on. Chinese has no capitals."""
        opening = self.text[0]
        small = opening.islower() or (opening.isalpha() and not opening.isupper() and last.wide)
        return self.is_like(last) and small and not ends_sentence(last.text)


class DrawnPage(NamedTuple):
    lines: list[TextLine]
    rules: Rules  # the horizontal ones
    unread: str  # why text is missing


class _Font(NamedTuple):
    size: float
    bold: bool
    angle: float


class _Glyph(NamedTuple):
    char: str
    space: str  # before it: " " if the file has one, or "?" if PDFium infers one
    left: float
    right: float
    y: float
    font: _Font


def read_pages(path: Path) -> list[DrawnPage]:
    with _PDFIUM, path.open("rb") as file:
        try:
            document = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pdfium.FPDF_ERR_PASSWORD:
                raise InputError(f"{path} is locked. Save a copy without the password.") from error
            raise
        with closing(document):
            return [_drawn(document, number) for number in range(len(document))]


def runs_of(items: Iterable[T], follows: Callable[[T, T], bool]) -> list[list[T]]:
    """The items in groups of neighbours. A group goes on while `follows(previous, item)`."""
    runs: list[list[T]] = []
    for item in items:
        if runs and follows(runs[-1][-1], item):
            runs[-1].append(item)
        else:
            runs.append([item])
    return runs


def _drawn(document: Any, number: int) -> DrawnPage:
    try:
        page = document[number]
    except pypdfium2.PdfiumError:
        return DrawnPage([], {}, "is damaged")
    with closing(page), closing(page.get_textpage()) as text:
        glyphs, rules, borders = list(_glyphs(text.raw)), Rules(), Rules()
        for path in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], 1):
            for (left, right), (low, high) in _sides(path):
                if high - low < 1:
                    rules.setdefault(round(low), []).append((left, right))
                elif right - left < 1:
                    borders.setdefault(round(left), []).append((low, high))
        images = [each.get_bounds() for each in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])]
        share = sum((r - x) * (t - y) for x, y, r, t in images) / math.prod(page.get_size())
    # A scan may bear a typed stamp or page number.
    scanned = (share > 0.4 and len(glyphs) < 200) or (not glyphs and bool(images or rules))
    runs = runs_of(glyphs, lambda last, glyph: _follows(last, glyph, borders))
    lines = (_line(run, rules, order) for order, run in enumerate(_cells(runs)))
    return DrawnPage([line for line in lines if line.text], rules, "may be scanned" * scanned)


def _sides(path: Any) -> Iterator[list[list[float]]]:
    """How far each straight side of a shape reaches, across the page and up it."""
    x, y, matrix, last = ctypes.c_float(), ctypes.c_float(), path.get_matrix(), (0, 0)
    for index in range(pdfium.FPDFPath_CountSegments(path)):
        pdfium.FPDFPathSegment_GetPoint(
            segment := pdfium.FPDFPath_GetPathSegment(path, index), x, y
        )
        start, last = last, matrix.on_point(x.value, y.value)
        if pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO:
            yield [sorted(ends) for ends in zip(start, last, strict=True)]


def _glyphs(text: Any) -> Iterator[_Glyph]:
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    fonts: dict[bytes, _Font] = {}
    space = ""
    for index in range(pdfium.FPDFText_CountChars(text)):
        char = chr(pdfium.FPDFText_GetUnicode(text, index))
        if char in " \xa0\u3000\r\n\t":
            if char not in "\r\n" and space != " ":
                space = "?" if pdfium.FPDFText_IsGenerated(text, index) else " "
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
        yield _Glyph(char, space, left, right, baseline, font)
        space = ""


def _font(text: Any, index: int) -> _Font:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(200)
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    size = abs(pdfium.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    bold = any(mark in name.value.lower() for mark in (b"bold", b"black", b"-medi", b"cmbx"))
    return _Font(round(size, 1) or 1, bold, math.degrees(math.atan2(matrix.b, matrix.a)))


def _follows(last: _Glyph, glyph: _Glyph, borders: Rules) -> bool:
    em, gap = max(last.font.size, glyph.font.size), glyph.left - last.right
    # Only smaller type is raised or lowered, and a justified line may stretch its spaces far.
    drift = 0.2 if last.font.size == glyph.font.size else 0.7
    if abs(glyph.y - last.y) > drift * em or gap > 1.3 * em or glyph.left < last.left - em:
        return False
    apart = gap > (0.5 if glyph.space == " " else 0.1) * em
    between = range(round(last.right), round(glyph.left) + 1) if apart else ()
    return not any(low < glyph.y < high for x in between for low, high in borders.get(x, ()))


def _rules_through(glyph: _Glyph, rules: Rules) -> Iterator[tuple[float, float]]:
    low, high = (round(glyph.y + share * glyph.font.size) for share in (0.2, 0.4))
    for height in range(low, high + 1):
        for start, end in rules.get(height, ()):
            if start < (glyph.left + glyph.right) / 2 < end:
                yield start, end


def _cells(runs: list[list[_Glyph]]) -> Iterator[list[_Glyph]]:
    """Splits a column of figures from the next, which a spreadsheet sets closer than a space."""

    def cut(run: list[_Glyph]) -> int:
        # Each piece of text that is drawn at once has a font object of its own.
        n = next((n for n, glyph in enumerate(run) if glyph.font is not run[0].font), 0)
        apart = n and run[n].space != " " and run[n].left - run[n - 1].right > run[n].font.size / 9
        return n if apart and FIGURE.fullmatch("".join(glyph.char for glyph in run[:n])) else 0

    edges = Counter(round(run[cut(run)].left) for run in runs)
    for run in runs:
        n = cut(run)
        yield from (run[:n], run[n:]) if n and edges[round(run[n].left)] > 2 else (run,)


def _spaced(run: list[_Glyph], size: float) -> Iterator[_Glyph]:
    """The glyphs, with a space at each gap that is clearly wider than those between letters."""
    gaps = [(a.char + b.char, (b.left - a.right) / size) for a, b in pairwise(run)]
    inner = [gap for pair, gap in gaps if pair.isalpha()]
    tracking = usual if len(inner) > 3 and 0.03 < (usual := median(inner)) < 0.22 else 0
    for glyph, (pair, gap) in zip(run, [("", 0), *gaps], strict=True):
        wide = gap > tracking + 0.15 and not _WIDE.search(pair)
        spaced = wide or glyph.space == " " or (glyph.space and not tracking)
        space = " " if spaced and "\xad" not in pair else ""
        yield glyph if space == glyph.space else glyph._replace(space=space)


def _line(run: list[_Glyph], rules: Rules, order: int) -> TextLine:
    size = Counter(glyph.font.size for glyph in run).most_common(1)[0][0]
    y = next(glyph.y for glyph in run if glyph.font.size == size)
    left, right = min(glyph.left for glyph in run), max(glyph.right for glyph in run)
    kept, gap = [], False
    for glyph in _spaced(run, size):
        # A rule that runs far past the line is part of a drawing.
        through = _rules_through(glyph, rules) if rules else ()
        struck = any(left - size < start and end < right + size for start, end in through)
        if not struck:
            kept.append(glyph._replace(space=" ") if gap else glyph)
        gap = struck and (gap or bool(glyph.space))

    def shift(glyph: _Glyph) -> Any:
        rise = (glyph.y - y) / size
        small = glyph.font.size < size
        return raised if rise > 0.2 else lowered if small and rise < -0.07 else str

    text = "".join(
        write("".join(glyph.space + glyph.char for glyph in same))
        for write, same in groupby(kept, shift)
    )
    # PDFium gives a rare character as the two halves of its UTF-16 form.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    bold = all(glyph.font.bold for glyph in run if glyph.char.isalpha())
    return TextLine(text.strip(), left, right, y, size, bold and any(map(str.isalpha, text)), order)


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
        if line[-1] == "\xad" or not (head and tail):
            return line
        first, second = head[0].casefold(), tail[0].casefold()
        # PDFium gives a soft hyphen at a line's end as a plain one, so the words must decide.
        two = {first, second} <= self._words and f"\n{first}{second} " not in english_word_list()
        named = tail[0][0].isupper() and not head[0].isupper()
        compound = two or named or f"{first}-{second}" in self._words
        return line if compound and first + second not in self._words else line[:-1]

    def _with_ligature(self, found: re.Match[str]) -> str:
        word = found[0]
        if not re.search("[a-z]", word):
            return word.replace(UNKNOWN, " ")
        gapped = word.casefold().replace(UNKNOWN, "_")
        known = [each for each in _LIGATURES if gapped.replace("_", each) in self._words]
        likely = (each for each, where in _LIGATURES.items() if re.search(where, gapped))
        return word.replace(UNKNOWN, known[0] if known else next(likely))
