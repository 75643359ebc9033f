"""Removes a PDF's running headers and footers, page numbers and table of contents."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from tools.knowledge.readers.pdf.layout import Row
from tools.knowledge.readers.typography import ends_sentence

Page = list[Row]

_PAGE_NUMBER = re.compile(r"(?i)page \d+( ?(of|/) ?\d+)?|[-–—] ?\d+ ?[-–—]|第 ?\d+ ?页.{0,10}")
_CONTENTS = re.compile(r"(?i)(table of )?contents|目 ?[录錄次]")
_DOTS = re.compile(r"([.·…] ?){3}")
_LEADER = " .·…_-"


def text_of(row: Row) -> str:
    return " ".join(line.text for line in row)


def without_running_lines(pages: list[Page], body_size: float) -> list[Page]:
    """A header or footer recurs at one height, unchanged but for the page number."""
    margins = [list(_margins(page, body_size)) for page in pages]
    signatures = Counter(
        each
        for number, rows in enumerate(margins, 1)
        for each in {each for row in rows for each in _signatures(row, number, body_size)}
    )
    needed = 2 if len(pages) <= 4 else 3
    titles: set[str] = set()
    kept = []
    for number, (page, rows) in enumerate(zip(pages, margins, strict=True), 1):
        running = []
        for row in rows:
            text = text_of(row)
            if row[0].size > 1.15 * body_size and text not in titles:
                titles.add(text)  # A title that is repeated on each of its pages counts once.
            elif _PAGE_NUMBER.fullmatch(text) or any(
                signatures[each] >= needed for each in _signatures(row, number, body_size)
            ):
                running.append(row)
        kept.append([row for row in page if row not in running])
    return kept


def _margins(page: Page, body_size: float) -> Iterator[Row]:
    """The rows at a page's top and bottom, unless they belong to a table or the text itself."""
    ordered = sorted(page, key=lambda row: row[0].y)
    for rows in ordered, ordered[::-1]:
        for row, inner in zip(rows[:3], [*rows[1:4], []], strict=False):
            apart = not inner or abs(row[0].y - inner[0].y) > 3 * body_size
            in_text = ends_sentence(text_of(row)) and row[0].size >= body_size
            in_table = row[0].table and not any(_PAGE_NUMBER.fullmatch(c.text) for c in row)
            if in_table or (in_text and not apart):
                break
            yield row
            if apart:
                break


def _signatures(row: Row, page: int, body_size: float) -> Iterator[tuple[object, ...]]:
    text, height = text_of(row), round(row[0].y / 4)
    yield height, text
    # Chapter 3 may well open page 3, but it is set larger or bolder than a page number.
    if row[0].size <= body_size and not row[0].bold and not ends_sentence(text):
        for number in re.finditer(r"\d{1,5}", text):
            yield height, text[: number.start()], int(number[0]) - page, text[number.end() :]
    # A chapter's name changes, but the page number at the far end of its line goes on.
    for end in (row[0], row[-1]) if len(row) == 2 else ():
        if end.text.isdecimal() and len(end.text) < 6:
            yield height, int(end.text) - page


def without_contents(pages: list[Page]) -> list[Page]:
    """An entry is a title and a number. So is a price, so the title must turn up on that page."""
    texts = ((n, text_of(row)) for n, page in enumerate(pages, 1) for row in page)
    last_seen = {_key(text): n for n, text in texts if not _entry(text)}
    kept = []
    for number, page in enumerate(pages, 1):
        entries = {n: entry for n, row in enumerate(page) if (entry := _entry(text_of(row)))}
        # Front matter is often not counted, so a title may come later than its entry says.
        confirmed = {
            t for t, named in entries.values() if last_seen.get(t, 0) >= max(named, number)
        }
        headings = {n for n, row in enumerate(page) if _CONTENTS.fullmatch(text_of(row))}
        if headings:
            confirmed |= {t for n, (t, _) in entries.items() if _DOTS.search(text_of(page[n]))}
        listed = len(confirmed) >= (1 if headings else max(3, len(entries) / 3))
        dropped = {*headings, *_around(entries, confirmed)} if listed else set()
        kept.append([row for n, row in enumerate(page) if n not in dropped])
    return kept


def _around(entries: dict[int, tuple[str, int]], confirmed: set[str]) -> Iterator[int]:
    """The rows of each unbroken list that holds a confirmed entry. A title may take two lines."""
    rows = sorted({*entries, *(n + 1 for n in entries if n + 2 in entries)})
    for _, places in groupby(enumerate(rows), lambda place: place[1] - place[0]):
        run = [row for _, row in places]
        if any(entries[row][0] in confirmed for row in run if row in entries):
            yield from run


def _entry(text: str) -> tuple[str, int] | None:
    title = text.rstrip("0123456789")
    numbered = 0 < len(text) - len(title) < 5 and title.endswith(tuple(_LEADER))
    return (_key(title), int(text[len(title) :])) if numbered else None


def _key(title: str) -> str:
    return "".join(filter(str.isalpha, title)).casefold() or title
