import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.tools.knowledge.readers import SAVED, sections, text_of
from tests.tools.knowledge.readers.pdfs import at, picture, write_pdf
from tools.knowledge.passages import passages
from tools.knowledge.readers import read_blocks

LEFT = "No boat is launched while the wind\nis above force five, unless the master\nhas agreed."
RIGHT = "The winch is worked by two people, of\nwhom one watches the cable and one\nthe brake."


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.pdf"


def headed(path):
    return [(" > ".join(p.headings), p.place, p.text) for p in passages(read_blocks(path))]


def test_a_file_from_libreoffice():
    holidays, sickness, travel, workshop, slipway, chinese = headed(SAVED / "handbook.pdf")
    assert holidays == (
        "Handbook > 1 Leave > 1.1 Holidays",
        "page 2",
        "You have 25 days a year. Ask 3-8 weeks ahead.",
    )
    assert sickness[2].startswith("The paid days are 12¹ in all.\n3. Ring the yard.\n(a) Before")
    assert travel[:2] == ("Handbook > 2 Travel", "pages 2-3")
    assert travel[2].startswith("City | Hotel | Meals\nOslo | 180 | 45\n")
    assert travel[2].endswith(
        "prompt reimbursement within the month.\n1 Apprentices have nine.\n"
        "Ferries are booked by the office."
    )
    assert workshop[2].startswith("A bench takes 6 m² and CO₂ stays under 10³ ppm.")
    assert "unless the harbour master has agreed to it in writing on the same day.\n" in slipway[2]
    assert "应当事先取得车间主任的书面同意。\n第十二条" in chinese[2]


@pytest.mark.parametrize("password", [None, ""])
def test_in_one_typeface_headings_are_guessed_from_the_words(path, password):
    second = "Parking\nUse the north garage.\nPension\nWe add five percent."
    write_pdf(path, at(50, 750, "Welcome aboard."), at(50, 750, second), password=password)
    assert headed(path) == [
        ("", "page 1", "Welcome aboard."),
        ("Parking", "page 2", "Use the north garage."),
        ("Pension", "page 2", "We add five percent."),
    ]


@pytest.mark.parametrize("footer", ["{}", "- {} -", "Page {} of 2", "Staff Rules {}"])
def test_a_section_goes_on_past_the_header_and_the_page_number(path, footer):
    bodies = "Leave\nAsk your manager at least", "three weeks ahead.\nUnused days lapse."
    pages = [f"Tern Boatyard\n{body}\n{footer.format(n)}" for n, body in enumerate(bodies, 1)]
    write_pdf(path, *(at(50, 750, page) for page in pages))
    assert headed(path) == [
        ("Leave", "pages 1-2", "Ask your manager at least three weeks ahead.\nUnused days lapse.")
    ]


def test_without_headings_only_an_open_sentence_joins_two_pages(path):
    pages = "Claims must be sent in within", "30 days.", "Boats are not insured."
    assert sections(write_pdf(path, *(at(50, 750, page) for page in pages))) == [
        ("pages 1-2", "Claims must be sent in within 30 days."),
        ("page 3", "Boats are not insured."),
    ]


def test_what_only_resembles_a_running_header_stays(path):
    pages = [
        at(50, 750, f"Article {n}", 14) + at(50, 730, f"Berth {n} is free.\nAsk at the gate.")
        for n in (1, 2, 3)
    ]
    assert headed(write_pdf(path, *pages)) == [
        (f"Article {n}", f"page {n}", f"Berth {n} is free.\nAsk at the gate.") for n in (1, 2, 3)
    ]


@pytest.mark.parametrize(
    "contents",
    [
        "Contents\nLeave ........ 2\nPay ........ 2",
        "Contents\nArticle 1 ........ 7\nArticle 2 ........ 7",
        "Leave 2\nPay 2\nBoats 2",
        "1. Leave . . . . 2\n2. Pay . . . . 2\n3. Boats . . . . 2",
    ],
)
def test_a_contents_page_is_left_out(path, contents):
    body = "Leave\nTen days.\nPay\nMonthly.\nBoats\nTwo."
    assert sections(write_pdf(path, at(50, 750, contents), at(50, 700, body))) == [
        ("page 2", text) for text in ("Ten days.", "Monthly.", "Two.")
    ]


@pytest.mark.parametrize(
    "listing",
    [
        "Tea ........ 2\nCoffee ........ 2\nCake ........ 2",
        "Contents\nScrews 2\nBolts 1",
        "Oslo 180\nBergen 160\nParis 200",
        "Oslo 1\nOslo 2\nOslo 2",
    ],
)
def test_other_lists_of_names_and_numbers_stay(path, listing):
    write_pdf(path, at(50, 750, listing), at(50, 600, "Oslo\nCold.\nBergen\nWet.\nParis\nDear."))
    read = " ".join(block.text for block in read_blocks(path))
    assert read.startswith(listing.replace("\n", " "))


