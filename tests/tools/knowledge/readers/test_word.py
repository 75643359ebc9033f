import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.tools.knowledge.readers import SAVED, rewrite, sections, text_of, warnings_of
from tools.knowledge.readers.typography import numeral

NAMESPACES = f'{nsdecls("w", "m", "r")} xmlns:mc="urn:mc" xmlns:v="urn:v"'


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def para(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(runs)}</w:p>"


def control(content):
    return f"<w:sdt><w:sdtPr/><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def cell(text, settings=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{para(run(text))}</w:tc>"


def table(*rows):
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


def math(**parts):
    return "".join(
        f"<m:{tag}><m:r><m:t>{text}</m:t></m:r></m:{tag}>" for tag, text in parts.items()
    )


def write(path, body, numbering="", styles=""):
    document = docx.Document()
    lists = document.part.numbering_part.element
    lists.clear()
    for parent, xml in (
        (document.element.body, body),
        (lists, numbering),
        (document.styles.element, styles),
    ):
        parent.extend(parse_xml(f"<w:x {NAMESPACES}>{xml}</w:x>"))
    document.save(path := path / "a.docx")
    return path


def test_a_file_from_libreoffice():
    found = dict(sections(SAVED / "handbook.docx"))
    assert found.pop("Handbook > 4 Slipway").startswith("No boat is launched")
    assert found == {
        "Handbook > 1 Leave > 1.1 Holidays": "You have 25 days a year. Ask 3-8 weeks ahead.",
        "Handbook > 1 Leave > 1.2 Sickness": "The paid days are 12 in all.\n"
        "Note: Apprentices have nine.\n"
        "3. Ring the yard.\n(a) Before eight.\n(b) Yourself.\n4. Bring a note.",
        "Handbook > 2 Travel": "City | Hotel | Meals\nOslo | 180 | 45\nBergen | 180 | 40\n\n"
        "Keep each receipt from the trip, and hand it to the office for prompt reimbursement "
        "within the month.\nFerries are booked by the office.",
        "Handbook > 3 Workshop": "A bench takes 6 m² and CO₂ stays under 10³ ppm.\n"
        "The load is (w+1)/2 tonnes.\nSweep up at five.\nGate code 41\n7 keys exist.",
        "Handbook > 5 考勤": "第十一条 员工每天的工作时长不得超过八小时，确需延长的，"
        "应当事先取得车间主任的书面同意。\n第十二条 迟到须说明原因。",
    }


BOX = f"<w:txbxContent>{para(run('Code 41'))}{para(run('7 keys'))}</w:txbxContent>"
OLD_BOX = f"<w:pict><v:textbox>{BOX}</v:textbox></w:pict>"
NEW_BOX = f"""<mc:AlternateContent><mc:Choice><w:drawing>{BOX}</w:drawing></mc:Choice>
    <mc:Fallback>{OLD_BOX}</mc:Fallback></mc:AlternateContent>"""
RAISED = '<w:vertAlign w:val="superscript"/>'


