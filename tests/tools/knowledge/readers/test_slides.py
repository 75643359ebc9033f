import re
from datetime import date

import pptx
import pytest
from pptx.chart.data import BubbleChartData, CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.tools.knowledge.readers import SAVED, rewrite, sections, text_of, warnings_of
from tools.knowledge.passages import Passage, passages
from tools.knowledge.readers import read_blocks


def test_a_file_from_libreoffice():
    """Its second slide is hidden, and its first has notes and is drawn from the bottom up."""
    assert list(passages(read_blocks(SAVED / "deck.pptx"))) == [
        Passage(("Berths",), "A berth is 25 m²\n4 are free.\n1. Book.\n2. Pay.", "slide 1"),
        Passage(("Fees",), "Boat | Fee\nDinghy | 30\nCanoe | 30\n\nCash\nor card", "slide 3"),
        Passage((), "Thank you.", "slide 4"),
    ]


def test_a_chart_and_a_slide_that_is_only_a_title(tmp_path):
    deck = pptx.Presentation()
    for title in "Safety first", "Bookings":
        (slide := deck.slides.add_slide(deck.slide_layouts[1])).shapes.title.text = title
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["May", "June"]
    figures.add_series("Full", [0.4, 0.85])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 900, 900, figures)
    deck.save(tmp_path / "a.pptx")
    assert sections(tmp_path / "a.pptx") == [
        ("slide 1", "Safety first"),
        ("slide 2", "Series | May | June\nFull | 40% | 85%"),
    ]


def one_slide(layout=6):
    deck = pptx.Presentation()
    return deck, deck.slides.add_slide(deck.slide_layouts[layout])


def charted(folder, figures=None, kind="COLUMN_CLUSTERED", categories=("May", "June")):
    if figures is None:
        (figures := CategoryChartData()).categories = categories
        figures.add_series("Boats", range(4, 4 + len(categories)))
    deck, slide = one_slide(5)
    slide.shapes.title.text = "Bookings"
    slide.shapes.add_chart(XL_CHART_TYPE[kind], 0, 0, 900, 900, figures)
    deck.save(folder / "a.pptx")
    return folder / "a.pptx"


@pytest.mark.parametrize("kind", ["bar3D", "pie3D", "line3D", "surface", "stock", "ofPie"])
def test_any_type_of_chart(tmp_path, kind):
    path = rewrite(charted(tmp_path), "charts/", lambda x: x.replace("barChart", f"{kind}Chart"))
    assert text_of(path) == "Series | May | June\nBoats | 4 | 5"


def test_a_waterfall_chart(tmp_path):
    xml = """<chartSpace xmlns="urn:cx"><chartData><data id="0">
        <strDim type="cat"><lvl><pt idx="0">In</pt><pt idx="1">Out</pt></lvl></strDim>
        <numDim type="val"><lvl formatCode="0.0"><pt idx="0">9</pt><pt idx="1">-4</pt></lvl>
        </numDim></data></chartData>
        <series><tx><txData><v>Cash</v></txData></tx><dataId val="0"/></series>
        </chartSpace>"""
    path = rewrite(charted(tmp_path), "charts/chart", lambda _: xml)
    assert text_of(path) == "Series | In | Out\nCash | 9.0 | -4.0"


@pytest.mark.parametrize(
    ("point", "row"), [('<c:pt idx="0"><c:v>#N/A</c:v></c:pt>', "#N/A | 5"), ("", " | 5")]
)
def test_a_point_without_a_figure_keeps_its_place(tmp_path, point, row):
    first = re.compile(r'<c:pt idx="0">\s*<c:v>4</c:v>\s*</c:pt>')
    path = rewrite(charted(tmp_path), "charts/", lambda xml: first.sub(point, xml))
    assert text_of(path).endswith(f"Boats | {row}")


def test_a_date_axis_and_a_long_chart(tmp_path):
    path = charted(tmp_path, categories=[date(2027, 3, day) for day in range(1, 21)])
    assert text_of(path).startswith("Series | Boats\n2027-03-01 | 4\n2027-03-02 | 5")


def test_categories_of_two_levels(tmp_path):
    figures = CategoryChartData()
    for year in "2026", "2027":
        outer = figures.add_category(year)
        for quarter in "Q1", "Q2":
            outer.add_sub_category(quarter)
    figures.add_series("Boats", [1, 2, 3, 4])
    header = "Series | 2026 Q1 | 2026 Q2 | 2027 Q1 | 2027 Q2"
    assert text_of(charted(tmp_path, figures)) == f"{header}\nBoats | 1 | 2 | 3 | 4"


def test_scatter_and_bubble_charts_have_their_x_values(tmp_path):
    points, bubbles = XyChartData(), BubbleChartData()
    points.add_series("Hemp").add_data_point(1.5, 20)
    points.add_series("Nylon").add_data_point(2.5, 30)
    bubbles.add_series("Hemp").add_data_point(1.5, 20, 7)
    scatter = text_of(charted(tmp_path, points, "XY_SCATTER"))
    assert scatter == "x | Hemp\n1.5 | 20\n\n\nx | Nylon\n2.5 | 30"
    assert text_of(charted(tmp_path, bubbles, "BUBBLE")) == "x | Hemp | Hemp (size)\n1.5 | 20 | 7"


@pytest.mark.parametrize("change", [lambda xml: xml[:200], lambda xml: None])
def test_a_broken_or_missing_chart_is_named(tmp_path, change):
    path = rewrite(charted(tmp_path), "charts/chart", change)
    assert text_of(path) == "Bookings"
    assert warnings_of(path) == f"{path} is read without a chart of slide 1."


def test_each_heading_of_a_comparison_has_its_text(tmp_path):
    deck, slide = one_slide(4)
    texts = ["Plans", "Basic", "No parking", "Plus", "Free parking"]
    for holder, text in zip(slide.placeholders, texts, strict=True):
        holder.text = text
    deck.save(tmp_path / "a.pptx")
    assert text_of(tmp_path / "a.pptx") == "\n".join(texts[1:])


@pytest.mark.parametrize(
    ("texts", "order"),
    [
        (["Basic", "Plus", "It has no parking.", "It has parking."], [0, 2, 1, 3]),
        (["Leave", "Ten days", "Sickness", "Ring before eight."], [0, 1, 2, 3]),
    ],
)
def test_text_boxes_are_read_by_column_only_under_headings(tmp_path, texts, order):
    deck, slide = one_slide()
    for n, text in enumerate(texts):
        slide.shapes.add_textbox(n % 2 * 2000, n // 2 * 1000 - n, 1900, 900).text = text
    deck.save(tmp_path / "a.pptx")
    assert text_of(tmp_path / "a.pptx").split("\n") == [texts[n] for n in order]


def test_links_and_symbols(tmp_path):
    deck, slide = one_slide()
    line = slide.shapes.add_textbox(0, 0, 900, 900).text_frame.paragraphs[0]
    link, tick = line.add_run(), line.add_run()
    link.text, link.hyperlink.address = "Book ", "https://a.test/book"
    tick.text, tick.font.name = "ü", "Wingdings"
    button = slide.shapes.add_textbox(0, 2000, 900, 900)
    button.text, button.click_action.hyperlink.address = "Pay", "https://a.test/pay"
    deck.save(tmp_path / "a.pptx")
    assert (
        text_of(tmp_path / "a.pptx") == "[Book](https://a.test/book) ✓\n[Pay](https://a.test/pay)"
    )
