import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frontdesk import Frontdesk
from frontdesk.history.near_misses import destination
from frontdesk.history.overlay import Overlay, corrections_in
from router.routes import Route, RouteTable

QUERY = "where do I park my bicycle"


def goes_to(query):
    return destination(Frontdesk().router, query)


@pytest.fixture
def correct(log, history):
    def correct(query, route):
        log(query)
        history.correct(query, route, "wrong")

    return correct


def test_nothing_is_learned_without_a_yes(correct, run, home):
    correct(QUERY, "hr")
    done = run("learn")
    assert "abstain → hr" in done.stdout and "--yes" in done.stderr
    assert not (home / "learned.yaml").exists()
    assert goes_to(QUERY) is None


def test_learning_and_stepping_back(correct, run, home):
    correct(QUERY, "hr")
    run("learn --yes")
    assert goes_to(QUERY) == "hr"
    assert "Nothing new" in run("learn --yes").stdout
    correct(QUERY.upper(), "code")
    run("learn --yes")
    assert goes_to(QUERY) == "code"
    run("learn --undo")
    assert goes_to(QUERY) == "hr"
    run("learn --undo")
    assert not (home / "learned.yaml").exists()
    assert "nothing to undo" in run("learn --undo", status=1).stderr


def test_a_correction_overrules_an_example_of_the_routes(correct, run):
    correct("sort a list of files", "general")
    correct("tell me a joke", "hr")
    run("learn --yes")
    assert (goes_to("sort a list of files"), goes_to("tell me a joke")) == (None, "hr")


def test_the_overlay_is_not_used_with_other_routes(correct, run, tmp_path):
    correct(QUERY, "hr")
    run("learn --yes")
    (routes := tmp_path / "routes.yaml").write_text("- name: hr")
    assert run(f"--routes {routes} route {QUERY}").stdout.startswith("abstain")
    run(f"--routes {routes} learn", status=2)


@pytest.mark.parametrize("in_settings", [True, False])
def test_the_frozen_set_must_not_break(correct, run, home, in_settings):
    correct(QUERY, "hr")
    frozen = home / "frozen.csv"
    frozen.write_text(f"query,route\nwrong already,math\n{QUERY} today,\n")
    if in_settings:
        (home / "config.yaml").write_text("history: {frozen: frozen.csv}")
    done = run("learn --yes" + f" --eval {frozen}" * (not in_settings), status=1)
    assert "frozen.csv:3" in done.stdout and "frozen.csv:2" not in done.stdout
    assert not (home / "learned.yaml").exists()


def test_a_correction_survives_close_ones_that_disagree(correct, run):
    correct("park my bicycle in bay 1", "hr")
    run("learn --yes")
    for bay in 2, 3, 4:
        correct(f"park my bicycle in bay {bay}", "general")
    run("learn --yes")
    assert [goes_to(f"park my bicycle in bay {bay}") for bay in (1, 2)] == ["hr", None]


@pytest.mark.parametrize(
    ("query", "route", "close"),
    [
        ("what does a python eat", "general", "What do young pythons eat?"),
        ("is there a python course for staff", "hr", "any python courses for new staff"),
        ("员工代码怎么查", "hr", "我的员工代码在哪里查"),
    ],
)
def test_a_correction_beats_a_trigger_for_close_queries_alone(correct, run, query, route, close):
    correct(query, route)
    assert goes_to(query) == goes_to(close) == "code"
    assert json.loads(run("learn --yes --json").stdout)["ineffective"] == []
    assert (goes_to(query) or "general") == (goes_to(close) or "general") == route
    assert goes_to("sort a python list") == goes_to("这段代码怎么改") == "code"


def test_a_correction_that_cannot_take_effect_says_why(correct, run, home):
    (home / "config.yaml").write_text("gates: {score: 99}")
    correct(QUERY, "hr")
    assert "failed the score gate" in run("learn").stdout
    (entry,) = json.loads(run("learn --json").stdout)["ineffective"]
    assert (entry["route"], entry["got"], entry["fixes"]) == ("hr", None, [])


def test_many_corrections_cost_one_fit(correct, run, home):
    goes_to(QUERY)
    before = {*home.glob("cache/*.weights")}
    for number in range(30):
        correct(f"python word{number}", "hr")
    run("learn --yes")
    assert goes_to("python word7") == "hr"
    assert len({*home.glob("cache/*.weights")} - before) == 1


def test_a_specialist_with_no_route_learns_one_and_a_removed_one_is_skipped(correct, run, home):
    (module := home / "specialists" / "shop.py").touch()
    correct(QUERY, "shop")
    run("learn --yes")
    assert goes_to(QUERY) == "shop"
    module.unlink()
    assert goes_to(QUERY) is None
    assert "no longer a specialist" in run("learn").stderr


def test_edits_by_hand_are_kept(correct, run, home):
    (home / "learned.yaml").write_text(text := "# mine\n- {name: hr, triggers: [zebra]}\n")
    correct(QUERY, "hr")
    run("learn --yes")
    assert goes_to("zebra") == goes_to(QUERY) == "hr"
    run("learn --undo")
    assert (home / "learned.yaml").read_text() == text


def test_a_broken_overlay_is_skipped_and_never_overwritten(correct, run, home):
    correct(QUERY, "hr")
    (home / "learned.yaml").write_text("routes: [{name: hr, exampels: [a]}]")
    assert "learned.yaml:1" in run("route python").stderr
    assert "learned.yaml:1" in run("learn --yes", status=2).stderr


def test_a_long_query_is_learned_once(correct, run, home):
    correct(query := f"{QUERY} " * 500, "hr")
    run("learn --yes")
    assert goes_to(query) == "hr"
    assert (home / "learned.yaml").stat().st_size < 3000
    assert "Nothing new" in run("learn").stdout


@given(st.text(min_size=1) | st.sampled_from(["null", "~", "1.10", "a: b", "x\r\ny", "\x85😀"]))
def test_any_query_survives_the_overlay(tmp_path_factory, query):
    overlay = Overlay(tmp_path_factory.mktemp("overlay") / "learned.yaml")
    overlay.write(table := RouteTable((Route("hr", examples=(query,)),)))
    assert corrections_in(overlay.read()).keys() == corrections_in(table).keys()
