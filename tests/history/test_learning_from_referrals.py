import json

import pytest

from frontdesk import Frontdesk
from frontdesk.history.overlay import Overlay
from router import Router
from tests.history.test_learn import QUERY, goes_to
from tests.server import calls, text

OTHER = "the printer on floor two is jammed"


@pytest.fixture
def refer(log):
    def refer(query, to, by="general", **fields):
        log(query, to, "referred" if by == "general" else "handed_back", referred_by=by, **fields)

    return refer


@pytest.fixture
def offered(run):
    def offered(key="referrals", options=""):
        shown = json.loads(run(f"learn --json {options}").stdout)
        return {each["query"]: each["route"] for each in shown[key]}

    return offered


def labelled(home):
    routes = Overlay(home / "learned.yaml").read().routes
    return {query: route.name for route in routes for query in route.model_labelled}


def test_a_referral_is_offered_learned_only_on_a_yes_and_undone(refer, run, offered, home):
    refer(QUERY, "hr")
    assert "model-labelled" in run("learn").stdout
    assert (offered(), offered("corrections")) == ({QUERY: "hr"}, {})
    assert offered(options="--yes --no-referrals") == {} and goes_to(QUERY) is None
    run("learn --yes")
    assert labelled(home) == {QUERY: "hr"} and goes_to(QUERY) == "hr"
    assert "Nothing new" in run("learn --yes").stdout
    run("learn --undo")
    assert goes_to(QUERY) is None and offered() == {QUERY: "hr"}


def test_a_referral_has_no_corrections_power(refer, run):
    refer("what salary does a trainee get", "math", by="hr")
    run("learn --yes")
    assert goes_to("what salary does a trainee get") == "hr"  # by its trigger


def test_a_query_handed_back_to_general_is_a_counter_example(refer, run):
    query = "who is my favourite football manager"
    refer(query, "general", by="hr")
    assert goes_to(query) == "hr"
    run("learn --yes")
    assert goes_to(query) is None


@pytest.mark.parametrize("corrected", [QUERY.upper(), f"{QUERY} today"])
def test_a_correction_wins_earlier_or_later(refer, history, run, offered, home, corrected):
    refer(QUERY, "hr")
    run("learn --yes")
    history.correct(corrected, "code", "wrong")
    refer(QUERY, "hr")
    assert offered() == {}
    run("learn --yes")
    assert labelled(home) == {} and goes_to(QUERY) == "code" and offered() == {}


def test_what_teaches_nothing(refer, log, offered, home):
    (home / "config.yaml").write_text("specialists: {math: {private: true}}")
    refer(OTHER, "code")
    for route in "hr", "code":
        refer("who waters the office plants", route)
    for query in (
        "make it shorter",
        "and for contractors?",
        "yes please",
        "那外包员工呢",
        "好的谢谢",
    ):
        refer(query, "hr")
    refer("the lift is out of order", "hr", outcome="unfinished")
    refer("when does the canteen open", "hr", flagged=True)
    refer("when does the canteen open", "hr")
    refer("my divorce changes my tax code", "hr", private=True)
    refer("how large is my secret bonus", "math")
    refer("who orders the stationery", "gone")
    refer("tell me a joke", "hr")  # a person wrote it as an example of another route
    refer("when is my salary paid", "hr")  # the router knows that
    log("where are the fire exits", "hr", "forced")
    assert offered() == {OTHER: "code"}


@pytest.mark.parametrize("later", [{"to": "code", "by": "hr"}, {"to": "hr", "flagged": True}])
def test_a_learned_referral_goes_once_it_is_in_doubt(refer, run, offered, home, later):
    refer(QUERY, "hr")
    run("learn --yes")
    refer(QUERY, **later)
    assert offered("withdrawn") == {QUERY: "hr"} == labelled(home)
    run("learn --yes")
    assert labelled(home) == {} and offered() == {}


def test_a_learned_referral_outlives_the_history(refer, run, home):
    refer(QUERY, "hr")
    run("learn --yes")
    run("history --delete --yes")
    refer(OTHER, "code")
    run("learn --yes")
    assert labelled(home) == {QUERY: "hr", OTHER: "code"}


def test_a_referral_that_breaks_a_frozen_case_blocks_nothing_else(refer, history, run, home):
    refer(QUERY, "hr")
    (frozen := home / "frozen.csv").write_text(f"query,route\n{QUERY} today,\n")
    assert "frozen.csv:2" in run(f"learn --yes --eval {frozen}", status=1).stdout
    assert not (home / "learned.yaml").exists()
    refer(OTHER, "code")
    history.correct("who waters the office plants", "math", "wrong")
    assert "Left out 1 referral" in run(f"learn --yes --eval {frozen}").stderr
    assert labelled(home) == {OTHER: "code"}
    assert (goes_to(f"{QUERY} today"), goes_to("who waters the office plants")) == (None, "math")


def test_a_real_referral_teaches_unless_it_had_an_attachment(hosted, small_routes, offered, home):
    (form := home / "form.txt").write_text("Form 12, signed")
    for query, files in (QUERY, []), ("please look over my paperwork", [form]):
        hosted.replies += [calls(("refer", {"specialist": "hr", "search": ""})), text("Done.")]
        with Frontdesk() as desk:
            assert desk.chat().ask(query, files=files).parts[0].step.rule == "referred"
    assert offered() == {QUERY: "hr"}


@pytest.mark.parametrize("key", ["model_labelled", "corrections"])
def test_evidence_by_meaning_quotes_no_users_query(key):
    def encoder(texts):
        return [[1.0, 0.0] if "bike" in t or "bicycle" in t else [0.0, 1.0] for t in texts]

    routes = [{"name": "hr", key: ["Kim stole my bicycle"]}, {"name": "it", "examples": ["wifi"]}]
    leader = Router({"routes": routes}, encoder=encoder).find("bike racks").ranked[0]
    assert (leader.name, leader.evidence) == ("hr", ("a learned query",))
