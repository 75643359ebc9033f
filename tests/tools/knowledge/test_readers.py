import sys

import docx
import pytest
from docx.oxml import OxmlElement
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from common.errors import FrontdeskError
from tools.knowledge import Knowledge, readers
from tools.knowledge.passages import MAX_PASSAGE_CHARS, Block, passages
from tools.knowledge.readers import read_blocks


def sections(path):
    return [(passage.place, passage.text) for passage in passages(read_blocks(path))]


def write_pdf(path, *pages, password=None):
    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    font = dictionary(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        lines = " ".join(f"({line}) Tj T*" for line in text.splitlines())
        content = DecodedStreamObject()
        content.set_data(f"BT /F 12 Tf 14 TL 50 750 Td {lines} ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(path)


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


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_is_cited_by_page(tmp_path, password):
    pages = "Welcome aboard.", "Parking\nUse the north garage.\nPension\nWe add five percent."
    write_pdf(tmp_path / "a.pdf", *pages, password=password)
    (citation,) = Knowledge(tmp_path, tmp_path / ".cache").search("retirement").citations
    assert (citation.source, citation.text) == ("a.pdf > page 2", "Pension\nWe add five percent.")


def test_word_headings_tables_and_tracked_changes(tmp_path):
    document = docx.Document()
    document.add_heading("Rules", 0)
    document.add_heading("Travel", 1)
    table = document.add_table(2, 2)
    for index, text in enumerate(["City", "Hotel limit", "Paris", "180"]):
        table.cell(*divmod(index, 2)).text = text
    document.add_paragraph().add_run("Meals").bold = True
    paragraph = document.add_paragraph("Up to ")
    for change, text in ("w:del", "30"), ("w:ins", "45"):
        paragraph._p.append(wrapper := OxmlElement(change))
        wrapper.append(paragraph.add_run(text)._r)
    document.save(tmp_path / "a.docx")
    assert sections(tmp_path / "a.docx") == [
        ("Rules > Travel", "City | Hotel limit\nParis | 180"),
        ("Rules > Travel > Meals", "Up to 45"),
    ]


def test_unreadable_files_are_named_and_the_rest_is_searched(tmp_path):
    (tmp_path / "good.md").write_text("# Parking\nUse the north garage.")
    (tmp_path / "gbk.txt").write_bytes("停车场在北面".encode("gbk"))
    (tmp_path / "broken.docx").write_text("not a zip")
    (tmp_path / "broken.pdf").write_text("%PDF-1.7 and no more")
    (tmp_path / "old.doc").write_text("x")
    (tmp_path / "logo.png").write_text("x")
    write_pdf(tmp_path / "scan.pdf", "")
    write_pdf(tmp_path / "secret.pdf", "Parking is free.", password="x")
    found = Knowledge(tmp_path, tmp_path / ".cache").search("parking")
    assert found.sources == ("good.md > Parking",)
    reasons = {
        "broken.docx": "damaged",
        "broken.pdf": "damaged",
        "gbk.txt": "not UTF-8",
        "old.doc": "Save it as .docx",
        "scan.pdf": "scanned",
        "secret.pdf": "is locked",
    }
    for message, (name, reason) in zip(found.skipped, reasons.items(), strict=True):
        assert name in message
        assert reason in message.partition(name)[2]


def test_a_word_file_that_unpacks_past_the_limit(tmp_path, monkeypatch):
    docx.Document().save(path := tmp_path / "a.docx")
    monkeypatch.setattr(readers, "MAX_DOCUMENT_BYTES", path.stat().st_size)
    with pytest.raises(FrontdeskError, match="unpacks to over"):
        read_blocks(path)


def test_without_the_library_the_extra_is_named(tmp_path, monkeypatch):
    write_pdf(tmp_path / "a.pdf", "Hello.")
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(FrontdeskError, match=r"a\.pdf needs the 'documents' extra"):
        read_blocks(tmp_path / "a.pdf")
