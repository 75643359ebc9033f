import json

import pytest

from tests import program
from tests.program import Terminal


@pytest.fixture(autouse=True)
def answers(hosted):
    hosted.default = "Fine."


def chat(*lines):
    return program.run(stdin="\n".join(lines))


def test_a_summary_after_the_tenth_query_and_on_exit():
    done = chat(*["2+2"] * 10, "/why", "2+2")
    assert done.stderr.count("Routing summary") == 2
    assert "10 queries" in done.stderr and "11 queries" in done.stderr
    assert "Routing summary" not in done.stdout
    assert chat(*["2+2"] * 10).stderr.count("Routing summary: 10 queries") == 1


def test_an_alert_is_shown_once():
    done = chat(*["tell me a joke"] * 13)
    assert done.stderr.count("Alert: The fallback rate") == 1
    assert "Alert" not in done.stdout


def test_report_in_the_chat():
    assert chat("2+2", "/report", "/report 1h").stdout.count("Routing report: 1 query") == 2


def test_nothing_is_logged_when_logging_is_off(home):
    (home / "config.yaml").write_text("history: {log: false}")
    done = chat("2+2", "/wrong hr", "/report")
    assert "Logging is off" in done.stderr and "Routing summary" not in done.stderr
    assert not (home / "history.db").exists()


def test_from_a_wrong_answer_to_a_learned_route():
    chat(query := "where is the zebra lounge", "/wrong hr")
    with Terminal("learn") as terminal:
        terminal.wait_for("Learn this?")
        terminal.child.send("y\r")
        assert terminal.exit_status() == 0
    assert json.loads(program.run("route", "--json", query).stdout)["hit"]["name"] == "hr"


def test_deleting_everything_asks_first(history):
    chat("2+2")
    for answer, left in ("\r", 1), ("y\r", 0):
        with Terminal("history", "--delete") as terminal:
            terminal.wait_for("Delete the whole history (1 query)")
            terminal.child.send(answer)
            assert (terminal.exit_status(), history.count()) == (0, left)
