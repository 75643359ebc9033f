import re
from datetime import date

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart
from openpyxl.styles import Font

from tests.tools.knowledge.readers import SAVED, rewrite, sections, text_of, warnings_of


@pytest.fixture
def sheet():
    return openpyxl.Workbook().active


def saved(sheet, folder):
    sheet.parent.save(folder / "a.xlsx")
    return [text for _, text in sections(folder / "a.xlsx")]


def test_a_file_from_libreoffice():
    """It also has a hidden row, a hidden column and a hidden sheet."""
    prices, (place, formats) = sections(SAVED / "prices.xlsx")
    assert prices == (
        "sheet Prices",
        "Price list 2027\n"
        "Group | Item | Price | Discount | Net | From\n"
        "Rope | Hemp | $1,234.50 | 12.5% | 1,080.19 € | 1 Mar 2027\n"
        "Rope | Nylon | $80.00 | 7.0% | 74.40 € | 15 Apr 2027",
    )
    assert place == "sheet Formats"
    assert [line.partition(" | ")[2] for line in formats.split("\n")[1:]] == [
        *("00042", "0.3", "3", "(1,200)", "$1,200.00", "2:05 PM", "36:00", "2027年3月1日"),
        *("1 1/4", "2.5M", "1.23E+04", "13800138000", "TRUE", "#DIV/0!", "¥88.00"),
    ]


def test_regional_dates_struck_figures_and_formulas_without_a_result(sheet, tmp_path):
    changed = CellRichText(TextBlock(InlineFont(strike=True), "20"), "25")
    sheet.append([date(2027, 2, 1), changed, 9, "=1+2", 0])
    sheet["A1"].number_format = "mm-dd-yy"
    sheet["C1"].font = Font(strike=True)
    assert saved(sheet, tmp_path) == ["2027-02-01 | 25 | =1+2 | 0"]


def test_a_header_of_two_rows_is_carried_whole(sheet, tmp_path):
    for row in ["Town", "Hotel"], [None, "Summer", "Winter"], *[["Oslo", 180, 120]] * 200:
        sheet.append(row)
    sheet.merge_cells("A1:A2")
    sheet.merge_cells("B1:C1")
    header = "Town | Hotel | Hotel\nTown | Summer | Winter\nOslo"
    assert [text.startswith(header) for text in saved(sheet, tmp_path)] == [True] * 3


def test_a_second_table_has_its_own_header(sheet, tmp_path):
    for row in ["Town", "Hotel"], ["Oslo", 180], [], ["Boat", "Fee"], *[["Canoe", 30]] * 200:
        sheet.append(row)
    sheet["A4"].font = Font(bold=True)
    assert saved(sheet, tmp_path)[-1].startswith("Boat | Fee\nCanoe | 30")


def test_a_stray_cell_far_away_adds_one_column(sheet, tmp_path):
    sheet.append(["Town", "Hotel"])
    sheet["XFD5000"] = "x"
    assert saved(sheet, tmp_path) == ["Town | Hotel\n|  | x"]


def one_cell(sheet, folder, value, code):
    sheet["A1"], sheet["A1"].number_format = value, code
    sheet.parent.save(folder / "a.xlsx")
    return folder / "a.xlsx"


@pytest.mark.parametrize("number", [*range(27, 37), *range(50, 59)])
def test_the_date_formats_of_chinese_excel(sheet, tmp_path, number):
    path = one_cell(sheet, tmp_path, 46447.5, "0.00")
    rewrite(path, "styles", lambda xml: xml.replace('numFmtId="2"', f'numFmtId="{number}"'))
    assert re.fullmatch(r"(2027年)?3月(1日)?|2027-03-01( 12:00)?|12时00分(00秒)?", text_of(path))


@pytest.mark.parametrize(
    ("value", "code", "seen"),
    [
        (46447, "[$-804]aaaa;@", "星期一"),
        (46453, 'm"月"d"日" aaa', "3月7日 周日"),
        (0.625, '上午/下午h"时"mm"分"', "PM3时00分"),
        (120, "[DBNum2][$-804]General", "120"),
        (-5, openpyxl.styles.numbers.BUILTIN_FORMATS[44], "($5.00)"),
        (46447, '[$-411]ggge"年"m"月"', "2027年3月"),
        (123456, '0!.0,"万"', "12.3万"),
        (46447.5625, "d.m.yyyy h.mm", "1.3.2027 13.30"),
        (0.0001, "mm:ss.0", "00:08.6"),
        (5, '0" aaa"', "5 aaa"),
        (1e30, "yyyy-mm-dd", "1e+30"),
        ("one_x000D_\ntwo _x005F_x000D_", "General", "one two _x000D_"),
    ],
)
def test_formats_and_escapes(sheet, tmp_path, value, code, seen):
    assert text_of(one_cell(sheet, tmp_path, value, code)) == seen


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("styles", "<fill>", "<fill/><fill>"),
        ("styles", '<family val="2"', '<family val="34"'),
        ("styles", 'xfId="0"', 'xfId="99"'),
        ("core.xml", "<", "&"),
        ("workbook.xml", "<sheet ", '<sheet tabColor="x" '),
    ],
)
def test_what_is_odd_and_not_needed_costs_nothing(sheet, tmp_path, part, old, new):
    path = rewrite(one_cell(sheet, tmp_path, 0.5, "0%"), part, lambda xml: xml.replace(old, new))
    assert (text_of(path), warnings_of(path)) == ("50%", "")


def test_a_broken_sheet_is_named_and_the_others_are_read(sheet, tmp_path):
    sheet.parent.create_sheet("Old")["A1"] = "x"
    path = rewrite(one_cell(sheet, tmp_path, 5, "0"), "sheet2", lambda xml: xml[:-20])
    assert (text_of(path), warnings_of(path)) == ("5", f"{path} is read without sheet Old.")


def test_links_symbols_and_the_dates_of_old_macs(sheet, tmp_path):
    sheet.parent.epoch = openpyxl.utils.datetime.MAC_EPOCH
    sheet.append(["Form", "ü", date(2027, 3, 1)])
    sheet["A1"].hyperlink, sheet["B1"].font = "https://a.test", Font(name="Wingdings")
    sheet["C1"].number_format = "yyyy-mm-dd aaaa"
    assert saved(sheet, tmp_path) == ["[Form](https://a.test) | ✓ | 2027-03-01 星期一"]


def test_a_text_box_is_read_and_a_chart_without_figures_is_named(sheet, tmp_path):
    sheet.append([5])
    (chart := BarChart()).add_data("Sheet!A1:A1")
    sheet.add_chart(chart)
    saved(sheet, tmp_path)
    box = """<absoluteAnchor><sp><nvSpPr><cNvPr id="9" name="Box"/></nvSpPr><txBody>
        <p xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"><r><t>Without VAT</t></r>
        </p></txBody></sp></absoluteAnchor></wsDr>"""
    path = rewrite(tmp_path / "a.xlsx", "drawing1.xml", lambda xml: xml.replace("</wsDr>", box))
    assert text_of(path).split() == ["5", "Without", "VAT"]
    assert warnings_of(path).endswith("is read without a chart.")
