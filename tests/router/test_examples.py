import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from common.errors import InputError
from router import Router, training

ROUTES = [
    {"name": "billing", "examples": ["I want a refund", "my invoice is wrong", "我要申请退款"]},
    {"name": "shipping", "examples": ["where is my parcel", "track my delivery", "快递到哪了"]},
]


def router(routes=ROUTES, **options):
    return Router({"routes": routes}, **options)


@pytest.mark.parametrize(
    ("query", "name", "word"),
    [
        ("I want Refunds", "billing", "refunds"),
        ("track the parcel", "shipping", "parcel"),
        ("Tracking my deliveries", "shipping", "deliveries"),
        ("怎么退款", "billing", "退款"),
    ],
)
def test_examples_route_and_show_the_words_as_typed(query, name, word):
    hit = router().find(query).hit
    assert (hit.name, hit.tier) == (name, "examples")
    assert word in hit.evidence


@pytest.mark.parametrize("query", ["what is the capital of Peru", "今天天气真不错", "", "?!"])
def test_foreign_queries_abstain(query):
    assert router().find(query).abstained


def test_one_route_with_one_example():
    table = router([{"name": "only", "examples": ["reset my password"]}])
    assert table.find("please reset the password").hit.name == "only"
    assert table.find("who wrote Dune").abstained


def test_examples_without_words_are_harmless():
    assert router([{"name": "!", "examples": ["???", " "]}]).find("hello ???").abstained


@pytest.mark.parametrize(
    "table",
    [
        {"routes": ROUTES, "abstain": ["I want a tax refund"]},
        {"routes": [*ROUTES, {"name": "General", "examples": ["I want a tax refund"]}]},
    ],
)
def test_counter_examples_teach_what_to_refuse(table):
    assert router().find("I want a tax refund").hit
    assert Router(table).find("I want a tax refund").abstained
    assert Router(table).find("I want a refund").hit


def test_neither_examples_nor_counter_examples_veto_a_trigger():
    routes = [*ROUTES, {"name": "post", "triggers": ["parcel", "stamp"]}]
    table = Router({"routes": routes, "abstain": ["buy a stamp"]})
    assert table.find("buy a stamp").hit.name == "post"
    assert table.find("where is my parcel").hit.name == "post"


def test_examples_settle_a_tie_between_triggers():
    routes = [{**ROUTES[0], "triggers": ["card"]}, {**ROUTES[1], "triggers": ["box"]}]
    assert router(routes).find("I want a refund for the box on my card").hit.name == "billing"


def test_a_name_that_other_examples_use_is_no_keyword():
    routes = [*ROUTES, {"name": "parcel", "examples": ["how much can a box weigh"]}]
    assert router(routes).find("where is my parcel").hit.name == "shipping"
    assert router(routes).find("billing").hit.tier == "name"


def test_exclusions_apply_to_examples():
    assert router([{**ROUTES[0], "not_for": ["tax"]}]).find("I want a tax refund").ranked == ()
    assert router().find("I want a refund", exclude={"billing"}).abstained


def fits(routes=ROUTES, **options):
    """Whether building the router fitted anything."""
    steps = []
    router(routes, progress=lambda *step: steps.append(step), **options)
    return bool(steps)


def test_progress_counts_up_to_its_total():
    steps = []
    router(progress=lambda label, done, total: steps.append((done, total)))
    assert steps == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_the_cache_goes_by_the_examples_alone(home):
    assert fits()
    assert list((home / "cache").glob("*.weights"))
    assert not fits([{**route, "triggers": ["x"]} for route in reversed(ROUTES)])
    assert fits(ROUTES[:1])


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-1] + b"\xaa"]
)
def test_a_damaged_cache_is_rebuilt(tmp_path, damage):
    expected = router(cache=tmp_path).find("refund")
    [file] = tmp_path.glob("*.weights")
    file.write_bytes(damage(file.read_bytes()))
    assert fits(cache=tmp_path)
    assert not fits(cache=tmp_path)
    assert router(cache=tmp_path).find("refund") == expected


def test_an_unwritable_cache_is_no_error(tmp_path):
    (tmp_path / "file").touch()
    assert router(cache=tmp_path / "file" / "cache").find("I want a refund").hit


def test_the_entries_used_longest_ago_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "KEPT", 2)
    fits(cache=tmp_path)
    fits(ROUTES[:1], cache=tmp_path)
    for file in tmp_path.glob("*.weights"):
        os.utime(file, (1, 1))
    assert not fits(cache=tmp_path)
    fits(ROUTES[1:], cache=tmp_path)
    assert not fits(cache=tmp_path)
    assert fits(ROUTES[:1], cache=tmp_path)


def test_of_many_that_start_together_one_fits(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda _: fits(cache=tmp_path), range(4))) == 1


def test_a_fit_does_not_wait_for_a_different_one(tmp_path):
    fitting, finish = threading.Event(), threading.Event()

    def stall(*step):
        fitting.set()
        finish.wait()

    with ThreadPoolExecutor(2) as pool:
        slow = pool.submit(router, cache=tmp_path, progress=stall)
        try:
            assert fitting.wait(60)
            assert pool.submit(fits, ROUTES[:1], cache=tmp_path).result(60)
            assert not slow.done()
        finally:
            finish.set()


def test_too_many_weights_are_refused(monkeypatch):
    monkeypatch.setattr(training, "MAX_WORK", 10)
    with pytest.raises(InputError, match="over the limit of 10"):
        router()


def test_every_process_decides_alike_and_a_warm_one_imports_no_numpy(tmp_path):
    script = f"""
import sys
from pathlib import Path
from router import Router
router = Router({{"routes": {ROUTES!a}[::int(sys.argv[2])]}}, cache=Path(sys.argv[1]))
print(ascii([router.find(q) for q in ("refund my parcel", "wrong delivery", "my invoices")]))
print("numpy" in sys.modules)
"""

    def run(folder, order, seed):
        command = [sys.executable, "-c", script, tmp_path / folder, order]
        env = {**os.environ, "PYTHONHASHSEED": seed}
        return subprocess.check_output(command, env=env, text=True).splitlines()

    cold, other, warm = run("a", "1", "1"), run("b", "-1", "2"), run("a", "-1", "3")
    assert cold[0] == other[0] == warm[0]
    assert (cold[1], warm[1]) == ("True", "False")


def test_a_hint_strengthens_the_examples_but_yields_to_counter_examples(tmp_path):
    shop = {"name": "shop", "examples": ["where is my parcel", "my parcel is late"]}
    plain, hinted = (
        Router({"routes": [route], "abstain": ["the weather forecast"]}, cache=tmp_path)
        for route in (shop, {**shop, "hints": r"\d{6}"})
    )
    before, after = (each.find("parcel 123456").ranked[0] for each in (plain, hinted))
    assert before.score < after.score < 30
    assert hinted.find("parcel 12") == plain.find("parcel 12")
    assert hinted.find("dial 123456 for the weather forecast").abstained


def test_scores_covers_every_route_and_agrees_with_find():
    table = router([*ROUTES, {"name": "post", "triggers": ["stamp"]}])
    scores = table.scores("I want a refund")
    assert round(scores["billing"], 2) == table.find("I want a refund").hit.score
    assert scores["billing"] > scores["shipping"] > scores["post"] == 0
    assert table.scores("I want a refund", exclude=["billing"])["billing"] == 0
