"""Tables and columns. In the Mono font each character is 6 points wide."""

import random
from itertools import accumulate

import pytest

from tests.tools.knowledge.readers import text_of
from tests.tools.knowledge.readers.pdfs import at, grid, write_pdf
from tools.knowledge.readers import read_blocks

WORDS = ["Oslo", "Rope", "yes", "no", "Dry dock", "Ask the mate", "7", "180", "4,711.50", "12%"]
PROSE = [
    "No boat is launched while the\nwind is above force five, and\nnone is hauled out after dark.",
    "The winch is worked by two of\nus, of whom one watches the\ncable and one the hand brake.",
    "Claims must reach the office\nwithin thirty days, together\nwith all of the receipts.",
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.pdf"


def cells_of(path):
    return [[cell.strip() for cell in b.text.split("|")] for b in read_blocks(path) if b.header]


def rows_at(rows, xs=(50, 150, 250, 350), top=700, pitch=20):
    return "".join(
        at(x, top - pitch * n, cell)
        for n, row in enumerate(rows)
        for x, cell in zip(xs, row, strict=False)
    )


def generated(rng):
    """A table, and the pages that show it: ruled or not, aligned and drawn in any way."""
    width, style = rng.randint(2, 5), rng.choice(["", "", "rows", "lines", "bars", "boxes", "open"])
    closed = style not in ("", "rows")
    rows = [["Name", "Kind", "Fee", "Note", "Due"][:width]]
    for n in range(rng.randint(2, 12)):
        rest = [rng.choice(WORDS) if rng.random() < 0.8 else "" for _ in range(width - 1)]
        rows.append([f"Boat {n}", *(rest if any(rest) else ["7", *rest[1:]])])
    padding, pitch = 2 if closed else 8, rng.choice([13, 16, 24])
    widths = [6 * max(map(len, column)) + 2 * padding for column in zip(*rows, strict=True)]
    xs = list(accumulate((each + rng.choice([0, 10]) for each in widths), initial=20))
    shares = [rng.choice([0, 0.5, 1]) for _ in widths]
    order = rng.choice(["rows", "columns", "shuffled"])
    cut = rng.randint(2, len(rows))
    repeated = rows[:1] if rng.random() < 0.5 else []
    pages = []
    for part in [rows[:cut], repeated + rows[cut:]] if rows[cut:] else [rows]:
        ys = [700 - pitch * n for n in range(len(part) + 1)]
        cells = [(r, c, text) for r, row in enumerate(part) for c, text in enumerate(row) if text]
        cells.sort(key=lambda cell: {"rows": 0, "columns": cell[1]}.get(order, rng.random()))
        page = grid(xs, ys, style) if style else ""
        for r, c, text in cells:
            spare = xs[c + 1] - xs[c] - 2 * padding - 6 * len(text)
            page += at(xs[c] + padding + shares[c] * spare, ys[r] - 10, text, font="Mono")
        pages.append(page)
    return rows, pages


def test_a_generated_table_keeps_each_cell_in_its_row_and_column(path):
    for seed in range(150):
        rows, pages = generated(random.Random(seed))
        read = cells_of(write_pdf(path, *pages))
        assert [row + [""] * (len(rows[0]) - len(row)) for row in read] == rows, seed


@pytest.mark.parametrize("offset", [0, 3, 6, -6, 9])
@pytest.mark.parametrize("pitch", [12, 18])
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("across", [False, True])
def test_columns_of_text_give_whole_sentences(path, offset, pitch, count, across):
    lines = [
        (30 + 190 * column, 700 - pitch * n - offset * (column % 2), line)
        for column, text in enumerate(PROSE[:count])
        for n, line in enumerate(text.split("\n"))
    ]
    order = sorted(lines, key=lambda line: -line[1]) if across else lines
    write_pdf(path, "".join(at(*line) for line in order))
    assert text_of(path).split("\n") == [text.replace("\n", " ") for text in PROSE[:count]]


def test_a_heading_under_two_columns_comes_after_both(path):
    below = at(50, 650, "Pay", 14) + at(50, 630, "Monthly.")
    write_pdf(path, at(50, 700, PROSE[0]) + at(300, 700, PROSE[1]) + below)
    assert [block.text[:6] for block in read_blocks(path)] == ["No boa", "The wi", "Pay", "Monthl"]


def test_the_stretched_spaces_of_justified_lines_make_no_table(path):
    drawn = (
        at(50, 700 - 12 * n, first, font="Mono")
        + at(140 - 6 * len(last), 700 - 12 * n, last, font="Mono")
        for n, (first, last) in enumerate([("Send", "the"), ("bill", "when"), ("back", "home.")])
    )
    assert text_of(write_pdf(path, "".join(drawn))) == "Send the bill when back home."


@pytest.mark.parametrize(
    "rows",
    [
        [["No", "Name"], ["1", "Ann"], ["2", "Bo"]],
        [["a1", "b1"], ["a2", "b2"], ["a3", "b3"]],
        [["Town", "Fee"], ["Oslo", "1"], ["Bodo", "2"], ["Narvik", "3"]],
    ],
)
def test_short_cells_that_stand_close_make_no_list_or_sentence(path, rows):
    assert cells_of(write_pdf(path, rows_at(rows, (50, 86), pitch=12))) == rows


def test_a_caption_and_a_new_header_start_another_table(path):
    first = rows_at([["City", "Fee", "Tax"], ["Oslo", "1", "2"], ["Boats"]])
    write_pdf(path, first + rows_at([["Boat", "Feet"], ["Tern", "20"]], (50, 200), top=640))
    assert read_blocks(path)[-1].header == "Boat | Feet"


@pytest.mark.parametrize("style", ["", "rows", "lines"])
@pytest.mark.parametrize("drop", [0, 6, 12])
@pytest.mark.parametrize("across", [False, True])
def test_a_header_cell_of_two_lines_is_one_header(path, style, drop, across):
    lines = [(50, 744 - drop, "City"), (150, 744, "Hotel"), (150, 732, "Limit")]
    lines += [(250, 744, "Daily"), (250, 732, "Meals")]
    order = sorted(lines, key=lambda line: -line[1]) if across else lines
    rules = grid([45, 145, 245, 345], [756, 726, 706, 686], style) if style else ""
    body = [["Oslo", "180", "45"], ["Paris", "210", "55"]]
    write_pdf(path, rules + "".join(at(*line) for line in order) + rows_at(body, top=712))
    assert cells_of(path) == [["City", "Hotel Limit", "Daily Meals"], *body]


def test_a_merged_cell_is_in_each_row_and_column_that_it_covers(path):
    boxes = [(45, 675, 100, 40), (145, 695, 200, 20), (45, 635, 100, 40)]
    rules = "".join("{} {} {} {} re S\n".format(*box) for box in boxes)
    rows = [["City", "Hotel"], ["", "Low", "High"], ["Oslo", "1", "2"], ["", "3", "4"]]
    write_pdf(path, rules + grid([145, 245, 345], [695, 675, 655, 635]) + rows_at(rows))
    assert text_of(path) == "City | Hotel | Hotel\nCity | Low | High\nOslo | 1 | 2\nOslo | 3 | 4"


def test_rows_with_no_rule_between_them_stay_rows(path):
    rows = [["Item", "In", "Out"], ["Rope", "", "12"], ["Fee", "80", "1"], ["Tar", "", "9"]]
    write_pdf(path, grid([45, 145, 245, 345], [715, 695, 635], "columns") + rows_at(rows))
    assert cells_of(path) == rows


def test_a_frame_around_the_page_is_no_table(path):
    frame = grid([20, 580], [780, 740, 20])
    write_pdf(path, frame + at(50, 750, "Boats", 14) + at(50, 700, PROSE[0]))
    assert [(b.level > 0, b.header) for b in read_blocks(path)] == [(True, ""), (False, "")]


def test_a_spreadsheet_sets_figures_beside_their_header_and_close_to_the_next_cell(path):
    rows = [["Town", "Fee", "Note"], *([f"Town {n}", f"{n}00", "Paid"] for n in (1, 2, 3))]
    drawn = (
        at(x, 700 - 13 * n, cell, font="Mono")
        for n, row in enumerate(rows)
        for x, cell in zip((50, 180 if n else 120, 200), row, strict=True)
    )
    assert cells_of(write_pdf(path, "".join(drawn))) == rows


def test_a_running_header_is_no_row_of_the_table_under_it(path):
    rows = [["City", "Fee"], *([f"Town {n}", f"{n}"] for n in range(5))]
    top = at(50, 735, "Tern Boatyard") + at(150, 735, "Rates")
    assert cells_of(write_pdf(path, top + rows_at(rows[:3]), top + rows_at(rows[3:]))) == rows


def test_another_table_on_the_next_page_has_its_own_header(path):
    first, second = [["City", "Fee"], ["Oslo", "1"]], [["Boat", "Feet"], ["Tern", "20"]]
    blocks = read_blocks(write_pdf(path, rows_at(first), rows_at(second)))
    assert [(b.header, b.page) for b in blocks[1::2]] == [("City | Fee", 1), ("Boat | Feet", 2)]


def test_a_ruled_table_on_its_side(path):
    rows = [["City", "Rule"], ["Oslo", "Ask"], ["Paris", "Pay"]]
    table = grid([48, 78, 120], [515, 495, 475, 455]) + rows_at(rows, (50, 80), top=500)
    assert cells_of(write_pdf(path, f"q 0 1 -1 0 600 0 cm {table} Q")) == rows
