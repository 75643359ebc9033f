import pytest

from tests.program import run
from tests.server import error

pytestmark = pytest.mark.usefixtures("hosted")


def chat(*lines, args=(), status=0):
    return run(*args, stdin="\n".join(lines), status=status)


def test_one_query_a_line():
    assert chat("\ufeff2+2\r", "", "3*3", "/quit", "4+4").stdout == "2+2 = 4\n3*3 = 9\n"


def test_empty_input():
    done = chat()
    assert done.stdout == done.stderr == ""


def test_an_error_does_not_end_the_chat_and_can_be_retried(hosted):
    hosted.queue(error(401), "Hello.")
    done = chat("hello", "/retry", "/hlep", "/pin", "/pin nobody", "2+2", status=1)
    assert done.stdout == "Hello.\n2+2 = 4\n"
    for message in "Did you mean '/help'", "/pin NAME", "Unknown specialist 'nobody'":
        assert message in done.stderr


def test_after_a_failure_commands_mean_the_failed_query(hosted):
    hosted.queue(error(401))
    out = chat("2+2", "我想请假", "/why", "/undo", "/history", "exit", "3+3", status=1).stdout
    assert "→ hr" in out and out.count("2+2 = 4") == 2 and "3+3" not in out


def test_help_in_full_width_and_a_path_is_no_command(hosted):
    hosted.queue("A path.")
    out = chat("／help", "/usr/bin/env is what?").stdout
    assert "/why" in out and "A path." in out


def test_why_specialists_and_model():
    out = chat("2+2", "/why", "/specialists", "/model").stdout
    for expected in "score gate", "confidence gate", "pattern", "@hr", "Using test-model":
        assert expected in out


def test_switching_models_keeps_the_history(hosted):
    hosted.default = "Fine."
    chat("hello", "/model other", "hello again")
    assert hosted.requests[1]["model"] == "other" and len(hosted.requests[1]["messages"]) == 4


def test_pin_until_unpin(hosted):
    hosted.default = "Pinned."
    assert chat("/pin HR", "2+2", "/unpin", "2+2").stderr.count("[Router → hr] forced") == 1


def test_undo_and_retry_change_the_saved_chat(hosted):
    hosted.queue("Old.", "New.")
    chat("hello", "/retry", "2+2", "/undo", args=["--chat", "a"])
    out = chat("/history", args=["--chat", "a"]).stdout
    assert "New." in out and "Old." not in out and "2+2" not in out


def test_clear_forgets_but_loses_nothing(hosted):
    hosted.default = "Fine."
    done = chat("remember plums", "/clear", "hello", args=["--chat", "a"])
    assert "plums" not in str(hosted.requests[-1])
    kept_as = done.stderr.split("/chats ")[1].split()[0]
    assert "plums" in chat(f"/chats {kept_as}", "/history").stdout


def test_wrong_asks_the_right_specialist_in_its_place(hosted):
    hosted.queue("No idea.", "Ask payroll.")
    done = chat("who keeps the zorblat", "/wrong hr", "/history general")
    assert "[Router → hr] forced" in done.stderr and done.stdout.endswith("Nothing yet.\n")
    assert hosted.requests[1]["messages"][-1]["content"] == "who keeps the zorblat"


def test_a_file_goes_with_the_next_query_only(hosted, tmp_path):
    hosted.default = "Fine."
    (path := tmp_path / "my notes.py").write_text(
        "import os\n\ndef main():\n    return os.getcwd()\n"
    )
    done = chat(f"/file '{path}'", "have a look", "@hr hello")
    assert "[Router → code]" in done.stderr
    assert "getcwd" in str(hosted.requests[0]) and "getcwd" not in str(hosted.requests[1])


def test_save_never_overwrites(tmp_path):
    path = tmp_path / "chat.md"
    assert "exists" in chat("2+2", f"/save {path}", "3+3", f"/save {path}", status=1).stderr
    assert "2+2 = 4" in path.read_text() and "3+3" not in path.read_text()
