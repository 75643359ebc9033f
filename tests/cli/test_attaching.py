import base64
import io
import subprocess
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from frontdesk import Frontdesk, InputError, Notice, attachments
from tests.program import FRONTDESK, Terminal, run
from tests.server import error
from tests.tools.knowledge.readers import SAVED

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
PNG_URL = f"data:image/png;base64,{base64.b64encode(PNG).decode()}"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, hosted):
    hosted.default = "Fine."
    (folder := tmp_path / "work" / "my notes").mkdir(parents=True)
    monkeypatch.chdir(folder.parent)
    for name, content in {
        "a.md": b"Alpha",
        "[b].md": b"Bravo",
        "my notes/c d.md": b"Charlie",
        "my notes/blob.bin": b"\x7fELF\0\0",
        "boat.JPG": PNG,
        "boat.heic": bytes(20),
        "page.html": b"<script>x()</script><p>Delta",
        "app.html": b"<script>x()</script>",
        "old.doc": b"x",
    }.items():
        Path(name).write_bytes(content)


def sent(hosted):
    return hosted.requests[-1]["messages"][-1]["content"]


def test_ask_takes_globs_documents_and_a_pipe_together(hosted):
    run(
        "ask", "-f", "**/*.md", "--file", str(SAVED / "deck.pptx"), "-f", "a.md", "hi", stdin="Echo"
    )
    for part in "[a.md]\nAlpha", "[my notes/c d.md]\nCharlie", "[piped input]\nEcho":
        assert sent(hosted).count(part) == 1
    assert "[deck.pptx > slide 3 > Fees]\nBoat | Fee" in sent(hosted)


def test_a_glob_that_the_shell_has_expanded_is_no_part_of_the_question(hosted):
    run("ask", "-f", "a.md", "[b].md", "compare", "a.md")
    assert sent(hosted).endswith("Bravo\n</attachment>\n\ncompare a.md")


def test_an_image_stays_with_a_saved_chat(hosted):
    run("ask", "--chat", "x", "-f", "boat.JPG", "what is this?")
    run("ask", "--chat", "x", "and its colour?")
    for request in hosted.requests:
        assert request["messages"][1]["content"][1]["image_url"] == {"url": PNG_URL}


@pytest.mark.parametrize(
    ("status", "said"),
    [(400, "content must be a string"), (404, "No endpoints found that support image input")],
)
def test_a_model_that_cannot_see(hosted, status, said):
    hosted.default = error(status, said)
    message = " ".join(run("ask", "-f", "boat.JPG", "what is this?", status=1).stderr.split())
    assert "did not take the image" in message and said in message


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (413, "Request Entity Too Large"),
        (400, "image exceeds 5 MB maximum: 7340032 bytes > 5242880 bytes"),
        (400, "At least one of the image dimensions exceed max allowed size"),
        (400, "Multimodal file size is too large"),
    ],
)
def test_an_image_that_is_too_large_for_the_service(hosted, status, said):
    hosted.default = error(status, said)
    message = " ".join(run("ask", "-f", "boat.JPG", "what is this?", status=1).stderr.split())
    assert "The image is too large" in message and "cannot see" not in message


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
@pytest.mark.parametrize(
    ("orientation", "size", "corner"),
    [(1, (32, 16), (0, 0)), (2, (32, 16), (31, 0)), (6, (16, 32), (15, 0)), (8, (16, 32), (0, 31))],
)
def test_a_photo_arrives_upright(suffix, orientation, size, corner):
    (photo := Image.new("L", (32, 16))).paste(255, (0, 0, 8, 8))
    (exif := Image.Exif())[ExifTags.Base.Orientation] = orientation
    photo.save(name := f"photo.{suffix}", exif=exif)
    (attached,) = attachments.from_files([name], print)
    seen = Image.open(io.BytesIO(base64.b64decode(attached.image.partition(",")[2])))
    assert seen.size == size and seen.convert("L").getpixel(corner) > 200
    assert seen.getexif().get(ExifTags.Base.Orientation, 1) == 1


