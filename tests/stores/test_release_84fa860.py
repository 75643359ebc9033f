"""A home folder that release 84fa860 wrote. Every later version must open it; never edit it."""

import json
import shutil
from pathlib import Path

import pytest

from tests.program import ask, run


@pytest.fixture(autouse=True)
def stored(hosted, home):
    shutil.copytree(Path(__file__).with_name("release-84fa860"), home, dirs_exist_ok=True)


def test_a_chat_keeps_its_image_and_the_notes_are_remembered(hosted):
    hosted.queue("Still red.")
    ask("--chat", "pictures", "@general and now?")
    system, question, answer, *_ = hosted.requests[0]["messages"]
    assert question["content"][1]["image_url"]["url"].startswith("data:image/png;base64,iVBOR")
    assert answer["content"] == "A red dot."
    assert "- I work in Leeds\n- 我的工号是 42" in system["content"]


def test_model_written_examples_and_corrections_route_until_they_are_undone():
    def route(query):
        return (json.loads(run("route", "--json", query).stdout)["hit"] or {}).get("name")

    assert route("the snails have eaten my dahlias") == route("who keeps the zorblat") == "garden"
    run("learn", "--undo")
    assert route("the snails have eaten my dahlias") is None
    assert route("who keeps the zorblat") == "garden"


def test_the_history_is_whole():
    rows = json.loads(run("history", "--json").stdout)
    assert [row["specialist"] for row in rows] == ["garden", "general", "general", "general"]
    assert rows[1]["corrected_to"] == "garden"
