import numpy as np
import pytest

from common.errors import FrontdeskError
from tools.knowledge import Knowledge, semantic

TOPICS = [("garage", "car"), ("canteen", "hungry"), ("locker", "valuables")]


class Topics:
    """An encoder with an axis for each topic, one for all else, and a cache."""

    def __init__(self):
        self.seen = []

    def __call__(self, texts):
        self.seen += [text for text in texts if text not in self.seen]
        rows = [[any(word in text for word in topic) for topic in TOPICS] for text in texts]
        return np.array([[*row, not any(row)] for row in rows], np.float32)

    def cached(self, texts):
        return [text in self.seen for text in texts]


@pytest.fixture
def docs(tmp_path):
    (docs := tmp_path / "docs").mkdir()
    (docs / "a.md").write_text("# Parking\nUse the garage.\n# Lunch\nThe canteen opens at noon.")
    return docs


def test_a_passage_is_found_by_meaning_and_the_trace_shows_each_share(docs, tmp_path):
    knowledge = Knowledge(docs, tmp_path / "cache", encoder=Topics())
    assert knowledge.search("I am hungry").sources == ("a.md > Lunch",)
    assert knowledge.search("a poem").sources == ()
    best = knowledge.search("car parking").trace["candidates"][0]
    assert best["shares"]["meaning"] == 1
    assert best["score"] - 1 == pytest.approx(best["shares"]["words"]) != 0


def test_only_changed_passages_are_encoded(docs, tmp_path):
    asked = []
    knowledge = Knowledge(docs, tmp_path / "c", encoder=lambda t: asked.extend(t) or Topics()(t))
    knowledge.prepare()
    asked.clear()
    (docs / "a.md").write_text("# Safety\nTake a locker.\n# Parking\nUse the garage.")
    assert knowledge.search("valuables").sources == ("a.md > Safety",)
    assert knowledge.search("car").sources == ("a.md > Parking",)
    assert asked == ["Safety\nTake a locker.", "valuables", "car"]


def test_words_answer_until_a_large_folders_vectors_are_finished(docs, tmp_path, monkeypatch):
    monkeypatch.setattr(semantic, "MAX_WAIT_TEXTS", 1)
    encoder, steps = Topics(), []
    chat = Knowledge(docs, tmp_path / "cache", encoder=encoder)
    found = chat.search("parking")
    assert (found.sources, encoder.seen) == (("a.md > Parking",), [])
    assert f"frontdesk knowledge index --in {docs}" in found.notices[0]

    Knowledge(docs, tmp_path / "cache", lambda *s: steps.append(s), encoder=encoder).prepare()
    assert steps == [("Encoding passages", 0, 2), ("Encoding passages", 2, 2)]
    found = chat.search("I am hungry")
    assert (found.sources, found.notices) == (("a.md > Lunch",), ())


def broken(texts):
    raise FrontdeskError("The encoder is down.")


def unsteady(texts):
    return np.eye(len(texts), dtype=np.float32)


@pytest.mark.parametrize(("encoder", "notice"), [(broken, "is down"), (unsteady, "in size")])
def test_words_answer_when_the_encoder_fails(docs, tmp_path, encoder, notice):
    found = Knowledge(docs, tmp_path / "cache", encoder=encoder).search("parking")
    assert found.sources == ("a.md > Parking",)
    assert notice in found.notices[0]


def test_an_empty_folder_needs_no_encoder(tmp_path):
    knowledge = Knowledge(tmp_path, tmp_path / ".cache", encoder=(encoder := Topics()))
    knowledge.prepare()
    assert (knowledge.search("car", history=[("a", "b")]).sources, encoder.seen) == ((), [])
