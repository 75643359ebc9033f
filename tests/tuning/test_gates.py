"""Calibration and acceptance, on a router whose scores the cases dictate."""

from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from router.decision import Candidate
from router.engine import decide
from router.routes import Gates, Route, RouteTable
from router.tuning import calibrate, holdout
from router.tuning.cases import Case


@dataclass
class Dictated:
    """The query "a 30 0.9" is led by the route a, with that score and confidence."""

    gates: Gates = Gates(20, 0.6)
    table = RouteTable((Route("a", examples=("a 33 1",)), Route("B")))

    def find(self, query):
        name, score, confidence = query.split()
        leader = Candidate(name, float(score), float(confidence), "trigger", ("word",))
        return decide((leader,), self.gates)


def cases(*pairs):
    return [Case(query, route, f"c:{line}") for line, (query, route) in enumerate(pairs, 1)]


def test_the_middle_of_the_safe_region_is_chosen():
    result = calibrate(Dictated(), cases(("a 30 0.9", "a"), ("a 20 1", None), ("a 40 0.7", "b")))
    assert (result.outcome, result.current) == ((1, 0), (1, 2))
    assert result.gates.score == pytest.approx(25, abs=0.5)
    assert result.gates.confidence == pytest.approx(0.8, abs=0.011)


def test_an_aim_out_of_reach_and_a_looser_one():
    labelled = cases(("a 30 0.9", "a"), ("a 40 1", None))
    strict = calibrate(Dictated(), labelled)
    assert strict.gates is None
    assert strict.obstacles[0].case.query == "a 40 1"
    assert calibrate(Dictated(), labelled, max_wrong=0.5).outcome == (1, 1)


def test_warnings():
    result = calibrate(Dictated(), cases(("A 33 1", "a"), ("a 9 1", "a"), ("a 9 1", "B")))
    found = [(each.where, each.message) for each in result.warnings]
    assert found[0] == ("c:1", "'A 33 1' is also an example of a. Reword the case.")
    assert "another route at c:2" in found[1][1]
    assert "No case abstains" in found[2][1]


leaders = st.tuples(st.integers(0, 12), st.integers(0, 10), st.sampled_from(["a", "B", None]))


@settings(max_examples=30)
@given(st.lists(leaders, max_size=8))
def test_no_gates_do_better_than_the_chosen(drawn):
    drawn = [(6, 7, "a"), *drawn]
    labelled = cases(*((f"a {s} {c / 10}", route) for s, c, route in drawn))

    def outcome(gates):
        hits = [c.route == "a" for c in labelled if Dictated(gates).find(c.query).hit]
        return hits.count(True), hits.count(False)

    result = calibrate(Dictated(), labelled)
    tried = [outcome(Gates(s, c / 10)) for s in range(14) for c in range(11)]
    assert result.outcome.right == max(right for right, wrong in tried if not wrong)
    assert not result.gates or outcome(result.gates) == result.outcome
    assert calibrate(Dictated(), labelled[::-1]).gates == result.gates


def test_holdout_figures():
    labelled = cases(("a 30 1", "a"), ("a 30 0.9", "b"), ("B 25 0.8", "B"), ("a 5 1", None))
    result = holdout(Dictated(), labelled)
    assert not result.passed
    figures = [(each.route, each.precision, each.recall) for each in result.routes]
    assert figures == [("a", 0.5, 1), ("B", 1, 0.5), (None, 1, 1)]
    assert result.to_dict()["confusions"] == [{"expected": "B", "got": "a", "count": 1}]
    assert holdout(Dictated(), labelled, tolerance=0.25).passed
    assert not holdout(Dictated(), labelled, tolerance=0.24).passed


def test_margins():
    labelled = cases(("a 21 0.9", "a"), ("a 19.9 0.2", None), ("a 10 1", None))
    assert {
        (m.side, m.gate): (m.margin, m.fragile) for m in holdout(Dictated(), labelled).margins
    } == {
        ("answering", "score"): (1, True),
        ("answering", "confidence"): (0.3, False),
        ("abstaining", "score"): (10, False),
        ("abstaining", "confidence"): (0.4, False),
    }


@pytest.mark.parametrize("run", [calibrate, holdout])
def test_an_unknown_route_lists_the_known(run):
    with pytest.raises(InputError, match=r"c:1: Unknown route 'c'\. Known: a, B"):
        run(Dictated(), cases(("a 1 1", "c")))
