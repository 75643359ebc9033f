import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from agents.chats import title_of
from frontdesk import Frontdesk
from frontdesk.cli.main import frontdesk
from tests.program import run

RELEASED = Path(__file__).parents[1] / "stores/format-1/chats.db"


def chats(*args, status=0):
    done = CliRunner().invoke(frontdesk, ["chats", *args])
    assert done.exit_code == status, done.output
    return done.output


@pytest.fixture
def saved(hosted):
    hosted.queue("Take the night train.", "About 90 euros.", "Try Café Tōkyō.", "先提交请假单。")
    with Frontdesk() as desk:
        for query in "@general Plan a trip to Vienna", "What does it cost?", "Where do I eat?":
            desk.chat("trip").ask(query, to="general")
        desk.chat("work").ask("我想请假")


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("What is 15% of 80?", "What is 15% of 80?"),
        ("@code: why   does this fail?\nTraceback …", "why does this fail?"),
        ("@hr我想请假", "我想请假"),
        ("```python\nprint(1)\n```", "print(1)"),
        ("How many days of annual leave do apprentices get?", "How many days of annual leave do…"),
        ("用 Python " + "写" * 60, "用 Python " + "写" * 31 + "…"),
        ("", "(untitled)"),
    ],
)
def test_titles(query, title):
    assert title_of(query) == title


def test_the_list_and_the_search(saved):
    assert chats().index("我想请假") < chats().index("Plan a trip to Vienna")
    found = chats("--search", "CAFÉ  vienna")
    assert "trip" in found and "work" not in found
    assert "“先提交请假单。”" in chats("--search", "请假单")
    for absent in "vienna 请假", "specialist", "%":
        assert chats("--search", absent) == "No chat has those words.\n"
    assert "some words" in chats("--search", " ", status=2)
    assert "only one" in chats("--search", "trip", "--delete", "trip", status=2)


def test_a_damaged_chat_does_not_stop_a_search(saved, home):
    with closing(sqlite3.connect(home / "chats.db")) as connection, connection:
        connection.execute("UPDATE turns SET turn = '{' WHERE chat = 'work'")
    found = chats("--search", "euros")
    assert "'work'" in found and "About 90 euros." in found


def test_a_resumed_chat_has_a_recap_and_saves_as_it_exports(saved, tmp_path):
    done = run("--chat", "work", stdin=f"/chats trip\n/save {tmp_path / 'trip.md'}\n")
    assert "hr: 先提交请假单。" in done.stderr
    assert "(turns so far: 3): Plan a trip to Vienna\n  you: What does it cost?" in done.stderr
    assert "night train" not in done.stderr and not done.stdout
    exported = chats("--export", "trip")
    assert exported == (tmp_path / "trip.md").read_text("utf-8")
    assert exported.startswith("# Plan a trip to Vienna\n\n## You\n\nPlan a trip to Vienna\n\n")
    assert "Did you mean 'trip'?" in chats("--export", "trap", status=2)


def test_a_released_store_is_read_and_its_migration_changes_no_turn(home):
    home.mkdir()
    shutil.copy(RELEASED, home)
    for chat in (listed := Frontdesk().chats.summaries()):
        assert chats("--export", chat.name).startswith(f"# {chat.title}\n")
        assert chat.name in chats("--search", chat.title.removesuffix("…"))
    assert listed and rows(home / "chats.db") == rows(RELEASED)


def rows(path):
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as store:
        return store.execute("SELECT id, chat, time, query, turn FROM turns").fetchall()
