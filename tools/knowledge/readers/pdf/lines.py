"""Gathers a page's characters into lines and its strokes into rules, and mends broken words."""

import ctypes
import math
import re
import threading
from bisect import bisect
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
from tools.knowledge.readers.typography import (
    MIN_PICTURE_AREA,
    ends_sentence,
    in_font,
    lowered,
    raised,
)

T = TypeVar("T")

# Stands for a glyph that the file gives no character for. It is mostly a ligature.
UNKNOWN = "\0"

# In points. Strokes that come this near each other touch, and a thinner box is a stroke.
NEAR = 3
# In ems. A shorter line is a cell or a label, and was not broken for lack of room.
PROSE_WIDTH = 10

FIGURE = re.compile(r"[-−+(]?[$€£¥]? ?\d([\d.,:/ -]*\d)? ?[%)€]?")
MARKER = r"[-–•·▪◦*●○■◆❖►✓\uf000-\uf0ff]|\(?(\d{1,3}|[a-z]|[ivx]{2,4})[.)]|第\w{1,6}[章节条]"
ITEM = re.compile(rf"({MARKER})\s|（?[\d一二三四五六七八九十]{{1,3}}[、）]")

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
    """Text on one baseline, up to a wide gap. It is measured in points, and `y` grows upward.

    `order` counts the lines as they were drawn. A cell has its table's number, from 1.
    """

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    order: int
    table: int = 0

    @property
    def wide(self) -> bool:
        return self.right - self.left > PROSE_WIDTH * self.size

    def is_like(self, last: "TextLine") -> bool:
        weight = last.bold == self.bold or self.text[0].islower()
        apart = ITEM.match(self.text) or " | " in last.text + self.text
        return abs(last.size - self.size) < 0.6 and weight and not apart

    def continues(self, last: "TextLine") -> bool:
        """Whether the words alone suggest that a sentence goes on. Chinese has no capitals."""
        opening = self.text[0]
        small = opening.islower() or (opening.isalpha() and not opening.isupper() and last.wide)
        return self.is_like(last) and small and not ends_sentence(last.text)


class Rule(NamedTuple):
    """A straight stroke. A horizontal one is `at` a height, and runs from left to right."""

    at: float
    start: float
    end: float


class DrawnPage(NamedTuple):
    """`rotated` lines run in another direction than the rest. `unread` is why text is missing."""

    lines: list[TextLine]
    rotated: list[TextLine]
    horizontal: list[Rule]
    vertical: list[Rule]
    unread: str = ""
    has_picture: bool = False


class _Font(NamedTuple):
    size: float
    bold: bool
    angle: float
    symbols: str


class _Glyph(NamedTuple):
    """`space` stands before it: " " if drawn, "?" if PDFium infers one. `owner` drew it."""

    char: str
    space: str
    left: float
    right: float
    y: float
    font: _Font
    owner: bytes


def read_pages(path: Path) -> list[DrawnPage]:
    with _PDFIUM, path.open("rb") as file:
        try:
            document = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pdfium.FPDF_ERR_PASSWORD:
                raise InputError(f"{path} is locked. Save a copy without the password.") from error
            raise
        pages = []
        with closing(document):
            for number in range(len(document)):
                try:
                    pages.append(_drawn(document[number]))
                except pypdfium2.PdfiumError:
                    pages.append(DrawnPage([], [], [], [], "is damaged"))
        return pages


def runs_of(items: Iterable[T], follows: Callable[[T, T], bool]) -> list[list[T]]:
    """The items in groups of neighbours. A group goes on while `follows(previous, item)`."""
    runs: list[list[T]] = []
    for item in items:
        if runs and follows(runs[-1][-1], item):
            runs[-1].append(item)
        else:
            runs.append([item])
    return runs


def _drawn(page: Any) -> DrawnPage:
    with closing(page), closing(page.get_textpage()) as text:
        glyphs = list(_glyphs(text.raw))
        angles = Counter(glyph.font.angle for glyph in glyphs)
        angle = max(angles, key=angles.__getitem__, default=0)
        shapes = list(page.get_objects([pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE]))
        horizontal, vertical = _rules(shapes, angle)
        images = (_matrix(shape) for shape in shapes if shape.type == pdfium.FPDF_PAGEOBJ_IMAGE)
        areas, whole = [abs(m.a * m.d - m.b * m.c) for m in images], math.prod(page.get_size())
    # A scan may bear a typed stamp or page number. A picture that fills a page is a backdrop.
    scanned = (len(glyphs) < 200 and sum(areas) > 0.4 * whole) or bool(shapes and not glyphs)
    has_picture = not scanned and any(MIN_PICTURE_AREA <= area < 0.9 * whole for area in areas)
    runs = runs_of(glyphs, lambda last, glyph: _follows(last, glyph, vertical))
    drawn = DrawnPage([], [], horizontal, vertical, "may be scanned" * scanned, has_picture)
    for order, run in enumerate(_cells(runs)):
        if (line := _line(run, horizontal, order)).text:
            (drawn.lines if run[0].font.angle == angle else drawn.rotated).append(line)
    return drawn


