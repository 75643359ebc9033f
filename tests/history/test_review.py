import time

import pytest

from tests.history.test_learn import QUERY, goes_to
from tests.program import Terminal

# With the small routes, the keys are 0 general, 1 code, 2 hr and 3 math.


def corrected(history):
    return {each.query: each.route for each in history.corrections().values()}


def test_one_key_each_the_most_frequent_first_then_learn(log, history):
    for query in QUERY, QUERY.upper(), QUERY:
        log(query)
    for _ in range(2):
        log("the printer is jammed", "code", "referred", referred_by="general")
    log("when is my salary paid", flagged=True)
    log("solve this equation")
    log("make it shorter")
    log("who waters the plants", time=time.time() - 40 * 86_400)
    with Terminal("review") as terminal:
        terminal.wait_for("1 of 3: 3× it went to general")
        assert QUERY in terminal.visible and "[2] hr" in terminal.visible
        terminal.child.send("3")
        terminal.wait_for("2 of 3: 2× general referred it to code")
        terminal.child.send("u")
        terminal.wait_for("Undone")
        assert corrected(history) == {}
        terminal.child.send("2a")
        terminal.wait_for("3 of 3: 1× flagged")
        terminal.child.send("s")
        terminal.wait_for("That was the last")
        terminal.child.send("q")
        terminal.wait_for("Learn this?")
        assert goes_to(QUERY) is None
        terminal.child.send("y\r")
        assert terminal.exit_status() == 0
    assert corrected(history) == {QUERY: "hr", "the printer is jammed": "code"}
    assert goes_to(QUERY) == "hr"
    with Terminal("review", "--since", "60d") as terminal:
        terminal.wait_for("1 of 2")  # the skipped one and the old one


def test_fifty_keys_typed_at_once_survive_ctrl_c(log, history, home):
    for n in range(51):
        log(f"unclear request number {n}")
    with Terminal("review") as terminal:
        terminal.wait_for("1 of 51")
        terminal.child.send("12" * 25 + "\x03")
        assert terminal.exit_status() == 130
        terminal.wait_for("Settled and saved: 50 of 51")
    assert list(corrected(history).values()) == ["code", "hr"] * 25
    assert not (home / "learned.yaml").exists()


def test_any_number_of_specialists(log, history, home):
    desks = "".join(f"  team{n:02}: {{description: Team {n}}}\n" for n in range(40))
    (home / "config.yaml").write_text(f"specialists:\n{desks}")
    log("first unclear request")
    log("second unclear request")
    with Terminal("review") as terminal:
        terminal.wait_for("[Tab] more")
        assert "[b] team06" in terminal.visible and "second unclear" in terminal.visible
        terminal.child.send("B\t")
        terminal.wait_for("[c] team37")
        terminal.child.send("c")
        terminal.wait_for("That was the last")
    assert list(corrected(history).values()) == ["team06", "team37"]


def test_text_stays_text_and_stray_keys_settle_nothing(log, history):
    log("<b>[red]年假\x1b]0;title\x07\n" + "long " * 500)
    with Terminal("review") as terminal:
        terminal.wait_for("<b>[red]年假␛]0;title␇ long")
        terminal.child.send("\x1b[A\x1b[200~a1\x1b[201~9u\rq")  # an arrow, a paste, unused keys
        assert terminal.exit_status() == 0
        assert "\x1b]0;" not in terminal.raw
    assert corrected(history) == {}


def test_private_queries_show_only_when_asked_for(log, home):
    (home / "config.yaml").write_text("specialists: {hr: {private: true}}")
    log(QUERY, "hr", "referred", referred_by="general")
    with Terminal("review") as terminal:
        terminal.wait_for("Nothing new to learn")
        assert "Nothing to review" in terminal.everything and "bicycle" not in terminal.raw
    with Terminal("review", "--show-private") as terminal:
        terminal.wait_for(QUERY)


def test_a_specialist_that_is_gone_cannot_be_accepted(log, history):
    log(QUERY, "legal", "referred", referred_by="general")
    with Terminal("review") as terminal:
        terminal.wait_for("1 of 1")
        terminal.child.send("a")
        terminal.wait_for("'legal' is no longer a specialist")
    assert corrected(history) == {}


@pytest.mark.parametrize(
    ("line", "cause"), [("review", "needs a terminal"), ("--routes r.yaml review", "--routes")]
)
def test_it_says_when_it_cannot_run(run, line, cause):
    assert cause in run(line, status=2).stderr