@pytest.mark.parametrize(
    ("drawn", "seen"),
    [
        ("Ask for reim-\nbursement now.", "Ask for reimbursement now."),
        ("Ask for reim\xad\nbursement now.", "Ask for reimbursement now."),
        ("Ask for reim~bursement now.", "Ask for reimbursement now."),
        ("Some thing, or some~\nthing.", "Some thing, or something."),
        ("Ask for reim ~\nbursement now.", "Ask for reimbursement now."),
        ("A long term is long-\nterm.", "A long term is long-term."),
        ("Be part-time, or stay part-\ntime.", "Be part-time, or stay part-time."),
        ("It takes 3-\n8 weeks.", "It takes 3-8 weeks."),
        ("The bene^ts o^ce has sta^ on each ^oor.", "The benefits office has staff on each floor."),
        ("A waffle is a wa^e.", "A waffle is a waffle."),
        ("Send\nus\nreceipts\nwithin\n30\ndays.", "Send us receipts within 30 days."),
    ],
)
def test_broken_words_and_sentences_are_mended(path, drawn, seen):
    assert text_of(write_pdf(path, at(50, 750, drawn), characters={"^": "\0", "~": "\xad"})) == seen


def test_words_that_are_drawn_one_by_one_make_a_line(path):
    words = at(50, 750, "Send") + at(77, 750, "30") + at(91, 750, "days.")
    assert text_of(write_pdf(path, words)) == "Send 30 days."


@pytest.mark.parametrize("spaces", ["drawn", "skipped"])
@pytest.mark.parametrize(("pitch", "space"), [(6, 6), (6, 2), (7.5, 4)])
def test_letters_that_are_drawn_one_by_one_keep_their_spaces(path, spaces, pitch, space):
    text, x, drawn = "All staff will fill a form of 11 items.", 50, ""
    for letter in text:
        drawn += at(x, 750, letter, font="Mono") if letter != " " or spaces == "drawn" else ""
        x += space if letter == " " else pitch
    assert text_of(write_pdf(path, drawn)) == text


@pytest.mark.parametrize(
    ("page", "named"),
    [
        (picture(600, 800), True),
        (picture(600, 800) + at(50, 20, "Scanned by the office"), True),
        (picture(60, 80) + at(50, 700, "Our flag."), False),
        ("", False),
    ],
)
def test_a_scanned_page_is_named(path, page, named):
    said = []
    blocks = read_blocks(write_pdf(path, at(50, 750, "Ten days."), page), said.append)
    assert blocks[0].text == "Ten days."
    assert said == [f"{path} is read without page 2, which may be scanned."] * named


def test_a_damaged_page_is_named_and_the_rest_is_read(path):
    write_pdf(path, at(50, 750, "Ten days."), at(50, 750, "Lost."))
    path.write_bytes(re.sub(rb"(/Kids \[ \d+ 0 R )\d", rb"\g<1>0", path.read_bytes()))
    said = []
    assert [block.text for block in read_blocks(path, said.append)] == ["Ten days."]
    assert said == [f"{path} is read without page 2, which is damaged."]


@pytest.mark.parametrize("across", [False, True])
def test_two_columns_are_read_one_after_the_other(path, across):
    lines = [
        (x, 750 - 12 * n, line)
        for x, column in ((50, LEFT), (320, RIGHT))
        for n, line in enumerate(column.split("\n"))
    ]
    order = sorted(lines, key=lambda line: -line[1]) if across else lines
    write_pdf(path, "".join(at(*line) for line in order))
    assert text_of(path).split("\n") == [LEFT.replace("\n", " "), RIGHT.replace("\n", " ")]


def test_cells_of_several_lines_or_with_only_a_border_between_them(path):
    tight = (
        at(50, 750, "Grade") + "82 700 0.5 60 re f\n" + at(86, 750, "Rule") + at(200, 750, "Days")
    )
    tall = at(50, 730, "Grade\n10") + at(86, 730, "Ask the\nHarbour Master") + at(200, 724, "30")
    assert text_of(write_pdf(path, tight + tall)).split("\n") == [
        "Grade | Rule | Days",
        "Grade 10 | Ask the Harbour Master | 30",
    ]


def test_a_page_on_its_side_is_read_and_a_watermark_is_not(path):
    mark = at(200, 300, "DRAFT", 60, turn="0.7 0.7 -0.7 0.7")
    write_pdf(path, at(100, 50, LEFT, turn="0 1 -1 0") + mark)
    assert text_of(path) == LEFT.replace("\n", " ")


def test_a_drawing_behind_the_text_strikes_nothing_out(path):
    assert text_of(write_pdf(path, "0 753 m 600 753 l S\n" + at(50, 750, "Ten."))) == "Ten."


@pytest.mark.parametrize(
    ("greek", "mu", "marks"),
    [("Greek", "#", "Marks"), ("Libre", "#", "Libre"), ("Libre", "m", "Libre")],
)
def test_symbol_fonts_give_what_they_draw(path, greek, mu, marks):
    shown = [("Plain", "Take 5 "), (greek, mu), ("Plain", "g "), (marks, "~")]
    drawn = "BT 50 750 Td " + " ".join(f"/{font} 10 Tf ({text}) Tj" for font, text in shown) + " ET"
    write_pdf(path, drawn, characters={"#": "\uf06d", "~": "\uf0fc"})
    assert text_of(path) == "Take 5 µg ✓"


def test_threads_may_read_at_once():
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(text_of, [SAVED / "handbook.pdf"] * 8))) == 1