def _matrix(shape: Any) -> Any:
    own = shape.get_matrix()
    return own.multiply(_matrix(shape.container)) if shape.container else own


def _rules(shapes: list[Any], angle: float) -> tuple[list[Rule], list[Rule]]:
    """The horizontal and the vertical rules, sorted, as they lie for text at this angle."""
    horizontal, vertical = [], []
    for points in (points for shape in shapes for points in _strokes(shape, angle)):
        (left, right), (low, high) = ((min(each), max(each)) for each in zip(*points, strict=True))
        if high - low <= min(NEAR, right - left):
            horizontal.append(Rule((low + high) / 2, left, right))
        elif right - left <= NEAR:
            vertical.append(Rule((left + right) / 2, low, high))
    return _joined(horizontal), _joined(vertical)


def _strokes(shape: Any, angle: float) -> Iterator[list[tuple[float, float]]]:
    """The points of each straight side of an outline, or of each part of a filled shape."""
    x, y, fill, outlined = ctypes.c_float(), ctypes.c_float(), ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(shape, fill, outlined)
    matrix, steps = _matrix(shape).rotate(angle), []
    for index in range(pdfium.FPDFPath_CountSegments(shape)):
        segment = pdfium.FPDFPath_GetPathSegment(shape, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        steps.append((pdfium.FPDFPathSegment_GetType(segment), matrix.on_point(x.value, y.value)))
    if outlined:
        sides = ((a, *step) for (_, a), step in pairwise(steps))
        return ([a, b] for a, kind, b in sides if kind == pdfium.FPDF_SEGMENT_LINETO)
    parts = runs_of(steps, lambda _, step: step[0] != pdfium.FPDF_SEGMENT_MOVETO)
    return ([point for _, point in part] for part in parts)


def _joined(pieces: list[Rule]) -> list[Rule]:
    """A table's rules are often drawn cell by cell, or twice."""
    rules = []
    for level in runs_of(sorted(pieces), lambda a, b: b.at - a.at <= NEAR):
        rule, *rest = sorted(level, key=lambda piece: piece.start)
        for piece in rest:
            if piece.start > rule.end + NEAR or abs(piece.at - rule.at) > 2 * NEAR:
                rules.append(rule)
                rule = piece
            rule = rule._replace(end=max(rule.end, piece.end))
        rules.append(rule)
    return sorted(rule for rule in rules if rule.end - rule.start > NEAR)


def between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    return rules[bisect(rules, (low,)) : bisect(rules, (high,))]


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
        if font.angle % 90:
            continue  # A watermark.
        if font.symbols == "opensymbol":
            # LibreOffice draws both Symbol and Wingdings with it, and records their codes.
            if re.match("[A-Za-z\uf06d\uf0b0-\uf0bb\uf0fb-\uf0fe]", char):
                char = in_font(char, "wingdings" if char >= "\uf0fb" else "symbol")
        elif "\uf021" <= char <= "\uf0ff" or "dings" in font.symbols:
            char = in_font(char, font.symbols)
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
        # Measured along the text, so that a page on its side reads like any other.
        left, right, baseline = (
            (box.left, box.right, y.value),
            (box.bottom, box.top, -x.value),
            (-box.right, -box.left, -y.value),
            (-box.top, -box.bottom, x.value),
        )[int(font.angle) // 90]
        yield _Glyph(char, space, left, right, baseline, font, owner)
        space = ""


def _font(text: Any, index: int) -> _Font:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(200)
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    size = abs(pdfium.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    bold = any(mark in name.value.lower() for mark in (b"bold", b"black", b"-medi", b"cmbx"))
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    square = 90 * round(angle / 90)
    angle = square % 360 if abs(angle - square) < 15 else angle
    found = re.search(rb"\b((?:open)?symbol|w\w+dings) ?(\d?)", name.value.lower())
    symbols = b" ".join(found.groups()).decode().strip() if found else ""
    return _Font(round(size, 1) or 1, bold, angle, symbols)


def _follows(last: _Glyph, glyph: _Glyph, vertical: list[Rule]) -> bool:
    em, gap = max(last.font.size, glyph.font.size), glyph.left - last.right
    apart = gap > em / 2 or glyph.owner != last.owner
    chinese = apart and glyph.space != " " and _WIDE.match(last.char) and _WIDE.match(glyph.char)
    reach = 0.4 if chinese else 1.3
    # Only smaller type is raised or lowered.
    drift = 0.2 if last.font.size == glyph.font.size else 0.7
    if abs(glyph.y - last.y) > drift * em or gap > reach * em or glyph.left < last.left - em:
        return False
    borders = between(vertical, last.left, glyph.left + 1) if apart else ()
    return not any(rule.start < glyph.y and glyph.y + em / 2 < rule.end for rule in borders)


def _cells(runs: list[list[_Glyph]]) -> Iterator[list[_Glyph]]:
    """Splits a run at a small gap that other lines share, as a spreadsheet's cells nearly touch."""
    found = [(run, list(_cell_starts(run))) for run in runs]
    edges = Counter(round(run[n].left) for run, starts in found for n in (0, *starts))
    for run, starts in found:
        cuts = [n for n in starts if edges[round(run[n].left)] > 2]
        yield from (run[start:end] for start, end in pairwise([0, *cuts, len(run)]))


def _cell_starts(run: list[_Glyph]) -> Iterator[int]:
    """Where a cell may start: after a figure, or a gap that is no justified line's space."""
    gaps = [(glyph.left - last.right) / glyph.font.size for last, glyph in pairwise(run)]
    for n, gap in enumerate(gaps, 1):
        if gap < 0.1:
            continue
        apart = n < 20 and run[n].owner != run[n - 1].owner and run[n].space != " "
        figure = apart and FIGURE.fullmatch("".join(glyph.char for glyph in run[:n]))
        wide = gap > (0.65 if run[n].space == " " else 0.45)  # A typewriter's space is 0.6.
        odd = wide and sum(abs(gap - other) < 0.05 for other in gaps) == 1
        if figure or (odd and not run[n].char.islower()):
            yield n


def _spaced(run: list[_Glyph], size: float) -> Iterator[_Glyph]:
    """The glyphs, with a space at each gap that is clearly wider than those between letters."""
    gaps = [(a.char + b.char, (b.left - a.right) / size) for a, b in pairwise(run)]
    inner = [gap for pair, gap in gaps if pair.isalpha()]
    tracking = usual if len(inner) > 3 and 0.03 < (usual := median(inner)) < 0.22 else 0
    yield run[0]._replace(space="")
    for glyph, (pair, gap) in zip(run[1:], gaps, strict=True):
        wide = gap > tracking + 0.15 and not _WIDE.search(pair)
        spaced = wide or glyph.space == " " or (glyph.space and not tracking)
        space = " " if spaced and "\xad" not in pair else ""
        yield glyph if space == glyph.space else glyph._replace(space=space)


def _line(run: list[_Glyph], horizontal: list[Rule], order: int) -> TextLine:
    size = Counter(glyph.font.size for glyph in run).most_common(1)[0][0]
    y = next(glyph.y for glyph in run if glyph.font.size == size)
    left, right = min(glyph.left for glyph in run), max(glyph.right for glyph in run)
    # A rule that runs far past the line is part of a drawing.
    through = between(horizontal, y + 0.17 * size, y + 0.45 * size)
    strikes = [rule for rule in through if left - size < rule.start and rule.end < right + size]
    kept, gap = [], False
    for glyph in _spaced(run, size):
        struck = strikes and any(s.start < (glyph.left + glyph.right) / 2 < s.end for s in strikes)
        if not struck:
            kept.append(glyph._replace(space=" ") if gap else glyph)
        gap = bool(struck and (gap or glyph.space))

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
        if first + second in self._words:
            return line[:-1]
        named = tail[0][0].isupper() and not head[0].isupper()
        # PDFium gives a soft hyphen at a line's end as a plain one, so the words must decide.
        two = {first, second} <= self._words and f"\n{first}{second} " not in english_word_list()
        return line if named or two or f"{first}-{second}" in self._words else line[:-1]

    def _with_ligature(self, found: re.Match[str]) -> str:
        word = found[0]
        if not re.search("[a-z]", word):
            return word.replace(UNKNOWN, " ")
        gapped = word.casefold().replace(UNKNOWN, "_")
        known = [each for each in _LIGATURES if gapped.replace("_", each) in self._words]
        likely = (each for each, where in _LIGATURES.items() if re.search(where, gapped))
        return word.replace(UNKNOWN, known[0] if known else next(likely))
