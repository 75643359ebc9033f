import os

import pytest

from common.errors import InputError
from tools import files
from tools.calling import call_tool
from tools.files import file_tools


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    (folder / "src").mkdir(parents=True)
    (folder / "src/app.py").write_bytes(b"\xef\xbb\xbfimport os\r\nprint('Needle')\r\n")
    (folder / "notes.md").write_text("a needle (here)\n")
    (folder / ".env").write_text("needle secret")
    (tmp_path / "project-private").mkdir()
    (tmp_path / "project-private/keys").write_text("needle secret")
    (folder / "out").symlink_to(tmp_path / "project-private")
    (folder / "keys").symlink_to(tmp_path / "project-private/keys")
    (folder / "env").symlink_to(folder / ".env")
    (folder / "loop").symlink_to(folder / "loop")
    return folder


@pytest.fixture
def call(project):
    return lambda name, **arguments: call_tool(file_tools(project), name, arguments).result


def test_list_read_and_search(call, project):
    assert {"notes.md (16 B)", "src/", "out (cannot be read)"} < {*call("list_files").split("\n")}
    assert ".env" not in call("list_files")
    assert call("read_file", path="src/app.py") == "1: import os\n2: print('Needle')"
    assert call("read_file", path=str(project / "src/app.py"), start_line=2).startswith("2: ")
    assert call("search_files", text="needle", glob="**/*.py") == "src/app.py:2: print('Needle')"
    assert call("search_files", text="e (h", path="notes.md") == "notes.md:1: a needle (here)"


@pytest.mark.parametrize("path", ["../project-private/keys", "out/keys", "keys", "env", ".env"])
def test_nothing_outside_or_hidden_is_seen(call, path):
    for result in (
        call("read_file", path=path),
        call("list_files", path=path),
        call("search_files", text="needle", path=path),
    ):
        assert "hidden, or outside" in result
    assert "secret" not in call("search_files", text="needle")


@pytest.mark.parametrize("path", ["missing", "loop", "a\0b", "x" * 999])
def test_bad_paths(call, path):
    assert call("read_file", path=path).startswith("Error: Cannot find")


def test_files_that_are_not_text(call, project):
    os.mkfifo(project / "src/pipe")
    (project / "src/data.bin").write_bytes(b"needle\0\1\2")
    with (project / "src/huge").open("wb") as huge:
        huge.truncate(10**9)
    assert "not an ordinary file" in call("read_file", path="src/pipe")
    assert "binary" in call("read_file", path="src/data.bin")
    assert "over the limit" in call("read_file", path="src/huge")
    assert "Skipped 3" in call("search_files", text="needle", path="src")


def test_long_output_is_cut_and_can_be_continued(call, project):
    (project / "long").write_text("x" * 50_000 + "pin\n" + "pin\n" * 9_999)
    page = call("read_file", path="long").split("\n")
    assert page[-1] == f"[Cut: there are 10,000 lines. Go on at start_line={len(page)}.]"
    matches = call("search_files", text="pin", path="long").split("\n")
    assert matches[0].endswith("xpin") and len(matches[0]) < 200
    assert len(matches) == files.MAX_MATCHES + 1


def test_a_search_out_of_time_says_so(call, monkeypatch):
    monkeypatch.setattr(files, "MAX_SEARCH_SECONDS", -1)
    assert "not every file was searched" in call("search_files", text="needle")


def test_the_folder_must_exist(tmp_path):
    with pytest.raises(InputError, match="not a folder"):
        file_tools(tmp_path / "missing")


def test_a_double_star_covers_the_folder_itself(tmp_path):
    for name in ("src/a.py", "src/deep/b.py", "c.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("needle")
    found = file_tools(tmp_path)[2]("needle", glob="src/**/*.py")
    assert found == "src/a.py:1: needle\nsrc/deep/b.py:1: needle"
