import re
import sys
import zipfile
from io import BytesIO

import docx
import openpyxl
import pptx
import pytest
from PIL import Image

from common.errors import FrontdeskError
from frontdesk.attachments import from_files
from tests.tools.knowledge.readers import SAVED, rewrite, text_of, warnings_of
from tests.tools.knowledge.readers.pdfs import at, picture, write_pdf
from tools.knowledge import Knowledge, readers
from tools.knowledge.readers import read_blocks

OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def test_each_file_that_yields_no_text_is_named_and_the_rest_is_searched(tmp_path):
    (tmp_path / "good.md").write_text("# Parking\nUse the north garage.")
    write_pdf(tmp_path / "scan.pdf", "")
    write_pdf(tmp_path / "secret.pdf", at(50, 750, "Parking is free."), password="x")
    docx.Document().save(tmp_path / "blank.docx")
    openpyxl.Workbook().save(tmp_path / "blank.xlsx")
    reasons = {"scan.pdf": "scanned", "secret.pdf": "is locked"}
    reasons |= {"blank.docx": "no text", "blank.xlsx": "no text"}
    for name, content, reason in [
        ("gbk.txt", "停车场在北面".encode("gbk"), "not UTF-8"),
        ("broken.docx", b"not a zip", "damaged"),
        ("cut.pptx", (SAVED / "deck.pptx").read_bytes()[:9000], "damaged"),
        ("broken.pdf", b"%PDF-1.7 and no more", "damaged"),
        ("locked.xlsx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "is locked"),
        ("renamed.xlsx", OLD_OFFICE, "another kind of file"),
        ("rich.docx", rb"{\rtf1 Parking}", "another kind of file"),
        ("sheet.docx", (SAVED / "prices.xlsx").read_bytes(), "another kind of file"),
        ("old.doc", b"x", "Save it as .docx"),
        ("old.xls", b"x", "Save it as .xlsx"),
        ("empty.md", b" \n", "no text"),
        ("empty.csv", b",,\n", "no text"),
        ("app.html", b"<script>draw()</script>", "no text"),
        ("deeper.html", b"<div>" * 200_000 + b"x", "nested too deeply"),
        ("deep.html", b"<div>" * 2000 + b"x", "nested too deeply"),
    ]:
        (tmp_path / name).write_bytes(content)
        reasons[name] = reason
    found = Knowledge(tmp_path, tmp_path / ".cache").search("parking")
    assert found.sources == ("good.md > Parking",)
    for message, (name, reason) in zip(found.skipped, sorted(reasons.items()), strict=True):
        assert reason in message.partition(name)[2]


def test_files_of_other_kinds_are_named_in_one_message(tmp_path):
    for number in range(12):
        (tmp_path / f"{number:02}.png").touch()
    (message,) = Knowledge(tmp_path, tmp_path / ".cache").search("parking").skipped
    assert "00.png, 01.png" in message
    assert "and 2 more" in message


@pytest.mark.parametrize(
    ("name", "query", "source"),
    [
        ("handbook.pdf", "winch", "handbook.pdf > page 4"),
        ("prices.xlsx", "nylon", "prices.xlsx > sheet Prices"),
        ("deck.pptx", "dinghy", "deck.pptx > slide 3"),
    ],
)
def test_a_citation_names_the_page_sheet_or_slide(tmp_path, name, query, source):
    (tmp_path / name).write_bytes((SAVED / name).read_bytes())
    assert Knowledge(tmp_path, tmp_path / ".cache").search(query).sources == (source,)


@pytest.mark.parametrize("suffix", ["docx", "xlsx", "pptx"])
@pytest.mark.parametrize(
    ("part", "limit"), [("a.xml", "MAX_XML_BYTES"), ("a.png", "MAX_DOCUMENT_BYTES")]
)
def test_an_archive_that_unpacks_past_a_limit(tmp_path, monkeypatch, suffix, part, limit):
    with zipfile.ZipFile(path := tmp_path / f"a.{suffix}", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(part, " " * 100_001)
    monkeypatch.setattr(readers, limit, 100_000)
    with pytest.raises(FrontdeskError, match="unpacks to over 100,000 bytes"):
        read_blocks(path)


def test_too_much_text(monkeypatch):
    monkeypatch.setattr(readers, "MAX_TEXT_CHARS", 100)
    with pytest.raises(FrontdeskError, match="holds over 100 characters"):
        read_blocks(SAVED / "prices.xlsx")


def test_without_the_library_the_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "tools.knowledge.readers.office", raising=False)
    monkeypatch.setitem(sys.modules, "lxml", None)
    with pytest.raises(FrontdeskError, match=r"handbook\.docx needs the 'documents' extra"):
        read_blocks(SAVED / "handbook.docx")


def test_a_part_that_is_left_out_is_named_in_a_search_and_when_attached(tmp_path):
    (path := tmp_path / "deck.pptx").write_bytes((SAVED / "deck.pptx").read_bytes())
    rewrite(path, "slides/slide1.xml", lambda xml: xml[:300])
    message = f"Skipped: {path} is read without all of slide 1."
    for _ in "read", "cached":
        found = Knowledge(tmp_path, tmp_path / ".cache").search("dinghy")
        assert (found.sources, found.skipped) == (("deck.pptx > slide 3",), (message,))
    (attached,) = from_files([path], (said := []).append)
    assert "Dinghy" in attached.text
    assert said == [message]


@pytest.mark.parametrize("name", ["handbook.docx", "prices.xlsx", "deck.pptx"])
def test_strict_open_xml(tmp_path, name):
    (path := tmp_path / name).write_bytes((SAVED / name).read_bytes())
    usual = re.compile(r"schemas.openxmlformats.org/(officeDocument|\w+ml)/2006/")
    rewrite(path, "", lambda xml: usual.sub(r"purl.oclc.org/ooxml/\1/", xml))
    assert text_of(path) == text_of(SAVED / name)


@pytest.mark.parametrize(("points", "named"), [(200, True), (40, False)])
def test_pictures_are_named_unless_they_are_small(tmp_path, points, named):
    Image.new("RGB", (9, 9)).save(image := BytesIO(), "PNG")
    document, deck = docx.Document(), pptx.Presentation()
    document.add_picture(image, points * 12_700)
    document.save(tmp_path / "a.docx")
    with pytest.raises(FrontdeskError, match="may be scanned"):
        read_blocks(tmp_path / "a.docx")
    document.add_paragraph("The rota")
    document.save(tmp_path / "a.docx")
    for _ in range(2):
        shapes = deck.slides.add_slide(deck.slide_layouts[5]).shapes
        shapes.title.text = "The rota"
        shapes.add_picture(image, 0, 0, points * 12_700)
    deck.save(tmp_path / "a.pptx")
    write_pdf(tmp_path / "a.pdf", picture(points, points) + at(50, 700, "The rota"))
    for path in (tmp_path / f"a.{suffix}" for suffix in ("docx", "pptx", "pdf")):
        assert warnings_of(path) == f"{path} is read without its pictures." * named


@pytest.mark.parametrize(
    ("markup", "named"),
    [("<img src=a>", True), ("<svg><text>9</text></svg>", True), ("<img src=a alt=''>", False)],
)
def test_a_page_names_pictures_that_no_text_stands_for(tmp_path, markup, named):
    (path := tmp_path / "a.html").write_text(f"<p>The rota</p>{markup}")
    assert warnings_of(path) == f"{path} is read without its pictures." * named
