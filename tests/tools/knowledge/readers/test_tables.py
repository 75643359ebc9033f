import csv
import html
import random
import re

import docx
import openpyxl
import pptx
import pytest

from tests.tools.knowledge.readers import sections, text_of, warnings_of
from tests.tools.knowledge.readers.pdfs import at, write_pdf
from tools.knowledge.passages import MAX_PASSAGE_CHARS

ROWS = [["City", "Rule"], *([f"Town {n}", f"Pay {n}. Keep the bill."] for n in range(90))]


# In each writer, a row of one cell is merged across the table.
def write_md(path, rows):
    cells = [[cell.replace("|", r"\|").replace("\n", " ") for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" if row[1:] else f"| **{row[0]}** | |" for row in cells]
    rule = "|---" * len(rows[0]) + "|"
    path.write_text("\n".join(["Rates:", lines[0], rule, *lines[1:]]), "utf-8")


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        dialect = "excel-tab" if path.suffix == ".tsv" else "excel"
        csv.writer(file, dialect).writerows([["Rates"], [], *rows])


def write_html(path, rows):
    def line(row):
        return "".join(f"<td colspan={len(rows[0]) // len(row)}>{html.escape(c)}" for c in row)

    path.write_text("<table>" + "".join(f"<tr>{line(row)}" for row in rows), "utf-8")


def write_xlsx(path, rows):
    sheet = openpyxl.Workbook().active
    for number, row in enumerate([["Rates"], *rows], 1):
        sheet.append(row)
        if len(row) == 1:
            sheet.merge_cells(None, number, 1, number, len(rows[0]))
    sheet.parent.save(path)


def fill(table, rows):
    for row, texts in zip(table.rows, rows, strict=True):
        cells = list(row.cells)
        if len(texts) == 1:
            cells[0].merge(cells[-1])
        for cell, text in zip(cells, texts, strict=False):
            cell.text = text


def write_docx(path, rows):
    fill((document := docx.Document()).add_table(len(rows), len(rows[0])), rows)
    document.save(path)


def write_pptx(path, rows):
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[6])
    fill(slide.shapes.add_table(len(rows), len(rows[0]), 0, 0, 900, 900).table, rows)
    deck.save(path)


WRITERS = {
    "md": write_md,
    "csv": write_csv,
    "tsv": write_csv,
    "html": write_html,
    "xlsx": write_xlsx,
    "docx": write_docx,
    "pptx": write_pptx,
}


def write_pages(path, rows):
    def page(rows):
        return "".join(
            at(50, 750 - 15 * n, a) + at(200, 750 - 15 * n, b) for n, (a, b) in enumerate(rows)
        )

    write_pdf(path, page(rows[:31]), page([rows[0], *rows[31:61]]), page(rows[61:]))


@pytest.mark.parametrize(("suffix", "write"), [*WRITERS.items(), ("pdf", write_pages)])
def test_each_piece_of_a_long_table_has_the_header_and_whole_rows(tmp_path, suffix, write):
    write(path := tmp_path / f"a.{suffix}", ROWS)
    pieces = [text for _, text in sections(path)]
    assert len(pieces) > 1
    assert all(text.count("City | Rule") == 1 for text in pieces)
    assert all(len(text) <= MAX_PASSAGE_CHARS for text in pieces)
    for row in ROWS[1:]:
        assert sum(text.count(" | ".join(row)) for text in pieces) == 1


@pytest.mark.parametrize(
    "text",
    [
        'Item,Price\nRope,"1,50"\n"Oar, long",7\n',
        '\ufeffItem,Price\r\nRope,"1,50"\r\n"Oar, long",7',
        "Item;Price\nRope;1,50\nOar, long;7\n",
        "sep=;\nItem;Price\nRope;1,50\nOar, long;7\n",
        "Item\tPrice\nRope\t1,50\nOar, long\t7\n",
        "Item|Price\nRope|1,50\nOar, long|7\n",
        '\n,,,\n,Item, Price,\n\n,Rope, "1,50",\n,,,\n,"Oar,\nlong",7,\n\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_csv_as_people_save_it(tmp_path, text, encoding):
    (path := tmp_path / "a.CSV").write_bytes(text.encode(encoding))
    assert text_of(path) == "Item | Price\nRope | 1,50\nOar, long | 7"


@pytest.mark.parametrize(
    ("top", "header"),
    [
        ("Rates, by town\nPrinted;May\n\nTown;Bed;Meal;Bus", "Town | Bed | Meal | Bus"),
        ("Rates;;;\n;Bed;Meal;Bus", "| Bed | Meal | Bus"),
    ],
)
def test_titles_above_the_header_are_not_taken_for_it(tmp_path, top, header):
    (path := tmp_path / "a.csv").write_text(top + "\nOslo;180;45;3" * 200)
    first, *later = (text for _, text in sections(path))
    assert first.startswith("Rates")
    assert {text.partition("\n")[0] for text in later} == {header}


CELLS = ["", "", "", "0", "1,50", "a;b", "a|b", "a\tb", '12"', '"big', "two\nlines", "年假", "<&>"]


@pytest.mark.parametrize("suffix", WRITERS)
def test_each_cell_of_a_random_table_keeps_its_row_and_column(tmp_path, suffix):
    for seed in range(12):
        draw = random.Random(seed)
        width = draw.randint(2, 6)
        header = [f"Column {n}" for n in range(width)]
        rows = [header, *(draw.choices(CELLS, k=width) for _ in range(draw.randint(1, 12)))]
        WRITERS[suffix](path := tmp_path / f"{seed}.{suffix}", rows)
        found = []
        for line in text_of(path).split("\n"):
            if not re.match(r"Rates|\|---|$", line):
                cells = re.split(r"(?<!\\)\|", line[1:-1] if suffix == "md" else line)
                cells += [""] * (width - len(cells))
                found.append([cell.replace(r"\|", "|").split() for cell in cells])
        assert found == [[cell.split() for cell in row] for row in rows if any(row)], seed
        assert not warnings_of(path)


@pytest.mark.parametrize("suffix", ["md", "html", "xlsx", "docx", "pptx"])
def test_each_passage_of_a_table_names_its_section(tmp_path, suffix):
    rows = [ROWS[0], ["Managers"], *ROWS[1:46], ["Trainees"], *ROWS[46:]]
    WRITERS[suffix](path := tmp_path / f"a.{suffix}", rows)
    pieces = sections(path)
    assert len(pieces) > 2
    for _, text in pieces:
        assert text.count("City | Rule") == 1
        for town in re.finditer(r"Town (\d+)", text):
            named = re.findall("Managers|Trainees", text[: town.start()])
            assert named[-1] == ("Managers" if int(town[1]) < 45 else "Trainees")


@pytest.mark.parametrize("separator", ",\t;")
@pytest.mark.parametrize("later", ["Oar", '"Oar"'])
def test_a_quote_that_never_closes_leaves_later_rows_as_rows(tmp_path, separator, later):
    text = f'Item,Size\nRope,"big one\n{later},7\n'.replace(",", separator)
    (path := tmp_path / "a.csv").write_text(text)
    assert text_of(path) == 'Item | Size\nRope | "big one\nOar | 7'


def test_rows_that_two_stray_quotes_join_are_named_by_line(tmp_path):
    (path := tmp_path / "a.csv").write_text('Item,Size\nRope,"big one\nOar,7\nNail,2"\nPeg,1')
    assert "lines 2 to 4" in warnings_of(path)


def test_a_very_long_cell(tmp_path):
    write_csv(path := tmp_path / "a.csv", [["Item", "Note"], ["Rope", "a; b, " * 24_000], ROWS[1]])
    assert text_of(path).count("a;") == 24_000
    assert text_of(path).endswith(" | ".join(ROWS[1]))
