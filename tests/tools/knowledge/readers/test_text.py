import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tools.knowledge.readers import sections, text_of
from tools.knowledge.passages import MAX_PASSAGE_CHARS, Block, passages


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Leave\nTen days.\n# 工资\n每月发放。"),
        ("a.MD", "\ufeff# Leave #\r\n\r\nTen days.\r\n\r\n#工资\r\n每月发放。\r\n"),
        ("a.md", "---\ntitle: Rules\n---\nLeave\n=====\nTen days.\n\n工资\n====\n每月发放。"),
        ("a.md", "**Leave:**\n\nTen days.\n\n<!-- Once nine. -->\n\n**工资**\n\n每月发放。"),
        ("a.md", "#\xa0Leave \nTen\xa0days. \n#\u3000工资\n每月发放。"),
        ("a.txt", "# Leave\nTen days.\n# 工资\n每月发放。"),
        ("a.txt", "Leave:\nTen days.\n工资\n\n每月发放。"),
        ("a.txt", "Leave\n-----\nTen days.\n\n工资\n-----\n每月发放。"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_headings_as_people_type_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(
        (text if encoding == "utf-8" else text.lstrip("\ufeff")).encode(encoding)
    )
    assert sections(tmp_path / name) == [("Leave", "Ten days."), ("工资", "每月发放。")]


def test_headings_nest_and_code_holds_none(tmp_path):
    (path := tmp_path / "a.md").write_text(
        "# IT\n## VPN\n```\n# as root\n```\n## No pets\n# End\nBye"
    )
    assert sections(path) == [
        ("IT > VPN", "```\n# as root\n```"),
        ("IT", "No pets"),
        ("End", "Bye"),
    ]


def test_a_rule_under_a_sentence_makes_no_heading(tmp_path):
    (path := tmp_path / "a.md").write_text("# Leave\nTen days.\n---\nAsk first.")
    assert sections(path) == [("Leave", "Ten days.\n---\nAsk first.")]


def test_short_lines_under_a_heading_stay_together(tmp_path):
    (path := tmp_path / "a.txt").write_text("Holidays\nNew Year\nEaster Monday\nBoxing Day\n")
    assert sections(path) == [("Holidays", "New Year\nEaster Monday\nBoxing Day")]


@given(st.lists(st.sampled_from(["word ", "Stop. ", "句子。", "\n", "x" * 700, "字" * 90])))
def test_long_text_is_cut_and_nothing_is_lost(pieces):
    cut = [passage.text for passage in passages([Block("".join(pieces))])]
    assert all(0 < len(text) <= MAX_PASSAGE_CHARS for text in cut)
    assert "".join("".join(cut).split()) == "".join("".join(pieces).split())


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        (f"See ![the map](data:image/png;base64,{'iVBO+/0K' * 900}=).", "See ![the map]()."),
        (f'See <img src="data:image/svg+xml;base64,{"PHN2" * 900}">.', 'See <img src="">.'),
        (f"See ![map][1].\n\n[1]: <data:image/png;base64,{'iVBO' * 900}>", "See ![map][1]."),
        ("Take ~~20~~25 or <del>3</del>4 days<!-- 9 -->.", "Take 25 or 4 days."),
        ("Type `~~a~~`.\n\n```\n<s>b</s>\n```", "Type `~~a~~`.\n\n```\n<s>b</s>\n```"),
        ("- [Leave](#leave)\n- [Pay](#pay)\n\nSee [Pay](#pay).", "See [Pay](#pay)."),
        ("A reim\xadbursement of\ufb01ce, 3\u20118.", "A reimbursement office, 3-8."),
        ("See [it][1].\n\n[1]: https://example.org", "See [it][1].\n\n[1]: https://example.org"),
    ],
    ids=range(8),
)
def test_markdown_gives_what_a_reader_sees(tmp_path, typed, seen):
    (path := tmp_path / "a.md").write_text(typed)
    assert text_of(path).removesuffix("\n\n[1]: <>") == seen


@pytest.mark.parametrize(
    "heading", ["[Leave]({})", '<a href="{}">Leave</a>', "Leave <{}>", "[![Leave](a.png)]({})"]
)
def test_a_heading_may_hold_a_long_link(tmp_path, heading):
    heading = heading.format("https://a.test/" + "x_(y)" * 40)
    (path := tmp_path / "a.md").write_text(f"# Pay\nMonthly.\n# {heading}\nTen days.")
    assert sections(path) == [("Pay", "Monthly."), ("Leave", f"{heading}\nTen days.")]
