import pytest

from tests.tools.knowledge.readers import sections, text_of

PAGE = """<!doctype html><title>Intranet</title>
<style>/* menu */ .old, #draft { color: red; display: none } a::bad( { display: none }
@media print { p { display: none } }</style><script>let days = 99</script>
<nav><h2>Menu</h2><a href="/">Home</a></nav>
<h1>Rules</h1><ol><li><a href="#leave">Leave</a></ol>
<h2 id=leave>Leave<a class=headerlink href="#leave">¶</a></h2>
<p>You have <s>20</s>25
   days<sup><a href="#note">1</a></sup>.<span hidden>1</span><!-- 2 -->
<div style="DISPLAY: none"><p class=old>3</div><p class=old>4<p id=draft>5
<p><b>Pay</b><p>Fish &amp; chips.<footer>© Tern</footer>"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.html"


def test_only_the_visible_content_is_read(path):
    path.write_text(PAGE)
    assert sections(path) == [
        ("Rules > Leave", "You have 25 days."),
        ("Rules > Leave > Pay", "Fish & chips."),
    ]


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("<div>12</div><div>5<br>6</div>7", "12\n5\n6\n7"),
        ("re<i>im</i>burse 6 m<sup>2</sup>", "reimburse 6 m²"),
        (
            "<ol start=3><li>a<li value=7><p>b<li>c<ol type=a><li>d</ol></ol>",
            "3. a\n7. b\n8. c\na. d",
        ),
        ("<style>sub,sup{vertical-align:baseline}</style>10<sup>3</sup> H<sub>2</sub>", "10³ H₂"),
        ("<math><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "1 1/2"),
        ("<math><mn>2</mn><msqrt><mn>3</mn></msqrt></math>", "2√(3)"),
        ("<math><mroot><mn>8</mn><mn>3</mn></mroot></math>", "8^(1/3)"),
        ("<math><msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup></math>", "x_1^2"),
        ("a<math><mfrac></mfrac></math>", "a /"),
        ("<pre>if a:\n    b</pre>", "if a:\n    b"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "1/2"),
        ("<table><tr><th>a<th rowspan=2>b<th>c<tr><td>d<td>e</table>", "a | b | c\nd | b | e"),
        ("<table><tr><td>Logo<td><h1>Pay</h1>Monthly.</table>", "Logo\nMonthly."),
        ("<body style='display:none'><details><summary>Why?</summary>So.", "Why?\nSo."),
    ],
)
def test_text_is_read_as_it_is_seen(path, markup, seen):
    path.write_text(markup)
    assert text_of(path) == seen


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ("", "utf-8", "年假 café"),
        ("", "gbk", "停车场在北面"),
        ("", "utf-16", "年假 café"),
        ("<meta charset=gb2312>", "gbk", "朱镕的年假"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=big5">', "big5", "請假"),
        ("<meta charset=iso-8859-1>", "cp1252", "café €5"),
    ],
)
def test_the_encoding_is_the_one_that_a_browser_would_use(path, declaration, encoding, text):
    path.write_bytes(f"{declaration}<p>{text}".encode(encoding))
    assert text_of(path) == text


def row(cell):
    return f"<table><tr><th>Plan<th>Gym<th>Fee<tr><td>Plus{cell}<td>9</table>"


@pytest.mark.parametrize(
    ("cell", "seen"),
    [
        ('<td><img alt="(tick)">', "(tick)"),
        ("<td><input type=checkbox checked disabled>", "☑"),
        ("<td><input type=checkbox>", "☐"),
        ("<td><input value=4><input type=password value=5>", "4"),
        ('<td><span><i class="fa fa-times"></i></span>', "✗"),
        ('<td><svg aria-label="Yes"><path/></svg>', "Yes"),
        ("<td><select><option>No<option selected>Yes</select>", "Yes"),
        ("<td><font face='Wingdings, serif'><b>ü</b></font>", "✓"),
        ('<td style="visibility:hidden"><b>4</b><img alt=x>', ""),
        ('<td style="text-decoration: line-through">4', ""),
        ("<!-- a note --><td>4", "4"),
    ],
)
def test_a_cell_keeps_its_mark_and_its_place(path, cell, seen):
    path.write_text(row(cell), "utf-8")
    assert text_of(path).endswith(f"\nPlus | {seen} | 9")


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("<ol reversed><li>a<li>b<li hidden>x<li>c</ol>", "3. a\n2. b\n1. c"),
        ("<ol reversed start=10><li>a<li>b</ol>", "10. a\n9. b"),
        (
            'Use <a href="https://a.test/a b">the form </a>now',
            "Use [the form](https://a.test/a%20b) now",
        ),
        ('<a href="#top">Top</a> <a href="javascript:go()">Go</a>', "Top Go"),
        ('<a href="https://a.test">https://a.test</a>', "https://a.test"),
        ('<a href="/pay"><div>Pay</div></a>', "Pay\n[link](/pay)"),
        ("<style>.c{vertical-align:super}</style>10<span class=c>3</span>", "10³"),
        ("5 <span style='font-family:\"Symbol\",serif'>m</span>g", "5 µg"),
        ("<style>#a{display:block}p{display:none}</style><p id=a>1<p>2", "1"),
        ("<style>.a{display:none!important}</style><p class=a style=display:block>1<p>2", "2"),
        ("<style>.a{display:none}@media print{.a{display:block}}</style><p class=a>1<p>2", "2"),
        ("<style>.a{display:block}.a{display:none}</style><p class=a>1<p>2", "2"),
        ("<style>.a{display:block}.a.old{display:none}</style><p class='a old'>1<p class=a>2", "2"),
        ("<style>.a{display:none}.b{display:flex}</style><p class=a>1<p class=b>2", "2"),
        (
            "<style>.t{display:none}.t.on{display:block}.old{display:none}</style>"
            "<p class=t>1<p class='t old'>2",
            "1",
        ),
        ("<a href=#a>See</a><p id=a hidden>1", "See"),
        (
            "<style>.t{display:none}.t.on{display:block}</style><p class=t>1<p class=t hidden>2",
            "1\n2",
        ),
        ("<style>.t{display:none}.on{display:block}</style><p class='t on'>1<p class=t>2", "1\n2"),
        ("<style>.t:not(.on){display:none}</style><p class='t on'>1<p class=t>2", "1\n2"),
        ("<style>.t{display:none}.t:target{display:block}</style><p class=t>1", "1"),
    ],
)
def test_lists_links_and_styles(path, markup, seen):
    path.write_text(markup)
    assert text_of(path) == seen


@pytest.mark.parametrize(
    ("controls", "panel"),
    [
        ("<button role=tab aria-controls={id}>{name}</button>", "<div id={id} hidden>"),
        ("<b id=t{id}>{name}</b>", "<div role=tabpanel aria-labelledby=t{id} hidden>"),
        ("<button onclick=\"show('{id}')\">{name}</button>", "<div id={id} class=x>"),
        (
            "<li><a data-toggle=tab href=#{id}>{name}</a><script></script>",
            "<div id={id} class=tab>",
        ),
        ("<li data-tab={id}>{name}</li>", "<div id={id} style=display:none>"),
        (
            "<input type=radio id=r{id} class=x><label for=r{id}>{name}</label>"
            "<style>#r{id}:checked ~ #{id}{{display:block}}</style>",
            "<div id={id} class=x>",
        ),
        (
            "<style>input:checked + label + .x{{display:block}}</style>",
            "<input type=checkbox hidden><label>{name}</label><div class=x>",
        ),
        ("", "<button>{name}</button><div class=x>"),
        ("", "<h2><button aria-controls={id}>{name}</button></h2><div id={id} hidden>"),
        ("<script>$('.q').click(toggle)</script>", "<h2 class=q>{name}</h2><div class=x>"),
    ],
)
def test_what_a_click_opens_is_read_under_its_label(path, controls, panel):
    tabs = [{"id": "a", "name": "Oslo"}, {"id": "b", "name": "Bergen"}]
    top = "".join(controls.format(**tab) for tab in tabs)
    top = f"<ul>{top}</ul>" if top.startswith("<li") else top
    panels = "".join(f"{panel}<h3>Hotel</h3>Pay {{id}}.</div>".format(**tab) for tab in tabs)
    style = "<style>.x{display:none}</style>"
    path.write_text(f"{style}<h1>Rates</h1>{top}{panels}<p class=x>Draft")
    found = sections(path)
    assert ("Rates > Oslo > Hotel", "Pay a.") in found
    assert found[-1] == ("Rates > Bergen > Hotel", "Pay b.")


def test_text_after_the_tabs_is_under_none_of_them(path):
    path.write_text("<h1>Rates</h1><button>Oslo</button><div hidden>180</div><p>Keep the bill.")
    assert sections(path)[-2:] == [("Rates > Oslo", "180"), ("Rates", "Keep the bill.")]


def test_tabs_that_only_a_script_pairs_get_no_label(path):
    path.write_text(
        "<style>.tab{display:none}.tab.on{display:block}</style>"
        "<script>$('button').click(() => $('.tab').toggleClass('on'))</script>"
        "<button>Oslo</button><button>Bergen</button>"
        "<div class=tab>180</div><div class=tab>95</div>"
    )
    assert sections(path) == [("", "Oslo\nBergen\n180\n95")]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>Grade 2<span style='display:block'>25</span>30 days", "Grade 2 25 30 days"),
        ("<style>p {display: flex}</style><p><b>25</b><span>30</span>", "25 30"),
        ("<p style='display:inline-grid'><a>25</a><a>30</a>", "25 30"),
        ("<p style='display:flex'>10<sup>3</sup>", "10³"),
        ("<p>2<span style='display:inline'>5</span>", "25"),
    ],
)
def test_figures_that_a_style_sets_apart_stay_apart(path, markup, text):
    path.write_text(markup)
    assert text_of(path) == text


@pytest.mark.parametrize("start", ["<div style='font-family:Symbol'>", "<font face=Symbol>"])
def test_a_font_is_inherited_through_blocks(path, start):
    path.write_text(f"{start}<p>5 <b>m</b><span style='font-family:Arial'>g</span>")
    assert text_of(path) == "5 µg"