def test_the_embedded_model_says_that_it_cannot_see_before_it_is_fetched():
    done = run("--model", "embedded", "ask", "-f", "boat.JPG", "what is this?", status=1)
    assert "cannot see images" in done.stderr


def test_piped_input_that_is_not_utf8_gets_a_warning():
    assert "not UTF-8" in run("ask", "read", stdin="café au lait".encode("cp1252")).stderr
    assert "not UTF-8" not in run("ask", "read", stdin="café \ufffd").stderr


def test_a_pipe_that_stays_open_is_announced():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([FRONTDESK, "ask", "hi"], text=True, **pipes) as process:
        assert "Waiting for the piped input" in process.stderr.readline()
        assert process.communicate("late")[0] == "Fine.\n"


def test_a_path_completes_and_goes_with_the_question(hosted):
    with Terminal() as terminal:
        terminal.wait_for_prompt()
        for keys, offered in ("/file my", "my notes/"), ("c", "c d.md"):
            terminal.child.send(keys)
            terminal.wait_for(offered)
            terminal.child.send("\t")
        terminal.wait_for("/file my notes/c d.md")
        terminal.child.send("\r")
        terminal.enter("/file *.JPG what is this?")
        terminal.wait_for("Fine.")
    text, image = sent(hosted)
    assert "Charlie" in text["text"] and image["image_url"] == {"url": PNG_URL}


def test_a_program_is_told_what_a_glob_passed_over(hosted):
    with Frontdesk() as desk:
        events = list(desk.chat().stream("hi", files=["my notes/*", Path("page.html"), "app.html"]))
    assert isinstance(events[0], Notice) and "blob.bin is not text" in events[0].text
    assert "Charlie\n\n[page.html]\nDelta\n\n[app.html]\n<script>" in sent(hosted)


@pytest.mark.parametrize(
    ("query", "to", "private", "given"),
    [
        ("explain that simply", "general", False, True),
        ("What colour was the Alpha painted last spring?", None, False, True),
        ("does the document cover sick leave?", "hr", False, True),
        ("文件里有没有提到病假", "hr", False, True),
        ("How much sick leave do staff get?", "hr", False, False),
        ("Who painted the Mona Lisa?", None, False, False),
        ("does the document cover sick leave?", "hr", True, False),
    ],
)
def test_another_specialist_gets_the_files_when_asked_about_them(hosted, query, to, private, given):
    with Frontdesk(config={"specialists": {"code": {"private": private}}}) as desk:
        (chat := desk.chat()).ask("have a look", to="code", files=["a.md", "boat.JPG"])
        assert chat.ask(query, to=to).specialists == [to or "general"]
        chat.ask("and the rest of the file?", to=to or "general")
    first, second = (str(request["messages"]) for request in hosted.requests[1:])
    assert first.count("[a.md]") == first.count(PNG_URL) == given
    assert second.count("[a.md]") == (not private)


def test_the_name_of_a_file_does_not_route_it():
    Path("diary.txt").write_text("The tide came in, and we had tea.")
    with Frontdesk() as desk:
        assert desk.chat().ask("summarise this", files="diary.txt").specialists == ["general"]


@pytest.mark.parametrize(
    ("pattern", "limit", "message"),
    [
        ("*.pdf", None, "No file matches"),
        ("~nobody-at-all/a", None, "No file matches"),
        ("my notes", None, "is a folder"),
        ("boat.heic", None, "not a PNG"),
        ("old.doc", None, "Save it as .docx"),
        ("*.md", "MAX_FILES", "over 1 files"),
        ("a.md", "MAX_TEXT_CHARS", "text is over the limit"),
        ("boat.JPG", "MAX_IMAGE_BYTES", "images are over the limit"),
    ],
)
def test_what_cannot_be_attached(monkeypatch, pattern, limit, message):
    if limit:
        monkeypatch.setattr(attachments, limit, 1 if limit == "MAX_FILES" else 10)
    with pytest.raises(InputError, match=message):
        attachments.from_files([pattern], print)
