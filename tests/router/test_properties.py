import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.text import analyse
from router import Router
from router.classifier import decision_values
from router.packed import ONE

WORDS = ["leave", "pay", "sum", "of", "python", "12", "+", "how many", "请假", "函", "数", "，"]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
queries = st.lists(st.sampled_from(WORDS) | st.text(st.characters()), max_size=8).map(" ".join)
some = st.lists(phrases, max_size=3)
route = st.fixed_dictionaries(
    {"description": phrases, "triggers": some, "templates": some, "skills": some, "not_for": some}
)
tables = st.lists(route, max_size=5).map(
    lambda routes: [{"name": f"r{n}", **route} for n, route in enumerate(routes)]
)


def check(router, query):
    decision = router.find(query)
    scores = [candidate.score for candidate in decision.ranked]
    assert scores == sorted(scores, reverse=True)
    assert sum(candidate.confidence for candidate in decision.ranked) <= 1.001
    assert all(each.evidence and each.confidence >= 0 for each in decision.ranked)
    admitted = decision.ranked and router.gates.admit(decision.ranked[0])
    assert decision.hit == (decision.ranked[0] if admitted else None)
    assert decision.abstained == (decision.hit is None)
    json.dumps(decision.to_dict(), allow_nan=False)


@given(tables, queries)
def test_any_table_gives_a_sound_decision(routes, query):
    check(Router({"routes": routes}), query)


@given(query=queries)
def test_the_built_in_routes_give_a_sound_decision(built_in, query):
    check(built_in, query)


@given(tables, queries)
def test_the_order_of_routes_changes_nothing(routes, query):
    assert Router({"routes": routes}).find(query) == Router({"routes": routes[::-1]}).find(query)


@given(query=queries, name=st.sampled_from(["math", "code", "hr"]))
def test_an_excluded_route_is_never_ranked(built_in, query, name):
    assert name not in [each.name for each in built_in.find(query, exclude=[name]).ranked]


@given(query=queries)
def test_the_packed_scorer_equals_the_plain_one_but_for_rounding(built_in, query):
    classifier, text = built_in._classifier, analyse(query)
    packed = [value / ONE for value in classifier.decision_values(text)]
    assert packed == pytest.approx(decision_values(classifier.model.weights, text), abs=0.005)


def test_a_query_made_of_near_copies_of_one_word_stays_in_range(built_in):
    check(built_in, " ".join(f"string{n}x" for n in range(200)))


def test_threads_may_share_a_router(built_in):
    asked = [f"{first} {second}" for first in WORDS for second in WORDS] * 5
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(built_in.find, asked)) == list(map(built_in.find, asked))
