"""The rules, with the built-in routes."""

import pytest

from agents.dispatch.dispatcher import Dispatcher
from agents.dispatch.replay import replay
from frontdesk import Frontdesk
from tests.agents.dialogues import CASES, HR, NAMES, mistakes


@pytest.fixture
def router(warm_home):
    return Frontdesk().router


def plan(router, query, *before):
    *_, turn = replay(Dispatcher(router, NAMES), [*before, (query, "")], split=True)
    return [part.step for part in turn.parts]


@pytest.mark.parametrize(("before", "query", "expected"), CASES)
def test_a_continuation_stays_and_a_new_topic_does_not(router, before, query, expected):
    [step] = plan(router, query, *before)
    assert step.specialist == expected
    assert step.rule != "follow_up" or step.reason.endswith(expected)


@pytest.mark.parametrize(
    ("query", "handed"),
    [
        ("@general explain that simply", True),
        ("@general give me a problem", False),
        ("@general write a poem that rhymes", False),
    ],
)
def test_only_a_query_that_points_back_is_handed_another_specialists_answer(router, query, handed):
    [step] = plan(router, query, HR)
    assert step.hand_over == handed


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("3+5 等于几，用 Python 写出来", ["math", "code"]),
        ("What is 12*7? Also, how many vacation days do I get?", ["math", "hr"]),
        ("1+1等于几？年假有几天？写一个 Python 函数反转字符串", ["math", "hr", "code"]),
        ("A shelf holds 12 jars. There are 7 shelves. How many jars are there?", ["math"]),
        ("Fix this Python:\n```\nx = 1+2; print(x)\n```\nWhat is 1+2?", ["code"]),
    ],
)
def test_only_clauses_that_clearly_route_apart_are_split(router, query, expected):
    assert [step.specialist for step in plan(router, query)] == expected


def test_the_dialogues(router):
    wrong, total = mistakes(router)
    assert len(wrong) <= 0.08 * total, wrong


@pytest.mark.parametrize("split", [False, True])
def test_a_turn_scores_its_query_once(router, monkeypatch, split):
    asked, evaluate = [], router.evaluate
    monkeypatch.setattr(
        router, "evaluate", lambda query, **how: asked.append(query) or evaluate(query, **how)
    )
    exchanges = [HR, ("and for twins?", "The same.")] * 100
    turns = replay(Dispatcher(router, NAMES), exchanges, split=split)
    assert len(asked) == len(turns) == 200
