"""Every later version must open these stores. Add a folder for a new format; never edit one."""

import json
import shutil
from pathlib import Path

import pytest

from agents.dispatch.understanding import Interpreter
from frontdesk.history.store import History
from router import Router
from tests.program import ask, run
from tests.scripted import ScriptedModel, assert_valid


@pytest.fixture(
    autouse=True, params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda p: p.name
)
def stored(request, hosted, home):
    shutil.copytree(request.param, home, dirs_exist_ok=True)


def test_a_chat_opens_whole_and_carries_on(hosted):
    shown = run("--chat", "kept", stdin="/history").stdout
    for expected in "You get 28.", "leave.md", "3+5 = 8", "print(3 + 5)", "Ask payroll.":
        assert expected in shown
    hosted.queue("As I said.")
    ask("--chat", "kept", "@math why?")
    assert_valid(messages := hosted.requests[0]["messages"])
    assert messages[3]["content"] == "8"


def test_the_routing_history_and_its_corrections(home):
    report = json.loads(run("report", "--json").stdout)
    assert report["by_specialist"] == {"hr": 2, "math": 1, "code": 1, "general": 1}
    [correction] = History(home / "history.db").corrections().values()
    assert (correction.query, correction.route) == ("who keeps the zorblat", "hr")


def test_what_was_learned_still_routes():
    assert json.loads(run("route", "--json", "who keeps the zorblat").stdout)["hit"]["name"] == "hr"


def test_a_failed_run_resumes(hosted, home):
    [saved] = json.loads(run("runs", "--json").stdout)
    hosted.queue("It costs 120.")
    assert run("run", home / "quote.yaml", "--resume", saved["run"]).stdout == "It costs 120.\n"
    assert hosted.requests[0]["messages"][-1]["content"] == "Quote 120"


def test_a_stored_description_needs_no_model(home):
    table = Router({"routes": [{"name": "hr"}]}).table
    interpreter = Interpreter(ScriptedModel(), table, home / "understood.db", 0.6)
    assert interpreter.describe("I need a break")[0].candidates == ("hr",)
