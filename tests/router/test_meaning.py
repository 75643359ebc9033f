import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from common.errors import FrontdeskError
from frontdesk import Frontdesk
from router import Router, semantic, tuning
from router.tuning.cases import Case
from tools.knowledge import Knowledge

SYNONYMS = [
    "refund reimburse invoice billing",
    "parcel package delivery shipping",
    "oven stove roast cooking",
    "weather rain",
]
ROUTES = [
    {"name": "billing", "triggers": ["invoice"], "examples": ["I want a refund", "refund me"]},
    {"name": "shipping", "examples": ["where is my parcel", "track my delivery"]},
]


class Thesaurus:
    """An encoder with an axis for each group of synonyms. `shared` brings all texts closer."""

    def __init__(self, shared=0.0):
        self.shared, self.calls = shared, []

    def __call__(self, texts):
        self.calls.append(list(texts))
        rows = [[any(w in t.lower() for w in s.split()) for s in SYNONYMS] for t in texts]
        vectors = np.array([[*row, not any(row), self.shared] for row in rows], np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.parametrize("shared", [0, 1.6])
def test_meaning_finds_a_paraphrase_and_shows_the_nearest_example(shared):
    router = Router(ROUTES, encoder=Thesaurus(shared))
    assert Router(ROUTES).find("reimburse that").abstained
    hit = router.find("reimburse that").hit
    assert (hit.name, hit.tier) == ("billing", "meaning")
    assert hit.evidence[0] in {"billing", *ROUTES[0]["examples"]}
    assert round(router.scores("reimburse that")["billing"], 2) == hit.score
    assert router.find("will it rain").abstained


def test_gates_and_exclusions_still_apply():
    encoder = Thesaurus()
    strict = Router({"routes": ROUTES, "gates": {"score": 30}}, encoder=encoder)
    assert "score gate" in strict.find("reimburse that").reason
    router = Router([{**ROUTES[0], "not_for": ["tax"]}, ROUTES[1]], encoder=encoder)
    assert "confidence gate" in router.find("reimburse package").reason
    assert router.find("reimburse tax").abstained
    assert router.find("reimburse that", exclude=["billing"]).abstained


@pytest.mark.parametrize("query", ["my invoice", "what is it", ""])
def test_the_encoder_is_not_asked_when_words_are_sure_or_say_nothing(query):
    encoder = Thesaurus()
    assert Router(ROUTES, encoder=encoder).find(query) == Router(ROUTES).find(query)
    assert not encoder.calls


def test_a_ruled_out_topic_does_not_reach_the_encoder():
    assert Router(ROUTES, encoder=Thesaurus()).find("no package please, a poem").abstained


def test_threads_agree_and_the_examples_are_encoded_once():
    router = Router(ROUTES, encoder=(encoder := Thesaurus()))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(router.find, ["reimburse that"] * 8))) == 1
    assert sum(len(call) > 1 for call in encoder.calls) == 1


@pytest.mark.parametrize("error", [FrontdeskError("It is down."), RuntimeError("It is down.")])
def test_if_the_encoder_fails_words_decide_and_it_is_said_once(error):
    def failing(texts):
        raise error

    warnings = []
    router = Router(ROUTES, encoder=failing, warn=warnings.append)
    for query in ("reimburse that", "refunds and parcels"):
        assert router.find(query) == Router(ROUTES).find(query)
    assert len(warnings) == 1 and "It is down." in warnings[0]


def test_a_description_or_a_document_is_enough(tmp_path):
    (folder := tmp_path / "documents").mkdir()
    (folder / "post.md").write_text("A parcel takes two days.")
    routes = [{"name": "chef", "description": "Cooking"}, {"name": "mailroom"}]
    router = Router(
        routes, documents={"mailroom": Knowledge(folder, tmp_path)}, encoder=Thesaurus()
    )
    assert router.find("light the stove").hit.name == "chef"
    assert router.find("lost package").hit.evidence == ("post.md", "A parcel takes two days.")


def test_only_yielding_counter_examples_are_dropped_near_a_route():
    def score(yields):
        general = {"name": "general", "examples": ["stove", "my stove"], "yields": yields}
        routes = [{"name": "chef", "examples": "roast it"}, {**ROUTES[1], "yields": True}, general]
        return Router(routes, encoder=Thesaurus()).scores("oven rain")["chef"]

    assert score(yields=True) > score(yields=False) + 1


def test_a_large_table_is_sampled(monkeypatch):
    monkeypatch.setattr(semantic, "MAX_TEXTS", 12)
    routes = [{"name": "billing", "examples": [f"refund {n}" for n in range(50)]}, ROUTES[1]]
    assert Router(routes, encoder=(encoder := Thesaurus())).find("lost package").hit
    assert len(encoder.calls[1]) == 12


def test_calibration_sees_what_meaning_finds():
    cases = [Case("reimburse that", "billing"), Case("will it rain", None)]
    assert tuning.calibrate(Router(ROUTES, encoder=Thesaurus()), cases).outcome == (1, 0)


def test_a_query_that_words_settle_loads_no_numpy_for_meaning_or_documents(home, tmp_path):
    (folder := tmp_path / "documents").mkdir()
    (folder / "vpn.md").write_text("Restart the VPN client.")
    own = {"it": {"description": "Laptops", "knowledge": str(folder)}}
    config = {"meaning": "embedded", "specialists": own}
    assert Frontdesk(config=config).router
    script = f"""
import sys
from frontdesk import Frontdesk
assert Frontdesk(config={config}).route("sort a python list").hit
assert not {{"numpy", "agents.models.embeddings"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_desk_warns_once_however_many_routers_it_builds(warm_home, tmp_path):
    warnings = []
    config = {"meaning": "own", "models": {"own": {"file": str(tmp_path / "gone.gguf")}}}
    desk = Frontdesk(config=config, warn=warnings.append)
    for router in (desk.router, desk.routing.router_for(desk.routing.table)):
        assert router.find("who wrote Dune").abstained
    assert len(warnings) == 1 and "words alone decide" in warnings[0]