@pytest.mark.parametrize(
    ("body", "seen"),
    [
        (para(run("3"), "<w:r><w:noBreakHyphen/></w:r>", run("8")), "3-8"),
        (para(run("20", "<w:dstrike/>"), run("25", '<w:strike w:val="false"/>')), "25"),
        (para(f"<w:del>{run('30')}</w:del><w:ins>{run('45')}</w:ins>"), "45"),
        (para(f"<w:moveFrom>{run('1')}</w:moveFrom><w:moveTo>{run('2')}</w:moveTo>"), "2"),
        (para(run("5", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")), "5"),
        (para(run("1"), run("st", RAISED), run(" 2"), run("1.5", RAISED)), "1st 2^(1.5)"),
        (para(run("2"), '<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>', run("4")), "2×4"),
        (para("<w:r><w:instrText>DATE</w:instrText></w:r>", run("May")), "May"),
        (para(run("Gate"), f"<w:r>{OLD_BOX}</w:r>", run(" B")), "Gate B\nCode 41\n7 keys"),
        (para(run("Gate"), f"<w:r>{NEW_BOX}</w:r>", run(" B")), "Gate B\nCode 41\n7 keys"),
        (control(para(run("1")) + control(para(control(run("2"))))), "1\n2"),
        (table(cell("a") + control(cell("b")), cell("c") + cell("d")), "a | b\nc | d"),
        (table(f"{cell('a')}<w:tc>{control(para(run('1')) + para(run('2')))}</w:tc>"), "a | 1 2"),
        (
            table(cell("a") * 3, cell("b", '<w:gridSpan w:val="2"/>') + cell("c")),
            "a | a | a\nb | b | c",
        ),
        (para(f"<m:oMath><m:sSup>{math(e='10', sup='3')}</m:sSup></m:oMath>"), "10^3"),
        (para(f"<m:oMath>{math(e='1')}<m:f>{math(num='1', den='2')}</m:f></m:oMath>"), "1 1/2"),
        (para(f"<m:oMath><m:rad>{math(e='a+b')}</m:rad></m:oMath>"), "√(a+b)"),
        (para(f"<m:oMath>{math(e='2')}<m:d>{math(e='3+x')}</m:d></m:oMath>"), "2(3+x)"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_text_is_read_as_it_is_seen(tmp_path, body, seen):
    assert text_of(write(tmp_path, body)) == seen


def test_a_style_can_hide_text_even_in_a_circle_of_styles(tmp_path):
    styles = """<w:style w:styleId="A"><w:basedOn w:val="B"/></w:style>
        <w:style w:styleId="B"><w:basedOn w:val="A"/><w:rPr><w:vanish/></w:rPr></w:style>"""
    body = para(run("9", '<w:rStyle w:val="A"/>'), run("5"))
    assert text_of(write(tmp_path, body, styles=styles)) == "5"


def test_a_bold_line_is_a_heading_even_inside_a_frame(tmp_path):
    body = table(f"<w:tc>{para(run('Meals', '<w:b/>'))}{para(run('Up to 45.'))}</w:tc>")
    assert sections(write(tmp_path, body)) == [("Meals", "Up to 45.")]


def test_lists_go_on_restart_and_pass_over_deleted_items(tmp_path):
    def item(list_id, depth=0, text="x", mark=""):
        number = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        return para(run(text), settings=number + mark)

    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for n, (style, text) in enumerate([("upperRoman", "%1."), ("lowerLetter", "%1.%2")])
    )
    numbering = f"""<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="0"/>
        <w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>"""
    deleted = item(1, text="", mark="<w:rPr><w:del/></w:rPr>")
    body = [item(1), item(1, 1), item(0), deleted, item(1), item(1, 1), item(2), item(2)]
    lines = text_of(write(tmp_path, "".join(body), numbering)).split("\n")
    assert [line for line in lines if line] == [
        *("I. x", "I.a x", "x", "II. x", "II.a x", "IX. x", "X. x")
    ]


@pytest.mark.parametrize(
    ("number", "style", "written"),
    [
        (10, "chineseCounting", "十"),
        (105, "chineseCountingThousand", "一百零五"),
        (1010, "chineseCountingThousand", "一千零一十"),
        (28, "upperLetter", "BB"),
        (1994, "lowerRoman", "mcmxciv"),
        (3, "decimalEnclosedCircleChinese", "③"),
        (7, "decimalZero", "07"),
        (7, "hebrew1", "7"),
    ],
)
def test_numerals(number, style, written):
    assert numeral(number, style) == written


def font(name):
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}"/>'


def symbol(name, code):
    return f'<w:r><w:sym w:font="{name}" w:char="{code}"/></w:r>'


def field(code, result="", form=""):
    mark = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    start = mark("begin", f"<w:ffData>{form}</w:ffData>")
    code = f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    return start + code + mark("separate", "") + result + mark("end", "")


def box(state):
    return field("FORMCHECKBOX", form=f"<w:checkBox>{state}</w:checkBox>")


def lifted(text, by):
    return run(text, f'<w:position w:val="{by}"/>')


MENU = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>'


@pytest.mark.parametrize(
    ("runs", "seen"),
    [
        ([symbol("Wingdings", "F0FC"), symbol("Wingdings", "00FB")], "✓✗"),
        ([run("üû\uf0fe\uf0a8", font("Wingdings")), run("PO", font("Wingdings 2"))], "✓✗☑☐✓✗"),
        ([run("ar", font("Webdings")), symbol("ZapfDingbats", "F034")], "✓✗✓"),
        ([run("5 "), run("m", font("Symbol")), run("g")], "5 µg"),
        ([run("\uf0b3 5 W", font("Symbol")), run(" m", font("Segoe UI Symbol"))], "≥ 5 Ω m"),
        ([box('<w:default w:val="0"/><w:checked/>'), box('<w:default w:val="1"/>')], "☑☑"),
        ([box('<w:default w:val="1"/><w:checked w:val="0"/>'), box("")], "☐☐"),
        ([field("FORMDROPDOWN", form=MENU)], "B"),
        ([run("10"), lifted("3", 6), run(" CO"), lifted("2", "-2pt")], "10³ CO₂"),
        ([lifted("10", 6), lifted("3", 6)], "103"),
        ([run("10"), lifted("3", 1)], "103"),
        (
            [field('HYPERLINK "https://a.test"', run("the ") + run("form")), run(".")],
            "[the form](https://a.test).",
        ),
        ([field('HYPERLINK \\l "top"', run("Top"))], "Top"),
        (
            [f'<w:fldSimple w:instr="HYPERLINK mailto:a@b.test">{run("Ann")}</w:fldSimple>'],
            "[Ann](mailto:a@b.test)",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_symbols_forms_raised_text_and_fields(tmp_path, runs, seen):
    assert text_of(write(tmp_path, para(*runs))) == seen


def test_a_style_can_set_a_symbol_font(tmp_path):
    styles = f'<w:style w:styleId="G"><w:rPr>{font("Symbol")}</w:rPr></w:style>'
    body = para(run("m", '<w:rStyle w:val="G"/><w:rFonts w:hint="eastAsia"/>'))
    assert text_of(write(tmp_path, body, styles=styles)) == "µ"


def test_an_unknown_symbol_is_marked_and_named(tmp_path):
    path = write(tmp_path, para(run("Dogs "), symbol("Pets", "F041")))
    assert text_of(path) == "Dogs �"
    assert "some symbols" in warnings_of(path)


def test_a_link_keeps_its_address_and_a_null_relationship_costs_nothing(tmp_path):
    path = write(tmp_path, para(f'<w:hyperlink r:id="a">{run("Form")}</w:hyperlink>'))
    links = """<Relationship Id="a" Type="x/hyperlink" Target="https://a.test/f"
        TargetMode="External"/><Relationship Id="b" Type="x/image" Target="../NULL"/></Rel"""
    rewrite(path, "document.xml.rels", lambda xml: xml.replace("</Rel", links))
    assert (text_of(path), warnings_of(path)) == ("[Form](https://a.test/f)", "")


def test_an_odd_table_or_part_is_named_and_the_rest_is_read(tmp_path):
    odd = table(cell("a", '<w:gridSpan w:val="x"/>') + cell("b"))
    path = write(tmp_path, odd + '<w:altChunk r:id="c"/>' + para(run("Rest")))
    rewrite(path, "numbering.xml", lambda xml: xml[:90])
    assert text_of(path) == "Rest"
    assert warnings_of(path).endswith("without a table; an embedded object; its numbering.")
